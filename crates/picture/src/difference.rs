//! Where two pictures differ.

use exacta_geometry::Cell;

use crate::Canvas;

impl Canvas {
    /// Shows `a/b` on each cell whose text differs, `#` where only the outline does, and `.` on
    /// the others. `None` if nothing differs.
    pub fn difference(&self, other: &Self) -> Option<Self> {
        let outline = |canvas: &Self, cell: Cell| {
            let region = canvas.at(cell).region;
            Vec::from_iter(
                canvas
                    .grid
                    .neighbors(cell)
                    .map(|neighbor| region != 0 && canvas.at(neighbor).region == region),
            )
        };
        let mut difference = Self::default();
        let mut differs = false;
        for (cell, _) in self.cells().chain(other.cells()) {
            let texts = [self, other].map(|canvas| canvas.text(canvas.at(cell).glyph));
            let mark = match texts.map(|text| if text.trim().is_empty() { "." } else { text }) {
                [a, b] if a != b => format!("{a}/{b}"),
                _ if outline(self, cell) != outline(other, cell) => "#".into(),
                _ => ".".into(),
            };
            differs |= mark != ".";
            let glyph = difference.glyph(&mark);
            difference.paint(self.grid, cell, glyph, 0).ok()?;
        }
        differs.then_some(difference)
    }
}
