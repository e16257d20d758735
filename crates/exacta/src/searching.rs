//! A puzzle's search, and beside it the look for a reason to end it early.

use std::sync::Arc;

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_matrix::{Clue, ItemId, OptionId, Problem, verify};
use exacta_reason::{Reason, Reasoner};
use exacta_solver::{Goal, Query, Search, Settings, Stats, Step};
use indexmap::IndexSet;

use crate::Puzzle;
use crate::puzzle::Origin;

/// A search that has found nothing after this much work, and this much for each entry, is joined
/// by the look for a reason.
const PATIENCE: u64 = 20_000_000;
const PATIENCE_PER_ENTRY: u64 = 1500;
/// That look gets this much work, and one part in this many of the search's.
const REASON_WORK: u64 = 12_000_000;
const REASON_SHARE: u64 = 32;
/// The work between two looks.
const SLICE: u64 = 4_000_000;

pub struct Searching {
    pub search: Search,
    reasoner: Option<Reasoner>,
    pub reason: Option<Reason>,
}

impl Searching {
    pub fn new(problem: &Arc<Problem>, settings: Settings) -> Self {
        Self { search: Search::new(problem.clone(), settings), reasoner: None, reason: None }
    }

    /// The work that reasons get unasked.
    pub fn allowance(&self) -> u64 {
        REASON_WORK + self.search.stats().work / REASON_SHARE
    }
}

impl Origin {
    pub fn query<'a>(&'a self, clues: &'a [Clue], goal: Goal) -> Query<'a> {
        let distinct =
            self.spec().and_then(|spec| spec.model().distinct()).map(|distinct| &distinct.options);
        Query {
            clues,
            goal,
            distinct,
            checked: self.spec().is_some_and(|spec| spec.checks().next().is_some()),
        }
    }
}

impl Puzzle {
    /// Drops the search under way and starts another.
    pub fn start(&mut self, goal: Goal) {
        let searching = &mut self.searching;
        (searching.reasoner, searching.reason) = (None, None);
        searching.search.start(self.origin.query(self.origin.clues(), goal));
    }

    /// Searches for a few milliseconds, or up to the next solution if the goal is to list them.
    /// An error comes from the spec's `check`.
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
        } else if step == Step::Paused && search.stats().solutions + search.rejected() == 0 {
            let patience = PATIENCE.max(PATIENCE_PER_ENTRY * self.problem.entry_count() as u64);
            if search.stats().work >= patience && self.seek_reason(self.searching.allowance()) {
                return Ok(Step::Done);
            }
        }
        Ok(step)
    }

    pub(crate) fn run_slice(&mut self) -> Result<Step, Report> {
        self.searching.search.run(SLICE, |solution| match &mut self.origin {
            Origin::Spec(instance) => instance.passes(solution),
            Origin::Matrix(_) => Ok(true),
        })
    }

    /// Looks on until reasons have had this much work in all, and says whether one is known.
    pub(crate) fn seek_reason(&mut self, until: u64) -> bool {
        let Searching { reasoner, reason, .. } = &mut self.searching;
        if reason.is_none() {
            let mut families = IndexSet::new();
            let family = |item| families.insert_full(self.names.item_family(item)).0 as u32;
            let reasoner = reasoner.get_or_insert_with(|| {
                Reasoner::new((0..self.problem.items().len() as ItemId).map(family).collect())
            });
            *reason = reasoner.run(&self.problem, self.origin.clues(), until);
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

    /// How the search under way branches, in words.
    pub fn strategy(&self) -> String {
        self.searching.search.strategy().unwrap_or_default().to_string()
    }

    pub fn count(&mut self) -> Result<u64, Report> {
        self.start(Goal::Count);
        while self.advance()? != Step::Done {}
        Ok(self.stats().solutions)
    }

    /// Each solution's ascending options, found as they are asked for. It ends after an error.
    pub fn solutions(&mut self) -> impl Iterator<Item = Result<Vec<OptionId>, Report>> {
        self.start(Goal::List);
        let mut failed = false;
        std::iter::from_fn(move || {
            while !failed {
                match self.advance() {
                    Ok(Step::Paused) => {}
                    Ok(Step::Solution) => return Some(Ok(self.solution().to_vec())),
                    Ok(Step::Done) => break,
                    Err(report) => {
                        failed = true;
                        return Some(Err(report));
                    }
                }
            }
            None
        })
    }
}
