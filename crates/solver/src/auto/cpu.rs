//! Where the code depends on the processor. The instruction set is chosen at run time.

use fearless_simd::Simd;

/// Runs `body` as a function of its own, compiled for the instruction set of `simd`. Whatever it
/// calls must be inlined to get that instruction set too.
#[inline(never)]
pub fn apart<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// The bits of `word` that `mask` selects, moved together to the low end.
#[inline(always)]
pub fn extract<S: Simd>(simd: S, word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return pext(avx2, word, mask);
    }
    let _ = simd;
    let (mut rest, mut packed) = (word & mask, 0);
    while rest != 0 {
        let below = !rest & (rest - 1);
        packed |= 1 << (mask & below).count_ones();
        rest &= rest - 1;
    }
    packed
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(_avx2: Avx2, word: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(word, mask)
    }
);
