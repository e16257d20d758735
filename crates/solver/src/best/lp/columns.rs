//! The options as columns over the items. Entries with a colour are left out, which only relaxes it.

use exacta_matrix::{NO_COLOR, OptionId, Problem};

pub struct Columns {
    starts: Vec<u32>,
    rows: Vec<u32>,
    /// Each entry's weight over the largest on its item. Empty where all are 1.
    values: Vec<f64>,
    /// What each row has been multiplied by.
    pub scales: Vec<f64>,
}

impl Columns {
    pub fn new(problem: &Problem) -> Self {
        let heaviest = problem.heaviest();
        let scale =
            |item: usize| heaviest.get(item).map_or(1.0, |&weight| f64::from(weight).recip());
        let mut columns = Self {
            starts: vec![0],
            rows: Vec::with_capacity(problem.entry_count()),
            values: Vec::new(),
            scales: (0..problem.items().len()).map(scale).collect(),
        };
        for option in 0..problem.option_count() as OptionId {
            let entries =
                || problem.option(option).iter().filter(|entry| entry.color() == NO_COLOR);
            columns.rows.extend(entries().map(|entry| entry.item));
            if !heaviest.is_empty() {
                columns.values.extend(
                    entries().map(|entry| entry.weight() as f64 * scale(entry.item as usize)),
                );
            }
            columns.starts.push(columns.rows.len() as u32);
        }
        columns
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn rows(&self, column: u32) -> &[u32] {
        &self.rows[self.starts[column as usize] as usize..self.starts[column as usize + 1] as usize]
    }

    #[inline(always)]
    pub fn entries(&self, column: u32) -> impl Iterator<Item = (usize, f64)> {
        let values = (self.starts[column as usize] as usize..)
            .map(|entry| self.values.get(entry).copied().unwrap_or(1.0));
        self.rows(column).iter().map(|&row| row as usize).zip(values)
    }

    #[inline(always)]
    pub fn dot(&self, column: u32, vector: &[f64]) -> f64 {
        if self.values.is_empty() {
            self.rows(column).iter().map(|&row| vector[row as usize]).sum()
        } else {
            self.entries(column).map(|(row, value)| vector[row] * value).sum()
        }
    }

    /// Adds a multiple of a column, or of a slack if it is past the last.
    #[inline(always)]
    pub fn add(&self, column: u32, factor: f64, vector: &mut [f64]) {
        match (column as usize).checked_sub(self.len()) {
            Some(row) => vector[row] += factor,
            None => self.entries(column).for_each(|(row, value)| vector[row] += factor * value),
        }
    }
}
