//! The inverse of a basis: sparse LU factors, then one *eta* for each pivot since they were made.
//!
//! Each column stands in the place of the row that it pivots on, so no solve permutes anything. A
//! slack is a unit column in its own place, and is not stored.

use super::columns::Columns;

/// Smaller numbers are taken for rounding errors.
const ZERO: f64 = 1e-12;
const SMALLEST_PIVOT: f64 = 1e-8;
/// A pivot is at least this share of the largest entry that could have been one.
const STABILITY: f64 = 0.1;

/// Columns that each divide one place by a pivot, and take multiples of that from others.
#[derive(Default)]
struct Etas {
    /// The place, the pivot's reciprocal, and where the others end.
    heads: Vec<(u32, f64, u32)>,
    places: Vec<u32>,
    values: Vec<f64>,
}

impl Etas {
    fn clear(&mut self) {
        self.heads.clear();
        self.places.clear();
        self.values.clear();
    }

    fn add(&mut self, place: usize, value: f64) {
        self.places.push(place as u32);
        self.values.push(value);
    }

    /// Makes a column of what has been added since the last.
    fn close(&mut self, place: usize, pivot: f64) {
        if pivot != 1.0 || self.places.len() > self.heads.last().map_or(0, |head| head.2 as usize) {
            self.heads.push((place as u32, pivot.recip(), self.places.len() as u32));
        }
    }

    #[inline(always)]
    fn column(&self, index: usize) -> (usize, f64, &[u32], &[f64]) {
        let (place, reciprocal, end) = self.heads[index];
        let others =
            index.checked_sub(1).map_or(0, |before| self.heads[before].2 as usize)..end as usize;
        (place as usize, reciprocal, &self.places[others.clone()], &self.values[others])
    }

    #[inline(always)]
    fn apply(&self, index: usize, vector: &mut [f64]) {
        if vector[self.heads[index].0 as usize].abs() > ZERO {
            let (place, reciprocal, places, values) = self.column(index);
            let factor = vector[place] * reciprocal;
            vector[place] = factor;
            places
                .iter()
                .zip(values)
                .for_each(|(&other, value)| vector[other as usize] -= factor * value);
        }
    }

    #[inline(always)]
    fn apply_transposed(&self, index: usize, vector: &mut [f64]) {
        let (place, reciprocal, places, values) = self.column(index);
        // Four sums, since one would wait for each addition.
        let ((places, last_places), (values, last_values)) =
            (places.as_chunks::<4>(), values.as_chunks::<4>());
        let mut sums = [0.0; 4];
        for (places, values) in places.iter().zip(values) {
            (0..4).for_each(|lane| sums[lane] += vector[places[lane] as usize] * values[lane]);
        }
        let rest: f64 = last_places
            .iter()
            .zip(last_values)
            .map(|(&other, value)| vector[other as usize] * value)
            .sum();
        vector[place] =
            (vector[place] - rest - (sums[0] + sums[1]) - (sums[2] + sums[3])) * reciprocal;
    }
}

#[derive(Default)]
pub struct Factor {
    lower: Etas,
    upper: Etas,
    /// The place and the pivot's reciprocal of each update, and its whole column, which is seldom sparse.
    updates: Vec<(usize, f64)>,
    update_columns: Vec<f64>,
    /// A number that no other inverse has had: after the factors were made, and after each update.
    versions: Vec<u64>,
    last_version: u64,
    /// What the factors took to make, and what the updates have added to solves since.
    making_work: u64,
    update_work: u64,
}

