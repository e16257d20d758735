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
    /// stands for the item in that colour.
    slots: Vec<u32>,
    /// The item of each slot past the items.
    colored: Vec<ItemId>,
    /// Whether some option is above a ceiling on its own.
    may_overfill: bool,
    pub slot_count: usize,
    bitset_options: usize,
}

impl Matrix {
    pub fn new(problem: Arc<Problem>, settings: &Settings) -> Self {
        let quota = |item: &exacta_matrix::Item| Quota { need: item.min(), room: item.max() };
        let quotas: Vec<Quota> = problem.items().iter().map(quota).collect();
        let mut slots: Vec<u32> = problem.entries().iter().map(|entry| entry.item).collect();
        let (mut colored, mut numbers) = (Vec::new(), FxHashMap::<Entry, u32>::default());
        // Without an early exit this runs on vectors.
        let has_colors =
            problem.entries().iter().fold(false, |any, entry| any | (entry.color() != NO_COLOR));
        for (slot, entry) in slots.iter_mut().zip(if has_colors { problem.entries() } else { &[] })
        {
            if entry.color() != NO_COLOR {
                *slot = *numbers.entry(*entry).or_insert_with(|| {
                    colored.push(entry.item);
                    (quotas.len() + colored.len() - 1) as u32
                });
            }
        }
        let heaviest = problem.heaviest();
        let mut matrix = Self {
            slots,
            may_overfill: !heaviest.is_empty() || quotas.iter().any(|quota| quota.room == 0),
            heaviest,
            slot_count: quotas.len() + colored.len(),
            colored,
            size: Size {
                items: quotas.iter().filter(|quota| quota.need > 0).count(),
                ..Size::default()
            },
            problem,
            quotas,
            bitset_options: settings.bitset_options,
        };
        matrix.size.options = matrix.usable().count();
        matrix.size.entries = match matrix.may_overfill {
            true => matrix.usable().map(|option| matrix.slots(option).len()).sum(),
            false => matrix.slots.len(),
        };
        matrix
    }

    /// The options that are live at the start.
    pub fn usable(&self) -> impl Iterator<Item = OptionId> {
        self.problem
            .options()
            .filter(|(_, entries)| !self.may_overfill || self.problem.has_room_for(entries))
            .map(|(id, _)| id)
    }

    #[inline(always)]
    pub fn slots(&self, option: OptionId) -> &[u32] {
        &self.slots[self.problem.entry_range(option)]
    }

    pub fn has_colors(&self) -> bool {
        !self.colored.is_empty()
    }

    pub fn item_of(&self, slot: u32) -> ItemId {
        (slot as usize).checked_sub(self.quotas.len()).map_or(slot, |past| self.colored[past])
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
