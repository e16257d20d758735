//! The linear relaxation of a node, by the dual simplex method with steepest edges (Forrest and
//! Goldfarb, 1992) and bound flipping.
//!
//! Each row and its slack add up to 0. Every variable has two bounds, so any basis is a start: each
//! other variable goes to the bound that its reduced cost asks for. Nothing here is trusted; it only
//! proposes duals. No library that builds with cargo alone restarts from a basis in microseconds.

mod columns;
mod factor;

use exacta_matrix::{OptionId, Problem};
use fearless_simd::{Level, dispatch};

use self::columns::Columns;
use self::factor::{Factor, dot};

const FEASIBLE: f64 = 1e-7;
const OPTIMAL: f64 = 1e-8;
const SMALLEST_PIVOT: f64 = 1e-7;
const NOT_BASIC: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Optimal,
    /// The objective has passed the cutoff.
    Beyond,
    /// [`Simplex::ray`] says why.
    Infeasible,
    Unfinished,
}

pub struct Basis {
    basic: Box<[u32]>,
    norms: Box<[f32]>,
    version: u64,
}

/// A variable that is not basic and may move.
#[derive(Clone, Copy)]
struct Free {
    variable: u32,
    is_high: bool,
    reduced: f64,
    /// In the pivot row.
    entry: f64,
}

pub struct Simplex {
    columns: Columns,
    level: Level,
    /// Scaled, and a little perturbed against ties.
    costs: Vec<f64>,
    pub unit: f64,
    factor: Factor,
    /// For each place: its variable, that one's value and bounds, and the squared length of its row of the inverse.
    basic: Vec<u32>,
    values: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    norms: Vec<f64>,
    places: Vec<u32>,
    slack_bounds: Vec<[f64; 2]>,
    /// The options, and the slacks.
    free: [Vec<Free>; 2],
    entries: u64,
    duals: Vec<f64>,
    objective: f64,
    pivot_row: Vec<f64>,
    scratch: [Vec<f64>; 2],
    candidates: Vec<(f64, usize, usize)>,
    pub work: u64,
}

impl Simplex {
    pub fn new(problem: &Problem, costs: &[i128], level: Level) -> Self {
        let (columns, rows) = (Columns::new(problem), problem.items().len());
        let unit = (super::typical(costs) as f64 / 1e4).max(1.0);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut simplex = Self {
            costs: costs
                .iter()
                .map(|&cost| cost as f64 / unit + 2e-5 * (0.2 + rng.f64()))
                .collect(),
            unit,
            level,
            factor: Factor::default(),
            basic: (columns.len() as u32..).take(rows).collect(),
            values: vec![0.0; rows],
            bounds: vec![[0.0; 2]; rows],
            norms: vec![1.0; rows],
            places: vec![NOT_BASIC; columns.len() + rows],
            slack_bounds: Vec::new(),
            free: [Vec::new(), Vec::new()],
            entries: 0,
            duals: vec![0.0; rows],
            objective: 0.0,
            pivot_row: vec![0.0; rows],
            scratch: [vec![0.0; rows], vec![0.0; rows]],
            candidates: Vec::new(),
            work: 20 * problem.entry_count() as u64,
            columns,
        };
        simplex.refactor();
        simplex
    }

    pub fn basis(&self) -> Basis {
        Basis {
            basic: self.basic[..].into(),
            norms: self.norms.iter().map(|&norm| norm as f32).collect(),
            version: self.factor.version(),
        }
    }

    pub fn restore(&mut self, basis: &Basis) {
        if basis.version == self.factor.version() {
            return;
        }
        self.basic.iter().for_each(|&variable| self.places[variable as usize] = NOT_BASIC);
        self.basic.copy_from_slice(&basis.basic);
        self.norms.iter_mut().zip(&basis.norms).for_each(|(norm, &saved)| *norm = saved.into());
        (0..)
            .zip(&self.basic)
            .for_each(|(place, &variable)| self.places[variable as usize] = place);
        if !self.factor.revert(basis.version) {
            self.refactor();
        }
    }

