//! The vocabulary of `show` and `check`.

use exacta_diagnostic::{Code, Span};
use exacta_matrix::{ItemId, NO_COLOR, Names, OptionId};
use exacta_picture::{CanvasError, Glyph, MAX_CELLS};

use super::{Machine, Outcome, Stage};
use crate::fault::{Fallible, Fault};
use crate::limits::MAX_PRINTED;
use crate::model::Model;
use crate::program::{Expr, FamilyId, Phase};
use crate::value::{Collector, Value, overflow};

impl<'a> Machine<'a> {
    /// The model, if there is a solution to ask about.
    fn solved(&mut self, span: Span) -> Outcome<&'a Model> {
        if let (&Stage::Built(model), Phase::Check | Phase::Show) = (&self.model, self.phase) {
            return Ok(model);
        }
        let fault = Fault::new(Code::Misplaced, "there is no solution to look at yet")
            .label("needs a solution");
        Err(self.fail(fault.help("use it in `show` or `check`; to name it for them, make it a function: `let name() = …`"), span))
    }

    /// Gives `then` the subscripts of all options, and the family's chosen ones in their order.
    #[inline(always)]
    pub(super) fn with_chosen<T>(
        &mut self,
        family: FamilyId,
        span: Span,
        then: impl FnOnce(&mut Self, &[Value], &[OptionId]) -> Outcome<T>,
    ) -> Outcome<T> {
        let model = self.solved(span)?;
        let mut chosen = std::mem::take(&mut self.memory.chosen);
        chosen.clear();
        chosen.extend(
            self.solution.iter().filter(|&&option| model.rule_of(option).family == Some(family)),
        );
        let subscripts = &model.options.subscripts;
        if !model.options.is_ordered(family) {
            chosen.sort_unstable_by_key(|&option| &subscripts[option as usize]);
        }
        self.budget.steps += self.solution.len() as u64;
        let outcome = then(self, subscripts, &chosen);
        self.memory.chosen = chosen;
        outcome
    }

    pub(super) fn chosen(&mut self, family: FamilyId, span: Span) -> Outcome<Value> {
        self.with_chosen(family, span, |machine, subscripts, chosen| {
            let list =
                Collector::of(chosen.iter().map(|&option| subscripts[option as usize].clone()));
            machine.at(list.and_then(Collector::list), span)
        })
    }

    pub(super) fn total_cost(&mut self, span: Span) -> Outcome<Value> {
        let total = self.solved(span)?.problem.total_cost(self.solution);
        self.at(i64::try_from(total).map(Value::Int).map_err(|_| overflow("the total cost")), span)
    }

    pub(super) fn color_of(&mut self, arguments: &[Expr], span: Span) -> Outcome<Value> {
        let model = self.solved(span)?;
        let item = match self.eval(&arguments[0])? {
            Value::Item(item) if !model.problem.item(item as ItemId).is_primary() => item as ItemId,
            Value::Item(_) => {
                let fault = Fault::new(Code::ColoredPrimary, "a primary item has no colour")
                    .help("`chosen(label)` lists the options that were chosen");
                return Err(self.fail(fault, arguments[0].span));
            }
            other => return Err(self.fail(Fault::expected("one item", &other), arguments[0].span)),
        };
        let colors = &mut self.memory.colors;
        if colors.is_empty() {
            colors.resize(model.problem.items().len(), NO_COLOR);
            let entries = self.solution.iter().flat_map(|&option| model.problem.option(option));
            entries.for_each(|entry| colors[entry.item as usize] = entry.color());
        }
        match colors[item as usize] {
            NO_COLOR => match self.eval(&arguments[1])? {
                Value::Unset => {
                    let fault = Fault::new(
                        Code::BadValue,
                        format!("`{}` has no colour in this solution", model.item(item)),
                    );
                    Err(self.fail(
                        fault.help("give a value for that case: `color(item, default)`"),
                        span,
                    ))
                }
                default => Ok(default),
            },
            color => Ok(model.color_value(color).clone()),
        }
    }

    /// Leaves the text of a value in `memory.text`.
    fn render(&mut self, value: &Value) {
        self.memory.text.clear();
        value.write_plain(&*self.model, &mut self.memory.text);
        self.budget.steps += self.memory.text.len() as u64;
    }

    pub(super) fn print(&mut self, expr: &Expr) -> Outcome<()> {
        let value = self.eval(expr)?;
        self.render(&value);
        self.memory.page.print(&self.memory.text);
        if self.memory.page.printed() > MAX_PRINTED {
            return Err(self.refuse(format!(
                "`show` may print at most {} MB for one solution",
                MAX_PRINTED >> 20
            )));
        }
        Ok(())
    }

    pub(super) fn note(&mut self, value: &Expr, cells: &Expr) -> Outcome<()> {
        let (value, targets) = (self.eval(value)?, self.eval(cells)?);
        self.render(&value);
        self.charge(targets.size() * (10 + self.memory.text.len()))?;
        let memory = &mut *self.memory;
        let noted =
            targets.as_many().unwrap_or(std::slice::from_ref(&targets)).iter().try_for_each(
                |target| {
                    let (grid, cell) = target.cell()?;
                    memory
                        .page
                        .canvas
                        .note(grid, cell, &memory.text)
                        .map_err(|error| unpaintable(error, target))
                },
            );
        self.at(noted, cells.span)
    }

    /// `draw` and `fill`.
    #[inline(never)]
    pub(super) fn paint(
        &mut self,
        cells: &Expr,
        value: Option<&Expr>,
        is_region: bool,
    ) -> Outcome<()> {
        let glyph = match value.map(|value| self.eval(value)).transpose()? {
            None => Glyph::NONE,
            Some(Value::Char(code @ 32..127)) => Glyph::from_ascii(code as u8),
            Some(Value::Int(digit @ 0..10)) => Glyph::from_ascii(b'0' + digit as u8),
            Some(value) => {
                self.render(&value);
                self.memory.page.canvas.glyph(&self.memory.text)
            }
        };
        let value = self.eval(cells)?;
        let targets = value.as_many().unwrap_or(std::slice::from_ref(&value));
        let canvas = &mut self.memory.page.canvas;
        let region = if is_region { canvas.new_region(glyph) } else { 0 };
        let paint = |target: &Value| -> Fallible<()> {
            let (grid, cell) = target.cell()?;
            canvas.paint(grid, cell, glyph, region).map_err(|error| unpaintable(error, target))
        };
        let painted = targets.iter().try_for_each(paint);
        self.budget.steps += targets.len() as u64;
        self.at(painted, cells.span)
    }
}

#[cold]
fn unpaintable(error: CanvasError, cell: &Value) -> Fault {
    match error {
        CanvasError::TooLarge => Fault::new(
            Code::Limit,
            format!(
                "with the cell {cell}, the picture would span more than {MAX_CELLS} characters"
            ),
        )
        .help("draw the cells nearer together, or use `print`"),
        CanvasError::NoCorner => {
            Fault::new(Code::BadValue, "only a square has room for a note").help("use `draw`")
        }
        CanvasError::MixedGrids => Fault::new(
            Code::BadValue,
            format!("the cell {cell} is on another grid than those drawn before"),
        )
        .help("one picture has one kind of cell"),
    }
}
