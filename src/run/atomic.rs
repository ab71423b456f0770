//! Writing a file so that a failure or a kill leaves the old one whole.

use super::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// More symbolic links in a row than this are a loop.
const MOST_LINKS: usize = 40;

/// The codes for "not supported" that have no [`io::ErrorKind`]: ERROR_INVALID_FUNCTION and
/// ERROR_NOT_SUPPORTED on Windows, ENOTTY and ENOTSUP on macOS, and ENOTTY and ENOTSUPP on Linux.
const NOT_SUPPORTED: [i32; 2] = if cfg!(windows) {
    [1, 50]
} else if cfg!(target_vendor = "apple") {
    [25, 45]
} else {
    [25, 524]
};

/// Runs `write` on a temporary file beside `path`, and renames it into place if all went well. A
/// file that is replaced keeps its permissions, and a symbolic link keeps pointing to it.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let attempt = || -> io::Result<()> {
        let target = link_target(path);
        let folder = target.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let file = tempfile::Builder::new()
            .prefix(".imset-")
            .make_in(folder, |name| File::create_new(name))?;
        if let Ok(old) = fs::metadata(&target) {
            if_supported(file.as_file().set_permissions(old.permissions()))?;
        }
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        let file = buffered.into_inner().map_err(|error| error.into_error())?;
        if_supported(file.as_file().sync_data())?;
        // Not `persist`, which on Windows fails for a long path, or while the old file is being read.
        let mut closed = file.into_temp_path();
        fs::rename(&closed, &target)?;
        closed.disable_cleanup(true);
        Ok(())
    };
    attempt().map_err(|error| {
        error.downcast().unwrap_or_else(|error| {
            Error::in_file(path.display(), format!("cannot write: {error}"))
        })
    })
}

/// Some network mounts cannot sync or have no permissions. Any other failure may mean lost data.
fn if_supported(result: io::Result<()>) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| NOT_SUPPORTED.contains(&code))
    };
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Where the links at `path` lead, whether or not a file is there yet.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_sync_is_no_failure_but_lost_data_is() {
        let refusal = File::open("/dev/null").unwrap().sync_data();
        assert!(refusal.is_err() && if_supported(refusal).is_ok());
        let passes = |code| if_supported(Err(io::Error::from_raw_os_error(code))).is_ok();
        let (enosys, eopnotsupp, enotsupp, eio, enospc, edquot) = (38, 95, 524, 5, 28, 122);
        assert_eq!([enosys, eopnotsupp, enotsupp].map(passes), [true; 3]);
        assert_eq!([eio, enospc, edquot].map(passes), [false; 3]);
    }
}
