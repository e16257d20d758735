//! The optimum, the K best and the number of best solutions, against brute force and plain listing.

use std::collections::BTreeMap;
use std::sync::Arc;

use exacta_matrix::{Builder, Entry, Item, OptionId, Problem, Sense, UNBOUNDED};
use exacta_solver::{Goal, Mode, Objective, Query, Search, Settings, Solver, Step, Wanted};
use exacta_symmetry::{Graph, Group, find};
use fastrand::Rng;

use crate::counting::finish;
use crate::{LINKS, Solutions, brute_force, list, random};

pub fn priced(problem: &Problem, rng: &mut Rng) -> Arc<Problem> {
    let range = rng
        .choice([
            1..2,
            1..2,
            0..3,
            1..100,
            -5..6,
            -1000..10,
            i64::MIN..i64::MAX,
            1 << 60..(1 << 60) + 3,
        ])
        .unwrap();
    let mut builder = Builder::with_items_of(problem);
    for option in 0..problem.option_count() as OptionId {
        builder.add_option(problem.option(option)).or_else(|_| builder.skip_option()).unwrap();
        builder.price_last(rng.i64(range.clone()));
    }
    Arc::new(builder.finish())
}

fn covering(rng: &mut Rng, items: u32, options: usize) -> Problem {
    let mut builder = Builder::default();
    let exact = rng.u32(0..3);
    for item in 0..items {
        builder
            .add_item(if item + 1 < exact {
                Item::ONCE
            } else {
                Item::Primary { min: 1, max: UNBOUNDED }
            })
            .unwrap();
    }
    for _ in 0..options {
        let length = rng.usize(1..=items as usize / 2 + 1);
        builder
            .add_option(&Vec::from_iter(
                rng.choose_multiple(0..items, length).into_iter().map(Entry::plain),
            ))
            .unwrap();
    }
    builder.finish()
}

/// Compares each way of asking with `all`, which are the solutions that pass the query's check.
fn assert_ranks(
    problem: &Arc<Problem>,
    query: Query,
    all: &Solutions,
    settings: Settings,
    rng: &mut Rng,
    case: &str,
) {
    let sense = if rng.bool() { Sense::Minimize } else { Sense::Maximize };
    let merit = |solution: &[OptionId]| {
        problem.total_cost(solution) * if sense == Sense::Minimize { 1 } else { -1 }
    };
    let class = |solution: &[OptionId]| {
        Vec::from_iter(
            solution
                .iter()
                .copied()
                .filter(|&option| query.distinct.is_none_or(|distinct| distinct[option as usize])),
        )
    };
    let mut classes = BTreeMap::new();
    for solution in all {
        let best = classes.entry(class(solution)).or_insert(i128::MAX);
        *best = merit(solution).min(*best);
    }
    let mut expected: Vec<i128> = classes.values().copied().collect();
    expected.sort_unstable();
    let ties = expected.iter().filter(|&&merit| merit == expected[0]).count();
    let mut search = Search::new(problem.clone(), settings);
    let many = if all.len() < 300 { u64::MAX } else { 50 };
    for (wanted, count) in [
        (Wanted::Ranked(1), 1),
        (Wanted::Ranked(5), 5),
        (Wanted::Ranked(many), many as usize),
        (Wanted::Best, ties),
    ] {
        let query =
            Query { goal: Goal::List, objective: Some(Objective { sense, wanted }), ..query };
        let found = finish(&mut search, query, passes).unwrap();
        let merits: Vec<i128> = found.iter().map(|solution| merit(solution)).collect();
        assert!(
            merits.iter().eq(expected.iter().take(count)),
            "{wanted:?} gives {merits:?}, of {expected:?}: {case}"
        );
        let mut left = classes.clone();
        assert!(
            found.iter().all(|solution| all.binary_search(solution).is_ok()
                && left.remove(&class(solution)) == Some(merit(solution))),
            "{wanted:?}: {case}"
        );
    }
    search.start(Query { objective: Some(Objective { sense, wanted: Wanted::Best }), ..query });
    while search.run::<()>(3000, &mut |solution| Ok(passes(solution))).unwrap() != Step::Done {
        let bound = search
            .standing()
            .and_then(|standing| standing.bound)
            .map(|bound| if sense == Sense::Minimize { bound } else { -bound });
        assert!(
            expected.is_empty() || bound <= Some(expected[0]),
            "the bound is past the optimum: {case}"
        );
    }
    assert_eq!(search.count(), ties.into(), "{case}");
}

