//! Where a search stands, in the user's options alone. Any solver on any number of threads can go
//! on from it.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem, Sense};
use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;

use crate::auto::{Hint, Task};

/// With symmetry, a solution that is reached may stand for a part of one, or for many.
pub type Fraction = Ratio<BigUint>;

/// Each solution is either in `done` or in one lot.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The solutions or classes so far. With an objective, those that are as good as `best`.
    pub done: Fraction,
    /// Up to symmetry, the solutions in those classes.
    pub plain: Fraction,
    /// Whether some exact cover has failed the check.
    pub has_rejected: bool,
    pub lots: Vec<Lot>,
    pub best: Option<Vec<OptionId>>,
    /// No total is better.
    pub bound: Option<i128>,
}

/// Tasks that are searched in the same way.
#[derive(Clone, Debug, Default)]
pub struct Lot {
    pub scope: Scope,
    /// Each with what one of its solutions counts for.
    pub tasks: Vec<(Task, Fraction)>,
    /// Exact covers that have been reached, but neither checked nor handed out.
    pub ready: Vec<Vec<OptionId>>,
    pub hint: Option<Hint>,
}

/// Which solutions of a task are meant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// With an objective, all that are as good as the best.
    #[default]
    All,
    /// One that is best, if it beats the ledger's.
    Better,
    /// Those that a symmetry, given as the image of each option, maps to themselves.
    FixedBy(Arc<[OptionId]>),
    /// Those that stand for their class at the end of this path of an orderly search.
    Path(Vec<Turn>),
}

/// A step of such a path, under the symmetries that fix the options taken so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// One option of each orbit that the solutions avoid.
    pub avoided: Vec<OptionId>,
    pub taken: Option<OptionId>,
}

impl Lot {
    /// Each solution of these tasks counts once.
    pub(crate) fn of(scope: Scope, tasks: impl IntoIterator<Item = Task>) -> Self {
        let once = |task| (task, BigUint::ONE.into());
        Self { scope, tasks: tasks.into_iter().map(once).collect(), ..Self::default() }
    }

    pub(crate) fn whole(scope: Scope, weight: Fraction) -> Self {
        Self { scope, tasks: vec![(Task::default(), weight)], ..Self::default() }
    }

    /// The weight of its only task, if that leaves nothing out.
    pub(crate) fn whole_weight(&self) -> Option<&Fraction> {
        let [(task, weight)] = &self.tasks[..] else { return None };
        (task.clues().next().is_none() && !task.is_past_root && self.ready.is_empty())
            .then_some(weight)
    }

    /// As a part of a larger count.
    pub(crate) fn within(mut self, scope: &Scope, factor: &Fraction) -> Self {
        self.tasks.iter_mut().for_each(|(_, weight)| *weight = &*weight * factor);
        Self { scope: scope.clone(), ..self }
    }

    fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.ready.is_empty()
    }
}

impl Ledger {
    /// Lots that hold nothing are left out.
    pub(crate) fn new(done: impl Into<Fraction>, lots: impl IntoIterator<Item = Lot>) -> Self {
        let lots = lots.into_iter().filter(|lot| !lot.is_empty()).collect();
        Self { done: done.into(), lots, ..Self::default() }
    }

    /// Of a search that has not begun.
    pub fn fresh() -> Self {
        Self::new(BigUint::ZERO, [Lot::of(Scope::All, [Task::default()])])
    }

    pub(crate) fn is_fresh(&self) -> bool {
        let is_all =
            |lot: &Lot| lot.scope == Scope::All && lot.whole_weight() == Some(&BigUint::ONE.into());
        self.done == Fraction::default()
            && self.best.is_none()
            && !self.has_rejected
            && matches!(&self.lots[..], [only] if is_all(only))
    }

    /// The outcome of two finished jobs of one search. Of equal optima it keeps its own.
    pub fn merged(self, other: Self, problem: &Problem, sense: Option<Sense>) -> Self {
        let merit = |ledger: &Self| {
            let total = problem.total_cost(ledger.best.as_ref()?);
            Some(if sense == Some(Sense::Maximize) { total } else { -total })
        };
        match merit(&self).cmp(&merit(&other)) {
            std::cmp::Ordering::Less => other,
            std::cmp::Ordering::Greater => self,
            std::cmp::Ordering::Equal => {
                let has_rejected = self.has_rejected || other.has_rejected;
                Self {
                    done: self.done + other.done,
                    plain: self.plain + other.plain,
                    has_rejected,
                    ..self
                }
            }
        }
    }
}

/// What a solution of each task of a forest counts for, over one denominator so that sums are quick.
#[derive(Clone)]
pub struct Weights {
    times: Vec<BigUint>,
    over: BigUint,
}

impl Weights {
    pub fn new(weights: &[Fraction]) -> Self {
        let over = weights.iter().fold(BigUint::ONE, |common, weight| common.lcm(weight.denom()));
        let times = weights.iter().map(|weight| weight.numer() * &over / weight.denom()).collect();
        Self { times, over }
    }

    pub fn rough(&self) -> Vec<f64> {
        let rough = |number: &BigUint| num_traits::ToPrimitive::to_f64(number).unwrap_or(f64::MAX);
        self.times.iter().map(|times| rough(times) / rough(&self.over)).collect()
    }

    pub fn sum(&self, counts: &[u64]) -> Fraction {
        let terms = self.times.iter().zip(counts).map(|(times, &count)| times * count);
        Fraction::new(terms.sum(), self.over.clone())
    }

    pub fn ledger(&self, rest: Remainder) -> Ledger {
        let weighted = |task: Task| {
            let weight = Fraction::new(self.times[task.tree].clone(), self.over.clone());
            (task, weight)
        };
        let tasks = rest.tasks.into_iter().map(weighted).collect();
        Ledger::new(self.sum(&rest.counts), [Lot { tasks, ready: rest.ready, ..Lot::default() }])
    }
}

/// What a pilot has left, in the numbers of its own problem.
#[derive(Default)]
pub struct Remainder {
    pub tasks: Vec<Task>,
    pub ready: Vec<Vec<OptionId>>,
    /// For each task of its forest, the solutions that have been counted or handed out.
    pub counts: Vec<u64>,
    pub nodes: u64,
}

impl Remainder {
    /// Each solution counts once.
    pub fn ledger(self, done: BigUint) -> Ledger {
        Ledger::new(done, [Lot { ready: self.ready, ..Lot::of(Scope::All, self.tasks) }])
    }

    pub fn counted(&self) -> BigUint {
        self.counts.iter().sum::<u64>().into()
    }
}

/// How far a search has come, at an estimate.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// In one unit, which holds for as long as `done` does not fall.
    pub done: f64,
    pub left: f64,
}
