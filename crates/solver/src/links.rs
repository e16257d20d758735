//! Dancing links, after Algorithms X, C and M of Knuth's *The Art of Computer Programming*, 7.2.2.1.
//!
//! Each item heads a circular list with a node for every option that could still cover it. A node
//! that is unlinked keeps its own links, so it can put itself back, as long as changes are undone
//! in the reverse of their order. The search picks the item with the fewest ways to go on, and
//! tries each in turn.
//!
//! This engine shares only the [`Problem`] with the other, so each is a check on the other.

use std::ops::Range;

use exacta_matrix::{Color, Item, NO_COLOR, OptionId, Problem};

use crate::{Goal, Stats, Step};

/// An entry of an option. Node `i` is instead the head of the list of item `i`.
#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    /// The next node of the same option, in a circle.
    right: u32,
    item: u32,
}

/// An item's place in the circular list of open items, and how often it is covered.
#[derive(Clone, Copy)]
struct Header {
    left: usize,
    right: usize,
    primary: bool,
    min: u64,
    max: u64,
    covered: u64,
}

/// One decision: which option is the next to cover `item`.
struct Level {
    item: usize,
    /// The node of the option being tried. The item's head stands for "no further option".
    node: usize,
    tries_left: u64,
    /// The options tried here that are still hidden, where the item may take more than one.
    set_aside: Vec<usize>,
}

pub struct Links {
    nodes: Vec<Node>,
    /// The colour and the option of each node.
    colors: Vec<Color>,
    options: Vec<OptionId>,
    /// The nodes of each option.
    ranges: Vec<Range<usize>>,
    /// The length of each item's list.
    lengths: Vec<u32>,
    /// One for each item, and a last one that heads the list of open items.
    headers: Vec<Header>,
    levels: Vec<Level>,
    /// Whether the last move went down the tree, to a position not yet looked at.
    advancing: bool,
    goal: Goal,
    pub stats: Stats,
}

