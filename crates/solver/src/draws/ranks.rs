//! Draws from one problem: count the solutions, draw their ranks, and find them.
//!
//! Ranks are found by a sweep where one gave the count, and by listing where that is cheap. Else
//! the solutions are split by one option, and each half takes the ranks that fall in it (Jerrum,
//! Valiant and Vazirani, 1986). So whatever can be counted can be drawn from.

use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::auto::{Task, Trail};
use crate::residual::Residual;
use crate::sweep::Sweep;
use crate::{Goal, Halt, Objective, Query, Search, Settings, Stats, Step};

/// A count that is forecast to take more work, some days of it, is not waited for.
const OUT_OF_REACH: f64 = 1e15;
/// Listing a solution takes about this much more work than counting it.
const LISTING_WORK: u64 = 100;

pub struct Ranks {
    trail: Trail,
    settings: Settings,
    /// Counts run on one thread, so that the same short cuts win every time.
    counter: Search,
    lister: Search,
    distinct: Option<Arc<[bool]>>,
    checked: bool,
    objective: Option<Objective>,
    rng: Rng,
    left: u64,
    stage: Stage,
    root: Option<Share>,
    shares: Vec<Share>,
    /// The next last. They are handed out once no share is left.
    drawn: Vec<Vec<OptionId>>,
    pub solution: Vec<OptionId>,
    own: Stats,
}

/// Some of the solutions, and the draws that fall among them.
#[derive(Clone)]
struct Share {
    task: Task,
    count: BigUint,
    /// How that was found.
    work: u64,
    by_sweep: bool,
    /// Descending, each with its place in `drawn`.
    ranks: Vec<(BigUint, usize)>,
}

enum Stage {
    Idle,
    /// The solutions of the task: all of them, or those of the last share that have one more option.
    Counting(Task),
    Listing(u64),
    /// With the options that the share's root has taken, and the numbers of the others.
    Sweeping(Box<Sweep>, Vec<OptionId>, Vec<OptionId>),
}

impl Ranks {
    /// The query's clues must be built into the problem.
    pub fn new(
        problem: Arc<Problem>,
        query: Query,
        count: u64,
        seed: u64,
        settings: Settings,
    ) -> Self {
        let is_plain = !query.sifts();
        let mut draws = Self {
            trail: Trail::new(problem.clone(), &settings),
            settings,
            counter: Search::new(
                problem.clone(),
                Settings { threads: if is_plain { 1 } else { settings.threads }, ..settings },
            ),
            lister: Search::new(problem, settings),
            distinct: query.distinct.cloned(),
            checked: query.checked,
            objective: query.objective,
            rng: Rng::with_seed(seed),
            left: count,
            stage: Stage::Idle,
            root: None,
            shares: Vec::new(),
            drawn: Vec::new(),
            solution: Vec::new(),
            own: Stats::default(),
        };
        draws.begin(Task::default(), Goal::Count);
        draws
    }

    pub fn stats(&self) -> Stats {
        let running = match &self.stage {
            Stage::Idle => Stats::default(),
            Stage::Counting(_) => self.counter.stats(),
            Stage::Listing(_) => self.lister.stats(),
            Stage::Sweeping(sweep, ..) => Stats { work: sweep.work, ..Stats::default() },
        };
        Stats { solutions: self.own.solutions, ..self.own.then(running) }
    }

    /// The number of solutions that are drawn from, once it is known.
    pub fn population(&self) -> Option<&BigUint> {
        self.root.as_ref().map(|root| &root.count)
    }

    pub fn counter(&self) -> &Search {
        &self.counter
    }

    fn begin(&mut self, task: Task, goal: Goal) {
        let clues: Vec<Clue> = task.clues().collect();
        let query = Query {
            clues: &clues,
            goal,
            distinct: self.distinct.as_ref(),
            checked: self.checked,
            objective: self.objective,
            ..Query::default()
        };
        if goal == Goal::Count { &mut self.counter } else { &mut self.lister }.start(query);
        self.stage = if goal == Goal::Count { Stage::Counting(task) } else { Stage::Listing(0) };
    }

    fn end_stage(&mut self) -> Stage {
        self.own = self.stats();
        std::mem::replace(&mut self.stage, Stage::Idle)
    }

