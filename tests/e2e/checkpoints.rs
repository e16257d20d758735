//! Runs that are killed and taken up again. `KILLS=50` makes the test a thorough one.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use crate::shell::{Outcome, Shell, repository};

pub const DOMINATION: &str = "let n = 10
    items { primary square[1..n, 1..n] at least 1 }
    options { for r in 1..n, c in 1..n {
        [square[a, b] for a in 1..n, b in 1..n if a == r or b == c or abs(a - r) == abs(b - c)] cost 1
    } }
    minimize cost";

/// Kills the command at random moments, and then lets it end.
fn killed_and_finished(shell: &Shell, line: &str, longest_life: u64) -> Outcome {
    let kills = std::env::var("KILLS").map_or(8, |kills| kills.parse().unwrap());
    let mut rng = Rng::with_seed(line.len() as u64);
    for _ in 0..kills {
        let line = format!(
            "exec {line} --checkpoint ck --checkpoint-every 3ms --threads {}",
            rng.usize(1..4)
        );
        let mut child =
            shell.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Until it has saved some task, each run would only start afresh.
        shell.output("for _ in $(seq 3000); do grep -qs 'without.:.[0-9]\\|with.:.[0-9]\\|lots.:..}' ck && exit; sleep 0.01; done; false");
        sleep(Duration::from_millis(rng.u64(..longest_life)));
        shell.run(&format!(
            "kill -{} {}",
            rng.choice(["KILL", "KILL", "TERM", "INT"]).unwrap(),
            child.id()
        ));
        assert_ne!(child.wait().unwrap().code(), Some(2));
    }
    shell.run(&format!("{line} --checkpoint ck"))
}

#[test]
fn a_count_survives() {
    let outcome = killed_and_finished(&Shell::new(), "exacta count specs/queens.exa -D n=15", 200);
    assert_eq!((outcome.status, &*outcome.stdout), (0, "2279184\n"));
}

#[test]
fn a_listing_has_each_solution_once() {
    let shell = Shell::new();
    let outcome = killed_and_finished(
        &shell,
        "exacta solve specs/queens.exa -D n=14 --all --format indexes --output out",
        150,
    );
    assert_eq!(
        (outcome.status, outcome.stderr.lines().last()),
        (0, Some("365596 solutions in all"))
    );
    let listed = shell.output("cat out");
    assert_eq!(
        (listed.lines().count(), BTreeSet::from_iter(listed.lines()).len()),
        (365_596, 365_596)
    );
    assert!(listed.lines().all(|line| line.split(' ').count() == 14));
}

/// Five queens are the fewest that dominate a board of 10 by 10.
#[test]
fn an_optimum_survives() {
    let shell = Shell::new();
    shell.write("queens.exa", DOMINATION);
    let outcome = killed_and_finished(&shell, "exacta solve queens.exa --format indexes", 200);
    assert_eq!(
        (outcome.stdout.split(' ').count(), &*outcome.stderr),
        (5, "the best total cost is 5, proven\n")
    );
}

#[test]
fn stored_checkpoints_resume() {
    let shell = Shell::new();
    shell.output(&format!("cp -r '{}'/* .", repository().join("tests/stored").display()));
    assert_eq!(shell.output("exacta count queens.exa --checkpoint count-1.ck"), "365596\n");
    let rest = shell
        .run("exacta solve queens.exa -D n=12 --all --format indexes --checkpoint listing-1.ck");
    assert!((1..14_200).contains(&rest.stdout.lines().count()));
    assert_eq!(rest.stderr, "earlier runs have shown 424 solutions\n14200 solutions in all\n");
    assert_eq!(
        shell.run("exacta solve domination.exa --checkpoint optimum-1.ck").stderr,
        "the best total cost is 5, proven\n"
    );
}

