use fearless_simd::Level;

use crate::Strategy;

/// A method of search. All give the same set of solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Sparse sets while the problem is large, then bitsets.
    #[default]
    Auto,
    /// Textbook dancing links.
    Links,
}

/// Every tuning knob. Tests vary them; users need only `engine`, `threads` and `memory`.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub engine: Engine,
    /// The most that search at once. No result depends on it.
    pub threads: usize,
    /// The bytes that remembered sub-problems may take.
    pub memory: usize,
    /// The only strategy to consider once the search is planned.
    pub strategy: Option<Strategy>,
    /// The work before a search is planned, of the first sample of a strategy, and between two
    /// cuts of a task.
    pub solo_work: u64,
    pub sample_work: u64,
    pub task_work: u64,
    /// The share of a count's forecast that goes to a sweep that is still widening, for each
    /// node that a state stands for, and the share that goes to finding symmetry.
    pub sweep_share: f64,
    pub symmetry_share: f64,
    /// The states of one level of a sweep from which threads pay.
    pub states_for_threads: usize,
    /// The best solutions that are collected at first, and the work of bounding for each unit of
    /// a plain listing's.
    pub first_round: u64,
    pub listing_share: u64,
    /// Leave out the instructions that are chosen at run time.
    pub portable: bool,
    /// The most live options that go into bitsets.
    pub bitset_options: usize,
    /// The most words of kill masks that one table keeps.
    pub cache_words: usize,
    /// A table keeps counts once a scan reads this many times the words that a move would update.
    pub tally_ratio: usize,
    /// The work before the leaf kernel is first tried.
    pub leaf_warm_up: u64,
    /// The steps after which the leaf kernel gives up.
    pub leaf_steps: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            threads: 1,
            memory: 1 << 30,
            strategy: None,
            solo_work: 20_000_000,
            sample_work: 2_000_000,
            task_work: 12_000_000,
            sweep_share: 0.015,
            symmetry_share: 0.03,
            states_for_threads: 1 << 13,
            first_round: 1 << 10,
            listing_share: 48,
            portable: false,
            bitset_options: 1 << 16,
            cache_words: 1 << 20,
            tally_ratio: 8,
            leaf_warm_up: 200_000,
            leaf_steps: 1 << 16,
        }
    }
}

impl Settings {
    pub(crate) fn level(&self) -> Level {
        if self.portable { Level::baseline() } else { Level::new() }
    }
}
