//! Deadline, cancellation, memory budget and progress for one run.

use super::profile::{Accounts, Meter, Phase, Profile};
use super::{Error, ErrorKind, Note, Result, Setting, message};

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Why work ended before it was finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    TimeLimit,
    MemoryLimit,
    Interrupted,
    /// The budget of work that a run has when it is given no limit.
    WorkLimit,
}

impl Stop {
    /// The error of work that this left with nothing to give. `doing` is such as "reading".
    pub fn error(self, doing: &str) -> Error {
        let cause = match self {
            Self::TimeLimit => {
                message!("the time limit came while {doing}; raise {}", Setting::TimeLimit)
            }
            Self::MemoryLimit => {
                message!("memory ran short while {doing}; raise {}", Setting::MemoryLimit)
            }
            Self::WorkLimit => {
                message!(
                    "the budget of work ended while {doing}; {} replaces it",
                    Setting::TimeLimit
                )
            }
            Self::Interrupted => message!("interrupted while {doing}"),
        };
        Error::with_message(ErrorKind::Stopped, cause)
    }
}

/// What a run tells whoever is watching.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Countable work, such as scoring.
    #[non_exhaustive]
    Progress {
        /// What is being done, in a word or two.
        stage: &'a str,
        /// How much of it is done.
        done: u64,
        /// How much there is, or 0 if that is not known.
        total: u64,
    },
    /// The state of a search.
    #[non_exhaustive]
    Search {
        /// The best score so far.
        incumbent: Option<f64>,
        /// No graph scores higher.
        bound: Option<f64>,
        /// The nodes searched.
        nodes: u64,
    },
    /// Something that was decided for the user. A result keeps those that bear on it.
    #[non_exhaustive]
    Note {
        /// One line; see [`reword`](super::reword).
        message: &'a Note,
    },
    /// The same for a likely fault in the input.
    #[non_exhaustive]
    Warning {
        /// One line; see [`reword`](super::reword).
        message: &'a Note,
    },
}

impl std::fmt::Display for Event<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Note { message } | Self::Warning { message } => out.write_str(message),
            Self::Progress { stage, done, total: 0 } => write!(out, "{stage}: {done}"),
            Self::Progress { stage, done, total: 100 } => write!(out, "{stage}: {done}%"),
            Self::Progress { stage, done, total } => {
                write!(out, "{stage}: {done} of {total} ({}%)", 100 * done / total)
            }
            Self::Search { incumbent, bound, nodes } => {
                let gap = incumbent.zip(bound).map(|(score, bound)| (bound - score).max(0.0));
                let [incumbent, bound, gap] =
                    [incumbent, bound, gap].map(|x| x.map_or("-".into(), |x| format!("{x:.3}")));
                write!(
                    out,
                    "incumbent {incumbent:>14}  bound {bound:>14}  gap {gap:>10}  nodes {nodes}"
                )
            }
        }
    }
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
    accounts: Arc<Accounts>,
    is_profiled: bool,
    is_unhurried: bool,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            deadline: None,
            interrupted: Arc::default(),
            memory_limit: None,
            listeners: Vec::new(),
            accounts: Arc::default(),
            is_profiled: false,
            is_unhurried: false,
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

    /// Keeps the whole process within this many bytes, with room for the program itself and for
    /// what estimates miss.
    pub fn with_process_memory_limit(self, bytes: usize) -> Self {
        self.with_memory_limit(super::memory::usable(bytes))
    }

    /// Asks the run to end soon with its best graph. Call it on a clone, from any thread.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    /// Calls `listener` with the run's progress, often and from any thread.
    pub fn with_listener(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.listeners.push(Arc::new(listener));
        self
    }

    /// Asks for the [`profile`](Self::profile), which a result then holds too.
    pub fn with_profile(self, is_profiled: bool) -> Self {
        Self { is_profiled, ..self }
    }

    /// The share of the time and the work that each phase has had so far, if it was asked for.
    pub fn profile(&self) -> Option<Profile> {
        self.is_profiled.then(|| self.accounts.profile(self.elapsed()))
    }

    pub(crate) fn meter(&self, phase: Phase) -> Meter<'_> {
        self.accounts.open(phase)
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

    /// The same run, for work that must come out alike whatever the time limit. It still stops at
    /// the deadline, but plans as if there were none.
    pub(crate) fn unhurried(&self) -> Self {
        Self { is_unhurried: true, ..self.clone() }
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

    /// The error of work that has no partial result to give. `doing` is such as "reading".
    pub(crate) fn check(&self, doing: &str) -> Result<()> {
        self.stopped().map_or(Ok(()), |stop| Err(stop.error(doing)))
    }

    /// The same run for what must follow its end, such as writing the result: a limit that has
    /// passed and an interrupt that has come no longer count, and `grace` is left at least.
    pub(crate) fn with_grace(&self, grace: Duration) -> Self {
        let soon = Instant::now() + grace;
        match self.stopped() {
            Some(_) => Self { deadline: Some(soon), interrupted: Arc::default(), ..self.clone() },
            None => Self { deadline: self.deadline.map(|end| end.max(soon)), ..self.clone() },
        }
    }

    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.deadline
            .filter(|_| !self.is_unhurried)
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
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
