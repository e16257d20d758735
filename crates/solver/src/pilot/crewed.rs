//! Merges what the crew and the scouts find into one order, which no timing affects.

use exacta_matrix::OptionId;

use super::crew::{Crew, Next};
use super::planner::Planner;
use super::scouts::Scouts;
use crate::auto::Lore;
use crate::{Stats, Step};

pub struct Crewed {
    pub crew: Crew,
    pub lore: Lore,
    /// The work at which the plan is next reviewed, and a review in progress.
    pub review_at: f64,
    pub review: Option<Planner>,
    /// Until there is a solution.
    pub scouts: Option<Scouts>,
    /// A scout's solution, which the crew will reach again.
    pub scouted: Option<Vec<OptionId>>,
    /// The crew's solutions that have yet to be handed out, last first.
    pub waiting: Vec<Vec<OptionId>>,
}

impl Crewed {
    /// Takes one turn. What happens depends on the batches in their order, and not on when they came.
    pub fn advance(
        &mut self,
        stats: &mut Stats,
        tree_counts: &mut [u64],
        threads: usize,
        solution: &mut Vec<OptionId>,
    ) -> Option<Step> {
        if let Some(found) = self.waiting.pop() {
            if self.scouted.as_ref() == Some(&found) {
                return None;
            }
            stats.solutions += 1;
            *solution = found;
            return Some(Step::Solution);
        }
        match self.scouts.as_mut().and_then(|scouts| scouts.look(&mut stats.work, solution)) {
            Some(Step::Solution) => {
                stats.solutions += 1;
                (self.scouted, self.scouts) = (Some(solution.clone()), None);
                return Some(Step::Solution);
            }
            Some(step) => return Some(step).filter(|step| *step == Step::Done),
            None => {}
        }
        if self.scouts.is_none() {
            self.crew.hire(threads);
        }
        match self.crew.next() {
            Next::Done => Some(Step::Done),
            Next::NotYet => Some(Step::Paused),
            Next::Batch(batch) => {
                *stats += batch.stats;
                tree_counts[batch.tree] += batch.stats.solutions;
                self.scouts.iter_mut().for_each(|scouts| scouts.ordinary_work += batch.stats.work);
                self.waiting = batch.solutions;
                self.waiting.reverse();
                self.scouts.take_if(|_| !self.waiting.is_empty());
                None
            }
        }
    }
}
