//! Cheap solutions of a pure covering problem, by local search with weighted items (Gao, Yao, Weise
//! and Li, 2015).
//!
//! It drops options until it is below the cutoff, and adds the best option for a random bare item.
//! Items that stay bare gain weight, which drives it out of local optima.

use exacta_matrix::{NO_COLOR, OptionId};
use fastrand::Rng;

use super::bound::Bound;
use crate::auto::Trail;

/// The options that it works with, for each item.
const OPTIONS_PER_ITEM: usize = 5;

pub struct LocalSearch {
    /// The options that the root has taken.
    fixed: Vec<OptionId>,
    options: Vec<Candidate>,
    items: Vec<Need>,
    chosen: Vec<usize>,
    bare: Vec<usize>,
    cost: i128,
    steps: u64,
    rng: Rng,
    /// The work since its last solution.
    pub fruitless: u64,
}

struct Candidate {
    id: OptionId,
    cost: i128,
    cheapness: f32,
    items: Vec<u32>,
    /// The weight that adding it would cover, or that dropping it would bare.
    score: i64,
    is_chosen: bool,
    is_live: bool,
    changed_at: u64,
}

#[derive(Clone, Default)]
struct Need {
    options: Vec<u32>,
    weight: i64,
    times: u32,
    /// The exclusive or of the options that cover it.
    coverers: usize,
}

impl LocalSearch {
    /// `None` unless each item needs at most one more option and can take them all, and each costs something.
    pub fn new(trail: &Trail, costs: &[i128], bound: &Bound) -> Option<Self> {
        let (problem, sums) = (trail.problem(), Vec::from_iter(trail.sums()));
        let is_plain = |&option: &OptionId| {
            let is_loose = |entry: &exacta_matrix::Entry| {
                problem.item(entry.item).max() == exacta_matrix::UNBOUNDED
                    && entry.color() == NO_COLOR
            };
            costs[option as usize] > 0 && problem.option(option).iter().all(is_loose)
        };
        (sums.iter().all(|[need, _]| *need <= 1) && trail.live().iter().all(is_plain))
            .then_some(())?;
        let unlikely =
            rustc_hash::FxHashSet::from_iter(bound.unlikely(OPTIONS_PER_ITEM * sums.len()));
        let mut live = trail.live().to_vec();
        live.sort_by_key(|option| (unlikely.contains(option), *option));
        let (mut items, mut options) =
            (vec![Need { weight: 1, ..Need::default() }; sums.len()], Vec::new());
        for id in live {
            let own: Vec<u32> = problem
                .option(id)
                .iter()
                .map(|entry| entry.item)
                .filter(|&item| sums[item as usize][0] == 1)
                .collect();
            if !unlikely.contains(&id)
                || own.iter().any(|&item| items[item as usize].options.is_empty())
            {
                own.iter()
                    .for_each(|&item| items[item as usize].options.push(options.len() as u32));
                let cost = costs[id as usize];
                options.push(Candidate {
                    id,
                    cost,
                    cheapness: (cost as f32).recip(),
                    score: own.len() as i64,
                    items: own,
                    is_chosen: false,
                    is_live: true,
                    changed_at: 0,
                });
            }
        }
        let fixed = trail.taken().to_vec();
        let bare = (0..sums.len()).filter(|&item| sums[item][0] == 1).collect();
        Some(Self {
            cost: super::total(costs, &fixed),
            fixed,
            options,
            items,
            chosen: Vec::new(),
            bare,
            steps: 10,
            rng: Rng::with_seed(1),
            fruitless: 0,
        })
    }

    /// Stops adding the options that the root has dropped.
    pub fn keep_live(&mut self, trail: &Trail) {
        self.options.iter_mut().for_each(|option| {
            option.is_live = trail.is_live(option.id) || trail.taken().contains(&option.id)
        });
    }

    /// Spends about `slice`, and says whether it met a solution within the cutoff.
    pub fn run(
        &mut self,
        cutoff: i128,
        slice: u64,
        work: &mut u64,
        solution: &mut Vec<OptionId>,
    ) -> bool {
        let (start, mut newest) = (*work, usize::MAX);
        while *work < start + slice {
            self.steps += 1;
            *work += 50 + 4 * self.chosen.len() as u64;
            // Of equal options, the one that has been left alone longest.
            let merit = |option: usize| {
                (
                    self.options[option].score as f32 * self.options[option].cheapness,
                    self.options[option].changed_at,
                )
            };
            let least_missed = || {
                self.chosen
                    .iter()
                    .copied()
                    .filter(|&option| option != newest || self.chosen.len() == 1)
                    .reduce(|a, b| if merit(b) < merit(a) { b } else { a })
            };
            if self.cost > cutoff || self.bare.is_empty() {
                match least_missed() {
                    Some(option) if self.cost > cutoff || self.options[option].score == 0 => {
                        self.toggle(option, work)
                    }
                    _ if self.cost > cutoff => *work += slice,
                    _ => {
                        solution.clear();
                        solution.extend(
                            self.chosen
                                .iter()
                                .map(|&option| self.options[option].id)
                                .chain(self.fixed.iter().copied()),
                        );
                        solution.sort_unstable();
                        least_missed().into_iter().for_each(|option| self.toggle(option, work));
                        self.fruitless = if self.chosen.is_empty() { u64::MAX >> 8 } else { 0 };
                        return true;
                    }
                }
                continue;
            }
            let item = &self.items[self.bare[self.rng.u32(..self.bare.len() as u32) as usize]];
            let rank = |option: usize| {
                let Candidate { is_live, changed_at, .. } = self.options[option];
                (is_live, changed_at + 3 < self.steps, merit(option).0, u64::MAX - changed_at)
            };
            *work += 8 * item.options.len() as u64;
            newest = item
                .options
                .iter()
                .map(|&option| option as usize)
                .reduce(|a, b| if rank(b) > rank(a) { b } else { a })
                .expect("each item has an option");
            self.toggle(newest, work);
            for &item in self.bare.iter().filter(|_| self.cost > cutoff) {
                self.items[item].weight += 1;
                self.items[item]
                    .options
                    .iter()
                    .for_each(|&option| self.options[option as usize].score += 1);
                *work += 20 + 2 * self.items[item].options.len() as u64;
            }
        }
        self.fruitless += *work - start;
        false
    }

    fn toggle(&mut self, option: usize, work: &mut u64) {
        let own = &mut self.options[option];
        (own.is_chosen, own.changed_at) = (!own.is_chosen, self.steps);
        let (adds, score, items) = (own.is_chosen, own.score, std::mem::take(&mut own.items));
        let sign = if adds { -1 } else { 1 };
        self.cost -= i128::from(sign) * own.cost;
        if adds {
            self.chosen.push(option)
        } else {
            self.chosen.retain(|&other| other != option)
        }
        for &item in &items {
            let need = &mut self.items[item as usize];
            let others = if adds {
                (need.times, need.coverers)
            } else {
                (need.times - 1, need.coverers ^ option)
            };
            (need.times, need.coverers) = (others.0 + u32::from(adds), need.coverers ^ option);
            if others.0 == 0 {
                need.options
                    .iter()
                    .for_each(|&other| self.options[other as usize].score += sign * need.weight);
                self.bare.extend((!adds).then_some(item as usize));
                *work += 2 * need.options.len() as u64;
            } else if others.0 == 1 {
                self.options[others.1].score += sign * need.weight;
            }
        }
        self.bare.retain(|&item| self.items[item].times == 0);
        *work += (25 * items.len() + 2 * self.bare.len()) as u64;
        (self.options[option].score, self.options[option].items) = (score, items);
    }
}
