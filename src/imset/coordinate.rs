//! The entries a(i→j) and c(S).

use crate::graph::{Pdag, VarSet};

/// One entry of the vector.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Coordinate {
    /// a(from → to).
    Arrow(usize, usize),
    /// c(S), for a set of two or more.
    Set(VarSet),
}

impl Coordinate {
    /// c(ij), which says whether the two are adjacent.
    pub fn pair(i: usize, j: usize) -> Self {
        Self::Set(VarSet::single(i).with(j))
    }

    /// This one entry of the imset of a chain graph without flags.
    pub fn is_one_in(&self, graph: &Pdag) -> bool {
        match self {
            Self::Arrow(from, to) => graph.has_arrow(*from, *to),
            Self::Set(set) => set.iter().any(|last| can_come_last(graph, set, last)),
        }
    }
}

/// Whether an equivalent DAG can give `last` all the rest of the set as parents.
pub(super) fn can_come_last(graph: &Pdag, set: &VarSet, last: usize) -> bool {
    let others = set.difference(graph.parents(last));
    others.iter().all(|a| others.iter().all(|b| a >= b || graph.has_line(a, b)))
}
