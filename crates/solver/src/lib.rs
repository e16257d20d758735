//! Finds the solutions of an exact-cover [`Problem`](exacta_matrix::Problem). It knows no names
//! and no syntax.
//!
//! A [`Solver`] holds what an engine derives from a problem. Each set of clues starts a search,
//! which runs a slice of work at a time so that the caller decides when to stop. A [`Search`] adds
//! what a matrix cannot say: a check on whole solutions, and which solutions count as one. It also
//! counts without reaching each solution, and draws at random.

mod auto;
mod best;
mod census;
mod classes;
mod draws;
mod estimate;
mod learn;
mod ledger;
mod links;
mod orbital;
mod pilot;
mod query;
mod residual;
mod search;
mod settings;
mod sieve;
mod solver;
mod split;
mod step;
mod sweep;

pub use auto::{Hint, Rule, Strategy, Task};
pub use best::{Objective, Standing, Wanted};
pub use census::Shortcuts;
pub use estimate::{Estimate, Figure, LARGEST};
pub use learn::Learner;
pub use ledger::{Fraction, Ledger, Lot, Progress, Scope, Turn};
pub use query::{Mode, Query};
pub use search::{Approach, Halt, Search};
pub use settings::{Engine, Settings};
pub use solver::Solver;
pub use split::Split;
pub use step::{Goal, Stats, Step};
