//! The symmetries of an exact-cover problem: renamings of its items, of each item's colours and of
//! its options that map it onto itself. It knows no names and no syntax.
//!
//! The search for them stops after counted work and verifies what it finds, which the bindings of
//! nauty and bliss do not offer.

mod complete;
mod find;
mod graph;
mod group;
mod orbits;

pub use complete::{Pins, complete};
pub use find::{Automorphisms, find};
pub use graph::{Graph, Mapping};
pub use group::{Group, Orbit};
pub use orbits::Orbits;
