use super::*;
use crate::data::{Interventions, State, WeightKind, Weights};
use crate::outcome::option_name;
use crate::run::ErrorKind;
use statrs::function::gamma::gamma_ur;

/// Three variables with the given count of each `[x, y, z]`.
fn table(counts: &[([State; 3], usize)]) -> Table {
    let column = |v: usize| Column {
        values: None,
        name: format!("v{v}"),
        states: ["a", "b", "c"].map(String::from).into(),
        missing: None,
        cells: counts.iter().flat_map(|&(row, count)| vec![row[v]; count]).collect(),
    };
    Table::new((0..3).map(column).collect())
}

#[test]
fn statistics_match_the_formulas_and_skip_empty_lines() {
    let square = [([0, 0, 0], 30), ([0, 1, 0], 10), ([1, 0, 0], 10), ([1, 1, 0], 30)];
    let table = table(&[&square[..], &[([2, 0, 1], 7), ([2, 2, 1], 9)]].concat());
    let run = |test| contingency::measure(&table, test, (0, 1), &VarSet::single(2));
    let g2 = 4.0 * (30.0 * 1.5f64.ln() + 10.0 * 0.5f64.ln());
    assert!((run(Test::G2).value - g2).abs() < 1e-10);
    assert!((run(Test::Chi2).value - 20.0).abs() < 1e-10);
    assert_eq!(run(Test::G2).degrees, 1);
}

#[test]
fn tails_match_r() {
    for (value, degrees, p) in [
        (249.911526047, 1, 2.71473731561e-56),
        (1.32089110251, 4, 0.857821210542),
        (1.59717253983, 8, 0.990974243164),
        (1.59717253983, 2, 0.449964643226),
        (0.0, 0, 1.0),
    ] {
        assert!((Statistic { value, degrees }.upper_tail() / p - 1.0).abs() < 1e-8);
    }
    let many = Statistic { value: 10_200.0, degrees: 10_000 };
    assert!((many.upper_tail() - gamma_ur(5_000.0, 5_100.0)).abs() < 1e-5);
}

#[test]
fn a_conditional_test_with_too_few_rows_decides_nothing() {
    let statistic = Statistic { value: 1.0, degrees: 4 };
    let given = VarSet::single(0);
    assert!(statistic.p_value(19.0, &given).is_none() && statistic.p_value(20.0, &given).is_some());
    assert!(statistic.p_value(19.0, &VarSet::new()).is_some());
}

/// Four measurements and two discrete variables, from arithmetic that R can repeat.
fn arithmetic() -> Vec<Column> {
    let measured = |name, value: fn(f64) -> f64| {
        Column::measured(name, (1..=40).map(f64::from).map(value).collect())
    };
    let discrete = |name, states: usize, cell: fn(State) -> State| {
        Column::discrete(name, crate::testing::names(states), (1..=40).map(cell).collect())
    };
    vec![
        measured("a", |i| i * i % 17.0),
        measured("b", |i| i * i % 17.0 + i * 7.0 % 11.0),
        measured("c", |i| i * 5.0 % 13.0 + i * 7.0 % 11.0 / 2.0),
        measured("d", |i| i * i * i % 19.0 + i * 5.0 % 13.0 / 4.0),
        discrete("g", 3, |i| (i * i % 17 + i % 4 * 3) / 9),
        discrete("h", 2, |i| i * 3 % 7 % 2),
    ]
}

/// From bnlearn 5.1's `ci.test` (`zf`, `mi-g`, `mi-adf`, `x2-adf`), and for a measurement against
/// states from the likelihood ratio of two of R's `lm` fits.
const FROM_R: [(Test, usize, usize, &[usize], f64); 12] = [
    (Test::FisherZ, 0, 1, &[], 3.779850207910e-15),
    (Test::FisherZ, 0, 2, &[1], 1.669158263105e-03),
    (Test::FisherZ, 2, 3, &[0, 1], 1.181341844978e-01),
    (Test::Lr, 0, 1, &[], 2.260869620047e-13),
    (Test::Lr, 0, 2, &[1], 1.186350708239e-03),
    (Test::Lr, 2, 3, &[0, 1], 9.671674780333e-02),
    (Test::Lr, 1, 4, &[], 5.916513740665e-05),
    (Test::Lr, 1, 4, &[2, 5], 8.789045486873e-05),
    (Test::Lr, 0, 3, &[4], 5.346551153182e-01),
    (Test::Lr, 4, 5, &[], 0.02330481601191),
    (Test::G2, 4, 5, &[], 0.02330481601191),
    (Test::Chi2, 4, 5, &[], 0.03648381124848),
];

fn p_value(table: &Table, test: Test, x: usize, y: usize, given: &[usize]) -> Option<f64> {
    Tester::new(table, test, &Control::default()).p_value(x, y, &given.iter().copied().collect())
}

#[test]
fn p_values_match_r_either_way_round() {
    let table = Table::new(arithmetic());
    for (test, x, y, given, expected) in FROM_R {
        for (x, y) in [(x, y), (y, x)] {
            let p = p_value(&table, test, x, y, given).unwrap();
            assert!((p / expected - 1.0).abs() < 1e-8, "{test:?} {x} {y} {given:?}: {p}");
        }
    }
}

#[test]
fn counts_give_the_p_values_of_the_expanded_table() {
    let mut table = Table::new(arithmetic());
    let expanded = table.select_rows(&(0..40).flat_map(|row| vec![row; row % 4]).collect_vec());
    let of_row = (0..40).map(|row| f64::from(row % 4)).collect();
    table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
    for (test, x, y, given, _) in FROM_R {
        let [p, q] = [&table, &expanded].map(|table| p_value(table, test, x, y, given).unwrap());
        assert!((p / q - 1.0).abs() < 1e-9, "{test:?} {x} {y} {given:?}: {p} {q}");
    }
}

#[test]
fn a_test_leaves_out_the_rows_that_set_either_variable() {
    let mut table = Table::new(arithmetic());
    let regimes = vec![VarSet::new(), VarSet::single(1), VarSet::single(4)];
    let of_row = (0..40).map(|row| [0, 1, 0, 0, 2][row % 5]).collect();
    table.design.interventions = Some(Interventions { regimes, of_row });
    for (test, x, y, given, _) in FROM_R {
        let is_kept = |row: &usize| [x, y].iter().all(|&v| v != [9, 1, 9, 9, 4][row % 5]);
        let kept = Table::new(arithmetic()).select_rows(&(0..40).filter(is_kept).collect_vec());
        let [p, q] = [&table, &kept].map(|table| p_value(table, test, x, y, given).unwrap());
        assert!((p / q - 1.0).abs() < 1e-9, "{test:?} {x} {y} {given:?}: {p} {q}");
    }
}

#[test]
fn the_table_chooses_the_test_and_refuses_one_that_does_not_fit() {
    let part = |columns: std::ops::Range<usize>| Table::new(arithmetic()[columns].to_vec());
    for (table, suited, unfit) in [
        (part(4..6), Test::G2, Test::FisherZ),
        (part(0..4), Test::FisherZ, Test::Chi2),
        (part(0..6), Test::Lr, Test::G2),
        (part(0..6), Test::Lr, Test::FisherZ),
    ] {
        assert_eq!(Test::Auto.resolved(&table).unwrap(), suited);
        let error = unfit.resolved(&table).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(error.to_string().contains(&format!("use `test={}`", option_name(suited))));
    }
}
