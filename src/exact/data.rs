//! The rows behind a problem. They suggest cuts, and no bound relies on them.

use super::log_det::Correlations;
use crate::data::{Column, Table};
use crate::graph::VarSet;
use crate::run::Control;
use crate::stats::{Code, Moments, Sample, Source};
use itertools::Itertools;

/// Correlations only start a search, and so are taken from about this many rows at most.
const MOST_ROWS: usize = 2000;

#[derive(Clone)]
pub struct Data<'a> {
    table: &'a Table,
    /// By variable of the problem: its column.
    columns: Vec<usize>,
}

impl<'a> Data<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, columns: (0..table.variables()).collect() }
    }

    pub fn of(&self, members: &[usize]) -> Self {
        Self { table: self.table, columns: members.iter().map(|&v| self.columns[v]).collect() }
    }

    /// By variable of the problem.
    pub fn columns(&self) -> impl Iterator<Item = &'a Column> + Clone {
        self.columns.iter().map(|&column| &self.table.columns[column])
    }

    /// With the indicator of its commonest state for a discrete column. `None` if the run is stopped.
    pub fn correlations(&self, work: &mut u64, control: &Control) -> Option<Correlations> {
        let all = Sample::new(self.table, &VarSet::new());
        let sample = Sample::of(all.iter().step_by(all.count.div_ceil(MOST_ROWS).max(1)));
        let code = |(&variable, column): (&usize, &Column)| {
            let commonest = || {
                let counts = sample.iter().map(|(row, _)| column.cells[row]).counts();
                counts.into_iter().max_by_key(|&(state, count)| (count, state)).map(|most| most.0)
            };
            Code { variable, state: (!column.is_measured()).then(commonest).flatten() }
        };
        let codes = self.columns.iter().zip(self.columns()).map(code).collect();
        let source = Source { table: self.table, codes, ridge: 0.0, control: control.silent() };
        let order = self.columns.len();
        *work += (sample.count * order * (order + 80) / 8) as u64;
        let moments = Moments::new(&source, sample, usize::MAX);
        let mut cells = moments.scatter(&source).matrix()?.to_vec();
        (0..order).for_each(|v| cells[v * (order + 1)] = 1.0);
        Some(Correlations::new(order, cells))
    }

    /// A table of the problem's variables alone.
    pub fn to_table(&self) -> Table {
        let design = self.table.design.clone().over(&self.columns);
        Table { design, ..Table::new(self.columns().cloned().collect()) }
    }
}
