//! Each file of `tests/cases` is a series of inputs and commands. Its snapshot holds them together
//! with what the commands print.
//!
//! `--- name` starts a file and `$` a command. In a snapshot, `!` marks standard error.

use std::fmt::Write;
use std::fs;

use crate::shell::{Shell, files_in};

fn transcript(script: &str) -> String {
    let shell = Shell::new();
    let mut transcript = String::new();
    let mut lines = script.lines().peekable();
    while let Some(line) = lines.next() {
        writeln!(transcript, "{line}").unwrap();
        if let Some(name) = line.strip_prefix("--- ") {
            let content = std::iter::from_fn(|| {
                lines.next_if(|line| !line.starts_with("--- ") && !line.starts_with("$ "))
            });
            let content: String = content.flat_map(|line| [line, "\n"]).collect();
            shell.write(name, &content);
            transcript += &content;
        } else if let Some(command) = line.strip_prefix("$ ") {
            let outcome = shell.run(command);
            transcript += &outcome.stdout;
            outcome.stderr.trim_end().lines().for_each(|line| {
                writeln!(transcript, "{}", format!("! {line}").trim_end()).unwrap()
            });
            if outcome.status != 0 {
                writeln!(transcript, "[status {}]", outcome.status).unwrap();
            }
        }
    }
    transcript
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            let script = include_str!(concat!("../cases/", stringify!($name), ".txt"));
            insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(transcript(script));
            });
        })*

        #[test]
        fn every_file_of_cases_is_run() {
            assert_eq!(files_in("tests/cases", "txt").len(), [$(stringify!($name)),*].len());
        }
    };
}

cases!(batches commands costs counting explain files limits matrices mistakes pictures reasons syntax tools warnings);

/// The specs in `tests/language` test the language with its own `assert`.
#[test]
fn language() {
    for spec in files_in("tests/language", "exa") {
        assert!(fs::read_to_string(&spec).unwrap().contains("assert "));
        let outcome = Shell::new().run(&format!("exacta count '{}'", spec.display()));
        assert_eq!((outcome.status, &*outcome.stdout), (0, "1\n"), "{}", outcome.stderr);
        assert_eq!(outcome.stderr, "");
    }
}

/// The sets of solutions that each engine finds, for items and options in Knuth's format.
#[test]
fn meaning() {
    let copies = format!("a b;{}b", "a;".repeat(70_000));
    let with_each_copy: Vec<String> = (1..=70_000).map(|copy| format!("{copy} 70001")).collect();
    let with_each_copy: Vec<&str> = with_each_copy.iter().map(String::as_str).collect();
    let cases: [(&str, &[&str]); 12] = [
        ("a b c; c; a b; a; b c", &["1 2", "3 4"]),
        ("", &[""]),
        ("a", &[]),
        ("a b | x; a x; b x; a; b", &["1 4", "2 3", "3 4"]),
        ("a | x y; a; a x; a y", &["1", "2", "3"]),
        ("2|a | x y; a; a x; a y", &["1 2", "1 3", "2 3"]),
        ("1:2|a | x y; a; a x; a y", &["1", "2", "3", "1 2", "1 3", "2 3"]),
        ("a | x; a; a x; x", &["1", "2"]),
        ("a 0:1|x; a; a x; x", &["1", "2", "1 3"]),
        ("a b; a; a; b", &["1 3", "2 3"]),
        ("a b c; a b; c; a b c", &["1 2", "3"]),
        (&copies, &with_each_copy),
    ];
    let shell = Shell::new();
    for (problem, expected) in cases {
        shell.write("case.dlx", problem.replace(';', "\n"));
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        for flags in ["", "--engine links", "--threads 1", "--threads 3"] {
            let outcome =
                shell.run(&format!("exacta solve case.dlx --all --format indexes {flags}"));
            let mut found: Vec<&str> = outcome.stdout.lines().collect();
            found.sort_unstable();
            assert!(found == expected, "{problem:.40} {flags}: {found:?}");
            assert_eq!(outcome.status, i32::from(expected.is_empty()));
            assert_eq!(
                shell.output(&format!("exacta count case.dlx {flags}")),
                format!("{}\n", expected.len())
            );
        }
    }
}

/// Choosing at random at each branch would give 1500, 750 and 750.
#[test]
fn draws_are_uniform() {
    let command = "exacta solve specs/dominoes.exa -D height=2 -D width=3 --random -n 3000 --seed 1 --format indexes | sort | uniq -c";
    let output = Shell::new().output(command);
    let times: Vec<u32> = output
        .lines()
        .map(|line| line.split_whitespace().next().unwrap().parse().unwrap())
        .collect();
    assert!(times.len() == 3 && times.iter().all(|times| (900..1100).contains(times)), "{output}");
}

#[test]
fn the_bars_of_an_estimate_hold_the_published_count_of_20_queens() {
    let output = Shell::new().output("exacta estimate specs/queens.exa -D n=20 --format json");
    let solutions = &serde_json::from_str::<serde_json::Value>(&output).unwrap()["solutions"];
    let [low, high] = ["low", "high"].map(|key| solutions[key].as_f64().unwrap());
    assert!((low..high).contains(&39_029_188_884.0) && high < 2.0 * low, "{output}");
}

#[test]
fn pieces_count_each_different_placement_once() {
    const L: &str = r##"shape("#.\n#.\n##")"##;
    const J: &str = r##"shape(".#\n.#\n##")"##;
    const SCREWS: &str = r#"[soma["A"], soma["B"]]"#;
    const DOMINO: &str = "[rect(1, 2)]";
    // The pieces, their bounds, the board, its cells' bounds, the moves and the count.
    let cases = [
        (DOMINO, "exactly 3", "rect(2, 3)", "", "", 3),
        ("[rect(1, 2) for _ in 1..3]", "", "rect(2, 3)", "", "", 18),
        ("[rect(2, 2)]", "", "rect(2, 2)", "", "", 1),
        (DOMINO, "at least 0", "rect(4, 4)", "", "", 36),
        (&format!("[{L}, {J}]"), "", "rect(2, 4)", "", "", 4),
        (&format!("[{L}, {J}]"), "", "rect(2, 4)", "", r#", moves = "rotate""#, 0),
        (SCREWS, "", "cuboid(2, 2, 2)", "", "", 0),
        (SCREWS, "", "cuboid(2, 2, 2)", "", r#", moves = "flip""#, 24),
        (SCREWS, "at most 2", "cuboid(2, 2, 2)", "", "", 12),
        (DOMINO, "", "rect(1, 4)", "at most 1", "", 3),
        (DOMINO, "", "rect(1, 4)", "", "", 0),
        (DOMINO, "at least 0", "rect(1, 200000)", "", "", 1),
    ];
    let shell = Shell::new();
    for (pieces, copies, board, covers, moves, count) in cases {
        let spec = format!(
            "let pieces = {pieces}\nlet board = {board}
             items {{ primary piece[1..len(pieces)] {copies}; primary cell[board] {covers} }}
             options {{ for (k, p) in enumerate(pieces), spot in placements(p, board{moves}) {{ piece[k], cell[spot] }} }}"
        );
        shell.write("case.exa", &spec);
        for engine in ["auto", "links"] {
            assert_eq!(
                shell.output(&format!("exacta count case.exa --engine {engine}")),
                format!("{count}\n"),
                "{spec}"
            );
        }
    }
}
