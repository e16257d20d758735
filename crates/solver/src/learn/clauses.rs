//! Clauses in one array, each watched by its first two literals (Moskewicz and others, 2001).

use super::Literal;

/// A clause is its length, its glue and then its literals.
pub const HEADER: usize = 2;
/// A clause whose literals had no more levels than this is kept for good (Audemard and Simon, 2009).
const PRECIOUS_GLUE: u32 = 2;

#[derive(Clone, Copy)]
pub struct Watch {
    pub clause: u32,
    /// Another of its literals. While that is true the clause need not be read.
    pub blocker: Literal,
}

#[derive(Default)]
pub struct Clauses {
    pub words: Vec<u32>,
    /// For each literal, the clauses to visit when it becomes false.
    pub watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn bytes(&self) -> usize {
        4 * self.words.len()
    }

    pub fn add_variable(&mut self) {
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    /// Takes two literals or more.
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> u32 {
        let clause = self.words.len() as u32;
        self.words.extend([literals.len() as u32, glue]);
        self.words.extend_from_slice(literals);
        self.watches[literals[0] as usize].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1] as usize].push(Watch { clause, blocker: literals[0] });
        clause
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.words[clause as usize + HEADER..][..self.words[clause as usize] as usize]
    }

    /// Drops the worse half of the learnt clauses, and gives the work. It renumbers the rest, so no
    /// decision may be in force.
    pub fn thin_out(&mut self) -> u64 {
        let old = Self { words: std::mem::take(&mut self.words), watches: Vec::new() };
        let after = |&clause: &u32| {
            Some(clause + (HEADER + old.literals(clause).len()) as u32)
                .filter(|&next| (next as usize) < old.words.len())
        };
        let mut clauses: Vec<u32> =
            std::iter::successors((!old.words.is_empty()).then_some(0), after).collect();
        let glue = |clause: u32| old.words[clause as usize + 1];
        clauses.sort_by_key(|&clause| (glue(clause), std::cmp::Reverse(clause)));
        let precious = clauses.partition_point(|&clause| glue(clause) <= PRECIOUS_GLUE);
        clauses.truncate(precious.midpoint(clauses.len()));
        clauses.sort_unstable();
        self.watches.iter_mut().for_each(Vec::clear);
        clauses.into_iter().for_each(|clause| _ = self.add(old.literals(clause), glue(clause)));
        (10 * old.words.len() + self.watches.len()) as u64
    }
}
