//! Lets the relaxation see colours, by items that rule out nothing new.
//!
//! Take a coloured item, and the *decider*: the item of one option that most often colours it. The
//! options of another such item that give one colour, and the decider's that give any other, exclude
//! each other. That set becomes a secondary item.

use std::collections::BTreeMap;
use std::sync::Arc;

use exacta_matrix::{Builder, Entry, Item, ItemId, NO_COLOR, OptionId, Problem};

/// More would slow the simplex method by more than they gain.
const MOST_ROWS: usize = 4000;
const MOST_ENTRIES: usize = 200_000;

pub fn with_cliques(problem: &Arc<Problem>) -> Arc<Problem> {
    // For each coloured item and each item of one option, the options with both.
    let mut groups = BTreeMap::<ItemId, BTreeMap<ItemId, Vec<(Entry, OptionId)>>>::new();
    let mut size = 0;
    for (option, entries) in problem.options() {
        for &entry in entries.iter().filter(|entry| entry.color() != NO_COLOR) {
            let single = entries
                .iter()
                .find(|other| matches!(problem.item(other.item), Item::Primary { max: 1, .. }));
            single.into_iter().for_each(|single| {
                groups
                    .entry(entry.item)
                    .or_default()
                    .entry(single.item)
                    .or_default()
                    .push((entry, option))
            });
            size += 1;
        }
        if size > MOST_ENTRIES {
            return problem.clone();
        }
    }
    let (counts, mut builder) = (problem.option_counts(), Builder::with_items_of(problem));
    let mut added = vec![Vec::new(); if groups.is_empty() { 0 } else { problem.option_count() }];
    for mut by_item in groups.into_values() {
        let rank = |(&item, options): (&ItemId, &Vec<_>)| {
            (counts[item as usize] as usize - options.len(), options.len(), item)
        };
        let Some(decider) =
            by_item.iter().map(rank).min().and_then(|(.., item)| by_item.remove(&item))
        else {
            continue;
        };
        for mut options in by_item.into_values() {
            options.sort_unstable();
            for same in options.chunk_by(|a, b| a.0 == b.0) {
                let rivals: Vec<_> =
                    decider.iter().filter(|(entry, _)| *entry != same[0].0).collect();
                size += rivals.len();
                if builder.problem().items().len() > problem.items().len() + MOST_ROWS
                    || size > MOST_ENTRIES
                {
                    return problem.clone();
                } else if !rivals.is_empty()
                    && let Ok(item) = builder.add_item(Item::Secondary)
                {
                    same.iter()
                        .chain(rivals)
                        .for_each(|&(_, option)| added[option as usize].push(Entry::plain(item)));
                }
            }
        }
    }
    for (option, added) in (0..).zip(&added) {
        if builder.add_option(&[problem.option(option), added].concat()).is_err() {
            builder.skip_option().expect("it was an option before");
        }
        builder.price_last(problem.cost(option));
    }
    if added.is_empty() { problem.clone() } else { Arc::new(builder.finish()) }
}
