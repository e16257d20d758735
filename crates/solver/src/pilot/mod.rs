//! Steers the default engine. An easy problem is searched at once, on the caller's thread.
//!
//! One that outlasts that is [sampled](planner), [reduced](reduce) if it is large, and handed to a
//! [`crew`] of threads. If it far outlasts its estimate it is sampled again, and may start over.
//! Where a few solutions are enough, [`scouts`] look for one meanwhile.

mod crew;
mod crewed;
mod planner;
mod reduce;
mod scouts;
mod worker;

use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};

use self::crew::Crew;
use self::crewed::Crewed;
use self::planner::Planner;
pub use self::planner::spread;
use self::scouts::Scouts;
use self::worker::{Job, MOST_GIFTS};
use crate::auto::{Auto, Hint, Lore, Strategy, Task};
use crate::ledger::{Progress, Remainder};
use crate::{Estimate, Goal, Settings, Stats, Step};

/// A plan is reviewed when the search has taken this many times its estimate, or its work at the
/// last review. Starting over must promise to be this many times quicker than going on.
const OVERRUN: f64 = 3.0;
const WORTH_STARTING_OVER: f64 = 2.0;
/// A search that is given a hint is expected to take this many times the solo work.
const UNPLANNED: f64 = 100.0;

pub struct Pilot {
    settings: Settings,
    solo: Auto,
    root: Task,
    /// A forest that is counted in place of the root, and the solutions of each of its tasks.
    forest: Option<Arc<[Task]>>,
    tree_counts: Vec<u64>,
    /// The work that the plan expects.
    expected: f64,
    goal: Goal,
    stage: Stage,
    /// Of all stages that are over, and of the crew so far.
    stats: Stats,
    strategy: Strategy,
}

enum Stage {
    Solo,
    /// For good: the search is too deep to be cut into tasks, and has handed out solutions.
    Alone,
    /// With what the solo search has left, first task first, unless it must start over.
    Planning(Box<Planner>, Option<Vec<Task>>),
    Crewed(Box<Crewed>),
    Done,
}

