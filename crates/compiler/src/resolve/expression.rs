use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_parser::ast::{self, ExprKind as Written, Operator};

use super::scope::Meaning;
use super::statement::Binder;
use super::{Needs, Place, Resolver};
use crate::builtins::Builtin;
use crate::program::{Clause, Expr, ExprKind as Kind, FamilyId, Pattern, Reference, Slot, Source};
use crate::value::Value;

impl Resolver<'_> {
    pub(super) fn exprs(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Expr {
        let (kind, needs) = self.tracked(|resolver| resolver.kind(expr));
        let resolved = Expr { kind, span: expr.span };
        let runs_often = self.repeats || self.place == Place::In(ast::Section::Show);
        let is_cheap = matches!(
            resolved.kind,
            Kind::Slot(_) | Kind::Constant(_) | Kind::Broken | Kind::Items(_) | Kind::Colored(_)
        );
        if !runs_often || is_cheap || needs.solution || needs.local != Slot::MAX {
            return resolved;
        }
        self.program.caches.push(needs.varying_param);
        Expr {
            kind: Kind::Once(self.program.caches.len() - 1, Box::new(resolved)),
            span: expr.span,
        }
    }

    fn kind(&mut self, expr: &ast::Expr) -> Kind {
        match &expr.kind {
            Written::Integer(number) => Kind::Constant(Value::Int(*number)),
            Written::Boolean(truth) => Kind::Constant((*truth).into()),
            Written::Text(text) => Kind::Constant(text.as_str().into()),
            Written::Template(parts) => Kind::Template(self.exprs(parts)),
            Written::Name(name) => self.name(name, expr.span),
            Written::Tuple(parts) => Kind::Tuple(self.exprs(parts)),
            Written::List(members) => Kind::List(self.exprs(members)),
            Written::Map(pairs) => Kind::Map(
                pairs.iter().map(|(key, value)| (self.expr(key), self.expr(value))).collect(),
            ),
            Written::ListFor(member, clauses) => self.scoped_to(expr.span, |resolver| {
                let clauses = resolver.clauses(clauses);
                Kind::ListFor(Box::new(resolver.expr(member)), clauses)
            }),
            Written::MapFor(pair, clauses) => self.scoped_to(expr.span, |resolver| {
                let clauses = resolver.clauses(clauses);
                Kind::MapFor(Box::new((resolver.expr(&pair.0), resolver.expr(&pair.1))), clauses)
            }),
            Written::Not(operand) => Kind::Not(Box::new(self.expr(operand))),
            Written::Negate(operand) => Kind::Negate(Box::new(self.expr(operand))),
            Written::Chain(first, rest) => {
                let (first, operator) = (self.expr(first), rest[0].0);
                let rest = rest.iter().map(|(operator, operand)| (*operator, self.expr(operand)));
                match operator {
                    Operator::Or | Operator::And => Kind::Logic(
                        operator == Operator::Or,
                        [first].into_iter().chain(rest.map(|(_, operand)| operand)).collect(),
                    ),
                    _ if operator.is_comparison() => comparison(first, rest.collect(), expr.span),
                    _ => Kind::Arithmetic(Box::new(first), rest.collect()),
                }
            }
            Written::If(parts) => Kind::If(Box::new(parts.each_ref().map(|part| self.expr(part)))),
            Written::Call(name, arguments) => self.call(name, arguments, expr.span),
            Written::Index(head, subscripts) => self.index(head, subscripts, expr.span),
            Written::Color(parts) => {
                Kind::Colored(Box::new(parts.each_ref().map(|part| self.expr(part))))
            }
        }
    }

    /// What a name means, which counts as a use of it.
    pub(super) fn meaning(&mut self, name: &str, span: Span) -> Option<Meaning> {
        let id = self.scope.mention(name, span)?;
        let symbol = &mut self.scope.symbols[id];
        symbol.unused = false;
        self.needs.add(symbol.needs);
        Some(symbol.meaning.clone())
    }

    fn name(&mut self, name: &str, span: Span) -> Kind {
        match (self.meaning(name, span), Builtin::all().find(|builtin| builtin.name() == name)) {
            (Some(Meaning::Variable(slot)), _) => Kind::Slot(slot),
            (Some(Meaning::Family(family)), _) => {
                self.reference(Reference { family, subscripts: Vec::new(), span })
            }
            (None, Some(builtin)) if builtin.is_constant() => Kind::Builtin(builtin, Vec::new()),
            (Some(Meaning::Function(..)), _) | (None, Some(_)) => {
                let error = Diagnostic::new(
                    Code::BadCall,
                    format!("`{name}` is a function, and not a value"),
                );
                self.broken(error.label(span, "not called").help(format!(
                    "call it with parentheses, as in `{name}(…)`, or declare a `{name}` of your own"
                )))
            }
            (None, None) if name == "total_cost" => {
                (self.needs.solution, self.uses_costs) = (true, true);
                Kind::TotalCost
            }
            (None, None) => {
                self.scope.unknown(name, span);
                Kind::Broken
            }
        }
    }

    fn reference(&self, reference: Reference) -> Kind {
        if self.program.families[reference.family].is_label {
            Kind::Label(reference)
        } else {
            Kind::Items(reference)
        }
    }

    fn index(&mut self, head: &ast::Expr, subscripts: &[ast::Expr], span: Span) -> Kind {
        let (resolved, mut subscripts) = (self.kind(head), self.exprs(subscripts));
        match resolved {
            Kind::Items(bare) | Kind::Label(bare) if matches!(head.kind, Written::Name(_)) => {
                self.reference(Reference { family: bare.family, subscripts, span })
            }
            kind => {
                let key = match &subscripts[..] {
                    [first, .., last] => {
                        Expr { span: first.span.to(last.span), kind: Kind::Tuple(subscripts) }
                    }
                    _ => subscripts.remove(0),
                };
                Kind::Index(Box::new([Expr { kind, span: head.span }, key]))
            }
        }
    }

    /// The family of labels that `user` needs.
    pub(super) fn label_family(&mut self, name: &str, span: Span, user: &str) -> Option<FamilyId> {
        match self.meaning(name, span) {
            Some(Meaning::Family(family)) if self.program.families[family].is_label => {
                return Some(family);
            }
            Some(_) => self.report(not_a_label(user, span)),
            None => self.scope.unknown(name, span),
        }
        None
    }

    /// Declares the variables of the clauses in the current scope.
    pub(super) fn clauses(&mut self, written: &[ast::Clause]) -> Vec<Clause> {
        let mut clauses = Vec::<Clause>::new();
        for clause in written {
            match clause {
                ast::Clause::Filter(condition) => {
                    let condition = self.expr(condition);
                    clauses
                        .last_mut()
                        .expect("the grammar starts with a loop")
                        .filters
                        .push(condition);
                }
                ast::Clause::Each(pattern, source) => {
                    let source = self.expr(source);
                    self.repeats = true;
                    let first = self.program.slot_names.len();
                    let pattern = self.pattern(pattern, Binder::Loop, Needs::NOTHING);
                    let (source, patterns) = streamed(source, pattern);
                    clauses.push(Clause {
                        source,
                        patterns,
                        filters: Vec::new(),
                        slots: first..self.program.slot_names.len(),
                    });
                }
            }
        }
        clauses
    }
}

