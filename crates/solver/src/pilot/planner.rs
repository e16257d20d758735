//! Chooses a strategy by estimating the whole search under each, from random dives.
//!
//! Rounds double in length and drop the strategies that are clearly worse (successive halving;
//! Karnin, Koren and Somekh, 2013). They end at a small share of the best estimate.

use std::sync::Arc;

use exacta_matrix::Problem;

use super::reduce::reduce;
use crate::auto::{Auto, Diver, Lore, Rule, Strategy, Task};
use crate::{Goal, Settings};

/// Planning takes about this share of the search that it plans, and at most this many first rounds.
const SHARE: f64 = 0.03;
const MOST_ROUNDS: u64 = 1500;
/// The dives that one round aims at.
const DIVES: u64 = 24;
/// Estimates are rough, so the plain strategy keeps its place unless another is this much better.
const HEAD_START: f64 = 1.5;
/// Strategies race only where this many rounds fit in the share. One round picks at random.
const FEWEST_ROUNDS: u64 = 4;

/// A rule that learns reads every open item at each node, so with more a single dive takes seconds.
const MOST_ITEMS_TO_LEARN: usize = 30_000;

pub struct Plan {
    pub problem: Arc<Problem>,
    pub lore: Lore,
    /// The work of the whole search with this strategy, at a cautious guess.
    pub estimate: f64,
    /// The work with the strategy that was given, with no caution, so that a change must be clearly better.
    pub estimate_before: f64,
    /// The work to expect before the caller has what it wants.
    pub expected: f64,
}

pub struct Planner {
    root: Task,
    /// The tasks that are searched: the root, or a forest that stands for it.
    trees: Arc<[Task]>,
    settings: Settings,
    /// On the reduced problem, once the search is known to be large.
    reduced: Option<Auto>,
    candidates: Vec<Candidate>,
    /// The one whose turn it is.
    turn: usize,
    round: u32,
    spent: u64,
    goal: Goal,
    /// The work that the search is known to take at least.
    least: f64,
    /// The strategy that was given, and its latest estimate.
    before: (Strategy, f64),
}

struct Candidate {
    lore: Lore,
    diver: Diver,
    /// One for each dive, after a first guess.
    estimates: Vec<f64>,
    /// The work of this round's dives.
    work: u64,
}

impl Candidate {
    fn new(lore: Lore, guess: f64, seed: f64) -> Self {
        Self { lore, diver: Diver::new(seed as u64, 1e40), estimates: vec![guess], work: 0 }
    }

    /// The mean of the dives, but for the first ones, when little had been learnt.
    fn estimate(&self) -> f64 {
        let later =
            &self.estimates[self.estimates.len().div_ceil(5).min(self.estimates.len() - 1)..];
        later.iter().sum::<f64>() / later.len() as f64
    }

    /// About the factor by which the estimate may be off. Few dives mostly fall short, since they
    /// miss the rare large sub-trees.
    fn doubt(&self) -> f64 {
        1.0 + 20.0 / (self.estimates.len() as f64).powf(0.9)
    }

    fn score(&self) -> f64 {
        let is_plain = self.lore.weights.strategy == Strategy::default();
        self.estimate() * self.doubt() / if is_plain { HEAD_START } else { 1.0 }
    }
}

impl Planner {
    pub fn new(
        root: Task,
        trees: Arc<[Task]>,
        lore: Lore,
        goal: Goal,
        settings: Settings,
        least: u64,
    ) -> Self {
        let (least, before) = (least as f64, (lore.weights.strategy, 0.0));
        Self {
            root,
            trees,
            settings,
            reduced: None,
            // A review must not repeat the dives that misled the plan.
            candidates: vec![Candidate::new(lore, f64::INFINITY, least)],
            turn: 0,
            round: 0,
            spent: 0,
            goal,
            least,
            before,
        }
    }

