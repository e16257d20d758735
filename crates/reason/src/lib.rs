//! Finds out why an exact-cover problem has no solution. It knows no names and no syntax.
//!
//! A [`Reasoner`] tries ever dearer kinds of [`Reason`] within the work that it is given, and
//! verifies each in integers before it hands it out.

mod clash;
mod core;
mod divisor;
mod reason;
mod reasoner;
mod relaxation;
mod weights;

pub use self::core::{Core, shrink};
pub use self::reason::Reason;
pub use self::reasoner::Reasoner;
pub use self::weights::{Totals, Weights};
