//! What a run on a terminal shows and costs. util-linux's `script` provides the terminal.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::process::{Lab, Problem};

/// Knuth's files and flags with which one thread takes from 5 to about 60 seconds.
const LONG: [&str; 8] = [
    "Hwindmill-snakes.dlx --enumerate",
    "Ssudoku-transp.dlx --enumerate",
    "Vwordrect-4x5.dlx",
    "Xwordcross-8x8,3s,4s.dlx-sharp",
    "Eedgeexcesspentominoes7x7.dlx",
    "Pperfectpacking28.dlx",
    "Lqukt12-15-5-38.dlx",
    "Pprime-queen-attack.dlx",
];
const ROUNDS: usize = 5;

/// The seconds that it took, and each time left that it showed, with the moment.
fn watched(lab: &Lab, arguments: &str) -> Result<(f64, Vec<(f64, f64)>), Problem> {
    let inner = lab.command(&format!("exacta count --threads 1 {arguments}"), "")?;
    let words = [inner.get_program()]
        .into_iter()
        .chain(inner.get_args())
        .map(|word| word.to_string_lossy());
    let words: Vec<_> = words.collect();
    let line = shlex::try_join(words.iter().map(|word| &**word))
        .map_err(|error| Problem::Failed(error.to_string()))?;
    let start = Instant::now();
    let mut child = Command::new("script")
        .args(["-qec", &format!("stty cols 120; {line}"), "/dev/null"])
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let pieces =
        child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(b','));
    let shown = pieces.flatten().filter_map(|piece| {
        let text = String::from_utf8_lossy(&piece).into_owned();
        let left = text.strip_suffix(" left")?.rsplit_once("about ")?.1.replace(' ', "");
        Some((start.elapsed().as_secs_f64(), humantime::parse_duration(&left).ok()?.as_secs_f64()))
    });
    let shown = shown.collect();
    child
        .wait()?
        .success()
        .then(|| (start.elapsed().as_secs_f64(), shown))
        .ok_or_else(|| Problem::Failed(format!("`{line}` fails")))
}

pub fn time_left(lab: &Lab) -> Result<(), Problem> {
    println!("| case | left after a quarter | shown | ratio |\n|---|--:|--:|--:|");
    for case in LONG {
        let (whole, shown) = watched(lab, &format!("{{data}}/data/knuth/{case}"))?;
        let truth = 0.75 * whole;
        match shown.iter().find(|(moment, _)| (0.0..1.0).contains(&(moment - whole / 4.0))) {
            Some((_, left)) => {
                println!("| {case} | {truth:.0} s | {left:.0} s | {:.2} |", left / truth)
            }
            None => println!("| {case} | {truth:.0} s | none | |"),
        }
    }
    Ok(())
}

pub fn cost(lab: &Lab) -> Result<(), Problem> {
    println!("| case | `--quiet` | with progress and a checkpoint | ratio |\n|---|--:|--:|--:|");
    for (name, input) in [
        ("queens 17", "specs/queens.exa -D n=17"),
        ("Vwordrect-4x5", "{data}/data/knuth/Vwordrect-4x5.dlx"),
    ] {
        let (mut quiet, mut full) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            let scratch = tempfile::tempdir()?;
            quiet = quiet.min(watched(lab, &format!("{input} --quiet"))?.0);
            full = full.min(
                watched(lab, &format!("{input} --checkpoint {}/saved", scratch.path().display()))?
                    .0,
            );
        }
        println!("| {name} | {quiet:.2} s | {full:.2} s | {:.3} |", full / quiet);
    }
    Ok(())
}
