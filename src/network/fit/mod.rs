//! Parameters from data. Rows count by their weights, and a row in which a variable was set says
//! nothing about that variable.

mod derived;
mod errors;
mod estimator;
mod family;
mod regression;
mod softmax;
mod strength;
mod table;
#[cfg(test)]
mod tests;

pub use estimator::{Estimator, Model};

use super::infer::ColumnReader;
use super::{Network, Node, TableBudget};
use crate::data::Table;
use crate::graph::Dag;
use crate::run::{Control, Result};
use crate::stats::{Form, Intercepts, Sample};
use family::Family;
use itertools::Itertools;
use std::cell::LazyCell;

impl Network {
    /// For a table without unknowns. Each variable keeps the form and the cuts that it has in the
    /// network `near`, of the same DAG, so that the steps of EM climb one likelihood.
    pub(super) fn estimate(
        data: &Table,
        dag: &Dag,
        estimator: Estimator,
        near: Option<&Self>,
        control: &Control,
    ) -> Result<Self> {
        let mut budget = TableBudget::within(control.memory_limit());
        let mut nodes = Vec::new();
        for (child, parents) in dag.families() {
            control.check("fitting")?;
            let family = Family::new(data, child, parents.iter().collect());
            let near = near.map(|network| &network.nodes[child]);
            nodes.push(fit(&family, estimator, near, &mut budget, control)?);
        }
        Ok(Self { schema: data.schema.clone(), ..Self::new(nodes) })
    }
}

fn fit(
    family: &Family,
    estimator: Estimator,
    near: Option<&Node>,
    budget: &mut TableBudget,
    control: &Control,
) -> Result<Node> {
    let forms = LazyCell::new(|| family.forms(estimator, control));
    let chosen = match estimator.model {
        Model::Conditional | Model::Indicators => None,
        Model::Scored { .. } => near.and_then(|near| near.form).or_else(|| {
            forms.best(family.child, &family.parents.iter().copied().collect()).map(|best| best.0)
        }),
    };
    let measured = family.parents_by_kind().1;
    let plain = match family.column().is_measured() {
        true if estimator.model == Model::Conditional => Form::Separate,
        true => Form::Regression(Intercepts::Additive),
        false if measured.is_empty() => Form::Table,
        false => Form::Softmax(Intercepts::Additive),
    };
    let (local, cases) = match chosen.unwrap_or(plain) {
        Form::Regression(Intercepts::Additive) => regression::additive(family, budget),
        Form::Regression(Intercepts::ByCell) => regression::by_cell(family, &forms, budget),
        Form::Separate => regression::separate(family, budget),
        Form::Softmax(intercepts) => softmax::fit(family, &forms, intercepts, budget, control),
        Form::Table => {
            let cuts = |&parent: &usize| {
                let kept = near.and_then(|near| near.cases.cuts.get(&parent).cloned());
                (parent, kept.unwrap_or_else(|| forms.cuts(parent).to_vec()))
            };
            table::fit(family, measured.iter().map(cuts).collect(), estimator.ess, budget)
        }
    }?;
    Ok(Node { form: chosen, ..family.node(local, cases) })
}

/// The weight of the rows behind each of a variable's cases. A row with an unknown among the parents
/// that choose the case is not counted.
pub fn rows_behind(data: &Table, network: &Network, child: usize) -> Vec<f64> {
    let reader = |&parent: &usize| {
        let (node, column) = (&network.nodes[parent], &data.columns[parent]);
        (parent, ColumnReader::new(node, column, data.design.fills_gaps))
    };
    let readers = network.nodes[child].given().iter().map(reader).collect_vec();
    let (mut weights, mut row) =
        (vec![0.0; network.case_count(child)], vec![0.0; data.variables()]);
    for (number, weight) in Sample::informing(data, child).iter() {
        readers.iter().for_each(|(parent, reader)| row[*parent] = reader.cell(number));
        if !readers.iter().any(|(parent, _)| row[*parent].is_nan()) {
            weights[network.case(child, &row)] += weight;
        }
    }
    weights
}
