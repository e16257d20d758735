//! The wording of reasons.

use exacta_diagnostic::{Code, Report, plural};
use exacta_matrix::{Clue, Entry, Item, ItemId};
use exacta_reason::{Core, Reason};
use itertools::Itertools;

use super::counting;
use super::finding::Finding;
use crate::Puzzle;

/// The names that a note lists.
pub const LISTED: usize = 40;

pub fn tell(puzzle: &Puzzle, reason: &Reason) -> Report {
    match reason {
        Reason::Clash { clues, item } => clash(puzzle, clues, *item),
        Reason::Weights { weights, clues } => {
            match (0..).zip(&weights.0).filter(|(_, weight)| **weight != 0).exactly_one() {
                Ok((item, _)) => shortage(puzzle, item, clues),
                Err(_) => counting::weights(puzzle, weights, clues),
            }
        }
        Reason::Indivisible { items, divisor, clues } => {
            counting::indivisible(puzzle, items, *divisor, clues)
        }
    }
}

fn clash(puzzle: &Puzzle, clues: &[usize], item: Option<ItemId>) -> Report {
    let name = item.map(|item| (puzzle.names.item(item), puzzle.problem.item(item)));
    let weight = |&clue: &usize| match puzzle.origin.clues()[clue] {
        Clue::Require(option) => puzzle
            .problem
            .option(option)
            .iter()
            .filter(|entry| Some(entry.item) == item)
            .map(|entry| entry.weight())
            .sum(),
        _ => 1,
    };
    let message = match (&name, clues) {
        (Some((name, Item::Secondary)), _) => format!("two clues disagree about `{name}`"),
        (Some((name, Item::Primary { max: 1, .. })), [_, _]) => {
            format!("two clues both cover `{name}`")
        }
        (Some((name, item)), _) => format!(
            "the clues cover `{name}` {}, and it allows {}",
            plural(clues.iter().map(weight).sum::<u64>(), "time"),
            item.max()
        ),
        (None, _) => "one clue forbids what another requires".into(),
    };
    let mut finding = Finding::new(puzzle, Code::ClashingClues, message);
    finding.label_clues(clues);
    finding.note(format!("the clues: {}", puzzle.clue_names(clues, LISTED)));
    if let (Some(item), Some((name, _))) = (item, name) {
        finding.label_item(item, name);
    }
    finding.help("correct or remove one of them")
}

fn shortage(puzzle: &Puzzle, item: ItemId, clues: &[usize]) -> Report {
    let (problem, name) = (&puzzle.problem, puzzle.names.item(item));
    let culprits = problem
        .ruled_out_by(&Vec::from_iter(clues.iter().map(|&clue| puzzle.origin.clues()[clue])));
    let left = problem.options().filter(|(option, entries)| {
        culprits[*option as usize].is_none() && entries.iter().any(|entry| entry.item == item)
    });
    let weight = |entries: &[Entry]| {
        entries.iter().filter(|entry| entry.item == item).map(|entry| entry.weight()).sum::<u64>()
    };
    let supply: u64 = left.clone().map(|(_, entries)| weight(entries)).sum();
    let left: Vec<String> = left.map(|(option, _)| puzzle.names.option(option)).collect();
    let need = problem.item(item).min();
    let needs = format!(
        "`{name}` needs {}",
        if supply > left.len() as u64 {
            format!("a weight of {need}")
        } else {
            plural(need, "option")
        }
    );
    let message = match (supply, clues) {
        (0, []) => format!("no option covers `{name}`"),
        (0, _) => format!("the clues leave no option that covers `{name}`"),
        (count, []) => format!("{needs}, and has only {count}"),
        (count, _) => format!("{needs}, and the clues leave only {count}"),
    };
    let mut finding = Finding::new(puzzle, Code::Uncovered, message);
    finding.label_item(item, "must be covered".into());
    finding.label_clues(clues);
    if !left.is_empty() {
        finding.note(format!("its options: {}", super::finding::listed(left.into_iter(), LISTED)));
    }
    if clues.is_empty() {
        return finding.help(match supply {
            0 if need == 1 => "add an option that has it, or let it stay uncovered".into(),
            _ => format!("add options that have it, or lower its bound to {supply}"),
        });
    }
    finding.note(format!("the clues: {}", puzzle.clue_names(clues, LISTED)));
    finding.help("correct or remove one of these clues")
}

pub fn tell_core(puzzle: &Puzzle, Core { clues, items, is_minimal }: &Core) -> Report {
    let message = match (clues.len(), items.len()) {
        (0, 1) => "this item cannot be covered as it asks".into(),
        (0, count) => format!("these {count} items cannot all be covered as they ask"),
        (clues, items) => format!(
            "{} and {} already leave no solution",
            plural(clues, "clue"),
            plural(items, "item")
        ),
    };
    let mut finding = Finding::new(puzzle, Code::Core, message);
    finding.label_clues(clues);
    items.iter().for_each(|&item| finding.label_item(item, puzzle.names.item(item)));
    if !clues.is_empty() {
        finding.note(format!("the clues: {}", puzzle.clue_names(clues, LISTED)));
    }
    finding.note(format!("the items: {}", puzzle.item_names(items, LISTED)));
    counting::draw(puzzle, &mut finding, &[('#', items)]);
    finding.help(match is_minimal {
        true => "the rest of the puzzle plays no part, and with any one of these dropped too the others fit",
        false => "the rest of the puzzle plays no part; some of these may not either, but the search for fewer grew too long",
    })
}
