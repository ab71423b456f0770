//! One resampled table's graph.

use crate::outcome::{Outcome, Status};
use crate::run::{Note, NoteKind};
use serde::{Deserialize, Serialize};

/// What is kept of the network learned from one resampled table. Journals and shards store it, so
/// its field names are fixed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replicate {
    /// Counts from 0.
    pub index: usize,
    pub status: Status,
    pub score: Option<f64>,
    /// The essential graph's arrows, and those that follow from the knowledge or the model.
    pub arrows: Vec<(usize, usize)>,
    pub lines: Vec<(usize, usize)>,
    pub missingness_edges: Vec<(usize, usize)>,
    pub seconds: f64,
    /// The note on parent sets that could not be fitted to these rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "ruled_out_note", alias = "ruled_out")]
    pub ruled_out: Option<Note>,
}

impl Replicate {
    pub(super) fn new(index: usize, outcome: Outcome, seconds: f64) -> Self {
        let graph = outcome.printed();
        Self {
            index,
            status: outcome.status,
            score: outcome.score,
            arrows: graph.arrows().collect(),
            lines: graph.lines().collect(),
            missingness_edges: outcome.marks.missingness_edges.clone(),
            seconds,
            ruled_out: outcome.notes.iter().find(|note| note.kind() == NoteKind::RuledOut).cloned(),
        }
    }
}