impl Factor {
    /// Factors the columns, of which those from `columns.len()` on are slacks. It puts each in its
    /// place, and a slack in place of each that depends on the others. Gives the work.
    pub fn make(&mut self, columns: &Columns, basic: &mut [u32]) -> u64 {
        [&mut self.lower, &mut self.upper].into_iter().for_each(Etas::clear);
        self.updates.clear();
        self.update_columns.clear();
        let (rows, first_slack) = (basic.len(), columns.len() as u32);
        let mut is_done = vec![false; rows];
        basic
            .iter()
            .filter_map(|column| column.checked_sub(first_slack))
            .for_each(|row| is_done[row as usize] = true);
        let kernel: Vec<u32> =
            basic.iter().copied().filter(|&column| column < first_slack).collect();
        (first_slack..).zip(basic.iter_mut()).for_each(|(slack, place)| *place = slack);
        let mut order = Order::new(columns, &kernel, &is_done);
        let (mut vector, mut pattern, mut is_listed) =
            (vec![0.0; rows], Vec::new(), vec![false; rows]);
        let mut work = 20 * rows as u64;
        while let Some(index) = order.next_column() {
            let mut add = |vector: &mut [f64], row: usize, value: f64| {
                pattern.extend((!std::mem::replace(&mut is_listed[row], true)).then_some(row));
                vector[row] += value;
            };
            columns.entries(kernel[index]).for_each(|(row, value)| add(&mut vector, row, value));
            for eta in 0..self.lower.heads.len() {
                let factor = vector[self.lower.heads[eta].0 as usize];
                if factor.abs() > ZERO {
                    let (_, _, places, values) = self.lower.column(eta);
                    places
                        .iter()
                        .zip(values)
                        .for_each(|(&row, value)| add(&mut vector, row as usize, -factor * value));
                    work += 20 + 5 * places.len() as u64;
                }
            }
            let open = || pattern.iter().copied().filter(|&row| !is_done[row]);
            let least =
                open().fold(SMALLEST_PIVOT, |least, row| least.max(STABILITY * vector[row].abs()));
            let place = open()
                .filter(|&row| vector[row].abs() >= least)
                .min_by_key(|&row| order.row_counts[row]);
            if let Some(place) = place {
                for &row in pattern.iter().filter(|&&row| row != place && vector[row].abs() > ZERO)
                {
                    if is_done[row] {
                        self.upper.add(row, vector[row])
                    } else {
                        self.lower.add(row, vector[row] / vector[place])
                    }
                }
                self.lower.close(place, 1.0);
                self.upper.close(place, vector[place]);
                (is_done[place], basic[place]) = (true, kernel[index]);
            }
            work += (100 + 25 * pattern.len() + self.lower.heads.len()) as u64;
            order.retire(columns.rows(kernel[index]), place, &is_done);
            pattern.drain(..).for_each(|row| (vector[row], is_listed[row]) = (0.0, false));
        }
        work += order.work;
        self.versions.clear();
        self.stamp();
        (self.making_work, self.update_work) = (work, 0);
        work
    }

    fn stamp(&mut self) {
        self.last_version += 1;
        self.versions.push(self.last_version);
    }

    pub fn version(&self) -> u64 {
        self.versions.last().copied().unwrap_or(0)
    }

    /// Goes back to an earlier inverse by dropping updates, and says whether it could.
    pub fn revert(&mut self, version: u64) -> bool {
        let Ok(index) = self.versions.binary_search(&version) else { return false };
        self.update_columns.truncate(self.update_columns.len() / self.updates.len().max(1) * index);
        self.updates.truncate(index);
        self.versions.truncate(index + 1);
        true
    }

    /// Puts in `place` the column whose solution is `solved`.
    pub fn update(&mut self, place: usize, solved: &[f64]) {
        let start = self.update_columns.len();
        self.update_columns.extend_from_slice(solved);
        self.update_columns[start + place] = 0.0;
        self.updates.push((place, solved[place].recip()));
        self.update_work += self.update_columns.len() as u64;
        self.stamp();
    }

    /// Whether the updates have cost as much as new factors would, or may have gathered errors.
    pub fn is_stale(&self) -> bool {
        2 * self.update_work > 3 * self.making_work && self.versions.len() > 4
            || self.versions.len() > 100
    }

    /// Of one solve.
    pub fn work(&self) -> u64 {
        let sparse = |etas: &Etas| 10 * etas.heads.len() + 3 * etas.places.len() / 2;
        (sparse(&self.lower) + sparse(&self.upper) + self.update_columns.len() / 4) as u64
    }

    /// Multiplies by the inverse.
    #[inline(always)]
    pub fn solve(&self, vector: &mut [f64]) {
        for eta in 0..self.lower.heads.len() {
            self.lower.apply(eta, vector);
        }
        for eta in (0..self.upper.heads.len()).rev() {
            self.upper.apply(eta, vector);
        }
        for (&(place, reciprocal), column) in
            self.updates.iter().zip(self.update_columns.chunks_exact(vector.len().max(1)))
        {
            if vector[place].abs() > ZERO {
                let factor = vector[place] * reciprocal;
                vector.iter_mut().zip(column).for_each(|(own, value)| *own -= factor * value);
                vector[place] = factor;
            }
        }
    }

