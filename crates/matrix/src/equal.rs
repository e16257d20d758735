//! Finds options and items that are copies of each other.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::{Entry, Item, ItemId, OptionId, Problem};

fn mixed(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ hash >> 32).wrapping_mul(hash | 1)
}

/// A sum of mixed hashes does not depend on the order of the entries.
fn digest(entries: &[Entry]) -> u64 {
    entries.iter().map(mixed).fold(0, u64::wrapping_add)
}

impl Problem {
    /// Each option that has the entries and the cost of an earlier one, as `(earliest, later)`, ascending by
    /// the later.
    pub fn equal_options(&self) -> Vec<(OptionId, OptionId)> {
        const { assert!(crate::MAX_OPTIONS < 1 << 25) };
        let mut keys: Vec<u64> = self
            .options()
            .map(|(id, entries)| {
                digest(entries)
                    .wrapping_add((self.cost(id) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
                    >> 25
                    << 25
                    | u64::from(id)
            })
            .collect();
        keys.sort_unstable();

        let mut pairs = Vec::new();
        for alike in keys.chunk_by(|a, b| a >> 25 == b >> 25).filter(|alike| alike.len() > 1) {
            let sorted = |key: &u64| {
                let id = (key % (1 << 25)) as OptionId;
                let mut entries = self.option(id).to_vec();
                entries.sort_unstable();
                ((entries, self.cost(id)), id)
            };
            let mut options: Vec<_> = alike.iter().map(sorted).collect();
            options.sort_unstable();
            for equal in options.chunk_by(|a, b| a.0 == b.0) {
                pairs.extend(equal[1..].iter().map(|later| (equal[0].1, later.1)));
            }
        }
        pairs.sort_unstable_by_key(|&(_, later)| later);
        pairs
    }

    /// The first group of items that are each covered once, and whose options differ only in which
    /// of them they have. Items with one option, or with options of two entries, are left out:
    /// the rows of any assignment are alike in that way.
    pub fn interchangeable_items(&self) -> Option<Vec<ItemId>> {
        // For each item, a digest of the rests of its options, and the number of long options.
        let mut summaries = vec![(0u64, 0u32); self.items.len()];
        for (option, entries) in self.options() {
            let whole = digest(entries).wrapping_add(self.cost(option) as u64);
            for entry in entries {
                let (sum, long) = &mut summaries[entry.item as usize];
                *sum = sum.wrapping_add(mixed(whole.wrapping_sub(mixed(entry))));
                *long += u32::from(entries.len() > 2);
            }
        }
        let candidate =
            |&(item, (_, long)): &(ItemId, (u64, u32))| long > 1 && self.item(item) == Item::ONCE;
        let mut items: Vec<_> =
            (0..).zip(summaries).filter(candidate).map(|(item, (sum, _))| (sum, item)).collect();
        items.sort_unstable();
        let groups = items.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        Some(groups.min_by_key(|group| group[0].1)?.iter().map(|&(_, item)| item).collect())
    }
}
