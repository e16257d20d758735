//! Cuts a paused search into tasks, and looks at a task without searching all of it.

use exacta_matrix::OptionId;

use super::Auto;
use super::dive::{Diver, Sample};
use super::driver::ANY_ITEM;
use super::task::{Lore, Task};
use super::weights::{Rule, Strategy, Weights};
use crate::{Goal, Step};

impl Auto {
    /// At a pause, takes out the part of the search that would come last, unless that is all of it.
    /// Many siblings become two tasks, or they would be handed on one at a time.
    pub fn give_away(&mut self) -> Vec<Task> {
        const MANY: usize = 4;
        let Some((task, depth, item)) = self.walk.split_off(self.depth().saturating_sub(1)) else {
            return Vec::new();
        };
        let task = self.within_own(task);
        let layer = self.layers.partition_point(|layer| layer.base <= depth) - 1;
        let table =
            layer.checked_sub(usize::from(self.sparse.is_some())).filter(|_| item != ANY_ITEM);
        let rivals = table.and_then(|table| {
            self.tables.rivals(table, depth - self.layers[layer].base, item as usize)
        });
        let Some(rivals) = rivals.filter(|rivals| rivals.len() >= MANY) else { return vec![task] };
        let (first, second) = rivals.split_at(rivals.len() / 2);
        Vec::from(
            [second, first].map(|others| Task {
                forbidden: [&task.forbidden, others].concat(),
                ..task.clone()
            }),
        )
    }

    /// At a pause, the branches in progress.
    pub fn depth(&self) -> usize {
        self.walk.depth(0)
    }

    /// Between two runs, the tasks that are left and the solutions that wait to be handed out.
    pub fn remainder(&self) -> Option<(Vec<Task>, Vec<Vec<OptionId>>)> {
        let tasks = self.walk.remainder()?.into_iter().map(|task| self.within_own(task)).collect();
        let sorted = |own: Vec<OptionId>| {
            let mut solution = [&self.walk.path[..], &own].concat();
            solution.sort_unstable();
            solution
        };
        Some((tasks, self.leaf.waiting().map(sorted).collect()))
    }

    fn within_own(&self, mut task: Task) -> Task {
        task.forbidden.extend(&self.forbidden);
        Task { tree: self.tree, ..task }
    }

    /// Estimates the search of a task that stands for `weight` like it, and adds to `lore`.
    pub fn dive(&mut self, task: &Task, weight: f64, lore: &mut Lore, diver: &mut Diver) -> Sample {
        self.start(task, Some(lore.clone()), Goal::Count);
        diver.begin(weight);
        self.walk.diver = Some(std::mem::replace(diver, Diver::new(0, 0.0)));
        self.run(u64::MAX, &mut Vec::new());
        (*lore, *diver) = (self.lore(), self.walk.diver.take().expect("the walk keeps it"));
        diver.settle(self.stats())
    }

    /// The first option that a search of the task would try. `None` if it ends at once.
    pub fn first_choice(&mut self, task: &Task, lore: &Lore) -> Option<OptionId> {
        self.start(task, Some(lore.clone()), Goal::Count);
        self.run(0, &mut Vec::new());
        self.run(self.stats().work + 1, &mut Vec::new());
        self.walk.first_tried()
    }

    /// The ascending options that the task's root has taken or left live, after looking ahead if
    /// it suits bitsets.
    pub fn survivors(&mut self, task: &Task) -> Vec<OptionId> {
        let weights = Weights::new(Strategy { rule: Rule::Fewest, looks_ahead: true }, 0);
        self.start(task, Some(Lore { weights, ..Lore::new(u64::MAX) }), Goal::Count);
        let mut options = match (self.run(0, &mut Vec::new()), &self.sparse) {
            (Step::Done, _) if self.stats().solutions == 0 => return Vec::new(),
            (Step::Done, _) => Vec::new(),
            (_, Some(sparse)) if self.tables.is_empty() => sparse.live_options(),
            _ => self.tables.live_options(),
        };
        options.extend(&self.walk.path);
        options.sort_unstable();
        options
    }
}
