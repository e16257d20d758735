//! The spaces between the words of a line.

use exacta_parser::TokenKind as Kind;

use crate::line::{Line, Word};
use crate::tables::Joint;

pub fn space(line: &mut Line) {
    for index in 1..line.words.len() {
        let left = line.words[index - 1];
        let word = &mut line.words[index];
        word.gap = gap(left, *word);
        let may_pad = Joint::between(left, *word).is_some();
        word.padding = if may_pad { word.padding.saturating_sub(word.gap) } else { 0 };
    }
}

fn gap(left: Word, right: Word) -> usize {
    match (left.kind, right.kind) {
        (_, Kind::Comment) => 2,
        (Kind::Open, _) | (_, Kind::Close) | (Kind::OpenBlock, Kind::CloseBlock) => 0,
        (_, Kind::Comma | Kind::Colon | Kind::Semicolon) => 0,
        // A call or a subscript.
        (Kind::Name | Kind::Close | Kind::Text | Kind::Integer | Kind::Boolean, Kind::Open) => 0,
        (Kind::Prefix, _) if left.text == "-" => 0,
        _ if left.text == ".." || right.text == ".." => 0,
        _ => 1,
    }
}
