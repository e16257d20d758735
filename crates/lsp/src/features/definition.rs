use exacta_diagnostic::Span;
use lsp_types::Location;

use crate::document::Document;
use crate::files::is_own;
use crate::syntax::Meaning;

/// Where a name is first declared, or the start of the file that a `use` names.
pub fn find(document: &Document, offset: usize) -> Option<Location> {
    let syntax = document.syntax();
    let mut imports = syntax.outline.imports.iter();
    let target = match imports.find(|(path, _)| is_own(*path) && path.range().contains(&offset)) {
        Some(&(_, file)) => Span::new(file, 0..0),
        None => match syntax.likely_meaning(syntax.token_at(offset)?)? {
            Meaning::Defined(definition) => definition.name.span,
            Meaning::Builtin(_) | Meaning::Keyword => return None,
        },
    };
    document.surroundings.locate(&syntax.outline.sources, target)
}
