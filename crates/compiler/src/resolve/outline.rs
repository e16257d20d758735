//! What the resolver learns of a spec's names, for an editor.

use std::sync::Arc;

use exacta_diagnostic::{Source, SourceId, Sources, Span};
use exacta_parser::ast::Name;

use super::Resolver;
use crate::Params;
use crate::files::Files;

/// The names of a spec and of the files that it uses. Nothing is evaluated for it.
#[derive(Default)]
pub struct Outline {
    pub sources: Sources,
    pub definitions: Vec<Definition>,
    /// Where a name is written, and the position of its definition. Ascending.
    pub mentions: Vec<(Span, usize)>,
    /// The path of each `use`, and the file that it names. A file's first `use` comes first.
    pub imports: Vec<(Span, SourceId)>,
}

pub struct Definition {
    pub name: Name,
    pub role: Role,
    /// The statement that holds it, or its heading if it has a block.
    pub statement: Span,
    /// The comprehension, function or mapping with which it ends, if it does not end with a block.
    pub within: Option<Span>,
    /// Whether the spec still sees it at its end.
    pub is_global: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Param,
    Constant,
    Function,
    /// Of a function.
    Parameter,
    LoopVariable,
    Items,
    Label,
}

impl Outline {
    /// `None` if the text does not parse. Other mistakes only leave gaps.
    pub fn of(source: Source, files: Arc<dyn Files>) -> Option<Self> {
        let params = Params::default();
        let Resolver { program, scope, imports, .. } =
            Resolver::run(source, files, &params).ok()?;
        let (mut definitions, mut mentions) = (Vec::new(), scope.mentions.clone());
        for (id, symbol) in scope.symbols.iter().enumerate() {
            mentions.push((symbol.name.span, id));
            definitions.push(Definition {
                name: symbol.name.clone(),
                role: symbol.role,
                statement: symbol.statement,
                within: symbol.within,
                is_global: scope.find(&symbol.name.text) == Some(id),
            });
        }
        mentions.sort_unstable();
        mentions.dedup_by_key(|(span, _)| *span);
        Some(Self { sources: program.sources, definitions, mentions, imports: imports.paths })
    }
}
