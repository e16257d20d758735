//! The search on one table.

use exacta_matrix::OptionId;
use fearless_simd::Simd;

use super::effects::Outer;
use super::table::{Node, Table};
use super::words::{self, row, row_mut};
use crate::auto::driver::{ANY_ITEM, State, Verdict, Walk};
use crate::auto::leaf;
use crate::auto::payoff::{Payoff, Tactic};

/// What packing a word costs, with the effects that follow, in words scanned.
const COPY_COST: u64 = 12;

pub struct BitState<'a, S, const W: usize, const M: usize, const TALLY: bool> {
    pub(super) simd: S,
    pub(super) table: &'a mut Table,
    pub(super) outer: Outer<'a>,
    pub(super) payoff: &'a Payoff,
    /// The option included last.
    pub(super) newest: usize,
}

/// What a pass over the open items found.
enum Scan {
    Dead,
    /// The item with the fewest ways to go on, and their number.
    Best(usize, u32),
    NoneOpen,
}

impl<S: Simd, const W: usize, const M: usize, const TALLY: bool> BitState<'_, S, W, M, TALLY> {
    /// The words of options, of items and of a node.
    #[inline(always)]
    pub(super) fn widths(&self) -> (usize, usize, usize) {
        let words = if W > 0 { W } else { self.table.words };
        let item_words = if M > 0 { M } else { self.table.item_words };
        (words, item_words, self.table.stride(words, item_words))
    }

    #[inline(always)]
    pub(super) fn live(&self, depth: usize) -> &[u64] {
        let (words, _, stride) = self.widths();
        &self.table.nodes[depth * stride..depth * stride + words]
    }

    #[inline(always)]
    fn open(&self, depth: usize) -> &[u64] {
        let (words, item_words, stride) = self.widths();
        &self.table.nodes[depth * stride + words..depth * stride + words + item_words]
    }

    #[inline(always)]
    fn first_option(&self, depth: usize, item: u32) -> usize {
        let live = self.live(depth);
        let column = if item == ANY_ITEM {
            live
        } else {
            row(&self.table.columns, item as usize, live.len())
        };
        words::first_common(live, column)
    }

    /// Includes a live option in the node at `depth`.
    #[inline(always)]
    pub(super) fn include(&mut self, depth: usize, option: usize, walk: &mut Walk) {
        let (words, item_words, stride) = self.widths();
        let place = self.table.fetch(self.simd, &mut self.outer, option, &mut walk.stats.work);
        self.newest = option;
        let table = &mut *self.table;
        walk.path.push(table.options[option]);
        let (kills, covers) = table.effects.get(place, words + item_words).split_at(words);
        let node = Node::new(row_mut(&mut table.nodes, depth, stride), words, item_words);
        words::subtract(node.live, kills);
        words::subtract(node.open, covers);
        if !TALLY && table.has_counted {
            let chosen = &mut node.chosen[..words];
            words::set(chosen, option);
            for (index, (covers, counted)) in covers.iter().zip(&table.counted).enumerate() {
                for bit in words::ones(&[covers & counted]) {
                    let column = row(&table.columns, 64 * index + bit, words);
                    let (taken, quota) =
                        (words::count_common(chosen, column), table.quotas[64 * index + bit]);
                    node.open[index] |= u64::from(taken < quota.need) << bit;
                    if taken == quota.room {
                        words::subtract(node.live, column);
                    }
                    walk.stats.work += 8 + words as u64;
                }
            }
        }
    }

    /// Counts the options of every open item. `suspect` is tried first, and becomes the item that
    /// has none.
    #[inline(always)]
    fn scan(&self, depth: usize, suspect: &mut u32, walk: &mut Walk) -> Scan {
        let (words, item_words, stride) = self.widths();
        let (table, live, open) = (&*self.table, self.live(depth), self.open(depth));
        let mut charge = |columns: u32| {
            walk.scanned += u64::from(columns);
            walk.stats.work += 40 + u64::from(columns) * (4 + words as u64 / 2);
        };
        if W != 1
            && words::get(open, *suspect as usize)
                & (words::fold_common(
                    self.simd,
                    live,
                    row(&table.columns, *suspect as usize, words),
                ) == 0)
        {
            charge(1);
            return Scan::Dead;
        }
        let mut best = u64::MAX;
        let mut scanned = 0;
        for (index, &open) in open.iter().enumerate() {
            let columns = row(&table.columns, index, 64 * words);
            let counted = if table.has_counted { open & table.counted[index] } else { 0 };
            scanned += open.count_ones();
            let mut rest = open & !counted;
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize % 64;
                rest &= rest - 1;
                let column = row(columns, bit, words);
                let mut ways = words::fold_common(self.simd, live, column);
                if words >= words::FOLDED_WIDTH {
                    if u64::from(ways) >= best >> 32 {
                        continue;
                    }
                    ways = words::count_common(live, column);
                }
                if ways == 0 {
                    charge(scanned - rest.count_ones());
                    *suspect = (64 * index + bit) as u32;
                    return Scan::Dead;
                }
                best = best.min(u64::from(ways) << 32 | (64 * index + bit) as u64);
            }
            for bit in words::ones(&[counted]) {
                let chosen = &table.nodes[depth * stride + words + item_words..][..words];
                let column = row(columns, bit % 64, words);
                let possible =
                    words::count_common(live, column) + words::count_common(chosen, column);
                let ways = (possible + 1).saturating_sub(table.quotas[64 * index + bit].need);
                best = best.min(u64::from(ways) << 32 | (64 * index + bit) as u64);
            }
        }
        charge(scanned);
        match (best >> 32) as u32 {
            0 => Scan::Dead,
            u32::MAX => Scan::NoneOpen,
            ways => Scan::Best(best as u32 as usize, ways),
        }
    }

    /// Hands the node over if the leaf kernel or a narrower table would repay the copying.
    #[inline(always)]
    pub(super) fn branch_or_shrink(
        &self,
        depth: usize,
        item: usize,
        tries: u32,
        walk: &Walk,
    ) -> Verdict {
        let words = self.live(depth).len();
        let (live, open) = (words::count(self.live(depth)), words::count(self.open(depth)));
        let narrow = words::width(live as usize);
        let saved = walk.forecast.expected(live) * (words - narrow) as u64;
        let copying = COPY_COST * (u64::from(open) * (words as u64 + 2) + u64::from(live));
        let to_leaf = self.payoff.tactic(leaf::size(live, open), walk.stats.work) != Tactic::Branch;
        // The root of a packed table is as small as it gets.
        let is_packed = depth == 0 && !self.outer.tables.is_empty();
        if !is_packed && (to_leaf || (2 * narrow <= words && saved > copying)) {
            Verdict::Shrunk
        } else {
            Verdict::Branch { item: item as u32, tries, live }
        }
    }
}

