/// A method of search. All give the same set of solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Sparse sets while the problem is large, then bitsets.
    #[default]
    Auto,
    /// Textbook dancing links.
    Links,
}

/// Every tuning knob. Tests vary them; users need only `engine`.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub engine: Engine,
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
            portable: false,
            bitset_options: 1 << 16,
            cache_words: 1 << 20,
            tally_ratio: 8,
            leaf_warm_up: 200_000,
            leaf_steps: 1 << 16,
        }
    }
}
