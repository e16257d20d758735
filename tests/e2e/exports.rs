//! The `cnf` and `lp` files of seeded specs, read back here, have the solutions of the spec.

use std::collections::{BTreeSet, HashMap};

use std::sync::Arc;

use exacta::engine::{NoFiles, Params, Puzzle, Source, write};
use fastrand::Rng;

const OPTIONS: usize = 7;

fn spec(rng: &mut Rng) -> String {
    let low = rng.u32(0..6);
    let mut text = format!(
        "items {{ primary a at least {}; primary b at least {low} at most {}; primary c at most 1; secondary s }}\noptions {{\n",
        rng.u32(0..3),
        low + rng.u32(0..4)
    );
    for option in 1..=OPTIONS {
        let mut entries = vec![format!("{} * {}", ["a", "b"][rng.usize(0..2)], rng.u32(1..4))];
        entries.extend(
            rng.choice(["", "", "", "c", "s", "s = 1", "s = 1", "s = 2"])
                .filter(|entry| !entry.is_empty())
                .map(String::from),
        );
        text += &format!("o[{option}]: {}\n", entries.join(", "));
    }
    text + "}\n" + ["", "", "require o[1]", "forbid o[2]"][rng.usize(0..4)]
}

/// Whether these options have a model. Unit propagation must settle every other variable.
fn has_model(clauses: &[Vec<i32>], variables: usize, options: &[u32]) -> bool {
    let literal =
        |option: u32| if options.contains(&option) { 1 } else { -1 } * (option as i32 + 1);
    let mut known: BTreeSet<i32> = (0..OPTIONS as u32).map(literal).collect();
    loop {
        let unsatisfied =
            clauses.iter().filter(|clause| !clause.iter().any(|literal| known.contains(literal)));
        let open = unsatisfied.map(|clause| {
            Vec::from_iter(clause.iter().copied().filter(|literal| !known.contains(&-literal)))
        });
        match open.min_by_key(Vec::len).as_deref() {
            Some([]) => return false,
            Some(&[only]) => _ = known.insert(only),
            _ => break,
        }
    }
    assert_eq!(known.len(), variables, "the options define every variable");
    true
}

fn cnf_solutions(text: &str) -> Vec<Vec<u32>> {
    let numbers = |line: &str| {
        Vec::from_iter(
            line.split(' ')
                .filter_map(|word| word.parse::<i32>().ok())
                .filter(|&number| number != 0),
        )
    };
    let header = text.lines().find(|line| line.starts_with("p cnf")).unwrap();
    let clauses: Vec<Vec<i32>> =
        text.lines().filter(|line| !line.starts_with(['c', 'p'])).map(numbers).collect();
    assert!(header.ends_with(&format!(" {}", clauses.len())));
    let subsets = (0..1u32 << OPTIONS)
        .map(|set| Vec::from_iter((0..OPTIONS as u32).filter(|option| set >> option & 1 == 1)));
    subsets.filter(|options| has_model(&clauses, numbers(header)[0] as usize, options)).collect()
}

fn lp_solutions(text: &str) -> Vec<Vec<u32>> {
    let text = text.replace("\n  ", " ");
    let (rows, binaries) =
        text.split_once("Subject To\n").unwrap().1.split_once("Binary\n").unwrap();
    let bits: HashMap<&str, usize> =
        binaries.split_whitespace().filter(|word| *word != "End").zip(0..).collect();
    let holds = |row: &str, set: u32| {
        let words: Vec<&str> = row.split_whitespace().skip(1).collect();
        let [terms @ .., relation, bound] = &words[..] else { panic!("{row}") };
        let (mut sum, mut factor) = (0, 1);
        for &word in terms {
            match (word, word.parse::<i64>()) {
                ("+", _) => {}
                ("-", _) => factor = -1,
                (_, Ok(number)) => factor *= number,
                _ => sum += std::mem::replace(&mut factor, 1) * i64::from(set >> bits[word] & 1),
            }
        }
        let bound: i64 = bound.parse().unwrap();
        sum == bound || *relation == if sum < bound { "<=" } else { ">=" }
    };
    let feasible = (0..1u32 << bits.len()).filter(|&set| {
        rows.lines().filter(|row| !row.starts_with('\\')).all(|row| holds(row, set))
    });
    let options = |set: u32| {
        (0..OPTIONS as u32)
            .filter(|option| {
                bits.get(&*format!("x{}", option + 1)).is_some_and(|bit| set >> bit & 1 == 1)
            })
            .collect()
    };
    feasible.map(options).collect()
}

#[test]
fn cnf_and_lp_have_the_same_solutions_one_for_one() {
    let mut total = 0;
    for seed in 0..150 {
        let text = spec(&mut Rng::with_seed(seed));
        let puzzle =
            Puzzle::from_spec(Source::new("spec", &text), Arc::new(NoFiles), &Params::default())
                .unwrap();
        let problem = exacta::Input::spec(&text).read().unwrap();
        let indexes =
            |solution: exacta::Solution<_>| solution.indexes().map(|index| index as u32).collect();
        let mut expected: Vec<Vec<u32>> =
            problem.solutions().map(|solution| indexes(solution.unwrap())).collect();
        expected.sort();
        total += expected.len();
        let (mut cnf, mut lp) = (Vec::new(), Vec::new());
        puzzle
            .export(|named| write::cnf(named, &mut cnf).and_then(|()| write::lp(named, &mut lp)))
            .unwrap()
            .unwrap();
        for mut found in [
            cnf_solutions(str::from_utf8(&cnf).unwrap()),
            lp_solutions(str::from_utf8(&lp).unwrap()),
        ] {
            found.sort();
            assert_eq!(found, expected, "{text}");
        }
    }
    assert!(total > 1000, "only {total} solutions were compared");
}
