//! The columns of numbers that stand for each variable.

use super::cells::Cells;
use super::factor::Factor;
use super::sample::Sample;
use super::scatter::{Code, Scatter, Source};
use crate::data::{State, Table};
use crate::graph::VarSet;
use crate::run::Control;
use itertools::Itertools;
use std::ops::Range;

/// Why a model cannot be fitted to a set of variables.
#[derive(Debug, Clone, PartialEq)]
pub enum Flaw {
    /// The table, or a configuration of the discrete members, has no more rows than parameters.
    TooFewRows,
    /// The likelihood has no maximum, because these variables determine one of them.
    Unbounded(VarSet),
}

/// Which columns of a scatter matrix stand for each variable.
pub struct Coding<'a> {
    pub source: Source<'a>,
    /// Each variable's first column, and then the number of columns.
    starts: Vec<usize>,
}

impl<'a> Coding<'a> {
    pub fn new(
        table: &'a Table,
        codes_of: impl Fn(usize) -> Vec<Code>,
        ridge: f64,
        control: &Control,
    ) -> Self {
        let (mut codes, mut starts) = (Vec::new(), vec![0]);
        for variable in 0..table.variables() {
            codes.extend(codes_of(variable));
            starts.push(codes.len());
        }
        Self { source: Source { table, codes, ridge, control: control.clone() }, starts }
    }

    #[inline]
    pub fn columns(&self, variable: usize) -> Range<usize> {
        self.starts[variable]..self.starts[variable + 1]
    }

    pub fn variables(&self, columns: &VarSet) -> VarSet {
        columns.iter().map(|column| self.source.codes[column].variable).collect()
    }

    /// Factors the columns of a set.
    pub fn factor(&self, scatter: &Scatter, set: &VarSet) -> Result<Factor, Flaw> {
        let columns = || set.iter().flat_map(|variable| self.columns(variable));
        if !scatter.has_rows_for(columns().count()) {
            return Err(Flaw::TooFewRows);
        }
        let mut factor = Factor::default();
        match columns().find(|&column| !factor.push(scatter, column)) {
            Some(column) => Err(Flaw::Unbounded(self.variables(&factor.relation(column)))),
            None => Ok(factor),
        }
    }
}

/// A measurement that varies, or the states seen but for the commonest.
pub fn codes(table: &Table, sample: &Sample, variable: usize) -> Vec<Code> {
    let column = &table.columns[variable];
    if let Some(values) = &column.values {
        let varies = !sample.iter().map(|(row, _)| values[row]).all_equal();
        return Vec::from_iter(varies.then_some(Code { variable, state: None }));
    }
    let counts = sample.within(Cells::declared(table, [variable])).tally();
    let commonest = counts.iter().position_max();
    let coded = (0..counts.len()).filter(|&state| counts[state] > 0 && Some(state) != commonest);
    coded.map(|state| Code { variable, state: Some(state as State) }).collect()
}
