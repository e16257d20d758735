//! Standard output. It is written in whole results, so a run that is stopped leaves no part of one.

use std::io::{self, Write};

use exacta::{Code, Diagnostic, Puzzle, Sheet};

use crate::args::Format;
use crate::status::Failure;

const BUFFER: usize = 1 << 17;
/// An SVG sheet is held in memory until its size is known.
const MOST_FIGURES: usize = 10_000;

pub struct Output {
    pub format: Format,
    pub color: bool,
    buffer: Vec<u8>,
    sheet: Sheet,
    /// Whether text needs an empty line before the next solution.
    has_page: bool,
}

impl Output {
    pub fn new(format: Format, color: bool) -> Self {
        Self { format, color, buffer: Vec::new(), sheet: Sheet::default(), has_page: false }
    }

    /// Writes the solution that the puzzle has in hand.
    pub fn solution(&mut self, puzzle: &mut Puzzle) -> Result<(), Failure> {
        match self.format {
            Format::Text => {
                let page = puzzle.page()?;
                self.separate();
                page.write_text(self.color, &mut self.buffer);
            }
            Format::Line => puzzle.page()?.write_line(&mut self.buffer),
            Format::Json => puzzle.write_json(&mut self.buffer),
            Format::Indexes => {
                for (index, option) in puzzle.solution().iter().enumerate() {
                    self.buffer.extend((index > 0).then_some(b' '));
                    self.buffer
                        .extend_from_slice(itoa::Buffer::new().format(option + 1).as_bytes());
                }
                self.buffer.push(b'\n');
            }
            Format::Svg if self.sheet.len() == MOST_FIGURES => {
                let error = Diagnostic::new(
                    Code::Limit,
                    format!("one SVG sheet holds at most {MOST_FIGURES} solutions"),
                );
                return Err(error.help("ask for fewer with `-n`, or use another format").into());
            }
            Format::Svg => self.sheet.add(puzzle.page()?),
        }
        Ok(self.flush_if_full()?)
    }

    /// Stands in for the solution of one line of a batch.
    pub fn placeholder(&mut self, word: &str) -> io::Result<()> {
        match self.format {
            Format::Svg => {
                let mut page = exacta::Page::default();
                page.print(word);
                self.sheet.add(&page);
                Ok(())
            }
            Format::Json => self.line(&format!("\"{word}\"")),
            _ => {
                self.separate();
                self.line(word)
            }
        }
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.buffer.extend_from_slice(text.as_bytes());
        self.buffer.push(b'\n');
        self.flush_if_full()
    }

    fn separate(&mut self) {
        if std::mem::replace(&mut self.has_page, true) && self.format == Format::Text {
            self.buffer.push(b'\n');
        }
    }

    #[inline]
    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() < BUFFER { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = io::stdout().lock().write_all(&self.buffer);
        self.buffer.clear();
        written
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if !self.sheet.is_empty() {
            std::mem::take(&mut self.sheet).write(&mut self.buffer)?;
        }
        self.flush()
    }
}
