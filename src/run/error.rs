//! The one error type. How a solve ended is a status, never an error.

use super::hint::{Hint, Setting};
use super::{Message, message};

use std::fmt::Display;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in one line fit to show a user. [`reword`](crate::reword) puts the settings
/// that it names into the caller's own terms.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", message.as_str())]
pub struct Error {
    kind: ErrorKind,
    message: Message,
    line: Option<usize>,
}

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or table cannot be read, written or understood.
    Input,
    /// A column in memory is of a type that has no reading.
    Mistyped,
    /// The settings are out of range or do not go together.
    Usage,
    /// No DAG satisfies the constraints.
    Infeasible,
    /// The problem is past a limit; the message says what to lower.
    TooLarge,
    /// A limit or an interrupt came before there was any graph to return.
    Stopped,
    /// A solver failed, or a result did not pass the checker. Please report it.
    Internal,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line of the input that is at fault, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The settings that would help, in the order in which the message names them.
    pub fn hints(&self) -> Vec<Hint<'_>> {
        self.message.hints()
    }

    /// The same error, with what it is about in front, such as a file's name.
    pub fn about(self, subject: impl Display) -> Self {
        let message = message!("{subject}: {}", self.message);
        Self { line: self.line, ..Self::with_message(self.kind, message) }
    }

    /// An error of the caller's own, to pass on with the library's.
    pub fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self::with_message(kind, cause.to_string())
    }

    /// The same for one that names settings.
    pub fn with_message(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self { kind, message: message.into().on_one_line(), line: None }
    }

    pub(crate) fn input(cause: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Input, cause)
    }

    pub(crate) fn in_file(file: impl Display, cause: impl Into<Message>) -> Self {
        Self::input(cause).about(file)
    }

    /// `line` counts from 1.
    pub(crate) fn at_line(file: impl Display, line: usize, cause: impl Into<Message>) -> Self {
        Self { line: Some(line), ..Self::in_file(format!("{file}: line {line}"), cause) }
    }

    pub(crate) fn usage(cause: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Usage, cause)
    }

    pub(crate) fn infeasible(cause: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::Infeasible, cause)
    }

    pub(crate) fn too_large(cause: impl Into<Message>) -> Self {
        Self::with_message(ErrorKind::TooLarge, cause)
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::new(ErrorKind::Internal, format!("internal error, please report it: {cause}"))
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message
    }
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        error.message.clone()
    }
}

impl Setting {
    /// Refuses a number outside its range. This is the one check of it, whoever calls.
    pub(crate) fn check(self, value: f64) -> Result<()> {
        let broken = self.range().filter(|range| !range.contains(value));
        broken.map_or(Ok(()), |range| Err(Error::usage(message!("{} must be {range}", self))))
    }

    /// The value of a setting that a task cannot do without.
    pub fn needed<T>(self, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| Error::usage(message!("{} is needed", self)))
    }
}
