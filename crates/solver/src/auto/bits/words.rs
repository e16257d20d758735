//! Bitsets as slices of words.

use fearless_simd::{prelude::*, u64x4};

/// The words that a table gives to this many options. Few widths mean few specialised loops.
#[inline(always)]
pub fn width(options: usize) -> usize {
    let words = options.div_ceil(64);
    if words <= 8 { words.next_power_of_two() } else { words.next_multiple_of(4) }
}

/// Bitset number `index` of several that are `words` long.
#[inline(always)]
pub fn row(rows: &[u64], index: usize, words: usize) -> &[u64] {
    &rows[index * words..index * words + words]
}

#[inline(always)]
pub fn row_mut(rows: &mut [u64], index: usize, words: usize) -> &mut [u64] {
    &mut rows[index * words..index * words + words]
}

#[inline(always)]
pub fn get(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub fn set(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub fn clear(set: &mut [u64], bit: usize) {
    set[bit / 64] &= !(1 << (bit % 64));
}

/// Makes `set` the first `count` bits.
#[inline(always)]
pub fn fill(set: &mut [u64], count: usize) {
    for (index, word) in set.iter_mut().enumerate() {
        let bits = count.saturating_sub(64 * index);
        *word = if bits >= 64 { u64::MAX } else { (1 << bits) - 1 };
    }
}

#[inline(always)]
pub fn subtract(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= !other;
    }
}

/// Says whether anything is left.
#[inline(always)]
pub fn intersect(set: &mut [u64], other: &[u64]) -> bool {
    let mut left = 0;
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
        left |= *word;
    }
    left != 0
}

#[inline(always)]
pub fn count(set: &[u64]) -> u32 {
    count_common(set, set)
}

#[inline(always)]
pub fn count_common(a: &[u64], b: &[u64]) -> u32 {
    let mut total = 0;
    for (a, b) in a.iter().zip(b) {
        total += u64::from((a & b).count_ones());
    }
    total as u32
}

/// The sum of the weights of those bits that are set.
#[inline(always)]
pub fn weigh(set: &[u64], weights: &[(u32, u32)]) -> u64 {
    weights.iter().map(|&(bit, weight)| u64::from(get(set, bit as usize)) * u64::from(weight)).sum()
}

/// The narrowest sets for which folding is quicker than counting.
pub const FOLDED_WIDTH: usize = 8;

/// A lower bound on [`count_common`] at a fraction of its cost: the words are ORed together before
/// they are counted. It is 0 only when the count is, and seldom off when the count is small.
#[inline(always)]
pub fn fold_common<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> u32 {
    if a.len() < FOLDED_WIDTH {
        return count_common(a, b);
    }
    let mut folded = u64x4::splat(simd, 0);
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        folded |= u64x4::from_slice(simd, a) & u64x4::from_slice(simd, b);
    }
    let (low, high) = folded.split();
    let [low, high] = (low | high).into();
    low.count_ones() + u64::count_ones(high)
}

/// The lowest bit of two sets that have one in common.
#[inline(always)]
pub fn first_common(a: &[u64], b: &[u64]) -> usize {
    let mut first = 0;
    if a.len() <= 8 {
        for (index, (a, b)) in a.iter().zip(b).enumerate().rev() {
            let here = 64 * index + (a & b).trailing_zeros() as usize;
            first = std::hint::select_unpredictable(a & b != 0, here, first);
        }
    } else if let Some(index) = a.iter().zip(b).position(|(a, b)| a & b != 0) {
        first = 64 * index + (a[index] & b[index]).trailing_zeros() as usize;
    }
    first
}

/// The positions of the ones, ascending.
#[inline(always)]
pub fn ones(set: &[u64]) -> Ones<'_> {
    Ones { set, word: set.first().copied().unwrap_or(0), index: 0 }
}

pub struct Ones<'a> {
    set: &'a [u64],
    word: u64,
    index: usize,
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.index += 1;
            self.word = *self.set.get(self.index)?;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(64 * self.index + bit)
    }
}

#[inline(always)]
pub fn unite<S: Simd>(simd: S, set: &mut [u64], other: &[u64]) {
    let ((vectors, rest), (other_vectors, other_rest)) =
        (set.as_chunks_mut::<4>(), other.as_chunks::<4>());
    for (words, other) in vectors.iter_mut().zip(other_vectors) {
        *words = (u64x4::from_slice(simd, words) | u64x4::from_slice(simd, other)).into();
    }
    rest.iter_mut().zip(other_rest).for_each(|(word, other)| *word |= other);
}

/// The places past the last one that [`list`] may write to.
pub const LIST_SLACK: usize = 4;

/// The positions of the ones, ascending. It writes several for each word whether they exist or
/// not, which for thin sets is quicker than a jump that cannot be predicted.
#[inline(always)]
pub fn list<'a>(set: &[u64], places: &'a mut [u32]) -> &'a [u32] {
    let mut length = 0;
    for (base, &word) in (0..).step_by(64).zip(set) {
        let (mut rest, mut next) = (word, length);
        length += word.count_ones() as usize;
        loop {
            for place in &mut places[next..next + LIST_SLACK] {
                *place = base + rest.trailing_zeros();
                rest &= rest.wrapping_sub(1);
            }
            next += LIST_SLACK;
            if rest == 0 {
                break;
            }
        }
    }
    &places[..length]
}
