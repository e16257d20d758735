//! Runs a command on its input: one puzzle, or a batch of them.

mod batch;
mod cluster;
mod estimate;
mod inspect;
mod progress;
mod request;
mod search;

use std::io;
use std::time::{Duration, Instant};

use exacta::engine::read::Cases;
use exacta::engine::{Checkpoint, Puzzle, Recipe, Report, Stats};

use self::request::Request;
use crate::args::{self, Ask, Cli, Command};
use crate::cluster::{JobFolder, Recording};
use crate::input::{Input, Loaded};
use crate::limits::Limits;
use crate::messages::{Messenger, wants_color};
use crate::output::Output;
use crate::status::{Failure, Status};

struct Run<'a> {
    cli: &'a Cli,
    request: Request<'a>,
    /// The finished search that `merge` takes up.
    merged: Option<Checkpoint>,
    messenger: Messenger,
    limits: &'a Limits,
    output: Output,
    /// The bytes for remembering sub-problems, where the command counts.
    memory: Option<usize>,
    /// Of all searches so far.
    totals: Stats,
    /// The work after which output is next written, however little there is.
    next_flush: u64,
}

pub fn run(cli: &Cli, command: &Command, messenger: Messenger) -> Result<Status, Failure> {
    let limits = Limits::watch(&cli.search, messenger);
    let outcome = execute(cli, command, messenger, &limits);
    // Holding this keeps a limit from reporting a run that has ended.
    std::mem::forget(io::stdout().lock());
    outcome
}

fn execute(
    cli: &Cli,
    command: &Command,
    messenger: Messenger,
    limits: &Limits,
) -> Result<Status, Failure> {
    let run = |request| Run::new(cli, request, messenger, limits);
    match command {
        Command::Ask(ask) => run(Request::new(ask, messenger)?).complete(|run| {
            run.with_input(|| ask.input().load(), |run, input| run.all(ask, input))
        }),
        Command::Split(args) => run(Request::of_split(args)?).complete(|run| {
            run.with_input(|| Recording::new(&args.input), |run, input| run.split(args, input))
        }),
        Command::Work { folder, job, checkpoint_every } => {
            let folder = JobFolder::open(folder)?;
            run(Request::of_jobs(&folder.manifest, None)).complete(|run| {
                run.with_input(
                    || folder.puzzle(),
                    |run, puzzle| run.work(&folder, puzzle, *job, *checkpoint_every),
                )
            })
        }
        Command::Merge { folder, format } => {
            let folder = JobFolder::open(folder)?;
            run(Request::of_jobs(&folder.manifest, *format)).complete(|run| {
                run.with_input(|| folder.puzzle(), |run, puzzle| run.merge(&folder, puzzle))
            })
        }
    }
}

impl<'a> Run<'a> {
    fn new(cli: &'a Cli, request: Request<'a>, messenger: Messenger, limits: &'a Limits) -> Self {
        let color = wants_color(cli.messages.color, &io::stdout())
            && (request.output.is_none() || cli.messages.color == clap::ColorChoice::Always);
        Self {
            cli,
            request,
            merged: None,
            messenger,
            limits,
            output: Output::new(request.shown_format(), color),
            memory: request.counts.then(|| crate::memory::for_remembering(cli.search.memory_limit)),
            totals: Stats::default(),
            next_flush: 0,
        }
    }

    /// A run of the same command whose output waits for its turn.
    fn held(&self) -> Self {
        Self { output: self.output.held(), totals: Stats::default(), merged: None, ..*self }
    }

    fn report(&mut self, report: &Report) {
        self.output.messages += &self.messenger.message(report);
    }

    /// Writes the results that there are, whatever the outcome.
    fn complete(
        mut self,
        body: impl FnOnce(&mut Self) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        let outcome = body(&mut self);
        self.limits.set_attentive(true);
        let written = self.output.finish();
        outcome.and_then(|status| Ok(written.map(|()| status)?))
    }

    fn with_input<T: Loaded>(
        &mut self,
        load: impl FnOnce() -> Result<T, Report>,
        body: impl FnOnce(&mut Self, &mut T) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        let start = Instant::now();
        let mut input = load()?;
        let loading = start.elapsed();
        input.puzzle().into_iter().for_each(|puzzle| self.configure(puzzle));
        let outcome = body(self, &mut input);
        if self.cli.messages.stats {
            self.output.flush()?;
            self.stats(input.puzzle().as_deref(), loading, start.elapsed() - loading);
        }
        // Freeing a large model takes a noticeable part of the time that it took to build.
        std::mem::forget(input);
        outcome
    }

    fn all(&mut self, ask: &Ask, input: &mut Input) -> Result<Status, Failure> {
        input
            .puzzle()
            .and_then(|puzzle| puzzle.warnings())
            .inspect(|warnings| self.messenger.report(warnings));
        match input {
            Input::One(puzzle) => self.command(ask, puzzle, None),
            Input::Each(puzzle, lines) => self.each(ask, puzzle, lines),
            Input::Cases(cases, recipe) => self.cases(ask, cases, recipe),
        }
    }

    fn configure(&self, puzzle: &mut Puzzle) {
        puzzle.set_threads(self.cli.search.threads());
        self.memory.inspect(|&bytes| puzzle.set_memory(bytes));
        if self.cli.search.engine == args::Engine::Links {
            puzzle.set_engine(exacta::engine::Engine::Links);
        }
    }

    fn cases(&mut self, ask: &Ask, cases: &mut Cases, recipe: &Recipe) -> Result<Status, Failure> {
        let mut worst = Status::Done;
        for (number, case) in (1..).zip(cases) {
            let mut puzzle = recipe.matrix(case?)?;
            self.configure(&mut puzzle);
            // Rows of zeros and equal rows do not change whether there is a cover.
            if !matches!(ask, Ask::Solve(_)) {
                puzzle.warnings().inspect(|warnings| self.report(warnings));
            }
            worst =
                worst.max(self.command(ask, &mut puzzle, Some(&|| format!("in case {number}")))?);
            if let Some(stop) = self.limits.stop() {
                return Err(Failure::Stopped(stop, Some(format!("after case {number}"))));
            }
        }
        Ok(worst)
    }

    /// `place` names the puzzle's line or case, if it is one of a batch.
    fn command(
        &mut self,
        ask: &Ask,
        puzzle: &mut Puzzle,
        place: Option<&dyn Fn() -> String>,
    ) -> Result<Status, Failure> {
        match ask {
            Ask::Solve(_) => self.solve(puzzle, place),
            Ask::Count { .. } => self.count(puzzle, place.is_some()),
            Ask::Explain { .. } if place.is_some() => self.classify(puzzle),
            Ask::Explain { .. } => self.explain(puzzle),
            Ask::Estimate { format, .. } => self.estimate(puzzle, self.request.selection, *format),
            Ask::Check { .. } => self.check(puzzle),
            Ask::Compile { to, .. } => self.compile(puzzle, *to),
        }
    }

    fn stats(&self, puzzle: Option<&Puzzle>, loading: Duration, searching: Duration) {
        let Stats { solutions, nodes, work, chain } = self.totals;
        let mut rows = Vec::new();
        if let Some(puzzle) = puzzle {
            let problem = puzzle.problem();
            rows.extend([
                ("items", problem.items().len().into()),
                ("options", problem.option_count().into()),
                ("entries", problem.entry_count().into()),
            ]);
        }
        if let Some(puzzle) = puzzle.filter(|_| !self.request.is_batch) {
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
