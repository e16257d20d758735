//! Which statement may stand where.

use exacta_diagnostic::{Code, Diagnostic};
use exacta_parser::ast::{ExprKind, Section, Statement, StatementKind as Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Top,
    In(Section),
    /// The top of a file that is read with `use`.
    Library,
}

/// The error for a statement that is in the wrong place. `nested` is inside a `for` or an `if`.
pub fn misplaced(statement: &Statement, place: Place, nested: bool) -> Option<Diagnostic> {
    const ITEMS: Place = Place::In(Section::Items);
    const OPTIONS: Place = Place::In(Section::Options);
    const SHOW: Place = Place::In(Section::Show);
    let outside = "move it out of the block; is a `}` missing above?";
    let (message, help) = match (&statement.kind, place) {
        (
            Kind::Let(..) | Kind::Function(..) | Kind::Assert(..) | Kind::For(..) | Kind::If(..),
            _,
        ) => return None,
        (Kind::Use(_), Place::Top | Place::Library) | (Kind::Param(..), Place::Top) if !nested => {
            return None;
        }
        (Kind::Use(_), _) => ("`use` belongs at the top of a file", outside),
        (_, Place::Library) => (
            "a file that is read with `use` holds only `let`, `assert` and `use`",
            "move this into the spec",
        ),
        (Kind::Param(..), _) => {
            ("a param belongs at the top of the spec", "move it out of the block, or write `let`")
        }
        (Kind::Declare { .. }, ITEMS) | (Kind::Option { .. }, OPTIONS) => return None,
        (Kind::Declare { .. }, _) => {
            ("items are declared in an `items` block", "put this inside `items { … }`")
        }
        (Kind::Option { label: None, entries, .. }, _)
            if matches!(entries[0].kind, ExprKind::Color(_)) =>
        {
            (
                "a name gets its value with `let`",
                "write `let name = value`; values never change afterwards",
            )
        }
        (Kind::Option { .. }, ITEMS) => (
            "these items are neither primary nor secondary",
            "start the line with `primary` or `secondary`",
        ),
        (Kind::Option { .. }, SHOW) => {
            ("a value alone shows nothing", "start the line with `print`, `draw` or `fill`")
        }
        (Kind::Option { .. }, _) => (
            "this is not a statement",
            "an option belongs inside `options { … }`; anything else starts with a keyword such as `let`",
        ),
        (Kind::Print(_) | Kind::Draw { .. } | Kind::Note { .. } | Kind::Fill { .. }, SHOW) => {
            return None;
        }
        (Kind::Print(_) | Kind::Draw { .. } | Kind::Note { .. } | Kind::Fill { .. }, _) => (
            "this belongs in a `show` block",
            "put it inside `show { … }`, which runs for each solution",
        ),
        (Kind::Clue { .. }, OPTIONS) | (_, Place::Top) => return None,
        (Kind::Section(..), _) => ("this block cannot stand inside another section", outside),
        _ => ("this belongs at the top of the spec", outside),
    };
    Some(Diagnostic::new(Code::Misplaced, message).label(statement.span, "here").help(help))
}
