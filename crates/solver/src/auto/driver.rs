//! Depth-first search on an explicit stack, over any [`State`].
//!
//! A branch on an item tries its live options in ascending order, and each child excludes the
//! options tried before it. So every solution is reached once, however often the item is covered.

use exacta_matrix::OptionId;

use super::forecast::Forecast;
use crate::{Goal, Stats};

/// Stands for an item that every option has.
pub const ANY_ITEM: u32 = u32::MAX;

/// What a node of the search is, once its forced options are in.
pub enum Verdict {
    Dead,
    /// Every item has what it needs. Each of `spare` options could still be added.
    Solved {
        spare: u32,
    },
    /// One of the first `tries` live options of `item` is in every solution.
    Branch {
        item: u32,
        tries: u32,
        live: u32,
    },
    /// It needs a branch, but would be searched faster in a smaller form.
    Shrunk,
}

/// The nodes on the path from a layer's root, at depth 0, to the one being searched.
pub trait State {
    /// Makes the root the whole problem under these clues, and says whether they are consistent.
    /// `required` has no option twice.
    fn restart(&mut self, required: &[OptionId], forbidden: &[OptionId], walk: &mut Walk) -> bool;

    /// Includes the forced options of the newest node, which is at `depth`, and judges it.
    fn examine(&mut self, depth: usize, walk: &mut Walk) -> Verdict;

    /// Goes back to the node at `depth`, takes the first live option of `item` out of it, and
    /// makes the child that includes that option.
    fn descend(&mut self, depth: usize, item: u32, walk: &mut Walk);
}

/// Why the driver returned.
pub enum Event {
    Paused,
    Solution,
    /// The layer has been searched to its end.
    Exhausted,
    /// The newest node is left to the caller.
    Shrunk,
}

/// A branch in progress.
struct Frame {
    item: u32,
    tries_left: u32,
    path_length: u32,
    live: u32,
    scanned_before: u64,
}

/// The position of a search, across all its layers.
#[derive(Default)]
pub struct Walk {
    pub goal: Goal,
    pub stats: Stats,
    /// The work at which to pause.
    pub until: u64,
    /// The options included so far.
    pub path: Vec<OptionId>,
    /// The columns counted so far, and how many to expect below a node.
    pub scanned: u64,
    pub forecast: Forecast,
    frames: Vec<Frame>,
    at_new_root: bool,
}

impl Walk {
    pub fn reset(&mut self, goal: Goal) {
        self.goal = goal;
        self.stats = Stats::default();
        self.forecast = Forecast::default();
        self.path.clear();
        self.frames.clear();
    }

    /// Makes the next node the root of a new layer, and gives that layer's base.
    pub fn enter(&mut self) -> usize {
        self.at_new_root = true;
        self.frames.len()
    }

    /// The depth of the newest node in the layer with this base.
    pub fn depth(&self, base: usize) -> usize {
        self.frames.len() - base
    }

    #[inline(always)]
    pub fn drive(&mut self, state: &mut impl State, base: usize) -> Event {
        let mut at_root = std::mem::take(&mut self.at_new_root);
        loop {
            if !std::mem::take(&mut at_root) {
                let depth = self.depth(base);
                let Some(frame) = self.frames.last_mut().filter(|_| depth > 0) else {
                    return Event::Exhausted;
                };
                if frame.tries_left == 0 {
                    self.forecast.record(frame.live, self.scanned - frame.scanned_before);
                    self.frames.pop();
                    continue;
                }
                if self.stats.work >= self.until {
                    return Event::Paused;
                }
                frame.tries_left -= 1;
                self.stats.nodes += 1;
                self.path.truncate(frame.path_length as usize);
                state.descend(depth - 1, frame.item, self);
            }
            match state.examine(self.depth(base), self) {
                Verdict::Dead => {}
                Verdict::Shrunk => return Event::Shrunk,
                Verdict::Branch { item, tries, live } => self.branch(item, tries, live),
                Verdict::Solved { spare } => {
                    if spare > 0 {
                        self.branch(ANY_ITEM, spare, spare);
                    }
                    match self.goal {
                        Goal::Count => self.stats.solutions += 1,
                        Goal::List => return Event::Solution,
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn branch(&mut self, item: u32, tries_left: u32, live: u32) {
        let (path_length, scanned_before) = (self.path.len() as u32, self.scanned);
        self.frames.push(Frame { item, tries_left, path_length, live, scanned_before });
    }
}
