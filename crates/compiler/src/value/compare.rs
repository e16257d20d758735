//! Order, equality and hashing. The language's own comparison refuses values of different kinds;
//! `Ord` sorts them by kind.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use exacta_diagnostic::Code;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Body, Kind, Value};
use crate::fault::{Fallible, Fault};

/// Meets two parts that cannot be compared.
type OnClash<E> = fn(&Value, &Value) -> Result<(), E>;

impl Value {
    #[inline]
    pub fn compare(&self, other: &Self) -> Fallible<Ordering> {
        self.order(other, |a, b| Err(clash(a, b)))
    }

    #[inline(always)]
    fn order<E>(&self, other: &Self, on_clash: OnClash<E>) -> Result<Ordering, E> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a.cmp(b)),
            (Self::Pair(a), Self::Pair(b)) => Ok(a.cmp(b)),
            (Self::Triple(a), Self::Triple(b)) => Ok(a.cmp(b)),
            (Self::Char(a), Self::Char(b)) => Ok(a.cmp(b)),
            _ => self.order_by_parts(other, on_clash),
        }
    }

    fn order_by_parts<E>(&self, other: &Self, on_clash: OnClash<E>) -> Result<Ordering, E> {
        if self.kind() != other.kind() {
            return on_clash(self, other).map(|()| self.kind().cmp(&other.kind()));
        }
        if let (Some(a), Some(b)) = (self.as_tuple(), other.as_tuple()) {
            if let (Some((a, _)), Some((b, _))) = (self.as_cell(), other.as_cell())
                && a.shared_with(b).is_none()
            {
                on_clash(self, other)?;
            }
            // Every position is looked at, since a clash in a later one is a mistake too.
            let step =
                |order: Ordering, (a, b): (&Self, &Self)| Ok(order.then(a.order(b, on_clash)?));
            return Ok(a
                .iter()
                .zip(b.iter())
                .try_fold(Ordering::Equal, step)?
                .then(a.len().cmp(&b.len())));
        }
        match (self.body(), other.body()) {
            (Some(Body::List(a) | Body::Set(a)), Some(Body::List(b) | Body::Set(b))) => {
                lexicographic(a.iter(), b.iter(), on_clash)
            }
            (Some(Body::Map(a)), Some(Body::Map(b))) => {
                let [a, b] =
                    [a, b].map(|map| map.iter().sorted().flat_map(|(key, value)| [key, value]));
                lexicographic(a, b, on_clash)
            }
            (Some(Body::Weighted(a)), Some(Body::Weighted(b))) => Ok(a.cmp(b)),
            (Some(Body::Colored(a, first)), Some(Body::Colored(b, second))) => {
                if a == b {
                    first.order(second, on_clash)
                } else {
                    Ok(a.cmp(b))
                }
            }
            _ if self.kind() == Kind::Text => Ok(self.as_text().cmp(&other.as_text())),
            _ => Ok(self.word().cmp(&other.word())),
        }
    }

    /// What tells apart values of one variant that are not shared.
    #[inline(always)]
    fn word(&self) -> u64 {
        match *self {
            Self::Unset | Self::False | Self::Shared(_) => 0,
            Self::True => 1,
            Self::Int(number) => number as u64,
            Self::Char(word) | Self::Item(word) | Self::Label(word) => word,
            Self::Pair(pair) => pair.0,
            Self::Triple(triple) => triple.0,
        }
    }

    /// The language's `in`.
    #[inline]
    pub fn is_in(&self, whole: &Self) -> Fallible<bool> {
        match (self, whole.body()) {
            (&Self::Char(code @ ..128), Some(Body::Text(text))) => {
                Ok(text.bytes().any(|byte| byte == code as u8))
            }
            _ => self.search(whole),
        }
    }

    fn search(&self, whole: &Self) -> Fallible<bool> {
        match whole.body() {
            Some(Body::Set(members)) => {
                let place = members.partition_point(|member| member < self);
                let near = members.get(place).or(members.last());
                near.map_or(Ok(false), |near| Ok(self.compare(near)?.is_eq()))
            }
            Some(Body::Map(map)) if map.contains_key(self) => Ok(true),
            Some(Body::Map(map)) => {
                map.first().map_or(Ok(false), |(key, _)| self.compare(key).map(|_| false))
            }
            _ if whole.kind() == Kind::Text => {
                Ok(whole.text()?.contains(&*self.as_text().ok_or_else(|| clash(self, whole))?))
            }
            _ => {
                let members = whole.members().map_err(|fault| fault.on(1))?;
                members
                    .iter()
                    .map(|member| self.compare(member))
                    .process_results(|mut orders| orders.any(Ordering::is_eq))
            }
        }
    }
}

fn lexicographic<'a, E>(
    mut a: impl Iterator<Item = &'a Value>,
    mut b: impl Iterator<Item = &'a Value>,
    on_clash: OnClash<E>,
) -> Result<Ordering, E> {
    loop {
        match (a.next(), b.next()) {
            (Some(a), Some(b)) => match a.order(b, on_clash)? {
                Ordering::Equal => {}
                order => return Ok(order),
            },
            (a, b) => return Ok(a.is_some().cmp(&b.is_some())),
        }
    }
}

#[cold]
fn clash(a: &Value, b: &Value) -> Fault {
    let help = match [a.kind().min(b.kind()), a.kind().max(b.kind())] {
        [Kind::Integer, Kind::Text] => "convert one with `int(…)` or `text(…)`",
        [Kind::Tuple, Kind::Tuple] => {
            "these cells are on different grids; one of hexagons or triangles has its grid's name as a third part"
        }
        [Kind::Tuple | Kind::List, Kind::List | Kind::Set] => {
            "convert one with `list(…)`, `set(…)` or `tuple(…)`"
        }
        _ => "only values of one kind can be compared",
    };
    Fault::new(Code::WrongKind, format!("cannot compare {} with {}", a.described(), b.described()))
        .label(format!("{} and {}", a.kind().name(), b.kind().name()))
        .help(help)
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let Ok(order) = self.order::<std::convert::Infallible>(other, |_, _| Ok(()));
        order
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Value {}

impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shared(a), Self::Shared(b)) => {
                std::sync::Arc::ptr_eq(a, b) || self.cmp(other).is_eq()
            }
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.word() == other.word()
            }
        }
    }
}

impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.body().map_or_else(|| self.word(), digest));
    }
}

fn digest(body: &Body) -> u64 {
    match body {
        Body::Text(text) => FxBuildHasher.hash_one(text),
        Body::Tuple(values) | Body::List(values) | Body::Set(values) => {
            FxBuildHasher.hash_one(values)
        }
        Body::Map(map) => {
            map.iter().map(|pair| FxBuildHasher.hash_one(pair)).fold(0, u64::wrapping_add)
        }
        Body::Weighted(entry) => FxBuildHasher.hash_one(entry),
        Body::Colored(item, color) => FxBuildHasher.hash_one((item, color)),
    }
}
