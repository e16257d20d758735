//! A search that is dropped at random moments, and taken up from its last ledger under other settings.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem, Sense};
use exacta_solver::{Goal, Ledger, Objective, Query, Search, Settings, Step, Wanted};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::best::{passes, priced};
use crate::counting::finish;
use crate::{LINKS, Solutions, random, sorted};

/// The count and the solutions, and the times that it went on from a search that had begun.
fn interrupted(problem: &Arc<Problem>, query: Query, rng: &mut Rng) -> (BigUint, Solutions, usize) {
    let (mut ledger, mut kept, mut found) = (Ledger::fresh(), 0, Vec::new());
    for life in 0.. {
        let settings = Settings { threads: rng.usize(1..4), ..random::settings(rng) };
        let mut search = Search::new(problem.clone(), settings);
        search.resume(query, ledger.clone());
        found.truncate(kept);
        for _ in 0..rng.u32(1..4 << (life / 3).min(20)) {
            match search
                .run::<()>(1 << rng.u32(0..14), &mut |solution| Ok(passes(solution)))
                .unwrap()
            {
                Step::Solution if query.objective.is_some() => {
                    return (search.count(), vec![search.solution().to_vec()], life);
                }
                Step::Solution => found.push(search.solution().to_vec()),
                Step::Paused => {}
                Step::Done => return (search.count(), found, life),
            }
            if let Some(later) = rng.bool().then(|| search.ledger()).flatten() {
                (ledger, kept) = (later, found.len());
            }
        }
    }
    unreachable!()
}

#[test]
fn counts_listings_and_optima_survive() {
    let mut lives = 0;
    for seed in 0..900 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(4..14), rng.usize(5..30));
        let problem = if seed % 2 == 0 {
            random::symmetric(rng, 20).0
        } else {
            random::problem(rng, items, options, 2..4)
        };
        let problem = priced(&problem, rng);
        let clues = if rng.u8(..4) == 0 { random::clues(rng, &problem) } else { Vec::new() };
        let distinct: Arc<[bool]> = (0..problem.option_count()).map(|_| rng.bool()).collect();
        let query = Query {
            clues: &clues,
            goal: Goal::List,
            checked: rng.u8(..4) == 0,
            distinct: (rng.u8(..4) == 0).then_some(&distinct),
            ..Query::default()
        };
        let mut oracle = Search::new(problem.clone(), LINKS());
        oracle.start(Query { clues: &clues, ..Query::default() });
        if oracle.run::<()>(300_000, &mut |_| Ok(true)).unwrap() != Step::Done {
            continue;
        }
        let classes = |solutions: &Solutions| {
            let matters = |option: &OptionId| {
                query.distinct.is_none_or(|distinct| distinct[*option as usize])
            };
            sorted(
                solutions
                    .iter()
                    .map(|solution| solution.iter().copied().filter(matters).collect())
                    .collect(),
            )
        };
        let expected = classes(&finish(&mut oracle, query, passes).unwrap());
        for goal in [Goal::Count, Goal::List] {
            let (count, found, life) = interrupted(&problem, Query { goal, ..query }, rng);
            assert_eq!(count, expected.len().into(), "seed {seed}, {goal:?}");
            assert!(goal == Goal::Count || classes(&found) == expected, "seed {seed}");
            lives += life;
        }
        if problem.has_costs() {
            let query = Query {
                objective: Some(Objective { sense: Sense::Maximize, wanted: Wanted::Ranked(1) }),
                ..query
            };
            let costs = |solutions: Solutions| {
                Vec::from_iter(solutions.iter().map(|solution| problem.total_cost(solution)))
            };
            assert_eq!(
                costs(interrupted(&problem, query, rng).1),
                costs(finish(&mut oracle, query, passes).unwrap()),
                "seed {seed}"
            );
        }
    }
    assert!(lives > 3000, "only {lives} searches were taken up again");
}
