//! A spec as lines of tokens, and back.

use std::iter::repeat_n;

use exacta_parser::{Token, TokenKind as Kind};
use unicode_width::UnicodeWidthStr;

/// A token, with the space before it.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The spaces that the rules ask for. Before the first word, the indent.
    pub gap: usize,
    /// The spaces that the author put beyond `gap`.
    pub padding: usize,
}

/// It has at least one word. A text with line breaks is one word of the line on which it starts.
pub struct Line<'a> {
    pub words: Vec<Word<'a>>,
    pub follows_blank: bool,
}

impl Word<'_> {
    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::OpenBlock)
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, Kind::Close | Kind::CloseBlock)
    }

    /// With the space before it.
    pub fn width(&self) -> usize {
        self.gap + self.padding + self.text.width()
    }
}

impl Line<'_> {
    pub fn tokens(&self) -> impl Iterator<Item = (Kind, &str)> {
        self.words.iter().map(|word| (word.kind, word.text))
    }
}

pub fn split(text: &str, tokens: Vec<Token>) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut end = 0;
    for Token { kind, range } in tokens {
        let space = &text[end..range.start];
        end = range.end;
        let word = Word { kind, text: &text[range], gap: 0, padding: 0 };
        match (lines.last_mut(), space.matches('\n').count()) {
            (Some(line), 0) => line.words.push(Word { padding: space.chars().count(), ..word }),
            (above, breaks) => {
                let is_first = above.and_then(|line| line.words.last()).is_none_or(Word::opens);
                let follows_blank = breaks > 1 && !is_first && !word.closes();
                lines.push(Line { words: vec![word], follows_blank });
            }
        }
    }
    lines
}

pub fn write(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        text.extend(line.follows_blank.then_some('\n'));
        for word in &line.words {
            text.extend(repeat_n(' ', word.gap + word.padding));
            text += word.text;
        }
        text.push('\n');
    }
    text
}
