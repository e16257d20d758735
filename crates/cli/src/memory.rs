//! How much memory a count may spend on remembering sub-problems.

use sysinfo::{MemoryRefreshKind, System};

/// Half of what `--memory-limit` leaves, or else a quarter of what the machine or container has.
pub fn for_remembering(limit: Option<u64>) -> usize {
    let bytes = match limit {
        Some(limit) => limit.saturating_sub(used()) / 2,
        None => {
            let mut system = System::new();
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
            (system.total_memory().min(container) / 4).min(system.available_memory() / 2)
        }
    };
    bytes.try_into().unwrap_or(usize::MAX)
}

pub fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}
