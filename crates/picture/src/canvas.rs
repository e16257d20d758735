use std::collections::BTreeMap;

use exacta_diagnostic::printable;
use exacta_geometry::{Cell, Grid};
use unicode_width::UnicodeWidthStr;

/// The most cells in the box around a picture, counting a cell once for each column of its text.
pub const MAX_CELLS: usize = 4_000_000;

/// The text on a cell: an ASCII character, or past those a position in the canvas's texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glyph(u32);

impl Glyph {
    pub const NONE: Self = Self(0);

    /// For a character from the space to `~`.
    #[inline]
    pub fn from_ascii(byte: u8) -> Self {
        debug_assert!(matches!(byte, b' '..=b'~'));
        Self(byte.into())
    }

    pub(crate) fn ascii(self) -> Option<u8> {
        (self.0 < 128).then_some(self.0 as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CanvasError {
    TooLarge,
    MixedGrids,
    NoCorner,
}

/// What one cell shows. Regions count from 1, and 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Paint {
    pub glyph: Glyph,
    pub region: u32,
}

impl Paint {
    pub fn is_blank(self) -> bool {
        self == Self::default()
    }
}

/// The cells in a box that grows to hold whatever is drawn.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    is_begun: bool,
    pub(crate) grid: Grid,
    /// Corners of the box around what is drawn.
    pub(crate) low: Cell,
    pub(crate) high: Cell,
    /// The box that `paints` holds, by layer, row and column. It may be larger.
    origin: Cell,
    size: [usize; 3],
    paints: Vec<Paint>,
    texts: Vec<Box<str>>,
    /// The terminal columns of the widest text.
    pub(crate) width: usize,
    /// The text that each region was filled with.
    pub(crate) regions: Vec<Glyph>,
    /// Small texts in the corners of cells, and the columns of the widest.
    pub(crate) notes: BTreeMap<Cell, Box<str>>,
    pub(crate) note_width: usize,
}

impl Canvas {
    pub fn is_empty(&self) -> bool {
        !self.is_begun
    }

    #[inline]
    pub fn glyph(&mut self, text: &str) -> Glyph {
        if let [byte @ b' '..=b'~'] = *text.as_bytes() {
            return Glyph::from_ascii(byte);
        }
        let text = one_line(text);
        self.width = self.width.max(text.width());
        if self.texts.last().is_none_or(|last| **last != text) {
            self.texts.push(text.into());
        }
        Glyph(127 + self.texts.len() as u32)
    }

    pub fn new_region(&mut self, glyph: Glyph) -> u32 {
        self.regions.push(glyph);
        self.regions.len() as u32
    }

    pub fn note(&mut self, grid: Grid, cell: Cell, text: &str) -> Result<(), CanvasError> {
        if !matches!(grid, Grid::Square | Grid::Cube) {
            return Err(CanvasError::NoCorner);
        }
        let text = one_line(text);
        self.note_width = self.note_width.max(text.width());
        self.notes.insert(cell, text.into());
        let is_blank = self.at(cell).is_blank();
        self.paint(grid, cell, if is_blank { Glyph::from_ascii(b' ') } else { Glyph::NONE }, 0)
    }

    /// Puts a glyph and a region on a cell. [`Glyph::NONE`] and region 0 leave what is there.
    #[inline]
    pub fn paint(
        &mut self,
        grid: Grid,
        cell: Cell,
        glyph: Glyph,
        region: u32,
    ) -> Result<(), CanvasError> {
        let within =
            |axis: fn(&Cell) -> i32| (axis(&self.low)..=axis(&self.high)).contains(&axis(&cell));
        let inside =
            within(|cell| cell.row) && within(|cell| cell.column) && within(|cell| cell.layer);
        if !inside || grid != self.grid || self.is_empty() {
            self.extend(grid, cell)?;
        }
        let width = self.width.max(self.note_width);
        if width > 1 && self.area().saturating_mul(width) > MAX_CELLS {
            return Err(CanvasError::TooLarge);
        }
        let position = self.position(cell);
        let paint = &mut self.paints[position];
        paint.glyph = if glyph == Glyph::NONE { paint.glyph } else { glyph };
        paint.region = if region == 0 { paint.region } else { region };
        Ok(())
    }

