//! How a run ends.

use std::io;

use exacta::engine::write::WriteError;
use exacta::engine::{Diagnostic, Report};

use crate::limits::Stop;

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

/// What ends a run early.
pub enum Failure {
    Input(Report),
    /// With what had been found by then.
    Stopped(Stop, Option<String>),
    Output(io::Error),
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
