//! Reaches one solution of each class without keeping any, however large the group (Read, 1978).
//!
//! Each node ranks some orbits of the elements that fix its required options. A child requires the
//! root of one orbit and forbids the orbits before it. So each solution's images have paths, and of
//! those with the earliest path the smallest is the one handed out. The test for that prunes the
//! nodes on the way too.

mod images;
mod paths;

use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use exacta_symmetry::{Group, Orbit};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use self::images::fixers;
use crate::auto::{Task, Trail};
use crate::ledger::{Ledger, Lot, Turn};
use crate::residual::Residual;
use crate::{Goal, Halt, Objective, Query, Search, Settings, Stats, Step};

pub struct Orderly {
    trail: Trail,
    pub leaves: Search,
    objective: Option<Objective>,
    group: Arc<Group>,
    distinct: Option<Arc<[bool]>>,
    goal: Goal,
    checked: bool,
    path: Vec<Node>,
    /// The node that is to be looked at next, and the order of the group of the leaf being searched.
    next: Option<(Task, Group)>,
    leaf_order: Option<BigUint>,
    /// The classes so far, and the effort that the leaf's own figures leave out.
    own: Stats,
    /// The solutions in those classes.
    pub plain: BigUint,
    pub rejected: u64,
    /// The classes of an earlier run, and what that left, the next last.
    earlier: BigUint,
    lots: Vec<Lot>,
}

struct Node {
    task: Task,
    group: Group,
    orbits: Vec<Orbit>,
    ranks: FxHashMap<OptionId, usize>,
    /// The child in hand. Past the orbits is the one that meets none of them.
    child: usize,
    children: usize,
}

impl Node {
    fn new<'a>(task: Task, group: Group, options: impl IntoIterator<Item = &'a OptionId>) -> Self {
        let (mut orbits, mut ranks) = (Vec::new(), FxHashMap::default());
        for &option in options {
            if !ranks.contains_key(&option) {
                let orbit = group.orbit(option);
                ranks.extend(orbit.points().iter().map(|&point| (point, orbits.len())));
                orbits.push(orbit);
            }
        }
        Self { task, group, orbits, ranks, child: 0, children: 0 }
    }

    /// To one child, or without `takes` to that child and all after it.
    fn turn(&self, child: usize, takes: bool) -> Turn {
        let mut roots = self.orbits.iter().map(|orbit| orbit.points()[0]);
        Turn {
            avoided: roots.by_ref().take(child).collect(),
            taken: roots.next().filter(|_| takes),
        }
    }
}

impl Orderly {
    /// The query's clues must be built into the problem.
    pub fn new(
        problem: Arc<Problem>,
        group: &Arc<Group>,
        query: Query,
        rest: Ledger,
        settings: Settings,
    ) -> Self {
        Self {
            trail: Trail::new(problem.clone(), &settings),
            leaves: Search::new(problem, settings),
            objective: query.objective,
            group: group.clone(),
            distinct: query.distinct.cloned(),
            goal: query.goal,
            checked: query.checked,
            path: Vec::new(),
            next: None,
            leaf_order: None,
            own: Stats::default(),
            plain: rest.plain.to_integer(),
            rejected: 0,
            earlier: rest.done.to_integer(),
            lots: rest.lots.into_iter().rev().collect(),
        }
    }

    pub fn count(&self) -> BigUint {
        &self.earlier + self.own.solutions
    }

    fn search_leaf(&mut self, task: &Task, group: &Group, rest: Ledger) {
        let goal = if self.goal == Goal::Find { Goal::Find } else { Goal::List };
        let clues: Vec<Clue> = task.clues().collect();
        let (distinct, objective) = (self.distinct.as_ref(), self.objective);
        self.leaves
            .resume(Query { clues: &clues, goal, distinct, objective, ..Query::default() }, rest);
        self.leaf_order = Some(group.order());
    }

    pub fn stats(&self) -> Stats {
        let leaf = if self.leaf_order.is_some() { self.leaves.stats() } else { Stats::default() };
        Stats { solutions: self.own.solutions, ..self.own.then(leaf) }
    }

