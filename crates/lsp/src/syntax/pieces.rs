//! Cuts any text into statements and the ends of blocks. Indents decide where brackets do not match.

use std::ops::Range;

use exacta_parser::{Token, TokenKind as Kind};

pub enum Piece<'a> {
    Statement(Vec<&'a Token>),
    /// What stands before a block, without any `else`, and the offset of the block's `{`.
    Heading(Vec<&'a Token>, usize),
    /// The offset of a block's `}`.
    End(usize),
}

pub fn pieces<'a>(text: &str, tokens: &'a [Token]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut statement = Vec::<&Token>::new();
    // The indents of the token's line and of the statement's first.
    let (mut indent, mut first_indent) = (0, 0);
    // The brackets that the statement has open, and the braces among them.
    let (mut brackets, mut braces) = (0usize, 0usize);
    let (mut end, mut before) = (0, "");
    for token in tokens {
        let word = &text[token.range.clone()];
        let margin = text[end..token.range.start].rsplit_once('\n').map(|(_, margin)| margin.len());
        (indent, end) = (margin.unwrap_or(indent), token.range.end);
        if token.kind == Kind::Comment {
            continue;
        }
        let is_whole = statement.last().is_some_and(|last| {
            matches!(
                last.kind,
                Kind::Name | Kind::Integer | Kind::Boolean | Kind::Text | Kind::Close
            )
        });
        let goes_on = token.kind == Kind::Close || matches!(word, "then" | "else" | "{");
        let is_fresh =
            margin.is_some() && !goes_on && (is_whole && brackets == 0 || indent <= first_indent);
        let opens =
            word == "{" && (is_whole || matches!(before, "items" | "options" | "show" | "else"));
        let closes = word == "}" && braces == 0;
        if opens || closes || is_fresh || word == ";" {
            let (tokens, at) = (std::mem::take(&mut statement), token.range.start);
            pieces.push(if opens { Piece::Heading(tokens, at) } else { Piece::Statement(tokens) });
            pieces.extend(closes.then_some(Piece::End(at)));
            (brackets, braces) = (0, 0);
        }
        before = word;
        if opens || closes || word == ";" || word == "else" && statement.is_empty() {
            continue;
        }
        if statement.is_empty() {
            first_indent = indent;
        }
        statement.push(token);
        let change = isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
        brackets = brackets.saturating_add_signed(change);
        if matches!(word, "{" | "}") {
            braces = braces.saturating_add_signed(change);
        }
    }
    pieces.push(Piece::Statement(statement));
    pieces
}

/// Each block that is closed, from its heading to its `}`.
pub fn blocks(pieces: &[Piece]) -> Vec<Range<usize>> {
    let (mut open, mut closed) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Heading(tokens, brace) => {
                open.push(tokens.first().map_or(*brace, |first| first.range.start))
            }
            Piece::End(brace) => closed.extend(open.pop().map(|start| start..*brace)),
            Piece::Statement(_) => {}
        }
    }
    closed
}
