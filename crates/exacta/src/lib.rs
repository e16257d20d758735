//! Exact cover.

#[doc(hidden)]
pub use exacta_puzzle as engine;
