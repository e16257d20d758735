//! Draws the consequences of the literals on the trail.

use super::clauses::{HEADER, Watch};
use super::{Cause, Learner, Literal};

impl Learner {
    /// Says whether it met a conflict, whose false literals are then in `analysis.antecedents`.
    pub(super) fn propagate(&mut self) -> bool {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            self.work += 50;
            if self.exclude_rivals(literal)
                || self.fill_limits(literal)
                || self.visit_clauses(literal ^ 1)
            {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn exclude_rivals(&mut self, literal: Literal) -> bool {
        for index in 0..self.exclusive[literal as usize].len() {
            let limit = self.exclusive[literal as usize][index] as usize;
            self.work += 3 * self.limits[limit].literals.len() as u64;
            for position in 0..self.limits[limit].literals.len() {
                let rival = self.limits[limit].literals[position];
                match self.values[rival as usize] {
                    0 => self.assign(rival ^ 1, Cause::Literal(literal ^ 1)),
                    1 if rival != literal => return self.conflict([literal ^ 1, rival ^ 1]),
                    _ => {}
                }
            }
        }
        false
    }

    #[inline(always)]
    fn fill_limits(&mut self, literal: Literal) -> bool {
        for index in 0..self.counting[literal as usize].len() {
            let id = self.counting[literal as usize][index];
            let limit = &self.limits[id as usize];
            self.work += 10;
            if limit.true_count > limit.most {
                let all_true =
                    limit.literals.iter().filter(|&&other| self.values[other as usize] > 0);
                return self.conflict(Vec::from_iter(all_true.map(|other| other ^ 1)));
            } else if limit.true_count == limit.most {
                self.work += 3 * limit.literals.len() as u64;
                for position in 0..limit.literals.len() {
                    let other = self.limits[id as usize].literals[position];
                    if self.values[other as usize] == 0 {
                        self.assign(other ^ 1, Cause::Limit(id));
                    }
                }
            }
        }
        false
    }

    /// Moves each watch on a false literal to another, or makes the clause's other watched literal true.
    #[inline(always)]
    fn visit_clauses(&mut self, lost: Literal) -> bool {
        let mut watches = std::mem::take(&mut self.clauses.watches[lost as usize]);
        let mut conflict = None;
        self.work += 8 * watches.len() as u64;
        watches.retain_mut(|watch| {
            if conflict.is_some() || self.values[watch.blocker as usize] > 0 {
                return true;
            }
            let (clause, words) = (watch.clause, &mut self.clauses.words);
            let length = words[clause as usize] as usize;
            let literals = &mut words[clause as usize + HEADER..][..length];
            let other = literals[0] ^ literals[1] ^ lost;
            watch.blocker = other;
            self.work += 40;
            if self.values[other as usize] > 0 {
                return true;
            }
            let found =
                literals[2..].iter().position(|&literal| self.values[literal as usize] >= 0);
            self.work += 2 * found.unwrap_or(length) as u64;
            if let Some(position) = found {
                let next = std::mem::replace(&mut literals[2 + position], lost);
                (literals[0], literals[1]) = (other, next);
                self.clauses.watches[next as usize].push(Watch { clause, blocker: other });
                return false;
            }
            if self.values[other as usize] == 0 {
                self.assign(other, Cause::Clause(clause))
            } else {
                conflict = Some(clause)
            }
            true
        });
        self.clauses.watches[lost as usize] = watches;
        conflict
            .inspect(|&clause| {
                self.clauses.literals(clause).clone_into(&mut self.analysis.antecedents)
            })
            .is_some()
    }

    fn conflict(&mut self, literals: impl AsRef<[Literal]>) -> bool {
        literals.as_ref().clone_into(&mut self.analysis.antecedents);
        true
    }
}
