//! Reaches one solution of each class without keeping any, however large the group (Read, 1978).
//!
//! Each node ranks some orbits of the elements that fix its required options. A child requires the
//! root of one orbit and forbids the orbits before it. So each solution's images have paths, and of
//! those with the earliest path the smallest is the one handed out. The test for that follows the
//! images down the same path (Linton, 2004), and prunes the nodes on the way too.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use exacta_symmetry::{Group, Orbit, Orbits};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::auto::{Task, Trail};
use crate::ledger::{Ledger, Lot, Scope, Turn};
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

/// A turn that takes nothing leaves the group as it is, so it joins the next.
fn shortened(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.dedup_by(|next, turn| {
        let joins = turn.taken.is_none();
        if joins {
            turn.avoided.append(&mut next.avoided);
            turn.taken = next.taken;
        }
        joins
    });
    turns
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

    /// All of a search.
    pub fn whole() -> Ledger {
        Ledger::new(BigUint::ZERO, [Lot::of(Scope::Path(Vec::new()), [Task::default()])])
    }

    pub fn count(&self) -> BigUint {
        &self.earlier + self.own.solutions
    }

    pub fn ledger(&self) -> Option<Ledger> {
        self.objective.is_none().then_some(())?;
        let turns: Vec<Turn> = self.path.iter().map(|node| node.turn(node.child, true)).collect();
        let whole = |turns| Lot::of(Scope::Path(shortened(turns)), [Task::default()]);
        let mut lots = Vec::from_iter(self.next.as_ref().map(|_| whole(turns.clone())));
        if self.leaf_order.is_some() {
            let scope = Scope::Path(shortened(turns.clone()));
            let own = self.leaves.ledger()?.lots.into_iter();
            lots.extend(own.map(|lot| Lot { scope: scope.clone(), ..lot }));
        }
        for (depth, node) in self.path.iter().enumerate().rev() {
            if node.child + 1 < node.children {
                lots.push(whole([&turns[..depth], &[node.turn(node.child + 1, false)]].concat()));
            }
        }
        lots.extend(self.lots.iter().rev().cloned());
        Some(Ledger { plain: self.plain.clone().into(), ..Ledger::new(self.count(), lots) })
    }

    /// Makes these turns the path, and gives the node at its end unless an image of it comes earlier.
    pub fn follow(&mut self, turns: &[Turn]) -> Option<(Task, Group)> {
        self.path.clear();
        self.next = Some((Task::default(), Group::clone(&self.group)));
        for Turn { avoided, taken } in turns {
            let (task, group) = self.next.take()?;
            let node = Node::new(task, group, avoided.iter().chain(taken));
            let child = node.orbits.len() - usize::from(taken.is_some());
            self.path.push(Node { child, children: child + 1, ..node });
            self.descend();
        }
        self.next.take()
    }

    /// The paths with and without an orbit that the node at the end of these turns would branch on.
    /// `None` if it is a leaf.
    pub fn fork(&mut self, turns: &[Turn]) -> Option<[Vec<Turn>; 2]> {
        let (task, group) = self.follow(turns)?;
        self.visit(task, group);
        let node = self.path.get(turns.len())?;
        Some(
            [node.turn(0, true), node.turn(1, false)]
                .map(|turn| shortened([turns, &[turn]].concat())),
        )
    }

    fn take_up(&mut self, lot: Lot) {
        let Scope::Path(turns) = &lot.scope else { return };
        self.next = self.follow(turns);
        if let Some((task, group)) = self.next.take_if(|_| lot.whole_weight().is_none()) {
            let rest = Ledger::new(BigUint::ZERO, [Lot { scope: Scope::All, ..lot }]);
            self.search_leaf(&task, &group, rest);
        }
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

/// The number of elements that map the set onto itself, for each that fixes the path's options.
/// `None` if an image of the set has an earlier path, or the same one and is smaller.
fn fixers(path: &[Node], set: &[OptionId], work: &mut u64) -> Option<BigUint> {
    let mut own = set.to_vec();
    own.sort_unstable();
    // Which of its options the elements found so far exchange.
    let (mut count, mut alike) = (BigUint::ONE, Orbits::new(own.len()));
    let own = Rc::new(own);
    // The deepest first: an image that equals the set has nothing below it that was not seen there.
    for (top, node) in path.iter().enumerate().rev() {
        let leaders = leading(node, &own)?;
        let Some(orbit) = node.orbits.get(node.child) else { continue };
        let root =
            own.binary_search(&orbit.points()[0]).expect("the set has the path's options") as u32;
        for place in leaders {
            let mut pending = vec![(top, Some(place), own.clone())];
            while alike.root(place as u32) != alike.root(root)
                && let Some((depth, place, image)) = pending.pop()
            {
                *work += 100 + 30 * image.len() as u64;
                let mut image = Rc::unwrap_or_clone(image);
                place.into_iter().for_each(|place| {
                    path[depth].orbits[path[depth].child].pull_to_root(image[place], &mut image)
                });
                if let Some(node) = path.get(depth + 1) {
                    let (leaders, image) = (leading(node, &image)?, Rc::new(image));
                    pending.extend(
                        leaders.into_iter().map(|place| (depth + 1, Some(place), image.clone())),
                    );
                    pending.extend((node.child == node.orbits.len()).then_some((
                        depth + 1,
                        None,
                        image,
                    )));
                    continue;
                }
                let mut sorted: Vec<(OptionId, u32)> = image.into_iter().zip(0..).collect();
                sorted.sort_unstable();
                match sorted.iter().map(|(option, _)| option).cmp(own.iter()) {
                    Ordering::Less => return None,
                    Ordering::Equal => {
                        (0..).zip(sorted).for_each(|(to, (_, from))| alike.join(from, to))
                    }
                    Ordering::Greater => {}
                }
            }
        }
        count *= alike.size(root);
    }
    Some(count)
}

/// The places of the set's options in the orbit of the node's child. `None` if it has one in an
/// earlier orbit.
fn leading(node: &Node, set: &[OptionId]) -> Option<Vec<usize>> {
    let ranked = set
        .iter()
        .enumerate()
        .filter_map(|(place, option)| Some((*node.ranks.get(option)?, place)));
    ranked
        .filter(|(rank, _)| *rank <= node.child)
        .map(|(rank, place)| (rank == node.child).then_some(place))
        .collect()
}
