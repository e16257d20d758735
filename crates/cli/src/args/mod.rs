//! The command line.

mod help;
mod tools;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, value_parser};
use exacta::engine::{Format as Kind, MOST_THREADS, cores};

pub use self::tools::{NewArgs, Tool};
use crate::cluster::Purpose;

/// Between two saves.
const PERIOD: &str = "4s";

/// Solves, counts, draws and explains exact-cover puzzles.
#[derive(Parser)]
#[command(name = "exacta", version)]
pub struct Cli {
    #[command(subcommand)]
    pub action: Action,
    #[command(flatten, next_help_heading = "Search")]
    pub search: SearchArgs,
    #[command(flatten, next_help_heading = "Messages")]
    pub messages: MessageArgs,
}

#[derive(Subcommand)]
pub enum Action {
    #[command(flatten)]
    Run(Command),
    #[command(flatten)]
    Tool(Tool),
}

/// The commands that run under limits.
#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Ask(Ask),
    /// Cut a count, or a search for the best, into jobs for a cluster
    Split(SplitArgs),
    /// Run one job of a split, or go on with it
    Work {
        /// The folder that `split` wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The job, from 1
        #[arg(value_name = "K")]
        job: u32,
        /// How often to save
        #[arg(long, value_name = "TIME", default_value = PERIOD, value_parser = duration)]
        checkpoint_every: Duration,
    },
    /// Print the result of a split whose jobs are all done
    Merge {
        /// The folder that `split` wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// How to show the best solution, after `split --solve` [default: text]
        #[arg(long)]
        format: Option<Format>,
    },
}

/// The commands that read an input.
#[derive(Subcommand)]
pub enum Ask {
    /// Show one solution or several; with costs, the best
    Solve(SolveArgs),
    /// Print the exact number of solutions
    Count {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        method: MethodArgs,
        #[command(flatten)]
        saving: SavingArgs,
    },
    /// Forecast the solutions, the size and the time of a count, in about a second
    Estimate {
        #[command(flatten)]
        input: InputArgs,
        /// Forecast `count --enumerate`
        #[arg(long)]
        enumerate: bool,
        #[arg(long, default_value = "text")]
        format: Summary,
    },
    /// Report errors, warnings and the size of the matrix, without searching
    Check {
        #[command(flatten)]
        input: InputArgs,
    },
    /// Say why there is no solution, which clues are spare, or where two solutions differ
    Explain {
        #[command(flatten)]
        input: InputArgs,
    },
    /// Write the problem, with its clues applied, for another tool
    Compile {
        #[command(flatten)]
        input: InputArgs,
        /// The format to write
        #[arg(long, value_name = "FORMAT", conflicts_with = "each")]
        to: Target,
    },
}

#[derive(Args)]
pub struct SolveArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Show up to K solutions
    #[arg(short = 'n', value_name = "K", value_parser = positive::<NonZeroU64>, conflicts_with_all = ["all", "each"])]
    pub most: Option<NonZeroU64>,
    /// Show every solution
    #[arg(long, conflicts_with = "each")]
    pub all: bool,
    /// Show one solution of each class of symmetric ones
    #[arg(long)]
    pub up_to_symmetry: bool,
    /// Make independent, exactly uniform draws
    #[arg(long, conflicts_with_all = ["all", "up_to_symmetry"])]
    pub random: bool,
    /// The seed of the draws [default: a fresh one, which is printed]
    #[arg(long, requires = "random", value_name = "S")]
    pub seed: Option<u64>,
    /// Write the solutions to a file; with --checkpoint, each exactly once
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    pub output: Option<PathBuf>,
    /// Solve again whenever the input, or a file that it reads, changes
    #[arg(long, conflicts_with = "checkpoint")]
    pub watch: bool,
    #[command(flatten)]
    pub saving: SavingArgs,
    /// How to show a solution [default: text; line with --each]
    #[arg(long)]
    pub format: Option<Format>,
}

#[derive(Args)]
pub struct MethodArgs {
    /// Reach every solution one by one: no memory, no parts, no symmetry
    #[arg(long)]
    enumerate: bool,
    /// Count classes of symmetric solutions
    #[arg(long, conflicts_with = "enumerate")]
    up_to_symmetry: bool,
}

