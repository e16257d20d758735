//! A smaller problem with the same solutions under the root's clues.
//!
//! Options keep their numbers, so solutions and tasks need no way back.

use exacta_matrix::{Builder, Item, OptionId, Problem};
use rustc_hash::FxHashSet;

use crate::auto::{Auto, Task};

/// Drops the options that clues and forced moves rule out or that block some item, and each item
/// that says nothing, or nothing but what an earlier one says.
pub fn reduce(auto: &mut Auto, root: &Task, work: &mut u64) -> Problem {
    let kept = auto.survivors(root);
    let problem = auto.problem();
    *work += auto.stats().work + 50 * problem.entry_count() as u64;
    let mut columns = vec![Vec::new(); problem.items().len()];
    for &option in &kept {
        problem
            .option(option)
            .iter()
            .for_each(|entry| columns[entry.item as usize].push((option, entry.mark)));
    }

    let mut builder = Builder::default();
    let mut seen = FxHashSet::default();
    let number = |(&item, column): (&Item, _)| {
        let column: &Vec<_> = column;
        let is_idle = item == Item::Secondary && column.len() < 2;
        (!is_idle && seen.insert((item, column)))
            .then(|| builder.add_item(item).expect("it was an item before"))
    };
    let numbers: Vec<_> = problem.items().iter().zip(&columns).map(number).collect();
    let (mut kept, mut entries) = (kept.into_iter().peekable(), Vec::new());
    for option in 0..problem.option_count() as OptionId {
        entries.clear();
        entries.extend(problem.renumbered(option, &numbers));
        if kept.next_if_eq(&option).is_some() {
            builder.add_option(&entries)
        } else {
            builder.skip_option()
        }
        .expect("it was an option before");
    }
    builder.finish()
}
