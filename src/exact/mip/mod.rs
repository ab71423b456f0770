//! The model on general MIP solvers.

mod essential;

pub use essential::essential_graph;

use super::model::Formulation;
use super::{Problem, Solution};
use crate::run::{Control, Result};
use crate::score::Scorer;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Highs,
    Cbc,
}

/// `scorer` is `None` when the input is a score file. The map describes the model, for the result's
/// settings.
pub fn solve(
    problem: &Problem,
    scorer: Option<&Scorer>,
    formulation: Formulation,
    backend: Backend,
    control: &Control,
) -> Result<(Solution, serde_json::Map<String, serde_json::Value>)> {
    todo!()
}
