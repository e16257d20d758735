//! The items, or the options, of all families: found by their subscripts and numbered in order.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::program::{FamilyId, RuleId};
use crate::value::{Body, Value};

pub struct Members {
    /// The subscripts of each: one value, or a tuple of any other number of them.
    pub subscripts: Vec<Value>,
    pub rules: Vec<RuleId>,
    families: Vec<Index>,
}

#[derive(Clone, Default)]
struct Index {
    /// The hash and the number of each member. With the hash at hand, growing reads no subscripts.
    table: HashTable<(u32, u32)>,
    last: Option<u32>,
    unordered: bool,
}

impl Members {
    pub fn new(families: usize) -> Self {
        Self {
            subscripts: Vec::new(),
            rules: Vec::new(),
            families: vec![Index::default(); families],
        }
    }

    /// `key` is the subscripts with their tuples [`spread`].
    #[inline]
    pub fn find(&self, family: FamilyId, key: &[Value]) -> Option<u32> {
        self.find_hashed(family, key, hash(key))
    }

    #[inline(always)]
    fn find_hashed(&self, family: FamilyId, key: &[Value], hash: u32) -> Option<u32> {
        let same = |&(other, id): &(u32, u32)| {
            other == hash && strip(&self.subscripts[id as usize], key).is_some_and(<[_]>::is_empty)
        };
        self.families[family].table.find(widen(hash), same).map(|&(_, id)| id)
    }

    /// Adds the next member, or gives the one that has this key already.
    #[inline]
    pub fn add(
        &mut self,
        rule: RuleId,
        family: Option<FamilyId>,
        key: &[Value],
        subscripts: Value,
    ) -> Result<(), u32> {
        let id = self.rules.len() as u32;
        let mut taken = None;
        if let Some(family) = family {
            let hash = hash(key);
            taken = self.find_hashed(family, key, hash);
            let index = &mut self.families[family];
            if taken.is_none() {
                index.table.insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
            }
            index.unordered |= index
                .last
                .replace(id)
                .is_some_and(|last| self.subscripts[last as usize] > subscripts);
        }
        self.subscripts.push(subscripts);
        self.rules.push(rule);
        taken.map_or(Ok(()), Err)
    }

    /// Whether the family's subscripts ascend with its numbers.
    pub fn is_ordered(&self, family: FamilyId) -> bool {
        !self.families[family].unordered
    }

    /// In no order.
    pub fn of_family(&self, family: FamilyId) -> impl Iterator<Item = u32> {
        self.families[family].table.iter().map(|&(_, id)| id)
    }
}

/// Appends a value, with every tuple in it replaced by its parts.
#[inline(always)]
pub fn spread(value: &Value, key: &mut Vec<Value>) {
    match (value, value.body()) {
        (Value::Pair(pair), _) => key.extend(pair.get().map(Value::Int)),
        (Value::Triple(triple), _) => key.extend(triple.get().map(Value::Int)),
        (_, Some(Body::Tuple(parts))) => spread_all(parts, key),
        _ => key.push(value.clone()),
    }
}

pub fn spread_all(values: &[Value], key: &mut Vec<Value>) {
    values.iter().for_each(|value| spread(value, key));
}

/// The rest of `key`, if it starts with `value` spread.
#[inline(always)]
fn strip<'a>(value: &Value, key: &'a [Value]) -> Option<&'a [Value]> {
    match (value, value.body(), key) {
        (Value::Pair(pair), _, [Value::Int(a), Value::Int(b), rest @ ..]) => {
            (pair.get() == [*a, *b]).then_some(rest)
        }
        (Value::Triple(triple), _, [Value::Int(a), Value::Int(b), Value::Int(c), rest @ ..]) => {
            (triple.get() == [*a, *b, *c]).then_some(rest)
        }
        (_, Some(Body::Tuple(parts)), _) => strip_all(parts, key),
        _ => key.split_first().filter(|(first, _)| *first == value).map(|(_, rest)| rest),
    }
}

fn strip_all<'a>(values: &[Value], key: &'a [Value]) -> Option<&'a [Value]> {
    values.iter().try_fold(key, |key, value| strip(value, key))
}

#[inline(always)]
fn hash(key: &[Value]) -> u32 {
    let mut hasher = FxHasher::default();
    key.iter().for_each(|part| part.hash(&mut hasher));
    hasher.finish() as u32
}

/// The table uses both ends of a 64-bit hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
