//! Seeded one-token slips in the gallery: none may crash, and a refusal should point at its line.

use std::fs;
use std::ops::Range;

use fastrand::Rng;
use serde_json::Value;

use crate::shell::{Shell, files_in};

const SLIPS: u64 = 200;

/// The words, numbers, texts and signs outside comments.
fn tokens(spec: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = spec[start..].chars().next() {
        let rest = &spec[start..];
        let length = match first {
            '#' => rest.find('\n').unwrap(),
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"").unwrap() + 6,
            '"' => rest[1..].find(['"', '\n']).unwrap() + 2,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap(),
            _ if ["..", "==", "!=", "<=", ">=", "**"].iter().any(|sign| rest.starts_with(sign)) => {
                2
            }
            _ => first.len_utf8(),
        };
        if first != '#' && !first.is_whitespace() {
            tokens.push(start..start + length);
        }
        start += length;
    }
    tokens
}

/// The spec with a token dropped, doubled, swapped with the next or misspelt, and the lines of that.
fn slip(spec: &str, rng: &mut Rng) -> (String, Range<usize>) {
    let tokens = tokens(spec);
    loop {
        let index = rng.usize(..tokens.len() - 1);
        let (token, next) = (tokens[index].clone(), tokens[index + 1].clone());
        let text = &spec[token.clone()];
        let (replaced, new) = match rng.u8(..4) {
            0 => (token, String::new()),
            1 => (token, format!("{text} {text}")),
            2 => (
                token.start..next.end,
                format!("{} {} {text}", &spec[next.clone()], &spec[token.end..next.start]),
            ),
            _ if text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                let mut letters = text.to_owned();
                letters.replace_range(rng.usize(..text.len())..text.len(), "");
                let rest = &text[letters.len() + 1..];
                (token, format!("{letters}{}{rest}", if rng.bool() { "" } else { "q" }))
            }
            _ => continue,
        };
        let line = spec[..replaced.start].split('\n').count();
        let lines = line..line + new.split('\n').count();
        return (format!("{}{new}{}", &spec[..replaced.start], &spec[replaced.end..]), lines);
    }
}

#[test]
fn refusals_point_at_the_slip() {
    let shell = Shell::new();
    shell.output("cp -R specs/. gallery");
    let specs = files_in("specs", "exa");
    let first_seed = std::env::var("SLIP_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut refused, mut missed) = (0, 0);
    for seed in first_seed..first_seed + SLIPS {
        let rng = &mut Rng::with_seed(seed);
        let (spec, lines) = slip(&fs::read_to_string(rng.choice(&specs).unwrap()).unwrap(), rng);
        shell.write("gallery/slip.exa", &spec);
        let outcome =
            shell.run("exacta solve gallery/slip.exa --message-format json --time-limit 20s");
        assert!(matches!(outcome.status, 0..=2), "seed {seed} ends with {outcome:?}\n{spec}");
        if outcome.status == 2 {
            let messages =
                outcome.stderr.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            let labels: Vec<Value> = messages
                .flat_map(|message| message["labels"].as_array().unwrap().clone())
                .collect();
            let is_hit = |label: &Value| {
                label["file"] == "gallery/slip.exa"
                    && lines.contains(&(label["line"].as_u64().unwrap() as usize))
            };
            let hit = labels.iter().any(is_hit);
            refused += 1;
            missed += usize::from(!hit);
            let message = shell.run("exacta solve gallery/slip.exa").stderr;
            println!(
                "seed {seed}, {}: {}\n{message}",
                if hit { "hit" } else { "MISSED" },
                spec.lines().nth(lines.start - 1).unwrap()
            );
        }
    }
    println!("{refused} of {SLIPS} slips are refused, and {missed} of those point elsewhere");
    assert!(refused > 150 && 20 * missed <= refused);
}
