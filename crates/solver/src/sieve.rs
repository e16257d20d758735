//! Reaches the solutions of a query one by one: those that pass its check, one of each class that
//! `distinct` makes.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};

use crate::classes::Classes;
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
        }
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, query: Query) {
        self.classes = query.distinct.map(|distinct| Classes::new(distinct.clone(), query.clues));
        (self.goal, self.checked) = (query.goal, query.checked);
        (self.task_is_done, self.own, self.rejected) = (false, Stats::default(), 0);
        self.solver.start(query.clues, self.solver_goal());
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
        self.solver.solution()
    }

    pub fn stats(&self) -> Stats {
        let (own, solver) = (self.own, self.solver.stats());
        if self.is_plain() {
            solver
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
