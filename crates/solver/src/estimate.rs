//! What a count would come to and take, from random dives, with error bars.

use std::sync::Arc;

use exacta_matrix::Problem;
use num_traits::ToPrimitive;

use crate::Settings;
use crate::auto::{Auto, Diver, Lore, Sample, Task};
use crate::pilot::spread;

/// No figure is larger. An upper bar that reaches it is no bar.
pub const LARGEST: f64 = 1e300;

/// A figure, and bounds that are meant to hold it 19 times in 20.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// Exact covers, whatever a check or `distinct` makes of them. All 0 if no dive met one.
    pub solutions: Figure,
    pub nodes: Figure,
    pub work: Figure,
    pub dives: usize,
    /// The work that the dives themselves took.
    pub spent: u64,
    /// The work of a sweep that has stopped widening, if that is less.
    pub sweep: Option<Figure>,
}

impl Figure {
    pub fn exact(value: f64) -> Self {
        Self { low: value, mean: value, high: value }
    }

    /// A mean of skewed samples mostly falls short, so the upper bar is the longer. Where a few
    /// samples make the mean, it reaches up to the mean of a log-normal fit, and where one does it has no end.
    fn of(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let mean = samples.iter().map(|sample| sample / count).sum::<f64>();
        if mean == 0.0 {
            return Self::default();
        }
        let error = (samples.iter().map(|sample| (sample / mean - 1.0).powi(2)).sum::<f64>()
            / count
            / (count - 1.0).max(0.5))
        .sqrt();
        let logs: Vec<f64> =
            samples.iter().filter(|&&sample| sample > 0.0).map(|sample| sample.ln()).collect();
        let centre = logs.iter().sum::<f64>() / logs.len() as f64;
        let variance =
            logs.iter().map(|log| (log - centre).powi(2)).sum::<f64>() / logs.len() as f64;
        let fitted = (centre + variance / 2.0).exp() * logs.len() as f64 / count;
        let high = mean * (1.0 + 2.3 * error + 12.0 * error * error);
        let low = mean / (1.0 + 2.0 * error + 8.0 * error * error + 50.0 * error.powi(6));
        let high = match error {
            0.8.. => LARGEST,
            0.5.. => high.max(fitted),
            _ => high,
        };
        Self { low, mean, high }.capped()
    }

    fn capped(self) -> Self {
        Self {
            low: self.low.min(LARGEST),
            mean: self.mean.min(LARGEST),
            high: self.high.min(LARGEST),
        }
    }

    fn combine(self, other: Self, by: fn(f64, f64) -> f64) -> Self {
        Self {
            low: by(self.low, other.low),
            mean: by(self.mean, other.mean),
            high: by(self.high, other.high),
        }
        .capped()
    }

    /// With bars that are wider by a factor.
    pub fn widened(self, factor: f64) -> Self {
        Self { low: self.low / factor, high: self.high * factor, ..self }.capped()
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            high: if self.high < LARGEST { self.high * factor } else { LARGEST },
            ..self.combine(Self::exact(factor), |a, b| a * b)
        }
        .capped()
    }
}

impl Estimate {
    /// Of a search that has ended.
    pub(crate) fn known(solutions: &num_bigint::BigUint) -> Self {
        Self {
            solutions: Figure::exact(solutions.to_f64().unwrap_or(LARGEST)).capped(),
            ..Self::default()
        }
    }

    /// Dives for about `work` into tasks whose solutions count with these weights.
    pub(crate) fn sample(
        problem: &Arc<Problem>,
        trees: &[Task],
        weights: &[f64],
        lore: Option<Lore>,
        settings: Settings,
        (work, seed): (u64, u32),
    ) -> Self {
        const FEWEST_DIVES: usize = 4;
        let mut auto = Auto::new(problem.clone(), settings);
        let mut lore = lore.unwrap_or_else(|| Lore::new(settings.leaf_warm_up));
        let (mut diver, mut samples) =
            (Diver::new(u64::from(seed) + 1, LARGEST), Vec::<Sample>::new());
        let (mut spent, mut total) = (0, 0.0);
        diver.grace = settings.sample_work / 10;
        while !trees.is_empty() && (spent < work || samples.len() < FEWEST_DIVES) {
            let tree = spread(seed as usize + samples.len(), trees.len());
            let sample = auto.dive(&trees[tree], trees.len() as f64, &mut lore, &mut diver);
            let solutions = sample.solutions * weights.get(tree).unwrap_or(&1.0);
            samples.push(Sample { solutions, ..sample });
            (spent, total) = (spent + auto.stats().work + 2000, total + sample.work);
            diver.enough = 2.0 * total / samples.len() as f64 / diver.grace as f64;
        }
        let figure = |pick: fn(&Sample) -> f64| {
            let figure =
                Figure::of(&Vec::from_iter(samples.iter().map(|sample| pick(sample).min(LARGEST))));
            if samples.iter().any(|sample| sample.is_cut) {
                Figure { high: LARGEST, ..figure }
            } else {
                figure
            }
        };
        // Dives pack their tables less often than a whole search does, and learn less.
        let (nodes, work) =
            (figure(|sample| sample.nodes).widened(1.5), figure(|sample| sample.work).widened(1.5));
        Self {
            solutions: figure(|sample| sample.solutions),
            nodes,
            work,
            dives: samples.len(),
            spent,
            sweep: None,
        }
    }

    /// With an independent part.
    pub(crate) fn beside(self, other: Self) -> Self {
        Self {
            solutions: self.solutions.combine(other.solutions, |a, b| a * b),
            nodes: self.nodes.combine(other.nodes, |a, b| a + b),
            work: self.work.combine(other.work, |a, b| a + b),
            dives: self.dives + other.dives,
            spent: self.spent + other.spent,
            sweep: self.sweep.or(other.sweep),
        }
    }
}
