//! The limits on reading, and the name that its errors begin with.

use crate::run::{Control, Error, ErrorKind, Message, Result, Setting, Stop, message};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A read that is done this soon is never stopped, so that the run can still return a graph.
const GRACE: Duration = Duration::from_millis(400);
const POLL: Duration = Duration::from_millis(50);
/// Below this the memory limit is not looked up, which would slow a small run.
const SMALL_BYTES: usize = 8 << 20;

/// The file being read, and the limits on reading it.
#[derive(Clone)]
pub struct Watch {
    pub file: String,
    pub control: Control,
    began: Instant,
}

impl Watch {
    pub fn new(file: &str, control: &Control) -> Self {
        Self { file: file.into(), control: control.clone(), began: Instant::now() }
    }

    /// Whether `bytes` are within the memory limit.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        bytes <= SMALL_BYTES || bytes <= self.control.memory_limit()
    }

    pub fn check(&self) -> Result<()> {
        let cause = match self.control.stopped().filter(|_| self.began.elapsed() > GRACE) {
            None => return Ok(()),
            Some(Stop::Interrupted) => "interrupted while reading".into(),
            Some(_) => message!("the time limit came while reading; raise {}", Setting::TimeLimit),
        };
        Err(Error::with_message(ErrorKind::Stopped, cause).about(&self.file))
    }

    pub fn error(&self, cause: impl Into<Message>) -> Error {
        Error::in_file(&self.file, cause)
    }

    pub fn too_large(&self, cause: impl Into<Message>) -> Error {
        Error::too_large(cause).about(&self.file)
    }

    /// Does work that cannot be stopped on another thread, which is left behind at a limit.
    /// `fault` is the cause to give if it panics.
    pub fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
        fault: &str,
    ) -> Result<T> {
        let ((sender, receiver), watch) = (mpsc::channel(), self.clone());
        std::thread::spawn(move || drop(sender.send(work(&watch))));
        self.wait_for(&receiver)?.unwrap_or_else(|| Err(self.error(fault)))
    }

    /// `None` once the sender has gone.
    pub fn wait_for<T>(&self, receiver: &Receiver<T>) -> Result<Option<T>> {
        loop {
            match receiver.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => self.check()?,
                received => return Ok(received.ok()),
            }
        }
    }
}
