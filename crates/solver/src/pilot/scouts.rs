//! Looks for any one solution, or a proof of none, in ways that a complete listing cannot use.
//!
//! The time to a first solution has a heavy tail, which short searches in random orders cut off
//! (Gomes, Selman and Kautz, 1998). Where that is not enough, [learning from conflicts](super::sat)
//! is. They take turns with the ordinary search.

use std::sync::Arc;

use exacta_matrix::{Builder, Clue, OptionId, Problem};
use fastrand::Rng;

use super::sat::Sat;
use crate::auto::{Auto, Task};
use crate::{Goal, Settings, Step};

/// The work of the SAT solver for each unit of the ordinary search's, and of the random searches'.
const SAT_SHARE: u64 = 3;

pub enum Finding {
    Solution(Vec<OptionId>),
    None,
}

pub struct Scouts {
    /// With the clues built in.
    problem: Problem,
    settings: Settings,
    /// Absent before its first turn, and if the problem does not suit it.
    sat: Option<Sat>,
    restarts: u64,
    restart_work: u64,
    sat_work: u64,
    /// The work of the whole search when the scouts set out.
    begun: u64,
}

impl Scouts {
    pub fn new(problem: &Problem, root: &Task, settings: Settings, begun: u64) -> Self {
        let required = root.required.iter().copied().map(Clue::Require);
        let clues: Vec<Clue> =
            required.chain(root.forbidden.iter().copied().map(Clue::Forbid)).collect();
        Self {
            problem: problem.with_clues(&clues).into_owned(),
            settings,
            sat: None,
            restarts: 0,
            restart_work: 0,
            sat_work: 0,
            begun,
        }
    }

    /// `work` is that of the whole search, theirs included.
    pub fn is_due(&self, work: u64) -> bool {
        let ordinary = work - self.begun - self.restart_work - self.sat_work;
        self.restart_work.min(self.sat_work / SAT_SHARE) <= ordinary
            && (self.restart_work <= ordinary || self.has_sat())
    }

    fn has_sat(&self) -> bool {
        self.sat.is_some() || self.sat_work == 0
    }

    pub fn look(&mut self, work: &mut u64) -> Option<Finding> {
        let before = *work;
        // Encoding the problem is put off until random searches have cost about as much.
        let encoding = Sat::encoding_work(&self.problem);
        if !self.has_sat() || self.restart_work <= self.sat_work.max(encoding) / SAT_SHARE {
            let finding = self.restart(work);
            self.restart_work += *work - before;
            return finding;
        }
        if self.sat_work == 0 {
            self.sat = Sat::new(&self.problem);
            *work += encoding;
        }
        let finding = self.sat.as_mut().and_then(|sat| sat.solve(work));
        self.sat_work += *work - before;
        finding
    }

    fn restart(&mut self, work: &mut u64) -> Option<Finding> {
        self.restarts += 1;
        let mut options: Vec<OptionId> = self.problem.options().map(|(option, _)| option).collect();
        Rng::with_seed(self.restarts).shuffle(&mut options);
        let mut builder = Builder::default();
        self.problem.items().iter().for_each(|&item| _ = builder.add_item(item));
        options.iter().for_each(|&option| _ = builder.add_option(self.problem.option(option)));

        let set_up = 100 * self.problem.entry_count() as u64;
        let mut auto = Auto::new(Arc::new(builder.finish()), self.settings);
        auto.start(&Task::default(), None, Goal::Find);
        // Most searches are short, and each length gets the same work in all (Luby, Sinclair and Zuckerman, 1993).
        let length =
            (self.settings.sample_work + 2 * set_up) << self.restarts.trailing_zeros().min(5);
        let mut solution = Vec::new();
        let step = auto.run(length, &mut solution);
        *work += auto.stats().work + set_up + 1;
        solution.iter_mut().for_each(|option| *option = options[*option as usize]);
        solution.sort_unstable();
        match step {
            Step::Solution => Some(Finding::Solution(solution)),
            Step::Done => Some(Finding::None),
            Step::Paused => None,
        }
    }
}
