use exacta_diagnostic::{Code, plural};

use super::{Builtin, Call, builtin};
use crate::fault::{Fallible, Fault};
use crate::value::{Collector, Kind, Map, MapCollector, Value};

pub const ALL: &[Builtin] = &[
    builtin("len(xs)", "the number of members, or of characters", |call| {
        call.get(0, length).map(Value::from)
    }),
    builtin("list(xs)", "the members as a list", |call| collected(call)?.list()),
    builtin("set(xs)", "the different members, sorted", |call| collected(call)?.set()),
    builtin("tuple(xs)", "the members as a tuple", |call| Value::tuple(&call.members(0)?)),
    builtin("sort(xs)", "the members as an ascending list", |call| {
        collected(call)?.sorted()?.list()
    }),
    builtin("reverse(xs)", "a list, a tuple or a text from last to first", reverse),
    builtin("map(pairs)", "a map from the first member of each pair to the second", |call| {
        let pair = |pair: &Value| match &*pair.members()? {
            [key, value] => Ok((key.clone(), value.clone())),
            _ => Err(Fault::expected("a key and a value", pair)),
        };
        call.get(0, |pairs| MapCollector::of(pairs.members()?.iter().map(pair)))
    }),
    builtin("keys(map)", "a list of the keys", |call| {
        Value::list(call.get(0, map)?.keys().cloned())
    }),
    builtin("values(map)", "a list of the values", |call| {
        Value::list(call.get(0, map)?.values().cloned())
    }),
    builtin("zip(xs, ys, …)", "a tuple for each position of collections of one length", zip),
    builtin("enumerate(xs)", "a list of (position, member), from 1", |call| {
        let members = call.members(0)?;
        Collector::try_of(
            (1..).zip(members.iter()).map(|(at, x)| Value::tuple(&[Value::Int(at), x.clone()])),
        )?
        .list()
    }),
    builtin(
        "flatten(xs)",
        "a list with every list and set inside opened; tuples stay whole",
        |call| {
            let mut flat = Collector::default();
            flatten(&call.members(0)?, &mut flat)?;
            flat.list()
        },
    ),
];

fn collected(call: &Call) -> Fallible<Collector> {
    Collector::of(call.members(0)?.iter().cloned())
}

fn length(value: &Value) -> Fallible<usize> {
    match (value.as_text(), value.as_map()) {
        (Some(text), _) => Ok(text.chars().count()),
        (_, Some(map)) => Ok(map.len()),
        _ => Ok(value.members()?.len()),
    }
}

fn map(value: &Value) -> Fallible<&Map> {
    value.as_map().ok_or_else(|| Fault::expected("a map", value))
}

fn reverse(call: &mut Call) -> Fallible<Value> {
    let value = &call.arguments[0];
    if let Some(text) = value.as_text() {
        return Ok(text.chars().rev().collect::<String>().as_str().into());
    }
    let reversed: Vec<Value> = call.members(0)?.iter().rev().cloned().collect();
    if value.kind() == Kind::Tuple { Value::tuple(&reversed) } else { Value::list(reversed) }
}

/// The length that collections to be zipped share.
pub fn zipped_length(lengths: impl Iterator<Item = usize>) -> Fallible<usize> {
    let mut first = None;
    for (index, length) in lengths.enumerate() {
        let first = *first.get_or_insert(length);
        if length != first {
            return Err(Fault::new(
                Code::BadValue,
                format!("cannot zip {} with {length}", plural(first, "member")),
            )
            .label(format!("this has {length}"))
            .help("make the lengths equal, or cut the longer with `xs[1..n]`")
            .on(index));
        }
    }
    Ok(first.unwrap_or(0))
}

fn zip(call: &mut Call) -> Fallible<Value> {
    let lists = call.all_members()?;
    let tuple =
        |at: usize| Value::tuple(&lists.iter().map(|list| list[at].clone()).collect::<Vec<_>>());
    Collector::try_of((0..zipped_length(lists.iter().map(|list| list.len()))?).map(tuple))?.list()
}

fn flatten(values: &[Value], flat: &mut Collector) -> Fallible<()> {
    values.iter().try_for_each(|value| match value.as_many() {
        Some(inner) => flatten(inner, flat),
        None => flat.push(value.clone()),
    })
}
