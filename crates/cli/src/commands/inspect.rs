//! `check`, `explain` and `compile`.

use std::io::{self, BufWriter, Write};

use exacta::engine::{Puzzle, write};
use exacta_diagnostic::plural;

use super::Run;
use crate::args::Target;
use crate::status::{Failure, Status};

impl Run<'_> {
    pub(super) fn check(&mut self, puzzle: &mut Puzzle) -> Result<Status, Failure> {
        puzzle.check_symmetry_lines()?;
        let problem = puzzle.problem();
        let primary = problem.items().iter().filter(|item| item.is_primary()).count();
        let sizes = [
            format!(
                "{} ({primary} primary, {} secondary)",
                plural(problem.items().len(), "item"),
                problem.items().len() - primary
            ),
            plural(problem.option_count(), "option"),
            plural(problem.entry_count(), "entry"),
            plural(puzzle.clue_count(), "clue"),
        ];
        self.output.line(&sizes.join(", "))?;
        Ok(Status::Done)
    }

    pub(super) fn explain(&mut self, puzzle: &mut Puzzle) -> Result<Status, Failure> {
        let text = self.messenger.render(&puzzle.explain()?, self.output.color);
        self.output.line(text.trim_end())?;
        Ok(Status::Done)
    }

    pub(super) fn compile(&mut self, puzzle: &Puzzle, target: Target) -> Result<Status, Failure> {
        let mut out = BufWriter::with_capacity(1 << 17, io::stdout());
        puzzle.export(|named| match target {
            Target::Dlx => write::dlx(named, &mut out),
            Target::Matrix => write::matrix(named, &mut out),
            Target::Cnf => write::cnf(named, &mut out),
            Target::Lp => write::lp(named, &mut out),
            Target::Json => write::json(named, &mut out),
        })??;
        out.flush()?;
        Ok(Status::Done)
    }
}
