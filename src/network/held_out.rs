//! The likelihood of new rows under the parameters that a training table gives.

use super::{Effort, Estimator, Inference, Model, Network};
use crate::data::{Column, Table};
use crate::graph::Dag;
use crate::run::{Control, Result};
use rustc_hash::FxHashMap;

/// ln P of each row of `test`, before its weight. Gaps that are unknowns are summed out, and a set
/// variable is given and not predicted. The two tables have the same variables and states.
pub fn held_out_log_likelihoods(
    training: &Table,
    test: &Table,
    dag: &Dag,
    estimator: impl Into<Estimator>,
    seed: u64,
    control: &Control,
) -> Result<Vec<f64>> {
    let has_unknowns = training.design.fills_gaps || test.design.fills_gaps;
    let estimator = estimator.into();
    let has_tables_only = !matches!(estimator.model, Model::Scored { .. })
        && !training.columns.iter().any(Column::is_measured);
    if has_unknowns || !has_tables_only {
        let network = Network::fit_without_errors(training, dag, estimator, seed, control)?;
        return network.log_likelihoods(test, seed, control);
    }
    by_counting(training, test, dag, estimator.ess, control)
}

impl Network {
    /// The same for a network that is fitted already.
    pub(crate) fn log_likelihoods(
        &self,
        table: &Table,
        seed: u64,
        control: &Control,
    ) -> Result<Vec<f64>> {
        Inference { network: self, table, effort: Effort::ANSWER, seed, control }.log_likelihoods()
    }
}

/// Only the configurations that occur are counted, so no family is too large.
fn by_counting(
    training: &Table,
    test: &Table,
    dag: &Dag,
    ess: f64,
    control: &Control,
) -> Result<Vec<f64>> {
    let (seen, rows) = (training.rows(), training.rows() + test.rows());
    // Splits groups of rows, those of `training` first, by one more variable.
    let split = |groups: Vec<usize>, variable: usize| -> Vec<usize> {
        let cells = training.columns[variable].cells.iter().chain(&test.columns[variable].cells);
        let mut numbers = FxHashMap::default();
        let number = |key| {
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        };
        groups.into_iter().zip(cells).map(number).collect()
    };
    let arity = |variable: usize| training.columns[variable].arity() as f64;
    let mut logs = vec![0.0; test.rows()];
    for (child, parents) in dag.families().filter(|(v, _)| !training.design.unscored.contains(*v)) {
        control.check("fitting")?;
        let mut add = |groups: &[usize], prior: f64, sign: f64| {
            let mut counts = vec![prior; rows];
            for row in (0..seen).filter(|&row| !training.design.was_set(child, row)) {
                counts[groups[row]] += training.design.weight(row);
            }
            for row in (0..test.rows()).filter(|&row| !test.design.was_set(child, row)) {
                logs[row] += sign * counts[groups[seen + row]].ln();
            }
        };
        let prior = ess / parents.iter().map(arity).product::<f64>();
        let configurations = parents.iter().fold(vec![0; rows], split);
        add(&configurations, prior, -1.0);
        add(&split(configurations, child), prior / arity(child), 1.0);
    }
    Ok(logs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Interventions, Weights};
    use crate::graph::VarSet;
    use crate::run::seeded;
    use crate::testing::{random_dag, random_table};
    use itertools::Itertools;

    #[test]
    fn counting_agrees_with_the_fitted_tables_under_weights_and_interventions() {
        let (estimator, control) = (Estimator::with_ess(2.5), &Control::default());
        for seed in 0..20 {
            let random = &mut seeded(seed, 0);
            let (mut data, dag) = (random_table(random, 6, 60), random_dag(random, 6, 3));
            data.design.weights = Some(Weights::survey((1..=60).map(f64::from).collect()));
            let regimes = vec![VarSet::new(), VarSet::single(1), VarSet::from_iter([1, 4])];
            let of_row = (0..60).map(|row| row % 3).collect();
            data.design.interventions = Some(Interventions { regimes, of_row });
            let [training, test] =
                [0..40, 40..60].map(|rows| data.select_rows(&rows.collect_vec()));
            let counted = held_out_log_likelihoods(&training, &test, &dag, estimator, 0, control);
            let fitted = Network::fit(&training, &dag, estimator)
                .unwrap()
                .log_likelihoods(&test, 0, control);
            let mut pairs = counted.unwrap().into_iter().zip_eq(fitted.unwrap());
            assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-9), "seed {seed}");
        }
    }
}
