//! Uses the library on one thread, as a program with its own items would.
//!
//! Standard input has problems in Knuth's format without colours, with an empty line after each. It
//! is all read before any is built. With `list` it reaches every solution and looks at its options,
//! with `first` one for each problem, and with `count` it counts. It prints the total.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;

struct Rows {
    primary: u32,
    items: u32,
    options: Vec<Vec<u32>>,
}

fn parse(text: &str) -> Rows {
    let mut lines =
        text.lines().filter(|line| !line.starts_with('|')).map(str::split_ascii_whitespace);
    let names = Vec::from_iter(lines.next().into_iter().flatten());
    let primary = names.iter().take_while(|name| **name != "|").count() as u32;
    let numbers: HashMap<&str, u32> =
        names.into_iter().filter(|name| *name != "|").zip(0..).collect();
    let options = lines.map(|line| line.map(|name| numbers[name]).collect()).collect();
    Rows { primary, items: numbers.len() as u32, options }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mode = std::env::args().nth(1).ok_or("say `list`, `first` or `count`")?;
    let text = std::io::read_to_string(std::io::stdin())?;
    let problems = Vec::from_iter(text.split_terminator("\n\n").map(parse));
    let start = std::time::Instant::now();
    eprintln!("{} solutions", solve_all(&problems, &mode)?);
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}

/// Apart, so that a profile shows it without the reading.
#[inline(never)]
fn solve_all(problems: &[Rows], mode: &str) -> Result<u64, Box<dyn Error>> {
    let mut total = 0;
    for rows in problems {
        let mut builder = exacta::Builder::<u32, usize>::new();
        builder.primary(0..rows.primary).secondary(rows.primary..rows.items);
        rows.options.iter().enumerate().for_each(|(index, items)| _ = builder.option(index, items));
        let problem = builder.build()?;
        let solver = problem.solver().threads(1);
        if mode == "count" {
            total += solver.count()?.to_u64().ok_or("too many")?;
            continue;
        }
        for solution in solver.at_most(if mode == "first" { 1 } else { u64::MAX }).solutions() {
            black_box(solution?.options().sum::<usize>());
            total += 1;
        }
    }
    Ok(total)
}
