//! The search on one table. Every live option of a node fits beside the options that it includes.

use exacta_matrix::OptionId;
use fearless_simd::Simd;

use super::effects::Outer;
use super::table::{Node, Table};
use super::words::{self, row, row_mut};
use crate::auto::cpu::apart;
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
    /// With the item that has too few options.
    Dead(usize),
    /// The item to go on with, and its number of ways.
    Best(usize, u32),
    NoneOpen,
}

/// The first few items that a pass found to have one option. The place after them is scratch.
#[derive(Default)]
struct Forced {
    items: [u32; 16],
    count: usize,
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
                    let quota = table.quotas[64 * index + bit];
                    let taken = match table.weights.get(64 * index + bit) {
                        Some(weights) if !weights.is_empty() => {
                            walk.stats.work += 6 * weights.len() as u64;
                            drop_heavy(node.live, chosen, weights, quota.room)
                        }
                        _ => words::count_common(chosen, column).into(),
                    };
                    node.open[index] |= u64::from(taken < quota.need) << bit;
                    if taken == quota.room {
                        words::subtract(node.live, column);
                    }
                    walk.stats.work += 8 + words as u64;
                }
            }
        }
    }

    /// Counts the options of every open item, and first those of `suspect`.
    #[inline(always)]
    fn scan<const LEARNS: bool>(
        &self,
        depth: usize,
        suspect: usize,
        forced: &mut Forced,
        walk: &mut Walk,
    ) -> Scan {
        let (words, ..) = self.widths();
        let (table, live, open) = (&*self.table, self.live(depth), self.open(depth));
        let mut charge = |columns: u32| {
            walk.scanned += u64::from(columns);
            walk.stats.work += 40 + u64::from(columns) * (4 + u64::from(LEARNS) + words as u64 / 2);
        };
        if W != 1
            && words::get(open, suspect)
                & (words::fold_common(self.simd, live, row(&table.columns, suspect, words)) == 0)
        {
            charge(1);
            return Scan::Dead(suspect);
        }
        let rank = |item: usize, ways: u32| {
            let key = if LEARNS { walk.weights.key(table.items[item], ways) } else { ways };
            u64::from(key) << 32 | item as u64
        };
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
                    if ways > 1 && rank(64 * index + bit, ways) >= best {
                        continue;
                    }
                    ways = words::count_common(live, column);
                }
                if ways == 0 {
                    charge(scanned - rest.count_ones());
                    return Scan::Dead(64 * index + bit);
                }
                best = best.min(rank(64 * index + bit, ways));
                if M != 1 {
                    forced.items[forced.count % 16] = (64 * index + bit) as u32;
                    forced.count = (forced.count + usize::from(ways == 1)).min(15);
                }
            }
            for bit in words::ones(&[counted]) {
                best = best.min(rank(64 * index + bit, self.counted_ways(depth, 64 * index + bit)));
            }
        }
        charge(scanned);
        let item = best as u32 as usize;
        match (best >> 32) as u32 {
            0 => Scan::Dead(item),
            u32::MAX => Scan::NoneOpen,
            ways if ways == 1 || !LEARNS => Scan::Best(item, ways),
            _ if words::get(&table.counted, item) => {
                Scan::Best(item, self.counted_ways(depth, item))
            }
            _ => Scan::Best(item, words::count_common(live, row(&table.columns, item, words))),
        }
    }

    /// The options with which an open item that counts them can start.
    #[inline(always)]
    fn counted_ways(&self, depth: usize, item: usize) -> u32 {
        let (words, item_words, stride) = self.widths();
        let chosen = &self.table.nodes[depth * stride + words + item_words..][..words];
        let (live, need) = (self.live(depth), self.table.quotas[item].need);
        if let Some(weights) = self.table.weights(item) {
            return weighted_ways(live, need - words::weigh(chosen, weights), weights);
        }
        let column = row(&self.table.columns, item, words);
        let possible = words::count_common(live, column) + words::count_common(chosen, column);
        u64::from(possible + 1).saturating_sub(need) as u32
    }

    /// Tells a rule that learns that an option is taken for the item.
    #[inline(always)]
    pub(super) fn note_try(&self, item: u32, walk: &mut Walk) {
        if walk.weights.learns() && item != ANY_ITEM {
            walk.weights.tried(self.table.items[item as usize]);
        }
    }

    #[inline(always)]
    pub(super) fn dead(&self, item: usize, walk: &mut Walk) -> Verdict {
        if walk.weights.learns() {
            walk.weights.failed(self.table.items[item]);
        }
        Verdict::Dead
    }

    /// Whether the strategy has dropped options from a node that would otherwise branch.
    #[inline(always)]
    pub(super) fn looks_ahead(&mut self, depth: usize, walk: &mut Walk) -> bool {
        walk.weights.strategy.looks_ahead
            && apart(
                self.simd,
                #[inline(always)]
                || self.drop_blocked(depth, walk),
            )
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
        let to_leaf = self.table.weights.is_empty()
            && self.payoff.tactic(leaf::size(live, open), walk.stats.work) != Tactic::Branch;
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
            let suspect = self.table.suspects[self.newest] as usize;
            let mut forced = Forced::default();
            let scan = if walk.weights.learns() {
                self.scan::<true>(depth, suspect, &mut forced, walk)
            } else {
                self.scan::<false>(depth, suspect, &mut forced, walk)
            };
            match scan {
                Scan::Dead(item) => {
                    self.table.suspects[self.newest] = item as u32;
                    return self.dead(item, walk);
                }
                Scan::NoneOpen => return Verdict::Solved { spare: words::count(self.live(depth)) },
                Scan::Best(item, 1) => {
                    self.note_try(item as u32, walk);
                    self.include(depth, self.first_option(depth, item as u32), walk);
                    // Where there are many items, another pass costs more than the other forced moves.
                    for &item in forced.items.iter().take(forced.count) {
                        if !words::get(self.open(depth), item as usize) {
                            continue;
                        }
                        let live = self.live(depth);
                        walk.stats.work += 20 + 2 * live.len() as u64;
                        if words::fold_common(
                            self.simd,
                            live,
                            row(&self.table.columns, item as usize, live.len()),
                        ) == 0
                        {
                            return self.dead(item as usize, walk);
                        }
                        self.note_try(item, walk);
                        self.include(depth, self.first_option(depth, item), walk);
                    }
                }
                Scan::Best(..) if self.looks_ahead(depth, walk) => {}
                Scan::Best(item, tries) => return self.branch_or_shrink(depth, item, tries, walk),
            }
        }
    }

    #[inline(always)]
    fn skip(&mut self, depth: usize, item: u32, _: &mut Walk) {
        let (option, stride) = (self.first_option(depth, item), self.widths().2);
        words::clear(&mut self.table.nodes[depth * stride..], option);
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
        self.note_try(item, walk);
        self.include(depth + 1, option, walk);
    }
}

/// Drops the live options that an item has no room for, and gives what the chosen ones weigh.
#[inline(never)]
fn drop_heavy(live: &mut [u64], chosen: &[u64], weights: &[(u32, u32)], room: u64) -> u64 {
    let taken = words::weigh(chosen, weights);
    for &(option, weight) in weights {
        live[option as usize / 64] &=
            !(u64::from(taken + u64::from(weight) > room) << (option % 64));
    }
    taken
}

/// The live options that, with those after them, weigh what is needed.
#[inline(never)]
fn weighted_ways(live: &[u64], need: u64, weights: &[(u32, u32)]) -> u32 {
    let (mut supply, mut ways) = (0, 0);
    for &(option, weight) in weights.iter().rev() {
        let is_live = words::get(live, option as usize);
        supply += u64::from(is_live) * u64::from(weight);
        ways += u32::from(is_live & (supply >= need));
    }
    ways
}
