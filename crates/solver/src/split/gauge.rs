//! Estimates a piece of a search, and halves it where the search itself would branch.

use std::cmp::Ordering;
use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use fastrand::Rng;
use num_traits::ToPrimitive;

use crate::auto::{Auto, Diver, Hint, Lore, Task, Trail};
use crate::best::Tree;
use crate::ledger::{Fraction, Scope};
use crate::orbital::Orderly;
use crate::residual::Residual;
use crate::{LARGEST, Mode, Query, Settings};

const FEWEST_DIVES: u32 = 3;

/// Pieces are ordered by their work.
#[derive(Clone)]
pub struct Piece {
    pub gauge: usize,
    pub scope: Scope,
    pub task: Task,
    pub weight: Fraction,
    /// The mean of so many dives.
    pub work: f64,
    pub dives: u32,
    pub is_divisible: bool,
}

impl Ord for Piece {
    fn cmp(&self, other: &Self) -> Ordering {
        self.work.total_cmp(&other.work)
    }
}

impl PartialOrd for Piece {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Piece {}

/// For the pieces of one problem.
pub struct Gauge {
    planned: Option<Hint>,
    auto: Auto,
    lore: Lore,
    /// In place of `auto`, where costs decide.
    tree: Option<Tree>,
    orderly: Option<Orderly>,
    /// A cut on any other option would put a class in two jobs.
    distinct: Option<(Arc<[bool]>, Trail)>,
    rng: Rng,
    pub spent: u64,
    /// The most work for one look at the tree, and whether one has taken that.
    patience: u64,
    pub is_slow: bool,
}

impl Gauge {
    pub fn new(
        problem: Arc<Problem>,
        query: Query,
        hint: Option<Hint>,
        tree: Option<Tree>,
        settings: Settings,
    ) -> Self {
        let orderly = match query.mode {
            Mode::UpTo(group) => {
                Some(Orderly::new(problem.clone(), group, query, Orderly::whole(), settings))
            }
            _ => None,
        };
        Self {
            lore: hint
                .as_ref()
                .map_or(Lore::new(settings.leaf_warm_up), |hint| hint.lore(&problem)),
            distinct: query
                .distinct
                .map(|distinct| (distinct.clone(), Trail::new(problem.clone(), &settings))),
            planned: hint,
            auto: Auto::new(problem, settings),
            tree,
            orderly,
            rng: Rng::with_seed(1),
            spent: 0,
            patience: settings.solo_work.saturating_mul(20).max(1_000_000),
            is_slow: false,
        }
    }

    /// The plan's weights are for the items of a reduced problem, so those of the dives replace them.
    pub fn hint(&self) -> Option<Hint> {
        self.planned.clone().map(|hint| Hint { records: self.lore.weights.records(), ..hint })
    }

    /// The piece's task with the clues of its path, and the symmetries that its search still gains by.
    fn place(&mut self, piece: &Piece) -> Option<(Task, f64)> {
        let (Scope::Path(turns), Some(orderly)) = (&piece.scope, &mut self.orderly) else {
            return Some((piece.task.clone(), 1.0));
        };
        let (task, group) = orderly.follow(turns)?;
        let task = Task::of(&Vec::from_iter(task.clues().chain(piece.task.clues())));
        Some((task, group.order().to_f64().unwrap_or(LARGEST).sqrt()))
    }

    /// Improves its estimate by dives that take about `effort`.
    pub fn weigh(&mut self, piece: Piece, effort: u64) -> Piece {
        let Some((task, gain)) = self.place(&piece) else {
            return Piece { work: 0.0, dives: u32::MAX, ..piece };
        };
        let (until, mut dives, mut sum) = (self.spent + effort, 0, 0.0);
        let mut diver = Diver::new(self.rng.u64(..), 1e100);
        diver.grace = effort / 4;
        while dives == 0 || !self.is_slow && (dives < FEWEST_DIVES || self.spent < until) {
            let (estimate, cost) = match &mut self.tree {
                Some(tree) => {
                    let before = tree.stats().work;
                    (tree.dive(&task, &mut self.rng, self.patience), tree.stats().work - before)
                }
                None => (
                    self.auto.dive(&task, 1.0, &mut self.lore, &mut diver).work,
                    self.auto.stats().work,
                ),
            };
            (dives, sum, self.spent) = (dives + 1, sum + estimate, self.spent + cost + 1000);
            self.is_slow |= self.tree.is_some() && cost >= self.patience;
            diver.enough = 2.0 * sum / f64::from(dives) / diver.grace.max(1) as f64;
        }
        let (sum, dives) = (sum / gain + piece.work * f64::from(piece.dives), dives + piece.dives);
        Piece { work: sum / f64::from(dives), dives, ..piece }
    }

    pub fn halve(&mut self, piece: &Piece) -> Option<[Piece; 2]> {
        let piece = &Piece { dives: 0, ..piece.is_divisible.then(|| piece.clone())? };
        if let (Scope::Path(turns), Some(orderly), None) =
            (&piece.scope, &mut self.orderly, piece.task.clues().next())
            && let Some(paths) = orderly.fork(turns)
        {
            return Some(paths.map(|turns| Piece { scope: Scope::Path(turns), ..piece.clone() }));
        }
        let (task, _) = self.place(piece)?;
        let option = self.choice(&task)?;
        let (mut with, mut without) = (piece.clone(), piece.clone());
        with.task.required.push(option);
        with.task.is_past_root = false;
        without.task.forbidden.push(option);
        Some([with, without])
    }

    /// `None` without a tree. One whose first branch takes too long is dropped.
    fn tree_choice(&mut self, task: &Task) -> Option<Option<OptionId>> {
        let tree = self.tree.as_mut()?;
        let before = tree.stats().work;
        let (choice, cost) = (tree.first_choice(task, self.patience), tree.stats().work - before);
        self.spent += cost;
        if cost >= self.patience {
            (self.tree, self.is_slow) = (None, true);
        }
        self.tree.as_ref().map(|_| choice)
    }

    fn choice(&mut self, task: &Task) -> Option<OptionId> {
        let own =
            self.tree_choice(task).unwrap_or_else(|| self.auto.first_choice(task, &self.lore));
        let Some((distinct, trail)) = &mut self.distinct else { return own };
        own.filter(|&option| distinct[option as usize]).or_else(|| {
            let root = trail.settle(task, &mut self.spent)?;
            let rest = Residual::new(trail.problem(), &root);
            let visible = |options: Vec<OptionId>| {
                let origins = options.into_iter().map(|option| rest.origins[option as usize]);
                Vec::from_iter(origins.filter(|&option| distinct[option as usize]))
            };
            let fewest = rest
                .choices()
                .into_iter()
                .map(visible)
                .filter(|options| !options.is_empty())
                .min_by_key(Vec::len);
            fewest
                .map(|options| options[0])
                .or_else(|| root.live.into_iter().find(|&option| distinct[option as usize]))
        })
    }
}
