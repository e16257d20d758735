use rustc_hash::FxHashSet;

use crate::{Cell, Grid};

/// A set of cells on one grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub grid: Grid,
    cells: Vec<Cell>,
}

impl Shape {
    pub fn new(grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        Self { grid, cells }
    }

    /// In ascending order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The same shape as near to row, column and layer 1 as it can be shifted.
    pub fn normalized(mut self) -> Self {
        let up = |axis: fn(&Cell) -> i32| 1 - self.cells.iter().map(axis).min().unwrap_or(1);
        let mut shift = [up(|cell| cell.row), up(|cell| cell.column), up(|cell| cell.layer)];
        shift[1] += i32::from(!self.grid.allows_shift(shift));
        self.cells.iter_mut().for_each(|cell| *cell = cell.shifted(shift));
        self
    }

    /// The connected parts, in the order of their first cells.
    pub fn components(&self) -> Vec<Self> {
        let mut unseen: FxHashSet<Cell> = self.cells.iter().copied().collect();
        let mut parts = Vec::new();
        for &first in &self.cells {
            let mut part = Vec::from_iter(unseen.take(&first));
            let mut next = 0;
            while let Some(&cell) = part.get(next) {
                part.extend(self.grid.neighbors(cell).filter(|neighbor| unseen.remove(neighbor)));
                next += 1;
            }
            if !part.is_empty() {
                parts.push(Self::new(self.grid, part));
            }
        }
        parts
    }
}
