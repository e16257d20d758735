//! The [`Sparse`] state for a search that makes its own decisions, one option at a time.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};

use super::driver::{State, Walk};
use super::matrix::Matrix;
use super::sparse::{Mark, Sparse};
use super::task::Task;
use crate::Settings;

pub struct Trail {
    matrix: Matrix,
    sparse: Sparse,
    walk: Walk,
}

/// A state to go back to. It has no forced move left.
#[derive(Clone, Copy, Default)]
pub struct Point(Mark, usize);

/// The root of a task once its forced options are in. Both lists ascend.
pub struct Settled {
    pub taken: Vec<OptionId>,
    pub live: Vec<OptionId>,
}

impl Trail {
    pub fn new(problem: Arc<Problem>, settings: &Settings) -> Self {
        let matrix = Matrix::new(problem, settings);
        Self { sparse: Sparse::new(&matrix), matrix, walk: Walk::default() }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.matrix.problem
    }

    /// Like the others, it says whether a solution may be left.
    pub fn restart(&mut self, task: &Task) -> bool {
        self.walk.path.clear();
        self.sparse.on(&self.matrix).restart(&task.required, &task.forbidden, &mut self.walk)
            && self.decide([])
    }

    /// `None` if the task is seen to have no solution. Adds what that took to `work`.
    pub fn settle(&mut self, task: &Task, work: &mut u64) -> Option<Settled> {
        let before = self.work();
        let is_consistent = self.restart(task);
        *work += self.work() - before
            + (10 * self.matrix.quotas.len() + 3 * self.problem().option_count()) as u64;
        is_consistent.then(|| self.settled())
    }

    pub fn settled(&self) -> Settled {
        let mut taken = self.taken().to_vec();
        taken.sort_unstable();
        Settled { taken, live: self.sparse.live_options() }
    }

    /// Takes or drops each option, then makes the forced moves.
    pub fn decide(&mut self, decisions: impl IntoIterator<Item = (OptionId, bool)>) -> bool {
        for (option, takes) in decisions {
            match (self.is_live(option), takes) {
                (true, true) => self.sparse.on(&self.matrix).take(option, &mut self.walk),
                (true, false) => self.sparse.on(&self.matrix).exclude(option, &mut self.walk),
                (false, _) if takes != self.taken().contains(&option) => return false,
                (false, _) => {}
            }
        }
        self.sparse.on(&self.matrix).force(&mut self.walk)
    }

    pub fn point(&self) -> Point {
        Point(self.sparse.mark(), self.walk.path.len())
    }

    pub fn undo(&mut self, Point(mark, taken): Point) {
        self.sparse.on(&self.matrix).undo(mark);
        self.walk.path.truncate(taken);
    }

    pub fn taken(&self) -> &[OptionId] {
        &self.walk.path
    }

    /// In no order.
    pub fn live(&self) -> &[OptionId] {
        self.sparse.live()
    }

    pub fn is_live(&self, option: OptionId) -> bool {
        self.sparse.is_live(option)
    }

    /// For each item, the least and the most weight that the live options may put on it.
    pub fn sums(&self) -> impl Iterator<Item = [u64; 2]> {
        (0..).zip(self.sparse.quotas()).map(|(item, quota)| {
            [quota.need, quota.room.min(self.sparse.supply(item).max(quota.need) + 1)]
        })
    }

    pub fn work(&self) -> u64 {
        self.walk.stats.work
    }
}
