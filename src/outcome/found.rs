//! What a learner returns.

use super::{Finding, Status};
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::run::{Note, Profile};

/// A learner's answer, unchecked until `finish` makes an outcome of it.
#[derive(Debug, Clone)]
pub struct Found {
    pub status: Status,
    pub score: Option<f64>,
    pub bound: Option<f64>,
    /// The parent limit that the status and the bound speak of, if the learner chose one.
    pub max_parents: Option<Option<usize>>,
    /// `None` when the graph has no member DAG, as can happen with PC.
    pub dag: Option<Dag>,
    pub essential: Pdag,
    /// For the marks of these names.
    pub missingness_edges: Vec<(usize, usize)>,
    pub missingness_directions: Vec<(usize, usize)>,
    /// The method's own settings, as it resolved them.
    pub settings: serde_json::Map<String, serde_json::Value>,
    pub stats: Stats,
    pub notes: Vec<Note>,
    /// At most one of each kind.
    pub findings: Vec<Finding>,
    /// The best graph found without each edge or arrow, for EM to rescore.
    pub rivals: Vec<Dag>,
    pub lacks_certificate: bool,
    pub completed: Option<Completed>,
}

/// What EM's score rests on: the graph's score on this table, plus the entropy of its filled cells.
#[derive(Debug, Clone)]
pub struct Completed {
    pub table: Table,
    pub entropy: f64,
}

/// The size and cost of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub rows: Option<usize>,
    pub candidates: Option<usize>,
    pub nodes: u64,
    /// What the listing and the search took, at about a nanosecond a unit. It is not stored.
    pub work: u64,
    pub scoring_seconds: f64,
    pub solving_seconds: f64,
    pub profile: Option<Profile>,
}

impl Found {
    /// A graph of which nothing is claimed.
    pub fn new(dag: Option<Dag>, essential: Pdag) -> Self {
        Self {
            status: Status::Heuristic,
            score: None,
            bound: None,
            max_parents: None,
            dag,
            essential,
            missingness_edges: Vec::new(),
            missingness_directions: Vec::new(),
            settings: serde_json::Map::new(),
            stats: Stats::default(),
            notes: Vec::new(),
            findings: Vec::new(),
            rivals: Vec::new(),
            lacks_certificate: false,
            completed: None,
        }
    }
}
