//! The extended characteristic imset (a, c) of a chain graph without flags.
//!
//! For a DAG, c(S) = 1 when some member of S has all the others as parents. Markov equivalent
//! graphs share c, and every score here is linear in it. a(i→j) = 1 marks an arrow; an adjacency
//! with no arrow is a line.

mod coordinate;
mod inequalities;
#[cfg(test)]
mod tests;

pub use coordinate::Coordinate;
pub use inequalities::Inequality;

use crate::graph::{Pdag, VarSet};
use coordinate::can_come_last;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A 0/1 vector (a, c), held as the coordinates that are 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExtendedImset {
    variables: usize,
    ones: FxHashSet<Coordinate>,
}

impl ExtendedImset {
    pub fn from_ones(variables: usize, ones: impl IntoIterator<Item = Coordinate>) -> Self {
        Self { variables, ones: ones.into_iter().collect() }
    }

    /// The imset of a chain graph without flags. A family of k parents makes 2^k entries.
    pub fn of(graph: &Pdag) -> Self {
        let mut ones = graph.arrows().map(|(from, to)| Coordinate::Arrow(from, to)).collect_vec();
        for last in 0..graph.variables() {
            let around = graph.parents(last).union(graph.neighbours(last));
            let mut sets = vec![VarSet::single(last)];
            for other in around.iter() {
                let larger = sets.iter().map(|set| set.with(other));
                sets.extend(larger.filter(|set| can_come_last(graph, set, last)).collect_vec());
            }
            ones.extend(sets.into_iter().skip(1).map(Coordinate::Set));
        }
        Self::from_ones(graph.variables(), ones)
    }

    #[cfg(test)]
    pub fn is_one(&self, coordinate: &Coordinate) -> bool {
        self.ones.contains(coordinate)
    }

    /// The graph that the arrows and pairs describe. It is a chain graph without flags, with this
    /// imset, exactly when the vector keeps every [`Inequality`].
    pub fn graph(&self) -> Pdag {
        let mut graph = Pdag::empty(self.variables);
        for coordinate in &self.ones {
            match coordinate {
                Coordinate::Arrow(from, to) => graph.set_arrow(*from, *to),
                Coordinate::Set(set) => match set.iter().collect_tuple() {
                    Some((a, b)) if !graph.adjacent(a, b) => graph.set_line(a, b),
                    _ => {}
                },
            }
        }
        graph
    }
}

/// r(S), the weight of c(S) in the score whose set function is `f`:
/// score = Σ local(i|∅) + Σ r(S)·c(S).
pub fn score_weight(set: &VarSet, f: impl Fn(&VarSet) -> f64) -> f64 {
    let sign =
        |subset: &VarSet| if (set.len() - subset.len()).is_multiple_of(2) { 1.0 } else { -1.0 };
    set.subsets().map(|subset| sign(&subset) * f(&subset)).sum()
}
