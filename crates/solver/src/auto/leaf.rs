//! Finishes a node whose options and items each fit in one word.
//!
//! Near the leaves, choosing the best item and mispredicted jumps cost more than the nodes that
//! they save. This kernel always branches on the first open item, and works through a queue of
//! independent nodes with no jump that depends on them. Every node in the queue has an option to try.

use exacta_matrix::OptionId;
use fearless_simd::Simd;

use super::bits::ones;
use super::cpu::apart;
use super::matrix::Quota;
use crate::{Goal, Stats};

/// The most options, and the most items.
pub const WIDTH: usize = 64;
const QUEUE: usize = 1 << 11;

/// The number of options, if a node with these live options and open items may fit.
#[inline(always)]
pub fn size(options: u32, items: u32) -> Option<usize> {
    (options.max(items) as usize <= WIDTH).then_some(options as usize)
}

/// The problem at one node.
pub struct Tiny {
    pub options: [OptionId; WIDTH],
    /// The options that each option rules out, itself among them.
    pub kills: [u64; WIDTH],
    /// The items of each option.
    pub covers: [u64; WIDTH],
    pub columns: [u64; WIDTH],
    pub quotas: [Quota; WIDTH],
    pub live: u64,
    pub open: u64,
    /// The items that count their options.
    pub counted: u64,
}

impl Tiny {
    /// Stops counting for the items whose next option settles them.
    #[inline(always)]
    pub fn simplify(&mut self) {
        for item in ones(&[self.counted]) {
            let (quota, column) = (self.quotas[item], self.columns[item]);
            if !quota.counts(column.count_ones().into()) {
                self.counted ^= 1 << item;
                if quota.room == 1 {
                    ones(&[column]).for_each(|option| self.kills[option] |= column);
                }
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    live: u64,
    open: u64,
    /// The live options of the first open item.
    tries: u64,
    chosen: u64,
}

pub struct Leaf {
    pub tiny: Tiny,
    queue: Vec<Node>,
    /// The options of each solution that has yet to be handed out.
    solutions: Vec<u64>,
}

impl Default for Leaf {
    fn default() -> Self {
        let tiny = Tiny {
            options: [0; WIDTH],
            kills: [0; WIDTH],
            covers: [0; WIDTH],
            columns: [0; WIDTH],
            quotas: [Quota::default(); WIDTH],
            live: 0,
            open: 0,
            counted: 0,
        };
        Self { tiny, queue: Vec::new(), solutions: Vec::new() }
    }
}

impl Leaf {
    pub fn clear(&mut self) {
        self.solutions.clear();
    }

    pub fn has_solution(&self) -> bool {
        !self.solutions.is_empty()
    }

    /// The options of each waiting solution, the next first.
    pub fn waiting(&self) -> impl Iterator<Item = Vec<OptionId>> {
        self.solutions
            .iter()
            .rev()
            .map(|&chosen| ones(&[chosen]).map(|option| self.tiny.options[option]).collect())
    }

    /// Appends the options of the next waiting solution, if there is one.
    pub fn pop_solution(&mut self, options: &mut Vec<OptionId>) {
        let chosen = self.solutions.pop().unwrap_or(0);
        options.extend(ones(&[chosen]).map(|option| self.tiny.options[option]));
    }

    /// The number of solutions of `tiny`, or `None` if it needs more steps or a longer queue.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        goal: Goal,
        steps: usize,
        stats: &mut Stats,
    ) -> Option<u64> {
        self.queue.resize(QUEUE, Node::default());
        let found = match (self.tiny.counted != 0, goal != Goal::Count) {
            (false, false) => apart(
                simd,
                #[inline(always)]
                || self.run::<false, false>(steps, stats),
            ),
            (false, true) => apart(
                simd,
                #[inline(always)]
                || self.run::<false, true>(steps, stats),
            ),
            (true, false) => apart(
                simd,
                #[inline(always)]
                || self.run::<true, false>(steps, stats),
            ),
            (true, true) => apart(
                simd,
                #[inline(always)]
                || self.run::<true, true>(steps, stats),
            ),
        };
        if found.is_none() {
            self.clear();
        }
        found
    }

    #[inline(always)]
    fn run<const COUNTED: bool, const LIST: bool>(
        &mut self,
        steps: usize,
        stats: &mut Stats,
    ) -> Option<u64> {
        let tiny = &self.tiny;
        let queue: &mut [Node; QUEUE] = self.queue.first_chunk_mut()?;
        // With no item open, any live option may be added.
        let mut columns = [u64::MAX; WIDTH + 1];
        columns[..WIDTH].copy_from_slice(&tiny.columns);
        let counted_of = |option: usize| (tiny.covers[option] & tiny.counted).count_ones();
        let options = tiny.live.count_ones() as usize;
        let most_counted = if COUNTED { (0..options).map(counted_of).max()? } else { 0 };

        queue[0] = Node {
            live: tiny.live,
            open: tiny.open,
            tries: tiny.live & columns[tiny.open.trailing_zeros() as usize],
            chosen: 0,
        };
        let (mut head, mut tail, mut found) = (0, 1, 0);
        while head != tail {
            // A step adds at most one node to the queue.
            let stop = tail.min(head + (QUEUE - 1 - (tail - head))).min(steps);
            if head == stop {
                break;
            }
            for at in head..stop {
                let node = queue[at % QUEUE];
                let tries = node.tries;
                let (option, others) =
                    (tries.trailing_zeros() as usize % WIDTH, tries & tries.wrapping_sub(1));
                let bit = tries ^ others;
                let mut child = Node {
                    live: node.live & !tiny.kills[option],
                    open: node.open & !tiny.covers[option],
                    tries: 0,
                    chosen: node.chosen | bit,
                };
                // Every option takes as many turns as the longest, which keeps the loop predictable.
                let mut counted = tiny.covers[option] & tiny.counted;
                for _ in 0..most_counted {
                    let item = counted.trailing_zeros() as usize % WIDTH;
                    let item_bit = counted & counted.wrapping_neg();
                    let taken = u64::from((child.chosen & tiny.columns[item]).count_ones());
                    let full = (taken >= tiny.quotas[item].room) & (item_bit != 0);
                    child.live &= !(tiny.columns[item] & u64::from(full).wrapping_neg());
                    child.open |=
                        item_bit & u64::from(taken < tiny.quotas[item].need).wrapping_neg();
                    counted ^= item_bit;
                }
                let mut put = |node: Node| {
                    let place = &mut queue[tail % QUEUE];
                    (place.live, place.open, place.tries) = (node.live, node.open, node.tries);
                    if COUNTED || LIST {
                        place.chosen = node.chosen;
                    }
                    tail += usize::from(node.tries != 0);
                };
                child.tries = child.live & columns[child.open.trailing_zeros() as usize];
                put(Node { live: node.live ^ bit, tries: others, ..node });
                put(child);
                found += u64::from(child.open == 0);
                if LIST && child.open == 0 {
                    self.solutions.push(child.chosen);
                }
            }
            head = stop;
            stats.work += 16;
        }
        stats.nodes += head as u64;
        stats.work += head as u64 * u64::from(8 + 7 * most_counted);
        (head == tail).then_some(found)
    }
}
