//! Hovers are Markdown, and the user's text stands only in their code blocks.

use exacta_compiler::{Definition, Role, RuleSize};
use exacta_diagnostic::{plural, printable};
use exacta_parser::TokenKind;
use itertools::Itertools;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use crate::document::Document;
use crate::files::is_own;
use crate::syntax::Meaning;

pub fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let syntax = document.syntax();
    let token = syntax.token_at(offset).filter(|token| token.kind != TokenKind::Comment)?;
    let mut paragraphs = match syntax.likely_meaning(token) {
        Some(Meaning::Builtin(entry)) => vec![code_block(entry.signature), entry.description()],
        Some(Meaning::Defined(definition)) => {
            vec![code_block(&excerpt(document, definition)), description(document, definition)]
        }
        Some(Meaning::Keyword) | None => Vec::new(),
    };
    let mut rules = document.sizes.iter().filter(|_| document.sizes_are_current);
    let rule = rules.find(|rule| rule.span.range().contains(&token.range.start));
    let verb = |rule: &RuleSize| if rule.makes_options { "rule makes" } else { "declares" };
    // The only rule of a family has just been described as that.
    let size = rule.map(|rule| (verb(rule), size(&[rule])));
    let size = size.filter(|(_, size)| {
        !paragraphs.last().is_some_and(|last| last.ends_with(&format!(": {size}.")))
    });
    paragraphs.extend(size.map(|(verb, size)| format!("This {verb} {size}.")));
    let content = MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    let range = Some(document.surroundings.text.range(token.range.clone()));
    (!paragraphs.is_empty()).then_some(Hover { contents: HoverContents::Markup(content), range })
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Param => "param",
        Role::Constant => "constant",
        Role::Function => "function",
        Role::Parameter => "function's parameter",
        Role::LoopVariable => "loop variable",
        Role::Items => "family of items",
        Role::Label => "label of options",
    }
}

fn description(document: &Document, Definition { name, role, .. }: &Definition) -> String {
    let is_family = matches!(role, Role::Items | Role::Label);
    let is_own_rule = |rule: &&RuleSize| is_family && rule.family.as_ref() == Some(&name.text);
    let rules = document.sizes.iter().filter(is_own_rule).collect_vec();
    match (role_name(*role), rules.is_empty(), document.sizes_are_current) {
        (role, true, _) => format!("A {role}."),
        (role, false, true) => format!("A {role}: {}.", size(&rules)),
        (role, false, false) => format!("A {role}: {} when the spec last compiled.", size(&rules)),
    }
}

fn size(rules: &[&RuleSize]) -> String {
    let total = |part: fn(&&RuleSize) -> usize| rules.iter().map(part).sum::<usize>();
    if rules.iter().any(|rule| rule.makes_options) {
        let (options, entries) = (total(|rule| rule.options), total(|rule| rule.entries));
        return format!("{} with {}", plural(options, "option"), plural(entries, "entry"));
    }
    match (total(|rule| rule.primary), total(|rule| rule.secondary)) {
        (0, 0) => "no items".into(),
        (primary, 0) => plural(primary, "primary item"),
        (0, secondary) => plural(secondary, "secondary item"),
        (primary, secondary) => {
            format!("{primary} primary and {}", plural(secondary, "secondary item"))
        }
    }
}

/// The statement of a definition, with its comments.
fn excerpt(document: &Document, definition: &Definition) -> String {
    const MOST_LINES: usize = 12;
    const MOST_CHARACTERS: usize = 800;
    let span = definition.statement;
    let source = (!is_own(span)).then(|| &document.syntax().outline.sources[span.source]);
    let text = source.map_or(&document.surroundings.text.content, |source| &source.text);
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let is_comment = |line: &&str| line.trim_start().starts_with('#');

    let mut above = before.rsplit('\n');
    let margin = above.next().filter(|margin| margin.trim().is_empty());
    let mut comments = above.take_while_ref(is_comment).map(str::trim).collect_vec();
    // The comment that opens a file is about all of it.
    if above.next().is_none() || margin.is_none() || definition.within.is_some() {
        comments.clear();
    }
    let remark = after.lines().next().filter(is_comment).unwrap_or_default();
    let statement = text[span.range()].to_owned() + remark;
    let lines =
        statement.lines().map(|line| line.strip_prefix(margin.unwrap_or("")).unwrap_or(line));
    let shown: String =
        lines.clone().take(MOST_LINES).join("\n").chars().take(MOST_CHARACTERS).collect();
    let more = (shown != lines.format("\n").to_string()).then_some("…");
    let file = source.map(|source| format!("# from {}", source.name));
    let heading = file.as_deref().into_iter().chain(comments.into_iter().rev().take(MOST_LINES));
    heading.chain([shown.trim_end()]).chain(more).join("\n")
}

/// Its fence is longer than any run of backticks in the code.
fn code_block(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}exacta\n{}\n{fence}", printable(code))
}
