//! What is asked of a problem.

use std::sync::Arc;

use exacta_matrix::Clue;
use exacta_symmetry::Group;

use crate::{Goal, Objective, Wanted};

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    pub clues: &'a [Clue],
    pub goal: Goal,
    /// If given, solutions that agree on the options marked here are one solution.
    pub distinct: Option<&'a Arc<[bool]>>,
    /// Whether a solution must pass the check that [`Search::run`] is given.
    pub checked: bool,
    /// A count, classes and draws are of the best solutions alone, however many are wanted.
    pub objective: Option<Objective>,
    pub mode: Mode<'a>,
}

impl Query<'_> {
    /// Whether a solution may be checked away, or be the same as another.
    pub(crate) fn sifts(&self) -> bool {
        self.checked || self.distinct.is_some()
    }

    /// A short cut passes solutions by, so it can neither check them nor tell them apart.
    pub(crate) fn may_cut_short(&self) -> bool {
        self.goal == Goal::Count && !self.sifts()
    }
}

/// Which solutions are wanted.
#[derive(Clone, Copy, Default)]
pub enum Mode<'a> {
    #[default]
    All,
    /// All, and a count reaches each.
    OneByOne,
    /// One of each class under a group that keeps the problem, the clues and the distinct options.
    /// The query may not have both a check and distinct options.
    UpTo(&'a Arc<Group>),
    /// So many independent, uniform draws.
    Draws { count: u64, seed: u64 },
}

/// A query that waits for the best total, and is then of the solutions as good as that.
pub(crate) struct Sequel {
    clues: Vec<Clue>,
    goal: Goal,
    distinct: Option<Arc<[bool]>>,
    checked: bool,
    objective: Objective,
    mode: SequelMode,
}

enum SequelMode {
    UpTo(Arc<Group>),
    Draws { count: u64, seed: u64 },
}

impl Sequel {
    pub fn new(query: Query, objective: Objective) -> Option<Self> {
        let mode = match query.mode {
            Mode::UpTo(group) => SequelMode::UpTo(group.clone()),
            Mode::Draws { count, seed } => SequelMode::Draws { count, seed },
            Mode::All | Mode::OneByOne => return None,
        };
        Some(Self {
            clues: query.clues.to_vec(),
            goal: query.goal,
            distinct: query.distinct.cloned(),
            checked: query.checked,
            objective,
            mode,
        })
    }

    pub fn query(&self, best: i128) -> Query<'_> {
        Query {
            clues: &self.clues,
            goal: self.goal,
            distinct: self.distinct.as_ref(),
            checked: self.checked,
            objective: Some(Objective { wanted: Wanted::AsGoodAs(best), ..self.objective }),
            mode: match &self.mode {
                SequelMode::UpTo(group) => Mode::UpTo(group),
                &SequelMode::Draws { count, seed } => Mode::Draws { count, seed },
            },
        }
    }
}
