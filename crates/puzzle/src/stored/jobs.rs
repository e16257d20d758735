//! One search as many checkpoints that can be finished apart, and their sum.

use exacta_diagnostic::Report;
use exacta_solver::{Goal, Step};

use crate::{Checkpoint, Puzzle, Selection};

/// The slices in which a solution is sought, to run `check` and `show` once.
const REHEARSAL: usize = 100;

pub struct Jobs {
    /// Their questions are empty.
    pub jobs: Vec<Checkpoint>,
    /// Whether a count by memory or by parts is in one job, since dividing it would lose its short cut.
    pub has_whole_count: bool,
    /// What splitting took.
    pub work: u64,
}

impl Puzzle {
    /// Splits a count, or with [`Goal::List`] the search for one optimum.
    pub fn split(&mut self, goal: Goal, selection: Selection, jobs: usize) -> Result<Jobs, Report> {
        let first = self.first_checkpoint(String::new(), selection)?;
        let symmetry = self.symmetry_for(selection)?;
        let origin = self.origin.clone();
        let query = origin.query_for(goal, selection, symmetry.as_ref());
        let split =
            self.searching.search.split(query, jobs, &mut |solution| self.origin.passes(solution));
        let split = split.map_err(|halt| self.tell(halt))?;
        let job = |ledger| Checkpoint { ledger, ..first.clone() };
        Ok(Jobs {
            jobs: split.jobs.into_iter().map(job).collect(),
            has_whole_count: split.has_whole_count,
            work: split.work,
        })
    }

    /// Has `check` and `show` read their files, if a solution comes soon.
    pub fn rehearse(&mut self) -> Result<(), Report> {
        if self
            .origin
            .spec()
            .is_some_and(|spec| self.origin.is_checked() || spec.has_show() && self.has_objective())
        {
            self.start_with(Goal::Find, Selection::Ranked(1))?;
            for _ in 0..REHEARSAL {
                match self.advance()? {
                    Step::Paused if !self.take_best() => {}
                    Step::Done => break,
                    _ => return self.page().map(drop),
                }
            }
        }
        Ok(())
    }

    /// The outcome of two finished jobs. Of equal optima it keeps the first.
    pub fn merge(&self, first: Checkpoint, second: Checkpoint) -> Checkpoint {
        Checkpoint {
            ledger: first.ledger.merged(second.ledger, &self.problem, self.sense()),
            ..first
        }
    }
}
