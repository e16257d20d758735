//! Keeps the number of each item's live options in a byte, for tables with many items and few rivals.
//!
//! There a scan of every column for every forced move costs far more than taking the few options
//! that die out of the counts. All forced options are found at once, by comparing 64 counts at a time.

use exacta_matrix::OptionId;
use fearless_simd::{prelude::*, u8x64};

use super::build::Slots;
use super::state::BitState;
use super::table::Table;
use super::words::{self, ones, row, row_mut};
use crate::auto::driver::{Verdict, Walk};
use crate::auto::matrix::Matrix;

/// Items are taken from an option this many at a time.
const LANES: usize = 4;

#[derive(Default)]
pub struct Tally {
    /// The items of each option, in `groups` groups. Spare lanes name counts past the last item.
    items: Vec<[u16; LANES]>,
    groups: usize,
    /// For each depth, the counts and the options that they include.
    counts: Vec<[u8; 64]>,
    counted: Vec<u64>,
    set: Vec<u64>,
    list: Vec<u32>,
}

impl Tally {
    pub fn is_used(&self) -> bool {
        self.groups > 0
    }
}

impl Table {
    /// Starts to tally if a scan would read `ratio` times as many words as a move changes counts.
    /// `lengths` are those of its columns.
    pub fn consider_tally(
        &mut self,
        ratio: usize,
        lengths: impl Iterator<Item = usize>,
        slots: &Slots,
        matrix: &Matrix,
    ) {
        let (items, options) = (self.quotas.len(), self.options.len());
        let (entries, rivalries, longest) =
            lengths.fold((0, 0, 0), |(sum, squares, most), length| {
                (sum + length, squares + length * length, length.max(most))
            });
        let fits = !self.has_counted && items + LANES <= 1 << 16 && longest <= u8::MAX.into();
        self.tally.groups = 0;
        if !fits
            || options == 0
            || items * self.words * options
                < ratio * rivalries * entries.div_ceil(options).max(LANES)
        {
            return;
        }
        let columns = |&option: &OptionId| slots.columns(matrix, option).count();
        // An option has no more columns than entries, so short ones need no count.
        let long =
            self.options.iter().filter(|&&option| matrix.problem.option(option).len() > LANES);
        let groups = long.map(columns).max().map_or(1, |longest| longest.div_ceil(LANES).max(1));
        let mut lanes = std::mem::take(&mut self.tally.items);
        lanes.clear();
        lanes.resize(options * groups, std::array::from_fn(|lane| (items + lane) as u16));
        for (own, &option) in
            lanes.as_flattened_mut().chunks_exact_mut(groups * LANES).zip(&self.options)
        {
            for (lane, item) in own.iter_mut().zip(slots.columns(matrix, option)) {
                *lane = item as u16;
            }
        }
        (self.tally.items, self.tally.groups) = (lanes, groups);
        self.tally.set.resize(self.words.max(self.item_words), 0);
        self.tally.list.resize(64 * self.tally.set.len() + words::LIST_SLACK, 0);
    }
}

