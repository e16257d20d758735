//! Data files.

use std::path::Path;

use exacta_diagnostic::{Code, plural};
use itertools::Itertools;

use super::{Builtin, Call, builtin};
use crate::fault::{Fallible, Fault};
use crate::files::load;
use crate::limits::MAX_DATA_BYTES;
use crate::value::{Collector, MapCollector, Value};

pub const ALL: &[Builtin] = &[
    builtin("read(path)", "a file's text", |call| Ok(read(call)?.as_str().into())),
    builtin("csv(path)", "a list of a table's rows, each a map from column name to text", |call| {
        table(&call.text(0)?, &read(call)?).map_err(|fault| fault.label("in this file").on(0))
    }),
];

fn read(call: &Call) -> Fallible<String> {
    call.get(0, |path| Ok(load(call.files, Path::new(&*path.text()?), MAX_DATA_BYTES)?.1))
}

/// The rows that are not blank, with their lines.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|row| width(row) > 0).map(move |row| {
        // A row's position is that of the empty lines before it.
        let (line, byte) =
            row.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        (line + text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count(), row)
    })
}

/// The cells up to the last that is not empty.
fn width(row: &csv::StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

fn table(name: &str, text: &str) -> Fallible<Value> {
    const SAMPLE: usize = 100;
    // The delimiter is the one that splits the most rows alike. Cells of other tables hold commas.
    let alike = |delimiter: &u8| {
        let lengths = rows(text, *delimiter)
            .take(SAMPLE)
            .map(|(_, row)| row.len())
            .filter(|&length| length > 1);
        lengths.counts().into_values().max().unwrap_or(0)
    };
    let delimiter = [b',', b';', b'\t']
        .into_iter()
        .filter(|d| *d == b',' || alike(d) > 0)
        .max_by_key(alike)
        .unwrap_or(b',');
    let widths: Vec<usize> =
        rows(text, delimiter).take(SAMPLE).map(|(_, row)| width(&row)).collect();
    let (wide, all) = (widths.iter().filter(|&&width| width > 1).count(), widths.len());
    // A row with only its first cell, above a wider table, is a title.
    let has_titles = wide > 1 || 2 * wide >= all && wide > 0;
    let mut rows = rows(text, delimiter).skip_while(|(_, row)| has_titles && width(row) == 1);

    let fault = |line: usize, message: String| {
        Fault::new(Code::BadValue, format!("{name}:{line}: {message}"))
    };
    // The reader ends an open quote with the file, so a further row shows whether one is open.
    if let Some((line, last)) = self::rows(&format!("{text}\n\0"), delimiter).last()
        && last.as_slice() != "\0"
    {
        return Err(fault(line, "a quote in this row is never closed".into())
            .help("close it; a quote inside quotes is written twice"));
    }
    let (header_line, header) = rows.next().ok_or_else(|| {
        fault(1, "the table has no header".into()).help("name the columns in the first row")
    })?;
    let names: Vec<(usize, Value)> = header
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty())
        .map(|(column, name)| (column, name.into()))
        .collect();
    if let Some(twice) = names.iter().map(|(_, name)| name).duplicates().next() {
        return Err(
            fault(header_line, format!("two columns are named {twice}")).help("rename one of them")
        );
    }
    let columns = width(&header);
    let row = |(line, row): (usize, csv::StringRecord)| {
        if row.len() < columns || width(&row) > columns {
            let message = format!(
                "this row has {}, but line {header_line} names {}",
                plural(row.len(), "cell"),
                plural(columns, "column")
            );
            return Err(fault(line, message).help("give each row a cell for every column, put a cell with a separator in quotes, and remove notes around the table"));
        }
        MapCollector::of(names.iter().map(|(column, name)| Ok((name.clone(), row[*column].into()))))
    };
    Collector::try_of(rows.map(row))?.list()
}
