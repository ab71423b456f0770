use super::*;
use crate::data::{Column, Design, Interventions, WeightKind, Weights};
use crate::graph::VarSet;
use crate::network::testing::{Kinds, random_mixed};
use crate::run::ErrorKind;
use crate::run::seeded;
use nalgebra::DMatrix;

fn column(name: &str, states: usize, cells: &[u16]) -> Column {
    let states = (0..states).map(|state| format!("{name}{state}")).collect();
    Column::discrete(name, states, cells.to_vec())
}

#[test]
fn gives_the_posterior_mean() {
    let data = Table::new(vec![column("a", 2, &[0, 0, 0]), column("b", 2, &[0, 0, 1])]);
    let network =
        Network::fit(&data, &Dag::from_arcs(2, [(0, 1)]), Estimator::with_ess(4.0)).unwrap();
    assert_eq!(network.nodes[0].table(), &DMatrix::from_row_slice(1, 2, &[5.0 / 7.0, 2.0 / 7.0]));
    assert_eq!(network.nodes[1].table(), &DMatrix::from_row_slice(2, 2, &[0.6, 0.4, 0.5, 0.5]));
}

#[test]
fn the_last_parent_varies_fastest() {
    let data = Table::new(vec![column("a", 2, &[1]), column("b", 3, &[0]), column("c", 2, &[1])]);
    let network =
        Network::fit(&data, &Dag::from_arcs(3, [(0, 2), (1, 2)]), Estimator::default()).unwrap();
    assert_eq!(network.configuration(2, 3), ["a1", "b0"]);
    assert!(network.nodes[2].table()[(3, 1)] > 0.9);
}

#[test]
fn refuses_a_table_too_large_to_hold() {
    let data = Table::new((0..70).map(|v| column(&format!("v{v}"), 2, &[0])).collect());
    let error =
        Network::fit(&data, &Dag::from_arcs(70, (0..69).map(|v| (v, 69))), Estimator::default());
    let error = error.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("`v69`"));
}

fn numbers(network: &Network) -> Vec<f64> {
    fn collect(value: &serde_json::Value) -> Vec<f64> {
        match value {
            serde_json::Value::Array(items) => items.iter().flat_map(collect).collect(),
            serde_json::Value::Object(fields) => fields.values().flat_map(collect).collect(),
            other => other.as_f64().into_iter().collect(),
        }
    }
    collect(&serde_json::json!(network))
}

fn estimator(kinds: Kinds) -> Estimator {
    Estimator { ess: 1.0, indicators: kinds == Kinds::Degenerate }
}

#[test]
fn a_regression_is_the_one_worked_out_by_hand_even_far_from_zero() {
    for offset in [0.0, 1e9] {
        let x = Column::measured("x", [0.0, 1.0, 2.0, 3.0].map(|x| x + offset).into());
        let data = Table::new(vec![x, Column::measured("y", vec![1.0, 3.0, 2.0, 6.0])]);
        let network = Network::fit(&data, &Dag::from_arcs(2, [(0, 1)]), Estimator::default());
        let expected =
            [1.5 + offset, (5.0f64 / 3.0).sqrt(), 0.9 - 1.4 * offset, 1.4, 2.1f64.sqrt()];
        for (found, expected) in numbers(&network.unwrap()).into_iter().zip_eq(expected) {
            assert!((found / expected - 1.0).abs() < 1e-12, "{found} is not {expected}");
        }
    }
}

#[test]
fn a_large_sample_gives_back_the_distribution_and_its_json_the_network() {
    for (seed, kinds) in (0..6).zip([Kinds::Conditional, Kinds::Degenerate].repeat(3)) {
        let random = &mut seeded(seed, 0);
        let truth = random_mixed(random, 5, kinds);
        let sample = truth.sample(3000, random).unwrap();
        let fitted = Network::fit(&sample, &truth.dag(), estimator(kinds)).unwrap();
        let mut row = [0.0; 5];
        let mut divergence = 0.0;
        for variable in truth.order().repeat(1000) {
            row[variable] = truth.draw(variable, &row, rand::Rng::random(random));
            divergence +=
                (truth.log_density(variable, &row) - fitted.log_density(variable, &row)) / 1e3;
        }
        assert!(divergence.abs() < 0.04, "seed {seed}: {divergence}");
        assert_eq!(serde_json::from_value::<Network>(serde_json::json!(fitted)).unwrap(), fitted);
    }
}

#[test]
fn counts_are_repeated_rows_and_a_set_variable_ignores_its_rows() {
    for (seed, kinds) in (0..6).zip([Kinds::Conditional, Kinds::Degenerate].repeat(3)) {
        let truth = random_mixed(&mut seeded(seed, 0), 5, kinds);
        let fit = |data: &Table| Network::fit(data, &truth.dag(), estimator(kinds)).unwrap();
        let mut data = truth.sample(300, &mut seeded(seed, 1)).unwrap();
        let repeated = data.select_rows(&(0..300).flat_map(|row| vec![row; row % 3]).collect_vec());
        let early = data.select_rows(&(0..200).collect_vec());
        let plain = fit(&data);

        let of_row = (0..300).map(|row| f64::from(row % 3)).collect();
        data.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
        let pairs = numbers(&fit(&data)).into_iter().zip_eq(numbers(&fit(&repeated)));
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-6), "seed {seed}");

        let (regimes, of_row) =
            (vec![VarSet::new(), VarSet::single(2)], (0..300).map(|row| row / 200).collect());
        data.design =
            Design { interventions: Some(Interventions { regimes, of_row }), ..Design::default() };
        assert_eq!(
            (&fit(&data).nodes[2], &fit(&data).nodes[3]),
            (&fit(&early).nodes[2], &plain.nodes[3])
        );
    }
}

#[test]
fn separation_twins_and_unseen_states_leave_every_number_finite() {
    let x = |name| Column::measured(name, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let y = Column::measured("y", vec![1.0, 3.0, 2.0, 6.0, 4.0, 9.0]);
    let data = Table::new(vec![x("x"), x("twin"), column("g", 3, &[1, 1, 1, 2, 2, 2]), y]);
    let dag = Dag::from_arcs(4, [(0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]);
    let network = Network::fit(&data, &dag, Estimator::default()).unwrap();
    assert_eq!(serde_json::from_value::<Network>(serde_json::json!(network)).unwrap(), network);
    assert!(network.log_density(2, &[1.0, 1.0, 1.0, 0.0]).exp() > 0.99);
    assert!((-20.0..0.0).contains(&network.log_density(3, &[3.0, 3.0, 0.0, 3.0])));
}
