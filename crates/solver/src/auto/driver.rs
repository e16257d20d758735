//! Depth-first search on an explicit stack, over any [`State`].
//!
//! A branch on an item tries its live options in ascending order, and each child excludes the
//! options tried before it. So every solution is reached once, however often the item is covered.

use exacta_matrix::OptionId;

use super::dive::Diver;
use super::forecast::Forecast;
use super::task::Task;
use super::weights::Weights;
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

    /// The same, but makes no child.
    fn skip(&mut self, depth: usize, item: u32, walk: &mut Walk);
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
    /// Where its options start in [`Walk::tried`].
    first_tried: u32,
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
    pub weights: Weights,
    pub diver: Option<Diver>,
    /// Set until the root is examined, if its own solution is not to be reached.
    pub is_past_root: bool,
    frames: Vec<Frame>,
    /// The options that the frames have tried, the current one of each last.
    tried: Vec<OptionId>,
    at_new_root: bool,
}

impl Walk {
    pub fn reset(&mut self, goal: Goal) {
        self.goal = goal;
        self.stats = Stats::default();

        self.at_new_root = false;
        self.path.clear();
        self.frames.clear();
        self.tried.clear();
        // Growing from nothing would take a good part of a tiny search.
        self.path.reserve(64);
        self.frames.reserve(32);
        self.tried.reserve(64);
    }

    /// Takes the untried children out of the outermost of the first `frames` frames that has some.
    /// Gives its depth and item too. The caller adds its own task's forbidden options and tree.
    pub fn split_off(&mut self, frames: usize) -> Option<(Task, usize, u32)> {
        let depth = self.frames[..frames].iter().position(|frame| frame.tries_left > 0)?;
        self.frames[depth].tries_left = 0;
        Some((self.untried_at(depth), depth, self.frames[depth].item))
    }

    fn untried_at(&self, depth: usize) -> Task {
        let Frame { item, path_length, .. } = self.frames[depth];
        let forbidden = (0..=depth).flat_map(|level| {
            let tried = self.tried_at(level);
            &tried[..tried.len() - usize::from(level < depth)]
        });
        let (required, forbidden) =
            (self.path[..path_length as usize].to_vec(), forbidden.copied().collect());
        Task { required, forbidden, is_past_root: item == ANY_ITEM, tree: 0 }
    }

    /// All that is left, in the order in which it would be searched. `None` before the root has
    /// been examined, and where the tasks of a very deep search would take too much memory.
    pub fn remainder(&self) -> Option<Vec<Task>> {
        let open = (0..self.frames.len()).rev().filter(|&depth| self.frames[depth].tries_left > 0);
        let fits = open.clone().count() * (self.path.len() + self.tried.len()) <= Task::MOST_SAVED;
        (fits && !self.at_new_root).then(|| open.map(|depth| self.untried_at(depth)).collect())
    }

    /// The option in hand at the outermost branch.
    pub fn first_tried(&self) -> Option<OptionId> {
        self.frames.first().and_then(|_| self.tried_at(0).last().copied())
    }

    fn tried_at(&self, level: usize) -> &[OptionId] {
        let end =
            self.frames.get(level + 1).map_or(self.tried.len(), |inner| inner.first_tried as usize);
        &self.tried[self.frames[level].first_tried as usize..end]
    }

    /// At a pause, the share of the tree that is done, if siblings were equal.
    pub fn share_done(&self) -> f64 {
        let (mut done, mut share) = (0.0, 1.0);
        for level in 0..self.frames.len() {
            let begun = self.tried_at(level).len() as f64;
            share /= begun + f64::from(self.frames[level].tries_left);
            done += share * (begun - f64::from(level + 1 < self.frames.len()));
            // Deeper levels add nothing, and there may be very many.
            if share < 1e-110 {
                break;
            }
        }
        done + share / 2.0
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
                    self.tried.truncate(frame.first_tried as usize);
                    self.frames.pop();
                    continue;
                }
                if self.stats.work >= self.until {
                    return Event::Paused;
                }
                frame.tries_left -= 1;
                let (item, path_length) = (frame.item, frame.path_length as usize);
                if let Some(diver) = &mut self.diver {
                    let (skipped, work) =
                        (diver.next_child(self.frames.len() - 1, self.stats), self.stats.work);
                    (0..skipped).for_each(|_| state.skip(depth - 1, item, self));
                    // The estimate is of a search that skips nothing.
                    self.stats.work = work;
                }
                self.path.truncate(path_length);
                state.descend(depth - 1, item, self);
                self.stats.nodes += 1;
                self.tried.push(self.path[path_length]);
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
                        _ if std::mem::take(&mut self.is_past_root) => {}
                        Goal::Count => self.stats.solutions += 1,
                        Goal::List | Goal::Find => return Event::Solution,
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn branch(&mut self, item: u32, mut tries_left: u32, mut live: u32) {
        if let Some(diver) = &mut self.diver {
            let (kept, is_whole) =
                diver.branch(self.frames.len(), tries_left, live, self.stats.work);
            // A part says nothing of the size of the sub-tree, so the forecast files it under no options.
            (tries_left, live) = (kept, if is_whole { live } else { 0 });
        }
        let (path_length, first_tried) = (self.path.len() as u32, self.tried.len() as u32);
        self.frames.push(Frame {
            item,
            tries_left,
            path_length,
            first_tried,
            live,
            scanned_before: self.scanned,
        });
    }
}
