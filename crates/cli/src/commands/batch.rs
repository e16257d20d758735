//! One result for each line of `--each`, or for each matrix of a file of cases.

use exacta::read::Cases;
use exacta::{Code, Diagnostic, Puzzle, Report};
use exacta_diagnostic::{Line, Lines, plural};

use super::Run;
use crate::args::Command;
use crate::status::{Failure, Status};

impl Run<'_> {
    pub(super) fn each(
        &mut self,
        puzzle: &mut Puzzle,
        lines: &mut Lines,
    ) -> Result<Status, Failure> {
        let (mut worst, mut finished, mut warned) = (Status::Done, 0, false);
        loop {
            // A program that feeds lines one at a time waits for each answer.
            if lines.may_block() {
                self.output.flush()?;
                self.limits.set_attentive(false);
            }
            if !lines.advance()? {
                return Ok(worst);
            }
            let line = &lines.line;
            if line.bytes.trim_ascii_start().starts_with(b"#") {
                continue;
            }
            let place = || format!("on line {} of {}", line.number, line.file);
            let placed = |mut report: Report| {
                report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.push(place()));
                report
            };
            let outcome = match self.limits.stop() {
                Some(stop) => Err(Failure::Stopped(stop, None)),
                None => value(line)
                    .and_then(|value| puzzle.vary(value))
                    .map_err(Failure::from)
                    .and_then(|()| {
                        if let Some(warnings) =
                            puzzle.warnings().filter(|_| !std::mem::replace(&mut warned, true))
                        {
                            self.messenger.report(&placed(warnings));
                        }
                        self.command(puzzle, Some(&place))
                    }),
            };
            worst = worst.max(match outcome {
                Err(Failure::Input(report)) => {
                    self.output.placeholder("error")?;
                    self.output.flush()?;
                    self.messenger.report(&placed(report));
                    Status::BadInput
                }
                Err(Failure::Stopped(stop, _)) => {
                    return Err(Failure::Stopped(
                        stop,
                        Some(format!("{}, after {}", place(), plural(finished, "result"))),
                    ));
                }
                other => other?,
            });
            finished += 1;
        }
    }

    pub(super) fn cases(&mut self, cases: &mut Cases) -> Result<Status, Failure> {
        let mut worst = Status::Done;
        for (number, case) in (1..).zip(cases) {
            let place = || format!("in case {number}");
            let mut puzzle = Puzzle::from(case?);
            self.choose_engine(&mut puzzle);
            // Rows of zeros and equal rows do not change whether there is a cover.
            if !matches!(self.cli.command, Command::Solve { .. }) {
                self.warn(&puzzle);
            }
            worst = worst.max(self.command(&mut puzzle, Some(&place))?);
            if let Some(stop) = self.limits.stop() {
                return Err(Failure::Stopped(stop, Some(format!("after case {number}"))));
            }
        }
        Ok(worst)
    }
}

fn value(line: &Line) -> Result<&str, Report> {
    let text = std::str::from_utf8(&line.bytes).map_err(|_| {
        Diagnostic::new(Code::Unreadable, "this line is not UTF-8 text")
            .help("save the file as UTF-8")
    })?;
    Ok(text.trim())
}