impl<S: Simd, const W: usize, const M: usize, const TALLY: bool> State
    for BitState<'_, S, W, M, TALLY>
{
    #[inline(always)]
    fn restart(&mut self, required: &[OptionId], forbidden: &[OptionId], walk: &mut Walk) -> bool {
        self.table.reset_root();
        for option in forbidden {
            if let Ok(option) = self.table.options.binary_search(option) {
                words::clear(&mut self.table.nodes, option);
            }
        }
        for option in required {
            match self.table.options.binary_search(option) {
                Ok(option) if words::get(self.live(0), option) => self.include(0, option, walk),
                _ => return false,
            }
        }
        true
    }

    #[inline(always)]
    fn examine(&mut self, depth: usize, walk: &mut Walk) -> Verdict {
        if TALLY {
            return self.examine_by_tally(depth, walk);
        }
        loop {
            let mut suspect = self.table.suspects[self.newest];
            match self.scan(depth, &mut suspect, walk) {
                Scan::Dead => {
                    self.table.suspects[self.newest] = suspect;
                    return Verdict::Dead;
                }
                Scan::NoneOpen => return Verdict::Solved { spare: words::count(self.live(depth)) },
                Scan::Best(item, 1) => {
                    self.include(depth, self.first_option(depth, item as u32), walk)
                }
                Scan::Best(item, tries) => return self.branch_or_shrink(depth, item, tries, walk),
            }
        }
    }

    #[inline(always)]
    fn descend(&mut self, depth: usize, item: u32, walk: &mut Walk) {
        let (words, item_words, stride) = self.widths();
        let option = self.first_option(depth, item);
        if self.table.nodes.len() < (depth + 2) * stride {
            self.table.nodes.resize((depth + 2) * stride, 0);
        }
        let (parent, child) =
            self.table.nodes[depth * stride..(depth + 2) * stride].split_at_mut(stride);
        let fixed = words + item_words;
        child[..fixed].copy_from_slice(&parent[..fixed]);
        if self.table.has_counted {
            child[fixed..fixed + words].copy_from_slice(&parent[fixed..fixed + words]);
        }
        words::clear(parent, option);
        self.include(depth + 1, option, walk);
    }
}
