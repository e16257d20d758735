//! A page on one line, for other programs.

use crate::{Glyph, Page};

impl Page {
    /// The cells by layer, row and column, with `.` for a blank one and a letter for a region
    /// without text. Spaces separate them only if some text is not one character. A page without a
    /// picture gives its printed lines.
    pub fn write_line(&self, out: &mut Vec<u8>) {
        const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let canvas = &self.canvas;
        let single = |glyph: Glyph| glyph == Glyph::NONE || canvas.text(glyph).chars().count() == 1;
        let spaced = !canvas.is_ascii() && !canvas.cells().all(|(_, paint)| single(paint.glyph));
        for (_, paints) in canvas.rows() {
            if canvas.is_ascii() && canvas.regions.is_empty() {
                out.extend(
                    paints
                        .iter()
                        .map(|paint| paint.glyph.ascii().filter(|&byte| byte != 0).unwrap_or(b'.')),
                );
                continue;
            }
            for paint in paints {
                match (paint.glyph.ascii(), paint.region as usize) {
                    (Some(0), 0) => out.push(b'.'),
                    (Some(0), region) => out.push(LETTERS[(region - 1) % LETTERS.len()]),
                    (Some(byte), _) => out.push(byte),
                    (None, _) => out.extend_from_slice(canvas.text(paint.glyph).as_bytes()),
                }
                if spaced {
                    out.push(b' ');
                }
            }
        }
        if spaced {
            out.pop();
        }
        if canvas.is_empty() {
            out.extend(
                self.above
                    .trim_end_matches('\n')
                    .bytes()
                    .map(|byte| if byte == b'\n' { b' ' } else { byte }),
            );
        }
        out.push(b'\n');
    }
}
