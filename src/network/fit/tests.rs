use super::*;
use crate::data::{Column, Design, Interventions, WeightKind, Weights};
use crate::graph::VarSet;
use crate::network::node::normal;
use crate::network::testing::{Kinds, random_mixed, with_gaps};
use crate::network::{Belief, Effort, Inference, Local};
use crate::run::ErrorKind;
use crate::run::seeded;
use nalgebra::DMatrix;

/// A child as a function of three parents.
type Law = fn([f64; 3]) -> f64;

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
fn a_table_too_large_to_hold_lists_its_cases_and_cannot_be_tabulated() {
    let data = Table::new((0..70).map(|v| column(&format!("v{v}"), 2, &[0])).collect());
    let dag = Dag::from_arcs(70, (0..69).map(|v| (v, 69)));
    let network = Network::fit(&data, &dag, Estimator::default()).unwrap();
    assert_eq!(network.nodes[69].table().nrows(), 2);
    let chance =
        |cell: f64| network.log_density(69, &[[cell; 69].as_slice(), &[0.0]].concat()).exp();
    assert_eq!([chance(0.0), chance(1.0)], [1.0, 0.5]);
    assert_eq!(serde_json::from_value::<Network>(serde_json::json!(network)).unwrap(), network);
    let error = network.tabulated().unwrap_err();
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
    let model = if kinds == Kinds::Degenerate { Model::Indicators } else { Model::Conditional };
    Estimator { ess: 1.0, model }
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

const MIXED: Estimator = Estimator { ess: 1.0, model: Model::Scored { penalty: 1.0 } };
const ROWS: usize = 1200;

/// Two groups `a` and `b`, of which both last states never meet, a measurement `x`, and a last
/// variable that `child` makes from those and a uniform number. It has two states unless `is_measured`.
fn study(is_measured: bool, child: impl Fn([f64; 3], f64) -> f64) -> (Table, Vec<[f64; 4]>) {
    let random = &mut seeded(5, 0);
    let mut row = |number: usize| {
        let [a, b] = [number % 8 / 3, number % 8 % 3].map(|state| state as f64);
        let x = 10.0 + normal(rand::Rng::random(random));
        [a, b, x, child([a, b, x - 10.0], rand::Rng::random(random))]
    };
    let rows = (0..ROWS).map(&mut row).collect_vec();
    let numbers = |v: usize| rows.iter().map(|row| row[v]).collect_vec();
    let states =
        |name, count, v| column(name, count, &numbers(v).iter().map(|&x| x as u16).collect_vec());
    let last = if is_measured { Column::measured("y", numbers(3)) } else { states("y", 2, 3) };
    (
        Table::new(vec![
            states("a", 3, 0),
            states("b", 3, 1),
            Column::measured("x", numbers(2)),
            last,
        ]),
        rows,
    )
}

/// Also checks that the JSON and the tabulated network give the same distribution.
fn scored(data: &Table, rows: &[[f64; 4]], parents: &[usize], form: Form) -> Network {
    let dag = Dag::from_arcs(4, parents.iter().map(|&parent| (parent, 3)));
    let network = Network::fit(data, &dag, MIXED).unwrap();
    assert_eq!(network.nodes[3].form, Some(form));
    let stored: Network = serde_json::from_value(serde_json::json!(network)).unwrap();
    for other in [stored, network.tabulated().unwrap()] {
        let error =
            |row: &[f64; 4]| (other.log_density(3, row) - network.log_density(3, row)).abs();
        assert!(rows.iter().chain([&[2.0, 2.0, 10.0, 1.0]]).all(|row| error(row) < 1e-9));
    }
    network
}

fn mean_of_last(network: &Network, row: &[f64]) -> f64 {
    network.draw(3, row, 0.5)
}

#[test]
fn a_scored_regression_solves_the_normal_equations_of_its_form() {
    type Columns = fn(&[f64; 4]) -> Vec<f64>;
    fn cells(row: &[f64; 4]) -> impl Iterator<Item = f64> + Clone {
        (0..8).map(|cell| f64::from(row[0] * 3.0 + row[1] == f64::from(cell)))
    }
    let cases: [(Form, Law, Columns); 3] = [
        (
            Form::Regression(Intercepts::Additive),
            |[a, b, x]| a - b * b + x,
            |row| {
                let indicators =
                    (0..2).flat_map(|v| [1.0, 2.0].map(|state| f64::from(row[v] == state)));
                indicators.chain([1.0, row[2]]).collect()
            },
        ),
        (
            Form::Regression(Intercepts::ByCell),
            |[a, b, x]| 3.0 * f64::from(a == b) + x,
            |row| cells(row).chain([row[2]]).collect(),
        ),
        (
            Form::Separate,
            |[a, b, x]| (a - b) * x,
            |row| cells(row).flat_map(|c| [c, c * row[2]]).collect(),
        ),
    ];
    for (form, mean, columns) in cases {
        let (data, rows) = study(true, |cells, uniform| mean(cells) + normal(uniform));
        let network = scored(&data, &rows, &[0, 1, 2], form);
        let width = columns(&rows[0]).len();
        let design = DMatrix::from_row_iterator(ROWS, width, rows.iter().flat_map(columns));
        let y = DMatrix::from_iterator(ROWS, 1, rows.iter().map(|row| row[3]));
        let expected = &design * design.clone().svd(true, true).solve(&y, 1e-9).unwrap();
        let pairs = rows.iter().zip(expected.iter());
        assert!(
            pairs.into_iter().all(|(row, mean)| (mean_of_last(&network, row) - mean).abs() < 1e-8)
        );
        let Local::Regressions(found) = &network.nodes[3].local else { panic!() };
        if form != Form::Separate {
            let spread = (y - expected).norm() / ((ROWS - width) as f64).sqrt();
            assert!((found.spreads[0] - spread).abs() < 1e-8, "{form:?}");
        }
        if !found.given.is_empty() {
            // The cell that was never seen has the regression on `x` alone.
            let alone = Network::fit(&data, &Dag::from_arcs(4, [(2, 3)]), MIXED).unwrap();
            let unseen = [2.0, 2.0, 11.0, 0.5];
            assert!((network.log_density(3, &unseen) - alone.log_density(3, &unseen)).abs() < 1e-9);
        }
    }
}

#[test]
fn a_scored_softmax_is_where_its_penalised_likelihood_is_level() {
    let coin = |logit: f64, uniform: f64| f64::from(uniform < 1.0 / (1.0 + (-logit).exp()));
    let cases: [(Intercepts, Law); 2] = [
        (Intercepts::Additive, |[a, b, x]| a - b + x),
        (Intercepts::ByCell, |[a, b, x]| 3.0 * f64::from(a == b) - 1.0 + x),
    ];
    for (intercepts, logit) in cases {
        let (data, rows) = study(false, |cells, uniform| coin(logit(cells), uniform));
        let network = scored(&data, &rows, &[0, 1, 2], Form::Softmax(intercepts));
        let chance = |row: &[f64; 4]| network.log_density(3, &[row[0], row[1], row[2], 1.0]).exp();
        let slope = |of: &dyn Fn(&[f64; 4]) -> f64| {
            rows.iter().map(|row| (row[3] - chance(row)) * of(row)).sum::<f64>()
        };
        // The ridge pulls by 0.005 for each unit of a logit's coefficient, and none is above 4.
        assert!(slope(&|row| row[2] - 10.0).abs() < 0.02);
        for (a, b) in (0..3).cartesian_product(0..3).map(|(a, b)| (f64::from(a), f64::from(b))) {
            let margins =
                [slope(&|row| f64::from(row[0] == a)), slope(&|row| f64::from(row[1] == b))];
            let cell = slope(&|row| f64::from(row[0] == a && row[1] == b));
            assert!(margins.iter().all(|margin| margin.abs() < 0.06), "{intercepts:?}");
            assert!(intercepts == Intercepts::Additive || cell.abs() < 0.02);
        }
        assert!((0.01..0.99).contains(&chance(&[2.0, 2.0, 10.0, 0.0])));
    }
}

#[test]
fn a_scored_table_counts_the_quarters_of_a_measured_parent() {
    let (data, rows) = study(false, |[_, _, x], uniform| {
        f64::from(uniform < if x.abs() > 0.67 { 0.9 } else { 0.1 })
    });
    let network = scored(&data, &rows, &[2], Form::Table);
    let cuts = &network.nodes[3].cases.cuts[&2];
    for bin in 0..4 {
        let within =
            rows.iter().filter(|row| cuts.iter().filter(|&&cut| row[2] > cut).count() == bin);
        let (count, ones) =
            (within.clone().count() as f64, within.clone().map(|row| row[3]).sum::<f64>());
        assert!((count - ROWS as f64 / 4.0).abs() <= 12.0);
        let chance =
            network.log_density(3, &[0.0, 0.0, within.clone().next_back().unwrap()[2], 1.0]).exp();
        assert!((chance - (ones + 0.125) / (count + 0.25)).abs() < 1e-12);
    }
}

#[test]
fn listed_cases_give_the_distribution_of_the_whole_table() {
    let random = &mut seeded(3, 0);
    let mut cells = || (0..300).map(|_| rand::Rng::random_range(random, 0..3)).collect_vec();
    let data = Table::new((0..5).map(|v| column(&format!("v{v}"), 12, &cells())).collect());
    let network =
        Network::fit(&data, &Dag::from_arcs(5, (0..4).map(|v| (v, 4))), Estimator::default());
    let (network, prior) = (network.unwrap(), 12f64.powi(-5));
    let whole = network.tabulated().unwrap();
    assert!(network.nodes[4].table().nrows() <= 82 && whole.nodes[4].table().nrows() == 20_736);
    for row in (0..5).map(|_| [0u16, 2, 7]).multi_cartesian_product() {
        let count = |width| {
            (0..300)
                .filter(|&r| (0..width).all(|v: usize| data.columns[v].cells[r] == row[v]))
                .count() as f64
        };
        let expected = ((count(5) + prior) / (count(4) + 12.0 * prior)).ln();
        let row = row.iter().copied().map(f64::from).collect_vec();
        assert!(
            [&network, &whole].iter().all(|n| (n.log_density(4, &row) - expected).abs() < 1e-9)
        );
    }
}

#[test]
fn a_derived_variable_is_its_function_informs_its_sources_and_adds_no_likelihood() {
    let functions: [(&[usize], Law); 4] = [
        (&[2], |[_, _, x]| 1.8 * x + 32.0),
        (&[0], |[a, _, _]| 100.0 * a * a),
        (&[0, 1], |[a, b, _]| a + 3.0 * b),
        (&[0, 1], |[a, b, _]| (a + 1.0) * (b + 4.0)),
    ];
    let control = &Control::default();
    for (number, (sources, function)) in functions.into_iter().enumerate() {
        let (data, rows) = study(true, |cells, _| function(cells));
        let plain = Network::fit(&data, &Dag::empty(4), MIXED).unwrap();
        let mut network = plain.clone();
        let gapped = with_gaps(data.clone(), 0.1, &mut seeded(0, 0));
        network.derive(&gapped, 3, &sources.iter().copied().collect(), control).unwrap();
        assert!(rows.iter().all(|row| (network.draw(3, row, 0.99) - row[3]).abs() < 1e-9));
        if number == 2 {
            assert!((network.draw(3, &[2.0, 2.0, 0.0, 0.0], 0.5) - 8.0).abs() < 1e-9);
        }

        let table = &data.select_rows(&(0..8).collect_vec());
        let inference =
            Inference { network: &network, table, effort: Effort::ANSWER, seed: 0, control };
        let (logs, answers) =
            (inference.log_likelihoods().unwrap(), inference.answers(sources[0]).unwrap());
        for ((row, log), answer) in rows.iter().zip(logs).zip(answers) {
            assert!((log - (0..3).map(|v| plain.log_density(v, row)).sum::<f64>()).abs() < 1e-12);
            match answer.belief.unwrap() {
                Belief::Moments { mean, sd } => assert!((mean - row[2]).abs() < 1e-9 && sd < 1e-6),
                Belief::Probabilities(p) => {
                    assert!(p[row[0] as usize] > 1.0 - 1e-6, "{number}: {p:?}")
                }
            }
        }
    }
}
