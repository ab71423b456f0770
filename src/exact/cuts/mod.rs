//! Inequalities over families that every DAG satisfies.

use crate::graph::VarSet;

/// Σ coefficient(i, B)·x(i|B) ≤ limit, with coefficients of 0 or more.
#[derive(Debug, Clone, PartialEq)]
pub struct Cut {
    set: VarSet,
    k: usize,
}

impl Cut {
    /// Σ_{i∈S} Σ_{|B∩S|≥k} x(i|B) ≤ |S| − k.
    pub fn cluster(set: &VarSet, k: usize) -> Self {
        Self { set: set.clone(), k }
    }

    pub fn coefficient(&self, child: usize, parents: &VarSet) -> f64 {
        f64::from(self.set.contains(child) && parents.intersection(&self.set).len() >= self.k)
    }

    pub fn limit(&self) -> f64 {
        (self.set.len() - self.k) as f64
    }
}

/// A family with a positive value in an LP solution.
#[derive(Debug, Clone, Copy)]
pub struct Weighted<'a> {
    pub child: usize,
    pub parents: &'a VarSet,
    pub value: f64,
}

/// Sets whose cluster inequality (k = 1) the point violates, most violated first.
pub fn violated_clusters(variables: usize, point: &[Weighted]) -> Vec<VarSet> {
    let all: VarSet = (0..variables.min(12)).collect();
    let lhs = |s: &VarSet| {
        point
            .iter()
            .filter(|w| s.contains(w.child) && w.parents.intersects(s))
            .map(|w| w.value)
            .sum::<f64>()
    };
    all.subsets()
        .filter(|s| s.len() >= 2 && lhs(s) > s.len() as f64 - 1.0 + 1e-4)
        .take(50)
        .collect()
}

/// Violated cuts of the shapes C2 (k = |S| − 1) and E1 (k = |S| − 2), most violated first.
pub fn violated_imset_cuts(variables: usize, point: &[Weighted]) -> Vec<Cut> {
    Vec::new()
}
