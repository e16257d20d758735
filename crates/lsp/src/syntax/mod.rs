//! The tokens and names of a text, which may be half typed.

mod mend;
mod pieces;
mod words;

use std::ops::Range;
use std::sync::Arc;

use exacta_compiler::limits::LIVE_SPEC_BYTES;
use exacta_compiler::{Definition, Outline, Role, live};
use exacta_diagnostic::Source;
use exacta_parser::{Token, TokenKind, tokens};

use self::pieces::{blocks, pieces};
pub use self::words::{Entry, KEYWORDS, manual};
use crate::files::{Surroundings, is_own};

/// It is empty for a text that is too long to keep up with.
#[derive(Default)]
pub struct Syntax {
    text: Arc<str>,
    /// What a text inserts has tokens of its own.
    pub tokens: Vec<Token>,
    pub outline: Outline,
    /// Those that are closed, each from its heading on.
    blocks: Vec<Range<usize>>,
}

/// What a name stands for.
pub enum Meaning<'a> {
    Defined(&'a Definition),
    Builtin(Entry),
    Keyword,
}

pub fn outline(spec: &Arc<Surroundings>, text: &str) -> Option<Outline> {
    live(Arc::default(), || Outline::of(Source::new(&spec.name(), text), spec.clone())).0
}

impl Syntax {
    pub fn new(spec: &Arc<Surroundings>) -> Self {
        let text = spec.text.content.clone();
        if text.len() > LIVE_SPEC_BYTES {
            return Self::default();
        }
        let tokens = tokens(&text);
        let pieces = pieces(&text, &tokens);
        let outline = outline(spec, &text).or_else(|| {
            let mended = mend::mend(&text, &pieces);
            outline(spec, &mended.text).map(|outline| mended.restore(outline))
        });
        Self {
            blocks: blocks(&pieces),
            tokens: tokens.iter().flat_map(|token| opened(&text, token)).collect(),
            outline: outline.unwrap_or_default(),
            text,
        }
    }

    /// The token that the cursor is on, or else the word that it follows.
    pub fn token_at(&self, offset: usize) -> Option<&Token> {
        let first = self.tokens.partition_point(|token| token.range.end < offset);
        let touched = self.tokens[first..].iter().take_while(|token| token.range.start <= offset);
        touched.max_by_key(|token| token.kind == TokenKind::Name)
    }

    /// The meaning that the resolver gave a name, or else that of a word of the language.
    pub fn meaning(&self, token: &Token) -> Option<Meaning<'_>> {
        let Outline { mentions, definitions, .. } = &self.outline;
        let word = self.text.get(token.range.clone()).filter(|_| token.kind == TokenKind::Name)?;
        let found = mentions.binary_search_by_key(&(false, token.range.start), |(span, _)| {
            (!is_own(*span), span.start as usize)
        });
        match found {
            Ok(at) => Some(Meaning::Defined(&definitions[mentions[at].1])),
            Err(_) if KEYWORDS.contains(&word) => Some(Meaning::Keyword),
            Err(_) => manual().find(|entry| entry.name == word).map(Meaning::Builtin),
        }
    }

    /// Likewise, and it looks for names in the part of a broken statement that was not resolved.
    pub fn likely_meaning(&self, token: &Token) -> Option<Meaning<'_>> {
        let word = &self.text[token.range.clone()];
        self.meaning(token).or_else(|| {
            let mut visible = self.visible_at(token.range.start);
            visible.find(|definition| definition.name.text == word).map(Meaning::Defined)
        })
    }

    /// The definitions that can be used here, the latest first.
    pub fn visible_at(&self, offset: usize) -> impl Iterator<Item = &Definition> {
        let closed = |block: &&Range<usize>| block.end < offset;
        let mut left = Vec::from_iter(self.blocks.iter().filter(closed));
        // Of the blocks that have ended, the outermost tell which names went with them.
        left.sort_unstable_by_key(|block| block.start);
        left.dedup_by(|inner, outer| inner.end <= outer.end);
        self.outline.definitions.iter().rev().filter(move |definition| {
            let name = definition.name.span.range();
            let next = left.get(left.partition_point(|block| block.end < name.start));
            let has_ended = next.is_some_and(|block| block.start <= name.start);
            match (definition.role, definition.within) {
                _ if !is_own(definition.name.span) => definition.is_global,
                _ if (name.start..=name.end).contains(&offset) => false,
                (_, Some(within)) => (within.start..=within.end).contains(&(offset as u32)),
                (Role::Items | Role::Label, _) => name.end < offset,
                _ => name.end < offset && !has_ended,
            }
        })
    }
}

/// A text as its plain parts and the tokens of its `{…}`, and any other token as it is.
fn opened(text: &str, token: &Token) -> Vec<Token> {
    let whole = &text[token.range.clone()];
    if token.kind != TokenKind::Text || whole.starts_with("\"\"\"") {
        return vec![token.clone()];
    }
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    let mut add =
        |range: Range<usize>, is_code: bool| {
            let at = token.range.start + range.start;
            let plain = Token { kind: TokenKind::Text, range: 0..range.len() };
            let inner = if is_code { tokens(&whole[range]) } else { vec![plain] };
            parts.extend(inner.into_iter().map(|Token { kind, range }| Token {
                kind,
                range: at + range.start..at + range.end,
            }));
        };
    let mut characters = whole.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, depth) {
            ('\\', _) => drop(characters.next()),
            ('{', 0) | ('}', 1) => {
                let end = at + depth;
                add(start..end, depth == 1);
                (start, depth) = (end, 1 - depth);
            }
            ('{', _) => depth += 1,
            ('}', 2..) => depth -= 1,
            _ => {}
        }
    }
    add(start..whole.len(), depth > 0);
    parts
}
