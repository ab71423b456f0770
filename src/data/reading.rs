//! The record of how a file became a table.

use crate::run::{Message, Note, NoteKind};
use serde::{Deserialize, Serialize};

const WARNINGS: [&str; 11] = [
    "case",
    "cover_sheet",
    "duplicate",
    "hidden_targets",
    "like_counts",
    "like_weights",
    "many_states",
    "missing_code",
    "odd_row",
    "spelling",
    "subjects",
];

/// Where a table came from, and all that the reader decided for the user.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The file's name as the user gave it.
    pub file: String,
    /// SHA-256 of the file's bytes, in hexadecimal. Empty for columns in memory.
    pub sha256: String,
    pub decisions: Vec<Decision>,
}

/// One thing that the reader decided or noticed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// A stable word for programs, such as `missing` or `binned`.
    pub kind: String,
    /// The columns concerned; none for the file as a whole.
    pub columns: Vec<String>,
    /// One line for people, with the flag that overrides it.
    #[serde(flatten)]
    pub message: Message,
}

impl Decision {
    pub fn note(&self) -> Note {
        Note::new(NoteKind::Reading, &self.message).about(&self.columns)
    }

    /// Whether this points to a likely fault in the data, and not just to a choice of the reader.
    pub fn is_warning(&self) -> bool {
        WARNINGS.contains(&self.kind.as_str())
    }

    /// Whether its one column is not among the variables.
    pub fn leaves_out(&self) -> bool {
        matches!(self.kind.as_str(), "empty" | "excluded" | "identifier" | "row_names")
    }
}