    /// Whatever is kept by place moves with its variable.
    #[inline(never)]
    fn refactor(&mut self) {
        let before = self.basic.clone();
        self.work += self.factor.make(&self.columns, &mut self.basic);
        let sources: Vec<usize> =
            self.basic.iter().map(|&variable| self.places[variable as usize] as usize).collect();
        fn moved<T: Copy>(by_place: &mut Vec<T>, sources: &[usize], fresh: T) {
            *by_place = sources
                .iter()
                .map(|&source| by_place.get(source).copied().unwrap_or(fresh))
                .collect();
        }
        moved(&mut self.norms, &sources, 1.0);
        moved(&mut self.values, &sources, 0.0);
        moved(&mut self.bounds, &sources, [f64::MIN, f64::MAX]);
        before.iter().for_each(|&variable| self.places[variable as usize] = NOT_BASIC);
        (0..)
            .zip(&self.basic)
            .for_each(|(place, &variable)| self.places[variable as usize] = place);
    }

    /// Fresh factors keep the trials from one basis short.
    pub fn tidy(&mut self) {
        if self.factor.is_stale() {
            self.refactor();
        }
    }

    /// Makes the node the one with these live options, and these bounds on the sum of each row.
    pub fn load(
        &mut self,
        live: &[OptionId],
        is_live: impl Fn(OptionId) -> bool,
        sums: impl Iterator<Item = [u64; 2]>,
    ) {
        let first_slack = self.columns.len() as u32;
        self.slack_bounds.clear();
        self.slack_bounds.extend(
            sums.zip(&self.columns.scales)
                .map(|([low, high], scale)| [high as f64 * -scale, low as f64 * -scale]),
        );
        for ((&variable, dual), bounds) in
            self.basic.iter().zip(&mut self.duals).zip(&mut self.bounds)
        {
            (*dual, *bounds) = match variable.checked_sub(first_slack) {
                Some(row) => (0.0, self.slack_bounds[row as usize]),
                None => (self.costs[variable as usize], [0.0, f64::from(is_live(variable))]),
            };
        }
        self.factor.solve_transposed(&mut self.duals);
        self.values.fill(0.0);
        self.free.iter_mut().for_each(Vec::clear);
        (self.objective, self.entries) = (0.0, 0);
        for &variable in live.iter().filter(|&&option| self.places[option as usize] == NOT_BASIC) {
            let reduced = self.costs[variable as usize] - self.columns.dot(variable, &self.duals);
            if reduced < -OPTIMAL {
                self.columns.add(variable, -1.0, &mut self.values);
                self.objective += reduced;
            }
            self.entries += self.columns.rows(variable).len() as u64;
            self.free[0].push(Free { variable, is_high: reduced < -OPTIMAL, reduced, entry: 0.0 });
        }
        for (row, (variable, &[low, high])) in (first_slack..).zip(&self.slack_bounds).enumerate() {
            if self.places[variable as usize] == NOT_BASIC {
                let reduced = -self.duals[row];
                // With no dual, the slack is kept at the row's lower bound, which is the likelier to bind.
                let is_high = reduced < OPTIMAL;
                self.values[row] -= if is_high { high } else { low };
                self.objective += reduced * if is_high { high } else { low };
                self.free[1].extend((low < high).then_some(Free {
                    variable,
                    is_high,
                    reduced,
                    entry: 0.0,
                }));
            }
        }
        self.factor.solve(&mut self.values);
        self.work += 2 * self.factor.work() + self.pricing_work() + 15 * self.basic.len() as u64;
    }

    fn pricing_work(&self) -> u64 {
        2 * self.entries + 20 * (self.free[0].len() + self.free[1].len()) as u64
    }

    /// Of the live options, in the costs that were given.
    pub fn objective(&self) -> f64 {
        self.objective * self.unit
    }

    /// What a unit of each item's weight is worth.
    pub fn duals(&self) -> impl Iterator<Item = f64> {
        self.duals.iter().zip(&self.columns.scales).map(|(dual, scale)| dual * scale * self.unit)
    }

    /// Duals under which the rows need more than the options can give.
    pub fn ray(&self) -> impl Iterator<Item = f64> + Clone {
        self.pivot_row.iter().zip(&self.columns.scales).map(|(dual, scale)| dual * scale)
    }

