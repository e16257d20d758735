use exacta_matrix::{ItemId, OptionId};

use super::effects::Cache;
use super::pack::Packing;
use super::tally::Tally;
use super::words::{self, row_mut};
use crate::auto::matrix::Quota;

/// One node's sub-problem as bitsets, with its own numbering of options and items.
///
/// Its items are those that need an option or that count their options. Every other constraint is
/// in the effects alone.
#[derive(Default)]
pub struct Table {
    pub options: Vec<OptionId>,
    pub items: Vec<ItemId>,
    pub words: usize,
    pub item_words: usize,
    /// The options of each item.
    pub columns: Vec<u64>,
    /// Each item's quota at the root of this table.
    pub quotas: Vec<Quota>,
    /// The items that [count](Quota::counts) their options.
    pub counted: Vec<u64>,
    pub has_counted: bool,
    /// The options of each item that has weights, ascending, with theirs. Empty if none has.
    pub weights: Vec<Vec<(u32, u32)>>,
    /// The items that need an option at the root.
    pub needy: Vec<u64>,
    pub effects: Cache,
    /// For each option, the item that it last left with no options. It often does so again.
    pub suspects: Vec<u32>,
    /// For each depth: the live options, the open items and, if items count, the chosen options.
    pub nodes: Vec<u64>,
    /// How the next table out maps onto this one.
    pub packing: Packing,
    /// Only the outermost table may use it.
    pub tally: Tally,
    pub scratch: Vec<u64>,
}

impl Table {
    /// Sizes the table for `options` and for this many items. Columns and quotas are left to fill.
    #[inline(always)]
    pub fn resize(&mut self, items: usize, cache_words: usize) {
        self.words = words::width(self.options.len());
        self.item_words = items.div_ceil(64).max(1);
        grow(&mut self.columns, 64 * self.item_words * self.words);
        self.quotas.clear();
        self.items.clear();
        for set in [&mut self.counted, &mut self.needy] {
            set.clear();
            set.resize(self.item_words, 0);
        }
        self.has_counted = false;
        self.weights.clear();
        self.effects.reset(self.options.len(), self.words + self.item_words, cache_words);
    }

    /// About the memory that it holds.
    pub fn held_words(&self) -> usize {
        self.columns.len() + self.nodes.len() + self.effects.held_words()
    }

    /// Appends an item whose column is already in place.
    #[inline(always)]
    pub fn add_item(&mut self, item: ItemId, quota: Quota, counts: bool) {
        if quota.need > 0 {
            words::set(&mut self.needy, self.quotas.len());
        }
        if counts {
            words::set(&mut self.counted, self.quotas.len());
            self.has_counted = true;
        }
        self.quotas.push(quota);
        self.items.push(item);
    }

    /// Gives weights to the options of the item that was added last, unless all of them are 1.
    pub fn weigh_last(&mut self, weights: Vec<(u32, u32)>) {
        if weights.iter().any(|&(_, weight)| weight > 1) {
            self.weights.resize(self.items.len() - 1, Vec::new());
            self.weights.push(weights);
        }
    }

    #[inline(always)]
    pub fn weights(&self, item: usize) -> Option<&[(u32, u32)]> {
        self.weights.get(item).map(Vec::as_slice).filter(|weights| !weights.is_empty())
    }

    /// What these options put on an item in all.
    #[inline(always)]
    pub fn sum(&self, item: usize, options: &[u64]) -> u64 {
        match self.weights(item) {
            Some(weights) => words::weigh(options, weights),
            None => words::count_common(options, self.column(item)).into(),
        }
    }

    /// Makes the node at depth 0 the whole table.
    #[inline(always)]
    pub fn reset_root(&mut self) {
        let stride = self.stride(self.words, self.item_words);
        grow(&mut self.nodes, stride);
        let root = Node::new(row_mut(&mut self.nodes, 0, stride), self.words, self.item_words);
        words::fill(root.live, self.options.len());
        root.open.copy_from_slice(&self.needy);
        root.chosen.fill(0);
        if !self.tally.is_used() {
            self.suspects.clear();
            self.suspects.resize(self.options.len().max(1), 0);
        }
    }

    /// The words of a node.
    #[inline(always)]
    pub fn stride(&self, words: usize, item_words: usize) -> usize {
        words + item_words + if self.has_counted { words } else { 0 }
    }

    /// The live options, the open items and the chosen options at `depth`.
    #[inline(always)]
    pub fn node(&self, depth: usize) -> (&[u64], &[u64], &[u64]) {
        let node = words::row(&self.nodes, depth, self.stride(self.words, self.item_words));
        let (live, rest) = node.split_at(self.words);
        let (open, chosen) = rest.split_at(self.item_words);
        (live, open, chosen)
    }

    #[inline(always)]
    pub fn column(&self, item: usize) -> &[u64] {
        words::row(&self.columns, item, self.words)
    }
}

/// The parts of one node.
pub struct Node<'a> {
    pub live: &'a mut [u64],
    pub open: &'a mut [u64],
    /// Empty unless the table has items that count.
    pub chosen: &'a mut [u64],
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new(node: &'a mut [u64], words: usize, item_words: usize) -> Self {
        let (live, rest) = node.split_at_mut(words);
        let (open, chosen) = rest.split_at_mut(item_words);
        Self { live, open, chosen }
    }
}

/// Makes `buffer` at least `length` long. Its contents may be lost.
#[inline(always)]
pub fn grow(buffer: &mut Vec<u64>, length: usize) {
    if buffer.len() < length {
        // Fresh zeroed pages cost nothing until they are touched, unlike those of `resize`.
        *buffer = vec![0; length];
    }
}
