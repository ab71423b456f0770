//! A DAG with its probability tables: fitting them, drawing rows from them, and making them up.

mod alignment;
mod fit;
mod held_out;
mod random;
mod sample;

pub use alignment::Aligned;
pub use held_out::held_out_log_likelihoods;
pub use random::{RandomShape, random_network};

use crate::graph::Dag;
use crate::run::{Error, Result};
use ndarray::Array2;

/// The most probabilities that one network may hold: 160 MB, and over 30 times what Mildew needs.
const MAX_PROBABILITIES: usize = 20_000_000;

/// One variable of a network.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub name: String,
    pub states: Vec<String>,
    pub parents: Vec<usize>,
    /// A column for each state, and a row for each configuration of the parents, the last parent
    /// varying fastest. Rows sum to 1.
    pub table: Array2<f64>,
}

/// A discrete Bayesian network. Its parents form no cycle.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    pub nodes: Vec<Node>,
}

impl Network {
    pub fn names(&self) -> Vec<String> {
        self.nodes.iter().map(|node| node.name.clone()).collect()
    }

    pub fn dag(&self) -> Dag {
        let parents = |node: &Node| node.parents.iter().copied().collect();
        Dag::from_parents(self.nodes.iter().map(parents).collect())
    }

    /// The state of each parent of `child`, in the given row of its table.
    pub fn configuration(&self, child: usize, mut row: usize) -> Vec<&str> {
        let parents = &self.nodes[child].parents;
        let mut states = vec![""; parents.len()];
        for (state, &parent) in states.iter_mut().zip(parents).rev() {
            let choices = &self.nodes[parent].states;
            *state = &choices[row % choices.len()];
            row /= choices.len();
        }
        states
    }
}

/// Hands out the tables of one network, and refuses before they outgrow memory.
#[derive(Default)]
pub struct TableBudget {
    spent: usize,
}

impl TableBudget {
    /// A table of zeros for the variable `name`.
    pub fn table(
        &mut self,
        name: &str,
        states: usize,
        parent_states: impl IntoIterator<Item = usize>,
    ) -> Result<Array2<f64>> {
        let rows = parent_states.into_iter().fold(1, usize::saturating_mul);
        self.spent = self.spent.saturating_add(rows.saturating_mul(states));
        if self.spent > MAX_PROBABILITIES {
            return Err(Error::too_large(format!(
                "with the table of `{name}` the network holds over {MAX_PROBABILITIES} \
                 probabilities: give it fewer parents or states"
            )));
        }
        Ok(Array2::zeros((rows, states)))
    }
}
