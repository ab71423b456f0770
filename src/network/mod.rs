//! A DAG with its parameters: fitting them, inferring with them, and drawing rows from them.
//!
//! Here a row is a slice with a number for each variable: a measurement, the index of a state, or
//! NaN for a cell that is not known.

mod document;
mod fit;
mod gaps;
mod held_out;
mod infer;
mod node;
mod random;
mod sample;
#[cfg(test)]
pub mod testing;

pub use fit::{Estimator, rows_behind};
pub use gaps::{Fitted, Gaps};
pub use held_out::held_out_log_likelihoods;
pub use infer::{Answer, Belief, Effort, Entropies, Inference};
pub use node::{Equation, Local, Node, Regressions, Softmax, Term};
pub use random::{RandomShape, random_network};

use crate::data::Schema;
use crate::graph::Dag;
use crate::run::{Error, Note, Result};
use ndarray::Array2;

/// The most probabilities that one network may hold: 160 MB, and over 30 times what Mildew needs.
const MAX_PROBABILITIES: usize = 20_000_000;

/// A Bayesian network with its parameters: probability tables, and regressions for measurements.
///
/// With serde it has the form of a JSON result's `network`, which `docs/networks.md` describes.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// Their parents form no cycle.
    pub(crate) nodes: Vec<Node>,
    /// How the cells of the training table became its variables.
    pub(crate) schema: Option<Schema>,
    pub(crate) notes: Vec<Note>,
}

impl Network {
    pub(crate) fn new(nodes: Vec<Node>) -> Self {
        Self { nodes, schema: None, notes: Vec::new() }
    }

    /// The variables' names.
    pub fn names(&self) -> Vec<String> {
        self.nodes.iter().map(|node| node.name.clone()).collect()
    }

    /// How its file was understood, to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(crate) fn dag(&self) -> Dag {
        let parents = |node: &Node| node.parents.iter().copied().collect();
        Dag::from_parents(self.nodes.iter().map(parents).collect())
    }

    /// Parents before children.
    pub(crate) fn order(&self) -> Vec<usize> {
        self.dag().topological_order().expect("a network has no cycle")
    }

    pub(crate) fn arity(&self, variable: usize) -> usize {
        self.nodes[variable].states.len()
    }

    /// The state of each of [`Node::given`], in the given row of the table of `child` or at that
    /// place among its regressions.
    pub(crate) fn configuration(&self, child: usize, mut row: usize) -> Vec<&str> {
        let parents = self.nodes[child].given();
        let mut states = vec![""; parents.len()];
        for (state, &parent) in states.iter_mut().zip(parents).rev() {
            let choices = &self.nodes[parent].states;
            *state = &choices[row % choices.len()];
            row /= choices.len();
        }
        states
    }

    /// The number of the states that the discrete `variables` have in `row`, the last varying fastest.
    #[inline]
    fn place(&self, variables: &[usize], row: &[f64]) -> usize {
        variables.iter().fold(0, |place, &v| place * self.arity(v) + row[v] as usize)
    }
}

/// Hands out the tables of one network, and refuses before they outgrow memory.
pub struct TableBudget {
    spent: usize,
    limit: usize,
}

impl Default for TableBudget {
    fn default() -> Self {
        Self { spent: 0, limit: MAX_PROBABILITIES }
    }
}

impl TableBudget {
    /// Leaves half of the bytes for what is made from the network.
    pub fn within(bytes: usize) -> Self {
        Self { spent: 0, limit: MAX_PROBABILITIES.min(bytes / 2 / size_of::<f64>()) }
    }

    /// A table of zeros for the variable `name`.
    pub fn table(
        &mut self,
        name: &str,
        states: usize,
        parent_states: impl IntoIterator<Item = usize>,
    ) -> Result<Array2<f64>> {
        let rows = parent_states.into_iter().fold(1, usize::saturating_mul);
        self.spent = self.spent.saturating_add(rows.saturating_mul(states));
        if self.spent > self.limit {
            let limit = self.limit;
            let or_memory =
                if limit < MAX_PROBABILITIES { ", or raise ‹memory_limit›" } else { "" };
            return Err(Error::too_large(format!(
                "with the table of `{name}` the network holds over {limit} \
                 probabilities: give it fewer parents or states{or_memory}"
            )));
        }
        Ok(Array2::zeros((rows, states)))
    }
}
