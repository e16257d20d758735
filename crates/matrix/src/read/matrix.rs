//! `rows columns` and then the 0/1 entries; and a counted series of such matrices.

use std::io::Read;
use std::ops::Range;

use exacta_diagnostic::{Code, Diagnostic, Lines, Report, plural};

use super::bit::{bit, not_a_bit, ragged};
use super::file::{FileBuilder, MatrixFile, too_large};
use crate::{Entry, ItemId, MAX_ITEMS, MAX_OPTIONS};

pub fn matrix(name: &str, input: impl Read) -> Result<MatrixFile, Report> {
    let mut words = Words { lines: Lines::new(name, input), at: 0 };
    let file = words.matrix()?;
    words.end(&plural(file.problem.option_count(), "row"))?;
    Ok(file)
}

pub fn cases<'a>(name: &str, input: impl Read + 'a) -> Result<Cases<'a>, Report> {
    let mut words = Words { lines: Lines::new(name, input), at: 0 };
    let total = words.number("the number of cases", usize::MAX)?;
    if total == 0 {
        words.end("0 cases")?;
    }
    Ok(Cases { words, total, read: 0 })
}

/// The matrices of a file of cases, read one at a time. It ends after an error.
pub struct Cases<'a> {
    words: Words<'a>,
    total: usize,
    read: usize,
}

impl Iterator for Cases<'_> {
    type Item = Result<MatrixFile, Report>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.read == self.total {
            return None;
        }
        self.read += 1;
        let mut case = self.words.matrix();
        if case.is_ok() && self.read == self.total {
            case = self.words.end(&plural(self.total, "case")).and(case);
        }
        if let Err(report) = &mut case {
            report.diagnostics[0].notes.push(format!("in case {} of {}", self.read, self.total));
            self.read = self.total;
        }
        Some(case)
    }
}

fn separates(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

struct Words<'a> {
    lines: Lines<'a>,
    /// How much of the line has been read.
    at: usize,
}

impl Words<'_> {
    /// The next word, past line ends and `#` comments.
    fn peek(&mut self) -> Result<Option<Range<usize>>, Report> {
        loop {
            let line = &self.lines.line;
            let word = line.words(self.at, separates).next();
            if let Some(word) = word.filter(|word| line.bytes[word.start] != b'#') {
                return Ok(Some(word));
            } else if !self.lines.advance()? {
                return Ok(None);
            }
            self.at = 0;
        }
    }

    fn number(&mut self, what: &str, limit: usize) -> Result<usize, Report> {
        let word = self.peek()?;
        let line = &self.lines.line;
        let Some(word) = word else {
            let error = Diagnostic::new(Code::BadSize, format!("the file ends before {what}"));
            return Err(line.report(error, line.end(), "nothing follows this"));
        };
        self.at = word.end;
        let text = line.text(word.clone());
        let error = match text.parse::<u128>() {
            Ok(number) if number <= limit as u128 => return Ok(number as usize),
            Ok(_) => Diagnostic::new(Code::Limit, format!("{what} may be at most {limit}")),
            Err(_) => Diagnostic::new(Code::BadSize, format!("expected {what}, found `{text}`"))
                .help("a matrix starts with its size, such as `3 4`; start a title or a comment with `#`"),
        };
        Err(line.report(error, word, what))
    }

    fn matrix(&mut self) -> Result<MatrixFile, Report> {
        let rows = self.number("the number of rows", MAX_OPTIONS)?;
        let columns = self.number("the number of columns", MAX_ITEMS)?;
        let mut file = FileBuilder::default();
        file.names.header.file = self.lines.line.file.clone();
        file.add_columns(columns, &self.lines.line)?;
        let mut entries = Vec::new();
        for row in 0..rows {
            if columns > 0 && self.peek()?.is_none() {
                let (line, message) = (
                    &self.lines.line,
                    format!("the file ends after {row} of its {}", plural(rows, "row")),
                );
                let error = Diagnostic::new(Code::BadSize, message)
                    .help("add the missing rows, or correct the size at the start");
                return Err(line.report(error, line.end(), "nothing follows this"));
            }
            self.row(columns, &mut entries)?;
            file.add_row(&entries, &self.lines.line)
                .map_err(|error| too_large(error, &self.lines.line))?;
        }
        Ok(file.finish())
    }

    /// Reads a row from the current line. A line may hold several rows, but a row is never split.
    fn row(&mut self, columns: usize, entries: &mut Vec<Entry>) -> Result<(), Report> {
        let (line, start) = (&self.lines.line, self.at);
        let words =
            |from| line.words(from, separates).take_while(|word| line.bytes[word.start] != b'#');
        entries.clear();
        let mut found = 0;
        for word in words(start).take(columns) {
            let cell = &line.bytes[word.clone()];
            let run_together =
                found == 0 && cell.len() == columns && cell.iter().all(|byte| b"01".contains(byte));
            for cell in cell.chunks(if run_together { 1 } else { cell.len() }) {
                match bit(cell) {
                    Some(true) => entries.push(Entry::plain(found as ItemId)),
                    Some(false) => {}
                    None => {
                        return Err(line.report(
                            not_a_bit(line, word.clone(), found),
                            word,
                            "not 0 or 1",
                        ));
                    }
                }
                found += 1;
            }
            self.at = word.end;
            if found == columns {
                break;
            }
        }
        // A row that starts a line and leaves less than a row on it has too many entries.
        let rest = if start == 0 { words(self.at).take(columns).count() } else { 0 };
        if found < columns || (0 < rest && rest < columns) {
            return Err(ragged(line, words(0).count().max(found), columns, "the matrix has"));
        }
        Ok(())
    }

    fn end(&mut self, promised: &str) -> Result<(), Report> {
        let Some(word) = self.peek()? else { return Ok(()) };
        let error = Diagnostic::new(
            Code::BadSize,
            format!("the file goes on after the {promised} that it announces"),
        )
        .help("remove the rest, or correct the number at the start");
        Err(self.lines.line.report(error, word.start..self.lines.line.bytes.len(), "left over"))
    }
}
