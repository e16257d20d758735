//! A [`Puzzle`]: a problem with its names and clues, and the search that is under way on it.
//!
//! The `exacta` library and command are built on this. It may change in any release. Nothing here
//! prints, and only [`Folder`] opens files.

mod explain;
mod folder;
mod listing;
mod puzzle;
mod recipe;
mod searching;
mod stored;
mod symmetry;

pub use exacta_compiler::{BUILTINS, File, FileError, Files, NoFiles, Params, limits, read_text};
pub use exacta_diagnostic::{Code, Diagnostic, Report, Severity, Source};
pub use exacta_matrix::{OptionId, Problem, Sense, read, write};
pub use exacta_picture::{Page, Sheet};
pub use exacta_solver::{Engine, Estimate, Figure, Goal, LARGEST, Progress, Standing, Stats, Step};
pub use explain::Effort;
pub use folder::Folder;
pub use num_bigint::BigUint;
pub use puzzle::{MOST_THREADS, Puzzle, cores};
pub use recipe::{Format, Recipe, unreadable};
pub use searching::Selection;
pub use stored::{Checkpoint, Flaw, Jobs, Mismatch, Sealed, Seen, Witness, sha256};
pub use symmetry::Symmetry;
