//! The default engine: one [`driver`] walks a stack of ever smaller copies of the problem.
//!
//! A large problem starts as [`Sparse`] sets. When few enough options are live they become a table
//! of [`bits`], which is packed again each time it thins out. The [`leaf`] kernel finishes nodes
//! that fit in one word, wherever [`payoff`] has seen that to be quicker.

mod bits;
mod cpu;
mod dive;
mod driver;
mod forecast;
mod leaf;
mod matrix;
mod payoff;
mod sparse;
mod task;
mod weights;

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use fearless_simd::{Level, Simd, dispatch};

use self::bits::Tables;
use self::dive::Dive;
use self::driver::{ANY_ITEM, Event, State, Walk};
use self::forecast::Forecast;
use self::leaf::Leaf;
use self::matrix::Matrix;
use self::payoff::{Payoff, Tactic, Trial};
use self::sparse::Sparse;
pub use self::task::{Lore, Task};
use self::weights::Weights;
pub use self::weights::{Rule, Strategy};
use crate::{Goal, Settings, Stats, Step};

pub struct Auto {
    matrix: Matrix,
    settings: Settings,
    level: Level,
    /// Absent where the whole problem suits bitsets.
    sparse: Option<Sparse>,
    tables: Tables,
    leaf: Leaf,
    payoff: Payoff,
    walk: Walk,
    /// Those of the task in hand.
    forbidden: Vec<OptionId>,
    /// The copies of the problem in use, outermost first. None are left when the search is done.
    layers: Vec<Layer>,
}

/// One copy of the problem.
struct Layer {
    /// The number of the driver's frames that belong to the layers outside it.
    base: usize,
    /// Set where the leaf kernel was timed on the same node.
    trial: Option<Trial>,
}