#[test]
fn what_is_not_this_runs_checkpoint_is_refused_and_left_alone() {
    let shell = Shell::new();
    shell.output("exacta count specs/queens.exa --checkpoint good; sed s/92/93/ good > edited; head -c 90 good > cut; : > empty");
    let cases = [
        ("count specs/queens.exa -D n=9", "good", "of another problem"),
        ("solve specs/queens.exa --all", "good", "of another command"),
        ("count specs/queens.exa", "edited", "damaged"),
        ("count specs/queens.exa", "cut", "damaged"),
        ("count specs/queens.exa", "empty", "not a checkpoint"),
    ];
    for (command, file, reason) in cases {
        let before = shell.output(&format!("cat {file}"));
        let outcome = shell.run(&format!("exacta {command} --checkpoint {file}"));
        assert!(
            outcome.status == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(reason),
            "{}",
            outcome.stderr
        );
        assert_eq!(shell.output(&format!("cat {file}")), before);
    }
}

#[test]
fn two_runs_cannot_share_one() {
    let (shell, line) = (Shell::new(), "exacta count specs/queens.exa -D n=30 --checkpoint ck");
    let mut first = shell.command(&format!("exec {line}")).stderr(Stdio::null()).spawn().unwrap();
    let second =
        shell.run(&format!("until [ -f ck ]; do sleep 0.01; done; {line} --time-limit 2s"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.status == 2 && second.stderr.contains("another run"), "{}", second.stderr);
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_failed_write_keeps_the_last_good_checkpoint() {
    let (shell, line) = (
        Shell::new(),
        "exacta count specs/queens.exa -D n=14 --enumerate --checkpoint ck --checkpoint-every 1ms",
    );
    let failed = shell.run(&format!("trap '' XFSZ; ulimit -f 1; {line}"));
    assert!(
        failed.status == 2 && failed.stderr.contains("cannot write the checkpoint"),
        "{}",
        failed.stderr
    );
    assert_eq!(shell.output(line), "365596\n");
}

#[test]
fn what_the_matrix_does_not_show_must_be_the_same_too() {
    let shell = Shell::new();
    let (rooks, check) = (
        "param least = 0
        items { primary row[1..4], column[1..4] }
        options { for r in 1..4, c in 1..4 { rook[r, c]: row[r], column[c] } }\n",
        "for (r, c) in chosen(rook) { check r + c > least + int(read(\"late.txt\")) }",
    );
    shell.write("late.txt", "1");
    shell.write("a.exa", format!("{rooks}{check}"));
    shell.write("b.exa", rooks);
    shell.output(
        "exacta count a.exa --checkpoint a; exacta count b.exa --up-to-symmetry --checkpoint b",
    );
    shell.write("b.exa", format!("{rooks}symmetry rook[r, c] -> rook[c, r]"));
    for line in [
        "exacta count b.exa --up-to-symmetry --checkpoint b",
        "exacta count a.exa --checkpoint a -D least=1",
        "echo 2 > late.txt; exacta count a.exa --checkpoint a",
    ] {
        let outcome = shell.run(line);
        assert!(outcome.status == 2 && outcome.stderr.contains("bad-checkpoint"), "{line}");
    }
}

#[test]
fn output_overwrites_neither_the_input_nor_the_checkpoint() {
    let shell = Shell::new();
    shell.output("cp specs/queens.exa q.exa");
    for flags in ["--output ./q.exa", "--output out --checkpoint ./out"] {
        assert_eq!(shell.run(&format!("exacta solve q.exa {flags}")).status, 2);
    }
    shell.output("cmp q.exa specs/queens.exa && test ! -e out");
}

#[test]
fn a_resumed_run_still_knows_that_the_check_is_the_reason() {
    let shell = Shell::new();
    shell.write("a.exa", "items { primary a }; options { x[1]: a }; check len(chosen(x)) == 2");
    for line in ["exacta count a.exa --checkpoint ck"; 2]
        .into_iter()
        .chain(["exacta split a.exa --jobs 1 --out d; exacta work d 1; exacta merge d"])
    {
        assert!(shell.run(line).stderr.contains("[failed-check]"), "{line}");
    }
}

#[test]
fn another_file_of_the_same_name_is_not_cut() {
    let (shell, line) =
        (Shell::new(), "exacta solve specs/queens.exa --all --checkpoint ck --output");
    shell.output(&format!("mkdir a b; {line} a/out; seq 99999 > b/out"));
    assert_eq!(shell.run(&format!("{line} b/out")).status, 2);
    shell.output("seq 99999 | cmp - b/out");
}
