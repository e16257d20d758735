//! Cells with a line along each side where one region ends.

use exacta_geometry::{Cell, Grid};
use unicode_width::UnicodeWidthStr;

use super::LAYER_GAP;
use super::screen::Screen;
use crate::Canvas;
use crate::palette::{Tint, tints};

pub fn draw(canvas: &Canvas, color: bool) -> Screen<'_> {
    let outliner = Outliner { canvas, tints: if color { tints(canvas) } else { Vec::new() } };
    match canvas.grid {
        Grid::Square | Grid::Cube => outliner.squares(),
        Grid::Hex => outliner.hexagons(),
        Grid::Triangle => outliner.triangles(),
    }
}

struct Outliner<'a> {
    canvas: &'a Canvas,
    tints: Vec<Tint>,
}

impl<'a> Outliner<'a> {
    fn tint(&self, region: u32) -> Option<Tint> {
        self.tints.get(region as usize).copied().filter(|_| region != 0)
    }

    fn region(&self, cell: Cell) -> u32 {
        self.canvas.at(cell).region
    }

    /// For each side of a cell, clockwise, whether it is drawn. Without regions every side is.
    fn borders<const N: usize>(&self, cell: Cell) -> [bool; N] {
        let mut around = self.canvas.grid.around(cell);
        [(); N].map(|()| {
            self.canvas.regions.is_empty()
                || around.next().is_some_and(|other| self.region(other) != self.region(cell))
        })
    }

    fn offset(&self, cell: Cell) -> [usize; 3] {
        cell.from(self.canvas.low).map(|offset| offset as usize)
    }

    fn squares(&self) -> Screen<'a> {
        const JOINTS: [&str; 16] =
            [" ", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼"];
        let canvas = self.canvas;
        let [rows, columns, layers] = canvas.extent();
        let inner = (canvas.width.max(1) + 2).max(canvas.note_width);
        let layer_width = columns * (inner + 1) + 1 + LAYER_GAP;
        let mut screen = Screen::new(layers * layer_width + inner, 2 * rows + 2);
        // Each cell draws its top left corner, so one more row and column finish the picture.
        for layer in 0..layers {
            for (row, column) in
                (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
            {
                let cell = canvas.low.shifted([row as i32, column as i32, layer as i32]);
                let [here, above, corner, left] = [[0, 0], [-1, 0], [-1, -1], [0, -1]]
                    .map(|[r, c]| self.region(cell.shifted([r, c, 0])));
                let arms = [corner != above, above != here, left != here, corner != left];
                let joint = arms.iter().rev().fold(0, |joint, &arm| 2 * joint + usize::from(arm));
                let (x, y) = (layer * layer_width + column * (inner + 1), 2 * row);
                let tint = |drawn: bool| self.tint(here).filter(|_| !drawn);
                screen.stroke(x, y, 1, JOINTS[joint]);
                screen.tint(x, y, 1, tint(joint != 0));
                screen.stroke(x + 1, y, inner, if arms[1] { "─" } else { " " });
                screen.tint(x + 1, y, inner, tint(arms[1]));
                if let Some(note) = canvas.notes.get(&cell) {
                    screen.center(x + 1, y, note.width(), note);
                }
                screen.stroke(x, y + 1, 1, if arms[2] { "│" } else { " " });
                screen.tint(x, y + 1, 1, tint(arms[2]));
                screen.center(x + 1, y + 1, inner, canvas.text(canvas.at(cell).glyph));
                screen.tint(x + 1, y + 1, inner, tint(false));
            }
        }
        screen
    }

    fn hexagons(&self) -> Screen<'a> {
        let canvas = self.canvas;
        let [rows, columns, _] = canvas.extent();
        let quarter = (canvas.width.max(1) + 1).div_ceil(4);
        let mut screen = Screen::new(quarter * (4 * columns + 2 * rows) + 1, 2 * rows + 1);
        for (cell, paint) in canvas.cells() {
            let [row, column, _] = self.offset(cell);
            let (x, y) = (quarter * (4 * column + 2 * row), 2 * row);
            screen.center(x + 1, y + 1, 4 * quarter - 1, canvas.text(paint.glyph));
            screen.tint(x + 1, y + 1, 4 * quarter - 1, self.tint(paint.region));
            let sides =
                [(3, 0, "\\"), (4, 1, "|"), (3, 2, "/"), (1, 2, "\\"), (0, 1, "|"), (1, 0, "/")];
            for ((quarters, down, stroke), drawn) in sides.into_iter().zip(self.borders::<6>(cell))
            {
                let (x, y) = (x + quarters * quarter, y + down);
                if drawn {
                    screen.stroke(x, y, 1, stroke);
                } else if down == 1 {
                    screen.tint(x, y, 1, self.tint(paint.region));
                } else {
                    screen.tint(x - quarter, y, 2 * quarter + 1, self.tint(paint.region));
                }
            }
        }
        screen
    }

    fn triangles(&self) -> Screen<'a> {
        let canvas = self.canvas;
        let [rows, columns, _] = canvas.extent();
        let height = 2 + canvas.width.max(1).div_ceil(2);
        let mut screen = Screen::new(height * (columns + 1), height * rows + 1);
        for (cell, paint) in canvas.cells() {
            let [row, column, _] = self.offset(cell);
            let (middle, top, up) = (height * (column + 1), height * row + 1, cell.points_up());
            let (flat, right, left) = match self.borders(cell) {
                [right, flat, left] if up => (flat, right, left),
                [flat, right, left] => (flat, right, left),
            };
            for line in 0..height {
                let half = if up { line } else { height - 1 - line };
                let (start, y) = (middle - half - 1, top + line);
                screen.tint(
                    start + usize::from(left),
                    y,
                    2 * half + 2 - usize::from(left) - usize::from(right),
                    self.tint(paint.region),
                );
                screen.stroke(start, y, usize::from(left), if up { "/" } else { "\\" });
                screen.stroke(middle + half, y, usize::from(right), if up { "\\" } else { "/" });
                if half == height - 2 {
                    screen.center(start + 1, y, 2 * half, canvas.text(paint.glyph));
                }
            }
            let y = if up { top + height - 1 } else { top - 1 };
            for x in (middle - height..middle + height).filter(|_| flat) {
                if screen.is_blank(x, y) {
                    screen.stroke(x, y, 1, "_");
                }
            }
        }
        screen
    }
}
