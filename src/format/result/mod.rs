//! A result as text, JSON, DOT, SVG and HTML.

use crate::outcome::Outcome;
use crate::run::Result;

pub fn to_json(outcome: &Outcome) -> String {
    let name = |(a, b): (usize, usize)| [&outcome.variables[a], &outcome.variables[b]];
    serde_json::json!({"format_version": 1, "status": outcome.status, "score": outcome.score, "bound": outcome.bound,
      "variables": outcome.variables, "dag": outcome.dag.as_ref().map(|d| d.arcs().map(name).collect::<Vec<_>>()),
      "essential_graph": {"directed": outcome.essential.arrows().map(name).collect::<Vec<_>>(), "undirected": outcome.essential.lines().map(name).collect::<Vec<_>>()},
      "stats": {"candidates": outcome.stats.candidates, "nodes": outcome.stats.nodes, "seconds": {"scoring": outcome.stats.scoring_seconds, "solving": outcome.stats.solving_seconds}}}).to_string()
}

/// Reads a stored result. `file` names the text in errors.
pub fn from_json(text: &str, file: &str) -> Result<Outcome> {
    todo!()
}
