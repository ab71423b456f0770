//! One call, on threads of its own. No thread outlives its call and rayon's global pool is never
//! used, so calls may overlap, and a forked child has nothing to inherit.

use crate::{Arguments, Failure, Language, Reply, Result, commands, options};
use imset::{Control, Event, Message};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What the command line's main thread has.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 1024;

/// A running call. Dropping it interrupts the work.
pub struct Job {
    shared: Arc<Shared>,
    control: Control,
}

struct Shared {
    language: Language,
    state: Mutex<State>,
    ended: Condvar,
}

#[derive(Default)]
struct State {
    progress: (String, Option<f64>),
    notes: Vec<String>,
    warnings: Vec<String>,
    ending: Option<Result<Reply>>,
}

/// What a command works with.
pub(crate) struct Call {
    pub control: Control,
    shared: Arc<Shared>,
}

impl Job {
    /// Starts a command. Any failure, a panic included, comes from [`Self::finish`].
    pub fn start(language: Language, command: String, arguments: Arguments) -> Self {
        let shared = Arc::new(Shared { language, state: Mutex::default(), ended: Condvar::new() });
        let listener = shared.clone();
        let control = Control::default().with_listener(move |event| listener.hear(event));
        let job = Self { shared, control };
        if let Err(failure) = job.spawn(command, arguments) {
            job.shared.end(Err(failure));
        }
        job
    }

    fn spawn(&self, command: String, mut arguments: Arguments) -> Result<()> {
        let control = options::limits(&mut arguments, self.control.clone())?;
        let threads = arguments.get("threads")?;
        if threads.is_some_and(|count| !(1..=MOST_THREADS).contains(&count)) {
            return Err(Failure::usage(format!("`threads` must be from 1 to {MOST_THREADS}")));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let pool = pool.stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Failure::usage(format!("{error}; lower `threads`")))?;
        let call = Call { control, shared: self.shared.clone() };
        pool.spawn(move || {
            let work = AssertUnwindSafe(|| commands::run(&command, arguments, &call));
            call.shared.end(catch_unwind(work).unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                Err(Failure::internal(text.or(panic.downcast_ref().copied()).unwrap_or("a panic")))
            }));
        });
        Ok(())
    }

    /// Whether the call has ended, after waiting at most this long for that.
    pub fn wait(&self, spell: Duration) -> bool {
        let is_running = |state: &mut State| state.ending.is_none();
        let waited = self.shared.ended.wait_timeout_while(self.shared.state(), spell, is_running);
        waited.unwrap_or_else(PoisonError::into_inner).0.ending.is_some()
    }

    /// Asks the call to end soon with what it has.
    pub fn interrupt(&self) {
        self.control.interrupt();
    }

    /// What is being done, and the share of it that is done if that is known.
    pub fn progress(&self) -> (String, Option<f64>) {
        self.shared.state().progress.clone()
    }

    /// What was decided for the user so far, the warnings included.
    pub fn notes(&self) -> Vec<String> {
        self.shared.state().notes.clone()
    }

    /// Likely faults in the input.
    pub fn warnings(&self) -> Vec<String> {
        self.shared.state().warnings.clone()
    }

    /// Takes the ending, once [`Self::wait`] has seen it.
    pub fn finish(&self) -> Result<Reply> {
        let ending = self.shared.state().ending.take();
        ending.unwrap_or_else(|| Err(Failure::internal("the call has not ended")))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.interrupt();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hear(&self, event: Event) {
        let share = match event {
            Event::Note { message, .. } => return self.remark(false, message),
            Event::Warning { message, .. } => return self.remark(true, message),
            Event::Progress { done, total, .. } if total > 0 => Some(done as f64 / total as f64),
            _ => None,
        };
        self.state().progress = (event.to_string(), share);
    }

    fn remark(&self, is_warning: bool, message: impl Into<Message>) {
        let (message, mut state) = (self.language.reword(message), self.state());
        if !state.notes.contains(&message) {
            state.warnings.extend(is_warning.then(|| message.clone()));
            state.notes.push(message);
        }
    }

    fn end(&self, ending: Result<Reply>) {
        let worded = |failure: Failure| Failure {
            message: self.language.reword(&failure.message).into(),
            ..failure
        };
        self.state().ending = Some(ending.map_err(worded));
        self.ended.notify_all();
    }
}

impl Call {
    pub fn language(&self) -> Language {
        self.shared.language
    }

    pub fn remark(&self, is_warning: bool, message: impl Into<Message>) {
        self.shared.remark(is_warning, message);
    }

    pub fn note_all(&self, notes: impl IntoIterator<Item = impl Into<Message>>) {
        notes.into_iter().for_each(|note| self.remark(false, note));
    }
}
