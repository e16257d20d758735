//! The one namespace of params, lets, loop variables, items and labels.

use exacta_diagnostic::{Code, Diagnostic, Span, closest, plural};
use exacta_parser::ast::Name;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Needs, Role};
use crate::builtins::{Builtin, SOLUTION_WORDS};
use crate::program::{FamilyId, Slot};

#[derive(Clone)]
pub enum Meaning {
    Variable(Slot),
    /// With the names of those parameters that are not tuples.
    Function(usize, Vec<String>),
    Family(FamilyId),
}

pub struct Symbol {
    pub name: Name,
    pub meaning: Meaning,
    pub needs: Needs,
    /// Set for a param or a let until something uses it.
    pub unused: bool,
    pub role: Role,
    pub statement: Span,
    pub within: Option<Span>,
}

/// What a file sees, by name. The last symbol of a name hides the others.
pub type Visible = FxHashMap<String, Vec<usize>>;

#[derive(Default)]
pub struct Scope {
    pub symbols: Vec<Symbol>,
    pub visible: Visible,
    /// The visible symbols that end with their block, oldest first.
    open: Vec<usize>,
    /// An error for each name that was not found, and how often it was used.
    unknown: IndexMap<String, (Diagnostic, usize)>,
    /// Set when some declarations could not be read.
    pub is_incomplete: bool,
    /// Each use of a symbol.
    pub mentions: Vec<(Span, usize)>,
    /// Where symbols are being declared, as a [`Definition`](super::Definition) tells it.
    pub statement: Span,
    pub within: Option<Span>,
}

impl Scope {
    pub fn mark(&self) -> usize {
        self.open.len()
    }

    pub fn leave(&mut self, mark: usize) {
        for id in self.open.drain(mark..) {
            self.visible
                .entry(self.symbols[id].name.text.clone())
                .or_default()
                .retain(|&other| other != id);
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.visible.get(name)?.last().copied()
    }

    /// Finds a name that is used at `span`.
    pub fn mention(&mut self, name: &str, span: Span) -> Option<usize> {
        self.find(name).inspect(|&id| self.mentions.push((span, id)))
    }

    /// Adds a symbol that hides any other of its name.
    pub fn add(
        &mut self,
        name: Name,
        role: Role,
        meaning: Meaning,
        needs: Needs,
        unused: bool,
    ) -> usize {
        let (statement, within) = (self.statement, self.within);
        self.symbols.push(Symbol { name, meaning, needs, unused, role, statement, within });
        self.reveal(self.symbols.len() - 1);
        self.symbols.len() - 1
    }

    pub fn reveal(&mut self, id: usize) {
        let Symbol { name, meaning, .. } = &self.symbols[id];
        if name.text != "_" {
            self.visible.entry(name.text.clone()).or_default().push(id);
        }
        if !matches!(meaning, Meaning::Family(_)) {
            self.open.push(id);
        }
    }

    /// The error for declaring `name`, if it is taken.
    pub fn clash(&self, name: &Name) -> Option<Diagnostic> {
        let first = &self.symbols[self.find(&name.text)?].name;
        let error = Diagnostic::new(
            Code::DuplicateName,
            format!("the name `{}` is already in use", name.text),
        )
        .label(name.span, "declared again")
        .label(first.span, "first declared here");
        Some(error.help("choose another name: params, lets, loop variables, items and labels all need their own"))
    }

    /// Every name ever declared in this role.
    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        self.symbols
            .iter()
            .filter(move |symbol| symbol.role == role)
            .map(|symbol| &*symbol.name.text)
    }

    pub fn unknown(&mut self, name: &str, span: Span) {
        const MOST_SUGGESTIONS: usize = 100;
        if let Some((_, uses)) = self.unknown.get_mut(name) {
            *uses += 1;
            return;
        }
        let in_scope = self
            .symbols
            .iter()
            .rev()
            .map(|symbol| &*symbol.name.text)
            .filter(|name| self.find(name).is_some());
        let built_in = Builtin::all()
            .map(|builtin| -> &str { builtin.name() })
            .chain(SOLUTION_WORDS.map(|(name, ..)| name))
            .chain(["true", "false"]);
        let may_suggest = habit(name).is_none() && self.unknown.len() < MOST_SUGGESTIONS;
        let near = may_suggest.then(|| closest(name, in_scope.chain(built_in))).flatten();
        let help =
            habit(name).map(String::from).or(near.map(|near| format!("did you mean `{near}`?")));
        let help = help.unwrap_or_else(|| format!("declare it first: a value with `let`, an item with `primary` or `secondary`; as text it is \"{name}\""));
        let mut error = Diagnostic::new(Code::UnknownName, format!("`{name}` is not declared"))
            .label(span, "unknown name");
        // The slip may as well be in the declaration.
        if let Some(id) = near.and_then(|near| self.find(near)) {
            error = error.label(self.symbols[id].name.span, "a name like it");
        }
        self.unknown.insert(name.into(), (error.help(help), 1));
    }

    /// Adds what is only known at the end of the spec.
    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) {
        let mut declared = FxHashMap::<&str, Vec<Span>>::default();
        self.symbols.iter().for_each(|symbol| {
            declared.entry(&symbol.name.text).or_default().push(symbol.name.span)
        });
        for (name, (mut error, uses)) in self.unknown.into_iter().filter(|_| !self.is_incomplete) {
            let used = error.labels[0].span;
            let mut places = declared.get(&*name).into_iter().flatten().copied();
            if let Some(place) = places.clone().rfind(|&place| place < used) {
                error = error.label(place, "this one ends with its block or loop");
            } else if let Some(place) = places.next() {
                error = error.label(place, "declared here, after its use");
            }
            if uses > 1 {
                error = error.note(format!("it is used {}", plural(uses, "time")));
            }
            diagnostics.push(error);
        }
        for Symbol { name, .. } in
            self.symbols.iter().filter(|symbol| symbol.unused && !symbol.name.text.starts_with('_'))
        {
            let warning = Diagnostic::new(Code::Unused, format!("nothing uses `{}`", name.text))
                .label(name.span, "declared here");
            diagnostics.push(warning.help(format!(
                "a rule may be missing; if not, remove it or call it `_{}`",
                name.text
            )));
        }
    }
}

/// Advice for a name from another language.
fn habit(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "a range is written `1..n`, and includes both ends",
        "str" => "write `text(…)`",
        "sorted" => "write `sort(…)`",
        "reversed" => "write `reverse(…)`",
        "product" => "write `cartesian(…)` for tuples, or `prod(…)` to multiply",
        "card" | "length" => "write `len(…)`",
        "forall" => "write `all([… for x in xs])`, or a `for` loop",
        "exists" => "write `any([… for x in xs])`",
        "alldifferent" | "all_different" => {
            "give each value a secondary item: two options cannot both have it"
        }
        "cost" => {
            "`cost` follows an option's last entry, on its line; a solution's is `total_cost`"
        }
        "colour" => "write `color(…)`",
        "neighbours" => "write `neighbors(…)`",
        _ => return None,
    })
}
