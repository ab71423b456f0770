//! Any f(S) on demand, remembered once counted.

use super::{Score, ScoreFunction};
use crate::data::Table;
use crate::graph::{Dag, VarSet};
use rustc_hash::FxHashMap;
use std::sync::RwLock;

/// Shared freely between threads.
pub struct Scorer<'a> {
    table: &'a Table,
    function: ScoreFunction,
    known: RwLock<FxHashMap<VarSet, f64>>,
}

impl<'a> Scorer<'a> {
    pub fn new(table: &'a Table, function: ScoreFunction) -> Self {
        Self { table, function, known: RwLock::default() }
    }

    /// f(S).
    pub fn set_score(&self, set: &VarSet) -> f64 {
        if let Some(&v) = self.known.read().unwrap().get(set) {
            return v;
        }
        let mut keys = vec![0u64; self.table.rows()];
        let mut q = 1.0;
        for v in set.iter() {
            let c = &self.table.columns[v];
            q *= c.arity() as f64;
            for (k, &s) in keys.iter_mut().zip(&c.cells) {
                *k = k.wrapping_mul(c.arity() as u64).wrapping_add(s as u64);
            }
        }
        let mut counts: Vec<u32> = if q < 1e5 {
            let mut d = vec![0u32; q as usize];
            for k in keys {
                d[k as usize] += 1;
            }
            d.retain(|&c| c > 0);
            d
        } else {
            keys.sort_unstable();
            keys.chunk_by(|a, b| a == b).map(|c| c.len() as u32).collect()
        };
        counts.sort_unstable();
        use statrs::function::gamma::ln_gamma;
        let a = self.function.ess / q;
        let ll = || counts.iter().map(|&c| c as f64 * (c as f64).ln()).sum::<f64>();
        let value = match self.function.score {
            Score::Bdeu => counts.iter().map(|&c| ln_gamma(a + c as f64) - ln_gamma(a)).sum(),
            Score::Bic => ll() - q * (self.table.rows() as f64).ln() / 2.0,
            Score::Aic => ll() - q,
            Score::Loglik => ll(),
        };
        self.known.write().unwrap().insert(set.clone(), value);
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
}
