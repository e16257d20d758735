//! Estimates the work of a whole search from one random path (Knuth, 1975).
//!
//! The path takes one child at each branch, which then stands for all its siblings. Below some
//! depth every child is searched, which evens out the estimate and lets the search learn.

use fastrand::Rng;

/// A node with no more live options is left to the ordinary search, which times itself there.
const FEWEST_OPTIONS: u32 = 128;

pub struct Dive {
    rng: Rng,
    /// The nodes that the current one stands for, and the number from which all children are searched.
    weight: f64,
    enough: f64,
    /// The estimate for the levels above, and the work at which the current one began.
    above: f64,
    mark: u64,
    /// The children to make before the one picked is reached.
    countdown: u32,
    /// The frames that took one child.
    pub depth: usize,
}

impl Dive {
    pub fn new(seed: u64, enough: f64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            weight: 1.0,
            enough,
            above: 0.0,
            mark: 0,
            countdown: 0,
            depth: 0,
        }
    }

    /// Whether only one of the `tries` children of a new branch is to be searched.
    pub fn picks_child(&mut self, tries: u32, live: u32, work: u64) -> bool {
        if self.weight >= self.enough || live <= FEWEST_OPTIONS {
            self.enough = 0.0;
            return false;
        }
        self.above += self.weight * (work - std::mem::replace(&mut self.mark, work)) as f64;
        self.weight *= f64::from(tries);
        (self.depth, self.countdown) = (self.depth + 1, self.rng.u32(1..=tries));
        true
    }

    /// Whether to search the child that was just made. Passing over others is left out of the estimate.
    #[inline(always)]
    pub fn takes_child(&mut self, work: u64) -> bool {
        if self.countdown > 0 {
            (self.mark, self.countdown) = (work, self.countdown - 1);
        }
        self.countdown == 0
    }

    /// The work at which the last node's sub-tree was begun.
    pub fn mark(&self) -> u64 {
        self.mark
    }

    /// The estimate, given the share of the last node's sub-tree that has been searched.
    pub fn estimate(&self, work: u64, share: f64) -> f64 {
        (self.above + self.weight * (work - self.mark) as f64 / share).min(1e100)
    }
}
