//! Values that replace the defaults of params.

use exacta_diagnostic::{Code, SourceId, Span};
use exacta_parser::ast::{self, ExprKind, Operator};

use super::{Machine, Outcome};
use crate::fault::Fault;
use crate::program::{Expr, Given, Slot};
use crate::value::{Collector, Kind, MapCollector, Value};

impl Machine<'_> {
    pub(super) fn param(
        &mut self,
        slot: Slot,
        default: &Expr,
        given: &Given,
        span: Span,
    ) -> Outcome<()> {
        let default = self.eval(default)?;
        let text = match given {
            Given::Nothing => None,
            Given::Text(text) => Some(text),
            Given::Varying => Some(&self.memory.given),
        };
        let value = match text {
            None => Ok(default),
            Some(text) if default.kind() == Kind::Text => Ok(text.as_str().into()),
            Some(text) => {
                exacta_parser::parse_expression(SourceId::default(), &format!("({text}\n)"))
                    .and_then(|expr| literal(&expr))
                    .filter(|value| value.kind() == default.kind())
                    .ok_or_else(|| {
                        let (name, kind) = (&self.program.slot_names[slot], default.kind().name());
                        let example = if default.kind() == Kind::Set {
                            "set([1, 2])".into()
                        } else {
                            default.to_string()
                        };
                        Fault::new(
                            Code::BadParam,
                            format!(
                                "the param `{name}` takes {kind}, and was given {}",
                                Value::from(text.as_str())
                            ),
                        )
                        .label(format!("its default is {kind}"))
                        .help(format!("write the value as in a spec, like {example}"))
                    })
            }
        };
        self.slots[slot] = self.at(value, span)?;
        Ok(())
    }
}

fn literal(expr: &ast::Expr) -> Option<Value> {
    let all = |exprs: &[ast::Expr]| exprs.iter().map(literal).collect::<Option<Vec<_>>>();
    match &expr.kind {
        ExprKind::Integer(number) => Ok(Value::Int(*number)),
        ExprKind::Boolean(truth) => Ok((*truth).into()),
        ExprKind::Text(text) => Ok(text.as_str().into()),
        ExprKind::Negate(operand) => literal(operand)?.negate(),
        ExprKind::Tuple(parts) => Value::tuple(&all(parts)?),
        ExprKind::List(members) => Value::list(all(members)?),
        ExprKind::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| Some(Ok((literal(key)?, literal(value)?))));
            MapCollector::of(pairs.collect::<Option<Vec<_>>>()?)
        }
        ExprKind::Chain(first, rest) if matches!(rest[..], [(Operator::Range, _)]) => {
            literal(first)?.apply(Operator::Range, &literal(&rest[0].1)?)
        }
        ExprKind::Call(name, arguments) if name.text == "set" && arguments.len() == 1 => {
            Collector::of(literal(&arguments[0].value)?.as_many()?.iter().cloned())
                .and_then(Collector::set)
        }
        _ => return None,
    }
    .ok()
}
