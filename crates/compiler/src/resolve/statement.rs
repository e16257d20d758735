use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_matrix::Sense;
use exacta_parser::ast::{self, Name, Section, StatementKind as Written};

use super::placement::{Place, misplaced};
use super::scope::Meaning;
use super::{Needs, Resolver, Role};
use crate::program::{
    Bound, Declaration, EVERY_PHASE, Expr, ExprKind, Family, FamilyId, Function, Given, OptionRule,
    Pattern, Phase, Reference, Rule, RuleId, Statement, StatementKind as Kind, Unit,
};

/// What declares a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    Param,
    Let,
    Loop,
    /// A function whose parameters start at this slot.
    Parameter(usize),
}

impl Resolver<'_> {
    /// Statements that no `for` or `if` holds become units of the program, and the others are returned.
    pub(super) fn block(&mut self, statements: &[ast::Statement]) -> Vec<Statement> {
        let mut resolved = Vec::new();
        for statement in statements {
            if self.blocks > 0 {
                self.statement(statement, &mut resolved);
                continue;
            }
            let ((), needs) = self.tracked(|resolver| resolver.statement(statement, &mut resolved));
            let families = std::mem::take(&mut self.unit_families);
            let shapes_model = std::mem::take(&mut self.unit_shapes_model);
            for statement in resolved.drain(..) {
                let own = if let Kind::Declare(declared) = &statement.kind {
                    vec![declared.items.family]
                } else {
                    families.clone()
                };
                let (varies, needs_solution) = (needs.varying_param, needs.solution);
                self.program.units.push(Unit {
                    statement,
                    varies,
                    needs_solution,
                    families: own,
                    shapes_model,
                });
            }
        }
        resolved
    }

    fn inner_block(&mut self, statements: &[ast::Statement]) -> Vec<Statement> {
        self.blocks += 1;
        let resolved = self.scoped(|resolver| resolver.block(statements));
        self.blocks -= 1;
        resolved
    }

    fn statement(&mut self, statement: &ast::Statement, out: &mut Vec<Statement>) {
        let span = statement.span;
        self.scope.statement = span;
        let error = misplaced(statement, self.place, self.blocks > 0);
        let is_misplaced = error.is_some();
        self.program.diagnostics.extend(error);
        let here =
            if self.place == Place::In(Section::Show) { Phase::Show } else { Phase::Build } as u8;
        // A let inside a block runs whenever that block does.
        let defining =
            if self.blocks > 0 && here == Phase::Build as u8 { EVERY_PHASE } else { here };
        let of_blocks = |blocks: &[&[Statement]]| {
            let phases = blocks
                .iter()
                .copied()
                .flatten()
                .map(|inner| inner.phases)
                .filter(|&phases| phases != EVERY_PHASE);
            phases.reduce(|a, b| a | b).unwrap_or(here)
        };
        let mut put = |kind, phases| out.push(Statement { kind, span, phases });
        match &statement.kind {
            Written::Param(name, default) => put(self.param(name, default), here),
            Written::Let(pattern, value) => {
                let (value, needs) = self.tracked(|resolver| resolver.expr(value));
                put(Kind::Let(self.pattern(pattern, Binder::Let, needs), value), defining);
            }
            Written::Function(name, parameters, body) => self.function(name, parameters, body),
            Written::For(clauses, body) => {
                let (clauses, body) =
                    self.scoped(|resolver| (resolver.clauses(clauses), resolver.inner_block(body)));
                let phases = of_blocks(&[&body]);
                put(Kind::For(clauses, body), phases);
            }
            Written::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.expr(condition), self.inner_block(then), self.inner_block(otherwise));
                let phases = of_blocks(&[&then, &otherwise]);
                put(Kind::If(condition, then, otherwise), phases);
            }
            Written::Assert(condition, message) => {
                put(
                    Kind::Assert(
                        self.expr(condition),
                        message.as_ref().map(|message| self.expr(message)),
                    ),
                    here,
                );
            }
            Written::Use(_) if is_misplaced => self.scope.is_incomplete = true,
            Written::Use(path) => self.import(path),
            Written::Section(section, body) => {
                let place = std::mem::replace(&mut self.place, Place::In(*section));
                let mut body = self.scoped(|resolver| resolver.block(body));
                self.place = place;
                out.append(&mut body);
            }
            Written::Declare { primary, items, bounds } => {
                self.declare(*primary, items, bounds)
                    .into_iter()
                    .for_each(|kind| put(kind, Phase::Build as u8));
            }
            // It may have been meant to declare its names.
            Written::Option { .. } if is_misplaced => self.scope.is_incomplete = true,
            Written::Option { label, entries, cost } => {
                put(self.option(label.as_ref(), entries, cost.as_ref(), span), here)
            }
            Written::Clue { require, targets } => {
                targets.iter().for_each(|target| {
                    put(
                        Kind::Clue { require: *require, target: self.expr(target) },
                        Phase::Clues as u8,
                    )
                });
            }
            Written::Objective { maximize } => {
                (self.unit_shapes_model, self.uses_costs) = (true, true);
                put(
                    Kind::Objective(if *maximize { Sense::Maximize } else { Sense::Minimize }),
                    here,
                );
            }
            Written::Symmetry(mappings) => {
                let mappings = mappings.iter().filter_map(|(from, to)| self.mapping(from, to));
                put(Kind::Symmetry(mappings.collect()), Phase::Symmetry as u8);
            }
            Written::Check(condition) => put(Kind::Check(self.expr(condition)), Phase::Check as u8),
            Written::Distinct(labels) => {
                self.unit_shapes_model = true;
                let families = labels
                    .iter()
                    .filter_map(|label| self.label_family(&label.text, label.span, "`distinct`"));
                families.for_each(|family| put(Kind::Distinct(family), here));
            }
            Written::Print(value) => put(Kind::Print(self.expr(value)), Phase::Show as u8),
            Written::Draw { value, cells } => put(
                Kind::Draw { value: self.expr(value), cells: self.expr(cells) },
                Phase::Show as u8,
            ),
            Written::Note { value, cells } => put(
                Kind::Note { value: self.expr(value), cells: self.expr(cells) },
                Phase::Show as u8,
            ),
            Written::Fill { cells, value } => {
                put(
                    Kind::Fill {
                        cells: self.expr(cells),
                        value: value.as_ref().map(|value| self.expr(value)),
                    },
                    Phase::Show as u8,
                );
            }
        }
    }

    fn param(&mut self, name: &Name, default: &ast::Expr) -> Kind {
        let (default, mut needs) = self.tracked(|resolver| resolver.expr(default));
        let given = match self.params.values.iter().rfind(|(given, _)| *given == name.text) {
            _ if self.params.varying.as_ref() == Some(&name.text) => Given::Varying,
            Some((_, text)) => Given::Text(text.clone()),
            None => Given::Nothing,
        };
        needs.varying_param |= matches!(given, Given::Varying);
        self.needs.add(needs);
        Kind::Param { slot: self.variable(name, Binder::Param, needs), default, given }
    }

    pub(super) fn pattern(
        &mut self,
        pattern: &ast::Pattern,
        binder: Binder,
        needs: Needs,
    ) -> Pattern {
        match pattern {
            ast::Pattern::Name(name) => Pattern::Slot(self.variable(name, binder, needs)),
            ast::Pattern::Tuple(parts, span) => Pattern::Tuple(
                parts.iter().map(|part| self.pattern(part, binder, needs)).collect(),
                *span,
            ),
        }
    }

    fn variable(&mut self, name: &Name, binder: Binder, mut needs: Needs) -> usize {
        let slot = self.program.slot_names.len();
        self.program.slot_names.push(name.text.clone());
        let hidden = self.scope.find(&name.text).map(|id| &self.scope.symbols[id].meaning);
        let may_hide = match (binder, hidden) {
            (Binder::Parameter(first), Some(Meaning::Variable(slot))) => *slot < first,
            _ => matches!(binder, Binder::Parameter(_)),
        };
        self.program.diagnostics.extend(self.scope.clash(name).filter(|_| !may_hide));
        if self.repeats {
            needs.local = needs.local.min(slot);
        }
        let unused = matches!(binder, Binder::Param | Binder::Let) && self.place != Place::Library;
        let role = match binder {
            Binder::Param => Role::Param,
            Binder::Let => Role::Constant,
            Binder::Loop => Role::LoopVariable,
            Binder::Parameter(_) => Role::Parameter,
        };
        self.scope.add(name.clone(), role, Meaning::Variable(slot), needs, unused);
        slot
    }

    fn function(&mut self, name: &Name, parameters: &[ast::Pattern], body: &ast::Expr) {
        self.program.diagnostics.extend(self.scope.clash(name));
        let first = self.program.slot_names.len();
        let keyword = |pattern: &ast::Pattern| {
            if let ast::Pattern::Name(name) = pattern { name.text.clone() } else { "(…)".into() }
        };
        let meaning = Meaning::Function(
            self.program.functions.len(),
            parameters.iter().map(keyword).collect(),
        );
        // Until its needs are known, a call of it from its own body counts as never the same.
        let unknown = Needs { local: 0, ..Needs::NOTHING };
        let symbol = self.scope.add(name.clone(), Role::Function, meaning, unknown, true);
        let ((parameters, named, body), needs) = self.tracked(|resolver| {
            resolver.scoped_to(name.span.to(body.span), |resolver| {
                resolver.repeats = true;
                let parameters = parameters.iter().map(|pattern| {
                    resolver.pattern(pattern, Binder::Parameter(first), Needs::NOTHING)
                });
                (
                    parameters.collect(),
                    first..resolver.program.slot_names.len(),
                    resolver.expr(body),
                )
            })
        });
        let symbol = &mut self.scope.symbols[symbol];
        let recursive = !std::mem::replace(&mut symbol.unused, self.place != Place::Library);
        symbol.needs = if self.repeats { needs } else { Needs { local: usize::MAX, ..needs } };
        let slots = first..self.program.slot_names.len();
        self.program.functions.push(Function { parameters, body, named, slots, recursive });
    }

    fn declare(&mut self, primary: bool, items: &[ast::Expr], bounds: &[ast::Bound]) -> Vec<Kind> {
        let twice = |sets: fn(&&ast::Bound) -> bool| bounds.iter().filter(sets).nth(1);
        let problem =
            match (bounds.first(), twice(|bound| bound.sets_min).or(twice(|bound| bound.sets_max)))
            {
                (Some(bound), _) if !primary => Some((
                    bound,
                    "a secondary item cannot have bounds",
                    "declare it `primary` with these bounds",
                )),
                (Some(bound), _) if items.len() > 1 => Some((
                    bound,
                    "these bounds could be meant for the last item or for all",
                    "give each bounded name a `primary` statement of its own",
                )),
                (_, Some(bound)) => Some((
                    bound,
                    "this item has that bound already",
                    "write `exactly n`, or `at least a at most b`",
                )),
                _ => None,
            };
        if let Some((bound, message, help)) = problem {
            self.report(
                Diagnostic::new(Code::BadBounds, message).label(bound.span, "here").help(help),
            );
        }
        let declaration = |item: &ast::Expr| {
            let items = self.new_reference(item, false)?;
            let bound = |bound: &ast::Bound| Bound {
                sets_min: bound.sets_min,
                sets_max: bound.sets_max,
                value: self.expr(&bound.value),
            };
            let bounds = bounds.iter().filter(|_| problem.is_none()).map(bound).collect();
            Some(Kind::Declare(Declaration {
                rule: self.rule(item.span, Some(items.family)),
                items,
                primary,
                bounds,
            }))
        };
        items.iter().filter_map(declaration).collect()
    }

    fn option(
        &mut self,
        label: Option<&ast::Expr>,
        entries: &[ast::Expr],
        cost: Option<&ast::Expr>,
        span: Span,
    ) -> Kind {
        self.first_cost = self.first_cost.or(cost.map(|cost| cost.span));
        let label = label.and_then(|label| self.new_reference(label, true));
        let first_entry = self.program.entry_spans.len();
        self.program.entry_spans.extend(entries.iter().map(|entry| entry.span));
        let rule = self.rule(span, label.as_ref().map(|label| label.family));
        Kind::Option(OptionRule {
            rule,
            label,
            entries: self.exprs(entries),
            cost: cost.map(|cost| self.expr(cost)),
            first_entry,
        })
    }

    fn rule(&mut self, span: Span, family: Option<FamilyId>) -> RuleId {
        self.unit_shapes_model = true;
        self.unit_families.extend(family);
        let makes_options = family.is_none_or(|family| self.program.families[family].is_label);
        self.program.rules.push(Rule { span, family, makes_options });
        self.program.rules.len() as RuleId - 1
    }

    /// `name` or `name[…]` where it declares items or labels an option.
    fn new_reference(&mut self, written: &ast::Expr, is_label: bool) -> Option<Reference> {
        let (head, subscripts) = match &written.kind {
            ast::ExprKind::Index(head, subscripts) => (&**head, self.exprs(subscripts)),
            _ => (written, Vec::<Expr>::new()),
        };
        let ast::ExprKind::Name(text) = &head.kind else {
            let what = if is_label { "a label" } else { "an item" };
            let error = Diagnostic::new(
                Code::Syntax,
                format!("{what} is a name, with any subscripts in one `[…]`"),
            );
            self.report(
                error
                    .label(written.span, format!("expected {what}"))
                    .help("write it like `name`, `name[1]` or `name[r, c]`"),
            );
            self.scope.is_incomplete = true;
            return None;
        };
        let name = Name { text: text.clone(), span: head.span };
        let family =
            match self.scope.mention(text, head.span).map(|id| &self.scope.symbols[id].meaning) {
                Some(&Meaning::Family(family))
                    if self.program.families[family].is_label == is_label =>
                {
                    family
                }
                Some(_) => {
                    self.program.diagnostics.extend(self.scope.clash(&name));
                    return None;
                }
                None => {
                    let family = self.program.families.len();
                    self.program.families.push(Family {
                        name: text.clone(),
                        span: head.span,
                        is_label,
                    });
                    let role = if is_label { Role::Label } else { Role::Items };
                    self.scope.add(name, role, Meaning::Family(family), Needs::NOTHING, false);
                    family
                }
            };
        Some(Reference { family, subscripts, span: written.span })
    }

    pub(super) fn broken(&mut self, error: Diagnostic) -> ExprKind {
        self.report(error);
        ExprKind::Broken
    }
}
