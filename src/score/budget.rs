//! The work and the memory that a listing may take, shared by its threads.

use crate::run::{Control, Stop};
use statrs::function::factorial::binomial;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// What a kept family comes to cost, with the copies that the solvers make.
const BYTES_PER_FAMILY: usize = 256;

/// Work only adds up, so whether it runs out does not depend on the threads. A unit is about a
/// nanosecond of one core.
pub struct Budget<'a> {
    pub(super) control: &'a Control,
    most_work: Option<u64>,
    most_bytes: usize,
    /// A trial has one thread.
    is_trial: bool,
    /// What one kept family is charged.
    pub(super) family_bytes: usize,
    work: AtomicU64,
    bytes: AtomicUsize,
    /// Why the listing ended early, and the work that it then reports.
    ending: OnceLock<(Stop, u64)>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(control: &'a Control, most_work: Option<u64>, variables: usize) -> Self {
        Self {
            control,
            most_work,
            most_bytes: control.memory_limit(),
            is_trial: false,
            family_bytes: BYTES_PER_FAMILY + variables / 2,
            work: AtomicU64::new(0),
            bytes: AtomicUsize::new(0),
            ending: OnceLock::new(),
        }
    }

    /// A budget of its own for a trial in the same run, with this share of what is left.
    pub(super) fn for_trial(&self, share: f64) -> Self {
        Self {
            family_bytes: self.family_bytes,
            most_bytes: (share * self.bytes_left() as f64) as usize,
            is_trial: true,
            ..Self::new(self.control, self.work_left().map(|left| (share * left as f64) as u64), 0)
        }
    }

    /// False once the listing must end, for any reason.
    pub fn spend(&self, work: u64) -> bool {
        let add = |spent: u64| Some(spent.saturating_add(work));
        let before = self.work.fetch_update(Relaxed, Relaxed, add).unwrap_or_default();
        if self.most_work.is_some_and(|most| before.saturating_add(work) > most) {
            self.overrun(Stop::WorkLimit);
        }
        self.stopped().is_none()
    }

    /// The same for memory.
    pub fn hold(&self, bytes: usize) -> bool {
        let held = self.bytes.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if held > self.most_bytes {
            self.overrun(Stop::MemoryLimit);
        }
        self.ending.get().is_none()
    }

    pub fn release(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }

    /// How far the threads had come is chance, so but for a trial all the work counts as spent.
    fn overrun(&self, stop: Stop) {
        let done = self.work.load(Relaxed);
        let spent =
            self.most_work.map_or(done, |most| if self.is_trial { most.min(done) } else { most });
        self.ending.get_or_init(|| (stop, spent));
    }

    /// Ends a listing that plainly will not fit. No thread may be spending.
    pub(super) fn give_up(&self, stop: Stop) {
        self.ending.get_or_init(|| (stop, self.work.load(Relaxed)));
    }

    /// Looks at the run's limits too.
    pub(super) fn stopped(&self) -> Option<Stop> {
        if let Some(stop) = self.control.stopped() {
            self.give_up(stop);
        }
        self.cut_short()
    }

    /// Why some of the listing was left undone, if it was.
    pub(super) fn cut_short(&self) -> Option<Stop> {
        self.ending.get().map(|ending| ending.0)
    }

    pub(super) fn spent(&self) -> u64 {
        self.ending.get().map_or(self.work.load(Relaxed), |ending| ending.1)
    }

    /// `None` if there is no limit.
    pub(super) fn work_left(&self) -> Option<u64> {
        self.most_work.map(|most| most.saturating_sub(self.spent()))
    }

    pub(super) fn bytes_left(&self) -> usize {
        self.most_bytes.saturating_sub(self.bytes.load(Relaxed))
    }
}

/// How many subsets have up to `largest` members.
pub fn subsets(items: usize, largest: usize) -> f64 {
    // Past this size, a term of the sum is infinite already.
    const MOST_SUMMED: usize = 1100;
    (0..=items.min(largest).min(MOST_SUMMED)).map(|size| binomial(items as u64, size as u64)).sum()
}
