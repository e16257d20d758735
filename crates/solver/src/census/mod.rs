//! Counts solutions without reaching each, where that can be done.
//!
//! The ordinary search starts at once. A small share of the work that it is forecast to take goes
//! to the short cuts: independent parts, which multiply; a [`Sweep`]; and a [`Forest`] of fewer
//! tasks by symmetry. So where none helps, little is lost.

mod forest;

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use num_bigint::BigUint;

use self::forest::Forest;
use crate::auto::{Task, Trail};
use crate::ledger::{Ledger, Progress, Remainder, Weights};
use crate::pilot::Pilot;
use crate::residual::Residual;
use crate::sweep::Sweep;
use crate::{Estimate, Figure, Settings, Stats, Step, Strategy};

/// The work of taking a problem apart, for each entry.
const SET_UP_WORK: u64 = 120;
/// A forecast may be far too high, so the search gets at least one part in this many of the work.
const SEARCH_SHARE: u64 = 24;
/// While both promise, a sweep gets this many times the work of a forest, since it gains more.
const SWEEP_LEAD: u64 = 8;
/// The most of the forecast that a sweep may hope to take, however much it gains.
const MOST_FOR_SWEEP: f64 = 0.5;
/// Up to this gain, a sweep that is still widening gets a larger share with it.
const MOST_GAIN: f64 = 3.0;
/// Before the plan, a sweep gets the work of the search times what it gains above this.
const IDLE_GAIN: f64 = 0.75;
/// A sweep is dropped once it holds this much for each node that its states stand for.
const MOST_BYTES_PER_GAIN: f64 = 100e6;

/// The short cuts that a count has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortcuts {
    pub parts: bool,
    pub memory: bool,
    pub symmetry: bool,
}

pub struct Census {
    settings: Settings,
    part: Part,
    /// The parts after it, the next last.
    later: Vec<Arc<Problem>>,
    /// The counts of the parts before it.
    factors: Vec<BigUint>,
    /// The solutions that dropped searches had reached, and their effort.
    dropped: Stats,
    /// The whole problem's number for each option of its only part.
    origins: Option<Vec<OptionId>>,
    /// Whether a sweep is expected to end first.
    is_sweeping: bool,
    /// Whether any short cut is still being tried.
    is_trying: bool,
    is_done: bool,
    pub shortcuts: Shortcuts,
    /// Of the search that ran last.
    pub strategy: Strategy,
}

#[derive(Default)]
struct Part {
    /// Without clues or forced options. Absent until the whole has been taken apart.
    problem: Option<Arc<Problem>>,
    /// Absent while the caller's search of the whole serves.
    pilot: Option<Box<Pilot>>,
    /// What the pilot's tasks count for, if they are a forest's.
    weights: Option<Weights>,
    sweep: Attempt<Sweep>,
    forest: Attempt<Forest>,
    sweep_work: u64,
    forest_work: u64,
}

#[derive(Default)]
enum Attempt<T> {
    #[default]
    Untried,
    Going(Box<T>),
    Over,
}

