//! The library as a program uses it.

use std::collections::BTreeSet;
use std::time::Duration;

use exacta::{Builder, Cancel, Error, Format, Input, Problem, Verdict};
use fastrand::Rng;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Square {
    Dark(i32, i32),
    Light(i32, i32),
}

fn queens(n: i32) -> Problem<(char, i32), (i32, i32)> {
    let mut builder = Builder::new();
    builder.primary((0..n).flat_map(|i| [('r', i), ('f', i)]));
    builder.secondary((0..2 * n).flat_map(|i| [('d', i), ('u', i - n)]));
    for (r, f) in (0..n * n).map(|square| (square / n, square % n)) {
        builder
            .option((r, f), [('r', r), ('f', f), ('d', r + f), ('u', r - f)])
            .cost((r * f % 7).into());
    }
    builder.build().unwrap()
}

#[test]
fn built_problems_match_brute_force() {
    let mut solvable = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let bounds = Vec::from_iter(
            (0..rng.usize(1..4)).map(|_| rng.u64(..3)).map(|min| min..=min + min % 2),
        );
        let mut builder = Builder::new();
        (0..).zip(&bounds).for_each(|(item, times)| _ = builder.bounded([item], times.clone()));
        builder.secondary([9]).bounded([8], ..);
        let (is_priced, sign) = (
            rng.bool(),
            if rng.bool() {
                builder.maximize();
                -1
            } else {
                1
            },
        );
        let options = Vec::from_iter((0..rng.usize(..9)).map(|index| {
            let (item, weight, color) =
                (rng.usize(..bounds.len()), rng.u64(1..3), rng.u32(..4).checked_sub(2));
            let cost = if is_priced { rng.i64(-3..4) } else { 0 };
            let option = builder.option(index, [8]).weighted(item, weight).cost(cost);
            color.map(|color| option.colored(9, u32::MAX - color));
            (item, weight, color, i128::from(cost))
        }));
        let subsets = (0..1 << options.len())
            .map(|set| Vec::from_iter((0..options.len()).filter(|index| set >> index & 1 == 1)));
        let holds = |subset: &Vec<usize>| {
            let own = || subset.iter().map(|&index| options[index]);
            BTreeSet::from_iter(own().filter_map(|option| option.2)).len() < 2
                && (0..).zip(&bounds).all(|(item, times)| {
                    times.contains(
                        &own().filter(|option| option.0 == item).map(|option| option.1).sum(),
                    )
                })
        };
        let mut expected = Vec::from_iter(subsets.filter(holds).map(|subset| {
            (sign * subset.iter().map(|&index| options[index].3).sum::<i128>(), subset)
        }));
        expected.sort();

        let problem = builder.build().unwrap();
        let solutions = problem.solutions().map(Result::unwrap);
        let mut found =
            Vec::from_iter(solutions.map(|solution| {
                (sign * solution.cost(), Vec::from_iter(solution.options().copied()))
            }));
        assert!(found.is_sorted_by_key(|(cost, _)| *cost), "seed {seed}");
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
        let best = expected.first().map(|(cost, _)| *cost);
        let ties = expected.iter().filter(|(cost, _)| Some(*cost) == best).count();
        assert_eq!(
            problem.solve().unwrap().map(|solution| sign * solution.cost()),
            best,
            "seed {seed}"
        );
        assert_eq!(problem.count().unwrap(), ties as u64, "seed {seed}");
        assert_eq!(problem.solver().only_best().solutions().count(), ties, "seed {seed}");
        let verdict = [Verdict::NoSolution, Verdict::Unique, Verdict::Several][ties.min(2)];
        assert_eq!(problem.explain().unwrap().verdict, verdict, "seed {seed}");
        assert_eq!(
            problem.solver().at_most(seed % 3).solutions().count(),
            expected.len().min(seed as usize % 3)
        );
        solvable += usize::from(ties > 0);
    }
    assert!(solvable > 500, "only {solvable} have a solution");
}

