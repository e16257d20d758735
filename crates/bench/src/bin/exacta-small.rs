//! Writes 10,000 small, seeded problems of one kind, for `exacta-library` and its peers.

use std::io::{self, BufWriter, Write};

use fastrand::Rng;

const PROBLEMS: usize = 10_000;

/// The numbers of primary and of all items, and the options.
type Rows = (usize, usize, Vec<Vec<usize>>);

/// A random partition of the items among as many other sets, so that there is a solution.
fn sets(rng: &mut Rng) -> Rows {
    let mut items = Vec::from_iter(0..24);
    rng.shuffle(&mut items);
    let mut options = Vec::from_iter(items.chunks(3).map(<[_]>::to_vec));
    options.extend((0..40).map(|_| rng.choose_multiple(0..24, 3)));
    rng.shuffle(&mut options);
    (24, 24, options)
}

/// Eight queens on a board with holes.
fn queens(rng: &mut Rng) -> Rows {
    let option = |square: usize| {
        vec![square / 8, 8 + square % 8, 16 + square / 8 + square % 8, 38 + square / 8 - square % 8]
    };
    (16, 46, (0..64).filter(|_| rng.u8(..16) > 0).map(option).collect())
}

/// A third of the cells of a full grid are given.
fn sudoku(rng: &mut Rng) -> Rows {
    let mut options = Vec::new();
    for (cell, r, c) in (0..81).map(|cell| (cell, cell / 9, cell % 9)) {
        let given = (rng.u8(..3) == 0).then_some((3 * r + r / 3 + c) % 9);
        let digits = (0..9).filter(|&digit| given.is_none_or(|given| given == digit));
        options.extend(digits.map(|d| {
            vec![cell, 81 + 9 * r + d, 162 + 9 * c + d, 243 + 9 * (r / 3 * 3 + c / 3) + d]
        }));
    }
    (324, 324, options)
}

fn main() -> io::Result<()> {
    let make = match std::env::args().nth(1).as_deref() {
        Some("sets") => sets,
        Some("queens") => queens,
        Some("sudoku") => sudoku,
        _ => return Err(io::Error::other("say `sets`, `queens` or `sudoku`")),
    };
    let (mut rng, mut out) = (Rng::with_seed(1), BufWriter::new(io::stdout()));
    let words = |items: &mut dyn Iterator<Item = usize>| {
        Vec::from_iter(items.map(|item| item.to_string())).join(" ")
    };
    for _ in 0..PROBLEMS {
        let (primary, items, options) = make(&mut rng);
        writeln!(out, "{} | {}", words(&mut (0..primary)), words(&mut (primary..items)))?;
        options
            .into_iter()
            .try_for_each(|option| writeln!(out, "{}", words(&mut option.into_iter())))?;
        writeln!(out)?;
    }
    out.flush()
}
