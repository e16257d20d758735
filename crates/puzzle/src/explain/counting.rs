//! The wording of counting arguments.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use exacta_diagnostic::{Code, Report, plural};
use exacta_matrix::ItemId;
use exacta_picture::Page;
use exacta_reason::Weights;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::finding::Finding;
use super::reasons::LISTED;
use crate::Puzzle;

const GROUP_NAMES: usize = 6;
const MOST_GROUPS: usize = 26;
const MOST_CELLS_DRAWN: usize = 4096;
const HELP: &str =
    "no arrangement can change these totals; correct the items, their bounds or the options";

/// The items of one family that have one weight.
struct Group<'a> {
    letter: char,
    weight: i32,
    family: Option<&'a str>,
    items: Vec<ItemId>,
}

/// Says what a group's weight means.
type Worth<'a> = Box<dyn Fn(&Group) -> String + 'a>;

/// `` `cell` item ``.
fn noun(family: Option<&str>) -> String {
    family.map_or("item".into(), |family| format!("`{family}` item"))
}

pub fn weights(puzzle: &Puzzle, weights: &Weights, clues: &[usize]) -> Report {
    let problem = puzzle.searching.search.problem();
    let culprits = problem
        .ruled_out_by(&Vec::from_iter(clues.iter().map(|&clue| puzzle.origin.clues()[clue])));
    let totals = weights.totals(problem, &culprits).unwrap_or_default();
    let (demand, supply) = (totals.demand, totals.supply);
    let groups = groups(puzzle, weights);
    let (needy, limited) = groups.split_at(groups.partition_point(|group| group.weight > 0));
    let options = problem.options().filter(|(option, _)| culprits[*option as usize].is_none());
    let label =
        |(option, _)| puzzle.origin.spec().and_then(|spec| spec.model().label_family(option));
    let option = options
        .clone()
        .map(label)
        .all_equal_value()
        .ok()
        .flatten()
        .map_or("option".into(), |label| format!("`{label}`"));
    let takes_one_each = options.clone().all(|(_, entries)| weights.of(entries) == (1, 1));

    let is_whole = |group: &Group| {
        (0..problem.items().len() as ItemId)
            .filter(|&item| puzzle.names.item_family(item) == group.family)
            .count()
            == group.items.len()
    };
    // What the weights count of an item that has weight 1.
    let units = |count: i128, unit: &Group| {
        format!(
            "{}{}",
            plural(count, &noun(unit.family)),
            if is_whole(unit) { String::new() } else { format!(" of group {}", unit.letter) }
        )
    };
    let families = |side: &[Group]| {
        side.iter()
            .filter_map(|group| group.family)
            .unique()
            .map(|family| format!("`{family}`"))
            .join(" and ")
    };
    let is_apart = |unit: &Group, others: &[Group]| {
        totals.excess == 0
            && unit.weight.abs() == 1
            && !others.is_empty()
            && others.iter().all(|other| other.family != unit.family)
    };
    let fills = |unit: &Group, verb: &str, group: &Group| {
        if group.family == unit.family {
            String::new()
        } else {
            format!(", each {verb} {}", units(group.weight.abs().into(), unit))
        }
    };
    let mut rule = None;
    let (message, worth): (_, Worth) = match (needy, limited) {
        (_, [unit]) if is_apart(unit, needy) => (
            format!(
                "the {} items need {}, and there is room for only {supply}",
                families(needy),
                units(demand, unit)
            ),
            Box::new(|group| fills(unit, "use taking at least", group)),
        ),
        ([unit], _) if is_apart(unit, limited) => (
            format!(
                "the {} items can fill {}, and there are {demand} to fill",
                families(limited),
                units(supply, unit)
            ),
            Box::new(|group| fills(unit, "use filling at most", group)),
        ),
        ([_], [_]) if takes_one_each => (
            format!(
                "every {option} takes one item of each of two groups, but A needs {demand} and B has {supply}"
            ),
            Box::new(|_| String::new()),
        ),
        _ => {
            let but = match totals.excess {
                0 => String::new(),
                excess => format!(
                    ", but for {} that {} {excess} more in all",
                    totals.exceptions,
                    if totals.exceptions == 1 { "gives" } else { "give" }
                ),
            };
            rule = Some(format!(
                "no {option} gives more points than it costs{but}, and the items that cost can pay {supply}"
            ));
            let worth = |group: &Group| {
                format!(
                    ", each use {} {}",
                    if group.weight > 0 { "giving" } else { "costing" },
                    plural(group.weight.abs(), "point")
                )
            };
            (
                format!(
                    "the items need {} in all, and can get at most {}",
                    plural(demand, "point"),
                    supply + totals.excess
                ),
                Box::new(worth),
            )
        }
    };

    let mut finding = Finding::new(puzzle, Code::Counting, message);
    for group in groups.iter().take(MOST_GROUPS) {
        let (size, names) = (
            plural(group.items.len(), &noun(group.family)),
            puzzle.item_names(&group.items, GROUP_NAMES),
        );
        finding.note(format!("{}: {size}{}: {names}", group.letter, worth(group)));
        finding.label_item(group.items[0], format!("group {}", group.letter));
    }
    let rounded = groups
        .iter()
        .flat_map(|group| &group.items)
        .find(|&&item| problem.item(item) != puzzle.problem.item(item));
    if let Some(&item) = rounded {
        finding.note(format!(
            "bounds such as those of `{}` are rounded to what the weights can add up to",
            puzzle.names.item(item)
        ));
    }
    rule.into_iter().for_each(|rule| finding.note(rule));
    draw(
        puzzle,
        &mut finding,
        &groups.iter().map(|group| (group.letter, &group.items[..])).collect_vec(),
    );
    rests_on(puzzle, finding, clues)
}

