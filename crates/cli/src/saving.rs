//! `--checkpoint`: the file, its lock, and when it is written.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use exacta::{Checkpoint, Code, Diagnostic, Goal, Puzzle, Report, Selection};

use crate::output::Output;
use crate::status::Failure;

/// Saving may take one part in this many of the time.
const SHARE: u32 = 100;

pub struct Saver {
    path: PathBuf,
    /// Beside the checkpoint, since that is replaced at each write.
    _lock: File,
    checkpoint: Checkpoint,
    period: Duration,
    next: Instant,
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn about(path: &Path, mut report: Report) -> Report {
    report.diagnostics.iter_mut().for_each(|diagnostic| {
        diagnostic.notes.push(format!("{} is left as it was", path.display()))
    });
    report
}

fn failed(path: &Path, code: Code, verb: &str, error: io::Error) -> Report {
    about(path, Diagnostic::new(code, format!("cannot {verb} the checkpoint: {error}")).into())
}

impl Saver {
    /// Takes up the search that the file holds, or starts one if there is no such file.
    pub fn open(
        path: &Path,
        period: Duration,
        question: String,
        puzzle: &mut Puzzle,
        goal: Goal,
        selection: Selection,
    ) -> Result<Self, Report> {
        let refusal = |message: &str, help: String| {
            about(path, Diagnostic::new(Code::BadCheckpoint, message).help(help).into())
        };
        let lock = File::options()
            .append(true)
            .create(true)
            .open(beside(path, ".lock"))
            .map_err(|error| failed(path, Code::Unwritable, "lock", error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refusal(
                "another run is using this checkpoint",
                "wait for it to end, or name another file".into(),
            ),
            TryLockError::Error(error) => failed(path, Code::Unwritable, "lock", error),
        })?;
        let checkpoint = match fs::read(path) {
            Ok(bytes) => Checkpoint::from_bytes(&bytes).map_err(|report| about(path, report))?,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                puzzle.first_checkpoint(question.clone())
            }
            Err(error) => return Err(failed(path, Code::Unreadable, "read", error)),
        };
        if checkpoint.question != question {
            return Err(refusal(
                "this checkpoint is of another command",
                format!("it was made by `{}`; run that, or name another file", checkpoint.question),
            ));
        }
        puzzle.resume(goal, selection, &checkpoint).map_err(|report| about(path, report))?;
        let saver = Self {
            path: path.into(),
            _lock: lock,
            checkpoint,
            period,
            next: Instant::now() + period,
        };
        saver.write()?;
        Ok(saver)
    }

    pub fn output_bytes(&self) -> u64 {
        self.checkpoint.output_bytes
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next
    }

    /// Output goes first, so a checkpoint never holds a solution as shown that was not.
    pub fn save(&mut self, puzzle: &Puzzle, output: &mut Output) -> Result<(), Failure> {
        let start = Instant::now();
        if puzzle.update(&mut self.checkpoint) {
            // An optimum is in the checkpoint itself, and each run writes it anew.
            self.checkpoint.output_bytes = output.sync()? * u64::from(puzzle.standing().is_none());
            self.write()?;
        }
        self.next =
            Instant::now() + self.period.max((start.elapsed() * SHARE).min(2 * self.period));
        Ok(())
    }

    fn write(&self) -> Result<(), Report> {
        let draft = beside(&self.path, ".new");
        let folder = self
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let written = File::create(&draft).and_then(|mut file| {
            file.write_all(&self.checkpoint.to_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        });
        // Not every system can sync a folder. The rename is whole either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        written.map_err(|error| {
            let _ = fs::remove_file(&draft);
            failed(&self.path, Code::Unwritable, "write", error)
        })
    }
}
