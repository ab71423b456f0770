//! Tests of conditional independence. A row counts by its weight.
//!
//! Measurements and mixed data use the degenerate Gaussian model (Andrews, Ramsey and Cooper, 2019),
//! whose likelihood ratio for two measurements also gives their partial correlation.

mod choice;
mod contingency;
mod statistic;
#[cfg(test)]
mod tests;

pub use choice::Test;

use crate::data::{Column, Table};
use crate::graph::VarSet;
use crate::run::Control;
use crate::score::{Score, ScoreFunction, Scorer};
use crate::stats::{Sample, codes};
use itertools::Itertools;
use statistic::{Statistic, fisher_z};

/// The degenerate Gaussian log-likelihood.
const LIKELIHOOD: ScoreFunction =
    ScoreFunction { score: Score::Dg, ess: 1.0, penalty: 0.0, edge_penalty: 0.0 };

pub struct Tester<'a> {
    table: &'a Table,
    test: Test,
    size: f64,
    /// The variables that some experiment sets.
    targets: VarSet,
    /// Only for a table with measurements.
    regressions: Option<Regressions<'a>>,
}

struct Regressions<'a> {
    scorer: Scorer<'a>,
    /// How many columns stand for each variable.
    widths: Vec<u64>,
}

impl<'a> Tester<'a> {
    /// `test` must be resolved.
    pub fn new(table: &'a Table, test: Test, control: &Control) -> Self {
        let sample = Sample::new(table, &VarSet::new());
        let width = |variable| codes(table, &sample, variable).len() as u64;
        let regressions = match table.columns.iter().any(Column::is_measured) {
            true => Some(Regressions {
                scorer: Scorer::within(table, LIKELIHOOD, control),
                widths: (0..table.variables()).map(width).collect(),
            }),
            false => None,
        };
        let regimes = table.design.interventions.iter().flat_map(|found| &found.regimes);
        let targets = regimes.flat_map(VarSet::iter).collect();
        Self { table, test, size: table.size(), targets, regressions }
    }

    /// `None` if the rows are too few to tell.
    pub fn p_value(&self, x: usize, y: usize, given: &VarSet) -> Option<f64> {
        if self.targets.contains(x) || self.targets.contains(y) {
            return self.p_value_where_observed(x, y, given);
        }
        let is_measured = |v: usize| self.table.columns[v].is_measured();
        let any_measured = || given.iter().chain([x, y]).any(is_measured);
        let Some(Regressions { scorer, widths }) =
            self.regressions.as_ref().filter(|_| any_measured())
        else {
            let statistic = contingency::measure(self.table, self.test, (x, y), given);
            return statistic.p_value(self.size, given);
        };
        let degrees = widths[x] * widths[y];
        if degrees == 0 {
            return Some(1.0);
        }
        // A lag has no score of its own, and the test is the same either way round.
        let (x, y) = if self.table.design.unscored.contains(x) { (y, x) } else { (x, y) };
        let value = 2.0 * (scorer.local(x, &given.with(y)) - scorer.local(x, given));
        match self.test {
            _ if !value.is_finite() => None,
            Test::FisherZ => fisher_z(value, self.size, given.len()),
            _ => Statistic { value, degrees }.p_value(self.size, given),
        }
    }

    /// Setting a variable cuts it off from its causes, so only rows that set neither of the two can
    /// speak against their edge. In these, a variable's parents still separate it from every
    /// variable that does not descend from it, whatever else was set.
    fn p_value_where_observed(&self, x: usize, y: usize, given: &VarSet) -> Option<f64> {
        let design = &self.table.design;
        let is_observed = |&row: &usize| !design.was_set(x, row) && !design.was_set(y, row);
        let rows = (0..self.table.rows()).filter(is_observed).collect_vec();
        if rows.is_empty() {
            return None;
        }
        let columns = [x, y].into_iter().chain(given.iter()).map(|v| self.table.columns[v].clone());
        let mut part = Table::new(columns.collect());
        part.design.weights = design.weights.clone();
        let part = part.select_rows(&rows);
        let tester = Tester::new(&part, self.test, &Control::default());
        tester.p_value(0, 1, &(2..part.variables()).collect())
    }
}
