//! Branch and bound on the linear relaxation. It reaches each solution within the cutoff once.
//!
//! It goes depth first while that stays near the lowest bound, and then jumps to the node with that
//! bound. A node is dropped, and an option fixed, only on a [`Bound`] that is proved in integers.

mod sampling;
mod waiting;

use std::collections::VecDeque;
use std::sync::Arc;

use exacta_matrix::{OptionId, Problem, verify};

use self::waiting::Waiting;
use super::bound::Bound;
use super::branching::{Branch, History};
use super::lp::{Basis, Outcome, Simplex};
use super::{Aim, cover, dominance, total};
use crate::auto::{Point, Settled, Task, Trail};
use crate::{Settings, Stats, Step};

/// The pivots between two looks at the work.
const PIVOTS: usize = 50;
const LONG_ROOT: usize = 8 * PIVOTS;

pub struct Tree {
    pub(super) trail: Trail,
    pub(super) simplex: Simplex,
    pub(super) costs: Arc<[i128]>,
    pub(super) bound: Bound,
    pub(super) history: History,
    /// Solutions that cost more are not wanted.
    pub cutoff: i128,
    aim: Aim,
    root: Option<Root>,
    /// Whose state the trail holds.
    node: Option<Node>,
    /// The decisions since the root, and the siblings along them that have yet to be searched.
    decisions: Decisions,
    siblings: VecDeque<(Point, usize, Node)>,
    waiting: Waiting,
    /// A first search among the few options with the lowest reduced costs, which only seeks a cutoff.
    probe: Option<Probe>,
    local: Option<cover::LocalSearch>,
    nodes: u64,
    nodes_at_jump: u64,
    pub(super) own_work: u64,
    local_work: u64,
}

/// Options, each with whether it is taken.
type Decisions = Vec<(OptionId, bool)>;

struct Root {
    point: Point,
    bound: Bound,
    basis: Arc<Basis>,
    /// The one that its fixings are for.
    cutoff: i128,
}

struct Probe {
    options: usize,
    last_node: u64,
}

#[derive(Clone, Default)]
struct Node {
    least: i128,
    /// The orbit that it drops with its branch's option, and the ancestors in a row that had no symmetry.
    drops: Vec<OptionId>,
    asymmetric: u8,
    /// From its parent, with the parent's basis and objective.
    branch: Option<(Branch, Arc<Basis>, f64)>,
    /// The pivots that it has had. Its relaxation is loaded unless that is 0.
    pivots: usize,
}

impl Node {
    /// From its parent.
    fn decisions(&self) -> impl Iterator<Item = (OptionId, bool)> {
        self.branch
            .iter()
            .map(|(branch, ..)| branch.decision())
            .chain(self.drops.iter().map(|&option| (option, false)))
    }
}

impl Tree {
    pub fn new(problem: Arc<Problem>, costs: Arc<[i128]>, settings: &Settings) -> Self {
        let waiting = Waiting::new(problem.items().len());
        Self {
            simplex: Simplex::new(&problem, &costs, settings.level()),
            bound: Bound::new(&costs),
            history: History::new(costs.len()),
            trail: Trail::new(problem, settings),
            costs,
            cutoff: i128::MAX,
            aim: Aim::Each,
            root: None,
            node: None,
            decisions: Vec::new(),
            siblings: VecDeque::new(),
            waiting,
            probe: None,
            local: None,
            nodes: 0,
            nodes_at_jump: 0,
            own_work: 0,
            local_work: 0,
        }
    }

    pub fn start(&mut self, task: &Task, aim: Aim) {
        self.clear();
        (self.aim, self.root, self.probe, self.local) = (aim, None, None, None);
        let mut may_have_solutions = self.trail.restart(task);
        if may_have_solutions && aim == Aim::OneBest {
            let dominated = dominance::dominated(&self.trail, &self.costs, &mut self.own_work);
            may_have_solutions =
                self.trail.decide(dominated.into_iter().map(|option| (option, false)));
        }
        self.node = may_have_solutions.then_some(Node { least: i128::MIN, ..Node::default() });
    }

