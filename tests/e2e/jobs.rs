//! `split`, `work` and `merge`.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use crate::checkpoints::DOMINATION;
use crate::shell::{Shell, repository};

fn work(jobs: usize) -> String {
    format!("for job in $(seq {jobs}); do exacta work d $job || exit; done")
}

#[test]
fn merge_prints_what_one_run_would() {
    let shell = Shell::new();
    shell.write("cover.exa", DOMINATION);
    // Too many classes wait to be saved, and every cover fails the check.
    shell.write("wide.exa", "let n = 4500
        items { primary a[1..n], h; secondary s[1..2], t[1..n] }
        options { for i in 1..n { x[i]: a[i] cost 1 }; for i in n - 5..n { y[i]: a[i], t[i] cost 1 }; for i in 1..2 { hid[i]: h, s[i] } }
        distinct x, y
        minimize cost");
    shell.write("none.exa", "items { primary a }; options { x[1]: a }; check len(chosen(x)) == 2");
    let cases = [
        "wide.exa",
        "none.exa",
        "specs/queens.exa -D n=14",
        "specs/queens.exa -D n=13 --enumerate",
        "specs/queens.exa -D n=14 --up-to-symmetry",
        "specs/steiner.exa -D n=9 --up-to-symmetry",
        "specs/dominoes.exa",
        "specs/slitherlink.exa",
        "specs/mutilated.exa",
        "specs/facilities.exa",
    ];
    for case in cases {
        shell.output(&format!("rm -rf d; exacta split {case} --jobs 5 --out d; {}", work(5)));
        let (merged, whole) =
            (shell.run("exacta merge d"), shell.run(&format!("exacta count {case}")));
        assert_eq!((merged.status, &merged.stdout), (0, &whole.stdout), "{case}");
        assert_eq!(merged.stderr.lines().next(), whole.stderr.lines().next(), "{case}");
    }
    shell.output(&format!("rm -r d; exacta split cover.exa --solve --jobs 5 --out d; {}", work(5)));
    let best = shell.run("exacta merge d --format indexes");
    assert_eq!(
        (best.stdout.split(' ').count(), &*best.stderr),
        (5, "the best total cost is 5, proven\n")
    );
}

#[test]
fn the_folder_needs_nothing_else() {
    let shell = Shell::new();
    shell.write("own/lib.exa", "let n = int(read(\"n.txt\"))");
    shell.write("own/n.txt", "6");
    shell.write("own/late.txt", "2");
    shell.write("value.txt", "1");
    shell.write(
        "own/main.exa",
        "use \"lib.exa\"
        param least = 0
        items { primary row[1..n], column[1..n] }
        options { for r in 1..n, c in 1..n { rook[r, c]: row[r], column[c] } }
        for (r, c) in chosen(rook) { check r != least or c > int(read(\"late.txt\")) }",
    );
    shell.output("exacta split own/main.exa -D least=@value.txt --jobs 3 --out first; rm -r own value.txt; mv first d");
    // Four places for the first rook, and 5! for the others.
    assert_eq!(shell.output(&format!("{}; exacta merge d", work(3))), "480\n");
}

#[test]
fn jobs_survive_kills_and_twins() {
    let (shell, mut rng) = (Shell::new(), Rng::with_seed(1));
    shell.output("exacta split specs/queens.exa -D n=15 --up-to-symmetry --jobs 2 --out d");
    for _ in 0..8 {
        let line = format!("exec exacta work d {} --checkpoint-every 2ms", rng.usize(1..3));
        let twins = [(); 2].map(|()| shell.command(&line).stderr(Stdio::null()).spawn().unwrap());
        for mut twin in twins {
            sleep(Duration::from_millis(rng.u64(..60)));
            assert_ne!(twin.kill().and_then(|()| twin.wait()).unwrap().code(), Some(2));
        }
    }
    assert_eq!(
        shell.output(&format!("({0}) & ({0}) && wait $! && exacta merge d", work(2))),
        "285053\n"
    );
}

#[test]
fn merge_names_every_result_that_is_missing_or_foreign() {
    let shell = Shell::new();
    shell.output(&format!(
        "exacta split specs/queens.exa -D n=9 --jobs 9 --out d; {}; mv d other",
        work(9)
    ));
    shell.output(&format!("exacta split specs/queens.exa --jobs 9 --out d; {}", work(9)));
    shell.output("cd d/results; rm 2 3 4 9; cp 1 5; cp 1 10; cp ../../other/results/6 6; sed -i.old s/done/dome/ 7; echo > 8");
    let merged = shell.run("exacta merge d");
    assert_eq!((merged.status, &*merged.stdout), (2, ""));
    for named in [
        "no result: 2-4,9",
        "5 belongs to `job 1 of 9",
        "6 belongs to",
        "7 is damaged",
        "8 is not",
        "10 is of no job",
    ] {
        assert!(merged.stderr.contains(named), "{named}: {}", merged.stderr);
    }
    let files = "cat d/results/* d/jobs/*";
    let before = shell.output(files);
    assert_eq!(shell.run("exacta split specs/queens.exa --jobs 2 --out d").status, 2);
    assert_eq!((shell.run("exacta work d 6").status, shell.output(files)), (2, before));
}

/// Each has jobs that are done or under way. The counts are in OEIS A002562, A030129 and A002564.
#[test]
fn stored_splits_finish() {
    let shell = Shell::new();
    for (name, expected) in [("classes-1", "285053\n"), ("orbits-1", "2\n"), ("optima-1", "8\n")] {
        let stored = repository().join("tests/stored").join(name);
        shell.output(&format!("rm -rf d; cp -r '{}' d; {}", stored.display(), work(3)));
        assert_eq!(shell.output("exacta merge d"), expected, "{name}");
    }
}
