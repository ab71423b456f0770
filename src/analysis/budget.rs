//! The work that a task of many solves may spend, at about a nanosecond of one core a unit.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Threads may spend side by side, but what is left must be read between their batches, so that a
/// run repeats on any number of them.
#[derive(Debug, Default)]
pub struct Budget {
    /// `None` where only the run's limits end the task.
    whole: Option<u64>,
    spent: AtomicU64,
    fell_short: AtomicBool,
}

impl Budget {
    pub fn new(whole: Option<u64>) -> Self {
        Self { whole, ..Self::default() }
    }

    pub fn spend(&self, work: u64) {
        self.spent.fetch_add(work, Relaxed);
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn left(&self) -> Option<u64> {
        self.whole.map(|whole| whole.saturating_sub(self.spent()))
    }

    /// A share of what is left.
    pub fn share(&self, share: f64) -> Option<u64> {
        self.left().map(|left| (share * left as f64) as u64)
    }

    /// Whether this much is left. If not, the budget has fallen short.
    pub fn affords(&self, work: u64) -> bool {
        let is_left = self.left().is_none_or(|left| work <= left);
        self.fell_short.fetch_or(!is_left, Relaxed);
        is_left
    }

    /// Records that something was given up for want of work.
    pub fn fall_short(&self) {
        self.fell_short.store(true, Relaxed);
    }

    pub fn fell_short(&self) -> bool {
        self.fell_short.load(Relaxed)
    }
}