    /// Takes one dive, and gives the plan once there is one. `solo` is free to be used.
    pub fn step(&mut self, solo: &mut Auto, work: &mut u64) -> Option<Plan> {
        let auto = self.reduced.as_mut().unwrap_or(solo);
        let length = self.settings.sample_work << self.round.saturating_sub(1);
        let candidate = &mut self.candidates[self.turn];
        // Each dive should end in a sub-tree of about this much work.
        let wanted = (length / DIVES).min(self.settings.sample_work / 4).max(1);
        (candidate.diver.enough, candidate.diver.grace) =
            (candidate.estimate() / wanted as f64, 2 * wanted);
        let tree = &self.trees[spread(candidate.estimates.len(), self.trees.len())];
        let estimate = auto
            .dive(tree, self.trees.len() as f64, &mut candidate.lore, &mut candidate.diver)
            .work;
        let cost = auto.stats().work + 1000;
        *work += cost;
        self.spent += cost;
        candidate.work += cost;
        candidate.estimates.push(estimate);
        if candidate.work < length {
            return None;
        }
        candidate.work = 0;
        if candidate.lore.weights.strategy == self.before.0 {
            self.before.1 = candidate.estimate();
        }
        self.turn += 1;
        if self.turn < self.candidates.len() {
            return None;
        }
        self.end_round(solo, length, work)
    }

    /// The lowest estimate so far.
    pub fn estimate(&self) -> Option<f64> {
        self.candidates
            .iter()
            .map(Candidate::estimate)
            .reduce(f64::min)
            .filter(|estimate| estimate.is_finite())
    }

    /// The size of the whole tree says little of how near a solution is.
    fn expected(&self, estimate: f64) -> f64 {
        if self.goal == Goal::Find { self.least } else { self.least.max(estimate) }
    }

    fn end_round(&mut self, solo: &mut Auto, length: u64, work: &mut u64) -> Option<Plan> {
        (self.turn, self.round) = (0, self.round + 1);
        self.candidates.sort_by(|a, b| a.score().total_cmp(&b.score()));
        let (best, doubt) = (self.candidates[0].score(), self.candidates[0].doubt());
        let highest = self.candidates[0].estimate() * doubt.powf(1.5);
        self.candidates.retain(|candidate| candidate.estimate() <= highest * candidate.doubt());
        // The lowest of several rough estimates is likely to be too low.
        let lowest = self.candidates[0].estimate();
        let size =
            self.candidates.get(1).map_or(lowest, |second| second.estimate().min(3.0 * lowest));
        let is_first = self.reduced.is_none();
        let next_round = if is_first {
            FEWEST_ROUNDS * Strategy::all().count() as u64 * length
        } else {
            2 * length * self.candidates.len() as u64
        };
        let share =
            (self.expected(size) * SHARE).min((MOST_ROUNDS * self.settings.sample_work) as f64);
        // A race that has begun has a second round, whatever the few dives of its first have said.
        let can_afford = (self.spent + next_round) as f64 <= share || self.round == 2;
        if is_first && (can_afford || self.settings.strategy.is_some()) {
            let problem = Arc::new(reduce(solo, &self.root, work));
            solo.rest();
            let plain = self.candidates.remove(0);
            let candidate = |strategy| {
                Candidate::new(
                    plain.lore.for_strategy(strategy, &problem),
                    plain.estimate(),
                    self.least,
                )
            };
            let strategies = Strategy::all().filter(|strategy| match self.settings.strategy {
                Some(only) => only == *strategy,
                None => {
                    strategy.rule == Rule::Fewest || problem.items().len() <= MOST_ITEMS_TO_LEARN
                }
            });
            self.candidates = strategies.map(candidate).collect();
            self.reduced = Some(Auto::new(problem, self.settings));
            return None;
        } else if can_afford && self.candidates.len() > 1 {
            return None;
        }
        let problem = self.reduced.as_ref().unwrap_or(solo).problem().clone();
        Some(Plan {
            problem,
            lore: self.candidates.remove(0).lore,
            estimate: best,
            expected: self.expected(size),
            estimate_before: self.before.1,
        })
    }
}

/// Places below `count` that lie evenly however many are taken, by the golden ratio.
pub fn spread(number: usize, count: usize) -> usize {
    ((u128::from((number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)) * count as u128) >> 64)
        as usize
}
