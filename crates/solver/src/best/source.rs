//! The solutions of a task that are within a cutoff, from whichever method gets through them first.
//!
//! Where the relaxation says little, listing every solution is far quicker than bounding. So a plain
//! listing runs beside the [`Tree`], with a small share of the work until its end is in sight.

use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};

use super::cliques::with_cliques;
use super::parts::Parts;
use super::tree::Tree;
use super::{Aim, total};
use crate::auto::Task;
use crate::links::Links;
use crate::residual::Residual;
use crate::{Engine, Goal, Settings, Solver, Stats, Step};

/// What handing out a solution counts as, for each of its options.
const LISTING_WORK: u64 = 30;

pub struct Source {
    problem: Arc<Problem>,
    costs: Arc<[i128]>,
    settings: Settings,
    clues: Vec<Clue>,
    aim: Aim,
    pub cutoff: i128,
    links: Option<Links>,
    parts: Option<Box<Parts>>,
    tree: Option<Box<Tree>>,
    /// The tree's work when the task began.
    tree_began: u64,
    listing: Option<Solver>,
    listing_work: u64,
    /// Whether the listing was the quicker on the last task.
    listing_won: bool,
    is_stopped: bool,
    earlier: Stats,
}

impl Source {
    pub fn new(problem: Arc<Problem>, costs: Arc<[i128]>, settings: Settings) -> Self {
        // On one thread the two take turns in the same way every time, so ties come out the same.
        let settings = Settings { threads: 1, ..settings };
        let tree = (settings.engine == Engine::Auto)
            .then(|| Box::new(Tree::new(with_cliques(&problem), costs.clone(), &settings)));
        Self {
            problem,
            costs,
            settings,
            clues: Vec::new(),
            aim: Aim::Each,
            cutoff: i128::MAX,
            links: None,
            parts: None,
            tree,
            tree_began: 0,
            listing: None,
            listing_work: 0,
            listing_won: false,
            is_stopped: false,
            earlier: Stats::default(),
        }
    }

    pub fn start(&mut self, task: &Task, aim: Aim) {
        self.start_whole(task, aim);
        if let Some(root) =
            self.tree.as_ref().filter(|_| aim == Aim::OneBest).and_then(|tree| tree.settled())
        {
            self.parts = Residual::several_parts(&self.problem, &root)
                .and_then(|parts| Parts::new(parts, root, self.costs.clone(), self.settings))
                .map(Box::new);
        }
    }

    pub fn start_whole(&mut self, task: &Task, aim: Aim) {
        (self.earlier, self.is_stopped) = (self.earlier.then(self.beside_the_tree()), false);
        (self.clues, self.aim, self.listing, self.listing_work) =
            (task.clues().collect(), aim, None, 0);
        self.parts = None;
        match &mut self.tree {
            Some(tree) => {
                tree.start(task, aim);
                self.tree_began = tree.stats().work;
            }
            None => {
                self.links = Some(
                    Links::new(&self.problem.with_clues(&self.clues), Goal::List)
                        .priced(self.costs.clone()),
                )
            }
        }
    }

    /// The parts of the task that are left. `None` where only the whole of it can be named.
    pub fn remainder(&self) -> Option<Vec<Task>> {
        if self.is_stopped {
            return Some(Vec::new());
        }
        let nodes = self.tree.as_ref().filter(|_| self.parts.is_none())?.remainder()?;
        let task = |decisions: Vec<(OptionId, bool)>| {
            let own = decisions.into_iter().map(|(option, takes)| Clue::about(option, takes));
            Task::of(&Vec::from_iter(self.clues.iter().copied().chain(own)))
        };
        Some(nodes.into_iter().map(task).collect())
    }

    pub fn task(&self) -> Task {
        Task::of(&self.clues)
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Makes the task done.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    fn beside_the_tree(&self) -> Stats {
        let stats = self
            .links
            .as_ref()
            .map(|links| links.stats)
            .or(self.listing.as_ref().map(Solver::stats))
            .or(self.parts.as_ref().map(|parts| parts.stats()))
            .unwrap_or_default();
        Stats {
            work: stats.work + self.listing_work,
            chain: stats.work + self.listing_work,
            ..stats
        }
    }

    pub fn stats(&self) -> Stats {
        self.earlier
            .then(self.beside_the_tree())
            .then(self.tree.as_ref().map(|tree| tree.stats()).unwrap_or_default())
    }

    /// No solution of the task that is yet to come costs less.
    pub fn least(&self) -> i128 {
        match (&self.parts, &self.tree) {
            (Some(parts), _) => parts.least(),
            (_, Some(tree)) => tree.least(),
            _ => self.links.as_ref().map_or(i128::MIN, Links::least),
        }
    }

    /// Takes one turn. A solution ascends, and unless the aim is each it may have come before.
    pub fn step(&mut self, solution: &mut Vec<OptionId>) -> Step {
        let (turn, listed) = (self.settings.sample_work.div_ceil(4), self.beside_the_tree().work);
        solution.clear();
        if self.is_stopped {
            return Step::Done;
        } else if let Some(parts) = &mut self.parts {
            return parts.step(self.cutoff, solution);
        } else if let Some(links) = &mut self.links {
            links.set_cutoff(self.cutoff);
            let step = links.run(links.stats.work + turn, solution);
            solution.sort_unstable();
            return step;
        }
        let Some(tree) = &mut self.tree else { return Step::Done };
        let bounded = tree.stats().work - self.tree_began;
        let set_up = self.settings.sample_work + 100 * self.problem.entry_count() as u64;
        let is_in_sight = self
            .listing
            .as_ref()
            .and_then(Solver::pilot)
            .is_some_and(|pilot| listed < bounded && pilot.forecast() < 4.0 * bounded as f64);
        let lists = if self.aim == Aim::Each {
            self.listing_won
        } else if is_in_sight {
            listed < bounded
        } else {
            (listed + set_up) * self.settings.listing_share < bounded
        };
        if !lists {
            tree.cutoff = self.cutoff;
            let step = tree.run(tree.stats().work + turn, solution);
            self.listing_won &= step != Step::Done;
            return step;
        }
        let listing = self.listing.get_or_insert_with(|| {
            let mut listing = Solver::new(self.problem.clone(), self.settings);
            listing.start(&self.clues, Goal::List);
            listing
        });
        let step = listing.run(turn);
        self.listing_won |= step == Step::Done;
        self.listing_work += LISTING_WORK * listing.solution().len() as u64;
        solution.extend(listing.solution());
        let is_too_dear = total(&self.costs, solution) > self.cutoff;
        if step == Step::Solution && is_too_dear { Step::Paused } else { step }
    }
}
