use std::ops::Range;

use num_integer::Integer;

/// The position of an item in its [`Problem`].
pub type ItemId = u32;
/// The position of an option in its [`Problem`]. Users see it plus one.
pub type OptionId = u32;
/// Two entries on one secondary item agree when they have the same colour, other than [`NO_COLOR`].
pub type Color = u32;

pub const NO_COLOR: Color = 0;
/// The `max` of an item that has no ceiling.
pub const UNBOUNDED: u64 = u64::MAX;

pub const MAX_WEIGHT: u64 = 2_000_000_000;
pub const MAX_ITEMS: usize = 20_000_000;
pub const MAX_OPTIONS: usize = 20_000_000;
pub const MAX_ENTRIES: usize = 200_000_000;

/// Something that options cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// Covered from `min` to `max` times.
    Primary { min: u64, max: u64 },
    /// Covered at most once, or by any number of options that give it the same colour.
    Secondary,
}

impl Item {
    pub const ONCE: Self = Self::Primary { min: 1, max: 1 };
    /// It asks for nothing, and lets an option stand that has no other primary item.
    pub const FREE: Self = Self::Primary { min: 0, max: UNBOUNDED };

    pub fn is_primary(self) -> bool {
        self != Self::Secondary
    }

    /// How often a solution must cover it.
    pub fn min(self) -> u64 {
        match self {
            Self::Primary { min, .. } => min,
            Self::Secondary => 0,
        }
    }

    /// How many entries without a colour a solution may have on it.
    pub fn max(self) -> u64 {
        match self {
            Self::Primary { max, .. } => max,
            Self::Secondary => 1,
        }
    }
}

/// Which total cost is best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Minimize,
    Maximize,
}

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub item: ItemId,
    pub mark: Mark,
}

/// An entry's colour or its weight. None has both, so they share four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(u32);

impl Mark {
    const WEIGHTED: u32 = 1 << 31;
}

impl Entry {
    #[inline]
    pub fn plain(item: ItemId) -> Self {
        Self { item, mark: Mark::default() }
    }

    pub fn colored(item: ItemId, color: Color) -> Self {
        assert!(color < Mark::WEIGHTED, "there are fewer colours than entries");
        Self { item, mark: Mark(color) }
    }

    /// `None` unless the weight is from 1 to [`MAX_WEIGHT`].
    pub fn weighted(item: ItemId, weight: u64) -> Option<Self> {
        let mark = if weight == 1 { Mark::default() } else { Mark(Mark::WEIGHTED | weight as u32) };
        (1..=MAX_WEIGHT).contains(&weight).then_some(Self { item, mark })
    }

    #[inline]
    pub fn color(self) -> Color {
        if self.mark.0 < Mark::WEIGHTED { self.mark.0 } else { NO_COLOR }
    }

    /// How many times it counts against its item's bounds.
    #[inline]
    pub fn weight(self) -> u64 {
        if self.mark.0 < Mark::WEIGHTED { 1 } else { u64::from(self.mark.0 - Mark::WEIGHTED) }
    }

    /// Whether two entries on one item give it the same colour, and so count as one.
    #[inline]
    pub fn agrees_with(self, other: Self) -> bool {
        self.mark == other.mark && self.color() != NO_COLOR
    }
}

/// An exact-cover problem with bounds, colours, weights and costs. Made by a [`Builder`](crate::Builder).
///
/// An option has no item twice, no colour on a primary item, no weight on a secondary one, and at
/// least one primary item. The exception is a *skipped* option: it has no entries, only keeps its number, and is in no solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    pub(crate) items: Vec<Item>,
    /// Where each option ends in `entries`.
    pub(crate) ends: Vec<u32>,
    pub(crate) entries: Vec<Entry>,
    /// Up to the last option whose cost is not 0.
    pub(crate) costs: Vec<i64>,
    pub(crate) has_weights: bool,
}

impl Problem {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    #[inline]
    pub fn item(&self, item: ItemId) -> Item {
        self.items[item as usize]
    }

