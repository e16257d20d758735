//! A run that is stopped never looks finished.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::shell::Shell;

const DOMINOES: &str = "let board = rect(20, 20)
    items { primary cell[board] }
    options { for spot in placements(rect(1, 2), board) { cell[spot] } }";

fn spawn(shell: &Shell, line: &str) -> Child {
    shell.write("dominoes.exa", DOMINOES);
    let mut command = shell.command(&format!("exec {line}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Each line is a whole tiling, and standard error gives their number.
fn assert_whole(stdout: &str, stderr: &str) {
    assert!(stdout.ends_with('\n') && stdout.lines().all(|line| line.split(' ').count() == 200));
    assert!(stderr.contains(&format!("at least {} solution", stdout.lines().count())), "{stderr}");
}

#[test]
fn ctrl_c_leaves_whole_solutions() {
    let shell = Shell::new();
    let mut child = spawn(&shell, "exacta solve dominoes.exa --all --format indexes");
    let (mut reader, mut stdout) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    reader.read_line(&mut stdout).unwrap();
    shell.output(&format!("kill -INT {}", child.id()));
    reader.read_to_string(&mut stdout).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_whole(&stdout, &String::from_utf8(output.stderr).unwrap());
}

#[test]
fn the_time_limit_stops_a_search() {
    let shell = Shell::new();
    shell.write("dominoes.exa", DOMINOES);
    let listed = shell.run("exacta solve dominoes.exa --all --format indexes --time-limit 500ms");
    assert_eq!(listed.status, 3);
    assert_whole(&listed.stdout, &listed.stderr);
    let counted = shell.run("exacta count dominoes.exa --enumerate --time-limit 500ms");
    assert_eq!((counted.status, &*counted.stdout), (3, ""));
    assert!(counted.stderr.contains("at least"), "{}", counted.stderr);
}

#[test]
fn a_stopped_search_for_the_best_gives_its_solution_and_its_bound() {
    let shell = Shell::new();
    let spec = "let n = 30
        items { primary square[1..n, 1..n] at least 1 }
        options { for r in 1..n, c in 1..n {
            [square[a, b] for a in 1..n, b in 1..n if a == r or b == c or abs(a - r) == abs(b - c)] cost 1
        } }
        minimize cost";
    shell.write("queens.exa", spec);
    let solved = shell.run("exacta solve queens.exa --format indexes --time-limit 3s");
    let best = format!(
        "nothing is proven best: the best so far costs {}, and none costs less than",
        solved.stdout.split(' ').count()
    );
    assert!(solved.status == 3 && solved.stderr.contains(&best), "{}", solved.stderr);
    let counted = shell.run("exacta count queens.exa --time-limit 1s");
    assert_eq!((counted.status, &*counted.stdout), (3, ""));
}

#[test]
fn limits_hold_while_compiling() {
    for (flag, named) in [
        ("--time-limit 50ms", "time limit of 50ms"),
        ("--memory-limit 60M", "memory limit of 60 MB"),
    ] {
        let outcome = Shell::new().run(&format!("exacta check specs/queens.exa -D n=4000 {flag}"));
        assert_eq!((outcome.status, &*outcome.stdout), (3, ""));
        assert!(outcome.stderr.contains(named), "{}", outcome.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let shell = Shell::new();
    shell.write("sizes", format!("{}40\n", "4\n".repeat(100_000)));
    let commands = [
        "solve dominoes.exa --all",
        "compile specs/queens.exa -D n=300 --to dlx",
        "count specs/queens.exa --each n=sizes",
    ];
    for command in commands {
        let mut child = spawn(&shell, &format!("exacta {command}"));
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{command}");
    }
}

#[test]
fn a_batch_answers_each_line_before_it_waits_for_the_next() {
    let shell = Shell::new();
    let mut child = spawn(&shell, "exacta count specs/queens.exa --each n=-");
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (size, count) in [("10\n", "724"), ("6\r\n\n", "4"), ("5\n", "10")] {
        input.write_all(size.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), count);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_batch_prints_the_same_with_any_number_of_threads() {
    let shell = Shell::new();
    let sizes: String = (0..3000)
        .map(|line| if line % 97 == 0 { "x\n".into() } else { format!("{}\n", 1 + line * 7 % 9) })
        .collect();
    shell.write("sizes", sizes);
    let run = |threads| {
        shell.run(&format!(
            "exacta solve specs/queens.exa --each n=sizes --format text --threads {threads}"
        ))
    };
    let one = run(1);
    assert_eq!((one.status, one.stdout.split("\n\n").count()), (2, 3000));
    assert!(run(2) == one && run(7) == one && run(64) == one);
}
