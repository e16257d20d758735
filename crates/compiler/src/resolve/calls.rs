//! Matches the arguments of a call with the function's parameters.

use exacta_diagnostic::{Code, Diagnostic, Span, closest, plural};
use exacta_parser::ast::{self, Argument, Name};

use super::Resolver;
use super::expression::not_a_label;
use super::scope::Meaning;
use crate::builtins::Builtin;
use crate::program::{Expr, ExprKind as Kind};
use crate::value::Value;

struct Signature<'a> {
    text: &'a str,
    /// Each name, and whether it is required.
    parameters: Vec<(&'a str, bool)>,
    takes_more: bool,
}

impl Resolver<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Kind {
        let declared = self.scope.find(&name.text).map(|id| self.scope.symbols[id].name.span);
        let builtin = Builtin::all().find(|builtin| builtin.name() == name.text);
        let call = match (self.meaning(&name.text, name.span), builtin, name.text.as_str()) {
            (None, _, "chosen") => return self.chosen(arguments, span),
            (None, _, "color") => {
                self.needs.solution = true;
                let signature = Signature {
                    text: "color(item, default)",
                    parameters: vec![("item", true), ("default", false)],
                    takes_more: false,
                };
                self.arguments(&signature, arguments, span).map(Kind::ColorOf)
            }
            (Some(Meaning::Function(function, names)), ..) => {
                let text = format!("{}({})", name.text, names.join(", "));
                let signature = Signature {
                    text: &text,
                    parameters: names.iter().map(|name| (&**name, true)).collect(),
                    takes_more: false,
                };
                self.arguments(&signature, arguments, span)
                    .map(|arguments| Kind::Call(function, arguments))
            }
            (None, Some(builtin), _) if !builtin.is_constant() => {
                let signature = Signature {
                    text: builtin.signature,
                    parameters: builtin.parameters().collect(),
                    takes_more: builtin.takes_more(),
                };
                self.arguments(&signature, arguments, span)
                    .map(|arguments| Kind::Builtin(builtin, arguments))
            }
            (None, None, _) => {
                self.scope.unknown(&name.text, name.span);
                arguments.iter().for_each(|argument| drop(self.expr(&argument.value)));
                Ok(Kind::Broken)
            }
            (_, builtin, text) => {
                let mut error =
                    Diagnostic::new(Code::BadCall, format!("`{text}` is not a function"))
                        .label(span, "called here");
                error = declared
                    .into_iter()
                    .fold(error, |error, span| error.label(span, "declared here"));
                Err(Box::new(error.help(match builtin.filter(|_| declared.is_some()) {
                    Some(_) => format!("your `{text}` hides the built-in one; rename yours"),
                    None => format!("subscripts go in square brackets: `{text}[…]`"),
                })))
            }
        };
        call.unwrap_or_else(|error| self.broken(*error))
    }

    fn chosen(&mut self, arguments: &[Argument], span: Span) -> Kind {
        self.needs.solution = true;
        match arguments {
            [
                Argument { name: None, value: ast::Expr { kind: ast::ExprKind::Name(name), span } },
            ] => self.label_family(name, *span, "`chosen`").map_or(Kind::Broken, Kind::Chosen),
            _ => self.broken(not_a_label("`chosen`", span)),
        }
    }

    /// The arguments in the order of the parameters. One that is left out is `Unset`.
    fn arguments(
        &mut self,
        signature: &Signature,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Vec<Expr>, Box<Diagnostic>> {
        let Signature { text, parameters, takes_more } = signature;
        let error = |message: String, span, label: &str| {
            Box::new(
                Diagnostic::new(Code::BadCall, message)
                    .label(span, label)
                    .help(format!("it is called as `{text}`")),
            )
        };
        let values: Vec<Expr> =
            arguments.iter().map(|argument| self.expr(&argument.value)).collect();
        let mut placed: Vec<Option<Expr>> = parameters.iter().map(|_| None).collect();
        for (index, (argument, value)) in arguments.iter().zip(values).enumerate() {
            let position = match &argument.name {
                Some(name) => parameters
                    .iter()
                    .position(|(known, _)| *known == name.text)
                    .ok_or_else(|| {
                        let near = closest(&name.text, parameters.iter().map(|(known, _)| known));
                        let label = near.map_or("unknown; to compare, write `==`".into(), |near| {
                            format!("did you mean `{near}`?")
                        });
                        error(
                            format!("this function has no parameter `{}`", name.text),
                            name.span,
                            &label,
                        )
                    })?,
                None => index,
            };
            match placed.get_mut(position) {
                Some(place @ None) => *place = Some(value),
                Some(_) => {
                    return Err(error(
                        format!("`{}` is given twice", parameters[position].0),
                        value.span,
                        "again",
                    ));
                }
                None if *takes_more => placed.push(Some(value)),
                None => {
                    let message = format!(
                        "this function takes {}, and gets {}",
                        plural(parameters.len(), "argument"),
                        arguments.len()
                    );
                    return Err(error(message, value.span, "one too many"));
                }
            }
        }
        match parameters
            .iter()
            .zip(&placed)
            .find(|((_, required), value)| *required && value.is_none())
        {
            Some(((name, _), _)) => {
                Err(error(format!("this call has no argument for `{name}`"), span, "here"))
            }
            None => Ok(placed
                .into_iter()
                .map(|value| value.unwrap_or(Expr { kind: Kind::Constant(Value::Unset), span }))
                .collect()),
        }
    }
}
