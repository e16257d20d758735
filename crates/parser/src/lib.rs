//! Turns the text of a spec into a [syntax tree](ast) with byte spans.

pub mod ast;
mod errors;
mod expression;
mod statement;
mod tree;

use exacta_diagnostic::{Diagnostic, SourceId};
use pest::Parser;

pub use tree::MAX_NESTING;
use tree::{Grammar, Rule, TreeBuilder};

/// The statements of a spec, or its syntax errors. Lines end in `\n` alone.
pub fn parse(source: SourceId, text: &str) -> Result<Vec<ast::Statement>, Vec<Diagnostic>> {
    let pairs =
        Grammar::parse(Rule::file, text).map_err(|error| errors::explain(source, text, error))?;
    TreeBuilder::new(source).statements(pairs).map_err(|error| vec![*error])
}

/// One expression, such as the value of a param on the command line.
pub fn parse_expression(source: SourceId, text: &str) -> Option<ast::Expr> {
    let pair = Grammar::parse(Rule::literal, text).ok()?.next()?;
    TreeBuilder::new(source).expr(pair).ok()
}
