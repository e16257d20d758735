//! Reaches one solution of each class, where solutions that agree on some options are one class.
//!
//! A *task* is a set of clues. Once a solution of a task is known, the other classes of that task
//! are split by the first decision in which they differ from it (Lawler, 1972). The parts share no
//! class, so none is reached twice and no list of those seen is kept.

use std::sync::Arc;

use exacta_matrix::{Clue, Entry, OptionId, Problem};

use crate::auto::Task;

#[derive(Clone)]
pub struct Classes {
    /// For each option, whether it tells classes apart.
    distinct: Arc<[bool]>,
    /// The task in hand.
    clues: Vec<Clue>,
    splits: Vec<Split>,
    /// The tasks of a search that was taken up again, the next last.
    pub queue: Vec<Vec<Clue>>,
}

#[derive(Clone)]
struct Split {
    /// The number of clues of the task that was split.
    inherited: usize,
    /// What the known solution does with each option that the task left open, but for those whose
    /// part has been handed out.
    decisions: Vec<(OptionId, bool)>,
}

impl Classes {
    pub fn new(distinct: Arc<[bool]>, clues: &[Clue]) -> Self {
        Self { distinct, clues: clues.to_vec(), splits: Vec::new(), queue: Vec::new() }
    }

    /// Splits the task in hand around one of its solutions.
    pub fn split(&mut self, problem: &Problem, solution: &[OptionId]) {
        let mut open = self.distinct.to_vec();
        for clue in &self.clues {
            if let Clue::Require(option) | Clue::Forbid(option) = *clue {
                open[option as usize] = false;
            }
        }
        let mut decisions = Vec::new();
        let mut covers: Vec<(u64, Entry)> = vec![(0, Entry::plain(0)); problem.items().len()];
        for &option in solution.iter().filter(|&&option| self.distinct[option as usize]) {
            decisions.extend(std::mem::take(&mut open[option as usize]).then_some((option, true)));
            for &entry in problem.option(option) {
                covers[entry.item as usize] =
                    (covers[entry.item as usize].0 + entry.weight(), entry);
            }
        }
        // A class that has all of those may have more, but only options that fit beside them.
        let fits = |entry: &Entry| {
            let (times, last) = covers[entry.item as usize];
            times + entry.weight() <= problem.item(entry.item).max() || entry.agrees_with(last)
        };
        let extras = problem
            .options()
            .filter(|(option, entries)| open[*option as usize] && entries.iter().all(fits));
        decisions.extend(extras.map(|(option, _)| (option, false)));
        self.splits.push(Split { inherited: self.clues.len(), decisions });
    }

    /// The task in hand, unless that is done, and all to come. `None` if they take too much memory.
    pub fn tasks(&self, is_done: bool) -> Option<Vec<Task>> {
        let (mut rest, mut size) = (self.clone(), 0);
        let later = std::iter::from_fn(move || rest.next_task().map(Task::of));
        let fitting = |task: Task| {
            size += task.required.len() + task.forbidden.len();
            (size <= Task::MOST_SAVED).then_some(task)
        };
        (!is_done).then(|| Task::of(&self.clues)).into_iter().chain(later).map(fitting).collect()
    }

    pub fn next_task(&mut self) -> Option<&[Clue]> {
        loop {
            let Some(split) = self.splits.last_mut() else {
                self.clues = self.queue.pop()?;
                return Some(&self.clues);
            };
            let Some((option, chosen)) = split.decisions.pop() else {
                self.splits.pop();
                continue;
            };
            self.clues.truncate(split.inherited);
            self.clues.extend(
                split.decisions.iter().map(|&(option, chosen)| Clue::about(option, chosen)),
            );
            self.clues.push(Clue::about(option, !chosen));
            return Some(&self.clues);
        }
    }
}
