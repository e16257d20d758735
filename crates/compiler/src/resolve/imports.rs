//! `use "file"`. A library sees only its own names, and is read once however often it is used.

use std::path::{Path, PathBuf};

use exacta_diagnostic::{Code, Diagnostic, Source, SourceId, Span};
use exacta_parser::ast::{Expr, ExprKind};
use rustc_hash::FxHashMap;

use super::{Place, Resolver};
use crate::files::load;
use crate::limits::{LIVE_SPEC_BYTES, MAX_SPEC_BYTES, MAX_USE_DEPTH};
use crate::live;

#[derive(Default)]
pub struct Imports {
    /// The text and the symbols of each library, by its identity. `None` while it is being read.
    exports: FxHashMap<String, Option<(SourceId, Vec<usize>)>>,
    /// Where each library is named.
    pub paths: Vec<(Span, SourceId)>,
    /// The libraries being read, relative to the spec's folder.
    reading: Vec<PathBuf>,
}

impl Resolver<'_> {
    pub(super) fn import(&mut self, path: &Expr) {
        let exports = self.library(path).unwrap_or_else(|errors| {
            self.program.diagnostics.extend(errors);
            self.scope.is_incomplete = true;
            Vec::new()
        });
        for id in exports {
            let name = &self.scope.symbols[id].name;
            if self.scope.find(&name.text) != Some(id) {
                self.program.diagnostics.extend(
                    self.scope.clash(name).map(|error| error.label(path.span, "brought in here")),
                );
                self.scope.reveal(id);
            }
        }
    }

    fn library(&mut self, path: &Expr) -> Result<Vec<usize>, Vec<Diagnostic>> {
        let error = |code, message: &str, help: &str| {
            vec![Diagnostic::new(code, message).label(path.span, "here").help(help)]
        };
        let ExprKind::Text(name) = &path.kind else {
            return Err(error(Code::BadValue, "`use` takes a fixed path", "remove the `{…}`"));
        };
        let folder =
            self.imports.reading.last().and_then(|file| file.parent()).unwrap_or(Path::new(""));
        let file = folder.join(name);
        let (identity, text) = load(&*self.program.files, &file, MAX_SPEC_BYTES)
            .map_err(|fault| vec![fault.at(path.span)])?;
        match self.imports.exports.get(&identity) {
            Some(Some((source, exports))) => {
                self.imports.paths.push((path.span, *source));
                return Ok(exports.clone());
            }
            Some(None) => {
                return Err(error(
                    Code::BadValue,
                    "this file ends up using itself",
                    "move what the files share into a third",
                ));
            }
            None if self.imports.reading.len() == MAX_USE_DEPTH => {
                return Err(error(
                    Code::Limit,
                    &format!("files use each other more than {MAX_USE_DEPTH} deep"),
                    "use them from the spec itself",
                ));
            }
            None if text.len() > LIVE_SPEC_BYTES && live::is_live() => {
                return Err(vec![live::give_up(path.span)]);
            }
            None => {}
        }
        let source = self.program.sources.add(Source::new(&self.beside(path.span, name), &text));
        self.imports.paths.push((path.span, source));
        let statements = exacta_parser::parse(source, &text)?;

        self.imports.exports.insert(identity.clone(), None);
        self.imports.reading.push(file);
        let visible = std::mem::take(&mut self.scope.visible);
        let place = std::mem::replace(&mut self.place, Place::Library);
        let mut exports: Vec<usize> = self.scoped(|resolver| {
            resolver.block(&statements);
            resolver.scope.visible.values().flatten().copied().collect()
        });
        (self.scope.visible, self.place) = (visible, place);
        self.imports.reading.pop();
        exports.sort_unstable();
        self.imports.exports.insert(identity, Some((source, exports.clone())));
        Ok(exports)
    }

    /// What messages call the file `name` beside the one that holds `span`.
    fn beside(&self, span: Span, name: &str) -> String {
        Path::new(&*self.program.sources[span.source].name)
            .with_file_name(name)
            .display()
            .to_string()
    }
}