impl Links {
    /// Searches until `stats.work` reaches `until`.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        while self.stats.work < until {
            if !self.advancing {
                let Some(level) = self.levels.pop() else { return Step::Done };
                self.take_back(&level);
                self.try_next(level);
            } else if let Some((item, tries_left)) = self.choose_item() {
                self.advancing = false;
                if tries_left > 0 {
                    self.commit(item);
                    self.try_next(Level { item, node: item, tries_left, set_aside: Vec::new() });
                }
            } else {
                self.advancing = false;
                self.stats.solutions += 1;
                if self.goal == Goal::List {
                    let chosen = self.levels.iter().filter(|level| level.node != level.item);
                    solution.extend(chosen.map(|level| self.options[level.node]));
                    return Step::Solution;
                }
            }
        }
        Step::Paused
    }

    /// The open item with the fewest ways to go on, and their number. An item that needs `k` more
    /// options cannot start with one of its last `k - 1`; one that needs none may also take none.
    fn choose_item(&mut self) -> Option<(usize, u64)> {
        let root = self.headers.len() - 1;
        let (mut best, mut fewest) = (root, u64::MAX);
        let mut item = self.headers[root].right;
        while item != root && fewest > 1 {
            let Header { right, min, covered, .. } = self.headers[item];
            let ways =
                (u64::from(self.lengths[item]) + 1).saturating_sub(min.saturating_sub(covered));
            if ways < fewest {
                (best, fewest) = (item, ways);
            }
            item = right;
            self.stats.work += 4;
        }
        (best != root).then_some((best, fewest))
    }

    /// Moves `level` to its next choice, or leaves it for good.
    fn try_next(&mut self, mut level: Level) {
        let item = level.item;
        if level.tries_left == 0 {
            for &node in level.set_aside.iter().rev() {
                self.unhide(node);
                self.relink(node);
            }
            return self.uncommit(item);
        }
        level.tries_left -= 1;
        level.node = self.nodes[level.node].down as usize;
        let node = level.node;
        if node != item {
            // A full item has hidden all its options. Any other must not meet this one again.
            if !self.is_full(item) {
                self.unlink(node);
                self.hide(node);
                level.set_aside.push(node);
            }
            self.others(node).for_each(|other| self.commit(other));
        } else if !self.is_full(item) {
            self.close(item);
        }
        self.levels.push(level);
        self.advancing = true;
        self.stats.nodes += 1;
    }

    /// Undoes the choice that `level` is trying.
    fn take_back(&mut self, level: &Level) {
        if level.node != level.item {
            self.others(level.node).rev().for_each(|other| self.uncommit(other));
        } else if !self.is_full(level.item) {
            self.reopen(level.item);
        }
    }

    /// Covers the node's item once more. If that fills it, its options leave the problem, but for
    /// those that give it the same colour.
    fn commit(&mut self, node: usize) {
        let item = self.nodes[node].item as usize;
        self.headers[item].covered += 1;
        if self.is_full(item) {
            self.cover(item, self.colors[node]);
        }
    }

    fn uncommit(&mut self, node: usize) {
        let item = self.nodes[node].item as usize;
        if self.is_full(item) {
            self.uncover(item, self.colors[node]);
        }
        self.headers[item].covered -= 1;
    }

    fn cover(&mut self, item: usize, color: Color) {
        self.close(item);
        self.stats.work += 10 + 40 * u64::from(self.lengths[item]);
        let mut node = self.nodes[item].down as usize;
        while node != item {
            if color == NO_COLOR || self.colors[node] != color {
                self.hide(node);
            }
            node = self.nodes[node].down as usize;
        }
    }

    fn uncover(&mut self, item: usize, color: Color) {
        let mut node = self.nodes[item].up as usize;
        while node != item {
            if color == NO_COLOR || self.colors[node] != color {
                self.unhide(node);
            }
            node = self.nodes[node].up as usize;
        }
        self.reopen(item);
    }

    /// Takes the node's option out of the lists of its other items.
    fn hide(&mut self, node: usize) {
        let mut other = self.nodes[node].right as usize;
        while other != node {
            other = self.unlink(other);
        }
    }

    fn unhide(&mut self, node: usize) {
        let mut other = self.nodes[node].right as usize;
        while other != node {
            other = self.relink(other);
        }
    }

    /// Takes a node out of its item's list, and gives the next node of its option.
    fn unlink(&mut self, node: usize) -> usize {
        let Node { up, down, right, item } = self.nodes[node];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.lengths[item as usize] -= 1;
        right as usize
    }

    fn relink(&mut self, node: usize) -> usize {
        let Node { up, down, right, item } = self.nodes[node];
        self.nodes[up as usize].down = node as u32;
        self.nodes[down as usize].up = node as u32;
        self.lengths[item as usize] += 1;
        right as usize
    }

    /// Takes an item out of the list of open items. A secondary item is never in it.
    fn close(&mut self, item: usize) {
        if let Header { left, right, primary: true, .. } = self.headers[item] {
            self.headers[left].right = right;
            self.headers[right].left = left;
        }
    }

    fn reopen(&mut self, item: usize) {
        if let Header { left, right, primary: true, .. } = self.headers[item] {
            self.headers[left].right = item;
            self.headers[right].left = item;
        }
    }

    fn is_full(&self, item: usize) -> bool {
        self.headers[item].covered == self.headers[item].max
    }

    /// The other nodes of the node's option.
    fn others(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        self.ranges[self.options[node] as usize].clone().filter(move |&other| other != node)
    }

    pub fn new(problem: &Problem, goal: Goal) -> Self {
        let root = problem.items().len();
        let header = |item: &Item| Header {
            left: root,
            right: root,
            primary: item.is_primary(),
            min: item.min(),
            max: item.max(),
            covered: 0,
        };
        let mut links = Self {
            nodes: (0..root as u32).map(|i| Node { up: i, down: i, right: i, item: i }).collect(),
            colors: vec![NO_COLOR; root],
            options: vec![0; root],
            ranges: vec![0..0; problem.option_count()],
            lengths: vec![0; root],
            headers: problem.items().iter().chain([&Item::Secondary]).map(header).collect(),
            levels: Vec::new(),
            advancing: true,
            goal,
            stats: Stats::default(),
        };
        for item in 0..root {
            links.headers[item].left = links.headers[root].left;
            links.reopen(item);
        }
        for (option, entries) in problem.options() {
            let range = links.nodes.len()..links.nodes.len() + entries.len();
            for (node, entry) in range.clone().zip(entries) {
                let right = if node + 1 == range.end { range.start } else { node + 1 } as u32;
                let up = links.nodes[entry.item as usize].up;
                links.nodes.push(Node { up, down: entry.item, right, item: entry.item });
                links.colors.push(entry.color);
                links.options.push(option);
                links.relink(node);
            }
            links.ranges[option as usize] = range;
        }
        for item in 0..root {
            if links.is_full(item) {
                links.cover(item, NO_COLOR);
            }
        }
        links
    }
}
