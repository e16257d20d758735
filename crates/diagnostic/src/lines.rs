//! Reads a file of any size line by line, and points into the line at hand.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::{Code, Diagnostic, Report, Source, Sources, Span, decode};

pub const MAX_LINE_BYTES: usize = 1 << 28;

/// One line of a file, without its line break.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub file: Arc<str>,
    pub number: usize,
    pub bytes: Vec<u8>,
}

impl Line {
    /// Adds the line to `sources`, and gives the spans of `ranges` in it.
    pub fn quote<const N: usize>(
        &self,
        sources: &mut Sources,
        ranges: [Range<usize>; N],
    ) -> [Span; N] {
        let text = shown(&self.bytes).into();
        let source = sources.add(Source { name: self.file.clone(), text, first_line: self.number });
        let text = &sources[source].text;
        let offset = |end: usize| {
            let length = shown(&self.bytes[..end]).len().min(text.len());
            (0..=length).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        ranges.map(|range| Span::new(source, offset(range.start)..offset(range.end)))
    }

    /// A report of `diagnostic` with one label in this line.
    pub fn report(
        &self,
        diagnostic: Diagnostic,
        range: Range<usize>,
        label: impl Into<String>,
    ) -> Report {
        let mut sources = Sources::default();
        let [span] = self.quote(&mut sources, [range]);
        Report { sources, diagnostics: vec![diagnostic.label(span, label)] }
    }

    pub fn text(&self, range: Range<usize>) -> String {
        shown(&self.bytes[range])
    }

    pub fn all(&self) -> Range<usize> {
        0..self.bytes.len()
    }

    pub fn end(&self) -> Range<usize> {
        self.bytes.len()..self.bytes.len()
    }

    /// The runs of bytes between separators, from `start` on.
    pub fn words(
        &self,
        start: usize,
        separates: impl Fn(u8) -> bool + Copy,
    ) -> impl Iterator<Item = Range<usize>> {
        let mut end = start;
        std::iter::from_fn(move || {
            let start = end + self.bytes[end..].iter().position(|&byte| !separates(byte))?;
            let rest = &self.bytes[start..];
            end = start + rest.iter().position(|&byte| separates(byte)).unwrap_or(rest.len());
            Some(start..end)
        })
    }
}

/// Bytes as text, with those that are not UTF-8 written as escapes.
pub fn shown(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// The lines of a file that are not blank.
pub struct Lines<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// The last line read. It stays at the end of the file, for errors to point at.
    pub line: Line,
    next: Vec<u8>,
    number: usize,
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(name: &str, input: impl Read + 'a) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, Box::new(decode(input))),
            line: Line { file: name.into(), number: 1, bytes: Vec::new() },
            next: Vec::new(),
            number: 0,
            after_return: false,
        }
    }

    /// Moves to the next line, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool, Report> {
        loop {
            let more = self.read_line()?;
            if !self.next.trim_ascii_start().is_empty() {
                std::mem::swap(&mut self.line.bytes, &mut self.next);
                self.line.number = self.number;
                return Ok(true);
            } else if !more {
                return Ok(false);
            }
        }
    }

    /// Whether the next line may have to be waited for.
    pub fn may_block(&self) -> bool {
        memchr::memchr2(b'\n', b'\r', self.input.buffer().trim_ascii_start()).is_none()
    }

    /// Reads up to LF, CRLF or CR, and says whether it met one.
    fn read_line(&mut self) -> Result<bool, Report> {
        self.next.clear();
        self.number += 1;
        let name = &self.line.file;
        loop {
            let unreadable =
                |error| Diagnostic::new(Code::Unreadable, format!("cannot read {name}: {error}"));
            let buffer = self.input.fill_buf().map_err(unreadable)?;
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, buffer);
            self.next.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            let (length, ending) = (buffer.len(), end.map(|end| buffer[end]));
            self.input.consume(end.map_or(length, |end| end + 1));
            self.after_return = ending == Some(b'\r');
            if ending == Some(0) {
                let message =
                    format!("{name} is not a text file: line {} has a zero byte", self.number);
                return Err(Diagnostic::new(Code::Unreadable, message)
                    .help("save it as UTF-8 text")
                    .into());
            } else if self.next.len() > MAX_LINE_BYTES {
                let message =
                    format!("line {} of {name} is longer than {MAX_LINE_BYTES} bytes", self.number);
                return Err(Diagnostic::new(Code::Limit, message).into());
            } else if ending.is_some() || length == 0 {
                return Ok(ending.is_some());
            }
        }
    }
}
