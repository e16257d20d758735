#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod builder;
mod count;
mod error;
mod input;
mod message;
mod names;
mod problem;
mod solution;
mod solver;

pub use builder::{Builder, OptionBuilder};
pub use count::Count;
pub use error::Error;
pub use input::{Format, Input};
pub use message::{Explanation, Location, Message, Verdict};
pub use problem::Problem;
pub use solution::{Solution, Solutions};
pub use solver::{Cancel, Solver};

/// What the `exacta` command drives for checkpoints, jobs and progress. It may change in any release.
#[doc(hidden)]
pub use exacta_puzzle as engine;
