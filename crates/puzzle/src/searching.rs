//! A puzzle's search, and beside it the look for a reason to end it early.

use std::sync::Arc;

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_matrix::{Clue, ItemId, OptionId, Problem, verify};
use exacta_reason::{Reason, Reasoner};
use exacta_solver::{
    Estimate, Goal, Ledger, Mode, Objective, Progress, Query, Search, Settings, Standing, Stats,
    Step, Wanted,
};
use indexmap::IndexSet;
use num_bigint::BigUint;

use crate::puzzle::Origin;
use crate::{Puzzle, Symmetry};

/// A search that has found nothing after this much work, and this much for each entry, is joined
/// by the look for a reason.
const PATIENCE: u64 = 20_000_000;
const PATIENCE_PER_ENTRY: u64 = 1500;
/// That look gets this much work, and one part in this many of the search's.
const REASON_WORK: u64 = 12_000_000;
const REASON_SHARE: u64 = 32;
/// The work between two looks.
const SLICE: u64 = 4_000_000;

/// Which solutions a search is of. With an objective, all but `Ranked` take only the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    All,
    /// Up to so many, the best first. Without an objective it is `All`.
    Ranked(u64),
    /// All, and a count reaches each of them.
    OneByOne,
    /// One of each class under the puzzle's [`Symmetry`].
    UpToSymmetry,
    /// So many independent draws, each exactly uniform. The same seed gives the same draws.
    Draws { count: u64, seed: u64 },
}

pub struct Searching {
    pub search: Search,
    reasoner: Option<Reasoner>,
    pub reason: Option<Reason>,
    symmetry: Option<Symmetry>,
}

impl Searching {
    pub fn new(problem: &Arc<Problem>, settings: Settings) -> Self {
        Self {
            search: Search::new(problem.clone(), settings),
            reasoner: None,
            reason: None,
            symmetry: None,
        }
    }

    /// The work that reasons get unasked.
    pub fn allowance(&self) -> u64 {
        REASON_WORK + self.search.stats().work / REASON_SHARE
    }
}

impl Origin {
    pub fn query_for<'a>(
        &'a self,
        goal: Goal,
        selection: Selection,
        symmetry: Option<&'a Symmetry>,
    ) -> Query<'a> {
        let mode = match (selection, symmetry) {
            (_, Some(symmetry)) => Mode::UpTo(&symmetry.group),
            (Selection::OneByOne, _) => Mode::OneByOne,
            (Selection::Draws { count, seed }, _) => Mode::Draws { count, seed },
            _ => Mode::All,
        };
        let mut query = Query { mode, ..self.query(self.clues(), goal) };
        if let (Selection::Ranked(most), Some(objective)) = (selection, &mut query.objective) {
            objective.wanted = Wanted::Ranked(most);
        }
        query
    }

    pub fn passes(&mut self, solution: &[OptionId]) -> Result<bool, Report> {
        match self {
            Self::Spec(instance) => instance.passes(solution),
            Self::Matrix(..) => Ok(true),
        }
    }

    pub fn query<'a>(&'a self, clues: &'a [Clue], goal: Goal) -> Query<'a> {
        Query {
            clues,
            goal,
            distinct: self.distinct(),
            objective: self.sense().map(|sense| Objective { sense, wanted: Wanted::Best }),
            mode: Mode::All,
            checked: self.is_checked(),
        }
    }
}

impl Puzzle {
    /// Drops the search under way and starts another.
    pub fn start(&mut self, goal: Goal) {
        self.start_with(goal, Selection::All).expect("only a group can be refused");
    }

    /// The same, for some of the solutions. An error is about the puzzle's symmetry.
    pub fn start_with(&mut self, goal: Goal, selection: Selection) -> Result<(), Report> {
        self.begin(goal, selection, None)
    }

    pub(crate) fn symmetry_for(
        &mut self,
        selection: Selection,
    ) -> Result<Option<Symmetry>, Report> {
        (selection == Selection::UpToSymmetry).then(|| self.find_symmetry()).transpose()
    }

    pub(crate) fn begin(
        &mut self,
        goal: Goal,
        selection: Selection,
        ledger: Option<Ledger>,
    ) -> Result<(), Report> {
        let symmetry = self.symmetry_for(selection)?;
        let searching = &mut self.searching;
        let query = self.origin.query_for(goal, selection, symmetry.as_ref());
        match ledger {
            Some(ledger) => searching.search.resume(query, ledger),
            None => searching.search.start(query),
        }
        (searching.reasoner, searching.reason, searching.symmetry) = (None, None, symmetry);
        Ok(())
    }

