//! Reasons against brute force, on seeded problems.

#[path = "../../solver/tests/engines/random.rs"]
#[allow(dead_code, reason = "the solver's tests use the rest")]
mod random;

use exacta_matrix::{Clue, ItemId, NO_COLOR, OptionId, Problem};
use exacta_reason::{Reason, Reasoner, Weights, shrink};
use fastrand::Rng;

/// Whether some set of options meets these items and clues. A colour clue counts only with its item.
fn is_solvable(problem: &Problem, items: &[ItemId], clues: &[Clue]) -> bool {
    let options = problem.option_count() as OptionId;
    (0..1u32 << options).any(|set| {
        let has = |option: OptionId| set >> option & 1 == 1;
        let entries = |item: ItemId| {
            let entries = (0..options)
                .filter(|&option| has(option))
                .flat_map(|option| problem.option(option));
            entries.filter(move |entry| entry.item == item)
        };
        let colors = |item: ItemId| Vec::from_iter(entries(item).map(|entry| entry.color()));
        let fits = |&item: &ItemId| {
            let colors = colors(item);
            let agree = colors.first().is_some_and(|&first| {
                first != NO_COLOR && colors.iter().all(|&color| color == first)
            });
            agree
                || (problem.item(item).min()..=problem.item(item).max())
                    .contains(&entries(item).map(|entry| entry.weight()).sum())
        };
        let holds = |clue: &Clue| match *clue {
            Clue::Require(option) => has(option),
            Clue::Forbid(option) => !has(option),
            Clue::RequireColor(item, color) => {
                !items.contains(&item) || colors(item).contains(&color)
            }
            Clue::ForbidColor(item, color) => {
                !items.contains(&item) || !colors(item).contains(&color)
            }
        };
        items.iter().all(fits) && clues.iter().all(holds)
    })
}

fn cases() -> impl Iterator<Item = (u64, Problem, Vec<Clue>)> {
    (0..10_000).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(1..8), rng.usize(1..9));
        let problem = random::problem(rng, items, options, 2..4);
        let mut clues = random::clues(rng, &problem);
        clues.retain(
            |clue| !matches!(*clue, Clue::Require(option) if problem.option(option).is_empty()),
        );
        (seed, problem, clues)
    })
}

fn all_items(problem: &Problem) -> Vec<ItemId> {
    (0..problem.items().len() as ItemId).collect()
}

#[test]
fn a_reason_is_found_only_where_its_clues_leave_no_solution() {
    let mut kinds = [0; 3];
    for (seed, problem, clues) in cases() {
        let families =
            all_items(&problem).iter().map(|item| item % (1 + seed as u32 % 2)).collect();
        let Some(reason) = Reasoner::new(families).run(&problem, &clues, 1_000_000) else {
            continue;
        };
        let named: Vec<Clue> = reason.clues().iter().map(|&clue| clues[clue]).collect();
        assert!(!is_solvable(&problem, &all_items(&problem), &named), "seed {seed}: {reason:?}");
        kinds[match reason {
            Reason::Clash { .. } => 0,
            Reason::Weights { .. } => 1,
            Reason::Indivisible { .. } => 2,
        }] += 1;
    }
    assert!(kinds.iter().all(|&found| found > 5), "{kinds:?}");
}

#[test]
fn no_made_up_reason_holds_for_a_solvable_problem() {
    for (seed, problem, clues) in
        cases().filter(|(_, problem, clues)| is_solvable(problem, &all_items(problem), clues))
    {
        let rng = &mut Rng::with_seed(seed);
        let positions = Vec::from_iter(0..clues.len());
        for _ in 0..10 {
            let items: Vec<ItemId> =
                all_items(&problem).into_iter().filter(|_| rng.bool()).collect();
            let weights = Weights(problem.items().iter().map(|_| rng.i32(-2..3)).collect());
            let made_up = [
                Reason::Clash { clues: positions.clone(), item: items.first().copied() },
                Reason::Weights { weights, clues: positions.clone() },
                Reason::Indivisible { items, divisor: rng.u64(2..4), clues: positions.clone() },
            ];
            assert!(made_up.iter().all(|reason| !reason.holds(&problem, &clues)), "seed {seed}");
        }
    }
}

#[test]
fn a_core_has_no_solution_and_nothing_to_spare() {
    let mut cores = 0;
    for (seed, problem, clues) in
        cases().filter(|(_, problem, clues)| !is_solvable(problem, &all_items(problem), clues))
    {
        let core = shrink(&problem, &clues, 10, u64::MAX, &|| false);
        let clues: Vec<Clue> = core.clues.iter().map(|&clue| clues[clue]).collect();
        assert!(core.is_minimal && !is_solvable(&problem, &core.items, &clues), "seed {seed}");
        for dropped in 0..core.items.len() {
            assert!(
                is_solvable(
                    &problem,
                    &[&core.items[..dropped], &core.items[dropped + 1..]].concat(),
                    &clues
                ),
                "seed {seed}"
            );
        }
        for dropped in 0..clues.len() {
            assert!(
                is_solvable(
                    &problem,
                    &core.items,
                    &[&clues[..dropped], &clues[dropped + 1..]].concat()
                ),
                "seed {seed}"
            );
        }
        cores += 1;
    }
    assert!(cores > 500, "only {cores} cores");
}
