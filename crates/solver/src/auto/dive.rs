//! Estimates a whole search from a random part of its tree (Knuth, 1975; Chen, 1992).
//!
//! A node that is kept with chance `p` stands for `1 / p` times as many as its parent. Nodes with
//! the same depth and about as many live options form a stratum, and a dive keeps about one of
//! each. That misses the few large sub-trees of a lopsided tree less often than one path does.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::Stats;

/// The most children of one node that are looked at.
const CHILDREN: u32 = 2;
/// A node with no more live options is searched whole, since the search times itself there.
const FEWEST_OPTIONS: u32 = 128;

/// What one dive says of the whole search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub solutions: f64,
    pub nodes: f64,
    pub work: f64,
    /// Whether it reached the ceiling, so that its figures are too low.
    pub is_cut: bool,
}

pub struct Diver {
    rng: Rng,
    /// A node that stands for `enough` others is searched whole, for up to `grace` work. That lets
    /// the search learn as it would in earnest.
    pub enough: f64,
    pub grace: u64,
    /// A dive ends once its estimate of the work is above this.
    ceiling: f64,
    dives: f64,
    strata: FxHashMap<(usize, usize), Stratum>,
    branches: Vec<Branch>,
    /// The nodes that the current one stands for, and the figures up to `mark`.
    weight: f64,
    sample: Sample,
    mark: Stats,
}

#[derive(Default)]
struct Stratum {
    /// The weight of the nodes that all dives have met in it.
    met: f64,
    /// The chances of its nodes add up here, and each whole one keeps a node.
    credit: f64,
    /// The dive that gave the credit its random start. One start for all would favour some siblings.
    dive: f64,
}

#[derive(Clone, Copy)]
struct Branch {
    /// Of each child.
    weight: f64,
    /// Of its `tries` children, `kept` are looked at. They are evenly spaced from a random `phase`.
    tries: u32,
    kept: u32,
    phase: u32,
    /// The work up to which it is searched whole, if it or a node above it has been granted that.
    whole_until: Option<u64>,
}

impl Diver {
    pub fn new(seed: u64, ceiling: f64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            enough: f64::INFINITY,
            grace: 0,
            ceiling,
            dives: 0.0,
            strata: FxHashMap::default(),
            branches: Vec::new(),
            weight: 1.0,
            sample: Sample::default(),
            mark: Stats::default(),
        }
    }

    pub(super) fn begin(&mut self, weight: f64) {
        self.dives += 1.0;
        (self.weight, self.sample, self.mark) = (weight, Sample::default(), Stats::default());
    }

    /// The children of a new branch to look at, and whether its sub-tree is searched whole.
    #[inline(never)]
    pub(super) fn branch(&mut self, depth: usize, tries: u32, live: u32, work: u64) -> (u32, bool) {
        self.branches.truncate(depth);
        let mut whole_until = self.branches.last().and_then(|parent| parent.whole_until);

        let stratum = self.strata.entry((depth, (live | 1).ilog2() as usize)).or_default();
        if std::mem::replace(&mut stratum.dive, self.dives) != self.dives {
            stratum.credit = self.rng.f64();
        }
        stratum.met += self.weight;
        let mut weight = self.weight;
        if whole_until.is_none_or(|until| work >= until) {
            let chance = (self.dives * weight / stratum.met).min(1.0);
            stratum.credit += chance;
            self.sample.is_cut |= self.sample.work > self.ceiling;
            if stratum.credit < 1.0 || self.sample.is_cut {
                return (0, false);
            }
            stratum.credit -= 1.0;
            weight /= chance;
            if weight >= self.enough || live <= FEWEST_OPTIONS {
                whole_until.get_or_insert(work + self.grace);
            }
        }
        let is_whole = whole_until.is_some_and(|until| work < until);
        let kept = if is_whole { tries } else { tries.min(CHILDREN) };
        weight *= f64::from(tries) / f64::from(kept);
        self.branches.push(Branch {
            weight,
            tries,
            kept,
            phase: self.rng.u32(..tries),
            whole_until,
        });
        (kept, is_whole)
    }

    /// Moves on to the next kept child of the branch at `depth`, and gives the children before it.
    #[inline(never)]
    pub(super) fn next_child(&mut self, depth: usize, now: Stats) -> u32 {
        self.settle(now);
        let branch = &mut self.branches[depth];
        self.weight = branch.weight;
        let skipped = (branch.tries - branch.phase - 1) / branch.kept;
        branch.phase = branch.phase + (skipped + 1) * branch.kept - branch.tries;
        skipped
    }

    /// The estimate, with what has been done since the last mark.
    pub(super) fn settle(&mut self, now: Stats) -> Sample {
        let mark = std::mem::replace(&mut self.mark, now);
        self.sample.solutions += self.weight * (now.solutions - mark.solutions) as f64;
        self.sample.nodes += self.weight * (now.nodes - mark.nodes) as f64;
        self.sample.work += self.weight * (now.work - mark.work) as f64;
        self.sample
    }
}
