//! How strongly a variable is tied to one parent while the others are held fixed.
//!
//! The family is fitted again in its own form, with and without the parent, on the M rows where it
//! is complete. With log-likelihoods L and L₀, the strength is the root of 1 − exp(−2(L − L₀)/M). For
//! a linear regression that is the size of the partial correlation. For a discrete variable it is
//! first divided by its greatest value, 1 − exp(2L₀/M), as Nagelkerke's R² is.

use super::{Estimator, Family, Model, fit};
use crate::data::{Column, Table};
use crate::network::infer::RowReader;
use crate::network::{Cases, Local, Network, Node, TableBudget};
use crate::run::{Control, Result};
use crate::stats::{Form, Intercepts, Sample};
use itertools::Itertools;
use nalgebra::DMatrix;

/// So slight a prior leaves the maximum likelihood.
const ESTIMATOR: Estimator = Estimator { ess: 1e-9, model: Model::Scored { penalty: 1.0 } };
/// With less than this left to explain, the other parents determine the variable.
const LEAST_UNEXPLAINED: f64 = 1e-6;

impl Network {
    /// From 0 to 1 for each of the variable's parents; NaN where the rows do not tell.
    pub(crate) fn strengths(
        &self,
        child: usize,
        table: &Table,
        control: &Control,
    ) -> Result<Vec<f64>> {
        let node = &self.nodes[child];
        let count = node.parents.len();
        let rows =
            &table.complete_cases(&node.parents.iter().copied().chain([child]).collect_vec());
        let sample = Sample::informing(rows, count);
        if sample.count == 0 || node.is_measured() && !sample.has_rows_for(count + 1) {
            return Ok(vec![f64::NAN; count]);
        } else if rows.columns[count].is_constant() {
            return Ok(vec![0.0; count]);
        }
        let without = |left_out: usize| -> Result<f64> {
            let family = Family::new(rows, count, (0..count).filter(|&v| v != left_out).collect());
            Ok(log_likelihood(&family, node, control)? / sample.size)
        };
        let whole: f64 = without(count)?;
        let strength = |parent| {
            let rest: f64 = without(parent)?;
            let most = if node.is_measured() { 1.0 } else { -(2.0 * rest).exp_m1() };
            let share = -(2.0 * (rest - whole)).exp_m1() / most;
            Ok(if most < LEAST_UNEXPLAINED { 0.0 } else { share.clamp(0.0, 1.0).sqrt() })
        };
        (0..count).map(strength).collect()
    }
}

/// Of a family in the form of `like`, whose parents are its table's first columns.
fn log_likelihood(family: &Family, like: &Node, control: &Control) -> Result<f64> {
    let bare = |column: &Column| {
        Node::new(
            column.name.clone(),
            column.states.clone(),
            Vec::new(),
            Local::Table(DMatrix::zeros(0, 0)),
        )
    };
    let cuts = like.parents.iter().enumerate();
    let cuts = cuts.filter_map(|(at, parent)| Some((at, like.cases.cuts.get(parent)?.clone())));
    let cases = Cases { cuts: cuts.collect(), listed: None };
    let near = Node { form: Some(form(family, like)), cases, ..bare(family.column()) };
    let mut network = Network::new(family.data.columns.iter().map(bare).collect());
    let budget = &mut TableBudget::within(control.memory_limit());
    network.nodes[family.child] = fit(family, ESTIMATOR, Some(&near), budget, control)?;
    let reader = RowReader::new(&network, family.data, false);
    let mut row = vec![0.0; network.nodes.len()];
    let of_row = |(number, weight): (usize, f64)| {
        reader.load(number, &mut row);
        weight * network.log_density(family.child, &row)
    };
    Ok(family.sample.iter().map(of_row).sum())
}

/// A stored network does not name its forms, so they are told from its numbers.
fn form(family: &Family, like: &Node) -> Form {
    let (discrete, measured) = family.parents_by_kind();
    let by_cell = !like.given().is_empty() && !discrete.is_empty();
    match &like.local {
        Local::Table(_) => Form::Table,
        Local::Softmax(_) if measured.is_empty() && (by_cell || discrete.len() < 2) => Form::Table,
        Local::Softmax(_) if by_cell => Form::Softmax(Intercepts::ByCell),
        Local::Softmax(_) => Form::Softmax(Intercepts::Additive),
        Local::Regressions(found) if by_cell => {
            let own = found.equations.iter().positions(|equation| equation.errors.is_some());
            match own.map(|case| found.spreads[case]).all_equal() {
                true => Form::Regression(Intercepts::ByCell),
                false => Form::Separate,
            }
        }
        Local::Regressions(_) => Form::Regression(Intercepts::Additive),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Dag;
    use crate::run::seeded;
    use nalgebra::DVector;
    use rand::Rng;

    /// Of the last column, whose parents are all the others.
    fn strengths(columns: Vec<Column>) -> Vec<f64> {
        let (last, table) = (columns.len() - 1, Table::new(columns));
        let dag = Dag::from_arcs(last + 1, (0..last).map(|parent| (parent, last)));
        let network = Network::fit(&table, &dag, Estimator::default()).unwrap();
        network.strengths(last, &table, &Control::default()).unwrap()
    }

    fn flags(name: &str, cell: impl Fn(u16) -> u16) -> Column {
        Column::discrete(name, vec!["0".into(), "1".into()], (0..200).map(cell).collect())
    }

    #[test]
    fn a_regression_gives_partial_correlations() {
        let random = &mut seeded(1, 0);
        let mut noise = || DVector::from_fn(500, |_, _| random.random::<f64>());
        let x = noise();
        let z = &x + noise();
        let y = &x * 2.0 - &z * 0.5 + noise();
        let centred = DMatrix::from_columns(&[&x, &z, &y].map(|v| v.add_scalar(-v.mean())));
        let precision = centred.tr_mul(&centred).try_inverse().unwrap();
        let columns = [("x", x), ("z", z), ("y", y)];
        let found =
            strengths(columns.map(|(name, v)| Column::measured(name, v.data.into())).into());
        for (at, found) in found.into_iter().enumerate() {
            let partial = precision[(at, 2)] / (precision[(at, at)] * precision[(2, 2)]).sqrt();
            assert!((found - partial.abs()).abs() < 1e-4, "{found} for {partial}");
        }
    }

    #[test]
    fn a_table_gives_1_for_a_function_and_0_for_a_bystander() {
        let rare = |row| u16::from(row < 4);
        let copy = strengths(vec![flags("a", rare), flags("b", |row| row % 2), flags("c", rare)]);
        let (a, b) = (|row| row % 2, |row| row / 2 % 2);
        let either = strengths(vec![flags("a", a), flags("b", b), flags("c", |r| a(r) ^ b(r))]);
        // Four fifths agree, so 1 − exp(−2I) = 0.319903, of at most three quarters.
        let noisy = strengths(vec![flags("a", a), flags("c", |r| a(r) ^ u16::from(r < 40))]);
        let expected = [1.0, 0.0, 1.0, 1.0, 0.653093];
        for (found, expected) in [copy, either, noisy].concat().into_iter().zip_eq(expected) {
            assert!((found - expected).abs() < 1e-4, "{found} for {expected}");
        }
    }
}
