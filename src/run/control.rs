//! Deadline, cancellation, memory budget and progress for one run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Why work ended before it was finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    TimeLimit,
    MemoryLimit,
    Interrupted,
}

/// What a run tells whoever is watching.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// Countable work, such as scoring; `total` is 0 when it is not known.
    Progress { stage: &'a str, done: u64, total: u64 },
    /// The state of a search.
    Search { incumbent: Option<f64>, bound: Option<f64>, nodes: u64 },
}

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// The limits of a run. Clones share one clock and one interrupt switch.
#[derive(Clone)]
pub struct Control {
    started: Instant,
    deadline: Option<Instant>,
    interrupted: Arc<AtomicBool>,
    memory_limit: Option<usize>,
    listeners: Vec<Listener>,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            deadline: None,
            interrupted: Arc::default(),
            memory_limit: None,
            listeners: Vec::new(),
        }
    }
}

impl Control {
    /// Ends the run `limit` from now, or at its present deadline if that is sooner.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
    }

    /// Keeps scoring and search within this many bytes. The default is 60% of the machine's memory.
    pub fn with_memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Asks the run to end soon with its best graph. Call it on a clone, from any thread.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    pub(crate) fn with_listener(
        mut self,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Self {
        self.listeners.push(Arc::new(listener));
        self
    }

    /// The same limits for an inner task whose progress would mislead.
    pub(crate) fn silent(&self) -> Self {
        Self { listeners: Vec::new(), ..self.clone() }
    }

    /// The same run with only `share` of the time that is left, for a stage that others follow.
    pub(crate) fn share_of_time(&self, share: f64) -> Self {
        match self.remaining() {
            Some(left) => self.clone().with_time_limit(left.mul_f64(share)),
            None => self.clone(),
        }
    }

    pub(crate) fn stopped(&self) -> Option<Stop> {
        if self.interrupted.load(Ordering::Relaxed) {
            Some(Stop::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(Stop::TimeLimit)
        } else {
            None
        }
    }

    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Seconds since the run began.
    pub(crate) fn elapsed(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.memory_limit.unwrap_or_else(super::memory::default_limit)
    }

    pub(crate) fn report(&self, event: Event) {
        self.listeners.iter().for_each(|listener| listener(event));
    }
}