    #[inline]
    pub fn option_count(&self) -> usize {
        self.ends.len()
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn option(&self, option: OptionId) -> &[Entry] {
        &self.entries[self.entry_range(option)]
    }

    /// An option's entries on those items that have a new number.
    pub fn renumbered<'a>(
        &'a self,
        option: OptionId,
        numbers: &'a [Option<ItemId>],
    ) -> impl Iterator<Item = Entry> {
        self.option(option)
            .iter()
            .filter_map(|entry| Some(Entry { item: numbers[entry.item as usize]?, ..*entry }))
    }

    /// The positions of an option's entries among those of all options.
    #[inline]
    pub fn entry_range(&self, option: OptionId) -> Range<usize> {
        let start = option.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[option as usize] as usize
    }

    #[inline]
    pub fn cost(&self, option: OptionId) -> i64 {
        self.costs.get(option as usize).copied().unwrap_or(0)
    }

    /// Wide enough for any set of options.
    pub fn total_cost(&self, options: &[OptionId]) -> i128 {
        options.iter().map(|&option| i128::from(self.cost(option))).sum()
    }

    /// Those of all options, in order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// The largest weight on each item, or nothing where no entry has one.
    pub fn heaviest(&self) -> Vec<u32> {
        let mut heaviest = Vec::new();
        for entry in self.weighted_entries() {
            heaviest.resize(self.items.len(), 1);
            let most = &mut heaviest[entry.item as usize];
            *most = (entry.weight() as u32).max(*most);
        }
        heaviest
    }

    fn weighted_entries(&self) -> impl Iterator<Item = &Entry> {
        let entries = if self.has_weights { &self.entries[..] } else { &[] };
        entries.iter().filter(|entry| entry.weight() > 1)
    }

    /// The same problem, but an item whose weights are all multiples of 8 has bounds that are too.
    /// Relaxations are far closer for it. `None` if no bound changes.
    pub fn with_rounded_bounds(&self) -> Option<Self> {
        self.weighted_entries().next()?;
        let mut divisors = vec![0u64; self.items.len()];
        self.entries.iter().for_each(|entry| {
            divisors[entry.item as usize] = divisors[entry.item as usize].gcd(&entry.weight())
        });
        let rounded = |(&item, divisor): (&Item, u64)| match item {
            Item::Primary { min, max } if divisor > 1 => {
                let (low, high) = (
                    min.checked_next_multiple_of(divisor).unwrap_or(min),
                    if max == UNBOUNDED { max } else { max - max % divisor },
                );
                // With no multiple between them, one that is no multiple stands for both.
                if low <= high {
                    Item::Primary { min: low, max: high }
                } else {
                    Item::Primary { min, max: min }
                }
            }
            _ => item,
        };
        let items: Vec<Item> = self.items.iter().zip(divisors).map(rounded).collect();
        (items != self.items).then(|| Self { items, ..self.clone() })
    }

    /// Whether two options cannot be chosen together, whatever else is.
    pub fn clash(&self, a: OptionId, b: OptionId) -> bool {
        let overfill = |a: &Entry, b: &Entry| {
            a.item == b.item
                && !a.agrees_with(*b)
                && a.weight() + b.weight() > self.item(a.item).max()
        };
        self.option(a)
            .iter()
            .any(|first| self.option(b).iter().any(|second| overfill(first, second)))
    }

    /// Whether an option with these entries is within every ceiling on its own.
    pub fn has_room_for(&self, entries: &[Entry]) -> bool {
        entries.iter().all(|entry| entry.weight() <= self.item(entry.item).max())
    }

    /// The options that are not skipped.
    #[inline]
    pub fn options(&self) -> impl Iterator<Item = (OptionId, &[Entry])> + Clone {
        let mut start = 0;
        (0..)
            .zip(&self.ends)
            .map(move |(option, &end)| {
                (option, &self.entries[std::mem::replace(&mut start, end) as usize..end as usize])
            })
            .filter(|(_, entries)| !entries.is_empty())
    }

    /// The number of options on each item.
    pub fn option_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.items.len()];
        for entry in &self.entries {
            counts[entry.item as usize] += 1;
        }
        counts
    }
}
