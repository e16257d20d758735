//! A checkpoint's file, its lock, and when it is written.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use exacta::engine::{Checkpoint, Code, Diagnostic, Flaw, Mismatch, Puzzle, Report};

use crate::atomic::{beside, replace};
use crate::output::Output;
use crate::status::Failure;

/// Saving may take one part in this many of the time.
const SHARE: u32 = 100;

pub struct Saver {
    path: PathBuf,
    /// Beside the checkpoint, since that is replaced at each write.
    _lock: Option<File>,
    pub checkpoint: Checkpoint,
    period: Duration,
    next: Instant,
}

fn about(path: &Path, error: Diagnostic) -> Report {
    let note = path.exists().then(|| format!("{} is left as it was", path.display()));
    note.into_iter().fold(error, Diagnostic::note).into()
}

fn failed(path: &Path, code: Code, verb: &str, error: io::Error) -> Report {
    about(path, Diagnostic::new(code, format!("cannot {verb} the checkpoint: {error}")))
}

fn refusal(path: &Path, message: &str, help: &str) -> Report {
    about(path, Diagnostic::new(Code::BadCheckpoint, message).help(help))
}

fn mismatched(path: &Path, mismatch: Mismatch) -> Report {
    let (message, help) = match mismatch {
        Mismatch::Flawed(Flaw::Empty | Flaw::OtherFormat) => (
            "this file is not a checkpoint",
            "name a file that does not exist yet, or one that `--checkpoint` wrote",
        ),
        Mismatch::Flawed(Flaw::Damaged) => (
            "this checkpoint is damaged",
            "restore it from a copy, or name another file to start again",
        ),
        Mismatch::Flawed(Flaw::LaterVersion) => {
            ("a later Exacta wrote this checkpoint", "upgrade to go on from it")
        }
        Mismatch::Problem => (
            "this checkpoint is of another problem",
            "give the input and the params that it was made with, or name another file",
        ),
        Mismatch::Question(question) => {
            let help = format!("it was made by `{question}`; run that, or name another file");
            return refusal(path, "this checkpoint is of another command", &help);
        }
    };
    refusal(path, message, help)
}

impl Saver {
    /// It writes nothing until a save is due, and keeps no other run out.
    pub fn unlocked(path: PathBuf, period: Duration, checkpoint: Checkpoint) -> Self {
        Self { path, _lock: None, checkpoint, period, next: Instant::now() + period }
    }

    /// Locks the file and reads it. If there is none, the search stands at `first`.
    pub fn open(path: &Path, period: Duration, first: Checkpoint) -> Result<Self, Report> {
        let read = || match fs::read(path) {
            Ok(bytes) => first.read_later(&bytes).map_err(|mismatch| mismatched(path, mismatch)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(first.clone()),
            Err(error) => Err(failed(path, Code::Unreadable, "read", error)),
        };
        // So no lock is left beside a file that is refused.
        read()?;
        let lock = File::options()
            .append(true)
            .create(true)
            .open(beside(path, ".lock"))
            .map_err(|error| failed(path, Code::Unwritable, "lock", error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refusal(
                path,
                "another run is using this checkpoint",
                "wait for it to end, or name another file",
            ),
            TryLockError::Error(error) => failed(path, Code::Unwritable, "lock", error),
        })?;
        Ok(Self { _lock: Some(lock), ..Self::unlocked(path.into(), period, read()?) })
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

    pub fn write(&self) -> Result<(), Report> {
        replace(&self.path, &self.checkpoint.to_bytes())
            .map_err(|error| failed(&self.path, Code::Unwritable, "write", error))
    }
}
