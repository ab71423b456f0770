//! Graphs in other tools' formats.

use crate::graph::{Dag, Pdag};
use crate::run::Result;
use std::path::Path;

/// A graph from a file, with the names that the file gave it.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedGraph {
    pub names: Vec<String>,
    /// The edges as written; for a result, its essential graph.
    pub graph: Pdag,
    /// The file's DAG, or else a member of the graph's class if it has one.
    pub dag: Option<Dag>,
}

/// Reads any GRAPH.
pub fn read_graph(path: &Path) -> Result<NamedGraph> {
    todo!()
}

/// Reads any GRAPH as a DAG over `names`, in their order.
pub fn read_dag(path: &Path, names: &[String]) -> Result<Dag> {
    todo!()
}

/// A format that other tools read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exchange {
    Bif,
    ModelString,
    ArcList,
    Adjacency,
    Tetrad,
    Dagitty,
    Graphml,
}

/// The text of a result in another tool's format, and notes on what had to change to fit it.
/// BIF needs the table, to fit parameters.
pub fn render(
    format: Exchange,
    outcome: &crate::outcome::Outcome,
    table: Option<&crate::data::Table>,
) -> Result<(String, Vec<String>)> {
    todo!()
}
