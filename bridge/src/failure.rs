//! Why a call failed.

use imset::{ErrorKind, Message};

/// An error, from which each package makes one of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// The library's kind in snake case, or `argument` for an unknown name or a wrong type.
    pub kind: &'static str,
    pub message: Message,
}

impl Failure {
    pub(crate) fn new(kind: &'static str, message: impl Into<Message>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn usage(message: impl Into<Message>) -> Self {
        Self::new("usage", message)
    }

    pub(crate) fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new("internal", format!("internal error, please report it: {cause}"))
    }
}

impl From<imset::Error> for Failure {
    fn from(error: imset::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Input => "input",
            ErrorKind::Usage => "usage",
            ErrorKind::Infeasible => "infeasible",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::Stopped => "stopped",
            _ => "internal",
        };
        Self::new(kind, error)
    }
}
