//! Turns the text of a spec into a [syntax tree](ast) with byte spans.

pub mod ast;
mod errors;
mod expression;
mod statement;
mod token;
mod tree;

use exacta_diagnostic::{Diagnostic, SourceId};
use pest::Parser;
use pest::iterators::Pairs;

pub use token::{Token, TokenKind, tokens};
pub use tree::MAX_NESTING;
use tree::{Grammar, Rule, TreeBuilder};

/// The statements of a spec, or its syntax errors. Lines end in `\n` alone.
pub fn parse(source: SourceId, text: &str) -> Result<Vec<ast::Statement>, Vec<Diagnostic>> {
    Ok(parse_file(source, text)?.1)
}

/// The [`tokens`] of a spec, with the kinds that only a parse can tell, or its syntax errors.
pub fn parse_tokens(source: SourceId, text: &str) -> Result<Vec<Token>, Vec<Diagnostic>> {
    let (pairs, _) = parse_file(source, text)?;
    Ok(token::refined(tokens(text), pairs))
}

fn parse_file(
    source: SourceId,
    text: &str,
) -> Result<(Pairs<'_, Rule>, Vec<ast::Statement>), Vec<Diagnostic>> {
    let pairs =
        Grammar::parse(Rule::file, text).map_err(|error| errors::explain(source, text, error))?;
    let statements =
        TreeBuilder::new(source).statements(pairs.clone()).map_err(|error| vec![*error])?;
    Ok((pairs, statements))
}

/// One expression, such as the value of a param on the command line.
pub fn parse_expression(source: SourceId, text: &str) -> Option<ast::Expr> {
    let pair = Grammar::parse(Rule::literal, text).ok()?.next()?;
    TreeBuilder::new(source).expr(pair).ok()
}
