use thiserror::Error;

use crate::{
    Entry, Item, ItemId, MAX_ENTRIES, MAX_ITEMS, MAX_OPTIONS, Mark, NO_COLOR, OptionId, Problem,
};

/// Why a [`Builder`] refused an item or an option. Positions count the option's entries from 0.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum BuildError {
    #[error("the lower bound is above the upper bound")]
    EmptyBounds,
    #[error("entry {position} names an item that does not exist")]
    UnknownItem { position: usize },
    #[error("entries {first} and {second} name the same item")]
    Repeated { first: usize, second: usize },
    #[error("entry {position} colours a primary item")]
    ColoredPrimary { position: usize },
    #[error("entry {position} weights a secondary item")]
    WeightedSecondary { position: usize },
    #[error("the option has no primary item")]
    NoPrimary,
    #[error("a problem may have at most {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
}

/// Collects items and options, and refuses those that a [`Problem`] may not hold.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    problem: Problem,
    /// For each item, the last call of `add_option` that met it.
    last_met: Vec<u64>,
    calls: u64,
}

impl Builder {
    /// With room for a small problem, since growing to that size takes longer than solving it.
    pub fn roomy() -> Self {
        let problem = Problem {
            items: Vec::with_capacity(64),
            ends: Vec::with_capacity(128),
            entries: Vec::with_capacity(512),
            ..Problem::default()
        };
        Self { problem, last_met: Vec::with_capacity(64), calls: 0 }
    }

    pub fn with_items_of(problem: &Problem) -> Self {
        let problem = Problem { items: problem.items.clone(), ..Problem::default() };
        Self { last_met: vec![0; problem.items.len()], problem, calls: 0 }
    }

    #[inline]
    pub fn add_item(&mut self, item: Item) -> Result<ItemId, BuildError> {
        if item.min() > item.max() {
            return Err(BuildError::EmptyBounds);
        }
        within(self.problem.items.len() + 1, MAX_ITEMS, "items")?;
        self.problem.items.push(item);
        self.last_met.push(0);
        Ok(self.problem.items.len() as ItemId - 1)
    }

    #[inline]
    pub fn add_option(&mut self, entries: &[Entry]) -> Result<OptionId, BuildError> {
        self.calls += 1;
        let (items, calls, mut has_primary) = (&self.problem.items[..], self.calls, false);
        let last_met = &mut self.last_met[..items.len()];
        for (position, entry) in entries.iter().enumerate() {
            let Some(item) = items.get(entry.item as usize) else {
                return Err(BuildError::UnknownItem { position });
            };
            if entry.mark != Mark::default() {
                self.problem.has_weights |= entry.weight() > 1;
                match (item.is_primary(), entry.color()) {
                    (true, NO_COLOR) | (false, 1..) => {}
                    (true, _) => return Err(BuildError::ColoredPrimary { position }),
                    (false, _) => return Err(BuildError::WeightedSecondary { position }),
                }
            }
            if std::mem::replace(&mut last_met[entry.item as usize], calls) == calls {
                let first = entries.iter().take_while(|other| other.item != entry.item).count();
                return Err(BuildError::Repeated { first, second: position });
            }
            has_primary |= item.is_primary();
        }
        if !has_primary {
            return Err(BuildError::NoPrimary);
        }
        self.push(entries)
    }

    /// Gives a cost to the option that was added last.
    pub fn price_last(&mut self, cost: i64) {
        let Problem { costs, ends, .. } = &mut self.problem;
        if cost != 0 {
            costs.resize(ends.len(), 0);
            costs.last_mut().into_iter().for_each(|last| *last = cost);
        }
    }

    /// Uses up an option's number.
    pub fn skip_option(&mut self) -> Result<OptionId, BuildError> {
        self.push(&[])
    }

    /// What has been added so far.
    #[inline]
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn finish(self) -> Problem {
        self.problem
    }

    #[inline]
    fn push(&mut self, entries: &[Entry]) -> Result<OptionId, BuildError> {
        let problem = &mut self.problem;
        within(problem.ends.len() + 1, MAX_OPTIONS, "options")?;
        within(problem.entries.len() + entries.len(), MAX_ENTRIES, "entries")?;
        problem.entries.extend_from_slice(entries);
        problem.ends.push(problem.entries.len() as u32);
        Ok(problem.ends.len() as OptionId - 1)
    }
}

#[inline]
fn within(count: usize, limit: usize, what: &'static str) -> Result<(), BuildError> {
    if count > limit { Err(BuildError::TooLarge { what, limit }) } else { Ok(()) }
}
