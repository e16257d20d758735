//! Dancing links, after Algorithms X, C and M of Knuth's *The Art of Computer Programming*, 7.2.2.1.
//!
//! Each item heads a circular list with a node for every option that could still cover it. A node
//! that is unlinked keeps its own links, so it can put itself back, as long as changes are undone
//! in the reverse of their order. The search picks the item with the fewest ways to go on, and
//! tries each in turn.
//!
//! This engine shares only the [`Problem`] with the other, so each is a check on the other.

mod pricing;

use exacta_matrix::{Color, Item, NO_COLOR, OptionId, Problem};

use self::pricing::Pricing;
use crate::{Goal, Stats, Step};

/// An entry of an option. Node `i` is instead the head of the list of item `i`.
#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    item: u32,
    /// The nodes of an option lie side by side, from this one to that one.
    first: u32,
    last: u32,
    color: Color,
}

/// An item's place in the circular list of open items, and how often it may still be covered.
#[derive(Clone, Copy)]
struct Header {
    left: u32,
    right: u32,
    /// The length of its list.
    length: u32,
    primary: bool,
    /// The options that it can still take. Options that agree on a colour take it below 0.
    room: i64,
    /// How much of that room may stay unused.
    slack: i64,
}

/// One decision: which option is the next to cover `item`.
#[derive(Clone, Copy)]
struct Level {
    item: usize,
    /// The node of the option being tried. The item's head stands for "no further option".
    node: usize,
    tries_left: i64,
    /// The length of `Links::set_aside` before this level.
    set_aside: usize,
}

pub struct Links {
    nodes: Vec<Node>,
    /// The option of each node.
    options: Vec<OptionId>,
    /// The weight of each node, and the largest on each item. Empty where all are 1.
    weights: Vec<u32>,
    heaviest: Vec<u32>,
    /// One for each item, and a last one that heads the list of open items.
    headers: Vec<Header>,
    levels: Vec<Level>,
    /// Options that a level has tried and keeps hidden, because its item may take more than one.
    set_aside: Vec<usize>,
    /// Whether the last move went down the tree, to a position not yet looked at.
    advancing: bool,
    goal: Goal,
    pricing: Option<Box<Pricing>>,
    /// A rough cost of one node, since counting each update would slow it down.
    node_work: u64,
    pub stats: Stats,
}

