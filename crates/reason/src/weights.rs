//! A counting argument: a certificate that even the linear relaxation has no solution (Farkas).
//!
//! Items of positive weight *demand* their lower bounds, and items of negative weight *supply*
//! their upper bounds. If no option meets more demand than it uses supply, and there is more demand
//! than supply, then there is no solution.

use std::collections::BTreeMap;

use exacta_matrix::{Entry, ItemId, NO_COLOR, Problem, UNBOUNDED};

use crate::Reason;
use crate::divisor::blamed;

/// A weight for each item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub Vec<i32>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub demand: i128,
    pub supply: i128,
    /// The options that do meet more demand than they use supply, and by how much in all.
    pub exceptions: usize,
    pub excess: i128,
}

impl Totals {
    pub fn fall_short(self) -> bool {
        self.demand > self.supply + self.excess
    }
}

impl Weights {
    /// The demand that an option meets, and the supply that it uses. Coloured entries use none.
    pub fn of(&self, entries: &[Entry]) -> (i128, i128) {
        let weights = entries
            .iter()
            .filter(|entry| entry.color() == NO_COLOR)
            .map(|entry| i128::from(self.0[entry.item as usize]) * i128::from(entry.weight()));
        weights.fold((0, 0), |(met, used), weight| (met + weight.max(0), used - weight.min(0)))
    }

    /// Over the options that no clue rules out. `None` if a supply has no ceiling.
    pub fn totals(&self, problem: &Problem, culprits: &[Option<u32>]) -> Option<Totals> {
        let mut totals = Totals::default();
        for (item, &weight) in problem.items().iter().zip(&self.0) {
            match weight {
                0.. => totals.demand += i128::from(weight) * i128::from(item.min()),
                _ if item.max() == UNBOUNDED => return None,
                _ => totals.supply -= i128::from(weight) * i128::from(item.max()),
            }
        }
        for (_, entries) in
            problem.options().filter(|(option, _)| culprits[*option as usize].is_none())
        {
            let (met, used) = self.of(entries);
            totals.exceptions += usize::from(met > used);
            totals.excess += (met - used).max(0);
        }
        Some(totals)
    }

    /// Makes each weight other than 0 and ±1 as telling as the options allow, so that a piece of
    /// four cells weighs four and not five.
    fn tighten(&mut self, problem: &Problem, culprits: &[Option<u32>]) {
        let mut slacks = Vec::new();
        let mut columns = BTreeMap::<ItemId, Vec<(usize, i128)>>::new();
        for (_, entries) in
            problem.options().filter(|(option, _)| culprits[*option as usize].is_none())
        {
            let heavy = entries
                .iter()
                .filter(|entry| entry.color() == NO_COLOR && self.0[entry.item as usize].abs() > 1);
            heavy.for_each(|entry| {
                columns.entry(entry.item).or_default().push((slacks.len(), entry.weight().into()))
            });
            let (met, used) = self.of(entries);
            slacks.push((used - met).max(0));
        }
        for (item, column) in columns {
            let weight = &mut self.0[item as usize];
            let most = if *weight < 0 { -*weight } else { i32::MAX - *weight };
            let gain = column
                .iter()
                .map(|&(option, times)| slacks[option] / times)
                .fold(most.into(), i128::min);
            column.iter().for_each(|&(option, times)| slacks[option] -= gain * times);
            *weight += gain as i32;
        }
    }

    /// Drops supplies that meet no demand, and names the clues that the argument rests on.
    pub(crate) fn into_reason(mut self, problem: &Problem, culprits: &[Option<u32>]) -> Reason {
        self.tighten(problem, culprits);
        let mut involved = vec![false; self.0.len()];
        for (_, entries) in problem.options().filter(|(option, entries)| {
            culprits[*option as usize].is_none() && self.of(entries).0 > 0
        }) {
            entries.iter().for_each(|entry| involved[entry.item as usize] = true);
        }
        self.0
            .iter_mut()
            .zip(involved)
            .filter(|(weight, involved)| **weight < 0 && !involved)
            .for_each(|(weight, _)| *weight = 0);
        let exceeds = |entries| matches!(self.of(entries), (met, used) if met > used);
        let clues = blamed(
            problem
                .options()
                .filter(|(_, entries)| exceeds(entries))
                .map(|(option, _)| culprits[option as usize]),
        );
        Reason::Weights { weights: self, clues }
    }
}

/// An item with fewer options left than it needs. One that has too few even without clues comes first.
pub fn shortage(problem: &Problem, culprits: &[Option<u32>]) -> Option<Weights> {
    let short = |with_clues: bool| {
        let mut supplies = vec![0; problem.items().len()];
        let left = problem
            .options()
            .filter(|(option, _)| !with_clues || culprits[*option as usize].is_none());
        left.flat_map(|(_, entries)| entries)
            .for_each(|entry| supplies[entry.item as usize] += entry.weight());
        supplies.iter().zip(problem.items()).position(|(&supply, item)| supply < item.min())
    };
    let item = short(false).or_else(|| short(true))?;
    let mut weights = vec![0; problem.items().len()];
    weights[item] = 1;
    Some(Weights(weights))
}
