//! The best solutions, in order of cost.
//!
//! A round *collects* the cheapest so many above a floor, and hands them out. If more are wanted it
//! then *streams* all that cost as much as the last, and the next round starts above that. With
//! `distinct`, each task of [`Classes`] is searched for its best solution, which stands for a class.

mod bound;
mod branching;
mod cliques;
mod cover;
mod dominance;
mod lp;
mod parts;
mod saving;
mod source;
mod ties;
mod tree;

use std::collections::BTreeSet;
use std::sync::Arc;

use exacta_matrix::{OptionId, Problem, Sense};
use num_bigint::BigUint;
use num_integer::Integer;

use self::source::Source;
pub use self::tree::Tree;
use crate::auto::Task;
use crate::classes::Classes;
use crate::sieve::CHECK_WORK;
use crate::{Engine, Goal, Mode, Query, Search, Settings, Stats, Step};

/// The most solutions of one round.
const LARGEST_ROUND: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Objective {
    pub sense: Sense,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// So many, the best first.
    Ranked(u64),
    /// All that are best.
    Best,
    /// All that are as good as this total, in any order.
    AsGoodAs(i128),
}

/// How far a search for the best has come, in the problem's own costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub best: Option<i128>,
    /// No solution is better.
    pub bound: Option<i128>,
}

/// What a task is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Each solution within the cutoff, once.
    Each,
    /// Each, but the cutoff falls as they come.
    Falling,
    /// Any one that is cheapest. Every solution passes the check.
    OneBest,
}

type Priced = (i128, Vec<OptionId>);

fn total(costs: &[i128], options: &[OptionId]) -> i128 {
    options.iter().map(|&option| costs[option as usize]).sum()
}

/// The size of the costs that tell solutions apart. A few that are huge, to say "avoid this", leave it alone.
fn typical(costs: &[i128]) -> i128 {
    let mut sizes: Vec<i128> = costs
        .iter()
        .step_by(costs.len() / 1000 + 1)
        .map(|cost| cost.abs())
        .filter(|&size| size > 0)
        .collect();
    sizes.sort_unstable();
    sizes.get(sizes.len() / 4).copied().unwrap_or(1)
}

enum Phase {
    Collecting(u64),
    /// The dearest first, and the cost to stream after them.
    Handing(Vec<Priced>, Option<i128>),
    Streaming(i128),
    Done,
}

pub struct Ranking {
    problem: Arc<Problem>,
    source: Source,
    /// Each to be minimised, in units of their greatest common divisor. A maximum has a negative unit.
    costs: Arc<[i128]>,
    unit: i128,
    /// The sum of the negative ones.
    gains: i128,
    wanted: Wanted,
    goal: Goal,
    checked: bool,
    distinct: Option<Arc<[bool]>>,
    phase: Phase,
    /// Solutions that cost no more have been handed out.
    floor: i128,
    collected: BTreeSet<Priced>,
    classes: Option<Classes>,
    /// The best of the task of `classes` so far.
    task_best: Option<Priced>,
    /// The best of all so far, and whether that is proved.
    best: Option<Priced>,
    is_proved: bool,
    /// What each phase searches: the whole, or what an earlier run left.
    roots: Vec<Task>,
    /// The phase's tasks that have not begun, the next last.
    queue: Vec<Task>,
    aim: Aim,
    earlier_bound: Option<i128>,
    /// The solutions before the task in hand, and those of them that this run has reached.
    before_task: (BigUint, u64),
    /// Given where a count of the best may take short cuts. That count then races the stream of each
    /// task, which had done so much work when it began.
    short_cuts: Option<Settings>,
    ties: Option<(Box<Search>, u64)>,
    pub solution: Vec<OptionId>,
    own: Stats,
    pub rejected: u64,
}

