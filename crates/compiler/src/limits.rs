//! The limits of the language. The manual states each.

pub const MAX_SPEC_BYTES: usize = 8 << 20;
pub const MAX_DATA_BYTES: usize = 32 << 20;
/// How deep `use` may lead to another `use`.
pub const MAX_USE_DEPTH: usize = 32;
/// The parts of one value, counting those inside others and each byte of text.
pub const MAX_VALUE_SIZE: usize = 50_000_000;
pub const MAX_VALUE_DEPTH: usize = 100;
/// Calls in progress.
pub const MAX_RECURSION: usize = 10_000;
/// Operations in one compilation, or in `check` or `show` for one solution.
pub const MAX_STEPS: u64 = 1_000_000_000;
/// Bytes that `show` prints for one solution.
pub const MAX_PRINTED: usize = 64 << 20;

// The limits of a compilation [as the user types](crate::live), which keep it short and small.
pub const LIVE_SPEC_BYTES: usize = 1 << 20;
pub const LIVE_VALUE_SIZE: usize = 2_000_000;
pub const LIVE_STEPS: u64 = 20_000_000;
