//! Finds the solutions of an exact-cover [`Problem`](exacta_matrix::Problem). It knows no names
//! and no syntax.
//!
//! A [`Solver`] holds what an engine derives from a problem. Each set of clues starts a search,
//! which runs a slice of work at a time so that the caller decides when to stop. A [`Search`] adds
//! what a matrix cannot say: a check on whole solutions, and which solutions count as one.

mod auto;
mod classes;
mod learn;
mod links;
mod pilot;
mod search;
mod settings;
mod solver;
mod step;

pub use auto::{Rule, Strategy};
pub use learn::Learner;
pub use search::{Query, Search};
pub use settings::{Engine, Settings};
pub use solver::Solver;
pub use step::{Goal, Stats, Step};