impl Ranking {
    /// The query's clues must be built into the problem.
    pub fn new(
        problem: Arc<Problem>,
        query: Query,
        objective: Objective,
        settings: Settings,
    ) -> Self {
        let costs = || {
            (0..problem.option_count() as OptionId).map(|option| i128::from(problem.cost(option)))
        };
        let divisor = costs()
            .fold(0, |divisor, cost| if divisor == 1 { 1 } else { cost.gcd(&divisor) })
            .max(1);
        let unit = if objective.sense == Sense::Maximize { -divisor } else { divisor };
        let costs: Arc<[i128]> =
            costs().map(|cost| if unit == 1 { cost } else { cost / unit }).collect();
        let may_cut_short = query.may_cut_short()
            && matches!(query.mode, Mode::All)
            && settings.engine == Engine::Auto;
        let mut ranking = Self {
            source: Source::new(problem.clone(), costs.clone(), settings),
            problem,
            gains: costs.iter().map(|&cost| cost.min(0)).sum(),
            costs,
            unit,
            wanted: objective.wanted,
            goal: query.goal,
            checked: query.checked,
            distinct: query.distinct.cloned(),
            phase: Phase::Done,
            floor: i128::MIN,
            collected: BTreeSet::new(),
            classes: None,
            task_best: None,
            best: None,
            is_proved: false,
            roots: vec![Task::default()],
            queue: Vec::new(),
            aim: Aim::Each,
            before_task: Default::default(),
            earlier_bound: None,
            short_cuts: may_cut_short.then_some(settings),
            ties: None,
            solution: Vec::new(),
            own: Stats::default(),
            rejected: 0,
        };
        ranking.begin(match objective.wanted {
            Wanted::Ranked(count) => Phase::Collecting(count.clamp(1, settings.first_round)),
            Wanted::Best => Phase::Collecting(1),
            Wanted::AsGoodAs(total) => Phase::Streaming(Integer::div_floor(&total, &unit)),
        });
        ranking
    }

    pub fn stats(&self) -> Stats {
        Stats {
            solutions: self.own.solutions,
            ..self
                .own
                .then(self.source.stats())
                .then(self.ties.as_ref().map(|(ties, _)| ties.stats()).unwrap_or_default())
        }
    }

    pub fn count(&self) -> BigUint {
        let ties = self.ties.as_ref().map_or(BigUint::ZERO, |(ties, _)| ties.count());
        &self.before_task.0 + ties.max((self.own.solutions - self.before_task.1).into())
    }

    pub fn standing(&self) -> Standing {
        let best = self.best.as_ref().map(|best| best.0);
        let open = if self.queue.is_empty() {
            Some(self.source.least()).max(self.earlier_bound)
        } else {
            self.earlier_bound
        };
        let least = if self.is_proved {
            best
        } else {
            open.map(|least| least.min(best.unwrap_or(i128::MAX)))
        };
        let bound = least
            .filter(|least| (i128::MIN + 1..i128::MAX).contains(least))
            .map(|least| least.max(self.gains));
        Standing {
            best: best.map(|cost| cost * self.unit),
            bound: bound.map(|cost| cost * self.unit),
        }
    }

    pub fn best(&self) -> Option<&[OptionId]> {
        self.best.as_ref().map(|best| &best.1[..])
    }

    fn begin(&mut self, phase: Phase) {
        self.phase = phase;
        let wants_one = matches!(self.phase, Phase::Collecting(1)) && self.floor == i128::MIN;
        self.classes = self
            .distinct
            .clone()
            .filter(|_| !wants_one)
            .map(|distinct| Classes::new(distinct, &[]));
        self.aim = match self.phase {
            _ if !self.checked && (wants_one || self.classes.is_some()) => Aim::OneBest,
            Phase::Streaming(_) if self.classes.is_none() => Aim::Each,
            _ => Aim::Falling,
        };
        let roots = self.roots.iter().rev();
        match &mut self.classes {
            Some(classes) => classes.queue = roots.map(|task| task.clues().collect()).collect(),
            None => self.queue = roots.cloned().collect(),
        }
        self.start_next_task();
    }

    fn start_next_task(&mut self) {
        self.end_task();
        let task = self.classes.as_mut().and_then(Classes::next_task).map(Task::of);
        let Some(task) = task.or_else(|| self.queue.pop()) else { return self.end_phase() };
        self.source.start(&task, self.aim);
        if let (Phase::Streaming(level), Wanted::Best, Some(settings)) =
            (&self.phase, self.wanted, self.short_cuts)
        {
            self.ties = ties::costing_exactly(&self.problem, &self.costs, *level).map(|problem| {
                let mut search = Box::new(Search::new(Arc::new(problem), settings));
                search.start(Query { clues: &Vec::from_iter(task.clues()), ..Query::default() });
                (search, self.source.stats().work)
            });
        }
    }

    fn end_task(&mut self) {
        self.before_task = (self.count(), self.own.solutions);
        if let Some((ties, _)) = self.ties.take() {
            self.own = self.own.then(Stats { solutions: 0, ..ties.stats() });
        }
    }

