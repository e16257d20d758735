//! A page as lines of text. Outlines carry the regions, so colour is never needed to read it.

mod outline;
mod screen;

use exacta_geometry::Grid;
use unicode_width::UnicodeWidthStr;

use crate::{Canvas, Page};

const LAYER_GAP: usize = 3;

impl Page {
    pub fn write_text(&self, color: bool, out: &mut Vec<u8>) {
        out.extend_from_slice(self.above.as_bytes());
        let canvas = &self.canvas;
        if canvas.is_empty()
            || canvas.regions.is_empty() && canvas.notes.is_empty() && canvas.grid != Grid::Triangle
        {
            plain(canvas, out);
        } else {
            outline::draw(canvas, color).write(out);
        }
        out.extend_from_slice(self.below.as_bytes());
    }
}

/// The texts in columns, with nothing between them but spaces.
fn plain(canvas: &Canvas, out: &mut Vec<u8>) {
    let lean = usize::from(canvas.grid == Grid::Hex);
    let pitch = (canvas.width.max(1) + 1).next_multiple_of(1 + lean);
    let leaning = |row: i32| lean * (row - canvas.low.row) as usize * pitch / 2;
    let start = |(cell, _): (exacta_geometry::Cell, _)| {
        leaning(cell.row) + (cell.column - canvas.low.column) as usize * pitch
    };
    let margin = if lean > 0 { canvas.cells().map(start).min().unwrap_or(0) } else { 0 };
    for row in (canvas.low.row..=canvas.high.row).filter(|_| !canvas.is_empty()) {
        let line = out.len();
        out.resize(line + leaning(row), b' ');
        for layer in canvas.low.layer..=canvas.high.layer {
            let paints = canvas.row(row, layer);
            if canvas.is_ascii() {
                // The usual picture, and listings write millions of them.
                out.extend(
                    paints
                        .iter()
                        .flat_map(|paint| [paint.glyph.ascii().unwrap_or(0).max(b' '), b' ']),
                );
            } else {
                for text in paints.iter().map(|paint| canvas.text(paint.glyph)) {
                    out.resize(out.len() + pitch - 1 - text.width(), b' ');
                    out.extend_from_slice(text.as_bytes());
                    out.push(b' ');
                }
            }
            out.extend_from_slice(&[b' '; LAYER_GAP]);
        }
        if margin > 0 {
            out.drain(line..line + margin);
        }
        end_line(line, out);
    }
}

fn end_line(start: usize, out: &mut Vec<u8>) {
    out.truncate(start + out[start..].trim_ascii_end().len());
    out.push(b'\n');
}