    /// The options that are taken in part or whole, with their shares.
    pub fn support(&self) -> impl Iterator<Item = (OptionId, f64)> {
        let basic = self.basic.iter().copied().zip(self.values.iter().copied());
        let high = self.free[0].iter().filter(|free| free.is_high).map(|free| (free.variable, 1.0));
        basic
            .filter(|&(variable, value)| (variable as usize) < self.columns.len() && value > 1e-6)
            .chain(high)
    }

    /// Pivots at most `pivots` times. A trial keeps the factors, so that it can be taken back.
    pub fn solve(&mut self, cutoff: f64, pivots: usize, is_trial: bool) -> Outcome {
        dispatch!(self.level, _simd => self.iterate(cutoff, pivots, is_trial))
    }

    #[inline(always)]
    fn iterate(&mut self, cutoff: f64, pivots: usize, is_trial: bool) -> Outcome {
        for _ in 0..pivots {
            if self.objective() > cutoff {
                return Outcome::Beyond;
            } else if !is_trial {
                self.tidy();
            }
            let Some((place, excess)) = self.leaving() else { return Outcome::Optimal };
            let Some((kind, index)) = self.entering(place, excess) else {
                return Outcome::Infeasible;
            };
            self.pivot(place, excess > 0.0, kind, index);
        }
        Outcome::Unfinished
    }

    /// The place of the variable to leave, and how far it is above its bounds, or below if negative.
    #[inline(always)]
    fn leaving(&mut self) -> Option<(usize, f64)> {
        let excess =
            |value: f64, [low, high]: [f64; 2]| value - larger(low, -larger(-value, -high));
        let rows = self.values.iter().zip(&self.bounds).zip(&self.norms);
        for (steepness, ((&value, &bounds), norm)) in self.scratch[0].iter_mut().zip(rows) {
            let square = excess(value, bounds).powi(2);
            *steepness = if square > FEASIBLE * FEASIBLE { square / norm } else { 0.0 };
        }
        // Numbers that are not negative order as their bits do, and integers compare in vectors.
        let steepest = self.scratch[0]
            .iter()
            .map(|steepness| steepness.to_bits())
            .max()
            .filter(|&bits| bits > 0)?;
        let place = self.scratch[0].iter().position(|steepness| steepness.to_bits() == steepest)?;
        Some((place, excess(self.values[place], self.bounds[place])))
    }

    fn range(&self, variable: u32) -> [f64; 2] {
        (variable as usize)
            .checked_sub(self.columns.len())
            .map_or([0.0, 1.0], |row| self.slack_bounds[row])
    }

    /// Moves the duals along the pivot row for as long as that raises the objective, flipping the
    /// variables that it passes. Gives the one at which it stops.
    #[inline(always)]
    fn entering(&mut self, place: usize, excess: f64) -> Option<(usize, usize)> {
        self.pivot_row.fill(0.0);
        self.pivot_row[place] = excess.signum();
        self.factor.solve_transposed(&mut self.pivot_row);
        self.work += 3 * self.factor.work() + self.pricing_work() + 20 * self.basic.len() as u64;
        let (mut slope, mut furthest) = (excess.abs(), f64::MAX);
        self.candidates.clear();
        for (kind, list) in self.free.iter_mut().enumerate() {
            for (index, free) in list.iter_mut().enumerate() {
                let row = (free.variable as usize).wrapping_sub(self.columns.len());
                free.entry = if kind == 0 {
                    self.columns.dot(free.variable, &self.pivot_row)
                } else {
                    self.pivot_row[row]
                };
                let sign = if free.is_high { -1.0 } else { 1.0 };
                let (entry, reduced) = (sign * free.entry, larger(sign * free.reduced, 0.0));
                if (entry > SMALLEST_PIVOT) & (reduced <= furthest * entry) {
                    self.candidates.push((reduced / entry, kind, index));
                    let width = if kind == 0 {
                        1.0
                    } else {
                        self.slack_bounds[row][1] - self.slack_bounds[row][0]
                    };
                    if entry * width >= slope {
                        furthest = furthest.min((reduced + OPTIMAL) / entry);
                    }
                }
            }
        }
        self.candidates.retain(|candidate| candidate.0 <= furthest);
        self.candidates
            .sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let size = |position: usize| {
            self.free[self.candidates[position].1][self.candidates[position].2].entry.abs()
        };
        let drop = |&(_, kind, index): &(f64, usize, usize)| {
            let free = self.free[kind][index];
            let [low, high] = self.range(free.variable);
            free.entry.abs() * (high - low)
        };
        let stop = self.candidates.iter().position(|candidate| {
            slope -= drop(candidate);
            slope <= FEASIBLE
        })?;
        // A small pivot is worse than a shorter step, or than one that is longer within the tolerance.
        let reach = (stop..self.candidates.len())
            .map(|position| self.candidates[position].0 + OPTIMAL / size(position))
            .fold(f64::MAX, f64::min);
        let within = self.candidates.partition_point(|candidate| candidate.0 <= reach);
        let largest = (0..within).map(size).fold(0.0, f64::max);
        let best = (stop..within).reduce(|a, b| if size(b) > size(a) { b } else { a })?;
        let chosen = if size(best) >= 0.01 * largest {
            best
        } else {
            (0..stop).rfind(|&position| size(position) >= 0.01 * largest)?
        };
        let (step, kind, index) = self.candidates[chosen];
        let flipped = &self.candidates[..chosen.min(stop)];
        self.objective += step * excess.abs()
            - flipped.iter().map(|candidate| (step - candidate.0) * drop(candidate)).sum::<f64>();
        self.flip(chosen.min(stop));
        for list in &mut self.free {
            list.iter_mut().for_each(|free| free.reduced -= step * free.entry);
        }
        self.duals
            .iter_mut()
            .zip(&self.pivot_row)
            .for_each(|(dual, change)| *dual += step * change);
        self.free[kind][index].reduced = -step * excess.signum();
        Some((kind, index))
    }

