//! How much memory a run may take.

use std::sync::OnceLock;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Leaves room for the system, the allocator's slack and what the estimates miss.
const SAFE_SHARE: f64 = 0.6;

/// A safe share of what the machine or its container has, in bytes.
pub fn default_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(ram);
        let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        (system.total_memory().min(container) as f64 * SAFE_SHARE) as usize
    })
}

/// What a run may plan with, if the whole process is to stay within `bytes`.
pub fn usable(bytes: usize) -> usize {
    /// The program's own code and stacks.
    const PROGRAM: usize = 20 << 20;
    /// The rest is for the allocator's slack and what the estimates miss.
    const PLANNED_SHARE: f64 = 0.8;
    ((bytes.saturating_sub(PROGRAM) as f64 * PLANNED_SHARE) as usize).max(bytes / 4)
}
