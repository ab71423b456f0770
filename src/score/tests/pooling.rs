//! Conditional Gaussian scores where some configurations have no regression of their own.

use super::*;
use crate::network::Network;
use std::f64::consts::TAU;

fn function(score: Score) -> ScoreFunction {
    ScoreFunction { score, ..ScoreFunction::default() }
}

/// Two discrete variables with rare states, and three measurements so coarse that rare rows tie.
fn rare_states(seed: u64) -> Table {
    let (random, rows) = (&mut seeded(seed, 0), 60);
    let mut states = |name: &str| {
        let mut draw = || if random.random_bool(0.06) { 2..4 } else { 0..2 };
        let ranges = (0..rows).map(|_| draw()).collect_vec();
        Column::discrete(
            name,
            names(4),
            ranges.into_iter().map(|r| random.random_range(r)).collect(),
        )
    };
    let mut columns = vec![states("a"), states("b")];
    let mut values = columns[0].cells.iter().map(|&cell| f64::from(cell)).collect_vec();
    for name in ["x", "y", "z"] {
        values.iter_mut().for_each(|value| *value += f64::from(random.random_range(0..4)));
        columns.push(Column::measured(name, values.clone()));
    }
    let mut table = Table::new(columns);
    let weights = (0..rows).map(|_| random.random_range(0.5..1.5)).collect();
    table.design.weights = (seed % 2 == 1).then(|| Weights::survey(weights));
    table
}

#[test]
fn a_lone_row_takes_the_pooled_fit_up_to_a_quarter_of_the_rows() {
    let local = |cells: Vec<u16>, values: &[f64]| {
        let columns =
            vec![Column::discrete("g", names(2), cells), Column::measured("y", values.into())];
        Scorer::new(&Table::new(columns), function(Score::AicCg)).local(1, &VarSet::single(0))
    };
    // The three rows have a variance of 1. All four have a mean of 3 and a variance of 14/3.
    let own = -1.5 * TAU.ln() - 1.0;
    let pooled = -(TAU * 14.0 / 3.0).ln() / 2.0 - 9.0 / (2.0 * 14.0 / 3.0);
    assert!((local(vec![0, 0, 0, 1], &[1.0, 2.0, 3.0, 6.0]) - (own + pooled - 4.0)).abs() < 1e-12);
    assert_eq!(local(vec![0, 0, 1], &[1.0, 2.0, 6.0]), f64::NEG_INFINITY);
}

#[test]
fn the_likelihood_is_that_of_the_fitted_network() {
    let mut pooled = 0;
    for (seed, parents) in
        (0..20).cartesian_product(VarSet::from_iter(0..4).subsets().collect_vec())
    {
        let (table, function) = (rare_states(seed), function(Score::LoglikCg));
        let scorer = Scorer::new(&table, function);
        let local = scorer.local(4, &parents);
        if local.is_infinite() {
            continue;
        }
        pooled += usize::from(scorer.set_score(&parents.with(4)).is_nan());
        let dag = Dag::from_arcs(5, parents.iter().map(|parent| (parent, 4)));
        let network = Network::fit(&table, &dag, function).unwrap();
        let density = |row: usize| {
            let cell =
                |c: &Column| c.values.as_ref().map_or_else(|| c.cells[row].into(), |v| v[row]);
            let cells = table.columns.iter().map(cell).collect_vec();
            table.design.weight(row) * network.log_density(4, &cells)
        };
        let fitted: f64 = (0..table.rows()).map(density).sum();
        assert!((fitted - local).abs() < 1e-8, "seed {seed}, {parents:?}: {fitted} for {local}");
    }
    assert!(pooled > 100, "{pooled}");
}

#[test]
fn the_sweep_keeps_the_pooled_families_that_the_definition_keeps() {
    for seed in 0..90 {
        let table = rare_states(seed);
        let score = [Score::BicCg, Score::AicCg, Score::LoglikCg][seed as usize % 3];
        let knowledge = Restrictions::none(5);
        let margin = [0.0, 0.0, 0.0, 5.0, f64::INFINITY][seed as usize % 5];
        let request = Request { margin, ..request(function(score), &knowledge) };
        let found = score_families(&table, &request, &Control::default()).unwrap();
        assert_eq!(found.families, by_definition(&table, &request).families, "seed {seed}");
    }
}
