//! `exacta fmt`.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use exacta::engine::limits::MAX_SPEC_BYTES;
use exacta::engine::{Code, Diagnostic, Format, Report, Source, read_text, unreadable};
use exacta_diagnostic::printable;

use super::encoding::encode_like;
use super::print;
use crate::atomic;
use crate::input::{open, usage};
use crate::messages::Messenger;
use crate::status::{Failure, Status, unwritable};

pub fn run(files: &[PathBuf], check: bool, messenger: Messenger) -> Status {
    let statuses = files
        .iter()
        .map(|path| format_file(path, check).unwrap_or_else(|failure| failure.report(messenger)));
    statuses.max().unwrap_or_default()
}

fn format_file(path: &Path, check: bool) -> Result<Status, Failure> {
    let is_piped = path == Path::new("-");
    let (name, input) = open(path)?;
    // A table or a word list may well parse as a spec.
    if !is_piped && Format::of(path) != Some(Format::Spec) {
        let help = "name .exa files, or give the text on standard input with `exacta fmt -`";
        return Err(usage(format!("{name} is not a spec"), help).into());
    }
    let mut original = Vec::new();
    // Enough for the reader to see that a file is too large, in UTF-16 too.
    let mut input = input.take(2 * MAX_SPEC_BYTES as u64 + 8);
    input.read_to_end(&mut original).map_err(|error| unreadable(&name, error))?;
    let changed = reformat(&name, &original)?;
    match changed {
        Some(_) if check => {
            print(format!("{}\n", printable(&name)))?;
            return Ok(Status::UNFORMATTED);
        }
        _ if is_piped && !check => show(&name, &changed.unwrap_or(original))?,
        Some(bytes) => replace(path, &bytes).map_err(|error| unwritable(name, error))?,
        None => {}
    }
    Ok(Status::Done)
}

/// The new content, unless the old is laid out already.
fn reformat(name: &str, original: &[u8]) -> Result<Option<Vec<u8>>, Report> {
    let text = read_text(name, original, MAX_SPEC_BYTES).map_err(|error| *error)?;
    let formatted = exacta_format::format(&text).map_err(|diagnostics| {
        let mut report = Report { diagnostics, ..Report::default() };
        report.sources.add(Source::new(name, &text));
        report
    })?;
    if formatted == text {
        return Ok(None);
    }
    let bytes = encode_like(original, &formatted).ok_or_else(|| {
        Diagnostic::new(Code::Unreadable, format!("cannot read {name}: its UTF-16 is damaged"))
            .help("save the file as UTF-8")
    })?;
    // Added spaces must not take a spec past the limit on its size.
    read_text(&format!("once laid out, {name}"), &*bytes, MAX_SPEC_BYTES)
        .map_err(|error| *error)?;
    Ok(Some(bytes))
}

fn show(name: &str, bytes: &[u8]) -> Result<(), Failure> {
    if !io::stdout().is_terminal() {
        return Ok(print(bytes)?);
    }
    let text = read_text(name, bytes, MAX_SPEC_BYTES).map_err(|error| *error)?;
    Ok(print(&*printable(&text))?)
}

/// A rename would replace a link, and pass over the file's own protection.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = path.canonicalize()?;
    let metadata = fs::metadata(&real)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    fs::File::options().write(true).open(&real)?;
    atomic::replace(&real, bytes)
}
