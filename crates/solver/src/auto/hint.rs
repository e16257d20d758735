//! The part of a [`Lore`] that goes with a job.

use std::fmt;

use exacta_matrix::Problem;

use super::forecast::Forecast;
use super::payoff::Payoff;
use super::task::Lore;
use super::weights::{Strategy, Weights};

/// What a search had learnt, in a form that can be stored. A short job would spend a good part of
/// its time on learning it anew. No result depends on it.
#[derive(Clone, Debug, Default)]
pub struct Hint {
    pub(crate) strategy: Strategy,
    pub(crate) savings: Vec<i32>,
    pub(crate) sizes: Vec<i32>,
    pub(crate) records: Vec<i32>,
}

impl Hint {
    pub(crate) fn new(lore: &Lore) -> Self {
        Self {
            strategy: lore.weights.strategy,
            savings: lore.payoff.savings(),
            sizes: lore.forecast.sizes(),
            records: lore.weights.records(),
        }
    }

    pub(crate) fn lore(&self, problem: &Problem) -> Lore {
        Lore {
            weights: Weights::new(self.strategy, problem.items().len()).with_records(&self.records),
            forecast: Forecast::of_sizes(&self.sizes),
            payoff: Payoff::of_savings(&self.savings),
        }
    }

    /// `None` for a text that another version of the solver wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let [name, savings, sizes, records] = text.split("; ").collect::<Vec<_>>()[..] else {
            return None;
        };
        let numbers = |text: &str| {
            text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()
        };
        let strategy = Strategy::all().find(|strategy| strategy.to_string() == name)?;
        Some(Self {
            strategy,
            savings: numbers(savings)?,
            sizes: numbers(sizes)?,
            records: numbers(records)?,
        })
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = |numbers: &[i32]| Vec::from_iter(numbers.iter().map(i32::to_string)).join(" ");
        write!(
            f,
            "{}; {}; {}; {}",
            self.strategy,
            words(&self.savings),
            words(&self.sizes),
            words(&self.records)
        )
    }
}