    /// Searches for a few milliseconds, or up to the next solution if the goal is to list them.
    /// An error comes from the spec's `check`, or says that draws are out of reach.
    pub fn advance(&mut self) -> Result<Step, Report> {
        if self.searching.reason.is_some() {
            return Ok(Step::Done);
        }
        let step = self.run_slice()?;
        let search = &self.searching.search;
        if step == Step::Solution {
            verify(&self.problem, self.origin.clues(), search.solution()).map_err(|violation| {
                Diagnostic::new(Code::Internal, format!("the solver gave a wrong solution: {violation}"))
                    .help("this is a bug in Exacta; please report it with the input, and use `--engine links` meanwhile")
            })?;
        } else if step == Step::Paused && !search.has_met_a_cover() {
            let patience = PATIENCE.max(PATIENCE_PER_ENTRY * self.problem.entry_count() as u64);
            if search.stats().work >= patience && self.seek_reason(self.searching.allowance()) {
                return Ok(Step::Done);
            }
        }
        Ok(step)
    }

    pub(crate) fn check_stop(&self) -> Result<(), Report> {
        match &self.stop {
            Some(stop) if stop() => Err(Diagnostic::new(Code::Stopped, "stopped").into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn run_slice(&mut self) -> Result<Step, Report> {
        self.check_stop()?;
        let step = self.searching.search.run(SLICE, &mut |solution| self.origin.passes(solution));
        step.map_err(|halt| self.tell(halt))
    }

    /// Looks on until reasons have had this much work in all, and says whether one is known.
    pub(crate) fn seek_reason(&mut self, until: u64) -> bool {
        let Searching { search, reasoner, reason, .. } = &mut self.searching;
        if reason.is_none() {
            let mut families = IndexSet::new();
            let family = |item| families.insert_full(self.names.item_family(item)).0 as u32;
            let reasoner = reasoner.get_or_insert_with(|| {
                Reasoner::new((0..self.problem.items().len() as ItemId).map(family).collect())
            });
            *reason = reasoner.run(search.problem(), self.origin.clues(), until);
        }
        reason.is_some()
    }

    /// The ascending options of the solution at which [`advance`](Self::advance) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        self.searching.search.solution()
    }

    /// The progress of the search under way.
    pub fn stats(&self) -> Stats {
        self.searching.search.stats()
    }

    /// The solutions, classes or draws of the search: exact once it is done, and until then a lower bound.
    pub fn found(&self) -> BigUint {
        self.searching.search.count()
    }

    /// The solutions behind those classes, once the search is done.
    pub fn plain_count(&self) -> BigUint {
        self.searching.search.plain_count().unwrap_or_else(|| self.found())
    }

    /// The best total so far and its bound. `None` unless costs decide between solutions.
    pub fn standing(&self) -> Option<Standing> {
        self.searching.search.standing()
    }

    /// Makes the best solution so far the one in hand, and says whether there is one.
    pub fn take_best(&mut self) -> bool {
        let search = &mut self.searching.search;
        search.take_best() && verify(&self.problem, self.origin.clues(), search.solution()).is_ok()
    }

    /// Spends about `work` on estimating how far the search has come. `None` while that cannot be said.
    pub fn progress(&self, work: u64) -> Option<Progress> {
        self.searching.search.progress(work)
    }

    /// The group of a search up to symmetry.
    pub fn symmetry(&self) -> Option<&Symmetry> {
        self.searching.symmetry.as_ref()
    }

    /// Whether a `check` or `distinct` stands between exact covers and solutions.
    pub fn filters_covers(&self) -> bool {
        self.origin.is_checked() || self.origin.distinct().is_some()
    }

    /// Dives into the count that is under way for about `work`.
    pub fn estimate(&self, work: u64) -> Result<Estimate, Report> {
        let (message, help) = match self.standing() {
            Some(_) => (
                "a search for the best has no estimate",
                "`solve --time-limit 10s` shows how near its bound is",
            ),
            None => ("only the default engine gives estimates", "leave out `--engine`"),
        };
        let refusal = || Diagnostic::new(Code::Unsupported, message).help(help).into();
        self.searching.search.estimate(work).ok_or_else(refusal)
    }
}
