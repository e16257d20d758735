//! Every engine, under random settings, against brute force and against each other.

mod best;
mod counting;
mod random;
mod resuming;

use std::sync::Arc;

use exacta_matrix::{Builder, Clue, Entry, Item, OptionId, Problem, verify};
use exacta_solver::{Engine, Goal, Learner, Query, Search, Settings, Solver, Step};
use fastrand::Rng;

type Solutions = Vec<Vec<OptionId>>;

const LINKS: fn() -> Settings = || Settings { engine: Engine::Links, ..Settings::default() };

/// The solutions in the order found, pausing every `slice` of work.
fn list(solver: &mut Solver, clues: &[Clue], slice: u64) -> Solutions {
    list_for(Goal::List, solver, clues, slice)
}

fn list_for(goal: Goal, solver: &mut Solver, clues: &[Clue], slice: u64) -> Solutions {
    solver.start(clues, goal);
    let mut solutions = Vec::new();
    loop {
        match solver.run(slice) {
            Step::Solution => solutions.push(solver.solution().to_vec()),
            Step::Paused => {}
            Step::Done => return solutions,
        }
    }
}

fn count(solver: &mut Solver, clues: &[Clue], slice: u64) -> u64 {
    solver.start(clues, Goal::Count);
    while solver.run(slice) != Step::Done {}
    solver.stats().solutions
}

fn sorted(mut solutions: Solutions) -> Solutions {
    solutions.sort();
    solutions
}

fn brute_force(problem: &Problem, clues: &[Clue]) -> Solutions {
    let options = problem.option_count() as OptionId;
    let subsets = (0..1u32 << options)
        .map(|set| (0..options).filter(|o| set >> o & 1 == 1).collect::<Vec<_>>());
    sorted(subsets.filter(|subset| verify(problem, clues, subset).is_ok()).collect())
}

fn assert_finds(
    solver: &mut Solver,
    clues: &[Clue],
    expected: &Solutions,
    rng: &mut Rng,
    case: &str,
) {
    let slice = 1 << rng.u32(0..24);
    assert!(
        sorted(list_for(if rng.bool() { Goal::List } else { Goal::Find }, solver, clues, slice))
            == *expected,
        "listing differs: {case}"
    );
    assert_eq!(solver.stats().solutions, expected.len() as u64, "{case}");
    assert_eq!(count(solver, clues, slice), expected.len() as u64, "{case}");
}

#[test]
fn small_problems_match_brute_force() {
    let mut solvable = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(0..7), rng.usize(0..11));
        let problem = Arc::new(random::problem(rng, items, options, 1..4));
        let settings = [LINKS(), Settings::default(), random::settings(rng), random::settings(rng)];
        let mut solvers = settings.map(|settings| Solver::new(problem.clone(), settings));
        // One solver serves several sets of clues, as in a batch.
        for clues in [random::clues(rng, &problem), Vec::new(), random::clues(rng, &problem)] {
            let expected = brute_force(&problem, &clues);
            solvable += usize::from(!expected.is_empty());
            for (solver, settings) in solvers.iter_mut().zip(settings) {
                assert_finds(solver, &clues, &expected, rng, &format!("seed {seed}, {settings:?}"));
            }
        }
    }
    assert!(solvable > 3000, "only {solvable} cases have a solution");
}

