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
        memory: *rng.choice(&[0, 2000, 1 << 30]).unwrap(),
        sweep_share: *rng.choice(&[0.0, 0.015, 1e12]).unwrap(),
        symmetry_share: *rng.choice(&[0.0, 0.03, 1e12]).unwrap(),
        states_for_threads: *rng.choice(&[2, 8, 1 << 13]).unwrap(),
        first_round: *rng.choice(&[1, 3, 1 << 10]).unwrap(),
        listing_share: *rng.choice(&[0, 1, 24, 24, 24]).unwrap(),
        portable: rng.bool(),
        bitset_options: *rng.choice(&[0, 3, 6, 50, 200, 1 << 16]).unwrap(),
        cache_words: *rng.choice(&[1, 40, 1 << 20]).unwrap(),
        tally_ratio: *rng.choice(&[0, 0, 8, 1 << 20]).unwrap(),
        leaf_warm_up: *rng.choice(&[0, 0, 0, 1000, u64::MAX]).unwrap(),
        leaf_steps: *rng.choice(&[3, 100, 1 << 16, 1 << 16]).unwrap(),
    }
}

/// A problem that a few random renamings of its items and colours map onto itself, and those
/// renamings as they act on its options. Short options on many items fall into parts.
pub fn symmetric(rng: &mut Rng, most_options: usize) -> (Problem, Vec<Vec<OptionId>>) {
    loop {
        let (kinds, copies, seeds) = (rng.usize(1..5), rng.usize(1..5), rng.usize(1..5));
        let model = problem(rng, kinds, 0, 1..2);
        let mut builder = Builder::default();
        (0..kinds * copies)
            .for_each(|item| _ = builder.add_item(model.items()[item / copies]).unwrap());
        let mut renaming = || {
            let mut images: Vec<u32> = (0..(kinds * copies) as u32).collect();
            images.chunks_mut(copies).for_each(|chunk| {
                if rng.u8(..4) > 0 {
                    rng.shuffle(chunk)
                }
            });
            (images, rng.bool())
        };
        let renamings = [renaming(), renaming()];
        let renamed = |entries: &[Entry], (images, swaps): &(Vec<u32>, bool)| {
            let image = |entry: &Entry| match (images[entry.item as usize], entry.color()) {
                (item, color @ 1..3) if *swaps => Entry::colored(item, 3 - color),
                (item, _) => Entry { item, ..*entry },
            };
            let mut entries: Vec<Entry> = entries.iter().map(image).collect();
            entries.sort();
            entries
        };
        let mut options = Vec::<Vec<Entry>>::new();
        for _ in 0..seeds {
            let length = rng.usize(1..4);
            let items = rng.choose_multiple(0..(kinds * copies) as u32, length);
            let entry = |item| match builder.problem().item(item) {
                Item::Secondary => Entry::colored(item, rng.u32(0..4)),
                kind => Entry::weighted(item, 1 + u64::from(kind.max() > 1 && rng.u8(..4) == 0))
                    .unwrap(),
            };

            let mut pending = vec![Vec::from_iter(items.into_iter().map(entry))];
            pending[0].sort();
            while let Some(entries) = pending.pop() {
                if !options.contains(&entries) && builder.add_option(&entries).is_ok() {
                    pending.extend(renamings.iter().map(|renaming| renamed(&entries, renaming)));
                    options.push(entries);
                }
            }
        }
        if options.len() <= most_options {
            let image = |entries: &Vec<Entry>, renaming| {
                options.iter().position(|other| *other == renamed(entries, renaming)).unwrap()
                    as OptionId
            };
            let generators = renamings
                .iter()
                .map(|renaming| options.iter().map(|entries| image(entries, renaming)).collect());
            return (builder.finish(), generators.collect());
        }
    }
}