/// The ends of a range that is written in place. Such a range need never become a list.
fn range_ends(expr: Expr) -> Result<[Expr; 2], Expr> {
    let is_range = |kind: &Kind| matches!(kind, Kind::Arithmetic(_, rest) if matches!(rest[..], [(Operator::Range, _)]));
    let ranges = is_range(&expr.kind);
    match expr.kind {
        Kind::Once(_, inner) if is_range(&inner.kind) => range_ends(*inner),
        Kind::Arithmetic(first, mut rest) if ranges => Ok([*first, rest.remove(0).1]),
        _ => Err(expr),
    }
}

/// Picks the tests of membership that need no search.
fn comparison(first: Expr, mut rest: Vec<(Operator, Expr)>, span: Span) -> Kind {
    let [(operator @ (Operator::In | Operator::NotIn), _)] = rest[..] else {
        return Kind::Comparison(Box::new(first), rest);
    };
    let negated = operator == Operator::NotIn;
    let whole = match range_ends(rest.remove(0).1) {
        Ok([low, high]) => return Kind::InRange(Box::new([first, low, high]), negated),
        Err(whole) => whole,
    };
    let bits =
        |text: &str| text.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << byte);
    let shortcut = match (&first.kind, &whole.kind) {
        (&Kind::Slot(slot), Kind::Constant(value)) => {
            value.as_text().map(|text| (slot, bits(&text)))
        }
        _ => None,
    };
    let kind = Kind::Comparison(Box::new(first), vec![(operator, whole)]);
    match shortcut {
        Some((slot, characters)) => {
            Kind::InCharacters { slot, characters, negated, general: Box::new(Expr { kind, span }) }
        }
        None => kind,
    }
}

/// Picks the sources that a loop can walk without making a list.
fn streamed(source: Expr, pattern: Pattern) -> (Source, Vec<Pattern>) {
    match (range_ends(source), pattern) {
        (Ok(ends), pattern) => (Source::Range(ends), vec![pattern]),
        (Err(Expr { kind: Kind::Builtin(zip, lists), .. }), Pattern::Tuple(parts, _))
            if zip.name() == "zip" && parts.len() == lists.len() =>
        {
            (Source::Zip(lists), parts)
        }
        (Err(Expr { kind: Kind::Chosen(family), span }), pattern) => {
            (Source::Chosen(family, span), vec![pattern])
        }
        (Err(source), pattern) => (Source::Members(source), vec![pattern]),
    }
}

pub(super) fn not_a_label(user: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongKind, format!("{user} takes the name of a label"))
        .label(span, "not a label's name")
        .help(
            "a label stands before the `:` of an option, as `put` does in `put[r, c]: cell[r, c]`",
        )
}
