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

/// The allocator keeps freed pages for a second, which took a sweep from 27 MB to 37 MB. So they
/// are given back as the limit nears.
pub fn exceeds(limit: u64) -> bool {
    if used() > limit / 4 * 3 {
        // SAFETY: it has no preconditions, and any thread may call it.
        #[allow(unsafe_code)]
        unsafe {
            libmimalloc_sys::mi_collect(true)
        };
    }
    used() > limit
}

fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Huge pages are a fifth quicker, but make every thread hold tens of megabytes that it never uses.
pub fn use_small_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
