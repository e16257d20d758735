use std::io;
use std::path::PathBuf;

use exacta_diagnostic::printable;
use exacta_puzzle::Report;

use crate::Message;

/// Why there is no result. An item is named as its `Debug` prints it, and an option by its index.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Error {
    #[error("the item {item} is declared twice")]
    #[non_exhaustive]
    DuplicateItem { item: String },
    #[error("the bounds of the item {item} allow no number")]
    #[non_exhaustive]
    EmptyBounds { item: String },
    #[error("option {option} has the item {item}, which is not declared yet")]
    #[non_exhaustive]
    UnknownItem { option: usize, item: String },
    #[error("option {option} has the item {item} twice")]
    #[non_exhaustive]
    RepeatedItem { option: usize, item: String },
    #[error("option {option} has no primary item")]
    #[non_exhaustive]
    NoPrimaryItem { option: usize },
    #[error("option {option} gives a colour to the primary item {item}")]
    #[non_exhaustive]
    ColoredPrimary { option: usize, item: String },
    #[error(
        "option {option} gives {item} a weight; that takes a primary item, and 1 to 2,000,000,000"
    )]
    #[non_exhaustive]
    BadWeight { option: usize, item: String },
    #[error("a problem may have at most {limit} {what}")]
    #[non_exhaustive]
    TooLarge { what: &'static str, limit: usize },
    #[error("cannot open {}: {kind}", printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    Io { path: PathBuf, kind: io::ErrorKind },
    /// Mistakes in a spec or a file, or a request that the problem does not allow. There is at least one.
    #[error("{}", Vec::from_iter(.0.iter().map(Message::to_string)).join("\n"))]
    Invalid(Vec<Message>),
    #[error("the search was cancelled")]
    Cancelled,
    #[error("the search reached its time limit")]
    TimedOut,
}

/// A function, since an impl of `From` would make `Report` a part of the public surface.
pub(crate) fn invalid(report: Report) -> Error {
    Error::Invalid(Message::all(&report))
}