    /// The decisions of each node that is left, or `None` while that is all of the task.
    pub fn remainder(&self) -> Option<Vec<Decisions>> {
        self.root.as_ref().filter(|_| self.probe.is_none())?;
        let child = |above: &[(OptionId, bool)], node: &Node| {
            (node.least <= self.cutoff)
                .then(|| above.iter().copied().chain(node.decisions()).collect())
        };
        let siblings = self
            .siblings
            .iter()
            .rev()
            .filter_map(|(_, depth, node)| child(&self.decisions[..*depth], node));
        let waiting = self.waiting.iter().filter_map(|(above, node)| child(above, node));
        Some(
            self.node
                .iter()
                .map(|_| self.decisions.clone())
                .chain(siblings)
                .chain(waiting)
                .collect(),
        )
    }

    /// Just after a start, its root, unless that has no solution.
    pub fn settled(&self) -> Option<Settled> {
        self.node.as_ref().map(|_| self.trail.settled())
    }

    fn clear(&mut self) {
        self.decisions.clear();
        self.siblings.clear();
        self.waiting.clear();
        self.node = None;
    }

    pub fn stats(&self) -> Stats {
        let work = self.trail.work() + self.simplex.work + self.own_work + self.local_work;
        Stats { solutions: 0, nodes: self.nodes, work, chain: work }
    }

    /// No solution that is yet to come costs less.
    pub fn least(&self) -> i128 {
        if let (Some(root), Some(_)) = (&self.root, &self.probe) {
            return root.bound.least();
        }
        let open = self
            .siblings
            .iter()
            .map(|(.., node)| node)
            .chain(&self.node)
            .chain(self.waiting.iter().next().map(|(_, node)| node));
        open.map(|node| node.least).min().unwrap_or(i128::MAX)
    }