    pub fn run<E>(
        &mut self,
        work: u64,
        check: &mut dyn FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, Halt<E>> {
        match &mut self.stage {
            Stage::Counting(_) => match self.counter.run(work, check)? {
                Step::Done => self.counted(),
                _ => {
                    if let Some(work) = self.counter.outlook().filter(|&work| work > OUT_OF_REACH) {
                        return Err(Halt::OutOfReach { work });
                    }
                }
            },
            Stage::Listing(passed) => {
                let (until, ranks) = (
                    self.lister.stats().work.saturating_add(work),
                    &mut self.shares.last_mut().expect("it is being listed").ranks,
                );
                while let Some((rank, place)) =
                    ranks.last().filter(|_| self.lister.stats().work < until)
                {
                    if u64::try_from(rank).is_ok_and(|rank| rank + 1 == *passed) {
                        self.drawn[*place] = self.lister.solution().to_vec();
                        ranks.pop();
                    } else {
                        match self.lister.run(work, check)? {
                            Step::Solution => *passed += 1,
                            Step::Paused => break,
                            Step::Done => unreachable!("a rank is below the count"),
                        }
                    }
                }
                if self.shares.pop_if(|share| share.ranks.is_empty()).is_some() {
                    self.end_stage();
                }
            }
            Stage::Sweeping(sweep, ..) => {
                let is_whole = sweep.run(sweep.work.saturating_add(work));
                if is_whole
                    || sweep.has_forgotten()
                    || sweep.work > 20 * self.shares.last().map_or(0, |share| share.work)
                {
                    self.swept(is_whole);
                }
            }
            Stage::Idle if !self.shares.is_empty() => self.take_up_share(),
            Stage::Idle => {
                if let Some(solution) = self.drawn.pop() {
                    (self.solution, self.own.solutions) = (solution, self.own.solutions + 1);
                    return Ok(Step::Solution);
                } else if !self.draw_ranks() {
                    return Ok(Step::Done);
                }
            }
        }
        Ok(Step::Paused)
    }

    fn draw_ranks(&mut self) -> bool {
        let Some(root) =
            self.root.as_ref().filter(|root| root.count != BigUint::ZERO && self.left > 0)
        else {
            return false;
        };
        let count = self.left.min(super::at_once(self.trail.problem().items().len()));
        let mut ranks: Vec<_> =
            (0..count as usize).map(|place| (below(&root.count, &mut self.rng), place)).collect();
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        (self.left, self.drawn) = (self.left - count, vec![Vec::new(); ranks.len()]);
        self.shares.push(Share { ranks, ..root.clone() });
        true
    }

    fn take_up_share(&mut self) {
        let Some(share) = self.shares.last_mut() else { return };
        let mut task = share.task.clone();
        let few = share.work / LISTING_WORK
            + self.settings.sample_work / LISTING_WORK * share.ranks.len() as u64;
        if self.checked
            || self.objective.is_some()
            || self.distinct.is_some()
            || !share.by_sweep && share.count <= few.max(1).into()
        {
            return self.begin(task, Goal::List);
        }
        let root = self.trail.settle(&task, &mut self.own.work).expect("the share has a solution");
        let rest = Residual::new(self.trail.problem(), &root);
        let narrowest =
            rest.choices().into_iter().min_by_key(Vec::len).map_or(0, |options| options[0]);
        let Some(&option) = rest.origins.get(narrowest as usize) else {
            return self.begin(task, Goal::List);
        };
        if std::mem::take(&mut share.by_sweep)
            && let (Some(sweep), _) = Sweep::new(&rest.problem, &self.settings, 4 * share.work)
        {
            self.stage = Stage::Sweeping(Box::new(sweep.with_history()), root.taken, rest.origins);
        } else {
            task.required.push(option);
            self.begin(task, Goal::Count);
        }
    }

    fn counted(&mut self) {
        let Stage::Counting(task) = self.end_stage() else { return };
        let shortcuts = self.counter.approach().shortcuts;
        let mut with = Share {
            task,
            count: self.counter.count(),
            work: self.counter.stats().work,
            by_sweep: shortcuts.memory || shortcuts.parts,
            ranks: Vec::new(),
        };
        let Some(mut without) = self.shares.pop() else { return self.root = Some(with) };
        with.ranks =
            without.ranks.split_off(without.ranks.partition_point(|(rank, _)| *rank >= with.count));
        without.ranks.iter_mut().for_each(|(rank, _)| *rank -= &with.count);
        without.count -= &with.count;
        without.task.forbidden.extend(with.task.required.last());
        self.shares.extend([without, with].into_iter().filter(|share| !share.ranks.is_empty()));
    }

    /// A sweep that has failed leaves its share to be split.
    fn swept(&mut self, is_whole: bool) {
        let Stage::Sweeping(sweep, taken, origins) = self.end_stage() else { return };
        let Some(share) = self.shares.pop_if(|_| is_whole && !sweep.has_forgotten()) else {
            return;
        };
        assert_eq!(sweep.total, share.count, "two counts of one task agree");
        let (ranks, places): (_, Vec<usize>) = share.ranks.into_iter().unzip();
        for (options, place) in sweep.unrank(ranks).into_iter().zip(places) {
            self.drawn[place] = options
                .iter()
                .map(|&option| origins[option as usize])
                .chain(taken.iter().copied())
                .collect();
            self.drawn[place].sort_unstable();
        }
    }
}

/// By rejection, which leaves no bias.
fn below(bound: &BigUint, rng: &mut Rng) -> BigUint {
    let digits = bound.bits().div_ceil(32);
    let mut draw =
        || BigUint::new((0..digits).map(|_| rng.u32(..)).collect()) >> (32 * digits - bound.bits());
    std::iter::repeat_with(&mut draw).find(|rank| rank < bound).unwrap_or_default()
}
