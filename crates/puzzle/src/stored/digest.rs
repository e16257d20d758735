//! Tells one problem from another.

use std::collections::BTreeMap;

use exacta_compiler::Symmetry;
use exacta_matrix::{Clue, OptionId};
use exacta_solver::Goal;
use sha2::{Digest, Sha256};

use super::sealed::hex;
use crate::Puzzle;

impl Puzzle {
    /// Of all that decides the solutions. Stored checkpoints depend on its every byte.
    pub(super) fn digest(&self, symmetries: &[Symmetry]) -> String {
        let mut hasher = Sha256::new();
        let mut add =
            |numbers: &[u64]| numbers.iter().for_each(|number| hasher.update(number.to_le_bytes()));
        let query = self.origin.query(self.origin.clues(), Goal::Count);
        add(&[
            self.problem.items().len(),
            self.problem.option_count(),
            query.clues.len(),
            self.sense().map_or(0, |sense| 1 + sense as usize),
        ]
        .map(|number| number as u64));
        self.problem
            .items()
            .iter()
            .for_each(|item| add(&[item.is_primary().into(), item.min(), item.max()]));
        for option in 0..self.problem.option_count() as OptionId {
            let (entries, is_distinct) = (
                self.problem.option(option),
                query.distinct.is_none_or(|distinct| distinct[option as usize]),
            );
            add(&[entries.len() as u64, self.problem.cost(option) as u64, is_distinct.into()]);
            entries
                .iter()
                .for_each(|entry| add(&[entry.item.into(), entry.color().into(), entry.weight()]));
        }
        for clue in query.clues {
            add(&match *clue {
                Clue::Require(option) => [0, option, 0],
                Clue::Forbid(option) => [1, option, 0],
                Clue::RequireColor(item, color) => [2, item, color],
                Clue::ForbidColor(item, color) => [3, item, color],
            }
            .map(u64::from));
        }
        for line in symmetries {
            add(&[u64::MAX, line.items.len() as u64, line.options.len() as u64]);
            line.items
                .iter()
                .chain(&line.options)
                .for_each(|&(from, to)| add(&[from.into(), to.into()]));
        }
        // What a check means is in the spec's text and params.
        if let Some(spec) = self.origin.spec().filter(|_| query.checked) {
            spec.model().sources().texts().for_each(|text| hasher.update(text));
            let params = self.inputs.iter().flat_map(|inputs| &inputs.0.values);
            for text in
                BTreeMap::from_iter(params.cloned()).iter().flat_map(|(name, value)| [name, value])
            {
                hasher.update((text.len() as u64).to_le_bytes());
                hasher.update(text);
            }
        }
        hex(hasher)
    }
}
