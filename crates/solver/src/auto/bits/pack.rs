//! Copies a node into a narrower table, or into the leaf kernel, keeping the order of its options
//! and items.

use fearless_simd::Simd;

use super::Tables;
use super::table::Table;
use super::words::{self, ones, row_mut};
use crate::Stats;
use crate::auto::cpu::{apart, extract};
use crate::auto::leaf::{self, Leaf};
use crate::auto::matrix::{Matrix, Quota};

/// Moves the bits that a mask selects together.
#[derive(Default)]
pub struct Gather(Vec<Piece>);

/// What one word of the mask contributes.
struct Piece {
    mask: u64,
    from: u32,
    to: u32,
    shift: u32,
    /// All ones unless the piece reaches the end of its word.
    stays: u64,
}

impl Gather {
    #[inline(always)]
    fn select(&mut self, mask: &[u64]) {
        self.0.clear();
        let mut offset = 0;
        for (from, &mask) in (0..).zip(mask).filter(|(_, mask)| **mask != 0) {
            let (to, shift) = (offset / 64, offset % 64);
            offset += mask.count_ones();
            self.0.push(Piece {
                mask,
                from,
                to,
                shift,
                stays: u64::from(offset / 64 == to).wrapping_neg(),
            });
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, source: &[u64], target: &mut [u64]) {
        let bits = |piece: &Piece| extract(simd, source[piece.from as usize], piece.mask);
        let mut word = 0;
        if let [only] = target {
            for piece in &self.0 {
                word |= bits(piece) << piece.shift;
            }
            *only = word;
            return;
        }
        let mut next = 0;
        for piece in &self.0 {
            let bits = bits(piece);
            word |= bits << piece.shift;
            target[piece.to as usize] = word;
            word = word & piece.stays | bits >> 1 >> (63 - piece.shift);
            next = piece.to as usize + usize::from(piece.stays == 0);
        }
        for rest in &mut target[next..] {
            *rest = std::mem::take(&mut word);
        }
    }
}

/// The map from a table to a narrower one.
#[derive(Default)]
pub struct Packing {
    pub options: Gather,
    pub items: Gather,
    /// The wider table's number for each option.
    pub origins: Vec<u32>,
    /// The wider table's items that are kept.
    kept: Vec<u64>,
}

impl Packing {
    /// Keeps the live options, the open items, and the items whose ceiling they could still reach.
    #[inline(always)]
    fn select(&mut self, table: &Table, depth: usize) {
        let (live, open, _) = table.node(depth);
        self.kept.clear();
        self.kept.extend_from_slice(open);
        for item in ones(&table.counted) {
            if table.sum(item, live) > table.quota(item, depth).room {
                words::set(&mut self.kept, item);
            }
        }
        self.options.select(live);
        self.items.select(&self.kept);
        self.origins.clear();
        self.origins.reserve(words::count(live) as usize);
        for option in ones(live) {
            self.origins.push(option as u32);
        }
    }
}

impl Table {
    /// What is left at `depth` of the quota of an item that is open or counts.
    #[inline(always)]
    fn quota(&self, item: usize, depth: usize) -> Quota {
        let Quota { need, room } = self.quotas[item];
        if !self.has_counted {
            return Quota { need, room };
        }
        let taken = self.sum(item, self.node(depth).2);
        Quota { need: need.saturating_sub(taken), room: room - taken }
    }
}

impl Tables {
    /// The live options at `depth` of the innermost table, if that node may fit the leaf kernel.
    #[inline(always)]
    pub fn leaf_size(&self, depth: usize) -> Option<usize> {
        let table = &self.tables[self.in_use - 1];
        let (live, open, _) = table.node(depth);
        leaf::size(words::count(live), words::count(open)).filter(|_| table.weights.is_empty())
    }

    /// Starts a new table from the node at `depth`, and gives the work that it took.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, simd: S, depth: usize) -> u64 {
        apart(
            simd,
            #[inline(always)]
            || {
                self.push();
                let [.., wide, table] = &mut self.tables[..self.in_use] else {
                    unreachable!("two are in use")
                };
                table.packing.select(wide, depth);
                table.options.clear();
                table.options.extend(
                    table.packing.origins.iter().map(|&origin| wide.options[origin as usize]),
                );
                let kept = std::mem::take(&mut table.packing.kept);
                table.resize(words::count(&kept) as usize, self.cache_words);
                for (item, origin) in ones(&kept).enumerate() {
                    let column = row_mut(&mut table.columns, item, table.words);
                    table.packing.options.apply(simd, wide.column(origin), column);
                    table.add_item(
                        wide.items[origin],
                        wide.quota(origin, depth),
                        words::get(&wide.counted, origin),
                    );
                    if let Some(weights) = wide.weights(origin) {
                        let moved = |&(option, weight): &(u32, u32)| {
                            Some((
                                table.packing.origins.binary_search(&option).ok()? as u32,
                                weight,
                            ))
                        };
                        table.weigh_last(weights.iter().filter_map(moved).collect());
                    }
                }
                table.packing.kept = kept;
                table.reset_root();
                (150 + 3 * table.options.len() + table.quotas.len() * (10 + 3 * wide.words)) as u64
            },
        )
    }

    /// Copies the node at `depth`, which has a [`leaf_size`](Self::leaf_size), into the kernel.
    /// Says whether its items fit too.
    #[inline(always)]
    pub fn fill_leaf<S: Simd>(
        &mut self,
        simd: S,
        matrix: &Matrix,
        depth: usize,
        leaf: &mut Leaf,
        stats: &mut Stats,
    ) -> bool {
        apart(
            simd,
            #[inline(always)]
            || {
                let mut packing = std::mem::take(&mut self.leaf_packing);
                let (table, mut outer) = self.split(matrix);
                packing.select(table, depth);
                let items = words::count(&packing.kept) as usize;
                stats.work +=
                    (100 + (items + packing.origins.len()) * (8 + 2 * table.words)) as u64;
                if items <= leaf::WIDTH {
                    let tiny = &mut leaf.tiny;
                    let one = std::slice::from_mut;
                    for (option, &origin) in packing.origins.iter().enumerate() {
                        let place = table.fetch(simd, &mut outer, origin as usize, &mut stats.work);
                        let (kills, covers) = table
                            .effects
                            .get(place, table.words + table.item_words)
                            .split_at(table.words);
                        packing.options.apply(simd, kills, one(&mut tiny.kills[option]));
                        packing.items.apply(simd, covers, one(&mut tiny.covers[option]));
                        tiny.options[option] = table.options[origin as usize];
                    }
                    for (item, origin) in ones(&packing.kept).enumerate() {
                        packing.options.apply(
                            simd,
                            table.column(origin),
                            one(&mut tiny.columns[item]),
                        );
                        tiny.quotas[item] = table.quota(origin, depth);
                    }
                    words::fill(one(&mut tiny.live), packing.origins.len());
                    packing.items.apply(simd, table.node(depth).1, one(&mut tiny.open));
                    packing.items.apply(simd, &table.counted, one(&mut tiny.counted));
                    tiny.simplify();
                }
                self.leaf_packing = packing;
                items <= leaf::WIDTH
            },
        )
    }
}