impl Pilot {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let solo = Auto::new(problem, settings);
        Self {
            settings,
            solo,
            root: Task::default(),
            forest: None,
            tree_counts: Vec::new(),
            expected: 0.0,
            goal: Goal::Count,
            stage: Stage::Done,
            stats: Stats::default(),
            strategy: Strategy::default(),
        }
    }

    /// Clues about colours must be built into the problem.
    pub fn start(&mut self, clues: &[Clue], goal: Goal) {
        self.root.set(clues);
        self.forest = None;
        self.solo.start(&self.root, None, goal);
        (self.goal, self.stage, self.stats, self.strategy) =
            (goal, Stage::Solo, Stats::default(), Strategy::default());
    }

    /// Searches these tasks in place of the root that it has just been started on. They need not
    /// repeat its clues. With a hint, it plans only if the search turns out long.
    pub fn start_forest(&mut self, mut trees: Vec<Task>, hint: Option<Hint>) {
        let clues: Vec<Clue> = self.root.clues().collect();
        trees
            .iter_mut()
            .for_each(|task| task.set(&Vec::from_iter(task.clues().chain(clues.iter().copied()))));
        (self.stage, self.tree_counts) = (Stage::Done, Vec::new());
        trees.iter_mut().enumerate().for_each(|(number, task)| task.tree = number);
        self.forest = Some(trees.into());
        match hint {
            _ if self.trees().is_empty() => {}
            Some(hint) => {
                let (problem, expected) =
                    (self.problem().clone(), UNPLANNED * self.settings.solo_work as f64);
                let lore = hint.lore(&problem);
                self.launch(problem, lore, expected, None);
            }
            None => self.stage = Stage::Planning(Box::new(self.planner(self.solo.lore(), 0)), None),
        }
    }

    pub fn trees(&self) -> Arc<[Task]> {
        self.forest.clone().unwrap_or_else(|| Arc::new([self.root.clone()]))
    }

    fn planner(&self, lore: Lore, least: u64) -> Planner {
        Planner::new(self.root.clone(), self.trees(), lore, self.goal, self.settings, least)
    }

    pub fn problem(&self) -> &Arc<Problem> {
        self.solo.problem()
    }

    pub fn root(&self) -> &Task {
        &self.root
    }

    pub fn tree_counts(&self) -> &[u64] {
        &self.tree_counts
    }

    /// `None` just after a start, in a very deep search, and where scouts have had a part.
    pub fn remainder(&self) -> Option<Remainder> {
        let Stats { solutions, nodes, .. } = self.stats();
        let counts = if self.forest.is_some() && self.goal == Goal::Count {
            self.tree_counts.clone()
        } else {
            vec![solutions]
        };
        let rest = Remainder { counts, nodes, ..Remainder::default() };
        match &self.stage {
            _ if self.goal == Goal::Find => None,
            Stage::Solo | Stage::Alone => {
                self.solo.remainder().map(|(tasks, ready)| Remainder { tasks, ready, ..rest })
            }
            Stage::Planning(_, Some(tasks)) => Some(Remainder { tasks: tasks.clone(), ..rest }),
            Stage::Planning(_, None) => {
                Some(Remainder { tasks: self.trees().to_vec(), ..Remainder::default() })
            }
            Stage::Crewed(crewed) => {
                let mut rest =
                    Remainder { ready: crewed.waiting.iter().rev().cloned().collect(), ..rest };
                rest.counts.resize(self.trees().len(), 0);
                crewed.crew.remainder(rest)
            }
            Stage::Done => Some(rest),
        }
    }

    /// In nodes, from dives into what is left for about `work`. Each call takes other dives.
    pub fn progress(&self, work: u64) -> Option<Progress> {
        let Stage::Crewed(crewed) = &self.stage else { return None };
        let rest = self.remainder()?;
        let estimate = Estimate::sample(
            crewed.crew.problem(),
            &rest.tasks,
            &[],
            Some(crewed.lore.clone()),
            self.settings,
            (work, rest.nodes as u32 / 2),
        );
        Some(Progress { done: rest.nodes as f64, left: estimate.nodes.mean })
    }

    /// Ends the search and its threads, and clears its figures.
    pub fn stop(&mut self) {
        (self.stage, self.stats) = (Stage::Done, Stats::default());
    }

    /// Stops the threads until the search is next run.
    pub fn hold(&self) {
        if let Stage::Crewed(crewed) = &self.stage {
            crewed.crew.hold();
        }
    }

    /// What the plan has learnt, or else the search so far.
    pub fn hint(&self) -> Hint {
        match &self.stage {
            Stage::Crewed(crewed) => Hint::new(&crewed.lore),
            _ => Hint::new(&self.solo.lore()),
        }
    }

    pub fn is_planned(&self) -> bool {
        matches!(self.stage, Stage::Crewed(_))
    }

    /// Dives for about `work`, as the search is planned. `weights` are those of a forest's tasks.
    pub fn estimate(&self, weights: &[f64], work: u64) -> Estimate {
        let (problem, lore) = match &self.stage {
            Stage::Crewed(crewed) => (crewed.crew.problem(), Some(crewed.lore.clone())),
            _ => (self.problem(), None),
        };
        Estimate::sample(problem, &self.trees(), weights, lore, self.settings, (work, 0))
    }

    /// The work of the whole search, at the best guess so far.
    pub fn forecast(&self) -> f64 {
        let work = self.stats().work as f64;
        let guess = match &self.stage {
            // The first levels of one path say little, so this errs low.
            Stage::Solo | Stage::Alone => work / self.solo.share_done().max(1e-100) / 4.0,
            Stage::Planning(planner, _) => planner.estimate().unwrap_or(0.0),
            Stage::Crewed(_) => self.expected,
            Stage::Done => 0.0,
        };
        guess.max(1.5 * work)
    }

    pub fn stats(&self) -> Stats {
        let stats = if matches!(self.stage, Stage::Solo | Stage::Alone) {
            self.solo.stats()
        } else {
            self.stats
        };
        Stats { chain: if stats.chain == 0 { stats.work } else { stats.chain }, ..stats }
    }

    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// Searches until the counted work reaches `until`. It may pause sooner, while threads work.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        loop {
            match &mut self.stage {
                Stage::Done => return Step::Done,
                Stage::Alone => return self.solo.run(until, solution),
                Stage::Solo => {
                    let patience = self.patience();
                    let step = self.solo.run(until.min(patience), solution);
                    if step != Step::Paused || self.solo.stats().work < self.patience() {
                        return step;
                    }
                    self.stats = self.solo.stats();
                    let planner = self.planner(self.solo.lore(), 0);
                    let rest = (self.solo.depth() <= MOST_GIFTS)
                        .then(|| self.solo.remainder())
                        .flatten()
                        .map(|(tasks, _)| tasks);
                    self.stage = if rest.is_some() || self.may_start_over() {
                        Stage::Planning(Box::new(planner), rest)
                    } else {
                        Stage::Alone
                    };
                }
                Stage::Planning(..) | Stage::Crewed(_) if self.stats.work >= until => {
                    return Step::Paused;
                }
                Stage::Planning(planner, rest) => {
                    let Some(plan) = planner.step(&mut self.solo, &mut self.stats.work) else {
                        continue;
                    };
                    // The first choices of a poor strategy would hamper a good one.
                    let (rest, is_new) =
                        (std::mem::take(rest), plan.lore.weights.strategy != self.strategy);
                    let starts_over = is_new && self.may_start_over();
                    self.launch(
                        plan.problem,
                        plan.lore,
                        plan.expected,
                        rest.filter(|_| !starts_over),
                    );
                }
                Stage::Crewed(crewed)
                    if crewed.waiting.is_empty()
                        && (crewed.review.is_some()
                            || self.stats.work as f64 > crewed.review_at) =>
                {
                    self.review()
                }
                Stage::Crewed(crewed) => {
                    match crewed.advance(
                        &mut self.stats,
                        &mut self.tree_counts,
                        self.settings.threads,
                        solution,
                    ) {
                        Some(Step::Done) => self.stage = Stage::Done,
                        Some(step) => return step,
                        None => {}
                    }
                }
            }
        }
    }

    /// The work of the solo search. Scouts set out sooner, since they need no plan.
    fn patience(&self) -> u64 {
        let patience = self.settings.solo_work.saturating_add(self.solo.start_work());
        if self.goal == Goal::Find && self.solo.stats().solutions == 0 {
            patience / 8
        } else {
            patience
        }
    }

    /// A solution that has been handed out must not come again.
    fn may_start_over(&self) -> bool {
        self.goal == Goal::Count || self.stats.solutions == 0
    }

    /// Sets a crew to the tasks, or without any to the whole search.
    fn launch(
        &mut self,
        problem: Arc<Problem>,
        lore: Lore,
        expected: f64,
        tasks: Option<Vec<Task>>,
    ) {
        let tasks = tasks.unwrap_or_else(|| {
            self.stats.solutions = 0;
            self.trees().to_vec()
        });
        (self.tree_counts, self.expected) = (vec![0; self.trees().len()], expected);
        self.solo.rest();
        self.strategy = lore.weights.strategy;
        self.stats.chain = self.stats.work;
        let wants_scouts = self.goal == Goal::Find && self.stats.solutions == 0;
        let earlier = if let Stage::Crewed(crewed) = std::mem::replace(&mut self.stage, Stage::Done)
        {
            crewed.scouts
        } else {
            None
        };
        let scouts = earlier.or_else(|| {
            wants_scouts.then(|| Scouts::new(&problem, &self.root, self.settings, self.stats.work))
        });
        let jobs =
            tasks.into_iter().map(|task| Job { task, lore: lore.clone(), ready: self.stats.work });
        let mut crew = Crew::new(problem, self.settings, self.goal, jobs);
        crew.hire(self.settings.threads.saturating_sub(usize::from(wants_scouts)));
        let review_at = OVERRUN * expected.max(self.stats.work as f64);
        self.stage = Stage::Crewed(Box::new(Crewed {
            crew,
            lore,
            review_at,
            review: None,
            scouts,
            scouted: None,
            waiting: Vec::new(),
        }));
    }

    /// Takes one step of a review of the plan.
    fn review(&mut self) {
        let Stage::Crewed(crewed) = &self.stage else { return };
        let (may_start_over, spent) = (self.may_start_over(), self.stats.work);
        // Reducing renumbers the items, so the weights do not carry over.
        let fresh = crewed.review.is_none().then(|| {
            self.planner(crewed.lore.for_strategy(self.strategy, self.problem()), 2 * spent)
        });
        let Stage::Crewed(crewed) = &mut self.stage else { return };
        if !may_start_over {
            crewed.review_at = f64::INFINITY;
            return;
        }
        crewed.crew.hold();
        crewed.review = crewed.review.take().or(fresh);
        let Some(planner) = &mut crewed.review else { return };
        let Some(plan) = planner.step(&mut self.solo, &mut self.stats.work) else { return };
        self.expected = plan.expected;
        (crewed.review, crewed.review_at) =
            (None, OVERRUN * plan.expected.max(self.stats.work as f64));
        // A search that has overrun is likely to go on as long again. If the dives say less, they
        // fall as far short for the other strategies.
        let whole = plan.estimate_before.max(2.0 * spent as f64);
        let anew = plan.estimate * whole / plan.estimate_before;
        if plan.lore.weights.strategy != self.strategy
            && WORTH_STARTING_OVER * anew < whole - spent as f64
        {
            self.launch(plan.problem, plan.lore, plan.expected, None);
        }
    }
}
