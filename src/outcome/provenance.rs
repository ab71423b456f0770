//! The settings that a result holds for.

use crate::data::Table;
use crate::graph::Dag;
use crate::network::Network;
use crate::run::{Control, Result};
use crate::score::{Derived, Score, ScoreFunction, without_derived};
use serde::Serialize;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Provenance {
    /// `None` for a score file, which does not say how it was made.
    pub function: Option<ScoreFunction>,
    pub max_parents: Option<usize>,
    /// The solver or heuristic, as named on the command line.
    pub method: String,
    pub seed: u64,
    /// Whether knowledge constrained the search.
    pub with_knowledge: bool,
    /// The columns that others determine, which took no part in the search.
    pub derived: Vec<Derived>,
    /// The method's own settings, such as `alpha` or `formulation`.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Provenance {
    /// What parameters are fitted by. A result that names no score stands for BDeu.
    pub fn function_or_bdeu(&self) -> ScoreFunction {
        self.function.unwrap_or(stored_function(Score::Bdeu, None, None, None))
    }

    /// The parameters of a result that holds none, from the table that it was learned from.
    pub fn fit(&self, table: &Table, dag: &Dag, control: &Control) -> Result<Network> {
        let rest = without_derived(table, &self.derived);
        let dag = dag.isolating(&Derived::variables(&self.derived));
        let mut network =
            Network::fit_within(&rest, &dag, self.function_or_bdeu(), self.seed, control)?;
        network.add_derived(table, &self.derived, control)?;
        Ok(network)
    }
}

/// The function that a stored file names. What it leaves out is neutral, whatever the defaults become.
pub fn stored_function(
    score: Score,
    ess: Option<f64>,
    penalty: Option<f64>,
    edge_penalty: Option<f64>,
) -> ScoreFunction {
    let (ess, penalty) = (ess.unwrap_or(1.0), penalty.unwrap_or(1.0));
    ScoreFunction { score, ess, penalty, edge_penalty: edge_penalty.unwrap_or(0.0) }
}

/// A choice as users spell it.
pub fn option_name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
