//! Declares items, and finds the items that an expression names.

use exacta_diagnostic::{Code, Diagnostic, Span, closest, plural};
use exacta_matrix::{BuildError, Entry, Item, ItemId, MAX_ITEMS, Names, UNBOUNDED};
use itertools::Itertools;

use super::expression::borrow;
use super::{Failed, Machine, Outcome};
use crate::fault::Fault;
use crate::model::{Members, spread, spread_all};
use crate::program::{Declaration, Expr, ExprKind, Reference};
use crate::value::{Body, Collector, Kind, Value};

#[inline(always)]
fn is_collection(value: &Value) -> bool {
    matches!(value.body(), Some(Body::List(_) | Body::Set(_) | Body::Map(_)))
}

impl Machine<'_> {
    pub(super) fn declare(&mut self, declaration: &Declaration) -> Outcome<()> {
        let Declaration { rule, items, .. } = declaration;
        let item = self.bounded(declaration)?;
        let add = |machine: &mut Self| {
            let subscripts = if let [only] = &machine.memory.key[..] {
                Ok(only.clone())
            } else {
                Value::tuple(&machine.memory.key)
            };
            let subscripts = machine.at(subscripts, items.span)?;
            let draft = machine.model.draft();
            if let Err(error) = draft.builder.add_item(item) {
                return Err(machine.refuse(error.to_string()));
            }
            draft.model.items.add(*rule, Some(items.family), subscripts).map_err(|first| {
                let message = format!("the item `{}` is declared twice", machine.model.item(first));
                let error = Diagnostic::new(Code::DuplicateItem, message)
                    .help("declare each item once; `set(…)` drops repeated members");
                machine.record(two_places(error, items.span, machine.model.declaration(first).span))
            })
        };
        self.expand(items, add).map(drop)
    }

    fn bounded(&mut self, declaration: &Declaration) -> Outcome<Item> {
        let Some(last) = declaration.bounds.last() else {
            return Ok(if declaration.primary { Item::ONCE } else { Item::Secondary });
        };
        let (mut min, mut max) = (0, UNBOUNDED);
        for bound in &declaration.bounds {
            let times = self.eval(&bound.value)?.int().and_then(|times| {
                u64::try_from(times).map_err(|_| {
                    Fault::new(Code::BadBounds, format!("an item cannot be covered {times} times"))
                        .help("a bound is at least 0")
                })
            });
            let times = self.at(times, bound.value.span)?;
            (min, max) = (
                if bound.sets_min { times } else { min },
                if bound.sets_max { times } else { max },
            );
        }
        if min > max {
            let fault = Fault::new(Code::BadBounds, BuildError::EmptyBounds.to_string())
                .label(format!("at least {min}, at most {max}"));
            return Err(self.fail(
                fault.help("swap them, or raise the upper one"),
                declaration.bounds[0].value.span.to(last.value.span),
            ));
        }
        Ok(Item::Primary { min, max })
    }

    /// Runs `visit` with each key that the subscripts stand for, and says whether they expand.
    #[inline(always)]
    fn expand(
        &mut self,
        items: &Reference,
        mut visit: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<bool> {
        self.spread_key(&items.subscripts)?;
        if !self.memory.key.iter().any(is_collection) {
            return visit(self).map(|()| false);
        }
        let base = self.memory.stack.len();
        self.memory.stack.append(&mut self.memory.key);
        let outcome = self.combine(base, items.span, &mut visit);
        self.memory.stack.truncate(base);
        outcome.map(|()| true)
    }

    /// Makes the key from the subscripts.
    #[inline(always)]
    pub(super) fn spread_key(&mut self, subscripts: &[Expr]) -> Outcome<()> {
        // A subscript may itself look up an item, so the key is not in place meanwhile.
        let mut key = std::mem::take(&mut self.memory.key);
        key.clear();
        for subscript in subscripts {
            borrow!(value = self, subscript);
            spread(value, &mut key);
        }
        self.budget.steps += 4 + key.len() as u64;
        self.memory.key = key;
        Ok(())
    }

    /// Visits every combination of the parts on the stack from `base` on, the last changing fastest.
    fn combine(
        &mut self,
        base: usize,
        span: Span,
        visit: &mut impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let lengths = self.memory.stack[base..].iter().filter_map(Value::as_many).map(<[_]>::len);
        let count = lengths.fold(1, usize::saturating_mul);
        if count > MAX_ITEMS {
            let fault =
                Fault::new(Code::Limit, format!("a problem may have at most {MAX_ITEMS} items"));
            return Err(self.fail(
                fault.label(format!("this stands for {count}")).help("use smaller ranges"),
                span,
            ));
        }
        let mut outcome = Ok(());
        for index in 0..count {
            let memory = &mut *self.memory;
            memory.key.clear();
            let (mut rest, mut block) = (index, count);
            for part in &memory.stack[base..] {
                let Some(members) = part.as_many() else {
                    memory.key.push(part.clone());
                    continue;
                };
                block = if block == members.len() { 1 } else { block / members.len() };
                let position = if block == 1 { rest } else { rest / block };
                rest -= position * block;
                spread(&members[position], &mut memory.key);
            }
            if let Some(inner) = memory.key.iter().find(|part| is_collection(part)) {
                let fault = nested(inner);
                return Err(self.fail(fault, span));
            }
            self.charge(4 + self.memory.key.len())?;
            outcome = outcome.and(visit(self));
            if self.stopped {
                break;
            }
        }
        outcome
    }

    /// Pushes the items on the entries, and says whether the subscripts expand.
    #[inline(always)]
    pub(super) fn push_items(&mut self, items: &Reference) -> Outcome<bool> {
        self.expand(items, |machine| {
            match machine.model.items.find(items.family, &machine.memory.key) {
                Some(item) => {
                    machine.memory.entries.push(Entry::plain(item));
                    Ok(())
                }
                None => Err(machine.unknown_member(items)),
            }
        })
    }

    /// Pushes the items of `item = colour` without their colour. Gives that, and whether they are a list.
    #[inline]
    pub(super) fn push_uncolored(&mut self, [items, color]: &[Expr; 2]) -> Outcome<(Value, bool)> {
        let color_value = self.eval(color)?;
        let expands = if let ExprKind::Items(items) = &items.kind {
            self.push_items(items)?
        } else {
            let value = self.eval(items)?;
            for member in value.as_many().unwrap_or(std::slice::from_ref(&value)) {
                let &Value::Item(item) = member else {
                    let fault = Fault::expected("an item", member)
                        .help("`=` gives a secondary item a colour; to compare, write `==`");
                    return Err(self.fail(fault, items.span));
                };
                self.memory.entries.push(Entry::plain(item as ItemId));
            }
            value.as_many().is_some()
        };
        if expands && matches!(color_value.kind(), Kind::List | Kind::Tuple) {
            let error = Diagnostic::new(
                Code::BadColor,
                "this would give every item the whole colour, and not one part each",
            )
            .label(color.span, color_value.described())
            .label(items.span, "several items");
            return Err(self.record(
                error.help("pair them up with `[item[i] = x for (i, x) in enumerate(xs)]`"),
            ));
        }
        Ok((color_value, expands))
    }

    /// Items, coloured or not, as a value: one, or a list where the subscripts expand.
    pub(super) fn items_value(&mut self, expr: &Expr) -> Outcome<Value> {
        let base = self.memory.entries.len();
        let (is_list, color) = match &expr.kind {
            ExprKind::Items(items) => (self.push_items(items)?, None),
            ExprKind::Colored(parts) => {
                let (color, expands) = self.push_uncolored(parts)?;
                (expands, Some(color))
            }
            _ => unreachable!("`compound` evaluates the other kinds"),
        };
        let mut values = self.memory.entries.drain(base..).map(|Entry { item, .. }| match &color {
            Some(color) => Value::colored(item, color.clone()),
            None => Ok(Value::Item(item.into())),
        });
        let value = match values.next() {
            Some(only) if !is_list => only,
            first => {
                Collector::try_of(first.into_iter().chain(&mut values)).and_then(Collector::list)
            }
        };
        drop(values);
        self.at(value, expr.span)
    }

    /// The error for a key that no item or label of the family has.
    #[cold]
    pub(super) fn unknown_member(&mut self, reference: &Reference) -> Failed {
        let family = &self.program.families[reference.family];
        if self.model.incomplete[reference.family] {
            return Failed;
        }
        let (code, members) = if family.is_label {
            (Code::BadClue, &self.model.options)
        } else {
            (Code::UnknownItem, &self.model.items)
        };
        let mut name = String::new();
        self.model.write_reference(reference.family, &self.memory.key, 100, &mut name);
        let message = if family.is_label {
            format!("no option has the label `{name}`")
        } else {
            format!("there is no item `{name}`")
        };
        let mut error = Diagnostic::new(code, message)
            .label(reference.span, if family.is_label { "no such option" } else { "not declared" });
        if self.memory.mistakes.is_new(reference.span, code) {
            let (nearest, help) = advice(members, reference, &self.memory.key);
            let declared = nearest.map_or(family.span, |id| {
                self.program.rules[members.rules[id as usize] as usize].span
            });
            let label = if family.is_label { "labels are made here" } else { "declared here" };
            error =
                error.label(if family.is_label { family.span } else { declared }, label).help(help);
        }
        self.record(error)
    }
}

