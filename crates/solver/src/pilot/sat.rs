//! The problem as clauses for CaDiCaL, which learns from its conflicts.
//!
//! Variable `k + 1` says that option `k` is chosen. Bounds are sequential counters (Sinz, 2005).

use exacta_matrix::{Color, NO_COLOR, OptionId, Problem};

use super::scouts::Finding;

/// A larger encoding would take more memory than the search is worth.
const MOST_CLAUSES: usize = 3_000_000;
/// Up to this many literals, "at most one" is a clause for each pair.
const MOST_PAIRWISE: usize = 12;
/// The conflicts of the first turn and of the longest, and what each counts as.
const CONFLICTS: [i32; 2] = [500, 8000];
const CONFLICT_WORK: u64 = 100_000;

pub struct Sat {
    solver: cadical::Solver,
    options: Vec<OptionId>,
    variables: i32,
    conflicts: i32,
}

impl Sat {
    pub fn encoding_work(problem: &Problem) -> u64 {
        1 + 1500 * problem.entry_count() as u64
    }

    pub fn new(problem: &Problem) -> Option<Self> {
        let counter = |(item, count): (&exacta_matrix::Item, u32)| {
            let width = |bound: u64| if bound < count.into() { bound as usize } else { 0 };
            count as usize * (3 + 3 * (width(item.max()) + width(item.min())))
        };
        if problem.items().iter().zip(problem.option_counts()).map(counter).sum::<usize>()
            > 2 * MOST_CLAUSES
        {
            return None;
        }
        let options: Vec<OptionId> = problem.options().map(|(option, _)| option).collect();
        let mut columns = vec![Vec::<(Color, i32)>::new(); problem.items().len()];
        for (variable, &option) in (1..).zip(&options) {
            problem
                .option(option)
                .iter()
                .for_each(|entry| columns[entry.item as usize].push((entry.color, variable)));
        }
        let mut sat = Self {
            solver: cadical::Solver::new(),
            variables: options.len() as i32,
            options,
            conflicts: CONFLICTS[0],
        };
        for (item, mut column) in problem.items().iter().zip(columns) {
            column.sort_unstable();
            // Options that agree on a colour count as one.
            let uses = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOR);
            let literals: Vec<i32> = uses
                .map(|agreeing| sat.implied_by(agreeing.iter().map(|&(_, option)| option)))
                .collect();
            sat.at_most(&literals, item.max());
            sat.at_least(&literals, item.min());
        }
        Some(sat)
    }

    /// Goes on for one turn.
    pub fn solve(&mut self, work: &mut u64) -> Option<Finding> {
        self.solver.set_limit("conflicts", self.conflicts).expect("CaDiCaL has this limit");
        *work += self.conflicts as u64 * CONFLICT_WORK;
        self.conflicts = CONFLICTS[1].min(2 * self.conflicts);
        if !self.solver.solve()? {
            return Some(Finding::None);
        }
        let chosen = (1..)
            .zip(&self.options)
            .filter(|(variable, _)| self.solver.value(*variable) == Some(true));
        Some(Finding::Solution(chosen.map(|(_, &option)| option).collect()))
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    fn implied_by(&mut self, mut literals: impl ExactSizeIterator<Item = i32>) -> i32 {
        if literals.len() == 1 {
            return literals.next().unwrap_or_default();
        }
        let any = self.fresh();
        literals.for_each(|literal| self.solver.add_clause([-literal, any]));
        any
    }

    fn at_most(&mut self, literals: &[i32], most: u64) {
        if most >= literals.len() as u64 {
            return;
        } else if most == 1 && literals.len() <= MOST_PAIRWISE {
            for (index, &literal) in literals.iter().enumerate() {
                literals[..index]
                    .iter()
                    .for_each(|&other| self.solver.add_clause([-literal, -other]));
            }
            return;
        }
        // `reached[k]` is true if more than `k` of the literals so far are.
        let mut reached: Vec<i32> = Vec::new();
        for &literal in literals {
            if reached.len() as u64 == most {
                self.solver
                    .add_clause(reached.last().map(|full| -full).into_iter().chain([-literal]));
            }
            let next: Vec<i32> =
                (0..most.min(reached.len() as u64 + 1)).map(|_| self.fresh()).collect();
            for (level, &now) in next.iter().enumerate() {
                let one_fewer = level.checked_sub(1).map(|below| -reached[below]);
                self.solver.add_clause(one_fewer.into_iter().chain([-literal, now]));
                reached.get(level).inspect(|&&before| self.solver.add_clause([-before, now]));
            }
            reached = next;
        }
    }

    fn at_least(&mut self, literals: &[i32], least: u64) {
        if least == 0 {
            return;
        } else if least == 1 || least > literals.len() as u64 {
            return self.solver.add_clause(literals.iter().copied().filter(|_| least == 1));
        }
        // `reached[k]` is true only if more than `k` of the literals so far are.
        let mut reached: Vec<i32> = Vec::new();
        for &literal in literals {
            let next: Vec<i32> =
                (0..least.min(reached.len() as u64 + 1)).map(|_| self.fresh()).collect();
            for (level, &now) in next.iter().enumerate() {
                let before = reached.get(level).copied();
                self.solver.add_clause(before.into_iter().chain([-now, literal]));
                if level > 0 {
                    self.solver.add_clause(before.into_iter().chain([-now, reached[level - 1]]));
                }
            }
            reached = next;
        }
        self.solver.add_clause([reached[reached.len() - 1]]);
    }
}