impl Census {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            part: Part::default(),
            later: Vec::new(),
            factors: Vec::new(),
            dropped: Stats::default(),
            origins: None,
            is_sweeping: false,
            is_trying: true,
            is_done: false,
            shortcuts: Shortcuts::default(),
            strategy: Strategy::default(),
        }
    }

    /// `whole` has been started on the count, and is the same in every call.
    pub fn run(&mut self, whole: &mut Pilot, work: u64) -> Step {
        let until = self.stats(whole).work.saturating_add(work);
        while !self.is_done {
            if self.stats(whole).work >= until || !self.step(whole) {
                return Step::Paused;
            }
        }
        Step::Done
    }

    pub fn stats(&self, whole: &Pilot) -> Stats {
        let (mut stats, side) = (self.dropped, self.part.sweep_work + self.part.forest_work);
        let own = self.pilot(whole).stats();
        stats.nodes += own.nodes;
        stats.work += own.work + side;
        stats.chain += own.chain + side;
        stats.solutions =
            stats.solutions.max(if self.later.is_empty() { own.solutions } else { 0 });
        stats
    }

    /// Exact once the census is done. Before that, there are at least so many.
    pub fn count(&self, whole: &Pilot) -> BigUint {
        let known = if self.is_done {
            1u8.into()
        } else if self.later.is_empty() {
            self.part.count(whole)
        } else {
            BigUint::ZERO
        };
        (product(&self.factors) * known).max(self.dropped.solutions.into())
    }

    /// The work to expect for the part in hand, once nothing that is being tried could change that much.
    pub fn outlook(&self, whole: &Pilot) -> Option<f64> {
        let pilot = self.pilot(whole);
        let sweep = match &self.part.sweep {
            Attempt::Going(sweep) if !sweep.has_forgotten() => sweep.hope(),
            _ => f64::INFINITY,
        };
        (pilot.is_planned() && !matches!(self.part.forest, Attempt::Going(_)))
            .then(|| pilot.forecast().min(sweep))
    }

    /// Dives for about `work` into the parts that are left.
    pub fn estimate(&self, whole: &Pilot, work: u64) -> Estimate {
        let work = work / (1 + self.later.len() as u64);
        let weights = self.part.weights.as_ref().map_or(Vec::new(), Weights::rough);
        let mut estimate = self.pilot(whole).estimate(&weights, work);
        if let Attempt::Going(sweep) = &self.part.sweep {
            estimate.sweep = sweep
                .steady_work()
                .map(|work| Figure::exact(work).widened(2.0))
                .filter(|work| work.high < estimate.work.mean);
        }
        let later = self.later.iter().map(|part| {
            Estimate::sample(part, &[Task::default()], &[], None, self.settings, (work, 0))
        });
        later.fold(estimate.beside(Estimate::known(&product(&self.factors))), Estimate::beside)
    }

    /// Whether the search that is left goes by tasks, since no further short cut is worth a try.
    pub fn is_settled(&self, whole: &Pilot) -> bool {
        self.pilot(whole).is_planned() && !self.is_trying && self.factors.is_empty()
    }

    /// Whether it goes by parts or by a sweep that gains much, which tasks cannot describe.
    pub fn is_indivisible(&self) -> bool {
        let gains = |sweep: &Sweep| sweep.gain() > MOST_GAIN || !sweep.is_widening();
        !self.factors.is_empty()
            || self.is_sweeping && matches!(&self.part.sweep, Attempt::Going(sweep) if gains(sweep))
    }

    /// `None` until it is settled, since what goes on from a ledger takes no further short cut.
    pub fn ledger(&self, whole: &Pilot) -> Option<Ledger> {
        if self.is_done {
            return Some(Ledger::new(self.count(whole), []));
        }
        self.is_settled(whole)
            .then(|| self.pilot(whole).remainder())?
            .map(|rest| self.ledger_of(rest))
    }

    /// All of a settled count, as its search began.
    pub fn forest(&self, whole: &Pilot) -> Ledger {
        self.ledger_of(Remainder {
            tasks: self.pilot(whole).trees().to_vec(),
            ..Remainder::default()
        })
    }

    fn ledger_of(&self, mut rest: Remainder) -> Ledger {
        let Some((weights, origins)) = self.part.weights.as_ref().zip(self.origins.as_ref()) else {
            let counted = rest.counted();
            return rest.ledger(counted);
        };
        let options = rest
            .tasks
            .iter_mut()
            .flat_map(|task| task.required.iter_mut().chain(&mut task.forbidden));
        options.for_each(|option| *option = origins[*option as usize]);
        weights.ledger(rest)
    }

    pub fn progress(&self, whole: &Pilot, work: u64) -> Option<Progress> {
        match &self.part.sweep {
            _ if !self.later.is_empty() => None,
            Attempt::Going(sweep) if self.is_sweeping => sweep
                .steady_work()
                .map(|all| Progress { done: sweep.work as f64, left: all - sweep.work as f64 }),
            _ => self.pilot(whole).progress(work),
        }
    }

    pub fn pilot<'a>(&'a self, whole: &'a Pilot) -> &'a Pilot {
        self.part.pilot.as_deref().unwrap_or(whole)
    }

    /// Gives one turn to the search or to a short cut. False if it only waited for threads.
    fn step(&mut self, whole: &mut Pilot) -> bool {
        let Self { part, settings, .. } = self;
        let pilot = part.pilot.as_deref_mut().unwrap_or(whole);
        let (searched, size) = (pilot.stats().work, pilot.forecast());
        self.strategy = pilot.strategy();
        let set_up = (SET_UP_WORK * pilot.problem().entry_count() as u64) as f64;
        let wants_sweep = match &part.sweep {
            Attempt::Untried => 2.0 * set_up <= settings.sweep_share * size,
            Attempt::Going(sweep) => {
                let share = settings.sweep_share * sweep.gain().min(MOST_GAIN);
                sweep.hope() <= size * MOST_FOR_SWEEP.max(share)
                    && (sweep.work as f64 <= size * share || !sweep.is_widening())
            }
            Attempt::Over => false,
        };
        self.is_sweeping = wants_sweep;
        let wants_forest = match &part.forest {
            Attempt::Untried => {
                set_up + 5.0 * part.forest_work as f64 <= settings.symmetry_share * size
            }
            Attempt::Going(_) => true,
            Attempt::Over => false,
        };
        self.is_trying = wants_sweep || wants_forest || !pilot.is_planned();
        // Until the search has been planned, its forecast may be far too high.
        let is_ahead = |sweep: &Sweep| {
            !pilot.is_planned()
                && sweep.work as f64
                    > searched as f64 * (sweep.gain() - IDLE_GAIN) * settings.sweep_share.max(1.0)
        };
        let wants_sweep =
            wants_sweep && !matches!(&part.sweep, Attempt::Going(sweep) if is_ahead(sweep));
        if (wants_sweep || wants_forest)
            && (part.sweep_work + part.forest_work) / SEARCH_SHARE <= searched
        {
            pilot.hold();
            match part.problem.clone() {
                None => self.take_apart(whole),
                Some(problem)
                    if wants_sweep
                        && (!wants_forest
                            || part.sweep_work
                                <= SWEEP_LEAD * (part.forest_work + 2 * set_up as u64)) =>
                {
                    self.sweep(whole, &problem, size)
                }
                Some(problem) => self.grow_forest(whole, &problem, size),
            }
            return true;
        }
        let turn = (searched / 4).clamp(settings.sample_work / 8, settings.sample_work);
        if pilot.run(searched + turn.max(1), &mut Vec::new()) == Step::Done {
            let count = part.count(whole);
            self.finish_part(whole, count);
            return true;
        }
        pilot.stats().work > searched
    }

    fn take_apart(&mut self, whole: &mut Pilot) {
        let root = Trail::new(whole.problem().clone(), &self.settings)
            .settle(whole.root(), &mut self.dropped.work);
        self.dropped.work += SET_UP_WORK * whole.problem().entry_count() as u64 / 2;
        let Some(root) = root else { return self.finish_part(whole, BigUint::ZERO) };
        let mut parts = Residual::parts(whole.problem(), &root);
        if let [only] = &mut parts[..] {
            self.origins = Some(std::mem::take(&mut only.origins));
        }
        self.later = parts.into_iter().rev().map(|part| Arc::new(part.problem)).collect();
        if self.later.len() == 1 {
            self.part.problem = self.later.pop();
        } else {
            self.shortcuts.parts = !self.later.is_empty();
            self.finish_part(whole, 1u8.into());
        }
    }

    fn sweep(&mut self, whole: &mut Pilot, problem: &Problem, size: f64) {
        let Part { sweep: attempt, sweep_work, .. } = &mut self.part;
        let Attempt::Going(sweep) = attempt else {
            let (sweep, work) = Sweep::new(
                problem,
                &self.settings,
                (self.settings.sweep_share * size / 2.0).min(1e9) as u64,
            );
            *sweep_work += work;
            *attempt = sweep.map_or(Attempt::Over, |sweep| Attempt::Going(Box::new(sweep)));
            return;
        };
        let before = sweep.work;
        let is_whole = sweep.run(
            before
                + (before / 8)
                    .clamp(self.settings.sample_work / 16, self.settings.sample_work)
                    .max(1),
        );
        *sweep_work += sweep.work - before;
        if is_whole {
            let count = std::mem::take(&mut sweep.total);
            self.shortcuts.memory = true;
            self.dropped.nodes += sweep.states;
            self.finish_part(whole, count);
        } else if sweep.bytes() as f64 > MOST_BYTES_PER_GAIN * sweep.gain() {
            *attempt = Attempt::Over;
        }
    }

    fn grow_forest(&mut self, whole: &mut Pilot, problem: &Arc<Problem>, size: f64) {
        let Part { forest: attempt, forest_work, .. } = &mut self.part;
        let mut forest = match std::mem::replace(attempt, Attempt::Over) {
            Attempt::Going(forest) => forest,
            // Each try at the root's group may take four times the work of all before it.
            _ => Box::new(Forest::new(
                problem.clone(),
                self.settings,
                4 * *forest_work + 2000 * problem.entry_count() as u64,
            )),
        };
        let goes_on = forest.grow(size * self.settings.symmetry_share, forest_work);
        if goes_on {
            *attempt = Attempt::Going(forest);
        } else if forest.wants_more_work() {
            *attempt = Attempt::Untried;
        } else if let Some((tasks, weights)) = forest.harvest() {
            let mut pilot = Box::new(Pilot::new(problem.clone(), self.settings));
            pilot.start(&[], crate::Goal::Count);
            pilot.start_forest(tasks, None);
            self.drop_search(whole);
            (self.part.pilot, self.part.weights, self.shortcuts.symmetry) =
                (Some(pilot), Some(weights), true);
        }
    }

    fn drop_search(&mut self, whole: &mut Pilot) {
        let (sweep_work, forest_work) =
            (std::mem::take(&mut self.part.sweep_work), std::mem::take(&mut self.part.forest_work));
        let is_whole = self.part.pilot.is_none();
        let reached = if is_whole { whole.stats().solutions } else { self.stats(whole).solutions };
        self.dropped = Stats { solutions: reached, ..self.stats(whole) };
        self.dropped.work += sweep_work + forest_work;
        self.dropped.chain += sweep_work + forest_work;
        self.part.pilot = None;
        whole.stop();
    }

    fn finish_part(&mut self, whole: &mut Pilot, count: BigUint) {
        self.drop_search(whole);
        if count == BigUint::ZERO {
            self.later.clear();
        }
        self.factors.push(count);
        self.part = Part { problem: self.later.pop(), ..Part::default() };
        self.is_done = self.part.problem.is_none();
        self.part.pilot = self.part.problem.clone().map(|problem| {
            self.dropped.work += 5000;
            let mut pilot = Box::new(Pilot::new(problem, self.settings));
            pilot.start(&[], crate::Goal::Count);
            pilot
        });
    }
}

impl Part {
    fn count(&self, whole: &Pilot) -> BigUint {
        let pilot = self.pilot.as_deref().unwrap_or(whole);
        self.weights.as_ref().map_or_else(
            || pilot.stats().solutions.into(),
            |weights| weights.sum(pilot.tree_counts()).to_integer(),
        )
    }
}

/// By halves, so that very many parts take no quadratic time.
fn product(factors: &[BigUint]) -> BigUint {
    match factors.len() {
        0..8 => factors.iter().product(),
        count => product(&factors[..count / 2]) * product(&factors[count / 2..]),
    }
}