#[test]
fn checks_and_classes_match_brute_force() {
    let mut merged = 0;
    for seed in 0..2400 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(1..6), rng.usize(0..11));
        let problem = Arc::new(random::problem(rng, items, options, 1..3));
        let clues = if rng.bool() { random::clues(rng, &problem) } else { Vec::new() };
        let distinct: Arc<[bool]> = (0..options).map(|_| seed % 4 == 0 || rng.bool()).collect();
        let checked = rng.bool();
        let passes = |solution: &[OptionId]| solution.iter().sum::<u32>() % 3 != 0;
        let class = |solution: &[OptionId]| {
            Vec::from_iter(solution.iter().copied().filter(|&o| distinct[o as usize]))
        };

        let mut members = brute_force(&problem, &clues);
        members.retain(|solution| !checked || passes(solution));
        let mut expected = sorted(members.iter().map(|solution| class(solution)).collect());
        expected.dedup();
        merged += members.len() - expected.len();
        for settings in [LINKS(), Settings::default(), random::settings(rng)] {
            let mut search = Search::new(problem.clone(), settings);
            for goal in [Goal::List, Goal::Count] {
                search.start(Query {
                    clues: &clues,
                    goal,
                    distinct: Some(&distinct),
                    checked,
                    ..Query::default()
                });
                let mut found = Vec::new();
                loop {
                    match search
                        .run(1 << rng.u32(0..20), &mut |solution| Ok::<_, ()>(passes(solution)))
                        .unwrap()
                    {
                        Step::Solution => found.push(search.solution().to_vec()),
                        Step::Paused => {}
                        Step::Done => break,
                    }
                }
                assert_eq!(search.count(), expected.len().into(), "seed {seed}, {settings:?}");
                assert!(found.iter().all(|solution| members.contains(solution)), "seed {seed}");
                let classes = sorted(found.iter().map(|solution| class(solution)).collect());
                assert!(goal == Goal::Count || classes == expected, "seed {seed}, {settings:?}");
            }
        }
    }
    assert!(merged > 5000, "only {merged} solutions share a class");
}

#[test]
fn engines_agree_around_every_width() {
    let mut solutions = 0;
    for (round, edge) in
        (0..6).flat_map(|round| [32, 64, 128, 256, 512, 768].map(|edge| (round, edge)))
    {
        for options in edge - 1..=edge + 1 {
            for items in [12, 24, 63, 64, 65, 129] {
                let seed = (round * 1000 + options) as u64 * 1000 + items as u64;
                let rng = &mut Rng::with_seed(seed);
                let longest = (items / 3).min(items * options / 600).max(2);
                let problem = Arc::new(random::problem(rng, items, options, longest..longest + 2));
                let clues = if rng.bool() { random::clues(rng, &problem) } else { Vec::new() };
                let mut oracle = Solver::new(problem.clone(), LINKS());
                oracle.start(&clues, Goal::Count);
                if oracle.run(5_000_000) != Step::Done {
                    continue;
                }
                let expected = sorted(list(&mut oracle, &clues, u64::MAX));
                assert!(expected.iter().all(|solution| verify(&problem, &clues, solution).is_ok()));
                solutions += expected.len();
                for settings in [Settings::default(), random::settings(rng), random::settings(rng)]
                {
                    let solver = &mut Solver::new(problem.clone(), settings);
                    assert_finds(
                        solver,
                        &clues,
                        &expected,
                        rng,
                        &format!("seed {seed}, {settings:?}"),
                    );
                }
            }
        }
    }
    assert!(solutions > 100_000, "only {solutions} solutions were compared");
}

fn plain(items: usize, options: impl IntoIterator<Item = Vec<u32>>) -> Arc<Problem> {
    let mut builder = Builder::default();
    (0..items).for_each(|_| _ = builder.add_item(Item::ONCE).unwrap());
    for option in options {
        builder.add_option(&option.into_iter().map(Entry::plain).collect::<Vec<_>>()).unwrap();
    }
    Arc::new(builder.finish())
}

#[test]
fn many_equal_options_are_different_solutions() {
    for copies in [63, 64, 65, 255, 256, 257, 65_535, 65_536, 65_537, 70_000] {
        let problem = plain(2, (0..copies).map(|_| vec![0]).chain([vec![1]]));
        let expected = (0..copies).map(|copy| vec![copy, copies]).collect();
        for settings in [LINKS(), Settings::default()] {
            let solver = &mut Solver::new(problem.clone(), settings);
            assert_finds(
                solver,
                &[],
                &expected,
                &mut Rng::with_seed(1),
                &format!("{copies} copies"),
            );
        }
    }
}

