//! Saves a puzzle's search, and takes it up again.

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_solver::{Engine, Goal, Ledger};

use crate::{Checkpoint, Puzzle, Selection};

impl Puzzle {
    /// The checkpoint of a search that has not begun.
    pub fn first_checkpoint(&self, question: String) -> Checkpoint {
        let (problem, options) = (self.digest(), self.problem.option_count());
        Checkpoint { question, output_bytes: 0, problem, options, ledger: Ledger::fresh() }
    }

    /// Whether costs decide between solutions.
    pub fn has_objective(&self) -> bool {
        self.sense().is_some() && self.problem.has_costs()
    }

    /// Whether such a search can be saved or split.
    pub fn check_storable(&self, selection: Selection) -> Result<(), Report> {
        let (what, help) = match selection {
            _ if self.settings.engine != Engine::Auto => {
                ("a search by `--engine links`", "leave out `--engine`")
            }
            Selection::Draws { .. } => ("draws", "give a `--seed` to make the same draws again"),
            Selection::UpToSymmetry if self.has_objective() => {
                ("classes of best solutions", "leave out `--up-to-symmetry`")
            }
            Selection::Ranked(2..) if self.has_objective() => {
                ("a ranking of solutions", "ask for one best solution, or count the best")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(Code::Unsupported, format!("a checkpoint or a job cannot hold {what}"))
            .help(help)
            .into())
    }

    /// Starts a search from where it stood.
    pub fn resume(
        &mut self,
        goal: Goal,
        selection: Selection,
        checkpoint: &Checkpoint,
    ) -> Result<(), Report> {
        self.check_storable(selection)?;
        // Restarts and learning leave no record of what they have covered.
        let goal = if goal == Goal::Find { Goal::List } else { goal };
        self.begin(goal, selection, Some(checkpoint.ledger.clone()))
    }

    /// Brings a checkpoint of the search under way up to date, and says whether it could. Otherwise it
    /// still holds as it is.
    pub fn update(&self, checkpoint: &mut Checkpoint) -> bool {
        let ledger = match self.searching.reason {
            Some(_) => Some(Ledger::default()),
            None => self.searching.search.ledger(),
        };
        ledger.map(|ledger| checkpoint.ledger = ledger).is_some()
    }
}
