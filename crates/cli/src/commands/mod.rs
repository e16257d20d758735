//! Runs a command on its input: one puzzle, or a batch of them.

mod batch;
mod estimate;
mod inspect;
mod progress;
mod search;

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use exacta::read::Cases;
use exacta::{Code, Diagnostic, Puzzle, Report, Selection, Stats};

use crate::args::{self, Cli, Command, Format, Reader};
use crate::input::{Input, usage};
use crate::limits::Limits;
use crate::messages::{Messenger, wants_color};
use crate::output::Output;
use crate::status::{Failure, Status};

struct Run<'a> {
    cli: &'a Cli,
    reader: Reader,
    messenger: Messenger,
    limits: &'a Limits,
    output: Output,
    selection: Selection,
    /// The bytes for remembering sub-problems, where the command counts.
    memory: Option<usize>,
    /// Of all searches so far.
    totals: Stats,
    /// The work after which output is next written, however little there is.
    next_flush: u64,
}

pub fn run(cli: &Cli) -> Status {
    let messenger = Messenger::new(cli.messages);
    let limits = Limits::watch(&cli.search, messenger);
    let outcome = Run::new(cli, messenger, &limits).and_then(|mut run| {
        let outcome = run.all();
        run.limits.set_attentive(true);
        let written = run.output.finish();
        outcome.and_then(|status| Ok(written.map(|()| status)?))
    });
    // Holding this keeps a limit from reporting a run that has ended.
    std::mem::forget(io::stdout().lock());
    let (report, status) = match outcome {
        Ok(status) => return status,
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {
            return Status::Done;
        }
        Err(Failure::Output(error)) => (
            Diagnostic::new(Code::Unwritable, format!("cannot write the output: {error}")).into(),
            Status::BadInput,
        ),
        Err(Failure::Input(report)) => (report, Status::BadInput),
        Err(Failure::Stopped(stop, found)) => (stop.report(found), stop.status()),
    };
    messenger.report(&report);
    status
}

impl<'a> Run<'a> {
    fn new(cli: &'a Cli, messenger: Messenger, limits: &'a Limits) -> Result<Self, Failure> {
        let input = cli.command.input();
        let reader = input.reader()?;
        let format = match (&cli.command, reader) {
            (
                Command::Solve { most: Some(_), .. }
                | Command::Solve { all: true, .. }
                | Command::Compile { .. },
                Reader::Cases,
            ) => {
                return Err(usage(
                    "a file of cases gets one answer for each case".into(),
                    "save one case as a .matrix file to do more with it",
                )
                .into());
            }
            (
                Command::Solve { format: Some(Format::Text) | None, .. },
                Reader::Matrix | Reader::Csv,
            ) => Format::Indexes,
            (Command::Solve { format: Some(format), .. }, _) => *format,
            _ if input.each.is_some() || reader == Reader::Cases => Format::Line,
            _ => Format::Text,
        };
        let to_file = matches!(cli.command, Command::Solve { output: Some(_), .. });
        if (to_file || cli.command.checkpoint().is_some()) && reader == Reader::Cases {
            return Err(usage(
                "a file of cases has no `--checkpoint` or `--output`".into(),
                "save one case as a .matrix file to do more with it",
            )
            .into());
        } else if format == Format::Svg && cli.command.checkpoint().is_some() {
            return Err(usage(
                "an SVG sheet is written only at the end, so it cannot be resumed".into(),
                "use another `--format`",
            )
            .into());
        }
        let color = wants_color(cli.messages.color, &io::stdout())
            && (!to_file || cli.messages.color == clap::ColorChoice::Always);
        let output = Output::new(format, color);
        let selection = match cli.command {
            Command::Solve { random: true, most, seed, .. } => {
                let fresh = || {
                    let seed = fastrand::u32(..).into();
                    messenger.figures(
                        "draws",
                        &[("seed", u64::into(seed))],
                        &format!("drawing with --seed {seed}"),
                    );
                    seed
                };
                Selection::Draws {
                    count: most.map_or(1, u64::from),
                    seed: seed.unwrap_or_else(fresh),
                }
            }
            Command::Solve { up_to_symmetry: true, .. }
            | Command::Count { up_to_symmetry: true, .. } => Selection::UpToSymmetry,
            Command::Count { enumerate: true, .. } | Command::Estimate { enumerate: true, .. } => {
                Selection::OneByOne
            }
            Command::Solve { most, all, .. } => {
                Selection::Ranked(most.map_or(if all { u64::MAX } else { 1 }, u64::from))
            }
            _ => Selection::All,
        };
        let counts = matches!(
            cli.command,
            Command::Count { .. } | Command::Estimate { .. } | Command::Solve { random: true, .. }
        );
        let memory = counts.then(|| crate::memory::for_remembering(cli.search.memory_limit));
        Ok(Self {
            cli,
            reader,
            messenger,
            limits,
            output,
            selection,
            memory,
            totals: Stats::default(),
            next_flush: 0,
        })
    }