#[derive(Args)]
pub struct SplitArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// How many jobs to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), conflicts_with = "each")]
    pub jobs: u32,
    /// The folder to write; it must be new or empty
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    method: MethodArgs,
    /// Seek one best solution, in place of a count
    #[arg(long, conflicts_with_all = ["enumerate", "up_to_symmetry"])]
    solve: bool,
    /// The most elements of the Slurm array; each runs its jobs in turn
    #[arg(long, value_name = "N", default_value = "1000", value_parser = value_parser!(u32).range(1..))]
    pub array_size: u32,
}

#[derive(Args)]
pub struct InputArgs {
    /// A spec (.exa) or a matrix (.dlx, .matrix, .csv); `-` is standard input
    pub file: PathBuf,
    /// The kind of input, where the extension does not tell
    #[arg(long, value_name = "KIND")]
    pub from: Option<Reader>,
    /// Cover each primary item of a matrix at least once, with the fewest or cheapest rows
    #[arg(long)]
    pub cover: bool,
    /// Set a param; NAME=@FILE takes the value from a file
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = assignment)]
    pub params: Vec<(String, String)>,
    /// Run once for each line of FILE, with that line as the param
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment)]
    pub each: Option<(String, String)>,
}

#[derive(Args)]
pub struct SavingArgs {
    /// Save progress in this file; the same command resumes from it
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    pub checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "TIME", default_value = PERIOD, value_parser = duration, requires = "checkpoint")]
    pub checkpoint_every: Duration,
}

#[derive(Args)]
pub struct SearchArgs {
    /// Stop after this long, such as 30s, 5m or 2h
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Keep within this much memory, or stop, such as 500M or 2G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
    /// Use at most this many threads [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    pub threads: Option<NonZeroUsize>,
    /// The method of search; all find the same solutions
    #[arg(long, global = true, default_value = "auto")]
    pub engine: Engine,
}

#[derive(Args, Clone, Copy)]
pub struct MessageArgs {
    /// Report the size of the problem and of the search
    #[arg(long, global = true)]
    pub stats: bool,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// How to write errors, warnings and reasons
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Reader {
    Spec,
    Dlx,
    Matrix,
    Cases,
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Line,
    Json,
    Indexes,
    Svg,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Summary {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Dlx,
    Matrix,
    Json,
    Cnf,
    Lp,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    Auto,
    Links,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}

impl From<Kind> for Reader {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Spec => Self::Spec,
            Kind::Dlx => Self::Dlx,
            Kind::Csv => Self::Csv,
            Kind::Matrix => Self::Matrix,
        }
    }
}

impl From<Reader> for Kind {
    fn from(reader: Reader) -> Self {
        match reader {
            Reader::Spec => Self::Spec,
            Reader::Dlx => Self::Dlx,
            Reader::Matrix | Reader::Cases => Self::Matrix,
            Reader::Csv => Self::Csv,
        }
    }
}

impl SearchArgs {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from).min(MOST_THREADS)
    }
}

impl SavingArgs {
    /// The file and the period.
    pub fn wanted(&self) -> Option<(&Path, Duration)> {
        Some((self.checkpoint.as_ref()?, self.checkpoint_every))
    }
}

impl MethodArgs {
    pub fn purpose(&self) -> Purpose {
        match (self.enumerate, self.up_to_symmetry) {
            (true, _) => Purpose::Enumerate,
            (_, true) => Purpose::Classes,
            _ => Purpose::Count,
        }
    }
}

impl SplitArgs {
    pub fn purpose(&self) -> Purpose {
        if self.solve { Purpose::Optimum } else { self.method.purpose() }
    }
}

impl Ask {
    pub fn input(&self) -> &InputArgs {
        let (Self::Solve(SolveArgs { input, .. })
        | Self::Count { input, .. }
        | Self::Estimate { input, .. }
        | Self::Check { input }
        | Self::Explain { input }
        | Self::Compile { input, .. }) = self;
        input
    }
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name, `=` and a value, with no spaces between")?;
    Ok((name.trim().into(), value.into()))
}

fn positive<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "expected a whole number from 1 up")
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("expected a time such as 30s, 5m or 2h")
}

fn size(text: &str) -> Result<u64, String> {
    parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .map_err(|_| "expected a size such as 500M or 2G".into())
}
