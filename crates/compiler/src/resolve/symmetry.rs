//! `symmetry` lines.

use exacta_diagnostic::{Code, Diagnostic};
use exacta_parser::ast::{self, ExprKind as Written, Name, Pattern};

use super::scope::Meaning;
use super::statement::Binder;
use super::{Needs, Resolver};
use crate::program::{Mapping, Subscript};

impl Resolver<'_> {
    pub(super) fn mapping(&mut self, from: &ast::Expr, to: &ast::Expr) -> Option<Mapping> {
        let (head, written) = match &from.kind {
            Written::Index(head, subscripts) => (&**head, &subscripts[..]),
            _ => (from, &[][..]),
        };
        let meaning = if let Written::Name(name) = &head.kind {
            Some((name, self.meaning(name, head.span)))
        } else {
            None
        };
        let family = match meaning {
            Some((_, Some(Meaning::Family(family)))) => family,
            Some((name, None)) => {
                self.scope.unknown(name, head.span);
                return None;
            }
            _ => {
                let error = Diagnostic::new(Code::BadSymmetry, "a symmetry maps items or labels")
                    .label(from.span, "neither");
                self.report(error.help("write it like `symmetry cell[r, c] -> cell[c, r]`"));
                return None;
            }
        };
        self.scoped_to(from.span.to(to.span), |resolver| {
            resolver.repeats = true;
            let (first, mut subscripts) = (resolver.program.slot_names.len(), Vec::new());
            resolver.subscripts(written, &mut subscripts);
            let slots = first..resolver.program.slot_names.len();
            Some(Mapping { family, subscripts, slots, span: from.span, image: resolver.expr(to) })
        })
    }

    fn subscripts(&mut self, written: &[ast::Expr], resolved: &mut Vec<Subscript>) {
        for subscript in written {
            match &subscript.kind {
                Written::Tuple(parts) => self.subscripts(parts, resolved),
                Written::Name(text) if self.scope.find(text).is_none() => {
                    let name = Pattern::Name(Name { text: text.clone(), span: subscript.span });
                    resolved.push(Subscript::Variable(self.pattern(
                        &name,
                        Binder::Loop,
                        Needs::NOTHING,
                    )));
                }
                _ => resolved.push(Subscript::Fixed(self.expr(subscript))),
            }
        }
    }
}
