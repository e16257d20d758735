use exacta_puzzle::Report;

use crate::Message;

/// Why there is no result. An item is named as its `Debug` prints it, and an option by its index.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Error {
    #[error("the item {item} is declared twice")]
    DuplicateItem { item: String },
    #[error("the bounds of the item {item} allow no number")]
    EmptyBounds { item: String },
    #[error("option {option} has the item {item}, which is not declared yet")]
    UnknownItem { option: usize, item: String },
    #[error("option {option} has the item {item} twice")]
    RepeatedItem { option: usize, item: String },
    #[error("option {option} has no primary item")]
    NoPrimaryItem { option: usize },
    #[error("option {option} gives a colour to the primary item {item}")]
    ColoredPrimary { option: usize, item: String },
    #[error(
        "option {option} gives {item} a weight; that takes a primary item, and 1 to 2,000,000,000"
    )]
    BadWeight { option: usize, item: String },
    #[error("a problem may have at most {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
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
