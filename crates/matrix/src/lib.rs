//! The exact-cover problem, clues about it, the verifier of its solutions, and the file formats of
//! other tools.

mod builder;
mod clues;
mod equal;
mod names;
mod problem;
pub mod read;
mod verify;
pub mod write;

pub use builder::{BuildError, Builder};
pub use clues::Clue;
pub use names::Names;
pub use problem::{
    Color, Entry, Item, ItemId, MAX_ENTRIES, MAX_ITEMS, MAX_OPTIONS, MAX_WEIGHT, Mark, NO_COLOR,
    OptionId, Problem, Sense, UNBOUNDED,
};
pub use verify::{Violation, verify};
