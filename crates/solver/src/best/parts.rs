//! One best solution of a task that falls into independent parts: their optima add up.
//!
//! The largest part comes last, and only its solutions complete a solution of the whole.

use std::sync::Arc;

use exacta_matrix::OptionId;

use super::source::Source;
use super::{Aim, total};
use crate::auto::{Settled, Task};
use crate::residual::Residual;
use crate::{Settings, Stats, Step};

pub struct Parts {
    costs: Arc<[i128]>,
    settings: Settings,
    /// The next last.
    later: Vec<Residual>,
    source: Source,
    origins: Vec<OptionId>,
    /// The options of the parts that are done, and the best of the one in hand.
    fixed: Vec<OptionId>,
    fixed_cost: i128,
    best: Option<Vec<OptionId>>,
    earlier: Stats,
}

impl Parts {
    pub fn new(
        mut later: Vec<Residual>,
        root: Settled,
        costs: Arc<[i128]>,
        settings: Settings,
    ) -> Option<Self> {
        later.reverse();
        let (source, origins) = Self::open(later.pop()?, &costs, settings);
        Some(Self {
            fixed_cost: total(&costs, &root.taken),
            fixed: root.taken,
            costs,
            settings,
            later,
            source,
            origins,
            best: None,
            earlier: Stats::default(),
        })
    }

    fn open(part: Residual, costs: &[i128], settings: Settings) -> (Source, Vec<OptionId>) {
        let own = part.origins.iter().map(|&option| costs[option as usize]).collect();
        let mut source = Source::new(Arc::new(part.problem), own, settings);
        source.start_whole(&Task::default(), Aim::OneBest);
        (source, part.origins)
    }

    pub fn stats(&self) -> Stats {
        self.earlier.then(self.source.stats())
    }

    pub fn least(&self) -> i128 {
        match self.source.least() {
            least if self.later.is_empty() && least > i128::MIN => {
                least.saturating_add(self.fixed_cost)
            }
            _ => i128::MIN,
        }
    }

    pub fn step(&mut self, cutoff: i128, solution: &mut Vec<OptionId>) -> Step {
        if self.later.is_empty() {
            self.source.cutoff =
                if cutoff == i128::MAX { cutoff } else { cutoff - self.fixed_cost };
        }
        let step = self.source.step(solution);
        solution.iter_mut().for_each(|option| *option = self.origins[*option as usize]);
        match step {
            Step::Solution if self.later.is_empty() => {
                solution.extend(&self.fixed);
                solution.sort_unstable();
                return Step::Solution;
            }
            Step::Solution => {
                (self.source.cutoff, self.best) =
                    (total(&self.costs, solution) - 1, Some(solution.clone()))
            }
            Step::Paused => {}
            Step::Done => {
                let Some((best, part)) =
                    self.best.take().and_then(|best| Some((best, self.later.pop()?)))
                else {
                    return Step::Done;
                };
                (self.earlier, self.fixed_cost) =
                    (self.stats(), self.fixed_cost + total(&self.costs, &best));
                self.fixed.extend(best);
                (self.source, self.origins) = Self::open(part, &self.costs, self.settings);
            }
        }
        Step::Paused
    }
}
