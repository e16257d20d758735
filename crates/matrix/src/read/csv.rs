//! A 0/1 matrix as NumPy, pandas or a spreadsheet saves it.
//!
//! Titles and a row of column names may stand above the entries. A row that could be a mistyped
//! row of entries is never taken for either, since dropping it would change the count.

use std::io::Read;
use std::ops::Range;

use exacta_diagnostic::{Code, Diagnostic, Line, Lines, Report};
use rustc_hash::FxHashMap;

use super::bit::{bit, not_a_bit, ragged};
use super::file::{FileBuilder, MatrixFile, too_large};
use crate::Entry;

const DELIMITERS: [u8; 5] = *b";\t,| ";

pub fn csv(name: &str, input: impl Read) -> Result<MatrixFile, Report> {
    let mut lines = Lines::new(name, input);
    let mut header = None;
    let mut cells = Vec::new();
    let delimiter = loop {
        if !next_row(&mut lines)? {
            let error = Diagnostic::new(Code::BadSize, "the file has no row of 0s and 1s");
            return Err(lines.line.report(error, lines.line.end(), "it ends here"));
        }
        match first_entries(&lines.line, &mut cells) {
            Some(delimiter) => break delimiter,
            None => header = Some(lines.line.clone()),
        }
    };

    let mut file = FileBuilder::default();
    file.names.header.file = name.into();
    let mut labels = 0;
    let mut columns = cells.len();
    if let Some(header) = header {
        split(&header, delimiter, &mut cells);
        // A single cell over several columns is a title. An empty corner stands over row labels.
        if cells.len() > 1 && (delimiter != b' ' || cells.len() == columns) || columns == 1 {
            labels = usize::from(cells.first().is_some_and(Range::is_empty));
            columns = cells.len() - labels;
            file.names.items = cells[labels..].to_vec();
            distinct_names(&header, &file.names.items)?;
            file.names.header = header;
        }
    }
    file.add_columns(columns, &lines.line)?;
    let because =
        if file.names.items.is_empty() { "the first row has" } else { "the header names" };

    let mut entries = Vec::new();
    loop {
        let line = &lines.line;
        split(line, delimiter, &mut cells);
        entries.clear();
        for (column, cell) in cells.iter().skip(labels).enumerate() {
            match bit(&line.bytes[cell.clone()]) {
                Some(true) => entries.push(Entry::plain(column as u32)),
                Some(false) => {}
                None => {
                    let help = match column + labels {
                        0 => {
                            "write 0 or 1; or, if this column labels the rows, leave the header's cell above it empty"
                        }
                        _ => "write 0 where a row does not cover a column",
                    };
                    return Err(line.report(
                        not_a_bit(line, cell.clone(), column).help(help),
                        cell.clone(),
                        "not 0 or 1",
                    ));
                }
            }
        }
        if cells.len() != labels + columns {
            return Err(ragged(line, cells.len().saturating_sub(labels), columns, because));
        }
        file.add_row(&entries, line).map_err(|error| too_large(error, line))?;
        if !next_row(&mut lines)? {
            return Ok(file.finish());
        }
    }
}

/// Moves past rows of nothing but delimiters.
fn next_row(lines: &mut Lines) -> Result<bool, Report> {
    while lines.advance()? {
        if !lines.line.bytes.iter().all(|byte| DELIMITERS.contains(byte) || *byte == b'"') {
            return Ok(true);
        }
    }
    Ok(false)
}

/// If the line looks like entries, even mistyped ones, its delimiter; `cells` then holds its cells.
fn first_entries(line: &Line, cells: &mut Vec<Range<usize>>) -> Option<u8> {
    let delimiter = DELIMITERS
        .into_iter()
        .find(|delimiter| line.bytes.trim_ascii().contains(delimiter))
        .unwrap_or(b',');
    split(line, delimiter, cells);
    let texts: Vec<String> =
        cells.iter().map(|cell| line.text(cell.clone())).filter(|text| !text.is_empty()).collect();
    let numbers: Vec<f64> = texts.iter().filter_map(|text| text.parse().ok()).collect();
    let all_numbers = numbers.len() == texts.len();
    let numbered =
        all_numbers && numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let bits = texts.iter().filter(|text| bit(text.as_bytes()).is_some()).count();
    // Words with a space between them are a title, even if one of them is `1`.
    let has_entries = if delimiter == b' ' { 2 * bits > texts.len() } else { bits > 0 };
    (!line.bytes.starts_with(b"# ") && !numbered && (has_entries || all_numbers))
        .then_some(delimiter)
}

/// The cells of a line, without their quotes and margins, and without empty ones at the end.
fn split(line: &Line, delimiter: u8, cells: &mut Vec<Range<usize>>) {
    cells.clear();
    let bytes = &line.bytes;
    // NumPy writes `# ` before a header.
    let skipped = if bytes.starts_with(b"# ") { 2 } else { 0 };
    let (mut start, mut quoted) = (skipped, false);
    for at in skipped..=bytes.len() {
        match bytes.get(at) {
            Some(b'"') => quoted = !quoted,
            Some(&byte) if quoted || byte != delimiter => {}
            _ => {
                let margin = |at: usize| matches!(bytes[at], b' ' | b'\t' | b'"');
                let first = (start..at).find(|&at| !margin(at)).unwrap_or(at);
                let end = (first..at).rfind(|&at| !margin(at)).map_or(first, |last| last + 1);
                if delimiter != b' ' || first < end {
                    cells.push(first..end);
                }
                start = at + 1;
            }
        }
    }
    while cells.last().is_some_and(Range::is_empty) {
        cells.pop();
    }
}

fn distinct_names(header: &Line, names: &[Range<usize>]) -> Result<(), Report> {
    let mut seen = FxHashMap::default();
    for name in names {
        if let Some(first) = seen.insert(&header.bytes[name.clone()], name) {
            return Err(super::dlx::duplicate_item(header, first.clone(), name.clone()));
        }
    }
    Ok(())
}
