//! Turning pieces and placing them on boards.

use crate::{Cell, Grid, Shape};

/// What may be done to a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Slide,
    Rotate,
    /// Rotate and mirror.
    Flip,
}

impl Grid {
    /// What a hand can do with a wooden piece.
    pub fn natural_moves(self) -> Moves {
        if self == Self::Cube { Moves::Rotate } else { Moves::Flip }
    }

    /// Motions that generate all of `moves`.
    fn generators(self, moves: Moves) -> Vec<fn(Cell) -> Cell> {
        let quarter_turn: fn(Cell) -> Cell =
            |cell| Cell { row: cell.column, column: -cell.row, ..cell };
        let mut generators: Vec<fn(Cell) -> Cell> = match self {
            _ if moves == Moves::Slide => vec![],
            Self::Square => vec![quarter_turn],
            Self::Cube => {
                vec![quarter_turn, |cell| Cell { row: cell.layer, layer: -cell.row, ..cell }]
            }
            Self::Hex => vec![|cell| Cell::flat(cell.row + cell.column, -cell.row)],
            Self::Triangle => vec![turn_triangle],
        };
        if moves == Moves::Flip {
            generators.push(match self {
                Self::Hex => |cell| Cell::flat(cell.column, cell.row),
                _ => |cell| Cell { column: -cell.column, ..cell },
            });
        }
        generators
    }
}

/// Turns the triangle's centre by 60 degrees, measured in half sides and in thirds of a row.
fn turn_triangle(cell: Cell) -> Cell {
    let (x, y) = (cell.column, 3 * cell.row + 1 + i32::from(cell.points_up()));
    Cell::flat(((3 * x + y) / 2).div_euclid(3), (x - y) / 2)
}

impl Shape {
    /// The different ways to turn it, each normalized, in ascending order.
    pub fn orientations(&self, moves: Moves) -> Vec<Self> {
        let generators = self.grid.generators(moves);
        let mut found = vec![self.clone().normalized()];
        let mut next = 0;
        while next < found.len() {
            for &motion in &generators {
                let moved = Self::new(self.grid, found[next].cells().iter().copied().map(motion))
                    .normalized();
                if !found.contains(&moved) {
                    found.push(moved);
                }
            }
            next += 1;
        }
        found.sort_by(|a, b| a.cells().cmp(b.cells()));
        found
    }

    /// Calls `place` with each different set of the board's cells that this piece can fill, as
    /// ascending positions in `board.cells()`. The sets come in ascending order too.
    pub fn placements<E>(
        &self,
        board: &Self,
        moves: Moves,
        mut place: impl FnMut(&[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        // A flat piece turns in the board's space. A solid one must first be laid down.
        let is_flat = self.cells().iter().all(|cell| cell.layer == self.cells()[0].layer);
        let grid = if is_flat { board.grid } else { Grid::Cube };
        let outline = |turned: Self| {
            let first = *turned.cells().first()?;
            Some((turned.cells().iter().map(|cell| cell.from(first)).collect::<Vec<_>>(), first))
        };
        let turned = Self::new(grid, self.cells().iter().copied()).orientations(moves);
        let mut outlines: Vec<_> = turned.into_iter().filter_map(outline).collect();
        outlines.sort();

        // Anchors ascend, and so does each shifted cell. Its search goes on from where it last ended.
        let cells = board.cells();
        let mut spots: Vec<Vec<usize>> =
            outlines.iter().map(|(shifts, _)| vec![0; shifts.len()]).collect();
        for &anchor in cells {
            for ((shifts, first), spot) in outlines.iter().zip(&mut spots) {
                let find = |(&shift, position): (&[i32; 3], &mut usize)| {
                    let wanted = anchor.shifted(shift);
                    *position +=
                        cells[*position..].iter().take_while(|&&cell| cell < wanted).count();
                    cells.get(*position) == Some(&wanted)
                };
                if grid.allows_shift(anchor.from(*first))
                    && shifts.iter().zip(spot.iter_mut()).all(find)
                {
                    place(spot)?;
                }
            }
        }
        Ok(())
    }
}
