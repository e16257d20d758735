//! Replaces a count by fewer tasks with weights, by orbital branching (Ostrowski and others, 2011).
//!
//! Take the orbits of an item's options in some order, and sort the solutions by the first orbit
//! that they meet. Each member of that orbit is in equally many of them. So one member stands for
//! all, and a solution with `k` members counts `1 / k` times. That holds for symmetric solutions
//! too. The symmetries of what is left are then found anew.

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use exacta_symmetry::{Automorphisms, Graph, Orbits, find};
use num_bigint::BigUint;

use crate::Settings;
use crate::auto::{Task, Trail};
use crate::ledger::{Fraction, Weights};
use crate::residual::Residual;

const MOST_TASKS: usize = 30_000;
/// The most work for one group, during which a search cannot be stopped.
const MOST_WORK: u64 = 1_000_000_000;
/// The most other members of its orbit that may fit beside an option. Each subset is a task.
const MOST_COMPANIONS: usize = 7;
/// The most tasks that may come of branches that gain nothing, in the hope of gains below them.
const MOST_IDLE: usize = 16;

pub struct Forest {
    trail: Trail,
    /// The largest last.
    open: Vec<Node>,
    leaves: Vec<Node>,
    /// For the next group, and what the last one took.
    budget: u64,
    last_work: u64,
    ran_out: bool,
    /// Of the whole search, in the nodes that are left.
    share: f64,
}

#[derive(Clone)]
struct Node {
    task: Task,
    weight: Fraction,
    share: f64,
    idle: usize,
}

impl Forest {
    pub fn new(problem: Arc<Problem>, settings: Settings, budget: u64) -> Self {
        let root = Node { task: Task::default(), weight: BigUint::ONE.into(), share: 1.0, idle: 1 };
        Self {
            trail: Trail::new(problem, &settings),
            open: vec![root],
            leaves: Vec::new(),
            budget: budget.min(MOST_WORK),
            last_work: 0,
            ran_out: false,
            share: 1.0,
        }
    }

    /// Whether the work ran out before the group of the root was known, and more might do.
    pub fn wants_more_work(&self) -> bool {
        self.ran_out
            && self.budget < MOST_WORK
            && self.leaves.iter().all(|leaf| leaf.task.required.is_empty())
    }

    /// Branches at the largest node, unless that is not worth it. `allowance` is the work that may
    /// go into this for a search as large as the root's.
    pub fn grow(&mut self, allowance: f64, work: &mut u64) -> bool {
        let is_worth_it = |node: &mut Node| {
            self.last_work as f64 <= 8.0 * allowance * node.share
                && (self.last_work == 0 || *work as f64 <= 16.0 * allowance * self.share)
        };
        let has_room = self.open.len() + self.leaves.len() < MOST_TASKS;
        let Some(node) = self.open.pop_if(|node| has_room && is_worth_it(node)) else {
            return false;
        };
        let before = *work;
        self.share -= node.share;
        let children = self.branch(&node, work).unwrap_or_else(|| vec![(node, false)]);
        for (child, has_symmetry) in children {
            self.share += child.share;
            if has_symmetry {
                self.open
                    .insert(self.open.partition_point(|other| other.share < child.share), child);
            } else {
                self.leaves.push(child);
            }
        }
        self.last_work = (*work - before).max(1);
        if !self.ran_out {
            self.budget = self.budget.max(4 * self.last_work).min(MOST_WORK);
        }
        true
    }

    /// `None` if nothing was gained.
    pub fn harvest(self) -> Option<(Vec<Task>, Weights)> {
        let nodes = [self.leaves, self.open].concat();
        let gains = nodes.is_empty() || nodes.iter().any(|node| node.weight > BigUint::ONE.into());
        let (tasks, weights): (_, Vec<_>) =
            nodes.into_iter().map(|node| (node.task, node.weight)).unzip();
        gains.then(|| (tasks, Weights::new(&weights)))
    }