/// A member of the family to point at, and how `key` differs from the members.
fn advice(members: &Members, reference: &Reference, key: &[Value]) -> (Option<u32>, String) {
    let key_of = |id: u32| {
        let mut key = Vec::new();
        spread_all(std::slice::from_ref(&members.subscripts[id as usize]), &mut key);
        key
    };
    let ids = || members.of_family(reference.family).iter().copied();
    let Some(first) = ids().min() else {
        return (None, "it has no members so far; is a range empty?".into());
    };
    let Some(alike) = ids().filter(|&id| key_of(id).len() == key.len()).min() else {
        return (
            Some(first),
            format!(
                "it has {}, and this has {}",
                plural(key_of(first).len(), "subscript"),
                key.len()
            ),
        );
    };
    for (position, part) in key.iter().enumerate() {
        let mut known: Vec<Value> =
            ids().filter_map(|id| key_of(id).get(position).cloned()).unique().collect();
        if known.contains(part) {
            continue;
        }
        known.sort();
        let which = if key.len() > 1 {
            format!("subscript {}", position + 1)
        } else {
            "the subscript".into()
        };
        let near = part.as_text().and_then(|typed| {
            closest(&typed, known.iter().filter_map(Value::as_text)).map(|near| Value::from(&*near))
        });
        let help = match (&known[..], near) {
            (_, Some(near)) => format!("did you mean {near}?"),
            ([first, ..], _) if first.kind() != part.kind() => format!(
                "{which} is {} like {first}, and not {}",
                first.kind().name(),
                part.kind().name()
            ),
            ([Value::Int(low), .., Value::Int(high)], _)
                if high.abs_diff(*low) < known.len() as u64 =>
            {
                format!(
                    "{which} goes from {low} to {high}; correct it, or leave this case out with an `if`"
                )
            }
            _ => format!(
                "{which} is one of {}",
                Value::list(known).map_or(String::new(), |known| known.to_string())
            ),
        };
        return (Some(alike), help);
    }
    (
        Some(alike),
        "each subscript occurs, but not this combination; leave it out with an `if`".into(),
    )
}

#[cold]
fn nested(inner: &Value) -> Fault {
    match inner.kind() {
        Kind::Map => Fault::new(Code::WrongKind, "a map cannot be an item's subscript").help("use its `keys(…)`, or one of its values"),
        kind => Fault::new(Code::WrongKind, format!("this subscript has {} inside a list or a set", kind.name()))
            .note(format!("the inner one is {inner}"))
            .help("`tuple(…)` makes the inner one a single subscript; `flatten(…)` gives an item for each of its members"),
    }
}

/// Labels a repeat and the first time, which one rule may both have made.
pub fn two_places(error: Diagnostic, again: Span, first: Span) -> Diagnostic {
    if again == first {
        error.label(again, "this makes it twice")
    } else {
        error.label(again, "again").label(first, "first here")
    }
}
