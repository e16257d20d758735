/// `N` small integers in one word, such that words order as the integers do from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed<const N: usize>(pub(super) u64);

impl<const N: usize> Packed<N> {
    const BITS: usize = 64 / N;
    const BIAS: i64 = 1 << (Self::BITS - 1);

    /// `None` if some integer is too large.
    #[inline(always)]
    pub fn new(numbers: [i64; N]) -> Option<Self> {
        let biased = numbers.map(|number| number.wrapping_add(Self::BIAS) as u64);
        let fits = biased.iter().fold(0, |all, part| all | part) >> Self::BITS == 0;
        fits.then(|| Self(biased.iter().fold(0, |word, part| word << Self::BITS | part)))
    }

    #[inline(always)]
    pub fn get(self) -> [i64; N] {
        let part = |at: usize| self.0 >> (Self::BITS * (N - 1 - at)) & ((1 << Self::BITS) - 1);
        std::array::from_fn(|at| part(at) as i64 - Self::BIAS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_numbers_and_their_order_up_to_the_edges() {
        let edge = 1 << 20;
        let ascending =
            [[-edge, 5, 0], [-1, edge - 1, edge - 1], [0, -edge, -edge], [edge - 1, 0, 1]];
        let packed = ascending.map(|numbers| Packed::new(numbers).unwrap());
        assert_eq!(packed.map(Packed::get), ascending);
        assert!(packed.is_sorted());
        assert!(Packed::new([0, edge, 0]).is_none() && Packed::new([i64::MAX, 0]).is_none());
    }
}
