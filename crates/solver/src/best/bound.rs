//! Turns any duals into a bound that is exact: they are rounded, and the rest is done in integers.
//!
//! A solution's cost is what its items are worth, plus each option's *reduced* cost: its cost less
//! the worth of its entries. Both sums have a least value at a node, however poor the duals are.

use exacta_matrix::{NO_COLOR, OptionId};

use crate::auto::Trail;

#[derive(Clone, Default)]
pub struct Bound {
    /// All figures are in this many binary places.
    places: u32,
    least: i128,
    reduced: Vec<(OptionId, i128)>,
    duals: Vec<i128>,
}

impl Bound {
    pub fn new(costs: &[i128]) -> Self {
        Self {
            places: 46u32.saturating_sub(super::typical(costs).ilog2()).min(32),
            ..Self::default()
        }
    }

    /// `cost` is of an option, and `taken` of those that the node has taken.
    pub fn prove(
        &mut self,
        trail: &Trail,
        duals: impl Iterator<Item = f64>,
        cost: impl Fn(OptionId) -> i128,
        taken: i128,
    ) {
        // With duals of 64 bits, no sum over the entries overflows.
        self.duals.clear();
        self.duals
            .extend(duals.map(|dual| i128::from((dual * f64::from(self.places).exp2()) as i64)));
        self.least = taken << self.places;
        for (dual, [low, high]) in self.duals.iter().zip(trail.sums()) {
            self.least += *dual * i128::from(if *dual > 0 { low } else { high });
        }
        self.reduced.clear();
        for &option in trail.live() {
            let mut reduced = cost(option) << self.places;
            for entry in trail.problem().option(option) {
                let dual = self.duals[entry.item as usize];
                reduced -= if entry.mark == Default::default() {
                    dual
                } else {
                    dual * i128::from(entry.color() == NO_COLOR) * i128::from(entry.weight())
                };
            }
            self.least += reduced.min(0);
            self.reduced.push((option, reduced));
        }
    }

    /// No solution of the node costs less.
    pub fn least(&self) -> i128 {
        -(-self.least >> self.places)
    }

    /// What every solution of the node that costs at most `cutoff` does: take an option, or not.
    pub fn fixings(&self, cutoff: i128) -> impl Iterator<Item = (OptionId, bool)> {
        let gap = cutoff.saturating_mul(1 << self.places).saturating_sub(self.least);
        self.reduced
            .iter()
            .filter(move |(_, reduced)| reduced.abs() > gap)
            .map(|&(option, reduced)| (option, reduced < 0))
    }

    /// The options but for the `count` that are likeliest to be in a cheap solution.
    pub fn unlikely(&self, count: usize) -> Vec<OptionId> {
        let mut ranked: Vec<(i128, OptionId)> =
            self.reduced.iter().map(|&(option, reduced)| (reduced, option)).collect();
        if count >= ranked.len() {
            return Vec::new();
        }
        ranked.select_nth_unstable(count);
        ranked[count..].iter().map(|&(_, option)| option).collect()
    }
}
