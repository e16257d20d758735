//! What both kinds of search state derive from a problem.

use std::sync::Arc;

use exacta_matrix::{Entry, ItemId, NO_COLOR, OptionId, Problem};
use rustc_hash::FxHashMap;

use crate::Settings;

/// How much more weight an item needs, and how much more it can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quota {
    pub need: u64,
    pub room: u64,
}

impl Quota {
    /// Whether, among options that weigh `supply` in all, the item has to count those that are chosen. For any other
    /// item the first one settles everything.
    pub fn counts(self, supply: u64) -> bool {
        self.need > 1 || (1 < self.room && self.room < supply)
    }
}

/// What is left of a problem at some node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub options: usize,
    /// The items that still need an option.
    pub items: usize,
    pub entries: usize,
}

pub struct Matrix {
    pub problem: Arc<Problem>,
    pub quotas: Vec<Quota>,
    /// As [`Problem::heaviest`].
    pub heaviest: Vec<u32>,
    pub size: Size,
    /// The *slot* of each entry: its item if it has no colour, else a number past the items that
    /// stands for the item in that colour. Empty if no entry has one.
    slots: Vec<u32>,
    /// Whether some option is above a ceiling on its own.
    may_overfill: bool,
    pub slot_count: usize,
    bitset_options: usize,
}

impl Matrix {
    pub fn new(problem: Arc<Problem>, settings: &Settings) -> Self {
        let quota = |item: &exacta_matrix::Item| Quota { need: item.min(), room: item.max() };
        let quotas: Vec<Quota> = problem.items().iter().map(quota).collect();
        let mut colored = FxHashMap::default();
        let mut slot = |entry: &Entry| {
            let next = (quotas.len() + colored.len()) as u32;
            if entry.color() == NO_COLOR {
                entry.item
            } else {
                *colored.entry(*entry).or_insert(next)
            }
        };
        let all = problem.entries().iter();
        let slots = if problem.has_colors() { all.map(&mut slot).collect() } else { Vec::new() };
        let heaviest = problem.heaviest();
        let mut matrix = Self {
            slots,
            may_overfill: !heaviest.is_empty() || quotas.iter().any(|quota| quota.room == 0),
            heaviest,
            slot_count: quotas.len() + colored.len(),
            size: Size {
                items: quotas.iter().filter(|quota| quota.need > 0).count(),
                ..Size::default()
            },
            problem,
            quotas,
            bitset_options: settings.bitset_options,
        };
        let sizes = matrix.usable().map(|option| matrix.problem.option(option).len());
        (matrix.size.options, matrix.size.entries) =
            sizes.fold((0, 0), |(options, entries), size| (options + 1, entries + size));
        matrix
    }

    /// The options that are live at the start.
    pub fn usable(&self) -> impl Iterator<Item = OptionId> {
        self.problem
            .options()
            .filter(|(_, entries)| !self.may_overfill || self.problem.has_room_for(entries))
            .map(|(id, _)| id)
    }

    /// Gives `visit` the item and the slot of each entry of an option.
    #[inline(always)]
    pub fn for_each_slot(&self, option: OptionId, mut visit: impl FnMut(ItemId, u32)) {
        let entries = self.problem.option(option).iter();
        match self.slots.get(self.problem.entry_range(option)) {
            Some(slots) => entries.zip(slots).for_each(|(entry, &slot)| visit(entry.item, slot)),
            None => entries.for_each(|entry| visit(entry.item, entry.item)),
        }
    }

    /// Whether a node of this size is searched faster as bitsets, and they fit in memory.
    pub fn suits_bitsets(&self, size: Size) -> bool {
        const ALWAYS_FAST_WORDS: usize = 1 << 13;
        const MOST_WORDS: usize = 1 << 21;
        let words = size.options.div_ceil(64).max(1);
        let masks = self.slot_count.min(2 * size.entries + size.items);
        if size.options > self.bitset_options || masks * words > MOST_WORDS {
            return false;
        }
        // A node scans a mask for each item. On sparse sets it updates each entry of each rival.
        let length = size.entries as f64 / size.options.max(1) as f64;
        let updates = size.entries as f64 * length * length / size.items.max(1) as f64;
        size.items * words <= ALWAYS_FAST_WORDS.max(16 * updates as usize)
    }
}
