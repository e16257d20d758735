//! Learns at which sizes the leaf kernel beats branching.
//!
//! Now and then one node is searched both ways. Comparing on the same node removes the large
//! differences between sub-trees, and counted work keeps the outcome the same on every machine.

use super::leaf;

/// Trials at one size use about one part in this many of the work.
const WORK_PER_TRIAL_WORK: u64 = 512;
/// An outcome fades by one part in this many at each later one.
const MEMORY: i64 = 16;
const OPTIONS_PER_BUCKET: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tactic {
    Branch,
    Leaf,
    Both,
}

/// A node that the kernel has finished and that branching now searches again.
pub struct Trial {
    options: usize,
    leaf_cost: u64,
    started: u64,
}

impl Trial {
    /// Leaves out work that plain branching would not have done.
    pub fn excluding(self, work: u64) -> Self {
        Self { started: self.started + work, ..self }
    }
}

#[derive(Clone, Copy)]
struct Bucket {
    /// The work that the kernel saved in recent trials.
    saved: i64,
    next_trial: u64,
}

#[derive(Clone)]
pub struct Payoff {
    buckets: [Bucket; leaf::WIDTH / OPTIONS_PER_BUCKET],
    /// The work of the searches that this was learnt in before.
    age: u64,
}

impl Payoff {
    pub fn new(warm_up: u64) -> Self {
        Self { buckets: [Bucket { saved: 0, next_trial: warm_up }; _], age: 0 }
    }

    pub fn savings(&self) -> Vec<i32> {
        self.buckets.iter().map(|bucket| bucket.saved.clamp(-1 << 30, 1 << 30) as i32).collect()
    }

    pub fn of_savings(savings: &[i32]) -> Self {
        const FIRST_TRIAL: u64 = 2_000_000;
        let mut payoff = Self::new(FIRST_TRIAL);
        payoff
            .buckets
            .iter_mut()
            .zip(savings)
            .for_each(|(bucket, &saved)| bucket.saved = saved.into());
        payoff
    }

    /// For a search whose work starts from 0 when this one's is `now`.
    pub fn rebased(&self, now: u64) -> Self {
        let buckets = self
            .buckets
            .map(|bucket| Bucket { next_trial: bucket.next_trial.saturating_sub(now), ..bucket });
        Self { buckets, age: self.age + now }
    }

    /// How to search a node with this many live options. `None` is a node that does not fit the kernel.
    #[inline(always)]
    pub fn tactic(&self, options: Option<usize>, now: u64) -> Tactic {
        match options.map(|options| self.buckets[bucket(options)]) {
            Some(bucket) if now >= bucket.next_trial => Tactic::Both,
            Some(bucket) if bucket.saved > 0 => Tactic::Leaf,
            _ => Tactic::Branch,
        }
    }

    pub fn gave_up(&mut self, options: usize, leaf_cost: u64, now: u64) {
        self.record(options, -(leaf_cost as i64));
        self.postpone(options, leaf_cost, now);
    }

    pub fn begin(&mut self, options: usize, leaf_cost: u64, now: u64) -> Trial {
        self.postpone(options, leaf_cost, now);
        Trial { options, leaf_cost, started: now }
    }

    pub fn finish(&mut self, trial: Trial, now: u64) {
        self.record(trial.options, (now - trial.started) as i64 - trial.leaf_cost as i64);
    }

    fn postpone(&mut self, options: usize, cost: u64, now: u64) {
        // Early trials come sooner, so that short searches learn too.
        self.buckets[bucket(options)].next_trial =
            now + (cost * WORK_PER_TRIAL_WORK).min(self.age + now + cost);
    }

    fn record(&mut self, options: usize, saved: i64) {
        let bucket = &mut self.buckets[bucket(options)];
        bucket.saved += saved - bucket.saved / MEMORY;
    }
}

fn bucket(options: usize) -> usize {
    options.saturating_sub(1) / OPTIONS_PER_BUCKET
}
