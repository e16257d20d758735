//! Makes a text that parses out of one that does not, so that the resolver can find its names.
//!
//! A broken statement is cut back to its longest start that can be finished, and its brackets are closed.

use std::ops::Range;

use exacta_compiler::Outline;
use exacta_diagnostic::{SourceId, Span};
use exacta_parser::{Token, parse};

use super::pieces::Piece;
use crate::files::is_own;

/// A statement is cut back to at most this many tokens and bytes.
const MOST_TOKENS: usize = 64;
const MOST_BYTES: usize = 2000;
/// Broken statements beyond these are left out.
const MOST_REPAIRS: usize = 20;

#[derive(Default)]
pub struct Mended {
    pub text: String,
    /// Where each part that was kept starts in `text`, and its place in the original.
    kept: Vec<(usize, Range<usize>)>,
}

pub fn mend(text: &str, pieces: &[Piece]) -> Mended {
    let mut mended = Mended::default();
    // For each open block, whether it is or lies in a section, where some words are not keywords.
    let mut open = Vec::<bool>::new();
    let mut repairs = 0;
    for piece in pieces {
        let (tokens, is_heading) = match piece {
            Piece::Statement(tokens) => (tokens, false),
            Piece::Heading(tokens, _) => (tokens, true),
            Piece::End(_) => {
                mended.text += open.pop().map_or("", |_| "}\n");
                continue;
            }
        };
        let in_section = open.last() == Some(&true);
        let parses = |start: &str, ending: &str| {
            let around = if in_section { "show" } else { "if 0" };
            let block = if is_heading { " {}" } else { "" };
            parse(SourceId::default(), &format!("{around} {{\n{start}{ending}{block}\n}}")).is_ok()
        };
        let whole = extent(tokens);
        let repaired = if whole.is_empty() {
            None
        } else if parses(&text[whole.clone()], "") {
            Some((whole.clone(), String::new()))
        } else {
            repairs += 1;
            (repairs <= MOST_REPAIRS).then(|| repair(text, tokens, parses)).flatten()
        };
        let stand_in = if is_heading { "if 0" } else { "" };
        let (start, ending) = repaired.unwrap_or((whole.start..whole.start, stand_in.into()));
        if !start.is_empty() {
            // What finishes the statement stands for all that was cut, up to where the cursor may be.
            let spaces = text[whole.end..].bytes().take_while(|&byte| byte == b' ').count();
            let end = if ending.is_empty() { start.end } else { whole.end + spaces };
            mended.kept.push((mended.text.len(), start.start..end));
            mended.text.extend([&text[start.clone()], &" ".repeat(end - start.end)]);
        }
        mended.text.extend([&*ending, if is_heading { " {\n" } else { "\n" }]);
        if is_heading {
            open.push(in_section || matches!(&text[start], "items" | "options" | "show"));
        }
    }
    mended.text += &"}".repeat(open.len());
    mended
}

fn extent(tokens: &[&Token]) -> Range<usize> {
    tokens
        .first()
        .zip(tokens.last())
        .map_or(0..0, |(first, last)| first.range.start..last.range.end)
}

/// The longest start of a statement that parses with some ending, and that ending.
fn repair(
    text: &str,
    tokens: &[&Token],
    parses: impl Fn(&str, &str) -> bool,
) -> Option<(Range<usize>, String)> {
    let starts = (1..=tokens.len().min(MOST_TOKENS)).rev().map(|count| &tokens[..count]);
    starts.filter(|start| extent(start).len() <= MOST_BYTES).find_map(|start| {
        let closers = closers(text, start);
        let block = if &text[start[0].range.clone()] == "for" { " {}" } else { "" };
        let endings =
            ["", block].map(|block| ["", " 0"].map(|value| format!("{value}{closers}{block}")));
        let ending =
            endings.into_iter().flatten().find(|ending| parses(&text[extent(start)], ending))?;
        Some((extent(start), ending))
    })
}

/// What closes the brackets that are open after these tokens.
fn closers(text: &str, tokens: &[&Token]) -> String {
    let mut closers = Vec::new();
    for token in tokens {
        match &text[token.range.clone()] {
            "(" => closers.push(')'),
            "[" => closers.push(']'),
            "{" => closers.push('}'),
            ")" | "]" | "}" => drop(closers.pop()),
            _ => {}
        }
    }
    closers.into_iter().rev().collect()
}

impl Mended {
    /// Moves the spans of this text's outline to their places in the original.
    pub fn restore(&self, mut outline: Outline) -> Outline {
        let definitions = outline.definitions.iter_mut().flat_map(|definition| {
            [&mut definition.name.span, &mut definition.statement]
                .into_iter()
                .chain(&mut definition.within)
        });
        let mentions = outline.mentions.iter_mut().map(|(span, _)| span);
        let imports = outline.imports.iter_mut().map(|(span, _)| span);
        for span in definitions.chain(mentions).chain(imports).filter(|span| is_own(**span)) {
            *span = Span::new(span.source, self.original(span.start)..self.original(span.end));
        }
        outline
    }

    fn original(&self, offset: u32) -> usize {
        let before = &self.kept[..self.kept.partition_point(|(at, _)| *at <= offset as usize)];
        before.last().map_or(0, |(at, place)| place.end.min(place.start + offset as usize - at))
    }
}
