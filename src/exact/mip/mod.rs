//! The model on general MIP solvers.

use super::model::Formulation;
use super::{Problem, Solution};
use crate::graph::{Dag, Pdag};
use crate::run::{Control, Result};
use crate::score::Scorer;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Highs,
    Cbc,
}

/// `scorer` is `None` when the input is a score file.
pub fn solve(
    problem: &Problem,
    scorer: Option<&Scorer>,
    formulation: Formulation,
    backend: Backend,
    control: &Control,
) -> Result<Solution> {
    todo!()
}

/// The essential graph of a DAG, from the second ILP.
pub fn essential_graph(dag: &Dag) -> Result<Pdag> {
    Ok(Pdag::essential(dag))
}
