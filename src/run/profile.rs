//! Where a run's time and work went. Both are always counted, and neither steers anything.

use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Phase {
    Reading,
    Scoring,
    Heuristic,
    LocalSearch,
    Lp,
    Cuts,
    Branching,
    Dp,
    Mip,
    Checking,
    Fitting,
    Inference,
}

/// In the order of [`Phase`].
const NAMES: [&str; Phase::Inference as usize + 1] = [
    "reading",
    "scoring",
    "heuristic",
    "local_search",
    "lp",
    "cuts",
    "branching",
    "dp",
    "mip",
    "checking",
    "fitting",
    "inference",
];

thread_local! {
    /// The nanoseconds that phases on this thread have taken, so that one can leave out those
    /// within it.
    static CLAIMED: Cell<u64> = const { Cell::new(0) };
}

#[derive(Default)]
struct Account {
    nanoseconds: AtomicU64,
    work: AtomicU64,
}

#[derive(Default)]
pub(super) struct Accounts([Account; NAMES.len()]);

impl Accounts {
    pub(super) fn open(&self, phase: Phase) -> Meter<'_> {
        Meter { account: &self.0[phase as usize], began: Instant::now(), claimed: CLAIMED.get() }
    }

    /// `elapsed` is the length of the run in seconds. What no phase claims of it is `other`.
    pub(super) fn profile(&self, elapsed: f64) -> Profile {
        let figures = |account: &Account| {
            (account.nanoseconds.load(Relaxed) as f64 / 1e9, account.work.load(Relaxed))
        };
        let mut rows: Vec<_> = NAMES.into_iter().zip(self.0.iter().map(figures)).collect();
        let (named, all_work) =
            rows.iter().fold((0.0, 0), |(a, b), (_, (seconds, work))| (a + seconds, b + work));
        rows.push(("other", (elapsed - named, 0)));
        rows.retain(|&(_, (seconds, work))| seconds > 0.0 || work > 0);
        let share = |(phase, (seconds, work)): (&str, (f64, u64))| Share {
            phase: phase.into(),
            seconds,
            time_share: seconds / elapsed.max(named),
            work,
            work_share: work as f64 / all_work.max(1) as f64,
        };
        Profile(rows.into_iter().map(share).collect())
    }
}

/// Charges the time until it is dropped to one phase.
#[must_use]
pub(crate) struct Meter<'a> {
    account: &'a Account,
    began: Instant,
    claimed: u64,
}

impl Meter<'_> {
    /// `work` is in the unit by which exact search shares out its turns.
    pub fn charge(&self, work: u64) {
        self.account.work.fetch_add(work, Relaxed);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        let whole = self.began.elapsed().as_nanos() as u64;
        let within = CLAIMED.replace(self.claimed + whole) - self.claimed;
        self.account.nanoseconds.fetch_add(whole.saturating_sub(within), Relaxed);
    }
}

/// The time and the work of each phase that ran. It prints as a table.
///
/// Phases that run side by side add up their threads' time. Only exact search counts work, which is
/// the same on any machine and any number of threads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile(Vec<Share>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Share {
    phase: String,
    seconds: f64,
    time_share: f64,
    work: u64,
    work_share: f64,
}

impl fmt::Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |[phase, seconds, time, work, share]: [&str; 5]| {
            writeln!(out, "{phase:<12} {seconds:>9} {time:>7} {work:>15} {share:>7}")
        };
        row(["phase", "seconds", "share", "work", "share"])?;
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        self.0.iter().try_for_each(|Share { phase, seconds, time_share, work, work_share }| {
            let [work, share] = match work {
                0 => ["-".into(), "-".into()],
                _ => [work.to_string(), percent(*work_share)],
            };
            row([phase, &format!("{seconds:.3}"), &percent(*time_share), &work, &share])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_moment_is_counted_twice() {
        let (accounts, began) = (Accounts::default(), Instant::now());
        {
            let outer = accounts.open(Phase::Cuts);
            outer.charge(1);
            let inner = accounts.open(Phase::Lp);
            inner.charge(3);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let elapsed = began.elapsed().as_secs_f64();
        let Profile(shares) = accounts.profile(elapsed);
        let work: Vec<_> = shares.iter().map(|row| (&row.phase[..], row.work_share)).collect();
        assert_eq!(work[..2], [("lp", 0.75), ("cuts", 0.25)]);
        assert!(shares[0].seconds >= 0.005 && shares[0].seconds + shares[1].seconds <= elapsed);
    }
}
