//! Reaches the solutions of a query one by one: those that pass its check, one of each class that
//! `distinct` makes.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use num_bigint::BigUint;

use crate::classes::Classes;
use crate::ledger::{Fraction, Ledger, Lot, Scope, Weights};
use crate::{Goal, Query, Settings, Solver, Stats, Step};

/// What a check of one solution counts as.
pub const CHECK_WORK: u64 = 2000;

pub struct Sieve {
    pub solver: Solver,
    goal: Goal,
    checked: bool,
    classes: Option<Classes>,
    /// Set when the solver has given all that is wanted of its task.
    task_is_done: bool,
    /// The solutions accepted, and the effort that the solver's own figures leave out.
    own: Stats,
    rejected: u64,
    /// What an earlier run had done, what the tasks that it left count for, and the covers that it
    /// had reached, the next last.
    resumed: Option<(Fraction, Weights)>,
    ready: Vec<Vec<OptionId>>,
    /// One of those, while it is the solution in hand.
    handed: Option<Vec<OptionId>>,
}

impl Sieve {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let solver = Solver::new(problem, settings);
        Self {
            solver,
            goal: Goal::Count,
            checked: false,
            classes: None,
            task_is_done: false,
            own: Stats::default(),
            rejected: 0,
            resumed: None,
            ready: Vec::new(),
            handed: None,
        }
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, query: Query) {
        self.classes = query.distinct.map(|distinct| Classes::new(distinct.clone(), query.clues));
        (self.goal, self.checked) = (query.goal, query.checked);
        (self.task_is_done, self.own, self.rejected) = (false, Stats::default(), 0);
        (self.resumed, self.ready, self.handed) = (None, Vec::new(), None);
        self.solver.start(query.clues, self.solver_goal());
    }

    /// Starts the default engine on what a ledger of the same query has left.
    pub fn resume(&mut self, query: Query, ledger: Ledger) {
        self.start(query);
        let hint = ledger.lots.first().and_then(|lot| lot.hint.clone());
        self.ready = ledger.lots.iter().flat_map(|lot| &lot.ready).rev().cloned().collect();
        let (tasks, weights): (Vec<_>, Vec<_>) =
            ledger.lots.into_iter().flat_map(|lot| lot.tasks).unzip();
        if let Some(classes) = &mut self.classes {
            classes.queue = tasks
                .iter()
                .rev()
                .map(|task| query.clues.iter().copied().chain(task.clues()).collect())
                .collect();
            self.task_is_done = true;
        } else if let Some(pilot) = self.solver.pilot_mut() {
            pilot.start_forest(tasks, hint);
        }
        self.resumed = Some((ledger.done, Weights::new(&weights)));
    }

    /// Those of a count that was taken up again. The tasks of any other search all count once.
    fn weights(&self) -> Option<&Weights> {
        self.resumed
            .as_ref()
            .map(|(_, weights)| weights)
            .filter(|_| self.is_plain() && self.goal == Goal::Count)
    }

    pub fn tally(&self) -> Fraction {
        let own = match self.weights().zip(self.solver.pilot()) {
            Some((weights, pilot)) => weights.sum(pilot.tree_counts()),
            None => BigUint::from(self.stats().solutions).into(),
        };
        self.resumed.iter().fold(own, |own, (done, _)| own + done)
    }

    /// Whether the run that this one goes on from had met a solution.
    pub fn had_any(&self) -> bool {
        self.resumed.as_ref().is_some_and(|(done, _)| *done != Fraction::default())
    }

    pub fn ledger(&self) -> Option<Ledger> {
        if let Some(classes) = &self.classes {
            return Some(Ledger::new(
                self.tally(),
                [Lot::of(Scope::All, classes.tasks(self.task_is_done)?)],
            ));
        }
        let mut rest = self.solver.pilot()?.remainder()?;
        if let Some((weights, (done, _))) = self.weights().zip(self.resumed.as_ref()) {
            let ledger = weights.ledger(rest);
            return Some(Ledger { done: ledger.done + done, ..ledger });
        }
        let is_counted = self.is_plain() && self.goal == Goal::Count;
        let done = if is_counted { rest.counted() } else { self.tally().to_integer() };
        rest.ready.splice(..0, self.ready.iter().rev().cloned());
        Some(rest.ledger(done))
    }

    fn solver_goal(&self) -> Goal {
        match (self.checked, &self.classes) {
            (true, _) => Goal::List,
            (false, Some(_)) => Goal::Find,
            (false, None) => self.goal,
        }
    }

    /// Whether the solver may count solutions without showing them.
    fn is_plain(&self) -> bool {
        !self.checked && self.classes.is_none()
    }

    /// Goes on for about `work` units, or to the next solution if the goal is to list them.
    pub fn run<E>(
        &mut self,
        work: u64,
        mut check: impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, E> {
        self.handed = None;
        while let Some(cover) = self.ready.pop() {
            if !self.checked || check(&cover)? {
                self.own.solutions += 1;
                if self.goal != Goal::Count {
                    self.handed = Some(cover);
                    return Ok(Step::Solution);
                }
            }
        }
        if self.is_plain() {
            return Ok(self.solver.run(work));
        }
        let until = self.stats().work.saturating_add(work);
        while let Some(left @ 1..) = until.checked_sub(self.stats().work) {
            if self.task_is_done && !self.start_next_task() {
                return Ok(Step::Done);
            }
            match self.solver.run(left) {
                Step::Paused => break,
                Step::Done => self.task_is_done = true,
                Step::Solution => {
                    self.own.work += CHECK_WORK;
                    if self.checked && !check(self.solver.solution())? {
                        self.rejected += 1;
                        continue;
                    }
                    self.own.solutions += 1;
                    if let Some(classes) = &mut self.classes {
                        classes.split(self.solver.problem(), self.solver.solution());
                        self.task_is_done = true;
                    }
                    if self.goal != Goal::Count {
                        return Ok(Step::Solution);
                    }
                }
            }
        }
        Ok(Step::Paused)
    }

    fn start_next_task(&mut self) -> bool {
        let (stats, goal) = (self.stats(), self.solver_goal());
        let Some(clues) = self.classes.as_mut().and_then(Classes::next_task) else { return false };
        self.own = Stats { work: stats.work + 50 * clues.len() as u64, ..stats };
        self.solver.start(clues, goal);
        self.task_is_done = false;
        true
    }

    /// The ascending options of the solution at which [`run`](Self::run) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        self.handed.as_deref().unwrap_or(self.solver.solution())
    }

    pub fn stats(&self) -> Stats {
        let (own, solver) = (self.own, self.solver.stats());
        if self.is_plain() {
            Stats { solutions: own.solutions + solver.solutions, ..solver }
        } else {
            Stats { solutions: own.solutions, ..own.then(solver) }
        }
    }

    /// The work that the search is forecast to take, once it has been planned.
    pub fn outlook(&self) -> Option<f64> {
        self.solver
            .pilot()
            .filter(|pilot| self.classes.is_none() && pilot.is_planned())
            .map(|pilot| pilot.forecast())
    }

    /// The exact covers that have failed the check.
    pub fn rejected(&self) -> u64 {
        self.rejected
    }
}
