use exacta_diagnostic::Code;

use super::{Builtin, Call, builtin};
use crate::fault::{Fallible, Fault};
use crate::value::{Value, within_size};

pub const ALL: &[Builtin] = &[
    builtin("text(x)", "any value as text", |call| joined(call, call.arguments, "")),
    builtin("lower(text)", "the text in small letters", |call| {
        Value::checked_text(&call.text(0)?.to_lowercase())
    }),
    builtin("upper(text)", "the text in capitals", |call| {
        Value::checked_text(&call.text(0)?.to_uppercase())
    }),
    builtin("chars(text)", "a list of its characters", |call| {
        let text = call.text(0)?;
        if text.is_ascii() {
            Value::list(text.bytes().map(|byte| char::from(byte).into()))
        } else {
            Value::list(text.chars().map(Value::from))
        }
    }),
    builtin("words(text)", "its parts between white space", |call| {
        let text = call.text(0)?;
        // The line of a batch is usually one word.
        let is_one_word = !text.is_empty()
            && text.bytes().fold(true, |plain, byte| plain & byte.is_ascii_graphic());
        if is_one_word {
            Value::list([call.arguments[0].clone()])
        } else {
            texts(text.split_whitespace())
        }
    }),
    builtin("lines(text)", "its lines, without blank ones and without their margins", |call| {
        texts(call.text(0)?.lines().map(str::trim).filter(|line| !line.is_empty()))
    }),
    builtin("split(text, separator)", "its parts between the separators, empty ones too", |call| {
        let separator = call.text(1)?;
        if separator.is_empty() {
            return Err(Fault::new(Code::BadValue, "the separator is empty")
                .help("`chars(text)` lists the characters")
                .on(1));
        }
        texts(call.text(0)?.split(&*separator))
    }),
    builtin("join(xs, separator = \"\")", "the members as one text", |call| {
        joined(call, &call.members(0)?, &call.optional(1, Value::text)?.unwrap_or_default())
    }),
];

fn texts<'a>(parts: impl Iterator<Item = &'a str>) -> Fallible<Value> {
    Value::list(parts.map(Value::from))
}

fn joined(call: &Call, values: &[Value], separator: &str) -> Fallible<Value> {
    if let [only] = values
        && only.as_text().is_some()
    {
        return Ok(only.clone());
    }
    let mut text = String::new();
    for (index, value) in values.iter().enumerate() {
        text += if index > 0 { separator } else { "" };
        value.write_plain(call.naming, &mut text);
        within_size(text.len() as f64)?;
    }
    Ok(text.as_str().into())
}
