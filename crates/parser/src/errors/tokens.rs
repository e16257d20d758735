//! A rough view of a text that does not parse.

use std::ops::Range;

use pest::Parser;

use crate::TokenKind;
use crate::tree::{Grammar, Rule};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
    /// The indent of its line.
    pub indent: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn is_reserved(&self) -> bool {
        Grammar::parse(Rule::reserved, self.text).is_ok()
    }

    /// Whether it is a name, a number or a text.
    pub fn is_value(&self) -> bool {
        let starts_well =
            self.text.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '"');
        starts_well && (!self.is_reserved() || matches!(self.text, "true" | "false"))
    }

    /// Whether a line that ends with it ends its statement.
    pub fn may_end(&self) -> bool {
        self.is_value() || matches!(self.text, ")" | "]" | "}" | ";")
    }

    pub fn closer(&self) -> Option<&'static str> {
        [("(", ")"), ("[", "]"), ("{", "}")]
            .iter()
            .find(|pair| pair.0 == self.text)
            .map(|pair| pair.1)
    }

    pub fn is_closer(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub all: Vec<Token<'a>>,
}

/// Where some token stands.
#[derive(Default)]
pub struct Context {
    /// The first token of its statement.
    pub statement: usize,
    /// The brackets open in that statement, outermost first.
    pub brackets: Vec<usize>,
    /// The blocks that are open.
    pub blocks: Vec<usize>,
    /// The first block that a line leaves, by its indent, without closing it.
    pub abandoned: Option<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let code = crate::tokens(text).into_iter().filter(|token| token.kind != TokenKind::Comment);
        let (mut end, mut line, mut indent) = (0, 0, 0);
        let token = |crate::Token { range, .. }| {
            let start = range.start;
            let gap = &text[end..start];
            let starts_line = end == 0 || gap.contains('\n');
            if starts_line {
                line += 1;
                indent = gap.len() - gap.rfind('\n').map_or(0, |at| at + 1);
            }
            end = range.end;
            Token { text: &text[range], start, line, indent, starts_line }
        };
        Self { text, all: code.map(token).collect() }
    }

    /// The first token that ends after `offset`.
    pub fn at(&self, offset: usize) -> usize {
        self.all.partition_point(|token| token.range().end <= offset)
    }

    /// The context after reading `range`, which starts with a statement.
    pub fn context(&self, range: Range<usize>) -> Context {
        let mut context = Context { statement: range.start, ..Context::default() };
        // The indent of the statement that owns each open block.
        let mut indents = Vec::new();
        for index in range.clone() {
            let token = self.all[index];
            let before = self.all[range.start..index].last();
            let after_end = before
                .is_some_and(|before| before.text == ";" || token.starts_line && before.may_end());
            let opens_block = context.blocks.last().is_some_and(|&block| block + 1 == index);
            if context.brackets.is_empty() && (opens_block || after_end && token.text != "else") {
                context.statement = index;
                let outdented =
                    |indent: &usize| token.indent < indent + usize::from(token.text != "}");
                if token.starts_line && indents.last().is_some_and(outdented) {
                    context.abandoned = context.abandoned.or(context.blocks.last().copied());
                }
            }
            let heads_block = |before: &Token| {
                before.may_end() || matches!(before.text, "items" | "options" | "show" | "else")
            };
            if token.text == "{" && context.brackets.is_empty() && before.is_some_and(heads_block) {
                context.blocks.push(index);
                indents.push(self.all[context.statement].indent);
            } else if token.closer().is_some() {
                context.brackets.push(index);
            } else if token.is_closer() && context.brackets.pop().is_none() {
                context.blocks.pop();
                indents.pop();
            }
        }
        context
    }
}
