//! Counts by short cuts, classes under a group, and draws, against listings and brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use exacta_solver::{Goal, Halt, Mode, Query, Search, Settings, Solver, Step};
use exacta_symmetry::{Graph, Group, find};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::{LINKS, Solutions, brute_force, list, plain, random, sorted};

pub fn finish(
    search: &mut Search,
    query: Query,
    passes: fn(&[OptionId]) -> bool,
) -> Result<Solutions, Halt<()>> {
    search.start(query);
    let mut found = Vec::new();
    loop {
        match search.run(20_000, &mut |solution| Ok(passes(solution)))? {
            Step::Solution => found.push(search.solution().to_vec()),
            Step::Paused => {}
            Step::Done => return Ok(found),
        }
    }
}

/// Settings under which the search is too slow to beat the short cuts.
fn eager(rng: &mut Rng) -> Settings {
    Settings { sample_work: 1, threads: rng.usize(1..4), ..random::settings(rng) }
}

#[test]
fn short_cuts_give_the_count_of_dancing_links() {
    let mut taken = [0; 3];
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let (items, options) = (rng.usize(1..24), rng.usize(0..36));
        let problem = Arc::new(if seed % 3 > 0 {
            random::symmetric(rng, 30).0
        } else {
            random::problem(rng, items, options, 1..4)
        });
        let clues = if rng.u8(..4) == 0 { random::clues(rng, &problem) } else { Vec::new() };
        let mut oracle = Solver::new(problem.clone(), LINKS());
        oracle.start(&clues, Goal::Count);
        if oracle.run(3_000_000) != Step::Done {
            continue;
        }
        let expected = BigUint::from(oracle.stats().solutions);
        for (sweep_share, symmetry_share) in [(1e12, 0.0), (0.0, 1e12), (1e3, 1e3)] {
            let settings = Settings { sweep_share, symmetry_share, ..eager(rng) };
            let mut search = Search::new(problem.clone(), settings);
            search.start(Query { clues: &clues, ..Query::default() });
            while search.run::<()>(1 << rng.u32(0..16), &mut |_| Ok(true)).unwrap() != Step::Done {
                assert!(
                    search.count() <= expected,
                    "a partial count is too high: seed {seed}, {settings:?}"
                );
            }
            assert_eq!(search.count(), expected, "seed {seed}, {settings:?}");
            let shortcuts = search.approach().shortcuts;
            for (times, was_taken) in
                taken.iter_mut().zip([shortcuts.parts, shortcuts.memory, shortcuts.symmetry])
            {
                *times += usize::from(was_taken);
            }
        }
    }
    assert!(taken.iter().all(|&times| times > 150), "parts, memory and symmetry: {taken:?}");
}

#[test]
fn numbers_grow_past_any_width() {
    let pairs = plain(130, (0..260).map(|option| vec![option / 2]));
    let cells = 2 * 400;
    let ladder = plain(
        cells as usize,
        (2..cells)
            .map(|cell| vec![cell - 2, cell])
            .chain((0..cells / 2).map(|c| vec![2 * c, 2 * c + 1])),
    );
    let fibonacci = (0..400).fold((BigUint::ONE, BigUint::ONE), |(a, b), _| (b.clone(), a + b)).0;
    for (problem, expected) in [(pairs, BigUint::ONE << 130), (ladder, fibonacci)] {
        let mut search = Search::new(problem, Settings::default());
        finish(&mut search, Query::default(), |_| true).unwrap();
        assert_eq!(search.count(), expected);
    }
}

/// The least member of each solution's class, by walking the whole class.
pub fn least_images(
    solutions: &Solutions,
    generators: &[Vec<OptionId>],
) -> BTreeMap<Vec<OptionId>, Vec<OptionId>> {
    let mut least = BTreeMap::new();
    for first in solutions {
        let mut pending = Vec::from_iter((!least.contains_key(first)).then(|| first.clone()));
        while let Some(member) = pending.pop() {
            if least.insert(member.clone(), first.clone()).is_none() {
                let image = |generator: &Vec<OptionId>| {
                    BTreeSet::from_iter(member.iter().map(|&option| generator[option as usize]))
                };
                pending.extend(generators.iter().map(|generator| Vec::from_iter(image(generator))));
            }
        }
    }
    least
}

