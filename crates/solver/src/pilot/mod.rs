//! Steers the default engine. An easy problem is searched at once, on the caller's thread.
//!
//! One that outlasts that is [sampled](planner), [reduced](reduce) if it is large, and handed to a
//! [`crew`] of threads. If it far outlasts its estimate it is sampled again, and may start over.
//! Where a few solutions are enough, [`scouts`] look for one meanwhile.

mod crew;
mod planner;
mod reduce;
mod scouts;
mod worker;

use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};

use self::crew::{Crew, Next};
use self::planner::{Plan, Planner};
use self::scouts::Scouts;
use self::worker::{Job, MOST_GIFTS};
use crate::auto::{Auto, Lore, Strategy, Task};
use crate::{Goal, Settings, Stats, Step};

/// A plan is reviewed when the search has taken this many times its estimate, or its work at the
/// last review. Starting over must promise to be this many times quicker than going on.
const OVERRUN: f64 = 3.0;
const WORTH_STARTING_OVER: f64 = 2.0;

pub struct Pilot {
    settings: Settings,
    solo: Auto,
    root: Task,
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

struct Crewed {
    crew: Crew,
    lore: Lore,
    /// The work at which the plan is next reviewed, and a review in progress.
    review_at: f64,
    review: Option<Planner>,
    /// Until there is a solution.
    scouts: Option<Scouts>,
    /// A scout's solution, which the crew will reach again.
    scouted: Option<Vec<OptionId>>,
    /// The crew's solutions that have yet to be handed out, last first.
    waiting: Vec<Vec<OptionId>>,
}

impl Pilot {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let solo = Auto::new(problem, settings);
        Self {
            settings,
            solo,
            root: Task::default(),
            goal: Goal::Count,
            stage: Stage::Done,
            stats: Stats::default(),
            strategy: Strategy::default(),
        }
    }

    /// Clues about colours must be built into the problem.
    pub fn start(&mut self, clues: &[Clue], goal: Goal) {
        let Task { required, forbidden, .. } = &mut self.root;
        required.clear();
        forbidden.clear();
        for clue in clues {
            match *clue {
                Clue::Require(option) => required.push(option),
                Clue::Forbid(option) => forbidden.push(option),
                Clue::RequireColor(..) | Clue::ForbidColor(..) => {}
            }
        }
        required.sort_unstable();
        required.dedup();
        self.solo.start(&self.root, None, goal);
        (self.goal, self.stage, self.stats, self.strategy) =
            (goal, Stage::Solo, Stats::default(), Strategy::default());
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
                    let planner = Planner::new(
                        self.root.clone(),
                        self.solo.lore(),
                        self.goal,
                        self.settings,
                        0,
                    );
                    let rest = (self.solo.depth() <= MOST_GIFTS).then(|| self.solo.remainder());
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
                    self.launch(plan, rest.filter(|_| !starts_over));
                }
                Stage::Crewed(crewed)
                    if crewed.review.is_some() || self.stats.work as f64 > crewed.review_at =>
                {
                    self.review()
                }
                Stage::Crewed(crewed) => {
                    match crewed.advance(&mut self.stats, self.settings.threads, solution) {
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
    fn launch(&mut self, plan: Plan, tasks: Option<Vec<Task>>) {
        let Plan { problem, lore, expected, .. } = plan;
        let tasks = tasks.unwrap_or_else(|| {
            self.stats.solutions = 0;
            vec![self.root.clone()]
        });
        self.solo.rest();
        self.strategy = lore.weights.strategy;
        self.stats.chain = self.stats.work;
        let wants_scouts = self.goal == Goal::Find && self.stats.solutions == 0;
        let earlier =
            if let Stage::Crewed(crewed) = &mut self.stage { crewed.scouts.take() } else { None };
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
        let may_start_over = self.may_start_over();
        let Stage::Crewed(crewed) = &mut self.stage else { return };
        if !may_start_over {
            crewed.review_at = f64::INFINITY;
            return;
        }
        let spent = self.stats.work;
        // Reducing renumbers the items, so the weights do not carry over.
        let lore = || crewed.lore.for_strategy(self.strategy, self.solo.problem());
        let planner = crewed.review.get_or_insert_with(|| {
            Planner::new(self.root.clone(), lore(), self.goal, self.settings, 2 * spent)
        });
        let Some(plan) = planner.step(&mut self.solo, &mut self.stats.work) else { return };
        (crewed.review, crewed.review_at) =
            (None, OVERRUN * plan.expected.max(self.stats.work as f64));
        // A search that has overrun is likely to go on as long again. If the dives say less, they
        // fall as far short for the other strategies.
        let whole = plan.estimate_before.max(2.0 * spent as f64);
        let anew = plan.estimate * whole / plan.estimate_before;
        if plan.lore.weights.strategy != self.strategy
            && WORTH_STARTING_OVER * anew < whole - spent as f64
        {
            self.launch(plan, None);
        }
    }
}

impl Crewed {
    /// Takes one turn. What happens depends on the batches in their order, and not on when they came.
    fn advance(
        &mut self,
        stats: &mut Stats,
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
                self.scouts.iter_mut().for_each(|scouts| scouts.ordinary_work += batch.stats.work);
                self.waiting = batch.solutions;
                self.waiting.reverse();
                self.scouts.take_if(|_| !self.waiting.is_empty());
                None
            }
        }
    }
}