    /// Unless the aim is each solution, one may come again.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        while self.stats().work < until {
            if self.search_locally(solution) {
                return Step::Solution;
            }
            let Some(node) = self.node.take() else {
                if self.next_node() {
                    continue;
                }
                return Step::Done;
            };
            if self.visit(node, solution) {
                solution.sort_unstable();
                return Step::Solution;
            }
        }
        Step::Paused
    }

    /// A local search gets a fifth of the work at first, and less as it goes on without success.
    fn search_locally(&mut self, solution: &mut Vec<OptionId>) -> bool {
        let others = self.stats().work - self.local_work;
        let Some(local) = self
            .local
            .as_mut()
            .filter(|local| 4 * (self.local_work + 3 * local.fruitless) < others)
        else {
            return false;
        };
        local.run(self.cutoff, 100_000, &mut self.local_work, solution)
    }

    pub(super) fn taken_cost(&self) -> i128 {
        total(&self.costs, self.trail.taken())
    }

    pub(super) fn load(&mut self) {
        self.simplex.load(
            self.trail.live(),
            |option| self.trail.is_live(option),
            self.trail.sums(),
        );
    }

    /// Solves the loaded relaxation, and gives its objective with the options that are taken.
    pub(super) fn relax(&mut self, pivots: usize, is_trial: bool) -> (Outcome, f64) {
        let taken = self.taken_cost();
        let room = self.cutoff.saturating_sub(taken) as f64;
        // The margin is for the perturbed costs.
        let outcome = self.simplex.solve(room + 0.05 * self.simplex.unit, pivots, is_trial);
        (outcome, taken as f64 + self.simplex.objective())
    }

    /// Proves the bound of the duals in hand, and says whether that or their ray leaves any solution.
    pub(super) fn survives(&mut self, outcome: Outcome) -> bool {
        let Self { bound, trail, simplex, costs, .. } = self;
        self.own_work += 60 * trail.live().len() as u64 + 15 * trail.problem().items().len() as u64;
        if outcome == Outcome::Infeasible {
            let largest =
                simplex.ray().fold(f64::MIN_POSITIVE, |largest, dual| largest.max(dual.abs()));
            bound.prove(trail, simplex.ray().map(|dual| dual / largest * 1e6), |_| 0, 0);
            if bound.least() > 0 {
                return false;
            }
        }
        bound.prove(
            trail,
            simplex.duals(),
            |option| costs[option as usize],
            total(costs, trail.taken()),
        );
        bound.least() <= self.cutoff
    }

    /// Takes one step at a node, and says whether it met a solution.
    fn visit(&mut self, mut node: Node, solution: &mut Vec<OptionId>) -> bool {
        if node.least > self.cutoff {
            return false;
        } else if self.trail.live().is_empty() {
            self.own_work += 100;
            solution.clear();
            solution.extend(self.trail.taken());
            return self.taken_cost() <= self.cutoff;
        } else if node.pivots == 0 {
            self.load();
        }
        let (outcome, objective) = self.relax(PIVOTS, false);
        node.pivots += PIVOTS;
        // Past that many the method has stalled, and its duals serve as they are.
        let goes_on = outcome == Outcome::Unfinished
            && node.pivots < 1000 + 50 * self.trail.problem().items().len();
        if let Some((branch, _, before)) = node.branch.take_if(|_| !goes_on) {
            self.history.record(branch, objective - before);
        }
        // A long root should not keep the user from a good solution.
        if self.root.is_none() && self.aim != Aim::Each && node.pivots == LONG_ROOT {
            self.local = cover::LocalSearch::new(&self.trail, &self.costs, &Bound::default());
        }
        if goes_on && !node.pivots.is_multiple_of(16 * PIVOTS) {
            self.node = Some(node);
            return false;
        } else if !self.survives(outcome) {
            return false;
        }
        node.least = node.least.max(self.bound.least());
        if goes_on {
            // Loading anew clears the errors that have gathered.
            self.load();
            self.node = Some(node);
            return false;
        }
        if self.aim != Aim::Each && self.rounded(solution) {
            self.node = Some(node);
            return true;
        }
        self.fix_or_branch(node, objective);
        false
    }

    /// Whether the relaxation's own solution is whole, a solution, wanted, and new at this node.
    fn rounded(&mut self, solution: &mut Vec<OptionId>) -> bool {
        if self.aim != Aim::OneBest || self.simplex.support().any(|(_, share)| share < 1.0 - 1e-6) {
            return false;
        }
        solution.clear();
        solution.extend(
            self.simplex
                .support()
                .map(|(option, _)| option)
                .chain(self.trail.taken().iter().copied()),
        );
        solution.sort_unstable();
        total(&self.costs, solution) <= self.cutoff
            && verify(self.trail.problem(), &[], solution).is_ok()
    }

    fn fix_or_branch(&mut self, node: Node, objective: f64) {
        let before = self.trail.taken().len();
        if !self.trail.decide(self.bound.fixings(self.cutoff)) {
            return;
        }
        let again = Node { pivots: 0, ..node };
        if self.root.is_none() {
            let basis = Arc::new(self.simplex.basis());
            self.root = Some(Root {
                point: self.trail.point(),
                bound: self.bound.clone(),
                basis,
                cutoff: self.cutoff,
            });
            if self.aim != Aim::Each {
                self.local = cover::LocalSearch::new(&self.trail, &self.costs, &self.bound);
                let options = 3 * self.trail.problem().items().len();
                if self.local.is_none() && self.begin_probe(options) {
                    return;
                }
            }
        }
        // Forced moves may have taken options that the relaxation had only in part.
        if self.trail.live().is_empty() || self.trail.taken().len() > before {
            self.node = Some(again);
            return;
        }
        self.simplex.tidy();
        let basis = Arc::new(self.simplex.basis());
        let seeks_symmetry =
            self.aim == Aim::OneBest && self.probe.is_none() && again.asymmetric < 2;
        let fractions = self
            .simplex
            .support()
            .filter(|&(_, share)| share < 1.0 - 1e-6)
            .map(|(option, _)| option);
        let orbit = seeks_symmetry
            .then(|| dominance::largest_orbit(&self.trail, fractions, &mut self.own_work))
            .flatten();
        let (branch, sibling_is_dead) = self.choose_branch(&basis, objective, orbit.as_deref());
        let child = |branch: Branch| Node {
            drops: orbit.clone().filter(|_| !branch.decision().1).unwrap_or_default(),
            asymmetric: if orbit.is_some() { 0 } else { again.asymmetric.saturating_add(1) },
            branch: Some((branch, basis.clone(), objective)),
            ..again
        };
        if !sibling_is_dead {
            self.siblings.push_back((
                self.trail.point(),
                self.decisions.len(),
                child(branch.sibling()),
            ));
        }
        self.enter(child(branch));
    }

    /// The trail must be at the node's parent.
    fn enter(&mut self, node: Node) {
        self.nodes += 1;
        let Some((_, basis, _)) = &node.branch else { return };
        let depth = self.decisions.len();
        self.decisions.extend(node.decisions());
        if self.trail.decide(self.decisions[depth..].iter().copied()) {
            self.simplex.restore(basis);
            self.node = Some(node);
        }
    }

    /// Says whether it began one: a probe must be far smaller than the whole.
    fn begin_probe(&mut self, options: usize) -> bool {
        let Some(root) = self.root.as_ref().filter(|_| 3 * options < self.trail.live().len())
        else {
            return false;
        };
        self.probe = Some(Probe {
            options,
            last_node: self.nodes + 20 + self.trail.problem().items().len() as u64,
        });
        let unlikely =
            root.bound.unlikely(options).into_iter().filter(|&option| self.trail.is_live(option));
        let unlikely: Vec<_> = unlikely.map(|option| (option, false)).collect();
        self.node = self
            .trail
            .decide(unlikely)
            .then_some(Node { least: root.bound.least(), ..Node::default() });
        true
    }

    /// Goes back to the root, and fixes there what a lower cutoff now allows.
    fn back_to_root(&mut self) -> bool {
        let Some(root) = &mut self.root else { return false };
        self.trail.undo(root.point);
        if std::mem::replace(&mut root.cutoff, self.cutoff) != self.cutoff {
            if root.bound.least() > self.cutoff
                || !self.trail.decide(root.bound.fixings(self.cutoff))
            {
                self.root = None;
                self.clear();
                return false;
            }
            root.point = self.trail.point();
            self.local.iter_mut().for_each(|local| local.keep_live(&self.trail));
        }
        true
    }

    /// Says whether any may be left.
    fn next_node(&mut self) -> bool {
        if let Some(probe) =
            self.probe.take_if(|probe| self.siblings.is_empty() || self.nodes > probe.last_node)
        {
            self.clear();
            if self.back_to_root()
                && !self.begin_probe(3 * probe.options)
                && let Some(root) = &self.root
            {
                self.simplex.restore(&root.basis);
                self.node = Some(Node { least: root.bound.least(), ..Node::default() });
            }
            return self.root.is_some();
        }
        if self.wants_jump() {
            for (_, depth, node) in std::mem::take(&mut self.siblings)
                .into_iter()
                .filter(|(.., node)| node.least <= self.cutoff)
            {
                self.own_work += 1;
                self.waiting.push(self.decisions[..depth].to_vec(), node);
            }
        }
        if let Some((point, depth, node)) = self.siblings.pop_back() {
            if node.least <= self.cutoff {
                self.trail.undo(point);
                self.decisions.truncate(depth);
                self.enter(node);
            }
            return true;
        }
        let Some((decisions, node)) =
            self.waiting.pop().filter(|(_, node)| node.least <= self.cutoff)
        else {
            return false;
        };
        self.nodes_at_jump = self.nodes;
        if self.back_to_root() && self.trail.decide(decisions.iter().copied()) {
            self.decisions = decisions;
            self.enter(node);
        }
        true
    }

    fn wants_jump(&self) -> bool {
        let Some((_, depth, next)) = self.siblings.back() else { return false };
        let has_room = self.waiting.has_room(self.siblings.len(), *depth);
        let is_far = || {
            let lowest = self.least() as f64;
            let has_lasted = self.nodes - self.nodes_at_jump > 30 + 2 * *depth as u64;
            next.least as f64 > lowest
                && (has_lasted || next.least as f64 - lowest > 0.5 * (self.cutoff as f64 - lowest))
        };
        self.aim != Aim::Each && self.probe.is_none() && has_room && is_far()
    }
}