impl Links {
    /// Searches until `stats.work` reaches `until`.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        if self.weights.is_empty() && self.pricing.is_none() {
            self.search::<true>(until, solution)
        } else {
            self.search::<false>(until, solution)
        }
    }

    /// A `PLAIN` search has neither weights nor costs to test for.
    #[inline(never)]
    fn search<const PLAIN: bool>(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        while self.stats.work < until {
            let level = if !std::mem::take(&mut self.advancing) {
                let Some(level) = self.levels.pop() else { return Step::Done };
                self.take_back::<PLAIN>(level);
                level
            } else if !PLAIN && self.is_too_dear() {
                continue;
            } else if let Some((item, tries_left)) = self.choose_item::<PLAIN>() {
                if tries_left <= 0 {
                    continue;
                }
                self.commit(item);
                Level { item, node: item, tries_left, set_aside: self.set_aside.len() }
            } else {
                self.stats.solutions += 1;
                if self.goal == Goal::Count {
                    continue;
                }
                let chosen = self.levels.iter().filter(|level| level.node != level.item);
                solution.extend(chosen.map(|level| self.options[level.node]));
                return Step::Solution;
            };
            self.try_next::<PLAIN>(level);
        }
        Step::Paused
    }

    /// The open item with the fewest ways to go on, and their number. An item that needs `k` more
    /// options cannot start with one of its last `k - 1`; one that needs none may also take none.
    fn choose_item<const PLAIN: bool>(&self) -> Option<(usize, i64)> {
        let root = self.headers.len() - 1;
        let (mut best, mut fewest) = (root, i64::MAX);
        let mut item = self.headers[root].right as usize;
        while item != root {
            let Header { right, length, room, slack, .. } = self.headers[item];
            let mut need = (room - slack).max(0);
            if !PLAIN && let Some(&heaviest) = self.heaviest.get(item) {
                need = (need as u64).div_ceil(heaviest.into()) as i64;
            }
            let ways = i64::from(length) + 1 - need;
            if ways <= 1 {
                return Some((item, ways));
            }
            (best, fewest) = if ways < fewest { (item, ways) } else { (best, fewest) };
            item = right as usize;
        }
        (best != root).then_some((best, fewest))
    }

    /// Moves `level` to its next choice, or leaves it for good.
    #[inline(always)]
    fn try_next<const PLAIN: bool>(&mut self, mut level: Level) {
        let item = level.item;
        if level.tries_left == 0 {
            for position in (level.set_aside..self.set_aside.len()).rev() {
                let node = self.set_aside.swap_remove(position);
                self.unhide(node);
                self.relink(node);
            }
            return self.uncommit(item);
        }
        level.tries_left -= 1;
        level.node = self.nodes[level.node].down as usize;
        let (node, mut fits) = (level.node, true);
        if node != item {
            // A full item has hidden all its options. Any other must not meet this one again.
            if !self.is_full(item) {
                self.unlink(node);
                self.hide(node);
                self.set_aside.push(node);
            }
            self.others(node).for_each(|other| self.commit(other));
            fits = PLAIN || self.weights.is_empty() || self.add_weights(node);
        } else if !self.is_full(item) {
            self.close(item);
        }
        self.levels.push(level);
        self.advancing = fits;
        self.stats.nodes += 1;
        self.stats.work += self.node_work;
    }

    /// Undoes the choice that `level` is trying.
    #[inline(always)]
    fn take_back<const PLAIN: bool>(&mut self, level: Level) {
        if level.node != level.item {
            if !PLAIN && !self.weights.is_empty() {
                self.remove_weights(level.node);
            }
            self.others(level.node).rev().for_each(|other| self.uncommit(other));
        } else if !self.is_full(level.item) {
            self.reopen(level.item);
        }
    }

    /// Counts the rest of the weights of an option that has been counted once, and says whether they fit.
    #[inline(never)]
    fn add_weights(&mut self, node: usize) -> bool {
        let mut fits = true;
        for node in self.nodes[node].first as usize..=self.nodes[node].last as usize {
            let (item, rest) = (self.nodes[node].item as usize, i64::from(self.weights[node]) - 1);
            let room = self.headers[item].room;
            self.headers[item].room -= rest;
            fits &= rest == 0 || rest <= room;
            if rest > 0 && rest == room {
                self.cover(item, NO_COLOR);
            }
        }
        fits
    }

    #[inline(never)]
    fn remove_weights(&mut self, node: usize) {
        for node in (self.nodes[node].first as usize..=self.nodes[node].last as usize).rev() {
            let (item, rest) = (self.nodes[node].item as usize, i64::from(self.weights[node]) - 1);
            if rest > 0 && self.is_full(item) {
                self.uncover(item, NO_COLOR);
            }
            self.headers[item].room += rest;
        }
    }

    /// Covers the node's item once more. If that fills it, its options leave the problem, but for
    /// those that give it the same colour.
    #[inline(always)]
    fn commit(&mut self, node: usize) {
        let item = self.nodes[node].item as usize;
        self.headers[item].room -= 1;
        if self.is_full(item) {
            self.cover(item, self.nodes[node].color);
        }
    }

    #[inline(always)]
    fn uncommit(&mut self, node: usize) {
        let item = self.nodes[node].item as usize;
        if self.is_full(item) {
            self.uncover(item, self.nodes[node].color);
        }
        self.headers[item].room += 1;
    }

    #[inline(always)]
    fn cover(&mut self, item: usize, color: Color) {
        self.close(item);
        let mut node = self.nodes[item].down as usize;
        while node != item {
            if color == NO_COLOR || self.nodes[node].color != color {
                self.hide(node);
            }
            node = self.nodes[node].down as usize;
        }
    }

    #[inline(always)]
    fn uncover(&mut self, item: usize, color: Color) {
        let mut node = self.nodes[item].up as usize;
        while node != item {
            if color == NO_COLOR || self.nodes[node].color != color {
                self.unhide(node);
            }
            node = self.nodes[node].up as usize;
        }
        self.reopen(item);
    }

    /// Takes the node's option out of the lists of its other items.
    fn hide(&mut self, node: usize) {
        self.others(node).for_each(|other| self.unlink(other));
    }

    fn unhide(&mut self, node: usize) {
        self.others(node).for_each(|other| self.relink(other));
    }

    /// The other nodes of the node's option.
    #[inline(always)]
    fn others(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let Node { first, last, .. } = self.nodes[node];
        (first as usize..last as usize).map(move |other| other + usize::from(other >= node))
    }

    /// Takes a node out of its item's list.
    fn unlink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.headers[item as usize].length -= 1;
    }

    fn relink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = node as u32;
        self.nodes[down as usize].up = node as u32;
        self.headers[item as usize].length += 1;
    }

    /// Takes an item out of the list of open items. A secondary item is never in it.
    fn close(&mut self, item: usize) {
        if let Header { left, right, primary: true, .. } = self.headers[item] {
            self.headers[left as usize].right = right;
            self.headers[right as usize].left = left;
        }
    }

    fn reopen(&mut self, item: usize) {
        if let Header { left, right, primary: true, .. } = self.headers[item] {
            self.headers[left as usize].right = item as u32;
            self.headers[right as usize].left = item as u32;
        }
    }

    fn is_full(&self, item: usize) -> bool {
        self.headers[item].room == 0
    }

    pub fn new(problem: &Problem, goal: Goal) -> Self {
        let root = problem.items().len();
        let clamp = |bound: u64| bound.min(1 << 62) as i64;
        let header = |item: &Item| Header {
            left: root as u32,
            right: root as u32,
            length: 0,
            primary: item.is_primary(),
            room: clamp(item.max()),
            slack: clamp(item.max()) - clamp(item.min()),
        };
        let mut links = Self {
            nodes: (0..root as u32)
                .map(|i| Node { up: i, down: i, item: i, first: i, last: i, color: NO_COLOR })
                .collect(),
            options: vec![0; root],
            weights: Vec::new(),
            heaviest: problem.heaviest(),
            headers: problem.items().iter().chain([&Item::Secondary]).map(header).collect(),
            levels: Vec::new(),
            set_aside: Vec::new(),
            advancing: true,
            goal,
            pricing: None,
            node_work: 100 + problem.entry_count() as u64 / 4,
            stats: Stats::default(),
        };
        for item in 0..root {
            links.headers[item].left = links.headers[root].left;
            links.reopen(item);
        }
        for (option, entries) in problem.options() {
            let first = links.nodes.len() as u32;
            let last = first + entries.len() as u32 - 1;
            for entry in entries {
                let (item, color) = (entry.item, entry.color());
                if !links.heaviest.is_empty() {
                    links.weights.resize(links.nodes.len(), 1);
                    links.weights.push(entry.weight() as u32);
                }
                links.nodes.push(Node {
                    up: links.nodes[item as usize].up,
                    down: item,
                    item,
                    first,
                    last,
                    color,
                });
                links.options.push(option);
                links.relink(links.nodes.len() - 1);
            }
        }
        for item in 0..root {
            if links.is_full(item) {
                links.cover(item, NO_COLOR);
            }
        }
        links
    }
}
