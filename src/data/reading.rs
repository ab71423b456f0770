//! The record of how a file became a table.

use crate::run::{Message, Note, NoteKind};
use serde::{Deserialize, Serialize};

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
    pub kind: DecisionKind,
    /// The columns concerned; none for the file as a whole.
    pub columns: Vec<String>,
    /// One line for people, with the flag that overrides it.
    #[serde(flatten)]
    pub message: Message,
}

/// What a [`Decision`] is about. JSON holds each in snake case, so a released name never changes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    // The file and its rows.
    Arities,
    CoverSheet,
    DroppedRows,
    Footer,
    NumberedNames,
    OddRow,
    Qualtrics,
    Sheet,
    Title,
    // Columns that are renamed, left out or doubted.
    Constant,
    Distinct,
    Duplicate,
    Empty,
    Excluded,
    Identifier,
    ManyStates,
    Renamed,
    RowNames,
    Subjects,
    // Cells.
    Accents,
    Binned,
    Case,
    CaseMerged,
    CodedMissing,
    Curved,
    Letters,
    Missing,
    MissingCode,
    Numbers,
    Ordinal,
    Spelling,
    TickBox,
    Units,
    UnseenStates,
    WholeCodes,
    WholeNumbers,
    // Columns that describe the rows.
    Cluster,
    Counts,
    DesignEffect,
    Fixed,
    HiddenTargets,
    Interventions,
    Lags,
    LikeCounts,
    LikeWeights,
    Time,
    Weights,
    // New rows.
    Absent,
    Ignored,
    NewStates,
    Unpredicted,
    /// From another release.
    #[serde(untagged)]
    Other(String),
}

impl Decision {
    pub fn note(&self) -> Note {
        Note::new(NoteKind::Reading, &self.message).about(&self.columns)
    }

    /// Whether this points to a likely fault in the data, and not just to a choice of the reader.
    pub fn is_warning(&self) -> bool {
        use DecisionKind::*;
        matches!(
            self.kind,
            Case | CoverSheet
                | Duplicate
                | HiddenTargets
                | LikeCounts
                | LikeWeights
                | ManyStates
                | MissingCode
                | OddRow
                | Spelling
                | Subjects
                | Unpredicted
        )
    }

    /// Whether its one column is not among the variables.
    pub fn leaves_out(&self) -> bool {
        use DecisionKind::*;
        matches!(self.kind, Empty | Excluded | Identifier | RowNames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn kinds_keep_their_stored_names() {
        let unknown = DecisionKind::Other("from_afar".into());
        for (name, kind) in [("row_names", DecisionKind::RowNames), ("from_afar", unknown)] {
            assert_eq!(json!(kind), name);
            assert_eq!(serde_json::from_value::<DecisionKind>(json!(name)).unwrap(), kind);
        }
    }
}
