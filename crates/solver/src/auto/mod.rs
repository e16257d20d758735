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
mod hint;
mod leaf;
mod matrix;
mod payoff;
mod sparse;
mod task;
mod tasks;
mod trail;
mod weights;

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use fearless_simd::{Level, Simd, dispatch};

use self::bits::Tables;
pub use self::dive::{Diver, Sample};
use self::driver::{Event, State, Walk};
pub use self::hint::Hint;
use self::leaf::Leaf;
use self::matrix::Matrix;
use self::payoff::{Payoff, Tactic, Trial};
use self::sparse::Sparse;
pub use self::task::{Lore, Task};
pub use self::trail::{Point, Settled, Trail};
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
    tree: usize,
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
            let mut options = Vec::with_capacity(matrix.size.options);
            matrix.usable().for_each(|option| options.push(option));
            tables.build(&matrix, options, 0..matrix.quotas.len() as u32, &matrix.quotas);
            None
        } else {
            Some(Sparse::new(&matrix))
        };
        Self {
            matrix,
            settings,
            level: settings.level(),
            sparse,
            tables,
            leaf: Leaf::default(),
            payoff: Payoff::new(settings.leaf_warm_up),
            walk: Walk::default(),
            forbidden: Vec::new(),
            tree: 0,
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
        let Task { required, forbidden, is_past_root, tree } = task;
        self.tree = *tree;
        Lore { weights: self.walk.weights, forecast: self.walk.forecast, payoff: self.payoff } =
            lore.unwrap_or_else(|| Lore::new(self.settings.leaf_warm_up));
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

    /// At a pause, the share of the search that is done, at a rough guess.
    pub fn share_done(&self) -> f64 {
        self.walk.share_done()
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
