//! A text as a flat list, for tools that need its comments or must take it half typed.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pairs;

use crate::tree::{Grammar, Pair, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// In bytes.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// From `#` to the end of the line.
    Comment,
    /// A reserved word. After a parse, also `cost`, `at` and the like, where they are not names.
    Keyword,
    Name,
    Integer,
    Boolean,
    /// With its quotes and all that it inserts. It may lack its closing quote.
    Text,
    /// `->` too. After a parse, also `and`, `or`, `not` and `in` between operands.
    Operator,
    Equals,
    Comma,
    Colon,
    Semicolon,
    /// `(`, `[` or `{`.
    Open,
    Close,
    /// Only after a parse: `-` or `not` before its operand.
    Prefix,
    /// Only after a parse: a brace around statements.
    OpenBlock,
    CloseBlock,
    /// No part of the language.
    Stray,
}

/// The tokens of any text, in order. Only white space lies between them.
pub fn tokens(text: &str) -> Vec<Token> {
    Grammar::parse(Rule::tokens, text)
        .or_else(|_| Grammar::parse(Rule::flat_tokens, text))
        .into_iter()
        .flatten()
        .flat_map(Pair::into_inner)
        .map(|pair| Token { kind: kind(&pair), range: range(&pair) })
        .collect()
}

fn range(pair: &Pair) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}

fn kind(pair: &Pair) -> TokenKind {
    match (pair.as_rule(), pair.as_str()) {
        (Rule::comment, _) => TokenKind::Comment,
        (Rule::keyword, _) => TokenKind::Keyword,
        (Rule::word, _) => TokenKind::Name,
        (Rule::integer, _) => TokenKind::Integer,
        (Rule::boolean, _) => TokenKind::Boolean,
        (Rule::whole_text | Rule::long_text | Rule::rough_text, _) => TokenKind::Text,
        (Rule::symbol, "=") => TokenKind::Equals,
        (Rule::symbol, ",") => TokenKind::Comma,
        (Rule::symbol, ":") => TokenKind::Colon,
        (Rule::symbol, ";") => TokenKind::Semicolon,
        (Rule::symbol, "(" | "[" | "{") => TokenKind::Open,
        (Rule::symbol, ")" | "]" | "}") => TokenKind::Close,
        (Rule::symbol, _) => TokenKind::Operator,
        _ => TokenKind::Stray,
    }
}

/// Gives tokens the kinds that they have in the parse of their text.
pub(crate) fn refined(mut tokens: Vec<Token>, parse: Pairs<Rule>) -> Vec<Token> {
    for token in tokens.iter_mut().filter(|token| token.kind == TokenKind::Name) {
        token.kind = TokenKind::Keyword;
    }
    // A range inside a text holds the start of no token.
    let mut mark = |range: Range<usize>, kind| {
        let first = tokens.partition_point(|token| token.range.start < range.start);
        let inside = tokens[first..].iter_mut().take_while(|token| token.range.start < range.end);
        inside.for_each(|token| token.kind = kind);
    };
    for pair in parse.flatten() {
        let range = range(&pair);
        match pair.as_rule() {
            Rule::name => mark(range, TokenKind::Name),
            Rule::infix => mark(range, TokenKind::Operator),
            Rule::prefix => mark(range, TokenKind::Prefix),
            Rule::block | Rule::top_block => {
                mark(range.start..range.start + 1, TokenKind::OpenBlock);
                mark(range.end - 1..range.end, TokenKind::CloseBlock);
            }
            _ => {}
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, tokens: Vec<Token>) -> String {
        let show = |token: Token| format!("{:?}<{}>", token.kind, &text[token.range]);
        tokens.into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_half_typed_text_has_tokens() {
        let text = "let é = f(1x && \"{ {1: \"}#\"}[1] }\", # why\r\n\"open {x";
        assert_eq!(
            shown(text, tokens(text)),
            "Keyword<let> Name<é> Equals<=> Name<f> Open<(> Stray<1x> Stray<&&> \
             Text<\"{ {1: \"}#\"}[1] }\"> Comma<,> Comment<# why> Text<\"open {x>"
        );
    }

    #[test]
    fn so_has_one_that_nests_without_end() {
        let text = format!("a {}", "\"{(".repeat(100_000));
        assert_eq!(tokens(&text).last().unwrap().range.end, text.len());
    }

    #[test]
    fn a_parse_tells_keywords_from_names_and_blocks_from_maps() {
        let text = "options { cost cost -{} not in at }";
        assert_eq!(
            shown(text, crate::parse_tokens(Default::default(), text).unwrap()),
            "Keyword<options> OpenBlock<{> Name<cost> Keyword<cost> Prefix<-> Open<{> Close<}> \
             Operator<not> Operator<in> Name<at> CloseBlock<}>"
        );
    }
}
