//! Between the compiler's byte offsets and the editor's lines and columns.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::Position;

/// What a column counts.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    fn units(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
        }
    }

    pub fn width(self, text: &str) -> u32 {
        text.chars().map(|character| self.units(character) as u32).sum()
    }
}

pub struct Text {
    /// As the compiler reads it: with no byte-order mark, and each line break as `\n`.
    pub content: Arc<str>,
    pub encoding: Encoding,
    mark: &'static str,
    line_break: &'static str,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(typed: &str, encoding: Encoding) -> Self {
        const MARK: &str = "\u{feff}";
        let mark = if typed.starts_with(MARK) { MARK } else { "" };
        let content = typed[mark.len()..].replace("\r\n", "\n").replace('\r', "\n");
        let breaks = content.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            line_starts: [0].into_iter().chain(breaks).collect(),
            line_break: if typed.contains("\r\n") { "\r\n" } else { "\n" },
            content: content.into(),
            encoding,
            mark,
        }
    }

    /// New content with the byte-order mark and the line breaks of this text.
    pub fn restyled(&self, content: &str) -> String {
        self.mark.to_owned() + &content.replace('\n', self.line_break)
    }

    /// A position beyond a line or the text is at its end, and one inside a character is before it.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.content.len();
        };
        let mut left = position.character.saturating_sub(self.margin(position.line)) as usize;
        let stops = |character| {
            let rest = left.checked_sub(self.encoding.units(character));
            left = rest.unwrap_or(0);
            character == '\n' || rest.is_none()
        };
        self.content[start..].find(stops).map_or(self.content.len(), |length| start + length)
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let start = self.line_starts[line as usize];
        let before = self.content[start..].char_indices().take_while(|(at, _)| start + at < offset);
        let width: usize = before.map(|(_, character)| self.encoding.units(character)).sum();
        Position::new(line, self.margin(line) + width as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The columns that the editor counts before the content of a line.
    fn margin(&self, line: u32) -> u32 {
        if line == 0 { self.encoding.width(self.mark) } else { 0 }
    }
}
