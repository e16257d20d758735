//! Independent and exactly uniform draws. Each independent part of a problem is drawn from on its
//! own, by [`ranks`].

mod ranks;

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use fastrand::Rng;
use num_bigint::BigUint;

use self::ranks::Ranks;
use crate::auto::{Task, Trail};
use crate::residual::Residual;
use crate::{Halt, Query, Search, Settings, Stats, Step};

/// Memory decides which method finds a rank, and so which solution has it. With a fixed amount, a
/// seed gives the same draws everywhere.
const MEMORY: usize = 1 << 30;
/// The options of the draws that are made at once.
const OPTIONS_AT_ONCE: usize = 1 << 24;

pub struct Draws {
    settings: Settings,
    /// The options that every solution has, and the parts with the numbers of their options. None
    /// where the problem is drawn from whole.
    taken: Vec<OptionId>,
    parts: Vec<(Arc<Problem>, Vec<OptionId>)>,
    /// The part in hand, and the draws of this round that it has added to.
    part: usize,
    ranks: Ranks,
    filled: usize,
    round: Vec<Vec<OptionId>>,
    left: u64,
    rng: Rng,
    pub solution: Vec<OptionId>,
    own: Stats,
}

fn at_once(items: usize) -> u64 {
    (OPTIONS_AT_ONCE / (16 + items)).max(1) as u64
}

impl Draws {
    /// The query's clues must be built into the problem.
    pub fn new(
        problem: Arc<Problem>,
        query: Query,
        count: u64,
        seed: u64,
        settings: Settings,
    ) -> Self {
        let settings = Settings { memory: MEMORY, ..settings };
        let is_plain = !query.sifts() && query.objective.is_none();
        let root = is_plain
            .then(|| Trail::new(problem.clone(), &settings).settle(&Task::default(), &mut 0))
            .flatten();
        let (parts, taken) = root
            .and_then(|root| Some((Residual::several_parts(&problem, &root)?, root.taken)))
            .unwrap_or_default();
        Self {
            settings,
            taken,
            part: parts.len(),
            ranks: Ranks::new(problem, query, count, seed, settings),
            parts: parts.into_iter().map(|part| (Arc::new(part.problem), part.origins)).collect(),
            filled: 0,
            round: Vec::new(),
            left: count,
            rng: Rng::with_seed(seed),
            solution: Vec::new(),
            own: Stats::default(),
        }
    }

    pub fn stats(&self) -> Stats {
        Stats { solutions: self.own.solutions, ..self.own.then(self.ranks.stats()) }
    }

    /// Whether the last part is known to have a solution, as those before it then are.
    pub fn has_any(&self) -> bool {
        self.own.solutions > 0
            || self.part + 1 >= self.parts.len()
                && self.ranks.population().is_some_and(|count| *count != BigUint::ZERO)
    }

    pub fn counter(&self) -> &Search {
        self.ranks.counter()
    }

    pub fn run<E>(
        &mut self,
        work: u64,
        check: &mut dyn FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, Halt<E>> {
        let drawn = if self.parts.is_empty() {
            match self.ranks.run(work, check)? {
                Step::Solution => std::mem::take(&mut self.ranks.solution),
                step => return Ok(step),
            }
        } else if let Some((_, origins)) = self.parts.get(self.part) {
            match self.ranks.run(work, check)? {
                Step::Solution => {
                    self.round[self.filled]
                        .extend(self.ranks.solution.iter().map(|&option| origins[option as usize]));
                    self.filled += 1;
                }
                Step::Done if self.filled == 0 => return Ok(Step::Done),
                Step::Done => self.begin_part(self.part + 1),
                Step::Paused => {}
            }
            return Ok(Step::Paused);
        } else if let Some(mut drawn) = self.round.pop() {
            drawn.sort_unstable();
            drawn
        } else if self.left > 0 {
            let items: usize = self.parts.iter().map(|(part, _)| part.items().len()).sum();
            let count = self.left.min(at_once(items + self.taken.len()));
            (self.round, self.left) = (vec![self.taken.clone(); count as usize], self.left - count);
            self.begin_part(0);
            return Ok(Step::Paused);
        } else {
            return Ok(Step::Done);
        };
        (self.solution, self.own.solutions) = (drawn, self.own.solutions + 1);
        Ok(Step::Solution)
    }

    fn begin_part(&mut self, part: usize) {
        (self.part, self.filled) = (part, 0);
        if let Some((problem, _)) = self.parts.get(part) {
            self.own = self.stats();
            self.ranks = Ranks::new(
                problem.clone(),
                Query::default(),
                self.round.len() as u64,
                self.rng.u64(..),
                self.settings,
            );
        }
    }
}
