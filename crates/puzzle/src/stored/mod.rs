//! What outlives a run: checkpoints, and the jobs of a cluster. The manual describes the formats.

mod checkpoint;
mod digest;
mod jobs;
mod resuming;
mod sealed;
mod witness;

pub use checkpoint::{Checkpoint, Mismatch};
pub use jobs::Jobs;
pub use sealed::{Flaw, Sealed, sha256};
pub use witness::{Seen, Witness};
