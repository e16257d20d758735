//! `require` and `forbid`.

use exacta_diagnostic::{Code, Diagnostic, Span};
use exacta_matrix::{Clue, Color, Entry, ItemId, Names, OptionId};
use itertools::Itertools;

use super::{Failed, Machine, Outcome};
use crate::fault::Fault;
use crate::program::Expr;
use crate::value::{Body, Value};

impl Machine<'_> {
    pub(super) fn clue(&mut self, require: bool, target: &Expr, span: Span) -> Outcome<()> {
        let value = self.eval(target)?;
        self.charge(20 * value.size())?;
        self.add_clues(require, &value, target.span, span)
    }

    fn add_clues(
        &mut self,
        require: bool,
        value: &Value,
        target: Span,
        statement: Span,
    ) -> Outcome<()> {
        let clue = match (value, value.body()) {
            (&Value::Label(option), _) if require => Clue::Require(option as OptionId),
            (&Value::Label(option), _) => Clue::Forbid(option as OptionId),
            (_, Some(Body::Colored(item, color))) => {
                let color = self.given_color(*item, color, target)?;
                if require {
                    Clue::RequireColor(*item, color)
                } else {
                    Clue::ForbidColor(*item, color)
                }
            }
            (_, Some(Body::List(values) | Body::Set(values))) => {
                return values
                    .iter()
                    .try_for_each(|value| self.add_clues(require, value, target, statement));
            }
            _ => {
                let fault = Fault::new(
                    Code::BadClue,
                    format!(
                        "a clue names an option or a colour, and this is {}",
                        value.described()
                    ),
                );
                let help = "write an option's label, like `put[1, 2]`, or `item = colour`; a condition goes after `assert` or `check`";
                return Err(self.fail(fault.help(help), target));
            }
        };
        self.memory.clues.push(clue);
        self.memory.clue_spans.push(statement);
        Ok(())
    }

    /// The number of a colour that some option gives the item.
    fn given_color(&mut self, item: ItemId, value: &Value, span: Span) -> Outcome<Color> {
        let (model, entries) = (&*self.model, self.model.colored_entries());
        let color = model.colors.get_index_of(value).map(|index| index as Color + 1);
        if let Some(color) = color.filter(|&color| entries.contains(&Entry::colored(item, color))) {
            return Ok(color);
        } else if model.is_broken {
            return Err(Failed);
        }
        let message = format!("no option gives `{}` the colour {value}", model.item(item));
        let mut error = Diagnostic::new(Code::BadClue, message).label(span, "cannot be met");
        if self.memory.mistakes.is_new(span, Code::BadClue) {
            let colors = entries
                .iter()
                .filter(|entry| entry.item == item)
                .map(|entry| model.color_value(entry.color()).clone());
            error = error.label(model.declaration(item).span, "declared here").help(
                match Value::list(colors.sorted()) {
                    Ok(colors) if colors.size() > 1 => format!("its colours are {colors}"),
                    _ => "no option colours it at all".into(),
                },
            );
        }
        Err(self.record(error))
    }
}
