//! Looks at a task without searching all of it. Each look gives up after some work.

use exacta_matrix::OptionId;
use fastrand::Rng;

use super::Tree;
use crate::auto::Task;
use crate::best::Aim;

impl Tree {
    /// Estimates the work of a task from one random path (Knuth, 1975).
    pub fn dive(&mut self, task: &Task, rng: &mut Rng, work: u64) -> f64 {
        let (mut estimate, mut weight, mut mark) = (0.0, 1.0, self.stats().work);
        let until = mark.saturating_add(work);
        self.start(task, Aim::Each);
        loop {
            let branches = self.next_branch(until).is_some();
            let work = self.stats().work;
            estimate += weight * (work - std::mem::replace(&mut mark, work)) as f64;
            if !branches {
                return estimate;
            } else if rng.bool() {
                self.node = None;
                self.next_node();
            }
            weight = (2.0 * weight).min(1e100);
            self.siblings.clear();
        }
    }

    /// The option of a task's first branch.
    pub fn first_choice(&mut self, task: &Task, work: u64) -> Option<OptionId> {
        let until = self.stats().work.saturating_add(work);
        self.start(task, Aim::Each);
        self.next_branch(until)
    }

    fn next_branch(&mut self, until: u64) -> Option<OptionId> {
        while self.siblings.is_empty() {
            let node = self.node.take().filter(|_| self.stats().work < until)?;
            self.visit(node, &mut Vec::new());
        }
        self.siblings[0].2.decisions().next().map(|(option, _)| option)
    }
}
