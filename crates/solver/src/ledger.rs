//! Where a search stands, in the user's options alone. Any solver on any number of threads can go
//! on from it.

use exacta_matrix::OptionId;
use num_bigint::BigUint;

use crate::auto::Task;

/// Each solution is in exactly one of `done`, `ready` and a task. For an optimum the tasks hold
/// every solution that is better than `best`, or one as good as the best of those.
#[derive(Clone, Debug)]
pub struct Ledger {
    /// Like the weights, it is to be divided by `denominator`.
    pub done: BigUint,
    pub denominator: BigUint,
    /// Each with what one of its solutions counts for.
    pub tasks: Vec<(Task, BigUint)>,
    /// Exact covers that have been reached, but neither checked nor handed out.
    pub ready: Vec<Vec<OptionId>>,
    pub best: Option<Vec<OptionId>>,
    /// No total is better.
    pub bound: Option<i128>,
}

impl Ledger {
    pub(crate) fn unweighted(done: impl Into<BigUint>, tasks: Vec<Task>) -> Self {
        let tasks = tasks.into_iter().map(|task| (task, BigUint::ONE)).collect();
        Self {
            done: done.into(),
            denominator: BigUint::ONE,
            tasks,
            ready: Vec::new(),
            best: None,
            bound: None,
        }
    }

    /// Of a search that has not begun.
    pub fn fresh() -> Self {
        Self::unweighted(0u8, vec![Task::default()])
    }

    pub(crate) fn is_fresh(&self) -> bool {
        let is_whole = |(task, weight): &(Task, BigUint)| {
            task.clues().next().is_none() && !task.is_past_root && *weight == self.denominator
        };
        self.done == BigUint::ZERO
            && self.ready.is_empty()
            && self.best.is_none()
            && matches!(&self.tasks[..], [only] if is_whole(only))
    }
}

/// What a solution of each task of a forest counts for, over one denominator.
#[derive(Clone)]
pub struct Weights {
    pub times: Vec<BigUint>,
    pub over: BigUint,
}

impl Weights {
    pub fn rough(&self) -> Vec<f64> {
        let rough = |number: &BigUint| num_traits::ToPrimitive::to_f64(number).unwrap_or(f64::MAX);
        self.times.iter().map(|times| rough(times) / rough(&self.over)).collect()
    }

    /// Not yet divided.
    pub fn sum(&self, counts: &[u64]) -> BigUint {
        self.times.iter().zip(counts).map(|(times, &count)| times * count).sum()
    }

    pub fn ledger(&self, rest: Remainder) -> Ledger {
        let weighted = |task: Task| (self.times[task.tree].clone(), task);
        let tasks =
            rest.tasks.into_iter().map(weighted).map(|(times, task)| (task, times)).collect();
        Ledger {
            done: self.sum(&rest.counts),
            denominator: self.over.clone(),
            tasks,
            ready: rest.ready,
            best: None,
            bound: None,
        }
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

/// How far a search has come, at an estimate.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// In one unit, which holds for as long as `done` does not fall.
    pub done: f64,
    pub left: f64,
}
