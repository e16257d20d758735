//! Seeded problems, clues and settings.

use std::ops::Range;

use exacta_matrix::{Builder, Clue, Entry, Item, NO_COLOR, OptionId, Problem, UNBOUNDED};
use exacta_solver::{Engine, Settings, Strategy};
use fastrand::Rng;

/// Most options come from partitions of the items, so that solutions exist.
pub fn problem(rng: &mut Rng, items: usize, options: usize, lengths: Range<usize>) -> Problem {
    let (bounded, secondary, colors) = (rng.usize(0..3) * 2, rng.usize(0..4), rng.u32(0..4));
    let heaviest = if rng.u8(..3) == 0 { rng.u64(2..5) } else { 1 };
let mut builder = Builder::default();
    for _ in 0..items {
        let min = rng.u64(0..2 + heaviest);
        let item = match rng.usize(0..items.max(8)) {
            kind if kind < bounded && rng.u8(0..4) == 0 => Item::Primary { min, max: UNBOUNDED },
            kind if kind < bounded => Item::Primary { min, max: min + rng.u64(0..2 + heaviest) },
            _ if rng.usize(0..8) < secondary => Item::Secondary,
            _ => Item::ONCE,
        };
        builder.add_item(item).unwrap();
    }
    let mut pool: Vec<u32> = Vec::new();
    for _ in 0..options {
        if pool.is_empty() {
            pool.extend(0..items as u32);
            // Shuffling only near neighbours makes options fit together in many ways.
            let reach = rng.usize(2..lengths.end * 2);
            pool.chunks_mut(reach).for_each(|chunk| rng.shuffle(chunk));
        }
        let taken = pool.split_off(pool.len().saturating_sub(rng.usize(lengths.clone())));
        let entry = |item| match builder.problem().item(item) {
            Item::Secondary => Entry::colored(item, rng.u32(0..=colors)),
            Item::Primary { max, .. } if max > 1 || rng.u8(..20) == 0 => {
                Entry::weighted(item, rng.u64(1..=heaviest)).unwrap()
            }
            Item::Primary { .. } => Entry::plain(item),
        };
        let entries: Vec<Entry> = taken.into_iter().map(entry).collect();
        builder.add_option(&entries).or_else(|_| builder.skip_option()).unwrap();
    }
    builder.finish()
}

pub fn clues(rng: &mut Rng, problem: &Problem) -> Vec<Clue> {
    let count = rng.usize(0..4).min(problem.option_count());
    let clue = |_| {
        let option = rng.u32(0..problem.option_count() as OptionId);
        let colored = problem.option(option).iter().find(|entry| entry.color() != NO_COLOR);
        match (colored, rng.u8(0..4)) {
            (Some(entry), 0) => Clue::RequireColor(entry.item, entry.color()),
            (Some(entry), 1) => Clue::ForbidColor(entry.item, entry.color()),
            (_, 0 | 2) => Clue::Require(option),
            _ => Clue::Forbid(option),
        }
    };
    (0..count).map(clue).collect()
}

/// Settings that make small problems take the paths of large ones.
pub fn settings(rng: &mut Rng) -> Settings {
    Settings {
        engine: Engine::Auto,
        threads: if rng.u8(..40) == 0 { 64 } else { *rng.choice(&[1, 1, 1, 2, 2, 7]).unwrap() },
        strategy: Strategy::all().nth(rng.usize(0..8)),
        solo_work: *rng.choice(&[0, 0, 300, 20_000, u64::MAX]).unwrap(),
        sample_work: *rng.choice(&[1, 100, 3000]).unwrap(),
        task_work: *rng.choice(&[0, 0, 1000, 100_000]).unwrap(),
        portable: rng.bool(),
        bitset_options: *rng.choice(&[0, 3, 6, 50, 200, 1 << 16]).unwrap(),
        cache_words: *rng.choice(&[1, 40, 1 << 20]).unwrap(),
        tally_ratio: *rng.choice(&[0, 0, 8, 1 << 20]).unwrap(),
        leaf_warm_up: *rng.choice(&[0, 0, 0, 1000, u64::MAX]).unwrap(),
        leaf_steps: *rng.choice(&[3, 100, 1 << 16, 1 << 16]).unwrap(),
    }
}
