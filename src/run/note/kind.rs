//! The kinds of note. JSON holds each in snake case, so a released name never changes.

use serde::{Deserialize, Serialize};

/// What a [`Note`](crate::Note) is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoteKind {
    /// How a file or a table was read.
    Reading,
    /// Which score suits the table.
    ScoreChosen,
    /// A column is a function of others, and took no part in the search.
    Derived,
    /// An analysis or a file holds for the table that EM completed.
    Completed,
    /// An analysis or a file holds for the parent limit that the budget reached.
    LimitReached,
    /// A setting has no effect on this run.
    SettingIgnored,
    /// The knowledge names something that is no variable.
    UnknownName,
    /// A higher parent limit may score better.
    ParentLimit,
    /// Parent sets that the model cannot be fitted to are ruled out.
    RuledOut,
    /// The answer holds only for the parent sets that a score file lists.
    ListedSetsOnly,
    /// The warm start was not used.
    StartUnused,
    /// A limit or an interrupt cut some of the work short.
    Unfinished,
    /// Work that a journal holds was not done again.
    Resumed,
    /// No certificate could be written.
    NoCertificate,
    /// The network's parameters could not be fitted.
    NotFitted,
    /// Edges rest on which cells are missing.
    Missingness,
    /// No one DAG or class fits the edges that were found.
    Inconsistent,
    /// How arrows that the class does not hold were treated.
    Directions,
    /// Some predictions are estimates by sampling.
    Sampled,
    /// Some cells or rows are impossible in the network.
    Impossible,
    /// Something had to change to fit a file's format.
    Adapted,
    /// The rows say little about an effect's contrast, so the estimate leans on its model.
    Overlap,
    /// An effect's adjustment or model is other than the usual one.
    Adjustment,
    /// A note of the caller's own, or a stored one whose kind this release does not know.
    #[serde(other)]
    Other,
}
