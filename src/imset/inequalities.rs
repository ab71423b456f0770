//! The inequalities whose 0/1 solutions are the chain graphs without flags that are equivalent to
//! a DAG. C2, c(S) ≤ 1, is the upper bound of a 0/1 vector and needs no row.

use super::Coordinate::{self, Arrow, Set};
use crate::graph::VarSet;
use itertools::Itertools;

/// Σ weight·coordinate ≤ limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inequality {
    /// The name of its kind, such as `C3`.
    pub group: &'static str,
    pub terms: Vec<(Coordinate, i32)>,
    pub limit: i32,
}

fn pair(i: usize, j: usize) -> Coordinate {
    Coordinate::pair(i, j)
}

fn triple(i: usize, j: usize, k: usize) -> Coordinate {
    Set([i, j, k].into_iter().collect())
}

/// `each`·Σ c(S∖i) + `whole`·c(S).
fn set_and_faces(set: &VarSet, each: i32, whole: i32) -> Vec<(Coordinate, i32)> {
    set.iter().map(|i| (Set(set.without(i)), each)).chain([(Set(set.clone()), whole)]).collect()
}

impl Inequality {
    /// a(i→j) + a(j→i) ≤ c(ij): an edge has at most one direction.
    pub fn c1(i: usize, j: usize) -> Self {
        let terms = vec![(Arrow(i, j), 1), (Arrow(j, i), 1), (pair(i, j), -1)];
        Self { group: "C1", terms, limit: 0 }
    }

    /// 2·c(ijk) ≤ 2·c(ij) + a(i→k) + a(j→k): a triple that lacks an edge is an immorality.
    pub fn c3(i: usize, j: usize, k: usize) -> Self {
        let terms =
            vec![(triple(i, j, k), 2), (pair(i, j), -2), (Arrow(i, k), -1), (Arrow(j, k), -1)];
        Self { group: "C3", terms, limit: 0 }
    }

    /// a(i→j) + c(jk) ≤ 1 + c(ijk) + a(j→k): there is no flag i → j − k.
    pub fn c4(i: usize, j: usize, k: usize) -> Self {
        let terms =
            vec![(Arrow(i, j), 1), (pair(j, k), 1), (triple(i, j, k), -1), (Arrow(j, k), -1)];
        Self { group: "C4", terms, limit: 1 }
    }

    /// a(i→j) + c(jk) + c(ik) ≤ 2 + a(i→k) + a(k→j): no triangle is a semi-directed cycle.
    pub fn c5(i: usize, j: usize, k: usize) -> Self {
        let mut terms = vec![(Arrow(i, j), 1), (pair(j, k), 1), (pair(i, k), 1)];
        terms.extend([(Arrow(i, k), -1), (Arrow(k, j), -1)]);
        Self { group: "C5", terms, limit: 2 }
    }

    /// Σ c(S∖i) ≤ 2 + (|S|−2)·c(S), for |S| ≥ 3: three of its largest subsets switch a set on.
    pub fn e1(set: &VarSet) -> Self {
        Self { group: "E1", terms: set_and_faces(set, 1, 2 - set.len() as i32), limit: 2 }
    }

    /// (|S|−1)·c(S) ≤ Σ c(S∖i), for |S| ≥ 4: a set that is on has all but one of them on.
    pub fn e2(set: &VarSet) -> Self {
        Self { group: "E2", terms: set_and_faces(set, -1, set.len() as i32 - 1), limit: 0 }
    }

    /// A: Σ (−1)^|T|·c(T) ≤ |S| − 1 over the subsets T of S, for |S| ≥ 4. The sum counts the members
    /// with a parent in S. Only the subsets among `sets` are listed; any other c must be 0.
    pub fn cluster<'a>(set: &VarSet, sets: impl IntoIterator<Item = &'a VarSet>) -> Self {
        let subsets = sets.into_iter().filter(|subset| subset.is_subset(set));
        let terms = subsets.map(|subset| (Set(subset.clone()), Self::cluster_weight(subset)));
        Self { group: "A", terms: terms.collect(), limit: set.len() as i32 - 1 }
    }

    /// The weight of c(T) in every cluster inequality that has it.
    pub fn cluster_weight(subset: &VarSet) -> i32 {
        if subset.len().is_multiple_of(2) { 1 } else { -1 }
    }

    /// Every inequality but A whose variables are exactly this set.
    pub fn all_on(set: &VarSet) -> Vec<Self> {
        if let Some((i, j)) = set.iter().collect_tuple() {
            return vec![Self::c1(i, j)];
        }
        let mut all = vec![Self::e1(set)];
        match set.iter().collect_tuple() {
            Some((x, y, z)) => {
                for (i, j, k) in [(x, y, z), (y, z, x), (z, x, y)] {
                    all.extend([Self::c3(i, j, k), Self::c4(i, j, k), Self::c4(j, i, k)]);
                    all.extend([Self::c5(i, j, k), Self::c5(j, i, k)]);
                }
            }
            None => all.push(Self::e2(set)),
        }
        all
    }

    /// Substitutes the coordinates whose value `fixed` knows. `None` if every 0/1 choice of the
    /// others then keeps the inequality.
    pub fn given(mut self, fixed: impl Fn(&Coordinate) -> Option<bool>) -> Option<Self> {
        self.terms.retain(|(coordinate, weight)| {
            let value = fixed(coordinate);
            self.limit -= if value == Some(true) { *weight } else { 0 };
            value.is_none()
        });
        let highest: i32 = self.terms.iter().map(|&(_, weight)| weight.max(0)).sum();
        (highest > self.limit).then_some(self)
    }
}