    /// The children, each with whether it is known to keep some symmetry. `None` for a leaf.
    fn branch(&mut self, node: &Node, work: &mut u64) -> Option<Vec<(Node, bool)>> {
        let Some(root) = self.trail.settle(&node.task, work) else { return Some(Vec::new()) };
        let rest = Residual::new(self.trail.problem(), &root);
        *work += (40 * rest.problem.entry_count() + 20 * self.trail.problem().items().len()) as u64;
        let group =
            self.group(&rest.problem, &[], work).filter(|group| !group.generators.is_empty())?;
        let choices = rest.choices();
        let fewest = choices.iter().map(Vec::len).min()?;
        let rate = |options: &Vec<OptionId>| {
            let orbits = representatives(options, &group.orbits);
            let gain =
                orbits.iter().map(|&option| f64::from(group.orbits.size(option))).sum::<f64>()
                    / orbits.len() as f64;
            // Members of an orbit on other items gain less: the search meets them only further down.
            let at_once = options.len() as f64 / orbits.len() as f64;
            // A poor item at the top would cost more than its symmetry gains.
            let is_useful = gain > 1.3 && orbits.len() <= 4 * fewest + 8;
            let children = (orbits.len() + fewest) as f64;
            (
                !is_useful,
                if is_useful { children / at_once / gain.sqrt() } else { options.len() as f64 },
            )
        };
        let ((is_idle, _), options) = choices
            .iter()
            .map(|options| (rate(options), options))
            .reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        let node = &Node {
            idle: if is_idle { node.idle * options.len() } else { node.idle },
            ..node.clone()
        };
        (node.idle <= MOST_IDLE).then_some(())?;
        self.children(node, &rest, options, &group, work).or_else(|| {
            let narrower = self.group(&rest.problem, options, work)?;
            self.children(node, &rest, options, &narrower, work)
        })
    }

    /// The symmetries that keep the ascending options `kept` among themselves.
    fn group(
        &mut self,
        problem: &Problem,
        kept: &[OptionId],
        work: &mut u64,
    ) -> Option<Automorphisms> {
        let mut graph = Graph::new(problem, |option| kept.binary_search(&option).is_ok().into());
        let group = find(&mut graph, self.budget);
        *work += graph.work;
        self.ran_out |= graph.work >= self.budget;
        group
    }

    /// `None` if some orbit has too many members that fit together, or they take too long.
    fn children(
        &mut self,
        node: &Node,
        rest: &Residual,
        options: &[OptionId],
        group: &Automorphisms,
        work: &mut u64,
    ) -> Option<Vec<(Node, bool)>> {
        let until = *work + MOST_WORK / 8;
        let mut members = vec![Vec::new(); rest.origins.len()];
        (0..)
            .zip(&rest.origins)
            .for_each(|(option, &origin)| members[group.orbits.root(option) as usize].push(origin));
        let (mut children, mut forbidden) = (Vec::new(), node.task.forbidden.clone());
        for option in representatives(options, &group.orbits) {
            let (orbit, option) =
                (&members[group.orbits.root(option) as usize], rest.origins[option as usize]);
            let problem = self.trail.problem();
            let fitting = |option, others: &[OptionId]| {
                Vec::from_iter(
                    others
                        .iter()
                        .copied()
                        .filter(|&other| other != option && !problem.clash(option, other)),
                )
            };
            let first = Task {
                required: [&node.task.required[..], &[option]].concat(),
                forbidden: forbidden.clone(),
                ..Task::default()
            };
            forbidden.extend(orbit);
            *work += (orbit.len() * problem.option(option).len().pow(2)) as u64;
            let mut pending = vec![(first, fitting(option, orbit), 1u32)];
            while let Some((mut task, mut companions, count)) = pending.pop() {
                *work += 500 + task.forbidden.len() as u64;
                (companions.len() <= MOST_COMPANIONS
                    && *work < until
                    && children.len() < MOST_TASKS)
                    .then_some(())?;
                if let Some(other) = companions.pop() {
                    let required = [&task.required[..], &[other]].concat();
                    pending.push((
                        Task { required, ..task.clone() },
                        fitting(other, &companions),
                        count + 1,
                    ));
                    task.forbidden.push(other);
                    pending.push((task, companions, count));
                } else {
                    let share = node.share / (options.len() as f64).powi(count as i32);
                    let child = Node {
                        task,
                        weight: &node.weight * Fraction::new(orbit.len().into(), count.into()),
                        share,
                        idle: node.idle,
                    };
                    children.push((child, group.order > orbit.len().into()));
                }
            }
        }
        Some(children)
    }
}

/// One option of each orbit, the largest orbits first: the later children gain most by their loss.
fn representatives(options: &[OptionId], orbits: &Orbits) -> Vec<OptionId> {
    let mut options = options.to_vec();
    options.sort_by_key(|&option| (std::cmp::Reverse(orbits.size(option)), orbits.root(option)));
    options.dedup_by_key(|option| orbits.root(*option));
    options
}
