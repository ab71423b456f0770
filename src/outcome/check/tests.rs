use super::*;
use crate::data::Column;
use crate::run::seeded;
use crate::score::Scorer;
use crate::testing::{all_dags, random_dag, random_study, random_table};
use rand::Rng;
use std::f64::consts::TAU;

#[test]
fn the_labelling_tells_each_class_from_every_other() {
    let sets = |lists: &[&[usize]]| -> Vec<VarSet> {
        lists.iter().map(|l| l.iter().copied().collect()).collect()
    };
    for regimes in [sets(&[]), sets(&[&[], &[1]]), sets(&[&[0, 2], &[3]])] {
        for (dag, other) in all_dags(4).iter().zip(all_dags(4).iter().cycle().skip(1)) {
            let [own, theirs] = [dag, other].map(|dag| Pdag::interventional(dag, &regimes));
            let accepts =
                |class| graph::is_class_of(class, dag, &graph::parents_first(dag), &regimes);
            assert!(accepts(&own) && accepts(&theirs) == (own == theirs));
        }
    }
}

#[test]
fn the_plain_scores_agree_with_the_scorer_and_leave_little_slack() {
    for seed in 0..600 {
        let random = &mut seeded(seed, 0);
        let (table, function) = random_study(random, 5);
        let (dag, scorer) = (random_dag(random, 5, 3), Scorer::new(&table, function));
        for (child, parents) in dag.families().filter(|f| scorer.local(f.0, f.1).is_finite()) {
            let Sum { value, rounding } = Truth::Data(&table, function).local(child, parents);
            let error = (value - scorer.local(child, parents)).abs();
            assert!(error < 1e-8 + rounding && rounding < 1e-6, "seed {seed}: {error}, {rounding}");
        }
    }
}

#[test]
fn a_large_prior_does_not_blunt_the_check() {
    let random = &mut seeded(0, 0);
    let (table, ess) = (random_table(random, 30, 3000), random.random_range(9e5..1e6));
    let (dag, function) =
        (random_dag(random, 30, 3), ScoreFunction { ess, ..ScoreFunction::default() });
    let Sum { value, rounding } = Truth::Data(&table, function).total(&dag, &mut Known::new());
    assert!(
        rounding < 1e-4 && (value - Scorer::new(&table, function).total(&dag)).abs() < rounding
    );
}

/// `a` and `b` cross, `c` nests in `a`, `y` differs by cell, and `x` varies only where `a` is 1.
fn crossed(rows: usize) -> Table {
    let states = |name: &str, count: usize, of: fn(usize) -> usize| {
        let cells = (0..rows).map(|row| of(row) as u16).collect();
        Column::discrete(name, (0..count).map(|state| state.to_string()).collect(), cells)
    };
    let noise = |row: usize| [-1.0, 1.0][row / 4 % 2];
    let y = (0..rows).map(|row| 10.0 * ((row + row / 2) % 2) as f64 + noise(row));
    let x = (0..rows).map(|row| (row % 2) as f64 * (row as f64).sin());
    Table::new(vec![
        states("a", 2, |row| row % 2),
        states("b", 2, |row| row / 2 % 2),
        states("c", 4, |row| row % 4),
        Column::measured("y", y.collect()),
        Column::measured("x", x.collect()),
    ])
}

fn mixed_score(table: &Table, child: usize, parents: &[usize]) -> Sum {
    let function = ScoreFunction { score: Score::Mixed, ..ScoreFunction::default() };
    Truth::Data(table, function).local(child, &parents.iter().copied().collect())
}

#[test]
fn mixed_counts_parameters_by_rank_and_needs_three_rows_for_each() {
    // Four intercepts leave a square of 1 in each row.
    let expected = -40.0 * (TAU * 80.0 / 76.0).ln() - 38.0 - 2.5 * 80f64.ln();
    for parents in [&[0, 1][..], &[2], &[0, 2], &[0, 1, 2]] {
        let Sum { value, rounding } = mixed_score(&crossed(80), 3, parents);
        assert!((value - expected).abs() < 1e-9 && rounding < 1e-8, "{parents:?}: {value}");
    }
    assert!(mixed_score(&crossed(15), 3, &[2]).value.is_finite());
    assert!(mixed_score(&crossed(14), 3, &[2]).value.is_nan());
    // A cell in which the child is constant has no regression of its own.
    assert!(mixed_score(&crossed(80), 4, &[0]).value < 0.0);
}

#[test]
fn a_form_on_the_line_is_accepted_with_or_without() {
    let x = (0..40).map(|row| f64::from(row % 2));
    let near = x.clone().enumerate().map(|(row, x)| x + 1e-5 * (row / 2 % 2) as f64);
    let y = (0..40).map(|row| f64::from(row / 2 % 2) + f64::from(row).sin() / 10.0);
    let columns = [x.collect(), near.collect(), y.collect()].map(|x| Column::measured("", x));
    let table = Table::new(columns.into());
    let Sum { value, rounding } = mixed_score(&table, 2, &[0, 1]);
    let without = mixed_score(&table, 2, &[0]).value;
    assert!((value - without).abs() <= rounding + 1e-6 && value + rounding > without + 40.0);
}

#[test]
fn a_softmax_stays_finite_under_separation() {
    // With inputs ±1 the two weights are ±w, where the slope 2·M/(1 + e^2w) − 0.02·w is 0.
    let outcomes = vec![(0, 500.0), (1, 500.0)];
    let softmax =
        softmax::Softmax { states: 2, width: 1, outcomes, inputs: vec![(0, 1.0), (0, -1.0)] };
    let w = (0..100).fold(5.0, |w: f64, _| (1e5 / w - 1.0).ln() / 2.0);
    let expected = -1000.0 * (-2.0 * w).exp().ln_1p() - 0.01 * w * w;
    assert!((softmax.maximum().value - expected).abs() < 1e-9);
}
