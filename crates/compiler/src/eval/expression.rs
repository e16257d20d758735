use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_parser::ast::Operator;

use super::{Failed, Machine, Outcome, Round};
use crate::builtins::{Builtin, Call};
use crate::limits::MAX_RECURSION;
use crate::program::{Expr, ExprKind as Kind, Function};
use crate::value::{Collector, MapCollector, Value, range, within_size};

/// Binds `$name` to a reference to an expression's value, without copying a variable or a constant.
macro_rules! borrow {
    ($name:ident = $machine:ident, $expr:expr) => {
        let evaluated;
        let $name = match &$expr.kind {
            $crate::program::ExprKind::Slot(slot)
                if !matches!($machine.slots[*slot], Value::Unset) =>
            {
                &$machine.slots[*slot]
            }
            $crate::program::ExprKind::Constant(value) => value,
            _ => {
                evaluated = $machine.compound($expr)?;
                &evaluated
            }
        };
    };
}
pub(super) use borrow;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.kind {
            Kind::Slot(slot) if !matches!(self.slots[*slot], Value::Unset) => {
                Ok(self.slots[*slot].clone())
            }
            _ => self.compound(expr),
        }
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, expr: &Expr) -> Outcome<bool> {
        if let Kind::InCharacters { slot, characters, negated, .. } = expr.kind
            && let Value::Char(code @ ..128) = self.slots[slot]
        {
            return Ok((characters >> code & 1 == 1) != negated);
        }
        let truth = self.eval(expr)?.boolean();
        self.at(truth, expr.span)
    }

    /// Each case is a function of its own, which keeps this frame small.
    #[inline(never)]
    pub(super) fn compound(&mut self, expr: &Expr) -> Outcome<Value> {
        self.budget.steps += 2;
        match &expr.kind {
            Kind::Slot(_) | Kind::Broken => Err(Failed),
            Kind::Constant(value) => Ok(value.clone()),
            Kind::Once(cache, inner) => self.once(*cache, inner),
            Kind::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Kind::Comparison(first, rest) => self.comparison(first, rest).map(Value::from),
            Kind::InCharacters { general, .. } => self.compound(general),
            Kind::InRange(parts, negated) => {
                self.in_range(parts).map(|inside| (inside != *negated).into())
            }
            Kind::Tuple(parts) => self.tuple(parts, expr.span),
            Kind::Index(parts) => self.index(parts, expr.span),
            Kind::Call(function, arguments) => {
                self.call(&self.program.functions[*function], arguments, expr.span)
            }
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, expr.span),
            Kind::Label(label) => self.labelled(label),
            _ => self.rare(expr),
        }
    }

    #[inline(never)]
    fn rare(&mut self, expr: &Expr) -> Outcome<Value> {
        let span = expr.span;
        let made = match &expr.kind {
            Kind::Not(operand) => return Ok((!self.truth(operand)?).into()),
            Kind::Logic(settles, operands) => {
                for operand in operands {
                    if self.truth(operand)? == *settles {
                        return Ok((*settles).into());
                    }
                }
                return Ok((!settles).into());
            }
            Kind::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                return self.eval(&parts[branch]);
            }
            Kind::Negate(operand) => self.eval(operand)?.negate(),
            Kind::Template(parts) => return self.template(parts, span),
            Kind::List(members) => self.with_values(members, |machine, base| {
                Ok(Value::list(machine.memory.stack.drain(base..)))
            })?,
            Kind::Map(pairs) => {
                let mut map = MapCollector::default();
                pairs.iter().try_for_each(|pair| self.insert(&mut map, pair))?;
                map.finish()
            }
            Kind::ListFor(member, clauses) => {
                let mut list = Collector::default();
                self.each::<false>(clauses, &mut |machine: &mut Self| {
                    list.expect(|| machine.memory.rounds.last().map_or(0, |round| round.length));
                    let pushed = list.push(machine.eval(member)?);
                    machine.at(pushed, span)
                })?;
                list.list()
            }
            Kind::MapFor(pair, clauses) => {
                let mut map = MapCollector::default();
                self.each::<false>(clauses, &mut |machine: &mut Self| {
                    machine.insert(&mut map, pair)
                })?;
                map.finish()
            }
            Kind::TotalCost => return self.total_cost(span),
            Kind::Chosen(family) => return self.chosen(*family, span),
            Kind::ColorOf(arguments) => return self.color_of(arguments, span),
            _ => return self.items_value(expr),
        };
        self.at(made, span)
    }

    #[inline(never)]
    fn once(&mut self, cache: usize, inner: &Expr) -> Outcome<Value> {
        if matches!(self.memory.caches[cache], Value::Unset) {
            self.memory.caches[cache] = self.eval(inner)?;
        }
        Ok(self.memory.caches[cache].clone())
    }

    #[inline(never)]
    fn arithmetic(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Outcome<Value> {
        let mut left = self.eval(first)?;
        for (index, (operator, operand)) in rest.iter().enumerate() {
            borrow!(right = self, operand);
            let steps = right.size();
            left = left.apply(*operator, right).map_err(|fault| {
                let before = rest[..index].last().map_or(first, |(_, before)| before);
                self.fail_between(fault, [first.span.to(before.span), operand.span])
            })?;
            if let Value::Shared(_) = left {
                self.charge(left.size() + if *operator == Operator::Union { steps } else { 0 })?;
            }
        }
        self.budget.steps += rest.len() as u64;
        Ok(left)
    }

    #[inline(never)]
    fn comparison(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Outcome<bool> {
        let (mut left, mut left_span) = (self.eval(first)?, first.span);
        for (index, (operator, operand)) in rest.iter().enumerate() {
            borrow!(right = self, operand);
            let (holds, steps) = (left.test(*operator, right), left.size() + right.search_cost());
            if index + 1 < rest.len() {
                left = right.clone();
            }
            self.budget.steps += steps as u64;
            if !holds.map_err(|fault| self.fail_between(fault, [left_span, operand.span]))? {
                return Ok(false);
            }
            left_span = operand.span;
        }
        Ok(true)
    }

    #[inline(never)]
    fn in_range(&mut self, [value, first, last]: &[Expr; 3]) -> Outcome<bool> {
        let (tested, (first, length)) = (self.eval(value)?, self.range(first, last)?);
        self.at(tested.compare(&Value::Int(first)), value.span.to(last.span))?;
        Ok(
            matches!(tested, Value::Int(number) if number >= first && number.abs_diff(first) < length),
        )
    }

    /// The first number of a range, and its length.
    pub(super) fn range(&mut self, first: &Expr, last: &Expr) -> Outcome<(i64, u64)> {
        range(&self.eval(first)?, &self.eval(last)?)
            .map_err(|fault| self.fail_between(fault, [first.span, last.span]))
    }

    /// Puts the values on the stack from `base` on while `then` runs.
    #[inline(always)]
    pub(super) fn with_values<T>(
        &mut self,
        exprs: &[Expr],
        then: impl FnOnce(&mut Self, usize) -> Outcome<T>,
    ) -> Outcome<T> {
        let base = self.memory.stack.len();
        for expr in exprs {
            let value = self.eval(expr)?;
            self.memory.stack.push(value);
        }
        self.budget.steps += exprs.len() as u64;
        let outcome = then(self, base);
        self.memory.stack.truncate(base);
        outcome
    }

    #[inline(never)]
    pub(super) fn tuple(&mut self, parts: &[Expr], span: Span) -> Outcome<Value> {
        let tuple = match parts {
            [a, b] => Value::tuple(&[self.eval(a)?, self.eval(b)?]),
            _ => self.with_values(parts, |machine, base| {
                Ok(Value::tuple(&machine.memory.stack[base..]))
            })?,
        };
        self.at(tuple, span)
    }

    #[inline(never)]
    fn index(&mut self, parts: &[Expr; 2], span: Span) -> Outcome<Value> {
        let key = self.eval(&parts[1])?;
        borrow!(whole = self, &parts[0]);
        let (part, steps) = (
            whole.index(&key),
            key.size() + if whole.as_text().is_some() { whole.size() } else { 0 },
        );
        self.budget.steps += steps as u64;
        self.among(part, parts, span)
    }

    fn insert(&mut self, map: &mut MapCollector, (key, value): &(Expr, Expr)) -> Outcome<()> {
        let (key_value, value) = (self.eval(key)?, self.eval(value)?);
        self.budget.steps += 10 + key_value.size() as u64;
        self.at(map.insert(key_value, value), key.span)
    }

    fn template(&mut self, parts: &[Expr], span: Span) -> Outcome<Value> {
        let mut text = String::new();
        for part in parts {
            self.eval(part)?.write_plain(&*self.model, &mut text);
            self.at(within_size(text.len() as f64), span)?;
        }
        self.charge(text.len())?;
        Ok(text.as_str().into())
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], span: Span) -> Outcome<Value> {
        self.with_values(arguments, |machine, base| {
            let values = &machine.memory.stack[base..];
            let mut call = Call {
                arguments: values,
                files: &*machine.program.files,
                naming: &*machine.model,
                warning: None,
            };
            let result = (builtin.run)(&mut call);
            let read = if builtin.signature == "len(xs)" {
                0
            } else {
                values.iter().map(Value::size).sum()
            };
            if let Some(warning) = call.warning {
                machine.among::<()>(Err(warning), arguments, span).ok();
            }
            let value = machine.among(result, arguments, span)?;
            machine.charge(10 + read + value.size())?;
            Ok(value)
        })
    }

    #[inline(never)]
    fn call(&mut self, function: &Function, arguments: &[Expr], span: Span) -> Outcome<Value> {
        /// A call may nest expressions as deep as the parser allows before the next one.
        const STACK_NEEDED: usize = 512 << 10;
        const STACK_ADDED: usize = 16 << 20;
        self.with_values(arguments, |machine, base| {
            let saved = if function.recursive { function.slots.clone() } else { 0..0 };
            machine.charge(8 + saved.len())?;
            if machine.calls == MAX_RECURSION {
                let error = Diagnostic::new(
                    Code::Limit,
                    format!("functions call each other more than {MAX_RECURSION} deep"),
                );
                return Err(machine.record(
                    error
                        .label(span, "this call")
                        .help("a function that calls itself needs an `if` that ends it"),
                ));
            }
            machine.memory.stack.extend_from_slice(&machine.slots[saved.clone()]);
            let bound = function.parameters.iter().enumerate().try_for_each(|(index, pattern)| {
                let argument = std::mem::take(&mut machine.memory.stack[base + index]);
                machine.bind(pattern, &argument)
            });
            machine.memory.rounds.push(Round {
                slots: function.named.clone(),
                done: 0,
                length: 1,
                call: Some(span),
            });
            machine.calls += 1;
            let result = bound.and_then(|()| {
                stacker::maybe_grow(STACK_NEEDED, STACK_ADDED, || machine.eval(&function.body))
            });
            machine.calls -= 1;
            machine.memory.rounds.pop();
            machine.slots[saved.clone()].swap_with_slice(
                &mut machine.memory.stack[base + arguments.len()..][..saved.len()],
            );
            result
        })
    }
}
