use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Color, Entry, Item, ItemId, OptionId, Problem, UNBOUNDED};

/// A condition on solutions that stands outside the [`Problem`], so that callers can vary it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clue {
    Require(OptionId),
    Forbid(OptionId),
    /// Some chosen option gives the item this colour.
    RequireColor(ItemId, Color),
    /// No chosen option does.
    ForbidColor(ItemId, Color),
}

impl Clue {
    pub fn about(option: OptionId, is_chosen: bool) -> Self {
        if is_chosen { Self::Require(option) } else { Self::Forbid(option) }
    }

    pub fn is_about_color(self) -> bool {
        matches!(self, Self::RequireColor(..) | Self::ForbidColor(..))
    }
}

impl Problem {
    /// The problem whose solutions are those of this one that meet the clues.
    ///
    /// Options and items keep their numbers. Options that the clues rule out are skipped, and a
    /// clue that this does not enforce becomes a new primary item after the others.
    pub fn with_clues(&self, clues: &[Clue]) -> Cow<'_, Self> {
        if clues.is_empty() {
            return Cow::Borrowed(self);
        }
        let allowed: Vec<bool> = (0..)
            .zip(self.ruled_out_by(clues))
            .map(|(option, culprit)| culprit.is_none() && !self.option(option).is_empty())
            .collect();
        let implied = self.implied_colors(clues, &allowed);
        let mut items = self.items.clone();
        let mut added = FxHashMap::default();
        for &clue in clues {
            let item = match clue {
                Clue::Require(option) if !self.forced_without_rivals(option) => Item::ONCE,
                Clue::RequireColor(item, color)
                    if !implied.contains(&Entry::colored(item, color)) =>
                {
                    Item::Primary { min: 1, max: UNBOUNDED }
                }
                _ => continue,
            };
            added.entry(clue).or_insert_with(|| {
                items.push(item);
                Entry::plain(items.len() as ItemId - 1)
            });
        }

        let mut lowered = Self {
            items,
            costs: self.costs.clone(),
            has_weights: self.has_weights,

            ..Self::default()
        };
        for option in 0..self.option_count() as OptionId {
            if allowed[option as usize] {
                let entries = self.option(option);
                let colors = entries.iter().map(|e| Clue::RequireColor(e.item, e.color()));
                let met = colors.chain([Clue::Require(option)]);
                lowered.entries.extend_from_slice(entries);
                lowered.entries.extend(met.filter_map(|clue| added.get(&clue)));
            }
            lowered.ends.push(lowered.entries.len() as u32);
        }
        Cow::Owned(lowered)
    }

    fn forced_without_rivals(&self, option: OptionId) -> bool {
        self.option(option).iter().any(|entry| self.item(entry.item) == Item::ONCE)
    }

    /// For each option, the position of a clue that it does not go with.
    pub fn ruled_out_by(&self, clues: &[Clue]) -> Vec<Option<u32>> {
        let mut culprits = vec![None; self.option_count()];
        if clues.is_empty() {
            return culprits;
        }
        let mut forbidden_colors = FxHashMap::default();
        // What the clues put on each item that takes one entry or one colour: the entry, the option
        // that has it, and the clue.
        let mut claims = vec![Vec::new(); self.items.len()];
        for (position, &clue) in (0..).zip(clues) {
            let mut claim = |entry: Entry, owner: Option<OptionId>| {
                let rivals: &mut Vec<(Entry, _, _)> = &mut claims[entry.item as usize];
                let known = rivals
                    .iter()
                    .any(|&(e, by, _)| e.agrees_with(entry) || by == owner && e == entry);
                // Two claims that differ rule out every option, so more of them add nothing.
                if self.item(entry.item).max() == 1 && !known && rivals.len() < 2 {
                    rivals.push((entry, owner, position));
                }
            };
            match clue {
                Clue::Require(option) => {
                    self.option(option).iter().for_each(|&e| claim(e, Some(option)))
                }
                Clue::RequireColor(item, color) => claim(Entry::colored(item, color), None),
                Clue::ForbidColor(item, color) => {
                    _ = forbidden_colors.insert(Entry::colored(item, color), position)
                }
                Clue::Forbid(option) => culprits[option as usize] = Some(position),
            }
        }
        for (option, entries) in self.options() {
            let culprit = |entry: &Entry| {
                let rival =
                    |&&(e, by, _): &&(Entry, _, _)| by != Some(option) && !e.agrees_with(*entry);
                let claim = claims[entry.item as usize].iter().find(rival).map(|claim| claim.2);
                claim.or_else(|| forbidden_colors.get(entry).copied())
            };
            let found = &mut culprits[option as usize];
            *found = found.or_else(|| entries.iter().find_map(culprit));
        }
        culprits
    }

    /// The required colours that every allowed option of some needed item gives.
    fn implied_colors(&self, clues: &[Clue], allowed: &[bool]) -> FxHashSet<Entry> {
        let required: FxHashSet<&Clue> = clues.iter().collect();
        let mut totals = vec![0u32; self.items.len()];
        let mut giving = FxHashMap::<(Entry, ItemId), u32>::default();
        for (_, entries) in self.options().filter(|(option, _)| allowed[*option as usize]) {
            let needed = entries.iter().map(|e| e.item).filter(|&item| self.item(item).min() > 0);
            needed.clone().for_each(|item| totals[item as usize] += 1);
            for &entry in entries {
                if required.contains(&Clue::RequireColor(entry.item, entry.color())) {
                    needed.clone().for_each(|item| *giving.entry((entry, item)).or_default() += 1);
                }
            }
        }
        let unanimous = giving.into_iter().filter(|&((_, item), n)| n == totals[item as usize]);
        unanimous.map(|((entry, _), _)| entry).collect()
    }
}
