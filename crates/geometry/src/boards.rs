//! Regular boards.

use crate::{Cell, Grid, Shape};

impl Shape {
    /// Every cell up to this row, column and layer.
    pub fn block(grid: Grid, [rows, columns, layers]: [i32; 3]) -> Self {
        let cells = (1..=rows).flat_map(|row| {
            (1..=columns)
                .flat_map(move |column| (1..=layers).map(move |layer| Cell { row, column, layer }))
        });
        Self::new(grid, cells)
    }

    /// A regular hexagon of hexagons or, on any other grid, of triangles.
    pub fn hexagon(grid: Grid, side: i32) -> Self {
        match grid {
            Grid::Hex => Self::by_rows(grid, 2 * side - 1, |row| {
                ((side + 1 - row).max(1), (3 * side - 1 - row).min(2 * side - 1))
            }),
            _ => Self::by_rows(Grid::Triangle, 2 * side, |row| {
                let (margin, shift) = ((side - row).max(row - side - 1), 1 - side % 2);
                (1 + margin + shift, 4 * side - 1 - margin + shift)
            }),
        }
    }

    /// A triangle that points up, of hexagons or, on any other grid, of triangles.
    pub fn triangle(grid: Grid, side: i32) -> Self {
        match grid {
            Grid::Hex => Self::by_rows(grid, side, |row| (side + 1 - row, side)),
            _ => Self::by_rows(Grid::Triangle, side, |row| {
                ((side | 1) + 1 - row, (side | 1) - 1 + row)
            }),
        }
    }

    fn by_rows(grid: Grid, rows: i32, columns: impl Fn(i32) -> (i32, i32)) -> Self {
        let row = |row| {
            let (first, last) = columns(row);
            (first..=last).map(move |column| Cell::flat(row, column))
        };
        Self::new(grid, (1..=rows).flat_map(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Moves;

    #[test]
    fn regular_boards_have_their_size_and_symmetry() {
        for side in 2..7 {
            let boards = [
                (Shape::hexagon(Grid::Hex, side), 3 * side * (side - 1) + 1, 1),
                (Shape::hexagon(Grid::Triangle, side), 6 * side * side, 1),
                (Shape::triangle(Grid::Hex, side), side * (side + 1) / 2, 2),
                (Shape::triangle(Grid::Triangle, side), side * side, 2),
            ];
            for (board, cells, orientations) in boards {
                assert_eq!(board.cells().len(), cells as usize);
                assert_eq!(board.orientations(Moves::Flip).len(), orientations, "{board:?}");
                assert_eq!(board.clone().normalized(), board);
            }
        }
    }
}
