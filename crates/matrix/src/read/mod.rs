//! Streaming readers of other tools' matrix files.

mod bit;
mod csv;
mod dlx;
mod file;
mod matrix;

pub use csv::csv;
pub use dlx::dlx;
pub use file::{FileNames, MatrixFile};
pub use matrix::{Cases, cases, matrix};