    fn cutoff(&self) -> i128 {
        let of_phase = match (&self.phase, self.collected.last()) {
            (Phase::Streaming(level), _) => *level,
            (Phase::Collecting(count), Some((dearest, _)))
                if self.collected.len() as u64 == *count =>
            {
                dearest - 1
            }
            _ => i128::MAX,
        };
        self.task_best.as_ref().map_or(of_phase, |best| of_phase.min(best.0 - 1))
    }

    pub fn run<E>(
        &mut self,
        work: u64,
        mut check: impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, E> {
        let until = self.stats().work.saturating_add(work);
        while self.stats().work < until {
            let found = match &mut self.phase {
                _ if self.wanted == Wanted::Ranked(self.own.solutions) => return Ok(Step::Done),
                Phase::Done => return Ok(Step::Done),
                Phase::Handing(solutions, level) => {
                    let (found, level) = (solutions.pop(), *level);
                    match level {
                        _ if found.is_some() => {}
                        Some(level) => self.begin(Phase::Streaming(level)),
                        None => self.phase = Phase::Done,
                    }
                    found
                }
                Phase::Collecting(_) | Phase::Streaming(_) => match &mut self.ties {
                    Some((ties, began))
                        if ties.stats().work < self.source.stats().work - *began =>
                    {
                        let step = ties.run_unchecked(work);
                        ties.hold();
                        if step != Step::Done {
                            return Ok(step);
                        }
                        self.start_next_task();
                        None
                    }
                    _ => self.search(&mut check)?,
                },
            };
            if let Some((_, solution)) = found {
                (self.solution, self.own.solutions) = (solution, self.own.solutions + 1);
                if self.goal != Goal::Count {
                    return Ok(Step::Solution);
                }
            }
        }
        Ok(Step::Paused)
    }

    /// Takes one turn, and gives a solution that is to be handed out now.
    fn search<E>(
        &mut self,
        check: &mut impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Option<Priced>, E> {
        self.source.cutoff = self.cutoff();
        self.own.work += 50;
        let mut solution = Vec::new();
        let found = match self.source.step(&mut solution) {
            Step::Paused => None,
            Step::Solution => {
                self.own.work += u64::from(self.checked) * CHECK_WORK;
                if self.checked && !check(&solution)? {
                    self.rejected += 1;
                    return Ok(None);
                }
                let found = (total(&self.costs, &solution), solution);
                if self.best.as_ref().is_none_or(|best| found.0 < best.0) {
                    self.best = Some(found.clone());
                }
                if self.classes.is_none() {
                    Some(found)
                } else {
                    self.task_best.replace(found).and(None)
                }
            }
            Step::Done => match (self.task_best.take(), &mut self.classes) {
                (Some(best), Some(classes)) => {
                    self.is_proved = true;
                    classes.split(&self.problem, &best.1);
                    self.source.stop();
                    Some(best)
                }
                _ => {
                    self.start_next_task();
                    None
                }
            },
        };
        let found = found.filter(|(cost, _)| *cost > self.floor);
        let Phase::Collecting(count) = self.phase else { return Ok(found) };
        self.collected.extend(found);
        if self.collected.len() as u64 > count {
            self.collected.pop_last();
        }
        Ok(None)
    }

    fn end_phase(&mut self) {
        self.is_proved = true;
        match (&self.phase, self.wanted) {
            (&Phase::Collecting(count), wanted) => {
                let mut solutions: Vec<Priced> =
                    std::mem::take(&mut self.collected).into_iter().rev().collect();
                let wants_more =
                    !matches!(wanted, Wanted::Ranked(most) if most <= self.own.solutions + count);
                let level = solutions
                    .first()
                    .map(|dearest| dearest.0)
                    .filter(|_| wants_more && solutions.len() as u64 == count);
                if let Some(level) = level {
                    solutions.retain(|(cost, _)| *cost < level);
                    self.floor = level - 1;
                }
                self.phase = Phase::Handing(solutions, level);
            }
            (&Phase::Streaming(level), Wanted::Ranked(most)) => {
                self.floor = level;
                self.begin(Phase::Collecting(
                    (most - self.own.solutions)
                        .max(1)
                        .min((2 * self.own.solutions).min(LARGEST_ROUND)),
                ));
            }
            _ => self.phase = Phase::Done,
        }
    }
}
