//! Exact-cover puzzles: a spec or a matrix in; solutions, pictures and reasons out.
//!
//! ```
//! let mut puzzle = exacta::Puzzle::from_text(
//!     "items { primary a, b }
//!      options { a; b; a, b }",
//! )?;
//! assert_eq!(puzzle.count()?, 2u8.into());
//! # Ok::<(), exacta::Report>(())
//! ```
//!
//! Nothing here prints or opens a file. An error is a [`Report`], which holds the texts that it
//! points into.

mod explain;
mod listing;
mod puzzle;
mod searching;
mod stored;
mod symmetry;

pub use exacta_compiler::{BUILTINS, File, FileError, Files, NoFiles, Params, limits, read_text};
pub use exacta_diagnostic::{Code, Diagnostic, Report, Severity, Source};
pub use exacta_matrix::{OptionId, Problem, Sense, read, write};
pub use exacta_picture::{Page, Sheet};
pub use exacta_solver::{Engine, Estimate, Figure, Goal, LARGEST, Progress, Standing, Stats, Step};
pub use explain::Effort;
pub use num_bigint::BigUint;
pub use puzzle::Puzzle;
pub use searching::Selection;
pub use stored::{Checkpoint, Flaw, Jobs, Mismatch, Sealed, sha256};
pub use symmetry::Symmetry;
