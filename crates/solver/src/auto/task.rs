//! What one thread is given to search, and what it is told beside that.

use exacta_matrix::{Clue, OptionId, Problem};

use super::forecast::Forecast;
use super::payoff::Payoff;
use super::weights::{Strategy, Weights};

/// The solutions that have some options and lack others. It names no node of any tree, so any
/// strategy on any thread can search it.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub required: Vec<OptionId>,
    pub forbidden: Vec<OptionId>,
    /// Whether the required options alone are a solution that has been reached already.
    pub is_past_root: bool,
    /// The task of a forest that it is a part of.
    pub tree: usize,
}

impl Task {
    /// The most options that the tasks of one ledger name.
    pub(crate) const MOST_SAVED: usize = 1 << 23;

    /// Clues about colours are left out.
    pub fn of(clues: &[Clue]) -> Self {
        let mut task = Self::default();
        task.set(clues);
        task
    }

    pub fn set(&mut self, clues: &[Clue]) {
        self.required.clear();
        self.forbidden.clear();
        for clue in clues {
            match *clue {
                Clue::Require(option) => self.required.push(option),
                Clue::Forbid(option) => self.forbidden.push(option),
                Clue::RequireColor(..) | Clue::ForbidColor(..) => {}
            }
        }
        self.required.sort_unstable();
        self.required.dedup();
    }

    pub fn clues(&self) -> impl Iterator<Item = Clue> {
        let required = self.required.iter().copied().map(Clue::Require);
        required.chain(self.forbidden.iter().copied().map(Clue::Forbid))
    }
}

/// What a search has learnt. A task starts with that of the search that gave it away, so its course
/// does not depend on what any other thread has done.
#[derive(Clone)]
pub struct Lore {
    pub weights: Weights,
    pub(super) forecast: Forecast,
    pub(super) payoff: Payoff,
}

impl Lore {
    pub fn new(leaf_warm_up: u64) -> Self {
        Self {
            weights: Weights::default(),
            forecast: Forecast::default(),
            payoff: Payoff::new(leaf_warm_up),
        }
    }

    /// The same, but for weights that start afresh.
    pub fn for_strategy(&self, strategy: Strategy, problem: &Problem) -> Self {
        Self { weights: Weights::new(strategy, problem.items().len()), ..self.clone() }
    }
}
