//! Parameters from data. Rows count by their weights, and a row in which a variable was set says
//! nothing about that variable.
//!
//! A table is the posterior mean under the BDeu prior: P(k | j) = (N_jk + α / (q·r)) / (N_j + α / q),
//! for r states and q parent configurations. No probability is 0, and a configuration that never
//! occurs gets the uniform row.

mod estimator;
mod family;
mod regression;
mod softmax;
#[cfg(test)]
mod tests;

pub use estimator::Estimator;

use super::infer::ColumnReader;
use super::{Local, Network, Node, TableBudget};
use crate::data::Table;
use crate::graph::Dag;
use crate::run::{Control, Result};
use crate::stats::{Cells, Sample};
use family::Family;
use itertools::Itertools;

impl Network {
    /// For a table without unknowns. Iterative fits start from the network `near`, of the same DAG.
    pub(super) fn estimate(
        data: &Table,
        dag: &Dag,
        estimator: Estimator,
        near: Option<&Self>,
        control: &Control,
    ) -> Result<Self> {
        let mut budget = TableBudget::within(control.memory_limit());
        let mut nodes = Vec::new();
        for (column, (child, parents)) in data.columns.iter().zip(dag.families()) {
            control.check("fitting")?;
            let sample = Sample::informing(data, child);
            let family = Family { data, child, parents: parents.iter().collect_vec(), sample };
            let local = if column.is_measured() {
                Local::Regressions(regression::fit(&family, estimator.indicators, &mut budget)?)
            } else if parents.iter().any(|parent| data.columns[parent].is_measured()) {
                let near = near.map(|network| &network.nodes[child].local);
                Local::Softmax(softmax::fit(&family, estimator.ess, near, control)?)
            } else {
                probability_table(&family, estimator.ess, &mut budget)?
            };
            nodes.push(Node::new(
                column.name.clone(),
                column.states.clone(),
                family.parents,
                local,
            ));
        }
        Ok(Self { schema: data.schema.clone(), ..Self::new(nodes) })
    }
}

/// The weight of the rows behind each row of a variable's table, or each of its regressions. A row
/// with an unknown among those parents is not counted.
pub fn rows_behind(data: &Table, network: &Network, child: usize) -> Vec<f64> {
    let given = network.nodes[child].given();
    let reader = |&parent: &usize| {
        let (node, column) = (&network.nodes[parent], &data.columns[parent]);
        (ColumnReader::new(node, column, data.design.fills_gaps), node.states.len())
    };
    let readers = given.iter().map(reader).collect_vec();
    let mut weights = vec![0.0; readers.iter().map(|(_, arity)| arity).product()];
    for (row, weight) in Sample::informing(data, child).iter() {
        let place = readers.iter().try_fold(0, |place, (reader, arity)| {
            let cell = reader.cell(row);
            (!cell.is_nan()).then(|| place * arity + cell as usize)
        });
        place.into_iter().for_each(|place| weights[place] += weight);
    }
    weights
}

fn probability_table(family: &Family, ess: f64, budget: &mut TableBudget) -> Result<Local> {
    let column = family.column();
    let mut table = budget.table(&column.name, column.arity(), family.arities(&family.parents))?;
    let cells = Cells::declared(family.data, family.parents.iter().copied().chain([family.child]));
    for (cell, weight) in family.sample.weigh(cells).into_iter().enumerate() {
        table[(cell / column.arity(), cell % column.arity())] = weight;
    }
    table.add_scalar_mut(ess / table.len() as f64);
    for mut row in table.row_iter_mut() {
        row /= row.sum();
    }
    Ok(Local::Table(table))
}
