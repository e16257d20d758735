//! Looks for any one solution, or a proof of none, in ways that a complete listing cannot use.
//!
//! The time to a first solution has a heavy tail, which short searches in random orders cut off
//! (Gomes, Selman and Kautz, 1998). Where that is not enough, a [`Learner`] often is. They take
//! turns with the ordinary search.

use std::sync::Arc;

use exacta_matrix::{Builder, Clue, OptionId, Problem};
use fastrand::Rng;

use crate::auto::{Auto, Task};
use crate::learn::Learner;
use crate::{Goal, Settings, Step};

/// The learner's work for each unit of the ordinary search's, and of the random searches'.
const LEARNER_SHARE: u64 = 6;
/// The learner takes some tens of bytes for each entry, and retires once its clauses take this many.
const MOST_ENTRIES_TO_LEARN: usize = 2_000_000;
const MOST_LEARNT_BYTES: usize = 64 << 20;

pub struct Scouts {
    /// With the clues built in.
    problem: Problem,
    settings: Settings,
    learner: Option<Learner>,
    restarts: u64,
    restart_work: u64,
    /// The work of the ordinary search. What it did before the scouts set out counts too.
    pub ordinary_work: u64,
}

impl Scouts {
    pub fn new(problem: &Problem, root: &Task, settings: Settings, ordinary_work: u64) -> Self {
        let clues: Vec<Clue> = root.clues().collect();
        let problem = problem.with_clues(&clues).into_owned();
        let learner = (problem.entry_count() <= MOST_ENTRIES_TO_LEARN
            && problem.heaviest().is_empty())
        .then(|| Learner::new(&problem));
        Self { problem, settings, learner, restarts: 0, restart_work: 0, ordinary_work }
    }

    /// Gives a turn to whichever is furthest behind, unless that is the ordinary search.
    /// [`Step::Done`] is a proof that there is no solution.
    pub fn look(&mut self, work: &mut u64, solution: &mut Vec<OptionId>) -> Option<Step> {
        let (turn, rivals) = (self.settings.sample_work, self.restart_work.min(self.ordinary_work));
        if let Some(learner) = self
            .learner
            .as_mut()
            .filter(|learner| learner.work / LEARNER_SHARE <= rivals + 8 * turn)
        {
            let before = learner.work;
            let step = learner.run(before + turn, solution);
            *work += learner.work - before;
            self.learner.take_if(|learner| learner.clause_bytes() > MOST_LEARNT_BYTES);
            return Some(step);
        }
        (self.restart_work <= self.ordinary_work).then(|| self.restart(work, solution))
    }

    fn restart(&mut self, work: &mut u64, solution: &mut Vec<OptionId>) -> Step {
        self.restarts += 1;
        let mut options: Vec<OptionId> = self.problem.options().map(|(option, _)| option).collect();
        Rng::with_seed(self.restarts).shuffle(&mut options);
        let mut builder = Builder::with_items_of(&self.problem);
        options.iter().for_each(|&option| {
            _ = builder.add_option(self.problem.option(option)).expect("it was an option before")
        });

        let set_up = 1 + 100 * self.problem.entry_count() as u64;
        let mut auto = Auto::new(Arc::new(builder.finish()), self.settings);
        auto.start(&Task::default(), None, Goal::Find);
        // Most searches are short, and each length gets about the same work in all (after Luby, Sinclair
        // and Zuckerman, 1993).
        let step = auto.run(
            (self.settings.sample_work + 2 * set_up) << self.restarts.trailing_zeros().min(5),
            solution,
        );
        solution.iter_mut().for_each(|option| *option = options[*option as usize]);
        solution.sort_unstable();
        self.restart_work += auto.stats().work + set_up;
        *work += auto.stats().work + set_up;
        step
    }
}
