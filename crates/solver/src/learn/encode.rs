//! A problem as limits and clauses.

use exacta_matrix::{Color, NO_COLOR, Problem};

use super::{Assignment, Cause, Learner, Limit, Literal};

impl Learner {
    /// The problem must have no weights.
    pub fn new(problem: &Problem) -> Self {
        let mut learner = Self { work: 150 * problem.entry_count() as u64, ..Self::default() };
        let mut columns = vec![Vec::<(Color, Literal)>::new(); problem.items().len()];
        for (option, entries) in problem.options() {
            let chosen = learner.add_variable();
            learner.options.push(option);
            entries
                .iter()
                .for_each(|entry| columns[entry.item as usize].push((entry.color(), chosen)));
        }
        let mut units = Vec::new();
        for (item, mut column) in problem.items().iter().zip(columns) {
            column.sort_unstable();
            // Options that agree on a colour count as one.
            let uses = column.chunk_by(|a, b| a.0 == b.0 && a.0 != NO_COLOR);
            let uses: Vec<Literal> = uses.map(|agreeing| learner.any_of(agreeing)).collect();
            let Some(spare) = (uses.len() as u64).checked_sub(item.min()) else {
                learner.is_refuted = true;
                break;
            };
            if item.min() == 1 && spare > 0 {
                learner.clauses.add(&uses, 0);
            } else {
                learner.add_limit(
                    uses.iter().map(|literal| literal ^ 1).collect(),
                    spare,
                    &mut units,
                );
            }
            learner.add_limit(uses.into(), item.max(), &mut units);
        }
        for unit in units {
            match learner.values[unit as usize] {
                0 => learner.assign(unit, Cause::Decision),
                value => learner.is_refuted |= value < 0,
            }
        }
        learner
    }

    /// Gives its positive literal.
    fn add_variable(&mut self) -> Literal {
        let positive = self.values.len() as Literal;
        self.values.extend([0, 0]);
        self.assignments.push(Assignment { level: 0, position: 0, cause: Cause::Decision });
        self.phases.push(positive ^ 1);
        self.exclusive.extend([Vec::new(), Vec::new()]);
        self.counting.extend([Vec::new(), Vec::new()]);
        self.clauses.add_variable();
        self.order.add_variable();
        self.analysis.add_variable();
        positive
    }

    /// A literal that is true exactly when one of these is.
    fn any_of(&mut self, options: &[(Color, Literal)]) -> Literal {
        if let [(_, only)] = options {
            return *only;
        }
        let any = self.add_variable();
        options.iter().for_each(|&(_, chosen)| _ = self.clauses.add(&[chosen ^ 1, any], 0));
        self.clauses.add(
            &options.iter().map(|&(_, chosen)| chosen).chain([any ^ 1]).collect::<Vec<_>>(),
            0,
        );
        any
    }

    fn add_limit(&mut self, literals: Box<[Literal]>, most: u64, units: &mut Vec<Literal>) {
        if most == 0 {
            units.extend(literals.iter().map(|literal| literal ^ 1));
        } else if most < literals.len() as u64 {
            let lists = if most == 1 { &mut self.exclusive } else { &mut self.counting };
            literals
                .iter()
                .for_each(|&literal| lists[literal as usize].push(self.limits.len() as u32));
            self.limits.push(Limit { literals, most: most as u32, true_count: 0 });
        }
    }
}
