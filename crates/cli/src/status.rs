//! How a run ends.

use std::fmt::Display;
use std::io;

use exacta::engine::write::WriteError;
use exacta::engine::{Code, Diagnostic, Report};

use crate::limits::Stop;
use crate::messages::Messenger;

/// The exit status. Of the lines of a batch, the highest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done = 0,
    NoSolution = 1,
    BadInput = 2,
    Limit = 3,
    Interrupted = 130,
}

impl Status {
    /// The answer "no" of `fmt --check`.
    pub const UNFORMATTED: Self = Self::NoSolution;
}

/// What ends a run early.
pub enum Failure {
    Input(Report),
    /// With what had been found by then.
    Stopped(Stop, Option<String>),
    Output(io::Error),
}

impl Failure {
    pub fn report(self, messenger: Messenger) -> Status {
        let (report, status) = match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Status::Done;
            }
            Self::Output(error) => (unwritable("the output", error).into(), Status::BadInput),
            Self::Input(report) => (report, Status::BadInput),
            Self::Stopped(stop, found) => (stop.report(found), stop.status()),
        };
        messenger.report(&report);
        status
    }
}

pub fn unwritable(name: impl Display, why: impl Display) -> Diagnostic {
    Diagnostic::new(Code::Unwritable, format!("cannot write {name}: {why}"))
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Input(report)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Io(error) => error.into(),
            WriteError::Refused(error) => (*error).into(),
        }
    }
}
