/// What the caller wants from a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Only the number of solutions: the search never stops at one.
    #[default]
    Count,
    /// Each solution.
    List,
    /// Each solution, but the caller is likely to stop after the first few.
    Find,
}

impl Goal {
    /// For up to so many solutions, where `u64::MAX` is all.
    pub fn showing(most: u64) -> Self {
        if most == u64::MAX { Self::List } else { Self::Find }
    }
}

/// Why a slice of a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Solution,
    /// The slice's work is used up.
    Paused,
    /// Every solution has been reached.
    Done,
}

/// The progress of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub solutions: u64,
    /// Options tried at a branch.
    pub nodes: u64,
    /// Counted work. A unit is about a processor cycle, but is the same on every machine.
    pub work: u64,
    /// The longest run of that work in which each piece waits for the one before. No number of
    /// threads can take less.
    pub chain: u64,
}

impl Stats {
    /// The figures of this search and of one that followed it.
    pub fn then(mut self, next: Self) -> Self {
        self += Self { chain: self.chain + next.chain, ..next };
        self
    }
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.solutions += other.solutions;
        self.nodes += other.nodes;
        self.work += other.work;
        self.chain = self.chain.max(other.chain);
    }
}
