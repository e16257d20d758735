use exacta_matrix::{Clue, ItemId, Problem};

use crate::weights::Weights;
use crate::{core, divisor};

/// Clues are given by their positions among all the clues.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// These clues cannot all hold, whatever else is chosen. They meet at the item, if there is one.
    Clash { clues: Vec<usize>, item: Option<ItemId> },
    /// With the options that the clues leave, the weighted items need more than they can get.
    Weights { weights: Weights, clues: Vec<usize> },
    /// Each option that the clues leave has a multiple of `divisor` of these items, and their
    /// exact bounds add up to no multiple of it.
    Indivisible { items: Vec<ItemId>, divisor: u64, clues: Vec<usize> },
}

impl Reason {
    /// Whether this proves that there is no solution.
    pub fn holds(&self, problem: &Problem, all: &[Clue]) -> bool {
        let picked = |clues: &[usize]| Vec::from_iter(clues.iter().map(|&clue| all[clue]));
        match self {
            Self::Clash { clues, item } => {
                core::refutes_at_once(problem, item.as_slice(), &picked(clues))
            }
            Self::Weights { weights, clues } => weights
                .totals(problem, &problem.ruled_out_by(&picked(clues)))
                .is_some_and(|totals| totals.fall_short()),
            Self::Indivisible { items, divisor, clues } => {
                divisor::holds(problem, items, *divisor, &problem.ruled_out_by(&picked(clues)))
            }
        }
    }

    pub fn clues(&self) -> &[usize] {
        let (Self::Clash { clues, .. }
        | Self::Weights { clues, .. }
        | Self::Indivisible { clues, .. }) = self;
        clues
    }

    /// Drops the clues that it can do without, if it has few.
    pub(crate) fn trimmed(mut self, problem: &Problem, all: &[Clue]) -> Self {
        const MOST_ENTRIES_READ: usize = 2_000_000;
        if self.clues().len() * problem.entry_count() <= MOST_ENTRIES_READ {
            for position in (0..self.clues().len()).rev() {
                let mut fewer = self.clone();
                let (Self::Clash { clues, .. }
                | Self::Weights { clues, .. }
                | Self::Indivisible { clues, .. }) = &mut fewer;
                clues.remove(position);
                if fewer.holds(problem, all) {
                    self = fewer;
                }
            }
        }
        self
    }
}
