use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::{Entry, OptionId, Problem};

impl Problem {
    /// Each option that has the entries of an earlier one, as `(earliest, later)`, ascending by
    /// the later.
    pub fn equal_options(&self) -> Vec<(OptionId, OptionId)> {
        // A sum of mixed hashes does not depend on the order of the entries.
        let mixed = |entry: &Entry| {
            let hash = FxBuildHasher.hash_one(entry);
            (hash ^ hash >> 32).wrapping_mul(hash | 1)
        };
        let digest = |entries: &[Entry]| entries.iter().map(mixed).fold(0, u64::wrapping_add) >> 25;
        const { assert!(crate::MAX_OPTIONS < 1 << 25) };
        let mut keys: Vec<u64> =
            self.options().map(|(id, entries)| digest(entries) << 25 | u64::from(id)).collect();
        keys.sort_unstable();

        let mut pairs = Vec::new();
        for alike in keys.chunk_by(|a, b| a >> 25 == b >> 25).filter(|alike| alike.len() > 1) {
            let sorted = |key: &u64| {
                let id = (key % (1 << 25)) as OptionId;
                let mut entries = self.option(id).to_vec();
                entries.sort_unstable();
                (entries, id)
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
}
