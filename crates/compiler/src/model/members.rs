//! The items, or the options, of all families: found by their subscripts and numbered in order.
//!
//! A member's *key* is its subscripts with their tuples spread.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::program::{FamilyId, RuleId};
use crate::value::{Body, Value};

pub struct Members {
    /// The subscripts of each: one value, or a tuple of any other number of them.
    pub subscripts: Vec<Value>,
    pub rules: Vec<RuleId>,
    families: Vec<Family>,
    scratch: Vec<Value>,
}

#[derive(Clone, Default)]
struct Family {
    members: Vec<u32>,
    unordered: bool,
    /// Loops make members in ascending order, which shows that they differ. So most families of
    /// labels never need this.
    table: OnceLock<HashTable<(Code, u32)>>,
}

impl Members {
    pub fn new(families: usize) -> Self {
        Self {
            subscripts: Vec::new(),
            rules: Vec::new(),
            families: vec![Family::default(); families],
            scratch: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn find(&self, family: FamilyId, key: &[Value]) -> Option<u32> {
        let code = Code::of(key);
        let same = |&(other, id): &(Code, u32)| {
            other == code && (code.is_exact() || self.has_key(id, key))
        };
        self.table(family).find(code.hash(), same).map(|&(_, id)| id)
    }

    #[inline(never)]
    fn has_key(&self, id: u32, key: &[Value]) -> bool {
        strip(&self.subscripts[id as usize], key).is_some_and(<[_]>::is_empty)
    }

    #[inline(always)]
    fn table(&self, family: FamilyId) -> &HashTable<(Code, u32)> {
        let Family { members, table, .. } = &self.families[family];
        table.get_or_init(|| {
            let (mut table, mut key) = (HashTable::with_capacity(members.len()), Vec::new());
            for &id in members {
                key.clear();
                spread(&self.subscripts[id as usize], &mut key);
                insert(&mut table, &key, id);
            }
            table
        })
    }

    /// Adds the next member, or gives the one that has its key already.
    #[inline]
    pub fn add(
        &mut self,
        rule: RuleId,
        family: Option<FamilyId>,
        subscripts: Value,
    ) -> Result<(), u32> {
        let id = self.rules.len() as u32;
        let mut taken = None;
        if let Some(index) = family {
            let family = &mut self.families[index];
            let ascends = |&last: &u32| {
                alike_order(&self.subscripts[last as usize], &subscripts) == Some(Ordering::Less)
            };
            family.unordered = family.unordered || !family.members.last().is_none_or(ascends);
            if family.unordered || family.table.get().is_some() {
                self.scratch.clear();
                spread(&subscripts, &mut self.scratch);
                taken = self.find(index, &self.scratch);
                if let (None, Some(table)) = (taken, self.families[index].table.get_mut()) {
                    insert(table, &self.scratch, id);
                }
            }
            self.families[index].members.push(id);
        }
        self.subscripts.push(subscripts);
        self.rules.push(rule);
        taken.map_or(Ok(()), Err)
    }

    /// Whether the family's subscripts are known to ascend with its numbers.
    pub fn is_ordered(&self, family: FamilyId) -> bool {
        !self.families[family].unordered
    }

    pub fn of_family(&self, family: FamilyId) -> &[u32] {
        &self.families[family].members
    }
}

fn insert(table: &mut HashTable<(Code, u32)>, key: &[Value], id: u32) {
    let code = Code::of(key);
    table.insert_unique(code.hash(), (code, id), |(code, _)| code.hash());
}

/// A key of up to three small integers or characters in full, or else a hash of it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(4))]
struct Code(u64);

impl Code {
    const PART_BITS: u32 = 21;
    const HALF: u64 = 1 << (Self::PART_BITS - 1);

    #[inline(always)]
    fn of(key: &[Value]) -> Self {
        // A 1 above the parts marks their number.
        let exact = key.iter().try_fold(1, |code: u64, part| {
            let (kind, bits) = match *part {
                Value::Int(number) => (0, (number as u64).wrapping_add(Self::HALF / 2)),
                Value::Char(character) => (Self::HALF, character),
                _ => return None,
            };
            (bits < Self::HALF && key.len() <= 3).then_some(code << Self::PART_BITS | kind | bits)
        });
        Self(exact.unwrap_or_else(|| Self::hashed(key)))
    }

    /// No exact code starts with the bits 01.
    #[inline(never)]
    fn hashed(key: &[Value]) -> u64 {
        FxBuildHasher.hash_one(key) >> 2 | 1 << 62
    }

    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0 >> 62 != 1
    }

    /// Loops meet keys whose last parts ascend, so runs of those share their place in the table.
    /// The top bits, which the table compares first, still differ.
    #[inline(always)]
    fn hash(self) -> u64 {
        const RUN: u64 = 8;
        let product = u128::from(self.0 / RUN) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(self.0 % RUN * (1 << 57 | 1))
    }
}

/// The order of two values whose tuples have the same lengths up to where they differ. Only then
/// is it the order of their keys too.
#[inline]
fn alike_order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Pair(_), Value::Pair(_)) | (Value::Triple(_), Value::Triple(_)) => Some(a.cmp(b)),
        _ => match (a.as_tuple(), b.as_tuple()) {
            (None, None) => Some(a.cmp(b)),
            (Some(a), Some(b)) if a.len() == b.len() => {
                let mut orders = a.iter().zip(b.iter()).map(|(a, b)| alike_order(a, b));
                orders
                    .find(|order| *order != Some(Ordering::Equal))
                    .unwrap_or(Some(Ordering::Equal))
            }
            _ => None,
        },
    }
}

/// Appends a value, with every tuple in it replaced by its parts.
#[inline(always)]
pub fn spread(value: &Value, key: &mut Vec<Value>) {
    match (value, value.body()) {
        (&Value::Int(number), _) => key.push(Value::Int(number)),
        (Value::Pair(pair), _) => {
            pair.get().into_iter().for_each(|number| key.push(Value::Int(number)))
        }
        (Value::Triple(triple), _) => {
            triple.get().into_iter().for_each(|number| key.push(Value::Int(number)))
        }
        (_, Some(Body::Tuple(parts))) => spread_all(parts, key),
        _ => key.push(value.clone()),
    }
}

pub fn spread_all(values: &[Value], key: &mut Vec<Value>) {
    values.iter().for_each(|value| spread(value, key));
}

/// The rest of `key`, if it starts with `value` spread.
fn strip<'a>(value: &Value, key: &'a [Value]) -> Option<&'a [Value]> {
    match value.as_tuple() {
        Some(parts) => parts.iter().try_fold(key, |key, part| strip(part, key)),
        None => key.split_first().filter(|(first, _)| *first == value).map(|(_, rest)| rest),
    }
}