#[test]
fn depth_is_not_limited_by_the_call_stack() {
    let cells = 200_000;
    let strip = plain(cells as usize, (1..cells).map(|cell| vec![cell - 1, cell]));
    let ladder = (2..cells)
        .map(|cell| vec![cell - 2, cell])
        .chain((0..cells / 2).map(|c| vec![2 * c, 2 * c + 1]));
    let ladder = plain(cells as usize, ladder);
    let search = move || {
        for settings in [LINKS(), Settings::default()] {
            assert_eq!(count(&mut Solver::new(strip.clone(), settings), &[], u64::MAX), 1);
        }
        let mut solver = Solver::new(ladder.clone(), Settings::default());
        solver.start(&[], Goal::List);
        assert_eq!(solver.run(u64::MAX), Step::Solution);
        assert_eq!(verify(&ladder, &[], solver.solution()), Ok(()));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
}

#[test]
fn order_does_not_depend_on_pauses_the_processor_or_earlier_searches() {
    let pairs = (0..12).flat_map(|a| (0..a).map(move |b| vec![b, a]));
    let problem = plain(12, pairs);
    let mut solver = Solver::new(problem.clone(), Settings::default());
    let first = list(&mut solver, &[], u64::MAX);
    assert_eq!(first.len(), 11 * 9 * 7 * 5 * 3);
    assert!(list(&mut solver, &[], 100) == first);
    let mut portable = Solver::new(problem, Settings { portable: true, ..Settings::default() });
    assert!(list(&mut portable, &[], 5000) == first);
}

#[test]
fn order_and_work_do_not_depend_on_the_threads() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let problem = Arc::new(random::problem(rng, 24, 150, 4..7));
        let settings = Settings { solo_work: 0, task_work: 2000, ..random::settings(rng) };
        let goal = if rng.bool() { Goal::List } else { Goal::Find };
        let run = |threads| {
            let mut solver = Solver::new(problem.clone(), Settings { threads, ..settings });
            solver.start(&[], goal);
            let steps = std::iter::repeat_with(|| {
                (solver.run(1 << threads.min(20)), solver.solution().to_vec())
            });
            let solutions = steps
                .take_while(|(step, _)| *step != Step::Done)
                .filter(|(step, _)| *step == Step::Solution);
            (solutions.take(3000).collect::<Vec<_>>(), solver.stats())
        };
        let one = run(1);
        assert!([2, 7, 64].into_iter().all(|threads| run(threads) == one), "seed {seed}");
    }
}

#[test]
fn the_learner_finds_a_solution_exactly_where_there_is_one() {
    let mut verdicts = [0, 0];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut builder = Builder::default();
        let (items, min) = (rng.u32(24..40), rng.u64(1..3));
        for item in 0..items {
            let bounded = Item::Primary { min, max: min + rng.u64(0..2) };
            builder
                .add_item([Item::Secondary, bounded, Item::ONCE][(item as usize % 8).min(2)])
                .unwrap();
        }
        for _ in 0..items * rng.u32(2..5) {
            let color =
                |item: u32, rng: &mut Rng| if item.is_multiple_of(8) { rng.u32(0..3) } else { 0 };
            let entries: Vec<Entry> = rng
                .choose_multiple(0..items, 4)
                .into_iter()
                .map(|item| Entry::colored(item, color(item, rng)))
                .collect();
            builder.add_option(&entries).or_else(|_| builder.skip_option()).unwrap();
        }
        let problem = Arc::new(builder.finish());
        let mut oracle = Solver::new(problem.clone(), LINKS());
        oracle.start(&[], Goal::List);
        let expected = oracle.run(u64::MAX);
        let mut solution = Vec::new();
        assert_eq!(Learner::new(&problem).run(u64::MAX, &mut solution), expected, "seed {seed}");
        assert!(expected == Step::Done || verify(&problem, &[], &solution).is_ok(), "seed {seed}");
        verdicts[usize::from(expected == Step::Done)] += 1;
    }
    assert!(verdicts[0] > 30 && verdicts[1] > 30, "{verdicts:?}");
}

/// Enough conflicts for the learnt clauses to be thinned out many times.
#[test]
fn the_learner_proves_that_langford_10_has_no_solution_and_finds_one_for_11() {
    for (n, expected) in [(10, Step::Done), (11, Step::Solution)] {
        let pairs = (1..=n)
            .flat_map(|k| (0..2 * n - k - 1).map(move |at| vec![k - 1, n + at, n + at + k + 1]));
        assert_eq!(
            Learner::new(&plain(3 * n as usize, pairs)).run(u64::MAX, &mut Vec::new()),
            expected
        );
    }
}
