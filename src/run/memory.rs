//! How much memory a run may take.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Leaves room for the system, the allocator's slack and what the estimates miss.
const SAFE_SHARE: f64 = 0.6;
/// The bytes of a machine that will not say.
const ASSUMED: u64 = 4 << 30;

/// A safe share of what the machine or its container has, in bytes.
pub fn default_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let container = fs::read_to_string("/proc/self/cgroup").ok();
        let container =
            container.and_then(|groups| cgroup_limit(&groups, "/sys/fs/cgroup".as_ref()));
        let least = installed().into_iter().chain(container).min();
        (least.unwrap_or(ASSUMED) as f64 * SAFE_SHARE) as usize
    })
}

// The system is asked directly. A crate for this brings bindings that would double the R archive.
#[cfg(unix)]
fn installed() -> Option<u64> {
    // SAFETY: `sysconf` takes any name, and gives −1 for one that it cannot answer.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    Some(ask(libc::_SC_PHYS_PAGES)? * ask(libc::_SC_PAGESIZE)?)
}

#[cfg(windows)]
fn installed() -> Option<u64> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    // SAFETY: `status` is writable, and states its own length.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys)
}

#[cfg(not(any(unix, windows)))]
fn installed() -> Option<u64> {
    None
}

/// The tightest limit of the process's control groups and of those above them. A scheduler such as
/// Slurm sets it on a nested group.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.to_path_buf(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read =
            |group| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

/// What a run may plan with, if the whole process is to stay within `bytes`.
pub fn usable(bytes: usize) -> usize {
    /// The program's own code and stacks.
    const PROGRAM: usize = 20 << 20;
    /// The rest is for the allocator's slack and what the estimates miss.
    const PLANNED_SHARE: f64 = 0.8;
    ((bytes.saturating_sub(PROGRAM) as f64 * PLANNED_SHARE) as usize).max(bytes / 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn the_installed_memory_is_what_the_kernel_lists() {
        let listed = fs::read_to_string("/proc/meminfo").unwrap();
        let kibibytes: u64 = listed.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert_eq!(installed(), Some(kibibytes << 10));
    }

    #[test]
    fn a_nested_group_sets_the_limit() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory.max", "max\n"),
            ("slurm/job/memory.max", "8000\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "4000\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit("0::/slurm/job/step\n", root.path()), Some(8000));
        assert_eq!(cgroup_limit("5:cpu:/other\n4:memory:/job\n", root.path()), Some(4000));
        assert_eq!(cgroup_limit("0::/\n", root.path()), None);
    }
}
