use std::ops::Range;

/// The position of an item in its [`Problem`].
pub type ItemId = u32;
/// The position of an option in its [`Problem`]. Users see it plus one.
pub type OptionId = u32;
/// Two entries on one secondary item agree when they have the same colour, other than [`NO_COLOR`].
pub type Color = u32;

pub const NO_COLOR: Color = 0;
/// The `max` of an item that has no ceiling.
pub const UNBOUNDED: u64 = u64::MAX;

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

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub item: ItemId,
    pub color: Color,
}

impl Entry {
    pub fn plain(item: ItemId) -> Self {
        Self { item, color: NO_COLOR }
    }

    /// Whether two entries on one item give it the same colour, and so count as one.
    pub fn agrees_with(self, other: Self) -> bool {
        self.color == other.color && self.color != NO_COLOR
    }
}

/// An exact-cover problem with bounds and colours. Made by a [`Builder`](crate::Builder).
///
/// An option has no item twice, no colour on a primary item, and at least one primary item. The
/// exception is a *skipped* option: it has no entries, only keeps its number, and is in no solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    pub(crate) items: Vec<Item>,
    /// Where each option ends in `entries`.
    pub(crate) ends: Vec<u32>,
    pub(crate) entries: Vec<Entry>,
}

impl Problem {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    #[inline]
    pub fn item(&self, item: ItemId) -> Item {
        self.items[item as usize]
    }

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

    /// The positions of an option's entries among those of all options.
    #[inline]
    pub fn entry_range(&self, option: OptionId) -> Range<usize> {
        let start = option.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[option as usize] as usize
    }

    /// The options that are not skipped.
    pub fn options(&self) -> impl Iterator<Item = (OptionId, &[Entry])> + Clone {
        (0..self.ends.len() as OptionId)
            .map(|option| (option, self.option(option)))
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
