//! Makes a text that parses out of one that does not, so that the resolver can find its names.
//!
//! A broken statement gets the value that it lacks, or is cut back to a start that can be finished.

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

/// A statement as ranges of the original, each with what is put after it.
type Parts = Vec<(Range<usize>, String)>;

pub fn mend(text: &str, pieces: &[Piece]) -> Mended {
    let mut mended = Mended::default();
    // For each open block, whether it is or lies in a section, where some words are not keywords.
    let mut open = Vec::<bool>::new();
    let mut repairs_left = MOST_REPAIRS;
    for piece in pieces {
        let in_section = open.last() == Some(&true);
        let around = if in_section { "show" } else { "if 0" };
        let mut parts = |tokens: &[&Token], block: &str| {
            let parses = |parts: &Parts| {
                let statement = String::from_iter(
                    parts.iter().flat_map(|(kept, added)| [&text[kept.clone()], added]),
                );
                parse(SourceId::default(), &format!("{around} {{\n{statement}{block}\n}}")).is_ok()
            };
            let whole = vec![(extent(tokens)?, String::new())];
            Some(whole).filter(parses).or_else(|| {
                repairs_left = repairs_left.checked_sub(1)?;
                filled(tokens, text).chain(cut_back(tokens, text)).find(parses)
            })
        };
        match piece {
            Piece::Statement(tokens) => mended.add(text, tokens, parts(tokens, ""), ""),
            Piece::Heading(tokens, _) => {
                // With the `;`, the block cannot pass for a map.
                mended.add(text, tokens, parts(tokens, " {;}"), "if 0");
                mended.text += " {";
                let first = tokens.first().map(|first| &text[first.range.clone()]);
                open.push(in_section || matches!(first, Some("items" | "options" | "show")));
            }
            Piece::End(_) => mended.text += open.pop().map_or("", |_| "}"),
        }
        mended.text += "\n";
    }
    mended.text += &"}".repeat(open.len());
    mended
}

fn extent(tokens: &[&Token]) -> Option<Range<usize>> {
    Some(tokens.first()?.range.start..tokens.last()?.range.end)
}

/// The statement with a value before one of its `for`s, as in `[x + for x in xs]`.
fn filled(tokens: &[&Token], text: &str) -> impl Iterator<Item = Parts> {
    let whole = extent(tokens).filter(|whole| whole.len() <= MOST_BYTES);
    let loops =
        tokens.iter().take(MOST_TOKENS).skip(1).filter(|token| &text[token.range.clone()] == "for");
    loops.filter_map(move |token| {
        let (Range { start, end }, gap) = (whole.clone()?, token.range.start);
        Some(vec![(start..gap, " 0 ".into()), (gap..end, String::new())])
    })
}

/// The starts of the statement from the longest down, each with the endings that may finish it.
fn cut_back(tokens: &[&Token], text: &str) -> impl Iterator<Item = Parts> {
    let starts = (1..=tokens.len().min(MOST_TOKENS)).rev().map(|count| &tokens[..count]);
    let starts = starts.filter_map(|start| Some((start, extent(start)?)));
    starts.filter(|(_, kept)| kept.len() <= MOST_BYTES).flat_map(|(start, kept)| {
        let closers = closers(text, start);
        let endings = [("", ""), (" 0", ""), ("", " {;}"), (" 0", " {;}")];
        endings.map(|(value, block)| vec![(kept.clone(), format!("{value}{closers}{block}"))])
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
    fn add(&mut self, text: &str, tokens: &[&Token], parts: Option<Parts>, stand_in: &str) {
        let Some((parts, whole)) = parts.zip(extent(tokens)) else { return self.text += stand_in };
        let count = parts.len();
        for (index, (kept, added)) in parts.into_iter().enumerate() {
            // An ending stands for all that was cut, up to where the cursor may be.
            let is_ending = index + 1 == count && !added.is_empty();
            let spaces = text[whole.end..].bytes().take_while(|&byte| byte == b' ').count();
            let end = if is_ending { whole.end + spaces } else { kept.end };
            self.kept.push((self.text.len(), kept.start..end));
            self.text.extend([&text[kept.clone()], &" ".repeat(end - kept.end), &added]);
        }
    }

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
