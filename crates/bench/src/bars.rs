//! How often the true count lies within the error bars of `exacta estimate`.

use std::collections::BTreeSet;

use crate::cases::{Answer, Case, Suite};
use crate::process::{Lab, Problem};

/// Takes every matrix whose count is known. Short cuts are off, or most answers would be exact.
pub fn run(lab: &Lab) -> Result<(), Problem> {
    let suites = crate::cases::all();
    println!("| case | count | low | estimate | high | within |\n|---|--:|--:|--:|--:|---|");
    let (mut seen, mut within, mut with_bars, mut without) = (BTreeSet::new(), 0, 0, 0);
    for (suite, case) in suites
        .iter()
        .filter(|suite| !matches!(suite.answer, Answer::Optimum))
        .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
    {
        let Some(count) = case
            .count()
            .and_then(|count| count.parse::<f64>().ok())
            .filter(|_| seen.insert(&case.name))
        else {
            continue;
        };
        let Some(answer) = estimate(lab, suite, case).filter(|answer| answer["exact"] == false)
        else {
            continue;
        };
        let [Some(low), Some(mean), high] =
            ["low", "mean", "high"].map(|key| answer["solutions"][key].as_f64())
        else {
            println!("| {} | {count:.2e} | | none met | | |", case.name);
            without += 1;
            continue;
        };
        let high = high.unwrap_or(f64::INFINITY);
        let holds = (low * (1.0 - 1e-9)..=high * (1.0 + 1e-9)).contains(&count);
        (within, with_bars) = (within + usize::from(holds), with_bars + 1);
        println!(
            "| {} | {count:.2e} | {low:.2e} | {mean:.2e} | {high:.2e} | {} |",
            case.name,
            if holds { "yes" } else { "no" }
        );
    }
    println!(
        "\nWithin the bars: {within} of {with_bars}. No solution met, and no bars: {without}."
    );
    Ok(())
}

fn estimate(lab: &Lab, suite: &Suite, case: &Case) -> Option<serde_json::Value> {
    let input = lab.input(&Suite { convert: None, ..suite.clone() }, case).ok()?;
    let output = lab
        .command("exacta estimate {input} --enumerate --format json", &input)
        .ok()?
        .output()
        .ok()?;
    serde_json::from_slice(&output.stdout).ok()
}
