//! Solutions up to the symmetries of a given group: their number by [`burnside`]'s lemma where the
//! group can be listed, and one of each class by an [`orderly`] search.

mod burnside;
mod orderly;

pub use burnside::{Burnside, fixed_part};
pub use orderly::Orderly;
