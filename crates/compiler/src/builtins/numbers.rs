use std::cmp::Ordering;

use exacta_diagnostic::Code;

use super::{Builtin, Call, builtin};
use crate::fault::{Fallible, Fault};
use crate::value::{Parts, Value, overflow};

pub const ALL: &[Builtin] = &[
    builtin("sum(xs)", "the sum of the integers; 0 for none", |call| {
        fold(call, 0, i64::checked_add, "this sum")
    }),
    builtin("prod(xs)", "the product of the integers; 1 for none", |call| {
        fold(call, 1, i64::checked_mul, "this product")
    }),
    builtin(
        "min(xs, …)",
        "the least member of one collection, or the least of several arguments",
        |call| extreme(call, Ordering::Less),
    ),
    builtin(
        "max(xs, …)",
        "the greatest member of one collection, or the greatest of several arguments",
        |call| extreme(call, Ordering::Greater),
    ),
    builtin("abs(n)", "`n` without its sign", |call| {
        call.get(0, Value::int)?
            .checked_abs()
            .map(Value::Int)
            .ok_or_else(|| overflow("this number"))
    }),
    builtin("any(xs)", "whether some member is true", |call| {
        Ok(truths(call)?.contains(&true).into())
    }),
    builtin("all(xs)", "whether every member is true", |call| {
        Ok((!truths(call)?.contains(&false)).into())
    }),
    builtin("int(x)", "the integer that a text spells; 1 for `true` and 0 for `false`", |call| {
        call.get(0, int)
    }),
];

fn fold(call: &Call, start: i64, step: fn(i64, i64) -> Option<i64>, what: &str) -> Fallible<Value> {
    let add = |total, member: &Value| match member {
        Value::True | Value::False => Err(Fault::expected("an integer", member)
            .help("to count, write `len([x for x in xs if condition])`")
            .on(0)),
        _ => step(total, member.int().map_err(|fault| fault.on(0))?).ok_or_else(|| overflow(what)),
    };
    call.members(0)?.iter().try_fold(start, add).map(Value::Int)
}

fn extreme(call: &Call, wanted: Ordering) -> Fallible<Value> {
    let values =
        if call.arguments.len() == 1 { call.members(0)? } else { Parts::Borrowed(call.arguments) };
    let mut best = values.first().ok_or_else(|| {
        Fault::new(Code::BadValue, "nothing is least or greatest in an empty collection")
            .label("empty")
            .help("test `len(…) > 0` first")
            .on(0)
    })?;
    for value in values.iter() {
        if value.compare(best)? == wanted {
            best = value;
        }
    }
    Ok(best.clone())
}

fn truths(call: &Call) -> Fallible<Vec<bool>> {
    call.get(0, |xs| xs.members()?.iter().map(Value::boolean).collect())
}

fn int(value: &Value) -> Fallible<Value> {
    match value {
        Value::Int(_) => Ok(value.clone()),
        Value::True | Value::False => Ok(Value::Int(value.boolean()?.into())),
        _ => whole_number(value.text()?.trim()).map(Value::Int).ok_or_else(|| {
            Fault::new(Code::BadValue, format!("the text {value} is not an integer")).help(
                "an integer is digits after an optional sign; leave other text out with an `if`",
            )
        }),
    }
}

/// Spreadsheets and NumPy write 12 as `12.0` and `1.2e+01`. But `1.000` may be a thousand.
fn whole_number(text: &str) -> Option<i64> {
    const EXACT: f64 = 1e15;
    let is_ambiguous = text.ends_with(".000");
    let float = || {
        text.parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && number.abs() < EXACT && !is_ambiguous)
    };
    text.parse().ok().or_else(|| float().map(|number| number as i64))
}