pub fn passes(solution: &[OptionId]) -> bool {
    solution.iter().sum::<u32>() % 3 != 0
}

#[test]
fn small_rankings_match_brute_force() {
    let mut solutions = 0;
    for seed in 0..2500 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(1..7), rng.usize(1..11));
        let problem = priced(
            &if seed % 4 == 0 {
                covering(rng, items as u32, options)
            } else if seed % 4 == 1 {
                random::symmetric(rng, 10).0
            } else {
                random::problem(rng, items, options, 1..4)
            },
            rng,
        );
        let clues = if rng.u8(..3) == 0 { random::clues(rng, &problem) } else { Vec::new() };
        let distinct: Arc<[bool]> = (0..problem.option_count()).map(|_| rng.bool()).collect();
        let query = Query {
            clues: &clues,
            checked: rng.u8(..3) == 0,
            distinct: (rng.u8(..3) == 0).then_some(&distinct),
            ..Query::default()
        };
        let mut all = brute_force(&problem, &clues);
        all.retain(|solution| !query.checked || passes(solution));
        solutions += all.len();
        for settings in [LINKS(), Settings::default(), random::settings(rng)]
            .into_iter()
            .filter(|_| problem.has_costs())
        {
            assert_ranks(
                &problem,
                query,
                &all,
                settings,
                rng,
                &format!("seed {seed}, {settings:?}"),
            );
        }
    }
    assert!(solutions > 30_000, "only {solutions} solutions were ranked");
}

/// Large enough for fractions, probes, jumps and fixings.
#[test]
fn larger_rankings_match_a_plain_listing() {
    let mut compared = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(8..20), rng.usize(30..200));
        let problem = priced(
            &if seed % 4 == 0 {
                covering(rng, items as u32, 13)
            } else {
                random::problem(rng, items, options, 3..8)
            },
            rng,
        );
        let mut oracle = Solver::new(problem.clone(), LINKS());
        oracle.start(&[], Goal::Count);
        if oracle.run(4_000_000) == Step::Done && problem.has_costs() {
            let all = crate::sorted(list(&mut oracle, &[], u64::MAX));
            compared += usize::from(all.len() > 20);
            assert_ranks(
                &problem,
                Query::default(),
                &all,
                Settings { listing_share: 1 << 30, ..Settings::default() },
                rng,
                &format!("seed {seed}"),
            );
        }
    }
    assert!(compared > 100, "only {compared} problems had many solutions");
}

#[test]
fn classes_and_draws_are_of_the_best_solutions() {
    let mut builder = Builder::default();
    (0..2).for_each(|_| _ = builder.add_item(Item::ONCE).unwrap());
    for (item, cost) in [(0, 1), (0, 1), (0, 2), (1, 1), (1, 1), (1, 2)] {
        builder.add_option(&[Entry::plain(item)]).unwrap();
        builder.price_last(cost);
    }
    let problem = Arc::new(builder.finish());
    let group =
        Arc::new(Group::found(6, &find(&mut Graph::new(&problem, |_| 0), u64::MAX).unwrap()));
    let query = Query {
        goal: Goal::List,
        objective: Some(Objective { sense: Sense::Minimize, wanted: Wanted::Best }),
        ..Query::default()
    };
    let mut search = Search::new(problem, Settings::default());
    assert_eq!(
        finish(&mut search, Query { mode: Mode::UpTo(&group), ..query }, |_| true).unwrap().len(),
        1
    );
    assert_eq!(search.plain_count(), Some(4u8.into()));
    let mut drawn = crate::sorted(
        finish(&mut search, Query { mode: Mode::Draws { count: 100, seed: 1 }, ..query }, |_| true)
            .unwrap(),
    );
    drawn.dedup();
    assert_eq!(drawn, [[0, 3], [0, 4], [1, 3], [1, 4]]);
}
