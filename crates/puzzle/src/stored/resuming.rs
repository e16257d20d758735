//! Saves a puzzle's search, and takes it up again.

use std::collections::BTreeMap;
use std::path::Path;

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_solver::{Engine, Goal, Ledger};

use crate::puzzle::Origin;
use crate::{Checkpoint, Puzzle, Selection, sha256};

impl Puzzle {
    /// The checkpoint of a search that has not begun.
    pub fn first_checkpoint(
        &mut self,
        question: String,
        selection: Selection,
    ) -> Result<Checkpoint, Report> {
        self.check_storable(selection)?;
        let symmetries = match &mut self.origin {
            Origin::Spec(spec) if selection == Selection::UpToSymmetry => spec.symmetries()?,
            _ => Vec::new(),
        };
        let (problem, options, files) =
            (self.digest(&symmetries), self.problem.option_count(), self.checked_files());
        Ok(Checkpoint {
            question,
            output_bytes: 0,
            problem,
            options,
            files,
            ledger: Ledger::fresh(),
        })
    }

    /// The SHA-256 of each file that a `check` may have depended on so far.
    fn checked_files(&self) -> BTreeMap<String, String> {
        let Some(witness) = self.witness().filter(|_| self.origin.query(&[], Goal::Count).checked)
        else {
            return BTreeMap::new();
        };
        witness.seen().iter().map(|(path, seen)| (path.clone(), sha256(&seen.bytes))).collect()
    }

    /// Whether costs decide between solutions.
    pub fn has_objective(&self) -> bool {
        self.sense().is_some() && self.problem.has_costs()
    }

    /// Whether such a search can be saved or split.
    fn check_storable(&self, selection: Selection) -> Result<(), Report> {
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
        let read =
            |path: &str| self.witness()?.read(Path::new(path)).ok().map(|seen| sha256(seen.bytes));
        if let Some((path, _)) =
            checkpoint.files.iter().find(|(path, sum)| read(path).as_ref() != Some(sum))
        {
            return Err(Diagnostic::new(
                Code::BadCheckpoint,
                format!("{path} has changed since this checkpoint was made"),
            )
            .note("the spec's `check` may depend on it")
            .help("restore that file, or name another checkpoint to start again")
            .into());
        }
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
        ledger
            .map(|ledger| (checkpoint.ledger, checkpoint.files) = (ledger, self.checked_files()))
            .is_some()
    }
}