    pub fn run<E>(
        &mut self,
        work: u64,
        mut check: impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, Halt<E>> {
        let until = self.stats().work.saturating_add(work);
        while let Some(left @ 1..) = until.checked_sub(self.stats().work) {
            if let Some((task, group)) = self.next.take() {
                self.visit(task, group);
            } else if self.leaf_order.is_some() {
                match self.leaves.run_unchecked(left) {
                    Step::Paused => break,
                    Step::Done => (self.own, self.leaf_order) = (self.stats(), None),
                    Step::Solution if self.accepts(&mut check)? && self.goal != Goal::Count => {
                        return Ok(Step::Solution);
                    }
                    Step::Solution => {}
                }
            } else {
                while self.path.pop_if(|node| node.child + 1 == node.children).is_some() {}
                if let Some(node) = self.path.last_mut() {
                    node.child += 1;
                    self.descend();
                } else {
                    let Some(lot) = self.lots.pop() else { return Ok(Step::Done) };
                    self.take_up(lot);
                }
            }
        }
        Ok(Step::Paused)
    }

    fn is_visible(&self, option: OptionId) -> bool {
        self.distinct.as_ref().is_none_or(|distinct| distinct[option as usize])
    }

    /// Makes the node a branch, or starts to search it if its group fixes all that it leaves open.
    fn visit(&mut self, task: Task, group: Group) {
        let Some(root) = self.trail.settle(&task, &mut self.own.work) else { return };
        let open: Vec<OptionId> =
            root.live.iter().copied().filter(|&option| self.is_visible(option)).collect();
        if group
            .generators()
            .all(|generator| open.iter().all(|&option| generator[option as usize] == option))
        {
            return self.search_leaf(&task, &group, Ledger::fresh());
        }
        let rest = Residual::new(self.trail.problem(), &root);
        self.own.work += 40 * rest.problem.entry_count() as u64;
        let choices = rest.choices().into_iter().map(|options| {
            Vec::from_iter(options.iter().map(|&option| rest.origins[option as usize]))
        });
        let choice = choices
            .filter(|options| options.iter().all(|&option| self.is_visible(option)))
            .min_by_key(Vec::len);
        let node = Node::new(task, group, choice.as_ref().unwrap_or(&open));
        self.path
            .push(Node { children: node.orbits.len() + usize::from(choice.is_none()), ..node });
        self.descend();
    }

    /// Makes the child in hand of the last node the next, unless an image of it comes earlier.
    fn descend(&mut self) {
        let Some(node) = self.path.last() else { return };
        let mut task = node.task.clone();
        task.forbidden.extend(node.orbits[..node.child].iter().flat_map(Orbit::points));
        let orbit = node.orbits.get(node.child);
        task.required.extend(orbit.map(|orbit| orbit.points()[0]));
        self.own.nodes += 1;
        let is_first = self.path.iter().all(|node| node.child == 0);
        if is_first || fixers(&self.path, &task.required, &mut self.own.work).is_some() {
            let group =
                orbit.map_or_else(|| node.group.clone(), |orbit| node.group.stabilizer(orbit));
            self.own.work += (50
                * group.generators().count().pow(2)
                * self.trail.problem().option_count()) as u64;
            self.next = Some((task, group));
        }
    }

    /// Whether the leaf's solution stands for a class, and that passes the check.
    fn accepts<E>(
        &mut self,
        check: &mut impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<bool, Halt<E>> {
        let visible: Vec<OptionId> = self
            .leaves
            .solution()
            .iter()
            .copied()
            .filter(|&option| self.is_visible(option))
            .collect();
        let Some(fixers) = fixers(&self.path, &visible, &mut self.own.work) else {
            return Ok(false);
        };
        if self.checked && !self.class_passes(check)? {
            self.rejected += 1;
            return Ok(false);
        }
        self.own.solutions += 1;
        self.plain +=
            self.group.order() / fixers / self.leaf_order.as_ref().unwrap_or(&BigUint::ONE);
        Ok(true)
    }

    /// Checks every member, since only the author says that the check has the group's symmetry.
    fn class_passes<E>(
        &mut self,
        check: &mut impl FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<bool, Halt<E>> {
        let first = self.leaves.solution().to_vec();
        let passes = check(&first).map_err(Halt::Check)?;
        let (mut seen, mut pending) = (FxHashSet::from_iter([first.clone()]), vec![first.clone()]);
        while let Some(member) = pending.pop() {
            for generator in self.group.generators() {
                let mut image: Vec<OptionId> =
                    member.iter().map(|&option| generator[option as usize]).collect();
                image.sort_unstable();
                if !seen.insert(image.clone()) {
                    continue;
                } else if check(&image).map_err(Halt::Check)? != passes {
                    let (passing, failing) = if passes { (first, image) } else { (image, first) };
                    return Err(Halt::MixedClass { passing, failing });
                }
                self.own.work += crate::sieve::CHECK_WORK;
                pending.push(image);
            }
        }
        Ok(passes)
    }
}
