//! One cell of a 0/1 matrix.

use std::ops::Range;

use exacta_diagnostic::{Code, Diagnostic, Line, Report, plural};

/// `0` or `1`, also as NumPy and spreadsheets write them.
#[inline]
pub fn bit(cell: &[u8]) -> Option<bool> {
    match cell {
        b"0" => Some(false),
        b"1" => Some(true),
        _ if cell.eq_ignore_ascii_case(b"false") => Some(false),
        _ if cell.eq_ignore_ascii_case(b"true") => Some(true),
        _ => {
            // Only zeros may follow the digit: `1.000` is one, but `10` and `01` are slips.
            let (digit, rest) = cell.split_first()?;
            let zeros = |byte: &u8| b"0eE+".contains(byte);
            let plain =
                matches!(rest, [b'.' | b',' | b'e' | b'E', rest @ ..] if rest.iter().all(zeros));
            bit(&[*digit][..usize::from(plain)])
        }
    }
}

pub fn not_a_bit(line: &Line, range: Range<usize>, column: usize) -> Diagnostic {
    let found =
        if range.is_empty() { "an empty cell".into() } else { format!("`{}`", line.text(range)) };
    Diagnostic::new(
        Code::BadEntry,
        format!("expected 0 or 1 in column {}, found {found}", column + 1),
    )
}

pub fn ragged(line: &Line, found: usize, expected: usize, because: &str) -> Report {
    let message = format!(
        "this row has {}, but {because} {}",
        plural(found, "entry"),
        plural(expected, "column")
    );
    let error = Diagnostic::new(Code::BadSize, message)
        .help("write each row on one line, with a 0 or a 1 for every column");
    line.report(error, line.all(), format!("expected {expected}"))
}