#[test]
fn the_first_mistake_is_reported() {
    let mistake = |make: fn(&mut Builder<char, ()>)| {
        let mut builder = Builder::new();
        builder.primary(['p']).secondary(['s']).option((), ['p']);
        make(&mut builder);
        builder.option((), ['z']);
        builder.build().unwrap_err().to_string()
    };
    assert_eq!(mistake(|builder| _ = builder.primary(['s'])), "the item 's' is declared twice");
    assert_eq!(
        mistake(|builder| _ = builder.bounded(['q'], ..0)),
        "the bounds of the item 'q' allow no number"
    );
    assert_eq!(
        mistake(|builder| _ = builder.option((), ['p', 'p'])),
        "option 1 has the item 'p' twice"
    );
    assert_eq!(mistake(|builder| _ = builder.option((), ['s'])), "option 1 has no primary item");
    assert_eq!(
        mistake(|builder| _ = builder.option((), ['s']).colored('p', 1u8)),
        "option 1 gives a colour to the primary item 'p'"
    );
    assert!(
        mistake(|builder| _ = builder.option((), ['p']).weighted('s', 2))
            .contains("gives 's' a weight")
    );
    assert!(
        mistake(|builder| _ = builder.option((), ['s']).weighted('p', 0))
            .contains("gives 'p' a weight")
    );
    assert_eq!(mistake(|_| {}), "option 1 has the item 'z', which is not declared yet");
}

#[test]
fn a_reason_uses_the_callers_names() {
    let square = |(r, c): (i32, i32)| {
        if (r + c) % 2 == 0 { Square::Dark(r, c) } else { Square::Light(r, c) }
    };
    let board = Vec::from_iter((1..15).map(|cell| (cell / 4, cell % 4)));
    let mut builder = Builder::new();
    builder.primary(board.iter().copied().map(square));
    for &(r, c) in &board {
        for next in [(r + 1, c), (r, c + 1)].into_iter().filter(|next| board.contains(next)) {
            builder.option((), [(r, c), next].map(square));
        }
    }
    let text = builder.build().unwrap().explain().unwrap().to_string();
    assert!(text.contains("Dark(1, 1)") && text.contains("`Light` items need 8"), "{text}");
}

#[test]
fn another_thread_cancels_and_the_best_so_far_is_kept() {
    let (problem, cancel) = (queens(60), Cancel::new());
    std::thread::scope(|scope| {
        let counting = scope.spawn(|| problem.solver().cancel_on(&cancel).count());
        let explaining = scope.spawn(|| problem.solver().cancel_on(&cancel).explain());
        std::thread::sleep(Duration::from_millis(30));
        cancel.cancel();
        assert_eq!(counting.join().unwrap(), Err(Error::Cancelled));
        assert_eq!(explaining.join().unwrap(), Err(Error::Cancelled));
    });
    let problem = queens(40);
    let best = (5..16).find_map(|power| {
        let mut solutions =
            problem.solver().time_limit(Duration::from_millis(1 << power)).solutions();
        assert_eq!(solutions.next().unwrap().unwrap_err(), Error::TimedOut);
        assert!(solutions.next().is_none());
        solutions.best_so_far()
    });
    assert_eq!(best.unwrap().options().len(), 40);
}

#[test]
fn a_spec_reads_only_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("own")).unwrap();
    write("secret.txt", "x");
    write("own/name.txt", "<b>");
    write(
        "own/a.exa",
        "param file = \"name.txt\"\nlet unused = 1\nitems { primary a }\noptions { pick[read(file)]: a }",
    );
    let input = Input::file(folder.path().join("own/a.exa"));

    let problem = input.clone().read().unwrap();
    assert_eq!(problem.options(), ["pick[\"<b>\"]"]);
    assert_eq!(problem.warnings()[0].code, "unused");
    assert!(problem.solve().unwrap().unwrap().to_svg().unwrap().contains("&lt;b&gt;"));
    let code = |input: Input| match input.read() {
        Err(Error::Invalid(messages)) => messages[0].code,
        other => panic!("{other:?}"),
    };
    assert_eq!(code(input.clone().param("file", "../secret.txt")), "forbidden-path");
    assert_eq!(code(input.clone().param("no", 1)), "bad-param");
    assert_eq!(code(input.cover()), "usage");
    assert!(matches!(
        Input::file("missing.dlx").read(),
        Err(Error::Io { kind: std::io::ErrorKind::NotFound, .. })
    ));
}

#[test]
fn a_cover_takes_the_fewest_rows() {
    let problem =
        Input::bytes(Format::Csv, b"a,b,c\n1,1,0\n0,1,1\n1,0,0\n").cover().read().unwrap();
    assert_eq!(
        (problem.solve().unwrap().unwrap().cost(), problem.count().unwrap().to_u64()),
        (2, Some(2))
    );
}

/// Private fields decide these, and programs depend on them.
const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    is_shared::<(Problem, Builder<u8, u8>, Input, Cancel, Error, exacta::Count)>();
    is_shared::<(exacta::Solver<u8, u8>, exacta::Solution<u8>)>();
    const fn is_sent<T: Send>() {}
    is_sent::<exacta::Solutions<u8>>();
};
