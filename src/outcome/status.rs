//! How a run ended.

use crate::run::Stop;
use serde::{Deserialize, Serialize};

/// How a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// No DAG under the settings scores higher by more than 1e-6 + 1e-9·|score|.
    Optimal,
    /// Time ran out; this is the best graph found.
    TimeLimit,
    /// The default budget of work ended; this is the best graph found.
    WorkLimit,
    /// Memory ran short; this is the best graph found.
    MemoryLimit,
    /// The run was interrupted; this is the best graph found.
    Interrupted,
    /// A heuristic finished, which proves nothing.
    #[default]
    Heuristic,
    /// A valid graph that comes with no proof, such as another solver's.
    Feasible,
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::TimeLimit => Self::TimeLimit,
            Stop::WorkLimit => Self::WorkLimit,
            Stop::MemoryLimit => Self::MemoryLimit,
            Stop::Interrupted => Self::Interrupted,
        }
    }
}
