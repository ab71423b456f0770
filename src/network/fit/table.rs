//! A table is the posterior mean under the BDeu prior: P(k | j) = (N_jk + α / (q·r)) / (N_j + α / q),
//! for r states and q parent configurations. No probability is 0, and a configuration that never
//! occurs gets the uniform row.

use super::family::{Family, Partition};
use crate::network::{Cases, Local, TableBudget};
use crate::run::Result;
use nalgebra::DMatrix;
use std::collections::BTreeMap;

/// Each measured parent needs its `cuts`.
pub fn fit(
    family: &Family,
    cuts: BTreeMap<usize, Vec<f64>>,
    ess: f64,
    budget: &mut TableBudget,
) -> Result<(Local, Cases)> {
    let (column, states) = (family.column(), family.column().arity());
    let Partition { cases, cells, configurations } =
        family.partition(&family.parents, cuts, states, budget)?;
    let mut table = DMatrix::zeros(cells.range, states);
    for (row, weight) in family.sample.iter() {
        table[(cells.of_row[row] as usize, column.cells[row].into())] += weight;
    }
    table.add_scalar_mut((ess / (configurations * states as f64)).max(f64::MIN_POSITIVE));
    for mut row in table.row_iter_mut() {
        row /= row.sum();
    }
    Ok((Local::Table(table), cases))
}
