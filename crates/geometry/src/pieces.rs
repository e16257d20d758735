//! Sets of pieces.

use rustc_hash::FxHashSet;

use crate::{Cell, Grid, Shape};

/// Letters and sketches for [`Shape::sketch`].
pub const TETROMINOES: &[(char, &str)] =
    &[('I', "####"), ('L', "#. #. ##"), ('O', "## ##"), ('S', ".## ##."), ('T', "### .#.")];

pub const PENTOMINOES: &[(char, &str)] = &[
    ('F', ".## ##. .#."),
    ('I', "#####"),
    ('L', "#. #. #. ##"),
    ('N', ".# .# ## #."),
    ('P', "## ## #."),
    ('T', "### .#. .#."),
    ('U', "#.# ###"),
    ('V', "#.. #.. ###"),
    ('W', "#.. ##. .##"),
    ('X', ".#. ### .#."),
    ('Y', ".# ## .# .#"),
    ('Z', "##. .#. .##"),
];

pub const SOMA: &[(char, &str)] = &[
    ('V', "#. ##"),
    ('L', "#. #. ##"),
    ('T', "### .#."),
    ('Z', "##. .##"),
    ('A', "#. ##/.. .#"),
    ('B', "#. ##/#. .."),
    ('P', "#. ##/.. #."),
];

impl Grid {
    /// The largest size whose pieces, some tens of thousands, are listed within seconds.
    pub fn largest_polyform(self) -> usize {
        match self {
            Self::Square => 12,
            Self::Cube => 9,
            Self::Hex => 10,
            Self::Triangle => 15,
        }
    }

    /// Every connected piece of `size` cells, counting as one those that natural moves turn into
    /// each other.
    pub fn polyforms(self, size: usize) -> Vec<Shape> {
        let mut pieces = vec![vec![]];
        for _ in 0..size {
            let mut grown = FxHashSet::default();
            for piece in &pieces {
                let border = piece
                    .iter()
                    .flat_map(|&cell| self.neighbors(cell))
                    .filter(|cell| !piece.contains(cell));
                let seed = piece.is_empty().then_some(Cell::flat(1, 1));
                for &cell in Shape::new(self, border.chain(seed)).cells() {
                    let larger = Shape::new(self, piece.iter().copied().chain([cell]));
                    grown.insert(larger.orientations(self.natural_moves())[0].cells().to_vec());
                }
            }
            pieces = Vec::from_iter(grown);
        }
        pieces.sort();
        pieces.into_iter().map(|cells| Shape::new(self, cells)).collect()
    }
}

impl Shape {
    /// `#` is a cell, a space starts a row and `/` a layer.
    pub fn sketch(grid: Grid, sketch: &str) -> Self {
        let mut cells = Vec::new();
        for (layer, rows) in (1..).zip(sketch.split('/')) {
            for (row, marks) in (1..).zip(rows.split(' ')) {
                let columns = (1..).zip(marks.chars()).filter(|(_, mark)| *mark == '#');
                cells.extend(columns.map(|(column, _)| Cell { row, column, layer }));
            }
        }
        Self::new(grid, cells)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// OEIS A000105, A000162, A000228 and A000577.
    #[test]
    fn polyforms_have_their_published_numbers() {
        let published: [(Grid, &[usize]); 4] = [
            (Grid::Square, &[1, 1, 2, 5, 12, 35, 108, 369]),
            (Grid::Cube, &[1, 1, 2, 8, 29, 166]),
            (Grid::Hex, &[1, 1, 3, 7, 22, 82, 333]),
            (Grid::Triangle, &[1, 1, 1, 3, 4, 12, 24, 66, 160]),
        ];
        for (grid, counts) in published {
            let found: Vec<usize> =
                (1..=counts.len()).map(|size| grid.polyforms(size).len()).collect();
            assert_eq!(found, counts, "{grid:?}");
        }
    }

    #[test]
    fn named_pieces_are_all_different() {
        for (grid, pieces) in
            [(Grid::Square, TETROMINOES), (Grid::Square, PENTOMINOES), (Grid::Cube, SOMA)]
        {
            let first = |(_, sketch): &(_, &str)| {
                Shape::sketch(grid, sketch).orientations(grid.natural_moves())[0].cells().to_vec()
            };
            assert_eq!(pieces.iter().map(first).collect::<FxHashSet<_>>().len(), pieces.len());
        }
    }
}