impl<S: Simd, const W: usize, const M: usize, const TALLY: bool> BitState<'_, S, W, M, TALLY> {
    /// [`examine`](crate::auto::driver::State::examine) on a table that tallies.
    #[inline(always)]
    pub(super) fn examine_by_tally(&mut self, depth: usize, walk: &mut Walk) -> Verdict {
        let (words, item_words, stride) = self.widths();
        self.inherit_counts(depth);
        loop {
            let simd = self.simd;
            let Table { tally, nodes, columns, items: ids, .. } = &mut *self.table;
            let (live, open) = row(nodes, depth, stride).split_at(words);
            let counts = &mut tally.counts[depth * (item_words + 1)..][..item_words + 1];
            let set = &mut tally.set[..words];
            for ((dead, counted), live) in
                set.iter_mut().zip(row_mut(&mut tally.counted, depth, words)).zip(live)
            {
                *dead = std::mem::replace(counted, *live) & !live;
            }
            let dead = words::list(set, &mut tally.list);
            add(counts, &tally.items, tally.groups, dead, u8::MAX);
            walk.stats.work += 150 + 6 * (words + item_words + dead.len() * tally.groups) as u64;
            walk.scanned += 8;

            let (mut none, mut any_forced) = (0, 0);
            let forced = &mut tally.set[..item_words];
            for ((forced, counts), open) in forced.iter_mut().zip(&*counts).zip(open) {
                none |= open & equal(simd, counts, 0);
                *forced = open & equal(simd, counts, 1);
                any_forced |= *forced;
            }
            if none != 0 {
                let emptied = walk
                    .weights
                    .learns()
                    .then(|| ones(open).find(|&item| counts.as_flattened()[item] == 0));
                return self.dead(emptied.flatten().unwrap_or(0), walk);
            } else if any_forced == 0 {
                let best = if walk.weights.learns() {
                    walk.stats.work += 3 * u64::from(words::count(open));
                    let ways = ones(open).map(|item| (counts.as_flattened()[item], item));
                    ways.min_by_key(|&(ways, item)| walk.weights.key(ids[item], ways.into()))
                } else {
                    fewest(simd, counts, open)
                };
                let Some((tries, item)) = best else {
                    return Verdict::Solved { spare: words::count(live) };
                };
                if self.looks_ahead(depth, walk) {
                    continue;
                }
                return self.branch_or_shrink(depth, item, tries.into(), walk);
            }

            let items = words::list(forced, &mut tally.list);
            let set = &mut tally.set[..words];
            set.fill(0);
            for &item in items {
                words::unite(simd, set, row(columns, item as usize, words));
            }
            set.iter_mut().zip(live).for_each(|(forced, live)| *forced &= live);
            let forced = words::list(set, &mut tally.list).len();
            walk.stats.work += (forced * (10 + words)) as u64;
            for position in 0..forced {
                let option = self.table.tally.list[position] as usize;
                // One that an earlier one has ruled out leaves its item empty in the next round.
                if words::get(self.live(depth), option) {
                    self.include(depth, option, walk);
                }
            }
        }
    }

    /// Starts the counts at `depth` from those of its parent, or at the root from nothing.
    #[inline(always)]
    fn inherit_counts(&mut self, depth: usize) {
        let (words, item_words, _) = self.widths();
        let (Table { tally, nodes, .. }, blocks) = (&mut *self.table, item_words + 1);
        tally.counts.truncate(depth * blocks);
        tally.counted.truncate(depth * words);
        if depth > 0 {
            tally.counts.extend_from_within((depth - 1) * blocks..);
            tally.counted.extend_from_within((depth - 1) * words..);
        } else {
            tally.counts.resize(blocks, [0; 64]);
            tally.counted.extend_from_slice(&nodes[..words]);
            add(
                &mut tally.counts,
                &tally.items,
                tally.groups,
                words::list(&nodes[..words], &mut tally.list),
                1,
            );
        }
    }
}

/// Adds `step`, which wraps, to the counts of the items of each option.
#[inline(always)]
fn add(counts: &mut [[u8; 64]], items: &[[u16; LANES]], groups: usize, options: &[u32], step: u8) {
    let counts = counts.as_flattened_mut();
    for group in 0..groups {
        for &option in options {
            for item in items[option as usize * groups + group] {
                counts[usize::from(item)] = counts[usize::from(item)].wrapping_add(step);
            }
        }
    }
}

#[inline(always)]
fn equal<S: Simd>(simd: S, counts: &[u8; 64], wanted: u8) -> u64 {
    u8x64::from_slice(simd, counts).simd_eq(u8x64::splat(simd, wanted)).to_bitmask()
}

/// The lowest count of an open item and the first item with it, given that none is below 2.
#[inline(always)]
fn fewest<S: Simd>(simd: S, counts: &[[u8; 64]], open: &[u64]) -> Option<(u8, usize)> {
    for (block, (counts, open)) in counts.iter().zip(open).enumerate() {
        let pairs = open & equal(simd, counts, 2);
        if pairs != 0 {
            return Some((2, 64 * block + pairs.trailing_zeros() as usize));
        }
    }
    ones(open).map(|item| (counts.as_flattened()[item], item)).min()
}
