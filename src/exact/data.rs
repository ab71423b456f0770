//! The rows behind a problem. They suggest cuts, and no bound relies on them.

use crate::data::{Column, Table};
use itertools::Itertools;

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

    /// A table of the problem's variables alone.
    pub fn to_table(&self) -> Table {
        let mut design = self.table.design.clone();
        for set in design.interventions.iter_mut().flat_map(|found| &mut found.regimes) {
            *set = self.columns.iter().positions(|&column| set.contains(column)).collect();
        }
        let design = self.table.design.clone().over(&self.columns);
        Table { design, ..Table::new(self.columns().cloned().collect()) }
    }
}
