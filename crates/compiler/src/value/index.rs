//! `xs[i]`, `xs[a..b]` and `map[key]`.

use exacta_diagnostic::{Code, closest, plural};

use super::{Body, Collector, Kind, Map, Value};
use crate::fault::{Fallible, Fault};

impl Value {
    #[inline]
    pub fn index(&self, key: &Self) -> Fallible<Self> {
        match (self.body(), key) {
            (Some(Body::Map(map)), _) => map.get(key).cloned().ok_or_else(|| missing_key(map, key)),
            (Some(Body::List(members)), Self::Int(_)) => {
                Ok(members[position(key, members.len())?].clone())
            }
            _ => self.select(key),
        }
    }

    fn select(&self, key: &Self) -> Fallible<Self> {
        let keys = key.as_many().unwrap_or(std::slice::from_ref(key));
        if let Some(text) = self.as_text() {
            let characters: Vec<char> = text.chars().collect();
            let picked = keys.iter().map(|key| Ok(characters[position(key, characters.len())?]));
            return Self::checked_text(&picked.collect::<Fallible<String>>()?);
        }
        let members = self.members().map_err(|_| {
            Fault::new(Code::WrongKind, format!("{} has no parts to index", self.described()))
                .help("only lists, tuples, sets, text and maps take `[…]`")
                .on(0)
        })?;
        let pick = |key| Ok(members[position(key, members.len())?].clone());
        match key.as_many() {
            None => pick(key),
            Some(_) if self.kind() == Kind::Tuple => {
                Self::tuple(&keys.iter().map(pick).collect::<Fallible<Vec<_>>>()?)
            }
            Some(_) => Collector::try_of(keys.iter().map(pick))?.list(),
        }
    }
}

#[inline]
fn position(index: &Value, length: usize) -> Fallible<usize> {
    match index.int().map_err(|fault| fault.on(1))? {
        index @ 1.. if index as u64 <= length as u64 => Ok(index as usize - 1),
        index => Err(out_of_range(index, length)),
    }
}

#[cold]
fn out_of_range(index: i64, length: usize) -> Fault {
    let help = match index {
        _ if length == 0 => "test `len(…) > 0` first".into(),
        0 => "positions count from 1".into(),
        ..0 => "the last member is `xs[len(xs)]`".into(),
        _ => format!("positions go from 1 to {length}"),
    };
    let message = format!("there is no position {index} among {}", plural(length, "member"));
    Fault::new(Code::BadIndex, message).label(format!("this is {index}")).help(help).on(1)
}

#[cold]
fn missing_key(map: &Map, key: &Value) -> Fault {
    const LOOKED_AT: usize = 50;
    let keys = || map.keys().take(LOOKED_AT);
    let near = key.as_text().and_then(|typed| closest(&typed, keys().filter_map(Value::as_text)));
    let mut fault =
        Fault::new(Code::BadIndex, format!("this map has no key {key}")).label("no such key").on(1);
    if let Ok(keys) = Value::list(keys().cloned()) {
        fault = fault.note(format!("its keys are {keys}"));
    }
    fault.help(match (near, keys().next()) {
        (Some(near), _) => format!("did you mean {}?", Value::from(&*near)),
        (_, Some(first)) if first.kind() != key.kind() => {
            format!("each key is {}, and this is {}", first.kind().name(), key.kind().name())
        }
        _ => "test for the key first, with `key in map`".into(),
    })
}
