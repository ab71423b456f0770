//! One call, on threads of its own. No thread outlives its call and rayon's global pool is never
//! used, so calls may overlap, and a forked child has nothing to inherit.

use crate::arguments::Arguments;
use crate::call::Call;
use crate::commands;
use crate::language::Language;
use crate::reply::{Failure, Reply};
use imset::{Error, ErrorKind, Result, Setting, message};
use serde_json::json;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What the command line's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A running call. Dropping it interrupts the work.
pub struct Job {
    call: Call,
    ending: Arc<Ending>,
}

#[derive(Default)]
struct Ending {
    reply: Mutex<Option<Result<Reply>>>,
    has_come: Condvar,
}

impl Job {
    /// Starts a command. Any failure, a panic included, comes from [`Self::finish`].
    pub fn start(language: Language, command: String, arguments: Arguments) -> Self {
        let job = Self { call: Call::new(language), ending: Arc::default() };
        if let Err(error) = job.spawn(&command, arguments) {
            job.ending.set(Err(error));
        }
        job
    }

    fn spawn(&self, command: &str, arguments: Arguments) -> Result<()> {
        let (task, command) = commands::named(command)?;
        let mut options = arguments.for_task(task)?;
        let (mut call, ending) = (self.call.clone(), self.ending.clone());
        call.control = options.limit(call.control)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0));
        let pool = pool.stack_size(STACK_BYTES).build().map_err(|error| {
            Error::with_message(ErrorKind::Usage, message!("{error}; lower {}", Setting::Threads))
        })?;
        pool.spawn(move || {
            let work =
                AssertUnwindSafe(|| options.check().and_then(|()| command(&mut options, &call)));
            ending.set(catch_unwind(work).unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                Err(internal(text.or(panic.downcast_ref().copied()).unwrap_or("a panic")))
            }));
        });
        Ok(())
    }

    /// Whether the call has ended, after waiting at most this long for that.
    pub fn wait(&self, spell: Duration) -> bool {
        let Ending { has_come, .. } = &*self.ending;
        let waited =
            has_come.wait_timeout_while(self.ending.reply(), spell, |reply| reply.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.is_some()
    }

    /// Asks the call to end soon with what it has.
    pub fn interrupt(&self) {
        self.call.control.interrupt();
    }

    /// What is being done, and the share of it that is done if that is known.
    pub fn progress(&self) -> (String, Option<f64>) {
        self.call.heard().progress.clone()
    }

    /// What was decided for the user so far, the warnings included.
    pub fn notes(&self) -> Vec<String> {
        self.call.heard().notes.iter().map(|(note, _)| self.call.language.reword(note)).collect()
    }

    /// The kind of each of the notes, as the JSON spells it.
    pub fn note_kinds(&self) -> Vec<String> {
        let spelled = |kind| json!(kind).as_str().unwrap_or_default().into();
        self.call.heard().notes.iter().map(|(note, _)| spelled(note.kind())).collect()
    }

    /// Likely faults in the input.
    pub fn warnings(&self) -> Vec<String> {
        let heard = self.call.heard();
        let warnings = heard.notes.iter().filter(|(_, is_warning)| *is_warning);
        warnings.map(|(note, _)| self.call.language.reword(note)).collect()
    }

    /// Takes the ending, once [`Self::wait`] has seen it.
    pub fn finish(&self) -> std::result::Result<Reply, Failure> {
        let reply =
            self.ending.reply().take().unwrap_or_else(|| Err(internal("the call has not ended")));
        reply.map_err(|error| Failure::new(error, self.call.language))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.interrupt();
    }
}

impl Ending {
    fn reply(&self) -> MutexGuard<'_, Option<Result<Reply>>> {
        self.reply.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set(&self, reply: Result<Reply>) {
        *self.reply() = Some(reply);
        self.has_come.notify_all();
    }
}

fn internal(cause: &str) -> Error {
    Error::new(ErrorKind::Internal, format!("internal error, please report it: {cause}"))
}
