//! Boards and pieces on four grids. It knows nothing of the spec language.

mod boards;
mod grid;
mod motion;
mod pieces;
mod shape;

pub use grid::{Cell, Grid, MAX_COORDINATE};
pub use motion::Moves;
pub use pieces::{PENTOMINOES, SOMA, TETROMINOES};
pub use shape::Shape;