    fn extend(&mut self, grid: Grid, cell: Cell) -> Result<(), CanvasError> {
        let (before, after) = if self.is_empty() { (cell, cell) } else { (self.low, self.high) };
        let grid = if self.is_empty() { Some(grid) } else { self.grid.shared_with(grid) };
        let corner = |a: Cell, pick: fn(i32, i32) -> i32| Cell {
            row: pick(a.row, cell.row),
            column: pick(a.column, cell.column),
            layer: pick(a.layer, cell.layer),
        };
        let (low, high) = (corner(before, i32::min), corner(after, i32::max));
        let extent = high.from(low).map(|length| length as usize + 1);
        // Rows of hexagons lean, so their text is wider than their columns.
        let lean = if grid == Some(Grid::Hex) { extent[0] / 2 } else { 0 };
        if volume([extent[0], extent[1] + lean, extent[2]]) > MAX_CELLS {
            return Err(CanvasError::TooLarge);
        }
        self.grid = grid.ok_or(CanvasError::MixedGrids)?;
        let held =
            cell.from(self.origin).iter().zip(self.size).all(|(&at, size)| (at as usize) < size);
        if !held {
            // Margins in proportion keep the copying linear.
            let margin = extent.map(|length| length as i32 / 2);
            let (origin, size) = (
                low.shifted(margin.map(|m| -m)),
                [0, 1, 2].map(|a| extent[a] + 2 * margin[a] as usize),
            );
            let mut wider = Self {
                origin,
                size,
                paints: vec![Paint::default(); volume(size)],
                ..Self::default()
            };
            for (first, paints) in self.rows() {
                let start = wider.position(first);
                wider.paints[start..start + paints.len()].copy_from_slice(paints);
            }
            (self.origin, self.size, self.paints) = (origin, size, wider.paints);
        }
        (self.low, self.high, self.is_begun) = (low, high, true);
        Ok(())
    }

    #[inline]
    fn position(&self, cell: Cell) -> usize {
        let [row, column, layer] = cell.from(self.origin).map(|offset| offset as usize);
        (layer * self.size[0] + row) * self.size[1] + column
    }

    /// The cells in the box around what is drawn.
    pub fn area(&self) -> usize {
        volume(self.extent())
    }

    /// The rows, columns and layers of what is drawn.
    pub(crate) fn extent(&self) -> [usize; 3] {
        self.high.from(self.low).map(|length| if self.is_empty() { 0 } else { length as usize + 1 })
    }

    pub(crate) fn row(&self, row: i32, layer: i32) -> &[Paint] {
        &self.paints[self.position(Cell { row, layer, ..self.low })..][..self.extent()[1]]
    }

    /// Each row of each layer, with its first cell.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Cell, &[Paint])> {
        let layers = (self.low.layer..=self.high.layer).filter(|_| !self.is_empty());
        layers.flat_map(move |layer| {
            (self.low.row..=self.high.row)
                .map(move |row| (Cell { row, layer, ..self.low }, self.row(row, layer)))
        })
    }

    /// The cells that are not blank.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, Paint)> {
        let cells = self.rows().flat_map(|(first, paints)| {
            (0..).zip(paints).map(move |(at, &paint)| (first.shifted([0, at, 0]), paint))
        });
        cells.filter(|(_, paint)| !paint.is_blank())
    }

    pub(crate) fn at(&self, cell: Cell) -> Paint {
        let inside = cell
            .from(self.low)
            .iter()
            .zip(self.extent())
            .all(|(&at, length)| (at as usize) < length);
        if inside { self.paints[self.position(cell)] } else { Paint::default() }
    }

    pub(crate) fn text(&self, glyph: Glyph) -> &str {
        const ASCII: &str = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
        match glyph.0 as usize {
            0 => "",
            code @ ..128 => &ASCII[code - 32..code - 31],
            code => &self.texts[code - 128],
        }
    }

    /// Whether every text is one ASCII character.
    pub(crate) fn is_ascii(&self) -> bool {
        self.texts.is_empty()
    }

    pub(crate) fn reset_to(&mut self, other: &Self) {
        if other.is_empty() {
            // The next picture is likely to need the same box.
            self.paints.fill(Paint::default());
        } else {
            self.paints.clone_from(&other.paints);
            (self.origin, self.size) = (other.origin, other.size);
        }
        self.texts.clone_from(&other.texts);
        self.regions.clone_from(&other.regions);
        self.notes.clone_from(&other.notes);
        (self.is_begun, self.grid, self.low, self.high) =
            (other.is_begun, other.grid, other.low, other.high);
        (self.width, self.note_width) = (other.width, other.note_width);
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

fn volume(extent: [usize; 3]) -> usize {
    extent.into_iter().fold(1, usize::saturating_mul)
}
