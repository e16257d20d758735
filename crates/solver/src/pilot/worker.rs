//! Searches one task after another, and at fixed amounts of work gives away the largest part left.
//!
//! So where tasks are cut depends on counted work alone, and not on whether a thread is idle.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};

use crate::auto::{Auto, Lore, Task};
use crate::{Goal, Settings, Stats, Step};

/// A batch ends once its solutions have this many options in all.
const BATCH_OPTIONS: usize = 1 << 14;

/// Each task holds the path to it, so a very deep search would take quadratic memory without this.
pub const MOST_GIFTS: usize = 256;

pub struct Job {
    pub task: Task,
    pub lore: Lore,
    /// The work that had to be done, one piece after another, before it existed.
    pub ready: u64,
}

/// The outcome of one stretch of a task.
#[derive(Default)]
pub struct Batch {
    /// Each ascending. They are not in `stats`, which has those that were only counted.
    pub solutions: Vec<Vec<OptionId>>,
    pub stats: Stats,
    pub tree: usize,
}

impl Batch {
    /// About the bytes that it holds.
    pub fn size(&self) -> usize {
        100 + self.solutions.iter().map(|solution| 32 + 4 * solution.len()).sum::<usize>()
    }
}

pub enum Sequel {
    /// The task goes on, but perhaps without parts whose solutions come after all of its own.
    Continues(Vec<Job>),
    Ends,
}

pub struct Worker {
    auto: Auto,
    goal: Goal,
    stretch: u64,
    /// The most work in one batch, so that a stop is noticed.
    batch_work: u64,
    next_gift: u64,
    gifts: usize,
    ready: u64,
    tree: usize,
    reported: Stats,
}

impl Worker {
    pub fn new(problem: Arc<Problem>, settings: Settings, goal: Goal) -> Self {
        let auto = Auto::new(problem, settings);
        Self {
            stretch: (settings.task_work + auto.start_work()).max(1),
            auto,
            goal,
            batch_work: settings.task_work.max(1),
            next_gift: 0,
            gifts: 0,
            ready: 0,
            tree: 0,
            reported: Stats::default(),
        }
    }

    pub fn remainder(&self) -> Option<(Vec<Task>, Vec<Vec<OptionId>>)> {
        self.auto.remainder()
    }

    pub fn start(&mut self, job: Job) {
        (self.gifts, self.tree) = (0, job.task.tree);
        self.auto.start(&job.task, Some(job.lore), self.goal);
        (self.next_gift, self.ready, self.reported) = (self.stretch, job.ready, Stats::default());
    }

    pub fn advance(&mut self) -> (Batch, Sequel) {
        let (mut solutions, mut options) = (Vec::new(), 0);
        let until = self.next_gift.min(self.reported.work + self.batch_work);
        let sequel = loop {
            let mut solution = Vec::with_capacity(solutions.last().map_or(0, Vec::len));
            match self.auto.run(until, &mut solution) {
                Step::Done => break Sequel::Ends,
                Step::Paused => break Sequel::Continues(self.gifts()),
                Step::Solution => {
                    solution.sort_unstable();
                    options += solution.len() + 1;
                    solutions.push(solution);
                    if options >= BATCH_OPTIONS
                        || self.goal == Goal::Find && self.auto.stats().solutions == 1
                    {
                        break Sequel::Continues(Vec::new());
                    }
                }
            }
        };
        let (now, before) =
            (self.auto.stats(), std::mem::replace(&mut self.reported, self.auto.stats()));
        let counted = now.solutions - before.solutions - solutions.len() as u64;
        (
            Batch {
                solutions,
                tree: self.tree,
                stats: Stats {
                    solutions: counted,
                    nodes: now.nodes - before.nodes,
                    work: now.work - before.work,
                    chain: self.ready + now.work,
                },
            },
            sequel,
        )
    }

    fn gifts(&mut self) -> Vec<Job> {
        let work = self.auto.stats().work;
        if work < self.next_gift {
            return Vec::new();
        }
        self.next_gift = work + self.stretch;
        let tasks = if self.gifts < MOST_GIFTS { self.auto.give_away() } else { Vec::new() };
        self.gifts += tasks.len();
        tasks
            .into_iter()
            .map(|task| Job { task, lore: self.auto.lore(), ready: self.ready + work })
            .collect()
    }
}
