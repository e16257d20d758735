use exacta_compiler::Role;
use exacta_parser::TokenKind;
use itertools::Itertools;
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, Documentation, MarkupContent, MarkupKind,
};

use super::hover::role_name;
use crate::document::Document;
use crate::syntax::{KEYWORDS, manual};

/// The names in scope, the nearest first, then built-ins and keywords. The editor filters them.
pub fn complete(document: &Document, offset: usize) -> Vec<CompletionItem> {
    let syntax = document.syntax();
    let last =
        syntax.tokens[..syntax.tokens.partition_point(|token| token.range.start < offset)].last();
    if last.is_some_and(|last| {
        matches!(last.kind, TokenKind::Comment | TokenKind::Text) && offset <= last.range.end
    }) {
        return Vec::new();
    }
    let item = |label: &str, kind, detail: Option<&str>| CompletionItem {
        label: label.into(),
        kind: Some(kind),
        detail: detail.map(String::from),
        ..Default::default()
    };
    let names = syntax.visible_at(offset).filter(|definition| definition.name.text != "_");
    let names = names.map(|definition| {
        item(&definition.name.text, kind(definition.role), Some(role_name(definition.role)))
    });
    let builtins = manual().map(|entry| {
        let kind = if entry.is_function() { Kind::FUNCTION } else { Kind::CONSTANT };
        let content = MarkupContent { kind: MarkupKind::Markdown, value: entry.description() };
        let documentation = Some(Documentation::MarkupContent(content));
        CompletionItem { documentation, ..item(entry.name, kind, Some(entry.signature)) }
    });
    let keywords = KEYWORDS.map(|keyword| item(keyword, Kind::KEYWORD, None));
    let all = names.chain(builtins).chain(keywords).unique_by(|item| item.label.clone());
    let ranked = |(rank, item)| CompletionItem { sort_text: Some(format!("{rank:06}")), ..item };
    all.enumerate().map(ranked).collect()
}

fn kind(role: Role) -> Kind {
    match role {
        Role::Param | Role::Constant => Kind::CONSTANT,
        Role::Parameter | Role::LoopVariable => Kind::VARIABLE,
        Role::Function => Kind::FUNCTION,
        Role::Items => Kind::STRUCT,
        Role::Label => Kind::ENUM_MEMBER,
    }
}