    /// Multiplies by the inverse's transpose.
    #[inline(always)]
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for (&(place, reciprocal), column) in
            self.updates.iter().zip(self.update_columns.chunks_exact(vector.len().max(1))).rev()
        {
            vector[place] = (vector[place] - dot(vector, column)) * reciprocal;
        }
        for eta in 0..self.upper.heads.len() {
            self.upper.apply_transposed(eta, vector);
        }
        for eta in (0..self.lower.heads.len()).rev() {
            self.lower.apply_transposed(eta, vector);
        }
    }
}

/// Adds in a fixed order that suits vectors, so that every processor rounds alike.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let halves: [f64; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    last_a.iter().zip(last_b).map(|(a, b)| a * b).sum::<f64>()
        + ((halves[0] + halves[2]) + (halves[1] + halves[3]))
}

/// Picks the columns so that few new entries appear: one with one entry, one that is alone in a
/// row, or else the shortest.
struct Order {
    /// Among the rows and columns that are not done. A column that is done counts as longest.
    row_counts: Vec<u32>,
    column_counts: Vec<i32>,
    row_starts: Vec<usize>,
    row_columns: Vec<u32>,
    lonely_rows: Vec<usize>,
    lonely_columns: Vec<usize>,
    work: u64,
}

impl Order {
    fn new(columns: &Columns, kernel: &[u32], is_done: &[bool]) -> Self {
        let open = |&column: &u32| {
            columns.rows(column).iter().map(|&row| row as usize).filter(|&row| !is_done[row])
        };
        let mut row_counts = vec![0; is_done.len()];
        let column_counts: Vec<i32> = kernel
            .iter()
            .map(|column| open(column).map(|row| row_counts[row] += 1).count() as i32)
            .collect();
        let mut end = 0;
        let mut row_starts: Vec<usize> = row_counts
            .iter()
            .chain(&[0])
            .map(|&count| {
                end += count as usize;
                end
            })
            .collect();
        let mut row_columns = vec![0; end];
        for (index, column) in (0..).zip(kernel) {
            for row in open(column) {
                row_starts[row] -= 1;
                row_columns[row_starts[row]] = index;
            }
        }
        let lonely_rows = (0..is_done.len()).filter(|&row| row_counts[row] == 1).collect();
        let lonely_columns = (0..kernel.len()).filter(|&index| column_counts[index] == 1).collect();
        Self {
            row_counts,
            column_counts,
            row_starts,
            row_columns,
            lonely_rows,
            lonely_columns,
            work: 0,
        }
    }

    fn next_column(&mut self) -> Option<usize> {
        let is_open = |&index: &usize| self.column_counts[index] < i32::MAX / 2;
        let index = std::iter::from_fn(|| self.lonely_columns.pop()).find(is_open);
        let mut lonely = std::iter::from_fn(|| self.lonely_rows.pop());
        let index = index.or_else(|| {
            lonely.find_map(|row| {
                self.row_columns[self.row_starts[row]..self.row_starts[row + 1]]
                    .iter()
                    .map(|&index| index as usize)
                    .find(is_open)
            })
        });
        let index = index.or_else(|| {
            self.work += self.column_counts.len() as u64 / 2;
            let fewest = self.column_counts.iter().copied().min()?;
            self.column_counts.iter().position(|&count| count == fewest).filter(is_open)
        })?;
        self.column_counts[index] = i32::MAX;
        Some(index)
    }

    fn retire(&mut self, rows: &[u32], place: Option<usize>, is_done: &[bool]) {
        for row in rows.iter().map(|&row| row as usize).filter(|&row| !is_done[row]) {
            self.row_counts[row] -= 1;
            self.lonely_rows.extend((self.row_counts[row] == 1).then_some(row));
        }
        let columns = place.map_or(0..0, |row| self.row_starts[row]..self.row_starts[row + 1]);
        for index in self.row_columns[columns].iter().map(|&index| index as usize) {
            self.column_counts[index] -= 1;
            self.lonely_columns.extend((self.column_counts[index] == 1).then_some(index));
        }
    }
}
