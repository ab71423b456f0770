//! What a run tells the user besides its answer.

mod kind;

pub use kind::NoteKind;

use super::message::Message;
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::ops::Deref;

/// A decision or a caveat, in one line. It reads as a `str`, in the library's own terms, and
/// [`reword`](crate::reword) puts it into the caller's.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Note {
    kind: NoteKind,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
    #[serde(flatten)]
    pub(crate) message: Message,
}

impl Note {
    /// A note of this kind.
    pub fn new(kind: NoteKind, message: impl Into<Message>) -> Self {
        Self { kind, variables: Vec::new(), message: message.into() }
    }

    /// A note that was stored as text alone.
    pub(crate) fn from_stored(text: &str) -> Self {
        Self::new(NoteKind::Other, Message::from_stored(text))
    }

    /// The same note, with the variables that it is about.
    pub(crate) fn about(self, variables: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { variables: variables.into_iter().map(|name| name.to_string()).collect(), ..self }
    }

    /// The same note after words that say where it arose.
    pub(crate) fn after(&self, opening: impl Into<Message>) -> Self {
        Self { message: Message::join([opening.into(), self.into()], ""), ..self.clone() }
    }

    /// What it is about. Match on this, since the words may change.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    /// The variables or columns concerned, if it is about some in particular.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }
}

impl<'de> Deserialize<'de> for Note {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            /// As releases up to 0.1.1 wrote it.
            Text(String),
            Whole {
                kind: NoteKind,
                #[serde(default)]
                variables: Vec<String>,
                #[serde(flatten)]
                message: Message,
            },
        }
        Ok(match Stored::deserialize(from)? {
            Stored::Text(text) => Self::from_stored(&text),
            Stored::Whole { kind, variables, message } => Self { kind, variables, message },
        })
    }
}

impl Deref for Note {
    type Target = str;

    fn deref(&self) -> &str {
        self.message.as_str()
    }
}

impl AsRef<str> for Note {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self)
    }
}

impl From<&Note> for Message {
    fn from(note: &Note) -> Self {
        note.message.clone()
    }
}

impl From<Note> for Message {
    fn from(note: Note) -> Self {
        note.message
    }
}
