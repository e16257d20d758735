//! The nodes that a depth-first search has left for later, each with the decisions above it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Decisions, Node};

/// With more, the search stays depth first.
const MOST_BYTES: usize = 12 << 20;

pub(super) struct Waiting {
    /// By bound, and of equals the latest first.
    nodes: BTreeMap<(i128, Reverse<u64>), (Decisions, Node)>,
    pushed: u64,
    bytes: usize,
    /// Each node holds a basis of this size.
    items: usize,
}

impl Waiting {
    pub fn new(items: usize) -> Self {
        Self { nodes: BTreeMap::new(), pushed: 0, bytes: 0, items }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.items);
    }

    /// The lowest bound first.
    pub fn iter(&self) -> impl Iterator<Item = &(Decisions, Node)> {
        self.nodes.values()
    }

    pub fn has_room(&self, nodes: usize, depth: usize) -> bool {
        self.bytes + nodes * self.size(depth) < MOST_BYTES
    }

    pub fn push(&mut self, above: Decisions, node: Node) {
        (self.pushed, self.bytes) = (self.pushed + 1, self.bytes + self.size(above.len()));
        self.nodes.insert((node.least, Reverse(self.pushed)), (above, node));
    }

    pub fn pop(&mut self) -> Option<(Decisions, Node)> {
        let (_, first) = self.nodes.pop_first()?;
        self.bytes -= self.size(first.0.len());
        Some(first)
    }

    fn size(&self, depth: usize) -> usize {
        200 + 8 * (depth + self.items)
    }
}
