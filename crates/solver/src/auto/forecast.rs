//! Predicts the size of a node's sub-tree from earlier nodes with about as many live options.

/// An outcome fades by one part in this many at each later one.
const MEMORY: u64 = 32;

#[derive(Clone)]
pub struct Forecast {
    /// For each size class, `MEMORY` times the recent mean.
    sums: [u64; 128],
    /// The largest sum so far. A task is cut before it finishes any of its largest sub-trees.
    largest: u64,
}

impl Default for Forecast {
    fn default() -> Self {
        Self { sums: [0; _], largest: 0 }
    }
}

impl Forecast {
    pub fn sizes(&self) -> Vec<i32> {
        let used = self.sums.iter().rposition(|&sum| sum > 0).map_or(0, |last| last + 1);
        self.sums[..used].iter().map(|sum| (sum / MEMORY).try_into().unwrap_or(i32::MAX)).collect()
    }

    pub fn of_sizes(sizes: &[i32]) -> Self {
        let sums = std::array::from_fn(|class| {
            sizes.get(class).map_or(0, |size| u64::from(size.unsigned_abs()) * MEMORY)
        });
        Self { sums, largest: sums.into_iter().max().unwrap_or(0) }
    }

    #[inline(always)]
    pub fn record(&mut self, options: u32, outcome: u64) {
        let sum = &mut self.sums[class(options)];
        *sum = if *sum == 0 { outcome * MEMORY } else { *sum - *sum / MEMORY + outcome };
        self.largest = self.largest.max(*sum);
    }

    #[inline(always)]
    pub fn expected(&self, options: u32) -> u64 {
        let sum = self.sums[class(options)];
        (if sum == 0 { self.largest } else { sum }) / MEMORY
    }
}

/// Four classes for each power of two.
#[inline(always)]
fn class(options: u32) -> usize {
    let scale = (options | 4).ilog2() - 2;
    (4 * scale + (options >> scale)) as usize % 128
}
