//! Clues that contradict each other.

use exacta_matrix::{Clue, Entry, ItemId, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reason;

pub fn find(problem: &Problem, clues: &[Clue], culprits: &[Option<u32>]) -> Option<Reason> {
    let mut takers = FxHashMap::<ItemId, (Vec<usize>, u64)>::default();
    let mut colors = FxHashMap::<ItemId, Vec<usize>>::default();
    let mut seen = FxHashSet::default();
    for (position, &clue) in clues.iter().enumerate().filter(|(_, clue)| seen.insert(**clue)) {
        let pair = |other: usize, item| {
            Some(Reason::Clash { clues: vec![position.min(other), position.max(other)], item })
        };
        match clue {
            Clue::Require(option) => {
                let entries = problem.option(option);
                if let Some(other) = culprits[option as usize] {
                    return pair(other as usize, shared(problem, entries, clues[other as usize]));
                }
                for entry in entries.iter().filter(|entry| problem.item(entry.item).is_primary()) {
                    let (takers, weight) = takers.entry(entry.item).or_default();
                    takers.push(position);
                    *weight += entry.weight();
                    if *weight > problem.item(entry.item).max() {
                        return Some(Reason::Clash {
                            clues: takers.clone(),
                            item: Some(entry.item),
                        });
                    }
                }
            }
            Clue::RequireColor(item, _) | Clue::ForbidColor(item, _) => {
                let earlier = colors.entry(item).or_default();
                let clashes = |other: &&usize| match (clue, clues[**other]) {
                    (Clue::RequireColor(_, a), Clue::RequireColor(_, b)) => a != b,
                    (Clue::RequireColor(_, a), Clue::ForbidColor(_, b))
                    | (Clue::ForbidColor(_, a), Clue::RequireColor(_, b)) => a == b,
                    _ => false,
                };
                if let Some(&other) = earlier.iter().find(clashes) {
                    return pair(other, Some(item));
                }
                earlier.push(position);
            }
            Clue::Forbid(_) => {}
        }
    }
    None
}

/// The item over which a clue rules out an option with these entries.
fn shared(problem: &Problem, entries: &[Entry], clue: Clue) -> Option<ItemId> {
    match clue {
        Clue::Require(other) => {
            let theirs: FxHashMap<ItemId, Entry> =
                problem.option(other).iter().map(|entry| (entry.item, *entry)).collect();
            let clashes = |entry: &&Entry| {
                theirs.get(&entry.item).is_some_and(|other| !other.agrees_with(**entry))
            };
            entries
                .iter()
                .filter(clashes)
                .map(|entry| entry.item)
                .find(|&item| problem.item(item).max() == 1)
        }
        Clue::RequireColor(item, _) | Clue::ForbidColor(item, _) => Some(item),
        Clue::Forbid(_) => None,
    }
}
