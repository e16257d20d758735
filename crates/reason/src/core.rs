//! A set of clues and items that has no solution even when all others are dropped.

use std::sync::Arc;

use exacta_matrix::{Builder, Clue, Entry, Item, ItemId, NO_COLOR, OptionId, Problem};
use exacta_solver::{Goal, Settings, Solver, Step};
use rustc_hash::FxHashSet;

/// The work of making a smaller problem, for each entry of the whole.
const SET_UP_WORK: u64 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Core {
    /// Positions among all the clues.
    pub clues: Vec<usize>,
    pub items: Vec<ItemId>,
    /// Whether dropping any one more is known to allow a solution.
    pub is_minimal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Clue(usize),
    Item(ItemId),
}

/// Drops parts of a problem that has no solution, for as long as a search proves that the rest has
/// none. It spends about `work`, at first at most `first_slice` on each search, and ends early once
/// `stop` is true.
pub fn shrink(
    problem: &Problem,
    clues: &[Clue],
    first_slice: u64,
    work: u64,
    stop: &dyn Fn() -> bool,
) -> Core {
    let mut shrinker = Shrinker {
        problem,
        all: clues,
        stop,
        work_left: work,
        slice: first_slice,
        needed: FxHashSet::default(),
    };
    let items = (0..problem.items().len() as ItemId).map(Part::Item);
    let mut parts: Vec<Part> = (0..clues.len()).map(Part::Clue).chain(items).collect();
    while shrinker.work_left > 0 && shrinker.needed.len() < parts.len() {
        // Clues go first: an author knows them one by one, and items only as families.
        shrinker.pass(&mut parts, |part| matches!(part, Part::Clue(_)));
        shrinker.pass(&mut parts, |part| matches!(part, Part::Item(_)));
        shrinker.slice = shrinker.slice.saturating_mul(4);
    }
    let (clues, items) = split(&parts);
    Core { clues, items, is_minimal: shrinker.needed.len() == parts.len() }
}

fn split(parts: &[Part]) -> (Vec<usize>, Vec<ItemId>) {
    let (mut clues, mut items) = (Vec::new(), Vec::new());
    for part in parts {
        match *part {
            Part::Clue(clue) => clues.push(clue),
            Part::Item(item) => items.push(item),
        }
    }
    (clues, items)
}

struct Shrinker<'a> {
    problem: &'a Problem,
    all: &'a [Clue],
    stop: &'a dyn Fn() -> bool,
    work_left: u64,
    slice: u64,
    /// The parts without which there is a solution. That stays so as others are dropped.
    needed: FxHashSet<Part>,
}

impl Shrinker<'_> {
    /// Tries to drop halves of the wanted parts, then quarters, and so on down to single ones.
    fn pass(&mut self, parts: &mut Vec<Part>, wanted: fn(&Part) -> bool) {
        let mut size = parts.len();
        loop {
            let candidates: Vec<Part> = parts
                .iter()
                .copied()
                .filter(|part| wanted(part) && !self.needed.contains(part))
                .collect();
            size = size.min(candidates.len()).div_ceil(2).max(1);
            for chunk in candidates.chunks(size) {
                if self.work_left == 0 || (self.stop)() {
                    self.work_left = 0;
                    return;
                }
                let dropped = FxHashSet::from_iter(chunk);
                let rest: Vec<Part> =
                    parts.iter().copied().filter(|part| !dropped.contains(part)).collect();
                let (clues, items) = split(&rest);
                let clues: Vec<Clue> = clues.into_iter().map(|clue| self.all[clue]).collect();
                let (step, work) =
                    search(self.problem, &items, &clues, self.slice.min(self.work_left));
                let set_up = SET_UP_WORK * (self.problem.entry_count() + parts.len()) as u64;
                self.work_left = self.work_left.saturating_sub(work + set_up);
                match step {
                    Step::Done => *parts = rest,
                    Step::Solution if size == 1 => self.needed.extend(chunk),
                    _ => {}
                }
            }
            if size == 1 {
                return;
            }
        }
    }
}

pub(crate) fn refutes_at_once(problem: &Problem, items: &[ItemId], clues: &[Clue]) -> bool {
    search(problem, items, clues, 1 << 24).0 == Step::Done
}

/// Seeks one solution of the problem with only these items and clues. Gives the work too.
fn search(problem: &Problem, items: &[ItemId], clues: &[Clue], work: u64) -> (Step, u64) {
    let mut builder = Builder::default();
    let mut add = |item| builder.add_item(item).expect("no more items than the whole has");
    // A colour clue on a dropped item is dropped with it.
    let mut numbers = vec![None; problem.items().len()];
    items.iter().for_each(|&item| numbers[item as usize] = Some(add(problem.item(item))));
    let renumbered = |clue: &Clue| match *clue {
        Clue::RequireColor(item, color) => Some(Clue::RequireColor(numbers[item as usize]?, color)),
        Clue::ForbidColor(item, color) => Some(Clue::ForbidColor(numbers[item as usize]?, color)),
        other => Some(other),
    };
    let clues: Vec<Clue> = clues.iter().filter_map(renumbered).collect();
    let is_clue = FxHashSet::from_iter(&clues);
    // An option that a clue wants may have lost all its primary items.
    let Ok(free) = builder.add_item(Item::FREE) else {
        return (Step::Paused, 0);
    };

    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    for option in 0..problem.option_count() as OptionId {
        entries.clear();
        entries.extend(problem.renumbered(option, &numbers));
        let item = |entry: &Entry| builder.problem().item(entry.item);
        let is_required = is_clue.contains(&Clue::Require(option));
        let helps = |entry: &Entry| {
            item(entry).min() > 0
                || entry.color() != NO_COLOR
                    && is_clue.contains(&Clue::RequireColor(entry.item, entry.color()))
        };
        let excludes_its_equals =
            entries.iter().any(|entry| entry.color() == NO_COLOR && item(entry).max() == 1);
        let is_useful = !is_clue.contains(&Clue::Forbid(option))
            && entries.iter().any(helps)
            && (!excludes_its_equals || seen.insert(entries.clone()));
        if !entries.iter().any(|entry| item(entry).is_primary()) {
            entries.push(Entry::plain(free));
        }
        if if is_required || is_useful {
            builder.add_option(&entries)
        } else {
            builder.skip_option()
        }
        .is_err()
        {
            return (Step::Paused, 0);
        }
    }
    let mut solver = Solver::new(Arc::new(builder.finish()), Settings::default());
    solver.start(&clues, Goal::List);
    (solver.run(work), solver.stats().work)
}
