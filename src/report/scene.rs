//! The part of a graph that a picture shows: all of it, or one variable's neighbourhood.

use super::edges::{Edge, Edges};
use crate::outcome::Outcome;
use itertools::Itertools;

pub struct Scene {
    /// In ascending order.
    pub variables: Vec<usize>,
    pub edges: Vec<Edge>,
    pub focus: Option<usize>,
}

impl Scene {
    pub fn whole(outcome: &Outcome, edges: &Edges) -> Self {
        let variables = (0..outcome.variables.len()).collect();
        Self { variables, edges: edges.all.clone(), focus: None }
    }

    /// A variable, those that share an edge with it, and every edge among them.
    pub fn around(focus: usize, edges: &Edges) -> Self {
        let others = edges.at(focus).map(|edge| edge.other_end(focus));
        let variables = others.chain([focus]).sorted().collect_vec();
        let mut among = Vec::new();
        for &from in &variables {
            // The shorter list is searched, or each leaf of a star would cost the whole star.
            if edges.at(from).len() <= variables.len() {
                let inside = |edge: &&Edge| variables.binary_search(&edge.to).is_ok();
                among.extend(edges.at(from).filter(|edge| edge.from == from).filter(inside));
            } else {
                let joined = variables.iter().filter_map(|&to| edges.between(from, to));
                among.extend(joined.filter(|edge| edge.from == from));
            }
        }
        Self { variables, edges: among, focus: Some(focus) }
    }

    /// Where a variable stands in `variables`.
    pub fn place(&self, variable: usize) -> Option<usize> {
        self.variables.binary_search(&variable).ok()
    }
}
