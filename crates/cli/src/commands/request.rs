//! What a command line asks of each puzzle.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use exacta::engine::{Report, Selection};

use crate::args::{Ask, Format, Reader, SolveArgs, SplitArgs};
use crate::cluster::Manifest;
use crate::input::usage;
use crate::messages::Messenger;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reader: Reader,
    pub selection: Selection,
    /// The solutions to show.
    pub most: u64,
    /// As the user gave it.
    pub format: Option<Format>,
    pub is_batch: bool,
    /// Whether it may count by remembering sub-problems.
    pub counts: bool,
    pub output: Option<&'a Path>,
    /// The file and the period.
    pub checkpoint: Option<(&'a Path, Duration)>,
    solve: Option<&'a SolveArgs>,
}

impl<'a> Request<'a> {
    fn plain(reader: Reader, selection: Selection) -> Self {
        Self {
            reader,
            selection,
            most: 1,
            format: None,
            is_batch: false,
            counts: true,
            output: None,
            checkpoint: None,

            solve: None,
        }
    }

    pub fn of_jobs(manifest: &Manifest, format: Option<Format>) -> Self {
        Self { format, ..Self::plain(manifest.from.into(), manifest.purpose.search().1) }
    }

    pub fn of_split(args: &SplitArgs) -> Result<Self, Report> {
        match args.input.reader()? {
            Reader::Cases => Err(one_answer_each()),
            reader => Ok(Self::plain(reader, args.purpose().search().1)),
        }
    }

    pub fn new(command: &'a Ask, messenger: Messenger) -> Result<Self, Report> {
        let input = command.input();
        let reader = input.reader()?;
        let is_batch = input.each.is_some() || reader == Reader::Cases;
        let plain = Self { is_batch, ..Self::plain(reader, Selection::All) };
        let request = match command {
            Ask::Solve(solve) => {
                let most = solve.most.map_or(if solve.all { u64::MAX } else { 1 }, u64::from);
                let selection = match (solve.random, solve.up_to_symmetry) {
                    (true, _) => Selection::Draws {
                        count: most,
                        seed: solve.seed.unwrap_or_else(|| fresh_seed(messenger)),
                    },
                    (_, true) => Selection::UpToSymmetry,
                    _ => Selection::Ranked(most),
                };
                let (output, checkpoint) = (solve.output.as_deref(), solve.saving.wanted());
                Self {
                    selection,
                    most,
                    format: solve.format,
                    counts: solve.random,
                    output,
                    checkpoint,
                    solve: Some(solve),
                    ..plain
                }
            }
            Ask::Count { method, saving, .. } => Self {
                selection: method.purpose().search().1,
                checkpoint: saving.wanted(),
                ..plain
            },
            Ask::Estimate { enumerate: true, .. } => {
                Self { selection: Selection::OneByOne, ..plain }
            }
            Ask::Estimate { .. } => plain,
            _ => Self { counts: false, ..plain },
        };
        let asks_more = request.most > 1
            || request.output.is_some()
            || request.checkpoint.is_some()
            || matches!(command, Ask::Compile { .. });
        if reader == Reader::Cases && asks_more {
            Err(one_answer_each())
        } else if let Some(output) = request.output
            && let Some(other) = request
                .checkpoint
                .map(|(path, _)| path)
                .into_iter()
                .chain([&*input.file])
                .find(|other| is_same_file(output, other))
        {
            Err(usage(
                format!("`--output` would overwrite {}", other.display()),
                "name another file",
            ))
        } else if request.format == Some(Format::Svg) && request.checkpoint.is_some() {
            Err(usage(
                "an SVG sheet is written only at the end, so it cannot be resumed".into(),
                "use another `--format`",
            ))
        } else {
            Ok(request)
        }
    }

    /// How solutions are written.
    pub fn shown_format(&self) -> Format {
        match (self.format, self.reader) {
            (Some(Format::Text) | None, Reader::Matrix | Reader::Csv) => Format::Indexes,
            (Some(format), _) => format,
            _ if self.is_batch => Format::Line,
            _ => Format::Text,
        }
    }

    /// What a checkpoint must have been made for.
    pub fn question(&self) -> String {
        let mut words = vec![if self.solve.is_some() { "solve" } else { "count" }.to_owned()];
        if let Some(solve) = self.solve {
            words.extend(solve.most.map(|most| format!("-n {most}")));
            words.extend(solve.all.then(|| "--all".into()));
            words.extend(
                self.shown_format()
                    .to_possible_value()
                    .map(|value| format!("--format {}", value.get_name())),
            );
            words.extend(
                self.output
                    .and_then(Path::file_name)
                    .map(|name| format!("--output {}", name.display())),
            );
        }
        words
            .extend((self.selection == Selection::UpToSymmetry).then(|| "--up-to-symmetry".into()));
        words.join(" ")
    }
}

fn fresh_seed(messenger: Messenger) -> u64 {
    let seed = fastrand::u32(..).into();
    messenger.figures(
        "draws",
        &[("seed", u64::into(seed))],
        &format!("drawing with --seed {seed}"),
    );
    seed
}

fn one_answer_each() -> Report {
    usage(
        "a file of cases gets one answer for each case".into(),
        "save one case as a .matrix file to do more with it",
    )
}

/// Neither has to exist.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        let folder = || Path::new(".").join(path.parent()?).canonicalize().ok();
        path.canonicalize().ok().or_else(|| Some(folder()?.join(path.file_name()?)))
    };
    real(a).is_some_and(|a| Some(a) == real(b))
}
