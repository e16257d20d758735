//! `--each`: one result for each line of a file, in order.
//!
//! Threads take the lines in chunks, and each chunk's output is held until those before it are out.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use exacta::engine::{Code, Diagnostic, Puzzle, Report, Stats};
use exacta_diagnostic::{Lines, plural};

use super::Run;
use crate::args::Ask;
use crate::output::Output;
use crate::status::{Failure, Status};

/// A chunk is sized to take about this long. Its size changes no result.
const CHUNK_TIME: Duration = Duration::from_millis(2);
const MOST_LINES: usize = 1024;
const CHUNKS_PER_THREAD: usize = 4;

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    /// The number of each line, and where it ends in `bytes`.
    lines: Vec<(usize, usize)>,
}

struct Answers {
    output: Output,
    totals: Stats,
    finished: usize,
    outcome: Result<Status, Failure>,
    /// Lines tend to have the same warnings, so only the first are shown.
    warnings: Option<Report>,
    time: Duration,
}

#[derive(Default)]
struct Progress {
    worst: Status,
    finished: usize,
    warned: bool,
    chunk_lines: usize,
}

impl Run<'_> {
    pub(super) fn each(
        &mut self,
        ask: &Ask,
        puzzle: &Puzzle,
        lines: &mut Lines,
    ) -> Result<Status, Failure> {
        let threads = self.cli.search.threads();
        let (file, template) = (lines.line.file.clone(), self.held());
        let (jobs, queue) = mpsc::channel::<(Chunk, mpsc::Sender<Answers>)>();
        let queue = Mutex::new(queue);
        let work = |mut puzzle: Puzzle| {
            while let Some((chunk, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                let _ = reply.send(template.held().answer(ask, &mut puzzle, &file, &chunk));
            }
        };
        std::thread::scope(|scope| {
            let mut workers = 0;
            let outcome = self.feed(lines, threads, move |chunk, waiting| {
                if workers < threads.min(waiting + 1) {
                    let puzzle = puzzle.fork();
                    workers += 1;
                    std::thread::Builder::new()
                        .stack_size(8 << 20)
                        .spawn_scoped(scope, move || work(puzzle))?;
                }
                let (reply, answers) = mpsc::channel();
                let _ = jobs.send((chunk, reply));
                Ok(answers)
            });
            self.limits.cancel();
            outcome
        })
    }

    /// `start` is given a chunk and the number of those under way.
    fn feed(
        &mut self,
        lines: &mut Lines,
        threads: usize,
        mut start: impl FnMut(Chunk, usize) -> std::io::Result<mpsc::Receiver<Answers>>,
    ) -> Result<Status, Failure> {
        let is_stream = !std::path::Path::new(&*lines.line.file).is_file();
        let mut progress = Progress { chunk_lines: 1, ..Progress::default() };
        let mut waiting = VecDeque::new();
        loop {
            let mut chunk = Chunk::default();
            // A program that feeds lines one at a time waits for each answer.
            let must_answer = |lines: &Lines| is_stream && lines.may_block();
            let more = loop {
                match lines.advance() {
                    Ok(true) if lines.line.bytes.trim_ascii_start().starts_with(b"#") => {}
                    Ok(true) => {
                        chunk.bytes.extend_from_slice(&lines.line.bytes);
                        chunk.lines.push((lines.line.number, chunk.bytes.len()));
                    }
                    other => break other,
                }
                if chunk.lines.len() == progress.chunk_lines || must_answer(lines) {
                    break Ok(true);
                }
            };
            self.limits.set_attentive(true);
            waiting.push_back(start(chunk, waiting.len())?);
            let drains = !matches!(more, Ok(true)) || must_answer(lines);
            let kept = if drains { 0 } else { CHUNKS_PER_THREAD.saturating_mul(threads) };
            while waiting.len() > kept {
                let answers = waiting.pop_front().and_then(|answers| answers.recv().ok());
                self.pass_on(answers.expect("a thread answers each chunk"), &mut progress)?;
            }
            if !more? {
                return Ok(progress.worst);
            }
            self.limits.set_attentive(!drains);
        }
    }

    fn pass_on(&mut self, answers: Answers, progress: &mut Progress) -> Result<(), Failure> {
        if let Some(warnings) =
            answers.warnings.filter(|_| !std::mem::replace(&mut progress.warned, true))
        {
            self.report(&warnings);
        }
        self.output.append(answers.output)?;
        self.output.flush()?;
        self.totals += answers.totals;
        progress.finished += answers.finished;
        let fitting = answers.finished as f64 * CHUNK_TIME.div_duration_f64(answers.time);
        progress.chunk_lines =
            (fitting as usize).clamp(1, MOST_LINES.min(2 * progress.chunk_lines));
        progress.worst = progress.worst.max(answers.outcome.map_err(|failure| match failure {
            Failure::Stopped(stop, _) => Failure::Stopped(
                stop,
                Some(format!("after {}", plural(progress.finished, "result"))),
            ),
            other => other,
        })?);
        Ok(())
    }

    fn answer(mut self, ask: &Ask, puzzle: &mut Puzzle, file: &str, chunk: &Chunk) -> Answers {
        let began = Instant::now();
        let (mut start, mut finished, mut warnings) = (0, 0, None);
        let outcome = chunk.lines.iter().try_fold(Status::Done, |worst, &(number, end)| {
            let place = || format!("on line {number} of {file}");
            let placed = |mut report: Report| {
                report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.push(place()));
                report
            };
            if let Some(stop) = self.limits.stop() {
                return Err(Failure::Stopped(stop, None));
            }
            let varied = value(&chunk.bytes[std::mem::replace(&mut start, end)..end])
                .and_then(|value| puzzle.vary(value));
            if varied.is_ok() && warnings.is_none() {
                warnings = puzzle.warnings().map(placed);
            }
            let status = match varied
                .map_err(Failure::from)
                .and_then(|()| self.command(ask, puzzle, Some(&place)))
            {
                Err(Failure::Input(report)) => {
                    self.output.placeholder("error")?;
                    self.report(&placed(report));
                    Status::BadInput
                }
                other => other?,
            };
            finished += 1;
            Ok(worst.max(status))
        });
        Answers {
            output: self.output,
            totals: self.totals,
            finished,
            outcome,
            warnings,
            time: began.elapsed(),
        }
    }
}

fn value(line: &[u8]) -> Result<&str, Report> {
    let unreadable = |_| {
        Diagnostic::new(Code::Unreadable, "this line is not UTF-8 text")
            .help("save the file as UTF-8")
    };
    Ok(std::str::from_utf8(line).map_err(unreadable)?.trim())
}
