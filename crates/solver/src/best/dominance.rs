//! Options that one best solution can do without, because another does as much for no more.

use exacta_matrix::{Entry, ItemId, OptionId};

use exacta_symmetry::{Graph, find};

use crate::auto::Trail;
use crate::residual::Residual;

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

/// The largest orbit of one of these options under the node's symmetries, unless they are all fixed.
/// A child without that option needs none of the orbit, since its sibling has an image of each
/// solution with one (Ostrowski and others, 2011).
pub fn largest_orbit(
    trail: &Trail,
    options: impl Iterator<Item = OptionId>,
    work: &mut u64,
) -> Option<Vec<OptionId>> {
    let rest = Residual::new(trail.problem(), &trail.settled());
    let mut graph = Graph::new(&rest.problem, |_| 0);
    let group = find(&mut graph, 100_000 + 5000 * rest.problem.entry_count().min(20_000) as u64);
    *work += graph.work + 40 * rest.problem.entry_count() as u64;
    let orbits = group?.orbits;
    let roots = options
        .filter_map(|option| Some(orbits.root(rest.origins.binary_search(&option).ok()? as u32)));
    let root = roots.max_by_key(|&root| orbits.size(root)).filter(|&root| orbits.size(root) > 1)?;
    Some(
        (0..)
            .zip(rest.origins)
            .filter(|&(number, _)| orbits.root(number) == root)
            .map(|(_, option)| option)
            .collect(),
    )
}
