//! Pieces of three cells cannot fill a board of 100.

use exacta_matrix::{ItemId, Problem};

use num_integer::gcd;

use crate::Reason;

/// Tries each family of items that all have exact bounds.
pub fn find(problem: &Problem, families: &[u32], culprits: &[Option<u32>]) -> Option<Reason> {
    let count = families.iter().max().map_or(0, |&last| last as usize + 1);
    let is_exact = |item: ItemId| problem.item(item).min() == problem.item(item).max();
    let (mut divisors, mut taken) = (vec![0; count], vec![0; count]);
    for (_, entries) in problem.options().filter(|(option, _)| culprits[*option as usize].is_none())
    {
        let met = || {
            entries
                .iter()
                .filter(|entry| is_exact(entry.item))
                .map(|entry| (families[entry.item as usize] as usize, entry.weight()))
        };
        met().for_each(|(family, weight)| taken[family] += weight);
        met().for_each(|(family, _)| {
            divisors[family] = gcd(divisors[family], std::mem::take(&mut taken[family]))
        });
    }
    let mut totals = vec![0u128; count];
    let exact = || (0..problem.items().len() as ItemId).filter(|&item| is_exact(item));
    exact().for_each(|item| {
        totals[families[item as usize] as usize] += u128::from(problem.item(item).min())
    });
    let family = (0..count).find(|&family| {
        divisors[family] > 1 && !totals[family].is_multiple_of(divisors[family].into())
    })?;
    let items: Vec<ItemId> =
        exact().filter(|&item| families[item as usize] as usize == family).collect();
    let clues = blamed(misfits(problem, &items, divisors[family]).map(|option| culprits[option]));
    Some(Reason::Indivisible { items, divisor: divisors[family], clues })
}

pub fn holds(problem: &Problem, items: &[ItemId], divisor: u64, culprits: &[Option<u32>]) -> bool {
    let bounds = || items.iter().map(|&item| problem.item(item));
    items.is_sorted_by(|a, b| a < b)
        && bounds().all(|item| item.min() == item.max())
        && !bounds().map(|item| u128::from(item.min())).sum::<u128>().is_multiple_of(divisor.into())
        && misfits(problem, items, divisor).all(|option| culprits[option].is_some())
}

/// The options whose number of these items is no multiple of the divisor.
fn misfits(problem: &Problem, items: &[ItemId], divisor: u64) -> impl Iterator<Item = usize> {
    let mut marked = vec![0; problem.items().len()];
    items.iter().for_each(|&item| marked[item as usize] = 1);
    let misfit = move |entries: &[exacta_matrix::Entry]| {
        !entries
            .iter()
            .map(|entry| marked[entry.item as usize] * entry.weight())
            .sum::<u64>()
            .is_multiple_of(divisor)
    };
    problem.options().filter(move |(_, entries)| misfit(entries)).map(|(option, _)| option as usize)
}

/// The different clues among these, ascending.
pub fn blamed(culprits: impl Iterator<Item = Option<u32>>) -> Vec<usize> {
    let clues: std::collections::BTreeSet<usize> =
        culprits.flatten().map(|clue| clue as usize).collect();
    clues.into_iter().collect()
}
