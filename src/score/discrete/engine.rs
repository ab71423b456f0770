//! The terms of one sample, summed for one set at a time.

use super::terms::{CellTerms, Tally, Terms};
use crate::data::Table;
use crate::graph::VarSet;
use crate::stats::{Cells, Sample};
use itertools::Itertools;

pub struct Discrete<'a> {
    pub table: &'a Table,
    pub terms: Terms,
    /// One for each of the table's rows; `None` if all are 1.
    pub tallies: Option<Vec<Tally>>,
}

impl<'a> Discrete<'a> {
    pub fn new(table: &'a Table, ess: Option<f64>, price: f64, sample: &Sample) -> Self {
        let terms = Terms::new(ess, price, sample);
        let is_plain = sample.rows.is_none() && sample.weights.is_none();
        Self { table, tallies: (!is_plain).then(|| terms.tallies(sample, table.rows())), terms }
    }

    /// The number of cells. Past 2^53 a product depends on its order, which is by falling arity.
    pub fn cells(&self, set: &VarSet) -> f64 {
        let arities = set.iter().map(|v| self.table.columns[v].arity()).sorted_unstable().rev();
        arities.map(|arity| arity as f64).product()
    }

    /// The sum of a set's terms and its filled cells, by a pass over the rows.
    pub fn sum(&self, set: &VarSet, terms: &CellTerms) -> (i64, u32) {
        let cells = Cells::of(self.table, set.iter());
        let add = |sums, tally| terms.add(sums, tally);
        match &self.tallies {
            None => cells.tally().into_iter().map(Tally::from).fold((0, 0), add),
            Some(tallies) => cells.weigh(tallies).into_iter().fold((0, 0), add),
        }
    }
}
