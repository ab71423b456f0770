//! Ctrl-C, SIGTERM and SIGHUP end a run gently, with its result. A later one ends it at once.

use imset::{Control, Error, ErrorKind, Result};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub const INTERRUPTED_STATUS: u8 = 130;
/// Signals this soon after the first are echoes of it: `timeout` sends each one twice.
const ECHO: Duration = Duration::from_secs(1);

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

pub fn was_interrupted() -> bool {
    INTERRUPTED.get().is_some()
}

pub fn attach(control: &Control) -> Result<()> {
    let switch = control.clone();
    let on_signal = move || {
        if INTERRUPTED.get_or_init(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
        switch.interrupt();
    };
    keeping_nohup(|| ctrlc::set_handler(on_signal))
        .map_err(|error| Error::new(ErrorKind::Internal, error))
}

/// A run started under `nohup` ignores SIGHUP, and must go on doing so once `install` has run.
#[cfg(unix)]
fn keeping_nohup<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore();
    }
    installed
}

#[cfg(not(unix))]
fn keeping_nohup<T>(install: impl FnOnce() -> T) -> T {
    install()
}
