//! Turns the syntax tree into a [`Program`]: binds names, checks where statements stand, and finds
//! out what each depends on. It goes on after an error, so that all are reported together.

mod calls;
mod expression;
mod imports;
mod outline;
mod placement;
mod scope;
mod statement;
mod symmetry;

use std::sync::Arc;

use exacta_diagnostic::{Code, Diagnostic, Report, Source, Sources, Span, closest};

use self::imports::Imports;
pub use self::outline::{Definition, Outline, Role};
use self::placement::Place;
use self::scope::Scope;
use crate::Params;
use crate::files::Files;
use crate::program::{FamilyId, Program, Slot};

/// What a value depends on, besides constants.
#[derive(Clone, Copy)]
struct Needs {
    varying_param: bool,
    solution: bool,
    /// The first slot that it reads among those that a loop or a call sets.
    local: Slot,
}

impl Needs {
    const NOTHING: Self = Self { varying_param: false, solution: false, local: Slot::MAX };

    fn add(&mut self, other: Self) {
        self.varying_param |= other.varying_param;
        self.solution |= other.solution;
        self.local = self.local.min(other.local);
    }
}

struct Resolver<'a> {
    program: Program,
    params: &'a Params,
    scope: Scope,
    imports: Imports,
    place: Place,
    /// The `for` and `if` blocks around the statement.
    blocks: usize,
    /// Whether a loop or a function is around it.
    repeats: bool,
    /// Collected from whatever is being resolved.
    needs: Needs,
    unit_families: Vec<FamilyId>,
    unit_shapes_model: bool,
    first_cost: Option<Span>,
    uses_costs: bool,
}

pub fn resolve(source: Source, files: Arc<dyn Files>, params: &Params) -> Result<Program, Report> {
    let Resolver { mut program, scope, .. } = Resolver::run(source, files, params)?;
    scope.finish(&mut program.diagnostics);
    Ok(program)
}

impl<'a> Resolver<'a> {
    fn run(source: Source, files: Arc<dyn Files>, params: &'a Params) -> Result<Self, Report> {
        let mut sources = Sources::default();
        let id = sources.add(source);
        let statements = match exacta_parser::parse(id, &sources[id].text) {
            Ok(statements) => statements,
            Err(diagnostics) => return Err(Report { sources, diagnostics }),
        };
        let mut resolver = Self {
            program: Program {
                sources,
                files,
                diagnostics: Vec::new(),
                units: Vec::new(),
                functions: Vec::new(),
                families: Vec::new(),
                rules: Vec::new(),
                slot_names: Vec::new(),
                caches: Vec::new(),
                entry_spans: Vec::new(),
            },
            params,
            scope: Scope::default(),
            imports: Imports::default(),
            place: Place::Top,
            blocks: 0,
            repeats: false,
            needs: Needs::NOTHING,
            unit_families: Vec::new(),
            unit_shapes_model: false,
            first_cost: None,
            uses_costs: false,
        };
        if statements.is_empty() {
            let warning = Diagnostic::new(
                Code::EmptyFile,
                format!("{} has no statements", resolver.program.sources[id].name),
            );
            resolver.report(warning.help("its only solution is the empty one"));
        }
        resolver.block(&statements);
        resolver.check_params();
        if let Some(cost) = resolver.first_cost.filter(|_| !resolver.uses_costs) {
            let warning =
                Diagnostic::new(Code::Unused, "nothing uses the costs").label(cost, "a cost");
            resolver.report(warning.help(
                "add `minimize cost` or `maximize cost`; without one, all solutions are alike",
            ));
        }
        Ok(resolver)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.program.diagnostics.push(diagnostic);
    }

    /// Resolves something, and gives what it needs apart from its own variables.
    fn tracked<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> (T, Needs) {
        let first_own = self.program.slot_names.len();
        let outer = std::mem::replace(&mut self.needs, Needs::NOTHING);
        let resolved = resolve(self);
        if self.needs.local >= first_own {
            self.needs.local = Slot::MAX;
        }
        let needs = self.needs;
        self.needs.add(outer);
        (resolved, needs)
    }

    /// The names declared inside are forgotten afterwards.
    fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, repeats) = (self.scope.mark(), self.repeats);
        let resolved = resolve(self);
        self.scope.leave(mark);
        self.repeats = repeats;
        resolved
    }

    /// Likewise for the names that only this piece of an expression or a statement sees.
    fn scoped_to<T>(&mut self, span: Span, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.within.replace(span);
        let resolved = self.scoped(resolve);
        self.scope.within = outer;
        resolved
    }

    fn check_params(&mut self) {
        let declared: Vec<String> = self.scope.names(Role::Param).map(String::from).collect();
        let given = self.params.values.iter().map(|(name, _)| name).chain(&self.params.varying);
        for name in given.filter(|name| !declared.contains(name)) {
            let help = match closest(name, &declared) {
                Some(near) => format!("did you mean `{near}`?"),
                None if declared.is_empty() => format!("declare it with `param {name} = …`"),
                None => format!("its params are `{}`", declared.join("`, `")),
            };
            self.report(
                Diagnostic::new(Code::BadParam, format!("the spec has no param `{name}`"))
                    .help(help),
            );
        }
    }
}
