//! What the builders of statements and of expressions share.

use exacta_diagnostic::{Code, Diagnostic, SourceId, Span};

use crate::ast::Name;

/// How deep brackets, blocks and operators may nest. It bounds every recursion over the tree.
pub const MAX_NESTING: usize = 200;

#[derive(pest_derive::Parser)]
#[grammar = "grammar.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Built<T> = Result<T, Box<Diagnostic>>;

pub struct TreeBuilder {
    source: SourceId,
    pub depth: usize,
}

impl TreeBuilder {
    pub fn new(source: SourceId) -> Self {
        Self { source, depth: 0 }
    }

    /// A pair may end in white space or a comment; its last token does not.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        Span::new(self.source, pair.as_span().start()..last.as_span().end())
    }

    pub fn start(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        Span::new(
            self.source,
            start..start + pair.as_str().chars().next().map_or(0, char::len_utf8),
        )
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { text: pair.as_str().into(), span: self.span(pair) }
    }

    /// Goes one level deeper. The caller restores `depth`.
    pub fn deepen(&mut self, at: Span) -> Built<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(too_deep(at).into()) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, at: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        let depth = self.depth;
        self.deepen(at)?;
        let built = build(self);
        self.depth = depth;
        built
    }
}

pub fn too_deep(at: Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("this is nested more than {MAX_NESTING} deep"))
        .label(at, "too deep here")
        .help("give the inner parts names with `let`")
}

/// The children of `pair` that have this rule.
pub fn children<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

/// The first such child, which the grammar promises.
pub fn child<'a>(pair: &Pair<'a>, rule: Rule) -> Pair<'a> {
    children(pair, rule).next().expect("the grammar has this child")
}
