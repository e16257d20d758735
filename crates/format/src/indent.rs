//! How far each line is indented.

use exacta_parser::TokenKind as Kind;

use crate::line::{Line, Word};

const STEP: usize = 2;

/// The file, or a block or a bracket that is open.
#[derive(Clone, Copy)]
struct Frame {
    is_block: bool,
    /// The indent of a line that starts with its closer.
    outer: usize,
    /// The indent of a line that starts with one of its parts: a statement or an element.
    inner: usize,
    /// The indent of the line on which the current part began.
    part: usize,
}

pub fn indent(lines: &mut [Line]) {
    let mut frame = Frame { is_block: true, outer: 0, inner: 0, part: 0 };
    let mut around = Vec::new();
    let mut last: Option<Word> = None;
    for line in lines {
        let indent = frame.indent(last, line.words[0]);
        line.words[0].gap = indent;
        for (index, &word) in line.words.iter().enumerate() {
            if word.kind == Kind::Comment {
                continue;
            }
            let follows_separator = last.is_some_and(|last| last.kind == Kind::Semicolon)
                || last.is_some_and(|last| last.kind == Kind::Comma && !frame.is_block);
            if follows_separator || index == 0 && !frame.continues(last, word) {
                frame.part = indent;
            }
            if word.opens() {
                // A block belongs to its statement, however many lines the head takes.
                let is_block = word.kind == Kind::OpenBlock;
                let outer = if is_block { frame.part } else { indent };
                around.push(frame);
                frame = Frame { is_block, outer, inner: outer + STEP, part: indent };
            } else if word.closes() {
                frame = around.pop().unwrap_or(frame);
            }
            last = Some(word);
        }
    }
}

impl Frame {
    /// Of a line that starts with `first`, after the code that ends with `last`.
    fn indent(self, last: Option<Word>, first: Word) -> usize {
        let is_else =
            last.is_some_and(|last| last.kind == Kind::CloseBlock) && first.text == "else";
        if first.closes() {
            self.outer
        } else if first.kind == Kind::OpenBlock || is_else {
            self.part
        } else if self.continues(last, first) {
            self.inner.max(self.part + STEP)
        } else {
            self.inner
        }
    }

    /// Whether a line break between these two is inside one part.
    fn continues(self, last: Option<Word>, next: Word) -> bool {
        let Some(last) = last else { return false };
        matches!(last.kind, Kind::Operator | Kind::Prefix | Kind::Equals | Kind::Colon)
            || last.kind == Kind::Comma && self.is_block
            || matches!(last.text, "in" | "then" | "else")
            || matches!(next.kind, Kind::Operator | Kind::OpenBlock)
            || matches!(next.text, "then" | "else")
    }
}