/// From the heaviest to the lightest.
fn groups<'a>(puzzle: &'a Puzzle, weights: &Weights) -> Vec<Group<'a>> {
    let mut members = BTreeMap::<_, Vec<ItemId>>::new();
    for (item, &weight) in (0..).zip(&weights.0).filter(|(_, weight)| **weight != 0) {
        members.entry((Reverse(weight), puzzle.names.item_family(item))).or_default().push(item);
    }
    let letters = ('A'..='Z').chain(std::iter::repeat('?'));
    members
        .into_iter()
        .zip(letters)
        .map(|(((Reverse(weight), family), items), letter)| Group { letter, weight, family, items })
        .collect()
}

pub fn indivisible(puzzle: &Puzzle, items: &[ItemId], divisor: u64, clues: &[usize]) -> Report {
    let total: u128 = items.iter().map(|&item| u128::from(puzzle.problem.item(item).min())).sum();
    let noun = noun(puzzle.names.item_family(items[0]));
    let message = format!(
        "these {noun}s need {} in all, and every option gives them a multiple of {divisor}",
        plural(total, "cover")
    );
    let mut finding = Finding::new(puzzle, Code::Counting, message);
    finding.note(format!("the items: {}", puzzle.item_names(items, GROUP_NAMES)));
    finding.label_item(items[0], format!("{total} to cover"));
    rests_on(puzzle, finding, clues)
}

fn rests_on(puzzle: &Puzzle, mut finding: Finding, clues: &[usize]) -> Report {
    if !clues.is_empty() {
        finding.note(format!(
            "that is among the options left by the clues {}",
            puzzle.clue_names(clues, LISTED)
        ));
        finding.label_clues(clues);
    }
    finding.help(HELP)
}

/// Draws each family of cells in which the marks tell some cells from others.
pub fn draw(puzzle: &Puzzle, finding: &mut Finding, marks: &[(char, &[ItemId])]) {
    const MOST_PICTURES: usize = 2;
    let Some(model) = puzzle.origin.spec().map(|spec| spec.model()) else { return };
    let marks: FxHashMap<ItemId, char> = marks
        .iter()
        .flat_map(|&(mark, items)| items.iter().map(move |&item| (item, mark)))
        .collect();
    let family_of = |item: &ItemId| puzzle.names.item_family(*item);
    let picture = |family| {
        let items = (0..puzzle.problem.items().len() as ItemId)
            .filter(|item| family_of(item) == Some(family))
            .collect_vec();
        let mark = |item: &ItemId| marks.get(item).copied().unwrap_or('.');
        if items.len() > MOST_CELLS_DRAWN || items.iter().map(mark).all_equal() {
            return None;
        }
        let mut page = Page::default();
        for item in &items {
            let (grid, cell) = model.item_cell(*item)?;
            let glyph = page.canvas.glyph(mark(item).encode_utf8(&mut [0; 4]));
            page.canvas.paint(grid, cell, glyph, 0).ok()?;
        }
        (page.canvas.area() <= 4 * MOST_CELLS_DRAWN).then_some((family, page))
    };
    for (family, page) in
        marks.keys().sorted().filter_map(family_of).unique().filter_map(picture).take(MOST_PICTURES)
    {
        finding.picture(&format!("among the `{family}` items:"), &page);
    }
}
