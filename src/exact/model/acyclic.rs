//! Rows that make a model complete without a cut loop: o_j ≥ o_i + 1 − n·(1 − a(i→j)).
//!
//! Positions that rise along every arc exist exactly when there is no cycle. The relaxation gains
//! almost nothing from them, so a file should carry the root's cuts as well.

use super::{Formulation, Meaning, Model, Row};
use crate::imset::Inequality;
use crate::run::{Control, Result};
use itertools::Itertools;

impl Model {
    /// Makes every solution a DAG whose arcs are the arrows.
    pub fn forbid_cycles(&mut self, control: &Control) -> Result<()> {
        if self.formulation == Formulation::Pure {
            let pairs = self.set_columns().filter_map(|(set, _)| set.iter().collect_tuple());
            for (a, b) in pairs.collect_vec() {
                let row = self.inequality_row(&Inequality::c1(a, b));
                self.add_row(Row::equation("direct", row.terms, row.limit), control)?;
            }
        }
        let n = self.variables() as f64;
        let positions = (0..self.variables()).map(|v| self.add_column(Meaning::Position(v), 0.0));
        let positions = positions.collect_vec();
        for ((from, to), columns) in self.arc_columns() {
            let ends = [(positions[from], 1.0), (positions[to], -1.0)];
            let terms = columns.into_iter().map(|column| (column, n)).chain(ends);
            self.add_row(Row::at_most("order", terms, n - 1.0), control)?;
        }
        if self.rows.is_empty() {
            // GLPK cannot read a file without rows.
            self.add_row(Row::at_most("order", [(positions[0], 1.0)], n - 1.0), control)?;
        }
        Ok(())
    }
}
