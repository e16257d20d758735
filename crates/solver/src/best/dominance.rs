//! Options that one best solution can do without, because another does as much for no more.

use exacta_matrix::{Entry, ItemId, OptionId};

use crate::auto::Trail;

/// The pairs that are compared, for each live option.
const EFFORT: usize = 60;

/// An option goes if another that stays has the same entries on the items with ceilings, at least
/// its others, and no higher cost. Either the two exclude each other, or it adds nothing to the other.
pub fn dominated(trail: &Trail, costs: &[i128], work: &mut u64) -> Vec<OptionId> {
    let (problem, sums) = (trail.problem(), Vec::from_iter(trail.sums()));
    let is_loose = |entry: &Entry| {
        problem.item(entry.item).max() == exacta_matrix::UNBOUNDED
            && sums[entry.item as usize][0] <= 1
    };
    let matters = |entry: &&Entry| !is_loose(entry) || sums[entry.item as usize][0] == 1;
    if !(0..sums.len() as ItemId).any(|item| is_loose(&Entry::plain(item))) {
        return Vec::new();
    }
    let mut options = trail.live().to_vec();
    options.sort_by_key(|&option| {
        (
            costs[option as usize],
            std::cmp::Reverse(problem.option(option).iter().filter(matters).count()),
            option,
        )
    });
    let signature = |option| {
        problem
            .option(option)
            .iter()
            .filter(matters)
            .fold(0u64, |bits, entry| bits | 1 << (entry.item % 64))
    };
    let ceilings = |option| problem.option(option).iter().filter(|entry| !is_loose(entry));
    let (mut kept, mut dominated) = (vec![Vec::<(OptionId, u64)>::new(); sums.len()], Vec::new());
    let mut left = EFFORT * options.len() + 100_000;
    for option in options {
        let (own, entries) = (signature(option), || problem.option(option).iter().filter(matters));
        let excludes_its_like = ceilings(option)
            .any(|entry| entry.color() == 0 && problem.item(entry.item).max() < 2 * entry.weight());
        let may_go =
            excludes_its_like || costs[option as usize] >= 0 && ceilings(option).next().is_none();
        let rivals = entries()
            .map(|entry| &kept[entry.item as usize][..])
            .min_by_key(|rivals| rivals.len())
            .unwrap_or_default();
        let rivals = &rivals[..if may_go { rivals.len().min(left) } else { 0 }];
        left -= rivals.len();
        *work += (100 + 2 * rivals.len() + 20 * problem.option(option).len()) as u64;
        let dominates = |&(rival, theirs): &(OptionId, u64)| {
            let has = |entry: &Entry| {
                problem
                    .option(rival)
                    .iter()
                    .any(|other| other == entry || other.item == entry.item && is_loose(entry))
            };
            own & !theirs == 0
                && ceilings(rival).count() == ceilings(option).count()
                && entries().all(has)
        };
        if rivals.iter().any(dominates) {
            dominated.push(option);
        } else {
            entries().for_each(|entry| kept[entry.item as usize].push((option, own)));
        }
    }
    dominated
}
