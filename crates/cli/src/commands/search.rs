//! `solve` and `count`.

use exacta::engine::{BigUint, Effort, Goal, Puzzle, Selection, Standing, Step};
use exacta_diagnostic::plural;

use super::Run;
use super::progress::{Ticker, in_words};
use super::request::Request;
use crate::args::{Format, Reader};
use crate::limits::Stop;
use crate::saving::Saver;
use crate::status::{Failure, Status};

/// A reader of the output waits for about this much work, some 20 ms.
const WORK_BETWEEN_FLUSHES: u64 = 40_000_000;

impl Run<'_> {
    /// Searches to the end or to `most` solutions, and gives the number of those that it reached.
    fn search(
        &mut self,
        puzzle: &mut Puzzle,
        goal: Goal,
        most: u64,
        prints: bool,
    ) -> Result<u64, Failure> {
        self.limits.set_attentive(self.request.selection != Selection::UpToSymmetry);
        let mut saver = self.begin(puzzle, goal)?;
        self.limits.set_attentive(true);
        // A run that is taken up again may have shown all that are wanted. An optimum is shown anew.
        let earlier =
            u64::try_from(puzzle.found()).ok().filter(|_| saver.is_some() && prints).unwrap_or(0);
        if earlier > 0 {
            self.messenger
                .summary(&format!("earlier runs have shown {}", plural(earlier, "solution")));
        }
        let outcome = self.advance(puzzle, most.saturating_sub(earlier), prints, saver.as_mut());
        let stats = puzzle.stats();
        self.totals += stats;
        let stop = outcome?;
        saver.iter_mut().try_for_each(|saver| saver.save(puzzle, &mut self.output))?;
        stop.map_or(Ok(earlier + stats.solutions), |stop| Err(self.stopped(stop, puzzle, prints)))
    }

    fn begin(&mut self, puzzle: &mut Puzzle, goal: Goal) -> Result<Option<Saver>, Failure> {
        let Request { selection, checkpoint, output, .. } = self.request;
        let saver = checkpoint.map(|(path, period)| {
            Saver::open(path, period, puzzle.first_checkpoint(self.request.question(), selection)?)
        });
        let saver = saver.transpose()?;
        match saver.as_ref().map(|saver| &saver.checkpoint).or(self.merged.as_ref()) {
            Some(checkpoint) => puzzle.resume(goal, selection, checkpoint)?,
            None => puzzle.start_with(goal, selection)?,
        }
        saver.iter().try_for_each(Saver::write)?;
        if let Some(path) = output {
            self.output
                .redirect(path, saver.as_ref().map_or(0, |saver| saver.checkpoint.output_bytes))?;
        }
        Ok(saver)
    }

    /// Gives the stop, if one ended it.
    pub(super) fn advance(
        &mut self,
        puzzle: &mut Puzzle,
        most: u64,
        prints: bool,
        mut saver: Option<&mut Saver>,
    ) -> Result<Option<Stop>, Failure> {
        let mut ticker = (!self.output.is_held() && self.messenger.is_live()).then(Ticker::new);
        let shares_terminal = ticker.is_some() && prints && self.output.is_on_a_terminal();
        let mut shown = 0;
        while shown < most {
            let step = puzzle.advance()?;
            if step == Step::Done {
                break;
            } else if step == Step::Solution {
                ticker.take_if(|_| shares_terminal);
                shown += 1;
                if prints {
                    self.output.solution(puzzle)?;
                }
            }
            let work = self.totals.work + puzzle.stats().work;
            if work >= self.next_flush {
                self.next_flush = work + WORK_BETWEEN_FLUSHES;
                self.output.flush()?;
            }
            // The clock is too slow to read at each solution.
            if shown < most && (step == Step::Paused || shown % 256 == 0) {
                ticker.iter_mut().for_each(|ticker| ticker.show(puzzle));
                if let Some(saver) = saver.as_mut().filter(|saver| saver.is_due()) {
                    saver.save(puzzle, &mut self.output)?;
                }
            }
            if let Some(stop) = self.limits.stop().filter(|_| shown < most) {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// Says what has been found. Where no solution has been shown, it shows the best so far.
    fn stopped(&mut self, stop: Stop, puzzle: &mut Puzzle, prints: bool) -> Failure {
        let is_first = prints
            && puzzle.stats().solutions == 0
            && matches!(self.request.selection, Selection::Ranked(_));
        if is_first
            && puzzle.take_best()
            && let Err(failure) = self.output.solution(puzzle)
        {
            return failure;
        }
        let found = puzzle.found();
        let so_far = match self.request.selection {
            Selection::Draws { .. } => format!("{} made", plural(found, "draw")),
            Selection::UpToSymmetry => format!("there are at least {}", plural(found, "class")),
            Selection::Ranked(_) if puzzle.standing().is_some() => {
                format!("{} ranked", plural(found, "solution"))
            }
            _ => format!("there are at least {}", plural(found, "solution")),
        };
        let note = match puzzle.standing() {
            Some(Standing { best: Some(best), bound }) if bound == Some(best) => {
                format!("the best total cost is {best}, but the search is unfinished: {so_far}")
            }
            Some(standing) => format!("nothing is proven best: {}", in_words(standing, puzzle)),
            None => format!("the search is unfinished: {so_far}"),
        };
        Failure::Stopped(stop, Some(note))
    }

    pub(super) fn solve(
        &mut self,
        puzzle: &mut Puzzle,
        place: Option<&dyn Fn() -> String>,
    ) -> Result<Status, Failure> {
        let Request { format, most, .. } = self.request;
        let is_text = matches!(format, None | Some(Format::Text));
        if self.request.reader == Reader::Cases && is_text {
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
            0 if is_text && matches!(self.request.reader, Reader::Matrix | Reader::Csv) => {
                self.output.line("No Solution!")?
            }
            0 => {}
            found => {
                if place.is_none() {
                    self.describe_optimum(puzzle)?;
                }
                if place.is_none() && puzzle.symmetry().is_some() {
                    self.describe_symmetry(puzzle, found < most)?;
                } else if found < most {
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
        self.search(puzzle, Goal::Count, u64::MAX, false)?;
        let count = puzzle.found();
        self.output.line(&count.to_string())?;
        if !in_batch {
            self.describe_optimum(puzzle)?;
            self.describe_symmetry(puzzle, true)?;
            if count == BigUint::ZERO {
                self.give_reason(puzzle, None);
            }
        }
        Ok(Status::Done)
    }

    fn describe_optimum(&mut self, puzzle: &Puzzle) -> Result<(), Failure> {
        let lead = if matches!(self.request.selection, Selection::Ranked(_)) {
            "the best"
        } else {
            "only the best solutions count; their"
        };
        if let Some(best) = puzzle.standing().and_then(|standing| standing.best) {
            self.output.flush()?;
            self.messenger.figures(
                "optimum",
                &[("cost", best.to_string().into())],
                &format!("{lead} total cost is {best}, proven"),
            );
        }
        Ok(())
    }

    /// The counts are known only once the search is done.
    fn describe_symmetry(&mut self, puzzle: &Puzzle, is_done: bool) -> Result<(), Failure> {
        let Some(symmetry) = puzzle.symmetry() else { return Ok(()) };
        self.output.flush()?;
        let (order, plain) = (symmetry.order(), puzzle.plain_count());
        let whose = if symmetry.is_declared {
            "the group of the `symmetry` lines"
        } else {
            "the puzzle's whole group"
        };
        let mut sentence = format!("{whose} has order {order}, and moves {}", symmetry.moves);
        let mut rows = vec![
            ("order", order.to_string().into()),
            ("moves", symmetry.moves.clone().into()),
            ("declared", symmetry.is_declared.into()),
        ];
        if is_done {
            sentence = format!(
                "{} of {}; {sentence}",
                plural(puzzle.found(), "class"),
                plural(&plain, "solution")
            );
            rows.push(("solutions", plain.to_string().into()));
        }
        self.messenger.figures("symmetry", &rows, &sentence);
        Ok(())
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
