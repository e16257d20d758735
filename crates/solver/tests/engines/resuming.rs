//! A search that is dropped at random moments and taken up under other settings, whole or as jobs.

use std::sync::Arc;

use exacta_matrix::{Builder, OptionId, Problem, Sense};
use exacta_solver::{Goal, Ledger, Mode, Objective, Query, Search, Settings, Step, Wanted};
use exacta_symmetry::{Graph, Group, find};
use fastrand::Rng;

use crate::best::priced;
use crate::counting::{finish, least_images};
use crate::{LINKS, Solutions, random, sorted};

/// Every symmetry keeps it.
fn passes(solution: &[OptionId]) -> bool {
    solution.len() % 3 != 1
}

/// The finished search and its solutions. It adds the times that it went on from one that had begun.
fn interrupted(
    problem: &Arc<Problem>,
    query: Query,
    mut ledger: Ledger,
    rng: &mut Rng,
    lives: &mut usize,
) -> (Search, Solutions) {
    let (mut kept, mut found) = (0, Vec::new());
    for life in 0.. {
        let settings = Settings { threads: rng.usize(1..4), ..random::settings(rng) };
        let mut search = Search::new(problem.clone(), settings);
        search.resume(query, ledger.clone());
        // An optimum is shown anew by each run.
        found.truncate(if query.objective.is_some() { 0 } else { kept });
        for _ in 0..rng.u32(1..4 << (life / 3).min(20)) {
            match search
                .run::<()>(1 << rng.u32(0..14), &mut |solution| Ok(passes(solution)))
                .unwrap()
            {
                Step::Solution => found.push(search.solution().to_vec()),
                Step::Paused => {}
                Step::Done => return (search, found),
            }
            if let Some(later) = rng.bool().then(|| search.ledger()).flatten() {
                (ledger, kept) = (later, found.len());
            }
        }
        *lives += 1;
    }
    unreachable!()
}

/// Gives `test` seeded queries of every kind that a ledger can hold, each with the solutions of
/// dancing links and the class of any solution.
fn for_each_query(
    seeds: u64,
    mut test: impl FnMut(
        &Arc<Problem>,
        Query,
        &Solutions,
        &dyn Fn(&Vec<OptionId>) -> Vec<OptionId>,
        &mut Rng,
    ),
) {
    for seed in 0..seeds {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(4..14), rng.usize(5..30));
        let plain = if seed % 2 == 0 {
            random::symmetric(rng, 20).0
        } else {
            random::problem(rng, items, options, 2..4)
        };
        let (problem, options) = (priced(&plain, rng), plain.option_count());
        let clues = if rng.u8(..4) == 0 { random::clues(rng, &problem) } else { Vec::new() };
        let is_hidden = rng.u8(..4) == 0;
        let distinct: Arc<[bool]> = (0..options as OptionId)
            .map(|option| !is_hidden || plain.option(option).len() % 2 == 1)
            .collect();
        let query = Query {
            clues: &clues,
            goal: Goal::List,
            checked: rng.u8(..4) == 0,
            distinct: Some(&distinct),
            ..Query::default()
        };
        let mut oracle = Search::new(problem.clone(), LINKS());
        oracle.start(Query { clues: &clues, ..Query::default() });
        if oracle.run::<()>(300_000, &mut |_| Ok(true)).unwrap() != Step::Done {
            continue;
        }
        let visible = |solution: &Vec<OptionId>| {
            Vec::from_iter(solution.iter().copied().filter(|&option| distinct[option as usize]))
        };
        let all = finish(&mut oracle, query, passes).unwrap();
        for goal in [Goal::Count, Goal::List] {
            test(&problem, Query { goal, ..query }, &all, &visible, rng);
        }
        for (goal, wanted) in [(Goal::Count, Wanted::Best), (Goal::List, Wanted::Ranked(1))] {
            let objective = Some(Objective { sense: Sense::Maximize, wanted });
            if problem.has_costs() {
                let best = finish(&mut oracle, Query { objective, ..query }, passes).unwrap();
                let cost = |solution: &Vec<OptionId>| {
                    problem.total_cost(solution).to_le_bytes().map(u32::from).to_vec()
                };
                test(
                    &problem,
                    Query { goal, objective, ..query },
                    &best,
                    if goal == Goal::Count { &visible } else { &cost },
                    rng,
                );
            }
        }
        if clues.is_empty() && !(query.checked && is_hidden) {
            let plain = Arc::new(without_costs(&problem));
            let found =
                find(&mut Graph::new(&plain, |option| distinct[option as usize].into()), u64::MAX)
                    .unwrap();
            let generators =
                Vec::from_iter(found.generators.iter().map(|mapping| mapping.options.clone()));
            let least = least_images(&all.iter().map(visible).collect(), &generators);
            let group = Arc::new(Group::found(options, &found));
            for goal in [Goal::Count, Goal::List] {
                test(
                    &plain,
                    Query { goal, mode: Mode::UpTo(&group), ..query },
                    &all,
                    &|solution| least[&visible(solution)].clone(),
                    rng,
                );
            }
        }
    }
}

fn without_costs(problem: &Problem) -> Problem {
    let mut builder = Builder::with_items_of(problem);
    for option in 0..problem.option_count() as OptionId {
        builder.add_option(problem.option(option)).or_else(|_| builder.skip_option()).unwrap();
    }
    builder.finish()
}

fn assert_finished(
    query: Query,
    (search, found): (Search, Solutions),
    all: &Solutions,
    class: &dyn Fn(&Vec<OptionId>) -> Vec<OptionId>,
) {
    let mut expected = sorted(all.iter().map(class).collect());
    expected.dedup();
    assert_eq!(search.count(), expected.len().into());
    assert!(query.goal == Goal::Count || sorted(found.iter().map(class).collect()) == expected);
    assert_eq!(search.plain_count(), matches!(query.mode, Mode::UpTo(_)).then(|| all.len().into()));
}

#[test]
fn counts_listings_classes_and_optima_survive() {
    let mut lives = 0;
    for_each_query(700, |problem, query, all, class, rng| {
        assert_finished(
            query,
            interrupted(problem, query, Ledger::fresh(), rng, &mut lives),
            all,
            class,
        );
    });
    assert!(lives > 3000, "only {lives} searches were taken up again");
}

#[test]
fn jobs_add_up() {
    let (mut lives, mut divided) = (0, 0);
    for_each_query(700, |problem, query, all, class, rng| {
        if query.goal == Goal::List && query.objective.is_none() {
            return;
        }
        let settings = Settings { solo_work: rng.u64(..3) * 20, ..random::settings(rng) };
        let (mut search, jobs) = (Search::new(problem.clone(), settings), rng.usize(1..7));
        let split = search.split::<()>(query, jobs, &mut |solution| Ok(passes(solution))).unwrap();
        assert_eq!(split.jobs.len(), jobs);
        divided += usize::from(split.jobs.iter().filter(|job| !job.lots.is_empty()).count() > 1);
        let results = split.jobs.into_iter().map(|job| {
            let result = interrupted(problem, query, job, rng, &mut lives).0.ledger().unwrap();
            assert!(result.lots.is_empty());
            result
        });
        let sum = results
            .reduce(|sum, result| sum.merged(result, problem, Some(Sense::Maximize)))
            .unwrap();
        assert_finished(query, interrupted(problem, query, sum, rng, &mut 0), all, class);
    });
    assert!(divided > 500, "only {divided} searches were in several jobs");
}
