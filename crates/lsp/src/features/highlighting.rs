use exacta_compiler::Role;
use exacta_parser::{Token, TokenKind};
use lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType as Type, SemanticTokens,
    SemanticTokensLegend,
};

use crate::document::Document;
use crate::syntax::{Meaning, Syntax};

/// Only the protocol's own types, which every colour scheme knows.
const TYPES: [Type; 10] = [
    Type::COMMENT,
    Type::KEYWORD,
    Type::NUMBER,
    Type::STRING,
    Type::OPERATOR,
    Type::FUNCTION,
    Type::VARIABLE,
    Type::PARAMETER,
    Type::TYPE,
    Type::ENUM_MEMBER,
];

pub fn legend() -> SemanticTokensLegend {
    let token_modifiers = vec![SemanticTokenModifier::DEFAULT_LIBRARY];
    SemanticTokensLegend { token_types: TYPES.into(), token_modifiers }
}

pub fn highlight(document: &Document) -> SemanticTokens {
    let (syntax, text) = (document.syntax(), &document.surroundings.text);
    let mut data = Vec::new();
    // The line and the offset of the token before.
    let mut last = None;
    for token in &syntax.tokens {
        let Some((kind, is_builtin)) = classify(syntax, token) else { continue };
        let mut start = token.range.start;
        // Not every editor takes a token that spans lines.
        for part in text.content[token.range.clone()].split('\n') {
            let line = text.line(start);
            if !part.is_empty() {
                data.push(SemanticToken {
                    delta_line: line - last.map_or(0, |(line, _)| line),
                    delta_start: match last {
                        Some((same, before)) if same == line => {
                            text.encoding.width(&text.content[before..start])
                        }
                        _ => text.position(start).character,
                    },
                    length: text.encoding.width(part),
                    token_type: TYPES.iter().take_while(|other| **other != kind).count() as u32,
                    token_modifiers_bitset: is_builtin.into(),
                });
                last = Some((line, start));
            }
            start += part.len() + 1;
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The type of a token, and whether it is a built-in.
fn classify(syntax: &Syntax, token: &Token) -> Option<(Type, bool)> {
    let kind = match token.kind {
        TokenKind::Comment => Type::COMMENT,
        TokenKind::Keyword | TokenKind::Boolean => Type::KEYWORD,
        TokenKind::Integer => Type::NUMBER,
        TokenKind::Text => Type::STRING,
        TokenKind::Operator | TokenKind::Equals => Type::OPERATOR,
        _ => match syntax.meaning(token)? {
            Meaning::Keyword => Type::KEYWORD,
            Meaning::Builtin(entry) => {
                return Some((
                    if entry.is_function() { Type::FUNCTION } else { Type::VARIABLE },
                    true,
                ));
            }
            Meaning::Defined(definition) => match definition.role {
                Role::Param | Role::Parameter => Type::PARAMETER,
                Role::Constant | Role::LoopVariable => Type::VARIABLE,
                Role::Function => Type::FUNCTION,
                Role::Items => Type::TYPE,
                Role::Label => Type::ENUM_MEMBER,
            },
        },
    };
    Some((kind, false))
}
