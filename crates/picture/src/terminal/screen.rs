use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::end_line;
use crate::palette::Tint;

/// One column of one line. A text wider than that is followed by empty spots.
#[derive(Clone, Copy)]
struct Spot<'a> {
    text: &'a str,
    tint: Option<Tint>,
}

/// A rectangle of terminal columns.
pub struct Screen<'a> {
    width: usize,
    spots: Vec<Spot<'a>>,
}

impl<'a> Screen<'a> {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, spots: vec![Spot { text: " ", tint: None }; width * height] }
    }

    /// Puts a text of one column on each of `length` columns.
    pub fn stroke(&mut self, x: usize, y: usize, length: usize, text: &'a str) {
        self.run(x, y, length).iter_mut().for_each(|spot| spot.text = text);
    }

    pub fn tint(&mut self, x: usize, y: usize, length: usize, tint: Option<Tint>) {
        self.run(x, y, length).iter_mut().for_each(|spot| spot.tint = tint);
    }

    pub fn is_blank(&self, x: usize, y: usize) -> bool {
        self.spots[y * self.width + x].text == " "
    }

    /// Puts a text in the middle of `length` columns.
    pub fn center(&mut self, x: usize, y: usize, length: usize, text: &'a str) {
        let width = text.width();
        let x = x + (length - width) / 2;
        self.stroke(x, y, width, "");
        self.stroke(x, y, width.min(1), text);
    }

    fn run(&mut self, x: usize, y: usize, length: usize) -> &mut [Spot<'a>] {
        &mut self.spots[y * self.width + x..][..length]
    }

    /// Writes the lines without their empty margins.
    pub fn write(&self, out: &mut Vec<u8>) {
        let indent =
            |line: &[Spot]| line.iter().position(|spot| spot.text != " " || spot.tint.is_some());
        let lines: Vec<_> = self.spots.chunks(self.width).collect();
        let used = |line: &&[Spot]| indent(line).is_some();
        let (Some(first), Some(last)) = (lines.iter().position(used), lines.iter().rposition(used))
        else {
            return;
        };
        let margin = lines.iter().filter_map(|line| indent(line)).min().unwrap_or(0);
        for line in &lines[first..=last] {
            let start = out.len();
            for run in line[margin..].chunk_by(|a, b| a.tint == b.tint) {
                if let Some(tint) = run[0].tint {
                    let _ = write!(out, "\x1b[38;5;16;48;5;{}m", tint.terminal());
                }
                run.iter().for_each(|spot| out.extend_from_slice(spot.text.as_bytes()));
                if run[0].tint.is_some() {
                    out.extend_from_slice(b"\x1b[0m");
                }
            }
            end_line(start, out);
        }
    }
}
