//! Turns pest's failures into messages about what the user typed.

mod habits;
mod slips;
mod tokens;

use exacta_diagnostic::{Diagnostic, SourceId, Span};
use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use self::slips::Failure;
use self::tokens::Tokens;
use crate::tree::{Grammar, Rule, too_deep};

const MOST_ERRORS: usize = 10;

/// Explains `error`, then looks for more mistakes from the next statement on.
pub fn explain(source: SourceId, text: &str, mut error: Error<Rule>) -> Vec<Diagnostic> {
    let tokens = Tokens::new(text);
    let mut diagnostics = Vec::new();
    let mut start = 0;
    loop {
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let offset = start + offset;
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
            // pest stops by itself when its stack runs low.
            diagnostics.push(too_deep(Span::new(source, offset..offset)));
            return diagnostics;
        };
        let failure = Failure::new(source, &tokens, start, offset, positives);
        diagnostics.push(failure.explain());
        match failure.resume_at().filter(|_| diagnostics.len() < MOST_ERRORS) {
            Some(next) => start = next,
            None => return diagnostics,
        }
        match Grammar::parse(Rule::remainder, &text[start..]) {
            Ok(_) => return diagnostics,
            Err(next) => error = next,
        }
    }
}