    /// A run of the same command whose output waits for its turn.
    fn held(&self) -> Self {
        Self { output: self.output.held(), totals: Stats::default(), ..*self }
    }

    fn report(&mut self, report: &Report) {
        self.output.messages += &self.messenger.message(report);
    }

    fn all(&mut self) -> Result<Status, Failure> {
        let start = Instant::now();
        let mut input = self.cli.command.input().load()?;
        let loading = start.elapsed();
        if let Input::One(puzzle) | Input::Each(puzzle, _) = &mut input {
            self.configure(puzzle);
            puzzle.warnings().inspect(|warnings| self.messenger.report(warnings));
        }
        let outcome = match &mut input {
            Input::One(puzzle) => self.command(puzzle, None),
            Input::Each(puzzle, lines) => self.each(puzzle, lines),
            Input::Cases(cases) => self.cases(cases),
        };
        if self.cli.messages.stats {
            self.output.flush()?;
            self.stats(&input, loading, start.elapsed() - loading);
        }
        // Freeing a large model takes a noticeable part of the time that it took to build.
        std::mem::forget(input);
        outcome
    }

    fn configure(&self, puzzle: &mut Puzzle) {
        puzzle.set_threads(self.cli.search.threads());
        self.memory.inspect(|&bytes| puzzle.set_memory(bytes));
        if self.cli.search.engine == args::Engine::Links {
            puzzle.set_engine(exacta::Engine::Links);
        }
    }

    fn cases(&mut self, cases: &mut Cases) -> Result<Status, Failure> {
        let mut worst = Status::Done;
        for (number, case) in (1..).zip(cases) {
            let mut puzzle = self.cli.command.input().puzzle(case?)?;
            self.configure(&mut puzzle);
            // Rows of zeros and equal rows do not change whether there is a cover.
            if !matches!(self.cli.command, Command::Solve { .. }) {
                puzzle.warnings().inspect(|warnings| self.report(warnings));
            }
            worst = worst.max(self.command(&mut puzzle, Some(&|| format!("in case {number}")))?);
            if let Some(stop) = self.limits.stop() {
                return Err(Failure::Stopped(stop, Some(format!("after case {number}"))));
            }
        }
        Ok(worst)
    }

    /// `place` names the puzzle's line or case, if it is one of a batch.
    fn command(
        &mut self,
        puzzle: &mut Puzzle,
        place: Option<&dyn Fn() -> String>,
    ) -> Result<Status, Failure> {
        match &self.cli.command {
            Command::Solve { most, all, .. } => {
                self.solve(puzzle, most.map_or(if *all { u64::MAX } else { 1 }, u64::from), place)
            }
            Command::Count { .. } => self.count(puzzle, place.is_some()),
            Command::Explain { .. } if place.is_some() => self.classify(puzzle),
            Command::Explain { .. } => self.explain(puzzle),
            Command::Estimate { format, .. } => self.estimate(puzzle, self.selection, *format),
            Command::Check { .. } => self.check(puzzle),
            Command::Compile { to, .. } => self.compile(puzzle, *to),
        }
    }

    fn stats(&self, input: &Input, loading: Duration, searching: Duration) {
        let Stats { solutions, nodes, work, chain } = self.totals;
        let mut rows = Vec::new();
        if let Input::One(puzzle) | Input::Each(puzzle, _) = input {
            let problem = puzzle.problem();
            rows.extend([
                ("items", problem.items().len().into()),
                ("options", problem.option_count().into()),
                ("entries", problem.entry_count().into()),
            ]);
        }
        if let Input::One(puzzle) = input {
            rows.push(("strategy", puzzle.strategy().into()));
        }
        let seconds = |time: Duration| (time.as_micros() as f64 / 1e6).into();
        rows.extend([
            ("reached", solutions.into()),
            ("nodes", nodes.into()),
            ("work", work.into()),
            ("work_chain", chain.into()),
        ]);
        rows.extend([("load_seconds", seconds(loading)), ("run_seconds", seconds(searching))]);
        self.messenger.stats(&rows);
    }
}
