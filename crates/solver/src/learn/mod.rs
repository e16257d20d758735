//! Seeks one solution by learning a clause from each conflict (Marques-Silva and Sakallah, 1999;
//! laid out after Eén and Sörensson, 2003). Every clause follows from the problem.
//!
//! Unlike a SAT library it keeps "at most k of these" whole, so an item needs no helper variables
//! and no clause for each pair of options; and it stops after any amount of counted work.

mod analyze;
mod clauses;
mod encode;
mod order;
mod propagate;

use exacta_matrix::OptionId;

use self::clauses::Clauses;
use self::order::Order;
use crate::Step;

/// Twice a variable, plus one if it is negated. The first variables say which options are chosen.
type Literal = u32;

/// The conflicts before a restart, in multiples that follow the ruler sequence.
const RESTART_UNIT: u64 = 64;
/// The conflicts before the clauses are first thinned out, and how that gap grows.
const FIRST_THINNING: u64 = 2000;
const THINNING_GROWTH: u64 = 300;

/// What made a literal true.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// Or a fact that needs no cause.
    Decision,
    /// This other literal, which is false.
    Literal(Literal),
    Clause(u32),
    Limit(u32),
}

/// At most `most` of the literals are true.
struct Limit {
    literals: Box<[Literal]>,
    most: u32,
    /// Kept only where `most` is above 1.
    true_count: u32,
}

#[derive(Clone, Copy)]
struct Assignment {
    level: u32,
    position: u32,
    cause: Cause,
}

#[derive(Default)]
pub struct Learner {
    options: Vec<OptionId>,
    /// For each literal: 1 if it is true, -1 if it is false, else 0.
    values: Vec<i8>,
    assignments: Vec<Assignment>,
    /// For each variable, the literal that was last true.
    phases: Vec<Literal>,
    trail: Vec<Literal>,
    /// Where each decision is on the trail, and how much of the trail has been followed up.
    decisions: Vec<usize>,
    propagated: usize,
    clauses: Clauses,
    limits: Vec<Limit>,
    /// For each literal, its limits of one, and its limits of more.
    exclusive: Vec<Vec<u32>>,
    counting: Vec<Vec<u32>>,
    order: Order,
    is_refuted: bool,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    thinnings: u64,
    thinned_at: u64,
    analysis: analyze::Scratch,
    pub work: u64,
}

fn variable(literal: Literal) -> usize {
    literal as usize / 2
}

impl Learner {
    /// Goes on until the counted work reaches `until`. It is of no further use after a solution.
    pub fn run(&mut self, until: u64, solution: &mut Vec<OptionId>) -> Step {
        while !self.is_refuted {
            if self.propagate() {
                self.conflicts += 1;
                self.is_refuted = self.decisions.is_empty();
                if !self.is_refuted {
                    self.learn();
                }
            } else if self.work >= until {
                return Step::Paused;
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(variable) = self.order.pop(|variable| self.values[2 * variable] == 0)
            {
                self.work += 100;
                self.decisions.push(self.trail.len());
                self.assign(self.phases[variable], Cause::Decision);
            } else {
                let chosen = self
                    .options
                    .iter()
                    .zip(self.values.iter().step_by(2))
                    .filter(|(_, value)| **value > 0);
                solution.extend(chosen.map(|(&option, _)| option));
                return Step::Solution;
            }
        }
        Step::Done
    }

    pub fn clause_bytes(&self) -> usize {
        self.clauses.bytes()
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.restarts += 1;
        self.next_restart =
            self.conflicts + (RESTART_UNIT << self.restarts.trailing_zeros().min(10));
        if self.conflicts >= self.thinned_at + FIRST_THINNING + self.thinnings * THINNING_GROWTH {
            self.thinnings += 1;
            self.thinned_at = self.conflicts;
            self.work += self.clauses.thin_out();
        }
    }

    #[inline(always)]
    fn assign(&mut self, literal: Literal, cause: Cause) {
        (self.values[literal as usize], self.values[literal as usize ^ 1]) = (1, -1);
        self.assignments[variable(literal)] = Assignment {
            level: self.decisions.len() as u32,
            position: self.trail.len() as u32,
            cause,
        };
        self.trail.push(literal);
        self.counting[literal as usize]
            .iter()
            .for_each(|&limit| self.limits[limit as usize].true_count += 1);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else { return };
        for literal in self.trail.drain(start..) {
            (self.values[literal as usize], self.values[literal as usize ^ 1]) = (0, 0);
            self.counting[literal as usize]
                .iter()
                .for_each(|&limit| self.limits[limit as usize].true_count -= 1);
            self.phases[variable(literal)] = literal;
            self.order.insert(variable(literal));
        }
        self.decisions.truncate(level);
        self.propagated = start;
    }
}