    /// Takes the first `count` candidates to their other bounds.
    #[inline(always)]
    fn flip(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        self.scratch[0].fill(0.0);
        for &(_, kind, index) in &self.candidates[..count] {
            let [low, high] = self.range(self.free[kind][index].variable);
            let free = &mut self.free[kind][index];
            free.is_high = !free.is_high;
            self.columns.add(
                free.variable,
                if free.is_high { low - high } else { high - low },
                &mut self.scratch[0],
            );
        }
        self.factor.solve(&mut self.scratch[0]);
        self.values.iter_mut().zip(&self.scratch[0]).for_each(|(value, change)| *value += change);
        self.work += self.factor.work();
    }

    /// The leaving variable takes the entering one's slot, whose reduced cost is already its own.
    #[inline(always)]
    fn pivot(&mut self, place: usize, leaves_high: bool, kind: usize, index: usize) {
        let entering = self.free[kind].swap_remove(index);
        let (bounds, sign) = (self.range(entering.variable), if leaves_high { 1.0 } else { -1.0 });
        let [column, overlaps] = &mut self.scratch;
        column.fill(0.0);
        self.columns.add(entering.variable, 1.0, column);
        self.factor.solve(column);
        overlaps.copy_from_slice(&self.pivot_row);
        self.factor.solve(overlaps);
        // The two ways to the pivot differ only by rounding, unless the factors have decayed.
        if (column[place] * sign - entering.entry).abs() > 0.5 * entering.entry.abs() {
            column[place] = entering.entry * sign;
        }
        let pivot = column[place].recip();
        let step = (self.values[place] - self.bounds[place][usize::from(leaves_high)]) * pivot;
        let norm = dot(&self.pivot_row, &self.pivot_row);
        for (((value, own), entry), overlap) in
            self.values.iter_mut().zip(&mut self.norms).zip(&*column).zip(&*overlaps)
        {
            *value -= step * entry;
            *own =
                larger(*own + entry * pivot * (entry * pivot * norm - 2.0 * sign * overlap), 1e-4);
        }
        (self.values[place], self.norms[place]) =
            (bounds[usize::from(entering.is_high)] + step, (norm * pivot * pivot).max(1e-4));
        let leaving = std::mem::replace(&mut self.basic[place], entering.variable);
        let [low, high] = std::mem::replace(&mut self.bounds[place], bounds);
        if low < high {
            self.free[usize::from(leaving as usize >= self.columns.len())].push(Free {
                variable: leaving,
                is_high: leaves_high,
                ..entering
            });
        }
        (self.places[leaving as usize], self.places[entering.variable as usize]) =
            (NOT_BASIC, place as u32);
        self.factor.update(place, column);
    }
}

/// One instruction, unlike `max`, which must mind what is not a number.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
