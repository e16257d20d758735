//! Makes options.

use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_matrix::{BuildError, Color, Entry, ItemId, NO_COLOR, Names, OptionId, Sense};

use super::items::two_places;
use super::{Failed, Machine, Memory, Outcome, Stage};
use crate::fault::Fault;
use crate::model::Draft;
use crate::program::{Expr, ExprKind, OptionRule, Phase, Reference};
use crate::value::{Body, Value};

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn option(&mut self, rule: &OptionRule, span: Span) -> Outcome<()> {
        self.memory.entries.clear();
        self.memory.entry_ends.clear();
        let mut outcome = Ok(());
        for (site, entry) in (rule.first_entry..).zip(&rule.entries) {
            let before = self.memory.entries.len();
            outcome = outcome.and(self.push_entries(entry));
            self.memory.entry_ends.push(self.memory.entries.len());
            *self.model.draft().entry_uses[site].get_or_insert(false) |=
                self.memory.entries.len() > before;
        }
        let subscripts =
            rule.label.as_ref().map_or(Ok(Value::Unset), |label| self.label_subscripts(label))?;
        let cost = rule.cost.as_ref().map_or(Ok(0), |cost| self.cost(cost))?;
        outcome?;

        let draft = self.model.draft();
        let option = match draft.builder.add_option(&self.memory.entries) {
            Ok(option) => option,
            Err(error) => return Err(self.bad_option(error, rule, span)),
        };
        draft.builder.price_last(cost);
        let family = rule.label.as_ref().map(|label| label.family);
        if let (Err(first), Some(label)) =
            (draft.model.options.add(rule.rule, family, subscripts), &rule.label)
        {
            return Err(self.duplicate_label(first, label));
        }
        if self.watched.as_ref().is_some_and(|(watched, _)| *watched == option) {
            (self.watched, self.stopped) = (Some((option, self.loop_values())), true);
            return Err(Failed);
        }
        Ok(())
    }

    #[inline(never)]
    fn cost(&mut self, cost: &Expr) -> Outcome<i64> {
        let number = self.eval(cost)?.int();
        self.at(number, cost.span)
    }

    pub(super) fn set_objective(&mut self, sense: Sense, span: Span) -> Outcome<()> {
        let Some((_, first)) = self.model.draft().model.objective.replace((sense, span)) else {
            return Ok(());
        };
        let error = two_places(
            Diagnostic::new(Code::Misplaced, "a spec has only one `minimize` or `maximize`"),
            span,
            first,
        );
        Err(self.record(
            error.help("to rank by two things, multiply the more important cost by a large number"),
        ))
    }

    #[inline(always)]
    fn label_subscripts(&mut self, label: &Reference) -> Outcome<Value> {
        let subscripts = match &label.subscripts[..] {
            [only] => self.eval(only)?,
            several => self.tuple(several, label.span)?,
        };
        self.budget.steps += 10 + subscripts.size() as u64;
        Ok(subscripts)
    }

    /// The option that has this label.
    #[inline(never)]
    pub(super) fn labelled(&mut self, label: &Reference) -> Outcome<Value> {
        self.spread_key(&label.subscripts)?;
        match self.model.options.find(label.family, &self.memory.key) {
            Some(option) => Ok(Value::Label(option.into())),
            None => Err(self.unknown_member(label)),
        }
    }

    /// Items that are written in place go to the option without becoming values.
    #[inline(always)]
    fn push_entries(&mut self, expr: &Expr) -> Outcome<()> {
        match &expr.kind {
            ExprKind::Items(items) => self.push_items(items).map(drop),
            ExprKind::Colored(parts) => {
                let base = self.memory.entries.len();
                let (color, _) = self.push_uncolored(parts)?;
                self.color_from(base, &color, expr.span)
            }
            _ => {
                let value = self.eval(expr)?;
                self.charge(value.size())?;
                self.push_value(&value, expr.span)
            }
        }
    }

    fn push_value(&mut self, value: &Value, span: Span) -> Outcome<()> {
        match (value, value.body()) {
            (&Value::Item(item), _) => self.memory.entries.push(Entry::plain(item as ItemId)),
            (_, Some(Body::Weighted(entry))) => self.memory.entries.push(*entry),
            (_, Some(Body::Colored(item, color))) => {
                self.memory.entries.push(Entry::plain(*item));
                self.color_from(self.memory.entries.len() - 1, color, span)?;
            }
            (_, Some(Body::List(values) | Body::Set(values))) => {
                values.iter().try_for_each(|value| self.push_value(value, span))?
            }
            _ => {
                let help = match value.as_tuple() {
                    Some(parts) if matches!(parts.first(), Some(Value::Item(_))) => {
                        "several entries go in square brackets"
                    }
                    _ => {
                        "an entry is a declared item, such as `cell[r, c]`; a label comes first and ends with `:`"
                    }
                };
                return Err(self.fail(Fault::expected("an item", value).help(help), span));
            }
        }
        Ok(())
    }

    /// Gives a colour to the entries from `base` on.
    fn color_from(&mut self, base: usize, value: &Value, span: Span) -> Outcome<()> {
        let Draft { model, first_colors, .. } = self.model.draft();
        let index = model
            .colors
            .get_index_of(value)
            .unwrap_or_else(|| model.colors.insert_full(value.clone()).0);
        self.budget.steps += 5 + value.size() as u64;
        first_colors.resize(model.items.rules.len(), (NO_COLOR, span));
        for entry in &mut self.memory.entries[base..] {
            *entry = Entry::colored(entry.item, index as Color + 1);
            let first = &mut first_colors[entry.item as usize];
            if first.0 == NO_COLOR {
                *first = (entry.color(), span);
            } else if first.0 != entry.color() && model.color_value(first.0).compare(value).is_err()
            {
                let message = format!(
                    "`{}` gets colours of different kinds, which could never agree",
                    model.item(entry.item)
                );
                let error = Diagnostic::new(Code::BadColor, message)
                    .label(span, value.described())
                    .label(first.1, model.color_value(first.0).described());
                return Err(self.record(error.help("convert one with `int(…)` or `text(…)`")));
            }
        }
        Ok(())
    }

    #[cold]
    fn bad_option(&mut self, error: BuildError, rule: &OptionRule, span: Span) -> Failed {
        let written = |position| {
            rule.entries[self.memory.entry_ends.partition_point(|&end| end <= position)].span
        };
        let item = |position: usize| self.memory.entries[position].item;
        let error = match error {
            BuildError::Repeated { first, second } => {
                let error = Diagnostic::new(
                    Code::RepeatedEntry,
                    format!("this option has `{}` twice", self.model.item(item(first))),
                );
                two_places(error, written(second), written(first))
                    .help("leave this case out with an `if`, or drop the repeat with `set(…)`")
            }
            BuildError::ColoredPrimary { position } => Diagnostic::new(
                Code::ColoredPrimary,
                format!(
                    "the primary item `{}` cannot have a colour",
                    self.model.item(item(position))
                ),
            )
            .label(written(position), "coloured here")
            .label(self.model.declaration(item(position)).span, "declared primary")
            .help("declare it `secondary`"),
            BuildError::WeightedSecondary { position } => Diagnostic::new(
                Code::BadWeight,
                format!(
                    "the secondary item `{}` cannot have a weight",
                    self.model.item(item(position))
                ),
            )
            .label(written(position), "weighted here")
            .label(self.model.declaration(item(position)).span, "declared secondary")
            .help("declare it `primary … at most n`"),
            BuildError::NoPrimary => {
                let error = Diagnostic::new(Code::NoPrimary, "this option has no primary item");
                match self.memory.entries.first() {
                    None => error.label(span, "no items at all").help("leave this case out with an `if`"),
                    Some(entry) => error
                        .label(span, "only secondary items")
                        .label(self.model.declaration(entry.item).span, "declared secondary")
                        .help("to make the option a free choice, declare one of its items `primary … at most 1`"),
                }
            }
            other => return self.refuse(other.to_string()),
        };
        self.record(error)
    }

    #[cold]
    fn duplicate_label(&mut self, first: OptionId, label: &Reference) -> Failed {
        let error = Diagnostic::new(
            Code::DuplicateLabel,
            format!("two options have the label `{}`", self.model.option(first)),
        );
        let first_span = self.model.rule_of(first).span;
        let mut error = two_places(
            error,
            label.span,
            if first_span.start == label.span.start { label.span } else { first_span },
        );
        if self.watched.is_none() && self.memory.mistakes.is_new(label.span, Code::DuplicateLabel) {
            error.notes.extend(self.replay(first).map(|values| format!("first {values}")));
        }
        self.record(
            error.help(
                "put every variable that tells the options apart into the label's subscripts",
            ),
        )
    }

    /// The loop values that made an earlier option. Keeping them for all would double the memory.
    fn replay(&self, option: OptionId) -> Option<String> {
        let mut draft = Draft::new(&self.model.program);
        let mut memory = Memory::new(self.program);
        memory.vary(self.program, &self.memory.given);
        let mut machine =
            Machine::new(self.program, Stage::Building(&mut draft), &mut memory, Phase::Build, &[]);
        machine.watched = Some((option, None));
        machine.run(&self.program.units);
        machine.watched.take()?.1
    }
}
