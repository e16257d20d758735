//! The values of the language.
//!
//! A value is a tag and one word, so that it travels in registers. Characters and cells, which
//! loops make by the million, fit in that word. Each value has one representation.

mod collect;
mod compare;
mod display;
mod index;
mod operators;
mod packed;

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use exacta_matrix::{Entry, ItemId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::collect::{Collector, MapCollector, within_size};
pub use self::display::Naming;
pub use self::operators::{overflow, range};
pub use self::packed::Packed;
use crate::fault::{Fallible, Fault};

pub type Map = IndexMap<Value, Value, FxBuildHasher>;

#[derive(Clone, Default)]
pub enum Value {
    /// What a name holds when its definition has failed. No operation sees it.
    #[default]
    Unset,
    False,
    True,
    Int(i64),
    /// A text of one character.
    Char(u64),
    Pair(Packed<2>),
    Triple(Packed<3>),
    Item(u64),
    /// The option with some label.
    Label(u64),
    Shared(Arc<Shared>),
}

pub struct Shared {
    body: Body,
    size: u32,
    depth: u32,
}

pub enum Body {
    Text(Box<str>),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    /// Ascending, with no value twice.
    Set(Vec<Value>),
    Map(Box<Map>),
    Colored(ItemId, Value),
    /// Its weight is above 1.
    Weighted(Entry),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Boolean,
    Integer,
    Text,
    Tuple,
    List,
    Set,
    Map,
    Item,
    Colored,
    Weighted,
    Label,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Text => "text",
            Self::Tuple => "a tuple",
            Self::List => "a list",
            Self::Set => "a set",
            Self::Map => "a map",
            Self::Item => "an item",
            Self::Colored => "a coloured item",
            Self::Weighted => "a weighted item",
            Self::Label => "an option's label",
        }
    }
}

/// The members of a value, as a slice.
pub enum Parts<'a> {
    Borrowed(&'a [Value]),
    Pair([Value; 2]),
    Triple([Value; 3]),
    Owned(Vec<Value>),
}

impl Deref for Parts<'_> {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        match self {
            Self::Borrowed(values) => values,
            Self::Pair(values) => values,
            Self::Triple(values) => values,
            Self::Owned(values) => values,
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn body(&self) -> Option<&Body> {
        if let Self::Shared(shared) = self { Some(&shared.body) } else { None }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Unset | Self::False | Self::True => Kind::Boolean,
            Self::Int(_) => Kind::Integer,
            Self::Char(_) => Kind::Text,
            Self::Pair(_) | Self::Triple(_) => Kind::Tuple,
            Self::Item(_) => Kind::Item,
            Self::Label(_) => Kind::Label,
            Self::Shared(shared) => match shared.body {
                Body::Text(_) => Kind::Text,
                Body::Tuple(_) => Kind::Tuple,
                Body::List(_) => Kind::List,
                Body::Set(_) => Kind::Set,
                Body::Map(_) => Kind::Map,
                Body::Colored(..) => Kind::Colored,
                Body::Weighted(_) => Kind::Weighted,
            },
        }
    }

    /// The number of its parts at every depth, itself among them.
    #[inline(always)]
    pub fn size(&self) -> usize {
        if let Self::Shared(shared) = self { shared.size as usize } else { 1 }
    }

    /// About the steps that it takes to look for something in it.
    #[inline(always)]
    pub fn search_cost(&self) -> usize {
        if matches!(self.body(), Some(Body::Set(_) | Body::Map(_))) { 10 } else { self.size() }
    }

    #[inline(always)]
    pub fn int(&self) -> Fallible<i64> {
        if let Self::Int(number) = *self {
            Ok(number)
        } else {
            Err(Fault::expected("an integer", self))
        }
    }

    #[inline(always)]
    pub fn boolean(&self) -> Fallible<bool> {
        match self {
            Self::True => Ok(true),
            Self::False => Ok(false),
            _ => Err(Fault::expected("`true` or `false`", self)),
        }
    }

    #[inline]
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        match (self, self.body()) {
            (&Self::Char(code), _) => Some(char_text(code)),
            (_, Some(Body::Text(text))) => Some(Cow::Borrowed(text)),
            _ => None,
        }
    }

    pub fn text(&self) -> Fallible<Cow<'_, str>> {
        self.as_text().ok_or_else(|| Fault::expected("text", self))
    }

    #[inline(always)]
    pub fn as_tuple(&self) -> Option<Parts<'_>> {
        match (self, self.body()) {
            (Self::Pair(pair), _) => Some(Parts::Pair(pair.get().map(Self::Int))),
            (Self::Triple(triple), _) => Some(Parts::Triple(triple.get().map(Self::Int))),
            (_, Some(Body::Tuple(parts))) => Some(Parts::Borrowed(parts)),
            _ => None,
        }
    }

    /// The members of a list or a set.
    #[inline(always)]
    pub fn as_many(&self) -> Option<&[Value]> {
        if let Body::List(values) | Body::Set(values) = self.body()? { Some(values) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Body::Map(map) = self.body()? { Some(map) } else { None }
    }

    /// What a loop over it meets.
    #[inline]
    pub fn members(&self) -> Fallible<Parts<'_>> {
        if let Some(parts) = self.as_many().map(Parts::Borrowed).or_else(|| self.as_tuple()) {
            return Ok(parts);
        }
        let map = self
            .as_map()
            .ok_or_else(|| Fault::expected("a list, a set, a tuple or a map", self))?;
        let pairs = map.iter().map(|(key, value)| Self::tuple(&[key.clone(), value.clone()]));
        Ok(Parts::Owned(pairs.collect::<Fallible<_>>()?))
    }
}

#[inline]
fn char_text(code: u64) -> Cow<'static, str> {
    static BYTES: [u8; 128] = {
        let (mut bytes, mut code) = ([0; 128], 0);
        while code < 128 {
            bytes[code] = code as u8;
            code += 1;
        }
        bytes
    };
    static ASCII: &str = match std::str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    };
    match ASCII.get(code as usize..code as usize + 1) {
        Some(text) => Cow::Borrowed(text),
        None => Cow::Owned(char::from_u32(code as u32).into_iter().collect()),
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl From<char> for Value {
    #[inline(always)]
    fn from(character: char) -> Self {
        Self::Char(character.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        let mut characters = text.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return only.into();
        }
        let size = u32::try_from(1 + text.len()).unwrap_or(u32::MAX);
        Self::Shared(Arc::new(Shared { body: Body::Text(text.into()), size, depth: 0 }))
    }
}