#[test]
fn classes_and_their_representatives_match_brute_force() {
    let mut merged = 0;
    for seed in 0..2600 {
        let rng = &mut Rng::with_seed(seed);
        let (problem, declared) = random::symmetric(rng, 12);
        let (problem, options) = (Arc::new(problem.clone()), problem.option_count());
        let author = Group::generated(options, declared.iter().map(Vec::as_slice));
        let hidden = author.orbit(0).points().to_vec();
        let distinct: Arc<[bool]> =
            (0..options as u32).map(|option| seed % 3 > 0 || !hidden.contains(&option)).collect();
        let found =
            find(&mut Graph::new(&problem, |option| distinct[option as usize].into()), u64::MAX)
                .unwrap();
        assert_eq!(&found.order % author.order(), BigUint::ZERO, "seed {seed}");
        let generators =
            Vec::from_iter(found.generators.iter().map(|mapping| mapping.options.clone()));
        assert_eq!(
            Group::generated(options, generators.iter().map(Vec::as_slice)).order(),
            found.order
        );

        let visible = |solution: &Vec<OptionId>| {
            Vec::from_iter(solution.iter().copied().filter(|&option| distinct[option as usize]))
        };
        let checked = seed % 3 == 1;
        let passes: fn(&[OptionId]) -> bool =
            if checked { |solution| solution.len() % 3 != 1 } else { |_| true };
        let mut all = sorted(
            brute_force(&problem, &[])
                .iter()
                .filter(|solution| passes(solution))
                .map(visible)
                .collect(),
        );
        all.dedup();
        for (group, generators) in [(Group::found(options, &found), generators), (author, declared)]
        {
            let least = least_images(&all, &generators);
            assert_eq!(least.len(), all.len(), "a symmetry keeps solutions: seed {seed}");
            let expected = Vec::from_iter(BTreeSet::from_iter(least.values().cloned()));
            merged += all.len() - expected.len();
            let (group, mut search) = (Arc::new(group), Search::new(problem.clone(), eager(rng)));
            for goal in [Goal::Count, Goal::List] {
                let query = Query {
                    goal,
                    distinct: Some(&distinct),
                    checked,
                    mode: Mode::UpTo(&group),
                    ..Query::default()
                };
                let listed = finish(&mut search, query, passes).unwrap();
                assert_eq!(
                    (search.count(), search.plain_count()),
                    (expected.len().into(), Some(all.len().into())),
                    "seed {seed}, {goal:?}"
                );
                let classes = sorted(
                    listed.iter().map(|solution| least[&visible(solution)].clone()).collect(),
                );
                assert!(goal == Goal::Count || classes == expected, "seed {seed}");
            }
        }
    }
    assert!(merged > 10_000, "only {merged} solutions share a class");
}

/// Where no item is secondary, every symmetry is a permutation of the items.
#[test]
fn the_group_that_is_found_is_the_whole_group() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let sets = BTreeSet::from_iter(
            (0..rng.usize(1..14))
                .map(|_| BTreeSet::from_iter([rng.u32(..6), rng.u32(..6), rng.u32(..6)])),
        );
        let sets = Vec::from_iter(sets);
        let mut permutations = vec![Vec::new()];
        for _ in 0..6 {
            let longer = |start: &Vec<u32>| {
                Vec::from_iter(
                    (0..6)
                        .filter(|item| !start.contains(item))
                        .map(|item| [&start[..], &[item]].concat()),
                )
            };
            permutations = permutations.iter().flat_map(longer).collect();
        }
        let action = |images: &Vec<u32>| {
            sets.iter()
                .map(|set| {
                    sets.binary_search(&set.iter().map(|&item| images[item as usize]).collect())
                        .ok()
                })
                .collect::<Option<Vec<_>>>()
        };
        let expected = BTreeSet::from_iter(permutations.iter().filter_map(action)).len();
        let problem = plain(6, sets.iter().map(|set| Vec::from_iter(set.iter().copied())));
        assert_eq!(
            find(&mut Graph::new(&problem, |_| 0), u64::MAX).unwrap().order,
            expected.into(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_check_that_splits_a_class_is_an_error() {
    let problem = plain(1, [vec![0], vec![0]]);
    let group = Arc::new(Group::generated(2, [&[1, 0][..]]));
    for passes in [|solution: &[OptionId]| solution == [0], |solution: &[OptionId]| solution == [1]]
    {
        let query = Query { checked: true, mode: Mode::UpTo(&group), ..Query::default() };
        let outcome = finish(&mut Search::new(problem.clone(), Settings::default()), query, passes);
        assert!(
            matches!(outcome, Err(Halt::MixedClass { passing, failing }) if passes(&passing) && !passes(&failing))
        );
    }
}

fn draw(problem: &Arc<Problem>, settings: Settings, count: u64, checked: bool) -> Solutions {
    let query = Query {
        goal: Goal::List,
        checked,
        mode: Mode::Draws { count, seed: 5 },
        ..Query::default()
    };
    finish(&mut Search::new(problem.clone(), settings), query, |solution| solution.len() % 2 == 0)
        .unwrap()
}

#[test]
fn draws_are_uniform_by_every_method_and_the_same_on_any_threads() {
    const EACH: usize = 200;
    let (mut deviation, mut freedom) = (0.0, 0);
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let problem = Arc::new(if seed % 2 == 0 {
            random::symmetric(rng, 16).0
        } else {
            random::problem(rng, 8, 16, 1..4)
        });
        let mut all = sorted(list(&mut Solver::new(problem.clone(), LINKS()), &[], u64::MAX));
        let checked = seed % 5 == 0;
        all.retain(|solution| !checked || solution.len() % 2 == 0);
        if all.len() > 60 {
            continue;
        }
        let settings = Settings { sweep_share: [0.0, 1e12][seed as usize / 2 % 2], ..eager(rng) };
        let count = (EACH * all.len()).max(1) as u64;
        let drawn = draw(&problem, settings, count, checked);
        assert!(
            drawn == draw(&problem, Settings { threads: 4, ..settings }, count, checked),
            "seed {seed}"
        );
        let mut times = BTreeMap::<_, f64>::new();
        drawn.into_iter().for_each(|solution| *times.entry(solution).or_default() += 1.0);
        assert!(
            times.keys().eq(&all) && times.values().all(|times| (120.0..290.0).contains(times)),
            "seed {seed}: {times:?}"
        );
        deviation +=
            times.values().map(|times| (times - EACH as f64).powi(2) / EACH as f64).sum::<f64>();
        freedom += all.len().saturating_sub(1);
    }
    assert!(
        freedom > 1000 && (deviation / freedom as f64 - 1.0).abs() < 0.4,
        "chi-squared is {deviation} on {freedom}"
    );
}
