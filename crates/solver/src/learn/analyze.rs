//! Turns a conflict into a clause with one literal of the last level, and jumps back to use it: the
//! first unique implication point (Zhang, Madigan, Moskewicz and Malik, 2001).

use super::{Assignment, Cause, Learner, Literal, variable};

/// How far the causes of a literal are followed to show that the clause can do without it.
const DEEPEST: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// In the clause, or following from literals that are.
    Implied,
    Independent,
}

#[derive(Default)]
pub struct Scratch {
    /// False literals that together lead to a conflict or to another literal.
    pub antecedents: Vec<Literal>,
    marks: Vec<Mark>,
    marked: Vec<usize>,
}

impl Scratch {
    pub fn add_variable(&mut self) {
        self.marks.push(Mark::None);
    }

    fn mark(&mut self, variable: usize, mark: Mark) {
        self.marks[variable] = mark;
        self.marked.push(variable);
    }
}

impl Learner {
    pub(super) fn learn(&mut self) {
        let level = self.decisions.len() as u32;
        let mut clause = vec![0];
        let (mut open, mut position) = (0, self.trail.len());
        clause[0] = loop {
            while let Some(literal) = self.analysis.antecedents.pop() {
                let (variable, its_level) = (variable(literal), self.level(literal));
                if self.analysis.marks[variable] == Mark::None && its_level > 0 {
                    self.analysis.mark(variable, Mark::Implied);
                    self.order.bump(variable);
                    if its_level == level { open += 1 } else { clause.push(literal) }
                }
            }
            let is_marked =
                |&literal: &Literal| self.analysis.marks[variable(literal)] != Mark::None;
            position = self.trail[..position]
                .iter()
                .rposition(is_marked)
                .expect("the level has a marked literal");
            open -= 1;
            if open == 0 {
                break self.trail[position] ^ 1;
            }
            self.push_antecedents(variable(self.trail[position]));
        };
        let first = clause[0];
        clause.retain(|&literal| literal == first || !self.follows(variable(literal), DEEPEST));
        self.work += 500 + 60 * self.analysis.marked.len() as u64;
        self.analysis
            .marked
            .drain(..)
            .for_each(|variable| self.analysis.marks[variable] = Mark::None);
        self.order.decay();

        clause.sort_unstable_by_key(|&literal| std::cmp::Reverse(self.level(literal)));
        let glue = clause.chunk_by(|&a, &b| self.level(a) == self.level(b)).count() as u32;
        self.backtrack(clause.get(1).map_or(0, |&second| self.level(second) as usize));
        let cause = if clause.len() > 1 {
            Cause::Clause(self.clauses.add(&clause, glue))
        } else {
            Cause::Decision
        };
        self.assign(first, cause);
    }

    fn level(&self, literal: Literal) -> u32 {
        self.assignments[variable(literal)].level
    }

    fn push_antecedents(&mut self, of: usize) {
        let (Assignment { position, cause, .. }, antecedents) =
            (self.assignments[of], &mut self.analysis.antecedents);
        let before = antecedents.len();
        match cause {
            Cause::Decision => {}
            Cause::Literal(literal) => antecedents.push(literal),
            Cause::Clause(clause) => antecedents.extend(
                self.clauses.literals(clause).iter().filter(|&&literal| variable(literal) != of),
            ),
            Cause::Limit(limit) => {
                let came_first = |&&literal: &&Literal| {
                    self.values[literal as usize] > 0
                        && self.assignments[variable(literal)].position < position
                };
                let literals = &self.limits[limit as usize].literals;
                antecedents.extend(literals.iter().filter(came_first).map(|literal| literal ^ 1));
                self.work += 2 * literals.len() as u64;
            }
        }
        self.work += 10 + 5 * (antecedents.len() - before) as u64;
    }

    /// Whether the variable's value follows from literals of the clause (Sörensson and Biere, 2009).
    fn follows(&mut self, of: usize, depth: usize) -> bool {
        if depth == 0 || self.assignments[of].cause == Cause::Decision {
            return false;
        }
        let base = self.analysis.antecedents.len();
        self.push_antecedents(of);
        let all = (base..self.analysis.antecedents.len()).all(|index| {
            let literal = self.analysis.antecedents[index];
            if self.level(literal) > 0 && self.analysis.marks[variable(literal)] == Mark::None {
                let mark = if self.follows(variable(literal), depth - 1) {
                    Mark::Implied
                } else {
                    Mark::Independent
                };
                self.analysis.mark(variable(literal), mark);
            }
            self.analysis.marks[variable(literal)] != Mark::Independent
        });
        self.analysis.antecedents.truncate(base);
        all
    }
}