impl Auto {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let matrix = Matrix::new(problem, &settings);
        let mut tables = Tables::new(&settings);
        let sparse = if matrix.suits_bitsets(matrix.size) {
            tables.build(
                &matrix,
                matrix.usable().collect(),
                0..matrix.quotas.len() as u32,
                &matrix.quotas,
            );
            None
        } else {
            Some(Sparse::new(&matrix))
        };
        Self {
            matrix,
            settings,
            level: if settings.portable { Level::baseline() } else { Level::new() },
            sparse,
            tables,
            leaf: Leaf::default(),
            payoff: Payoff::new(settings.leaf_warm_up),
            walk: Walk::default(),
            forbidden: Vec::new(),
            layers: Vec::new(),
        }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.matrix.problem
    }

    /// So much work makes the cost of starting a task small beside it.
    pub fn start_work(&self) -> u64 {
        let for_each_entry = if self.sparse.is_some() { 300 } else { 10 };
        (for_each_entry * self.matrix.size.entries as u64).min(self.settings.task_work * 1000)
    }

    /// Nothing of an earlier search carries over but `lore`, so the order of the solutions depends
    /// on the arguments alone.
    pub fn start(&mut self, task: &Task, lore: Option<Lore>, goal: Goal) {
        let Task { required, forbidden, is_past_root } = task;
        let fresh = || Lore {
            weights: Weights::default(),
            forecast: Forecast::default(),
            payoff: Payoff::new(self.settings.leaf_warm_up),
        };
        Lore { weights: self.walk.weights, forecast: self.walk.forecast, payoff: self.payoff } =
            lore.unwrap_or_else(fresh);
        self.walk.reset(goal);
        self.walk.is_past_root = *is_past_root;
        self.forbidden.clone_from(forbidden);
        self.leaf.clear();
        self.layers.clear();
        let (matrix, walk) = (&self.matrix, &mut self.walk);
        self.tables.keep(usize::from(self.sparse.is_none()));
        let consistent = match &mut self.sparse {
            Some(sparse) => sparse.on(matrix).restart(required, forbidden, walk),
            None => dispatch!(self.level, simd => {
                self.tables.innermost::<_, 0, 0, false>(simd, matrix, &self.payoff).restart(required, forbidden, walk)
            }),
        };
        if consistent {
            self.enter(None);
        }
    }

    pub fn stats(&self) -> Stats {
        self.walk.stats
    }

    /// Ends the search, and frees the memory that it grew.
    pub fn rest(&mut self) {
        self.layers.clear();
        self.tables.keep(usize::from(self.sparse.is_none()));
        self.tables.release();
    }

    pub fn lore(&self) -> Lore {
        Lore {
            weights: self.walk.weights.clone(),
            forecast: self.walk.forecast.clone(),
            payoff: self.payoff.rebased(self.walk.stats.work),
        }
    }

    /// At a pause, takes out the part of the search that would come last, unless that is all of it.
    /// Many siblings become two tasks, or they would be handed on one at a time.
    pub fn give_away(&mut self) -> Vec<Task> {
        const MANY: usize = 4;
        let Some((task, depth, item)) = self.split_off(self.depth().saturating_sub(1)) else {
            return Vec::new();
        };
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

    /// At a pause, takes out all that is left, in the order in which it would be searched.
    pub fn remainder(&mut self) -> Vec<Task> {
        let mut tasks: Vec<Task> =
            std::iter::from_fn(|| Some(self.split_off(self.depth())?.0)).collect();
        tasks.reverse();
        tasks
    }

    fn split_off(&mut self, frames: usize) -> Option<(Task, usize, u32)> {
        let mut split = self.walk.split_off(frames)?;
        split.0.forbidden.extend(&self.forbidden);
        Some(split)
    }

    /// Estimates the work of counting a task's solutions, and adds to `lore`. The dive ends at a
    /// node that stands for `enough` others, and gives that about `work`.
    pub fn dive(&mut self, task: &Task, lore: &mut Lore, seed: u64, enough: f64, work: u64) -> f64 {
        self.start(task, Some(lore.clone()), Goal::Count);
        self.walk.dive = Some(Dive::new(seed, enough));
        let mark = |auto: &Self| auto.walk.dive.as_ref().map_or(0, Dive::mark);
        let mut step = Step::Paused;
        while step == Step::Paused && self.stats().work < mark(self) + work {
            step = self.run(mark(self) + work, &mut Vec::new());
        }
        *lore = self.lore();
        let share =
            |dive: &Dive| if step == Step::Done { 1.0 } else { self.walk.share_done(dive.depth) };
        self.walk.dive.as_ref().map_or(0.0, |dive| dive.estimate(self.stats().work, share(dive)))
    }

    /// The ascending options that the task's root has taken or left live, after looking ahead if
    /// it suits bitsets.
    pub fn survivors(&mut self, task: &Task) -> Vec<OptionId> {
        let strategy = Strategy { rule: Rule::Fewest, looks_ahead: true };
        let payoff = Payoff::new(u64::MAX);
        self.start(
            task,
            Some(Lore {
                weights: Weights::new(strategy, 0),
                forecast: Forecast::default(),
                payoff,
            }),
            Goal::Count,
        );
        if self.run(0, &mut Vec::new()) == Step::Done {
            return self
                .walk
                .path
                .iter()
                .chain(&task.required)
                .copied()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect();
        }
        let mut options = match &self.sparse {
            Some(sparse) if self.tables.is_empty() => sparse.live_options(),
            _ => self.tables.live_options(),
        };
        options.extend(&self.walk.path);
        options.sort_unstable();
        options
    }

    /// Searches until the counted work reaches `until`.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        self.walk.until = until;
        let step = if self.leaf.has_solution() {
            Step::Solution
        } else {
            dispatch!(self.level, simd => self.run_layers(simd))
        };
        if step == Step::Solution {
            self.walk.stats.solutions += 1;
            solution.extend(&self.walk.path);
            self.leaf.pop_solution(solution);
        }
        step
    }

    #[inline(always)]
    fn run_layers<S: Simd>(&mut self, simd: S) -> Step {
        while let Some(&Layer { base, .. }) = self.layers.last() {
            let event = match &mut self.sparse {
                Some(sparse) if self.tables.is_empty() => {
                    self.walk.drive(&mut sparse.on(&self.matrix), base)
                }
                _ => self.tables.drive(simd, &self.matrix, &self.payoff, &mut self.walk, base),
            };
            match event {
                Event::Paused => return Step::Paused,
                Event::Solution => return Step::Solution,
                Event::Exhausted => self.leave(),
                Event::Shrunk => {
                    self.hand_over(simd, self.walk.depth(base));
                    if self.leaf.has_solution() {
                        return Step::Solution;
                    }
                }
            }
        }
        Step::Done
    }

    /// Gives the node at `depth` of the innermost layer to the leaf kernel or to a new layer.
    #[inline(always)]
    fn hand_over<S: Simd>(&mut self, simd: S, depth: usize) {
        let stats = &mut self.walk.stats;
        if let Some(sparse) = self.sparse.as_ref().filter(|_| self.tables.is_empty()) {
            stats.work += self.tables.build(
                &self.matrix,
                sparse.live_options(),
                sparse.open_items(),
                sparse.quotas(),
            );
            return self.enter(None);
        }
        let mut trial = None;
        let size = self.tables.leaf_size(depth);
        let tactic = self.payoff.tactic(size, stats.work);
        if let (Some(size), Tactic::Leaf | Tactic::Both) = (size, tactic) {
            let before = stats.work;
            let fits = self.tables.fill_leaf(simd, &self.matrix, depth, &mut self.leaf, stats);
            let steps = if fits { self.settings.leaf_steps } else { 0 };
            let found = self.leaf.search(simd, self.walk.goal, steps, stats);
            let cost = stats.work - before;
            match found {
                None => self.payoff.gave_up(size, cost, stats.work),
                Some(_) if tactic == Tactic::Both => {
                    self.leaf.clear();
                    trial = Some(self.payoff.begin(size, cost, stats.work));
                }
                Some(count) => {
                    if self.walk.goal == Goal::Count {
                        stats.solutions += count;
                    }
                    return;
                }
            }
        }
        let packing = self.tables.pack(simd, depth);
        stats.work += packing;
        self.enter(trial.map(|trial| trial.excluding(packing)));
    }

    fn enter(&mut self, trial: Option<Trial>) {
        self.layers.push(Layer { base: self.walk.enter(), trial });
    }

    fn leave(&mut self) {
        if let Some(Layer { trial: Some(trial), .. }) = self.layers.pop() {
            self.payoff.finish(trial, self.walk.stats.work);
        }
        if !self.layers.is_empty() {
            self.tables.pop();
        }
    }
}
