//! DIMACS CNF. Variable 7 is option 7.
//!
//! Every other variable is defined by those, so the models are the solutions one for one. A bound is
//! a sequential counter (Sinz, 2005) with only the sums that can lead to it.

use std::collections::BTreeMap;
use std::io::Write;

use super::{Named, WriteError, columns, refuse};
use crate::OptionId;

const MOST_LITERALS: usize = 400_000_000;
/// Up to so many options of an item exclude each other in pairs.
const MOST_FOR_PAIRS: usize = 8;
/// With its negation, stands for a truth value, and is never written.
const TRUE: i32 = i32::MAX;

struct Formula {
    variables: i32,
    clauses: usize,
    /// Each clause ends with 0.
    literals: Vec<i32>,
}

pub fn cnf(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let problem = named.problem;
    named.refuse_costs("CNF", "use `--to lp`")?;
    let mut formula =
        Formula { variables: problem.option_count() as i32, clauses: 0, literals: Vec::new() };
    let variable = |option: OptionId| option as i32 + 1;
    let skipped =
        (0..problem.option_count() as OptionId).filter(|&option| problem.option(option).is_empty());
    skipped.for_each(|option| formula.add([-variable(option)]));
    for ((id, item), column) in (0..).zip(problem.items()).zip(columns(problem)) {
        let uses = column.chunk_by(|a, b| a.0.agrees_with(b.0));
        let terms: Vec<(i32, u64)> = uses
            .map(|same| {
                (
                    formula.any(same.iter().map(|&(_, option)| variable(option)).collect()),
                    same[0].0.weight(),
                )
            })
            .collect();
        let too_large = || {
            refuse(
                format!("the bounds and weights of `{}` make too large a CNF", named.item(id)),
                "use `--to lp`",
            )
        };
        if item.min() == 1 {
            formula.add(terms.iter().map(|term| term.0));
        } else {
            let enough = formula.at_least(&terms, item.min()).ok_or_else(too_large)?;
            formula.add([enough]);
        }
        if item.max() == 1 && terms.len() <= MOST_FOR_PAIRS && terms.iter().all(|term| term.1 == 1)
        {
            (0..terms.len())
                .for_each(|a| (0..a).for_each(|b| formula.add([-terms[b].0, -terms[a].0])));
        } else {
            let too_much =
                formula.at_least(&terms, item.max().saturating_add(1)).ok_or_else(too_large)?;
            formula.add([-too_much]);
        }
    }
    writeln!(
        out,
        "c Variables 1 to {} are the options, and define the others.",
        problem.option_count()
    )?;
    writeln!(out, "p cnf {} {}", formula.variables, formula.clauses)?;
    for &literal in &formula.literals {
        out.write_all(itoa::Buffer::new().format(literal).as_bytes())?;
        out.write_all(if literal == 0 { b"\n" } else { b" " })?;
    }
    Ok(())
}

impl Formula {
    fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        let start = self.literals.len();
        self.literals.extend(clause.into_iter().filter(|&literal| literal != -TRUE));
        if self.literals[start..].contains(&TRUE) {
            self.literals.truncate(start);
        } else {
            self.literals.push(0);
            self.clauses += 1;
        }
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    fn any(&mut self, literals: Vec<i32>) -> i32 {
        if let [only] = literals[..] {
            return only;
        }
        let any = self.fresh();
        literals.iter().for_each(|literal| self.add([-literal, any]));
        self.add(literals.into_iter().chain([-any]));
        any
    }

    /// True exactly when the true terms weigh at least `wanted`. `None` if that takes too much.
    fn at_least(&mut self, terms: &[(i32, u64)], wanted: u64) -> Option<i32> {
        let mut supply: u64 = terms.iter().map(|term| term.1).sum();
        // For each sum, the literal that says that the terms not yet passed reach it.
        let mut sums = BTreeMap::new();
        let reaches =
            |formula: &mut Self, sums: &mut BTreeMap<u64, i32>, sum: u64, supply: u64| match sum {
                0 => TRUE,
                _ if sum > supply => -TRUE,
                _ => *sums.entry(sum).or_insert_with(|| formula.fresh()),
            };
        let whole = reaches(self, &mut sums, wanted, supply);
        for &(term, weight) in terms {
            supply -= weight;
            for (sum, reached) in std::mem::take(&mut sums) {
                let [with, without] = [sum.saturating_sub(weight), sum]
                    .map(|rest| reaches(self, &mut sums, rest, supply));
                self.add([-without, reached]);
                self.add([-term, -with, reached]);
                self.add([-reached, with]);
                self.add([-reached, term, without]);
                (self.literals.len() <= MOST_LITERALS).then_some(())?;
            }
        }
        Some(whole)
    }
}
