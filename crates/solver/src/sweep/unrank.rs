//! Finds solutions by their numbers, from the end of a finished sweep back to its start.
//!
//! A state's number is the sum of its parents'. A rank below it therefore picks one parent, and
//! leaves a rank below that parent's number.

use exacta_matrix::OptionId;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::states::{PRESENT, to_big};
use super::{Batch, Sweep, with_words};

impl Sweep {
    /// The solution with each rank below the total. The sweep must have kept its history.
    pub fn unrank(&self, ranks: Vec<BigUint>) -> Vec<Vec<OptionId>> {
        let history = self.history.as_deref().unwrap_or_default();
        with_words!(self.layout.words, unrank(&self.layout, history, ranks))
    }
}

fn unrank<const K: usize>(
    layout: &Layout,
    history: &[Batch],
    ranks: Vec<BigUint>,
) -> Vec<Vec<OptionId>> {
    let mut solutions = vec![Vec::new(); ranks.len()];
    let last: [u64; K] = std::array::from_fn(|word| if word == 0 { PRESENT } else { 0 });
    // The draws that stand at each state. Each has a bound in place of its rank, which the sum of
    // the parents passed over must exceed; the lowest is last.
    let mut waiting = FxHashMap::<(usize, [u64; K]), (BigUint, Vec<(BigUint, usize)>)>::default();
    let arrive = |waiting: &mut FxHashMap<_, _>, state, mut draws: Vec<(BigUint, usize)>| {
        let (_, there): &mut (BigUint, Vec<_>) = waiting.entry(state).or_default();
        there.append(&mut draws);
        there.sort_unstable_by(|a, b| b.cmp(a));
    };
    arrive(&mut waiting, (layout.levels(), last), ranks.into_iter().zip(0..).collect());
    for batch in history.iter().rev().filter(|batch| batch.level < layout.levels()) {
        let step = layout.step::<K>(batch.level);
        for mut list in batch.lists.iter().cloned() {
            while let Some((place, key)) = list.pop::<K>() {
                let mut moved = Vec::new();
                step.children(key, |option, level, child| {
                    let Some((passed, draws)) = waiting.get_mut(&(level, child)) else { return };
                    let before = passed.clone();
                    *passed += to_big(list.number(place));
                    while let Some((rank, draw)) = draws.pop_if(|(rank, _)| rank < passed) {
                        solutions[draw].extend(option);
                        moved.push((rank - &before, draw));
                    }
                    if draws.is_empty() {
                        waiting.remove(&(level, child));
                    }
                });
                if !moved.is_empty() {
                    arrive(&mut waiting, (batch.level, key), moved);
                }
            }
        }
    }
    solutions
}
