//! Every method with every kind of score, with counts and interventions, and in any column order.

use super::*;
use crate::data::{Column, Interventions, WeightKind, Weights};
use crate::score::Score;
use rand_distr::StandardNormal;

const ROWS: usize = 600;

/// Linear Gaussian rows, with the variables that are not measured cut at 0. The last `set` rows
/// are an experiment on variable 1.
pub fn drawn(dag: &Dag, set: usize, is_measured: impl Fn(usize) -> bool) -> Table {
    let (n, random) = (dag.variables(), &mut seeded(dag.arcs().count() as u64, 3));
    let mut values = vec![vec![0.0; ROWS]; n];
    for child in dag.topological_order().unwrap() {
        let cell = |row: usize| {
            let causes = dag.parents(child).iter().filter(|_| child != 1 || row < ROWS - set);
            let value = causes.map(|p| values[p][row]).sum::<f64>()
                + random.sample::<f64, _>(StandardNormal);
            if is_measured(child) { value } else { value.signum() }
        };
        values[child] = (0..ROWS).map(cell).collect();
    }
    let column = |(v, (name, values)): (usize, (String, Vec<f64>))| match is_measured(v) {
        true => Column::measured(name, values),
        false => {
            let cells = values.iter().map(|&value| u16::from(value > 0.0)).collect();
            Column::discrete(name, crate::testing::names(2), cells)
        }
    };
    let named = crate::testing::names(n).into_iter().zip(values);
    let mut table = Table::new(named.enumerate().map(column).collect());
    table.design.interventions = (set > 0).then(|| Interventions {
        regimes: vec![VarSet::new(), VarSet::single(1)],
        of_row: (0..ROWS).map(|row| u32::from(row >= ROWS - set)).collect(),
    });
    table
}

/// Each kind of score, and how many of the first variables are discrete for it.
const KINDS: [(Score, usize); 6] = [
    (Score::Bdeu, usize::MAX),
    (Score::Bic, usize::MAX),
    (Score::BicG, 0),
    (Score::Bge, 0),
    (Score::BicCg, 2),
    (Score::Dg, 2),
];

/// Strict enough that chance adds no edge.
fn methods_with(score: Score) -> impl Iterator<Item = Options> {
    let function = ScoreFunction { score, penalty: 2.0, ..ScoreFunction::default() };
    all_methods().into_iter().map(move |options| Options { function, alpha: 0.001, ..options })
}

/// Every edge by name: an arrow once, and a line both ways.
fn edges(outcome: &Outcome) -> Vec<String> {
    let lines = outcome.essential_lines().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    outcome
        .essential_arrows()
        .into_iter()
        .chain(lines)
        .map(|(a, b)| format!("{a}{b}"))
        .sorted()
        .collect()
}

#[test]
fn every_method_finds_a_plain_graph_under_every_kind_of_score() {
    let truth = Dag::from_arcs(5, [(0, 2), (1, 2), (2, 3), (3, 4)]);
    for (score, discrete) in KINDS {
        let table = drawn(&truth, 0, |v| v >= discrete);
        for options in methods_with(score) {
            assert_eq!(run(&table, &options).essential, Pdag::essential(&truth), "{options:?}");
        }
    }
}

#[test]
fn an_experiment_directs_the_edges_of_its_target() {
    let truth = Dag::from_arcs(4, [(3, 2), (2, 1), (1, 0)]);
    for (score, discrete) in [(Score::Bdeu, 4), (Score::BicG, 0), (Score::Dg, 2)] {
        let table = drawn(&truth, 250, |v| v >= discrete);
        for options in methods_with(score) {
            let result = learn(&table, &Restrictions::none(4), &options, &Control::default());
            match options.algorithm {
                Algorithm::Pc => assert_eq!(result.unwrap_err().kind(), ErrorKind::Usage),
                _ => assert_eq!(
                    edges(&result.unwrap()),
                    ["v1v0", "v2v1", "v2v3", "v3v2"],
                    "{options:?}"
                ),
            }
        }
    }
}

#[test]
fn no_method_returns_a_family_that_the_model_rules_out() {
    for seed in 0..12 {
        let random = &mut seeded(seed, 0);
        let table = drawn(&random_dag(random, 7, 3), 0, |v| v % 2 == 0);
        let few = table.select_rows(&(0..14 + 3 * seed as usize).collect_vec());
        for options in methods_with(Score::LoglikCg) {
            let options = Options { alpha: 0.5, ..options };
            assert!(run(&few, &options).score.is_none_or(f64::is_finite), "{options:?}");
        }
    }
}

/// Tables with ties, and with every kind of score.
fn varied_tables() -> impl Iterator<Item = (Score, Table)> {
    (0..18).map(|seed| {
        let random = &mut seeded(seed, 0);
        match KINDS[seed as usize % KINDS.len()] {
            (score, usize::MAX) => (score, random_table(random, 8, 100)),
            (score, discrete) => {
                let table = drawn(&random_dag(random, 7, 3), 0, |v| v >= discrete);
                (score, table.select_rows(&(0..100).collect_vec()))
            }
        }
    })
}

#[test]
fn the_order_of_the_columns_changes_nothing() {
    for (score, table) in varied_tables() {
        let (mut reversed, n) = (table.clone(), table.variables());
        reversed.columns.reverse();
        let (mut here, mut there) = (Restrictions::none(n), Restrictions::none(n));
        here.add(Statement::RequireArc(0, 3));
        there.add(Statement::RequireArc(n - 1, n - 4));
        here.add(Statement::ForbidAdjacency(2, 4));
        there.add(Statement::ForbidAdjacency(n - 3, n - 5));
        for options in methods_with(score) {
            let [first, second] =
                [(&table, &here), (&reversed, &there)].map(|(table, knowledge)| {
                    let outcome = learn(table, knowledge, &options, &Control::default()).unwrap();
                    let arcs = outcome.arcs().iter().map(|(a, b)| format!("{a}{b}")).sorted();
                    (edges(&outcome), arcs.collect_vec(), outcome.score)
                });
            assert_eq!(first, second, "{options:?}");
        }
    }
}

#[test]
fn counts_give_the_result_of_the_expanded_table() {
    for (score, mut table) in varied_tables() {
        let count = |row: usize| row * row % 5;
        let expanded =
            table.select_rows(&(0..100).flat_map(|row| vec![row; count(row)]).collect_vec());
        let of_row = (0..100).map(|row| count(row) as f64).collect();
        table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
        for options in methods_with(score) {
            let [counted, whole] = [&table, &expanded].map(|table| run(table, &options));
            assert_eq!(
                (&counted.dag, &counted.essential),
                (&whole.dag, &whole.essential),
                "{options:?}"
            );
            assert!((counted.score.unwrap_or(0.0) - whole.score.unwrap_or(0.0)).abs() < 1e-6);
        }
    }
}
