//! Times Exacta and its peers as whole processes, side by side, on the cases of `cases.toml`.

mod bars;
mod cases;
mod editor;
mod jobs;
mod process;
mod terminal;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::cases::{Answer, Case, Suite};
use crate::process::{Lab, Measurement, Places, Problem};

/// The sides take turns until they have run this long or this often. The best time counts.
const ENOUGH_TIME: Duration = Duration::from_secs(3);
const MOST_ROUNDS: usize = 100;

/// The suites that are not a race against a peer.
const STUDIES: [(&str, Study); 5] = [
    ("editor", editor::run),
    ("estimate", bars::run),
    ("jobs", jobs::run),
    ("time-left", terminal::time_left),
    ("watching", terminal::cost),
];

type Study = fn(&Lab) -> Result<(), Problem>;

#[derive(Parser)]
struct Args {
    /// The suites to run [default: all]
    suites: Vec<String>,
    /// Only the cases whose name has this in it
    #[arg(long, default_value = "")]
    only: String,
    #[command(flatten)]
    places: Places,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let suites = cases::all();
    let names = Vec::from_iter(
        suites.iter().map(|suite| &*suite.name).chain(STUDIES.map(|(name, _)| name)),
    );
    if let Some(unknown) = args.suites.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no suite `{unknown}`; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let lab = Lab::new(args.places);
    let is_wanted =
        |name: &str| args.suites.is_empty() || args.suites.iter().any(|other| other == name);
    let wanted = suites.iter().filter(|suite| is_wanted(&suite.name));
    let mut failures: usize = wanted.map(|suite| run(&lab, suite, &args.only)).sum();
    for (name, study) in STUDIES.into_iter().filter(|(name, _)| is_wanted(name)) {
        println!("\n## {name}\n");
        match study(&lab) {
            Ok(()) => {}
            Err(Problem::Missing(what)) => println!("The rest is skipped: {what}."),
            Err(Problem::Failed(why)) => {
                println!("FAILED: {why}.");
                failures += 1;
            }
        }
    }
    ExitCode::from(u8::from(failures > 0))
}

/// Prints the suite's tables, and gives the number of rows that failed.
fn run(lab: &Lab, suite: &Suite, only: &str) -> usize {
    let cases = suite.cases.iter().filter(|case| case.name.contains(only));
    let outcomes: Vec<_> = cases.map(|case| (case, compare(lab, suite, case))).collect();
    let headings = [&suite.name].into_iter().chain(suite.also.as_ref().map(|[heading, _]| heading));
    headings.enumerate().map(|(side, heading)| table(suite, heading, side, &outcomes)).sum()
}

/// Our best measurement of each command line, and that of the fastest peer.
type Comparison = Result<(Vec<Measurement>, Option<(String, Measurement)>), Problem>;

fn table(suite: &Suite, heading: &str, side: usize, outcomes: &[(&Case, Comparison)]) -> usize {
    println!(
        "\n## {heading}\n\n| case | Exacta | peer | its time | ratio | Exacta MB | peer MB |\n|---|--:|---|--:|--:|--:|--:|"
    );
    let (mut ratios, mut failures) = (Vec::new(), 0);
    for (case, outcome) in outcomes {
        match outcome.as_ref().map(|(ours, peer)| (&ours[side], peer)) {
            Ok((ours, None)) => {
                println!("| {} | {} | | | | {} | |", case.name, shown(ours.time), ours.megabytes)
            }
            Ok((ours, Some((name, peer)))) => {
                let ratio =
                    peer.time.max(suite.floor()).div_duration_f64(ours.time.max(suite.floor()));
                let (time, its_time) = (shown(ours.time), shown(peer.time));
                println!(
                    "| {} | {time} | {name} | {its_time} | {ratio:.2} | {} | {} |",
                    case.name, ours.megabytes, peer.megabytes
                );
                ratios.push(ratio);
            }
            Err(Problem::Missing(what)) => println!("| {} | skipped: {what} |", case.name),
            Err(Problem::Failed(why)) => {
                println!("| {} | FAILED: {why} |", case.name);
                failures += 1;
            }
        }
    }
    if let Some(lowest) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!(
            "\nGeometric mean {mean:.2}, lowest {lowest:.2}, over {} of {} cases.",
            ratios.len(),
            suite.cases.len()
        );
    }
    failures
}

fn compare(lab: &Lab, suite: &Suite, case: &Case) -> Comparison {
    let input = lab.input(suite, case)?;
    let mut sides = vec![case.ours.as_ref().unwrap_or(&suite.ours).clone()];
    sides.extend(suite.also.as_ref().map(|[_, line]| line.clone()));
    let own = sides.len();
    for peer in case.peers.as_ref().unwrap_or(&suite.peers) {
        let peer = peer.replace("{name}", &case.name);
        match lab.command(&peer, &input) {
            Err(Problem::Missing(what)) => eprintln!("{}: {what}", case.name),
            _ => sides.push(peer),
        }
    }
    let mut best: Vec<Measurement> = Vec::new();
    let mut spent = Duration::ZERO;
    for round in 0..MOST_ROUNDS {
        for (side, line) in sides.iter().enumerate() {
            let measured = lab.measure(line, &input, (round == 0).then_some(suite.answer))?;
            spent += measured.time;
            match best.get_mut(side) {
                Some(best) => best.time = best.time.min(measured.time),
                None => best.push(measured),
            }
        }
        if spent > ENOUGH_TIME {
            break;
        }
    }
    let known = case.count().filter(|_| !matches!(suite.answer, Answer::Nothing));
    let expected = known.unwrap_or(best[0].answer.clone());
    let wrapped = expected
        .bytes()
        .fold(0u64, |low, digit| low.wrapping_mul(10).wrapping_add(u64::from(digit & 15)))
        .to_string();
    let may_wrap =
        |line: &str| matches!(suite.answer, Answer::Wrapped) && !line.starts_with("exacta");
    if let Some((line, wrong)) = sides.iter().zip(&best).find(|(line, measured)| {
        measured.answer != *if may_wrap(line) { &wrapped } else { &expected }
    }) {
        return Err(Problem::Failed(format!(
            "`{line}` answers {}, and not {expected}",
            wrong.answer
        )));
    }
    let name = |line: &str| {
        line.split(' ')
            .take_while(|word| !word.starts_with(['<', '{']) && !word.contains('/'))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let peers = sides[own..].iter().map(|line| name(line)).zip(best.split_off(own));
    Ok((best, peers.min_by_key(|(_, peer)| peer.time)))
}

fn shown(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}
