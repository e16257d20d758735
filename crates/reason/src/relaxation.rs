//! Looks for [`Weights`] by bringing fractions of options as near to the items' bounds as they go.
//!
//! Where they cannot reach them, what is left over at the nearest point is a certificate, and the
//! most even one: it has every symmetry of the problem, so it rounds to small integers. The descent
//! is accelerated projected gradient (Beck and Teboulle, 2009) with restarts (O'Donoghue and
//! Candès, 2015). Unlike a simplex library it takes linear memory and stops after any counted work.

use exacta_matrix::{NO_COLOR, Problem, UNBOUNDED};
use rustc_hash::FxHashMap;

use crate::Weights;

const LARGEST_WEIGHT: i32 = 64;

pub struct Relaxation {
    /// The row of each item. Items that share a row get one weight.
    rows: Vec<u32>,
    bounds: Vec<[f64; 2]>,
    columns: Vec<Column>,
    /// The rows of all columns, once for each of their items, with its weight.
    entries: Vec<(u32, u32)>,
    /// How far each row is below its bounds, or above them if negative.
    shortfalls: Vec<f64>,
    next_shortfalls: Vec<f64>,
    momentum: f64,
    steps: u64,
    next_rounding: u64,
}

struct Column {
    end: usize,
    /// How much of it may be taken. Infinite where an item already sees to that.
    most: f64,
    stride: f64,
    taken: f64,
    /// Where the momentum carries it.
    ahead: f64,
}

pub enum Progress {
    Found(Weights),
    /// The fractions fit, so no small weights exist.
    Feasible,
    Unfinished,
}

impl Relaxation {
    pub fn new(problem: &Problem, culprits: &[Option<u32>], rows: Vec<u32>) -> Self {
        let count = rows.iter().max().map_or(0, |&last| last as usize + 1);
        let mut bounds = vec![[0.0; 2]; count];
        for (item, &row) in problem.items().iter().zip(&rows) {
            bounds[row as usize][0] += item.min() as f64;
            bounds[row as usize][1] +=
                if item.max() == UNBOUNDED { f64::INFINITY } else { item.max() as f64 };
        }
        let (mut columns, mut entries) = (Vec::<Column>::new(), Vec::new());
        let mut known = FxHashMap::<Box<[(u32, u32)]>, usize>::default();
        for (_, option) in
            problem.options().filter(|(option, _)| culprits[*option as usize].is_none())
        {
            let plain = || option.iter().filter(|entry| entry.color() == NO_COLOR);
            let most = if plain().any(|entry| problem.item(entry.item).max() <= entry.weight()) {
                f64::INFINITY
            } else {
                1.0
            };
            let start = entries.len();
            entries.extend(plain().map(|entry| (rows[entry.item as usize], entry.weight() as u32)));
            // Where items share rows, most options look alike.
            if count < rows.len() {
                entries[start..].sort_unstable();
                if let Some(&column) = known.get(&entries[start..]) {
                    columns[column].most += most;
                    entries.truncate(start);
                    continue;
                }
                known.insert(entries[start..].into(), columns.len());
            }
            columns.push(Column { end: entries.len(), most, stride: 0.0, taken: 0.0, ahead: 0.0 });
        }

        let mut degrees = vec![0.0; count];
        entries.iter().for_each(|&(row, times)| degrees[row as usize] += f64::from(times));
        let mut start = 0;
        for column in &mut columns {
            let own = &entries[std::mem::replace(&mut start, column.end)..column.end];
            column.stride = own
                .iter()
                .map(|&(row, times)| degrees[row as usize] * f64::from(times))
                .sum::<f64>()
                .recip();
        }
        let shortfalls = bounds.iter().map(|[min, _]| *min).collect();
        Self {
            rows,
            bounds,
            columns,
            entries,
            shortfalls,
            next_shortfalls: degrees,
            momentum: 1.0,
            steps: 0,
            next_rounding: 8,
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The work of one [`step`](Self::step).
    pub fn step_work(&self) -> u64 {
        (50 + 2 * self.entries.len() + 4 * self.columns.len() + 2 * self.bounds.len()) as u64
    }

    pub fn step(&mut self) -> Progress {
        let next_momentum = 0.5 + (0.25 + self.momentum * self.momentum).sqrt();
        let carry = (self.momentum - 1.0) / next_momentum;
        let covered = &mut self.next_shortfalls;
        covered.fill(0.0);
        let (mut start, mut uphill) = (0, 0.0);
        for column in &mut self.columns {
            let own = &self.entries[std::mem::replace(&mut start, column.end)..column.end];
            let pull: f64 = own
                .iter()
                .map(|&(row, times)| self.shortfalls[row as usize] * f64::from(times))
                .sum();
            let taken = (column.ahead + pull * column.stride).clamp(0.0, column.most);
            uphill += (column.ahead - taken) * (taken - column.taken);
            (column.ahead, column.taken) = (taken + carry * (taken - column.taken), taken);
            own.iter()
                .for_each(|&(row, times)| covered[row as usize] += column.ahead * f64::from(times));
        }
        covered
            .iter_mut()
            .zip(&self.bounds)
            .for_each(|(times, [min, max])| *times = times.clamp(*min, *max) - *times);
        std::mem::swap(&mut self.shortfalls, covered);
        self.momentum = if uphill > 0.0 { 1.0 } else { next_momentum };
        self.steps += 1;
        if self.steps < self.next_rounding {
            return Progress::Unfinished;
        }
        self.next_rounding += self.next_rounding / 4;
        // Weights of about 8 that fall short by 1 would leave at least this much.
        let distance: f64 = self.shortfalls.iter().map(|shortfall| shortfall * shortfall).sum();
        if distance * 64.0 * self.bounds.len() as f64 <= 1.0 {
            return Progress::Feasible;
        }
        (1..=LARGEST_WEIGHT)
            .find_map(|largest| self.rounded(largest))
            .map_or(Progress::Unfinished, Progress::Found)
    }

    fn rounded(&self, largest: i32) -> Option<Weights> {
        let scale = f64::from(largest)
            / self.shortfalls.iter().fold(0.0, |most: f64, shortfall| most.max(shortfall.abs()));
        let weight = |row: u32| (self.shortfalls[row as usize] * scale).round_ties_even();
        let bound = |(row, [min, max]): (u32, &[f64; 2])| {
            if weight(row) < 0.0 { weight(row) * max } else { weight(row) * min }
        };
        let mut gap: f64 = (0..).zip(&self.bounds).map(bound).sum();
        let mut start = 0;
        for column in &self.columns {
            let own = &self.entries[std::mem::replace(&mut start, column.end)..column.end];
            let excess: f64 = own.iter().map(|&(row, times)| weight(row) * f64::from(times)).sum();
            if excess > 0.0 {
                gap -= excess * column.most;
            }
            if gap <= 0.0 {
                return None;
            }
        }
        (gap > 0.0).then(|| Weights(self.rows.iter().map(|&row| weight(row) as i32).collect()))
    }
}
