//! Any f(S) on demand, remembered once counted.

use super::ScoreFunction;
use super::terms::Terms;
use crate::data::{Counter, Table};
use crate::graph::{Dag, VarSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::{PoisonError, RwLock};

/// About 150 MB. Past it the memory starts afresh.
const MOST_REMEMBERED: usize = 3_000_000;

/// Shared freely between threads.
pub struct Scorer<'a> {
    table: &'a Table,
    pub(super) terms: Terms,
    known: RwLock<FxHashMap<VarSet, f64>>,
}

/// f(S), and how many cells of S hold a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SetScore {
    pub value: f64,
    pub filled: u32,
}

impl<'a> Scorer<'a> {
    pub fn new(table: &'a Table, function: ScoreFunction) -> Self {
        Self { table, terms: Terms::new(function, table.rows()), known: RwLock::default() }
    }

    /// f(S).
    pub fn set_score(&self, set: &VarSet) -> f64 {
        if let Some(&value) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(set) {
            return value;
        }
        let value = self.count(set).value;
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MOST_REMEMBERED {
            known.clear();
        }
        known.insert(set.clone(), value);
        value
    }

    /// local(child | parents).
    pub fn local(&self, child: usize, parents: &VarSet) -> f64 {
        self.set_score(&parents.with(child)) - self.set_score(parents)
    }

    /// The score of a whole DAG.
    pub fn total(&self, dag: &Dag) -> f64 {
        dag.families().map(|(child, parents)| self.local(child, parents)).sum()
    }

    pub(super) fn count(&self, set: &VarSet) -> SetScore {
        // Past 2^53 the product depends on its order, which is the same here as in a sweep.
        let arities = set.iter().map(|v| self.table.columns[v].arity()).sorted_unstable().rev();
        let q = arities.map(|arity| arity as f64).product();
        let counts = Counter::new(self.table).counts(set.iter());
        let terms = self.terms.for_cells(q);
        let sum = counts.iter().map(|&count| terms.get(count)).sum();
        let filled = counts.len() as u32;
        SetScore { value: self.terms.finisher(q)(sum, filled), filled }
    }
}
