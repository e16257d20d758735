//! `solve` and `count`.

use exacta::{Effort, Goal, Puzzle, Step};
use exacta_diagnostic::plural;

use super::Run;
use crate::args::{Command, Format, Reader};
use crate::status::{Failure, Status};

/// A reader of the output waits for about this much work, some 20 ms.
const WORK_BETWEEN_FLUSHES: u64 = 40_000_000;

impl Run<'_> {
    /// Searches to the end or to `most` solutions, and gives their number.
    fn search(
        &mut self,
        puzzle: &mut Puzzle,
        goal: Goal,
        most: u64,
        prints: bool,
    ) -> Result<u64, Failure> {
        puzzle.start(goal);
        self.limits.set_attentive(true);
        let outcome = self.advance(puzzle, most, prints);
        let stats = puzzle.stats();
        self.totals += stats;
        outcome.map(|()| stats.solutions)
    }

    fn advance(&mut self, puzzle: &mut Puzzle, most: u64, prints: bool) -> Result<(), Failure> {
        loop {
            let step = puzzle.advance()?;
            if step == Step::Solution && prints {
                self.output.solution(puzzle)?;
            }
            let stats = puzzle.stats();
            if self.totals.work + stats.work >= self.next_flush {
                self.next_flush = self.totals.work + stats.work + WORK_BETWEEN_FLUSHES;
                self.output.flush()?;
            }
            if step == Step::Done || stats.solutions >= most {
                return Ok(());
            } else if let Some(stop) = self.limits.stop() {
                return Err(Failure::Stopped(
                    stop,
                    Some(format!(
                        "the search is unfinished: there are at least {}",
                        plural(stats.solutions, "solution")
                    )),
                ));
            }
        }
    }

    pub(super) fn solve(
        &mut self,
        puzzle: &mut Puzzle,
        most: u64,
        place: Option<&dyn Fn() -> String>,
    ) -> Result<Status, Failure> {
        let format =
            if let Command::Solve { format, .. } = self.cli.command { format } else { None };
        let in_words = matches!(format, None | Some(Format::Text));
        if self.reader == Reader::Cases && in_words {
            let found = self.search(puzzle, Goal::Find, 1, false)?;
            self.output.line(if found > 0 { "Yes" } else { "No" })?;
            return Ok(Status::Done);
        }
        match self.search(
            puzzle,
            if most == u64::MAX { Goal::List } else { Goal::Find },
            most,
            true,
        )? {
            0 if place.is_some() => self.output.placeholder("no solution")?,
            0 if in_words && matches!(self.reader, Reader::Matrix | Reader::Csv) => {
                self.output.line("No Solution!")?
            }
            0 => {}
            found => {
                if found < most {
                    self.output.flush()?;
                    self.messenger.summary(&format!("{} in all", plural(found, "solution")));
                }
                return Ok(Status::Done);
            }
        }
        self.give_reason(puzzle, place);
        Ok(Status::NoSolution)
    }

    pub(super) fn count(&mut self, puzzle: &mut Puzzle, in_batch: bool) -> Result<Status, Failure> {
        let count = self.search(puzzle, Goal::Count, u64::MAX, false)?;
        self.output.line(itoa::Buffer::new().format(count))?;
        if count == 0 && !in_batch {
            self.give_reason(puzzle, None);
        }
        Ok(Status::Done)
    }

    /// `explain` on one puzzle of a batch.
    pub(super) fn classify(&mut self, puzzle: &mut Puzzle) -> Result<Status, Failure> {
        let found = self.search(puzzle, Goal::Find, 2, false)?;
        self.output.line(["no solution", "unique", "several"][found as usize])?;
        Ok(Status::Done)
    }

    fn give_reason(&mut self, puzzle: &mut Puzzle, place: Option<&dyn Fn() -> String>) {
        if !self.cli.messages.quiet {
            let mut report = puzzle.why_none(Effort::Cheap);
            report.diagnostics[0].notes.extend(place.map(|place| place()));
            self.report(&report);
        }
    }
}
