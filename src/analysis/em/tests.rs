use super::*;
use crate::analysis::budget::Budget;
use crate::data::{Column, Interventions, Table, WeightKind, Weights};
use crate::graph::{Dag, Pdag, VarSet};
use crate::network::testing::{Kinds, random_mixed, with_gaps};
use crate::network::{Estimator, Gaps, Local, Network};
use crate::outcome::{Found, Status};
use crate::run::{Control, ErrorKind, Result, seeded};
use crate::score::{Score, ScoreFunction, Scorer};
use crate::testing::all_dags;
use itertools::Itertools;
use std::cell::Cell;

fn function(score: Score) -> ScoreFunction {
    ScoreFunction { score, ..ScoreFunction::default() }
}

fn brute_force(table: &Table, function: ScoreFunction) -> Result<Found> {
    let scorer = Scorer::new(table, function);
    let dag = all_dags(table.variables())
        .iter()
        .max_by(|a, b| scorer.total(a).total_cmp(&scorer.total(b)));
    let essential = Pdag::essential(dag.unwrap());
    Ok(Found::new(dag.cloned(), essential))
}

fn unbounded(
    gaps: &Gaps,
    learner: &dyn Fn(&Table, &Control) -> Result<Found>,
    function: ScoreFunction,
    control: &Control,
) -> Result<Ending> {
    let judge = Judge { gaps, function, budget: &Budget::default() };
    search(judge, &|table, _, _, control| learner(table, control), control)
}

fn gapped(seed: u64, kinds: Kinds, rows: usize) -> Table {
    let random = &mut seeded(seed, 0);
    with_gaps(random_mixed(random, 3, kinds).sample(rows, random).unwrap(), 0.2, random)
}

fn few_draws(table: &Table) -> Gaps<'_> {
    let mut gaps = Gaps::new(table, 0, &Control::default()).unwrap();
    gaps.draws = 8;
    gaps
}

/// With gaps in y alone, the likelihood factors: x from all rows, and y given x from the complete.
#[test]
fn a_normal_pair_gets_its_closed_form_estimate() {
    // So many that unbiased variances are those of the maximum.
    const COUNT: f64 = 1e6;
    let x = (0..60).map(|row| f64::from(row) / 10.0).collect_vec();
    let y =
        |(row, x): (usize, &f64)| if row < 40 { 2.0 * x + (row * 7 % 5) as f64 } else { f64::NAN };
    let y = Column::measured("y", x.iter().enumerate().map(y).collect());
    let mut table = Table::new(vec![Column::measured("x", x), y]);
    table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row: vec![COUNT; 60] });
    let fit =
        |table: &Table, arc| Network::fit(table, &Dag::from_arcs(2, [arc]), Estimator::default());
    let forward = fit(&table.select_rows(&(0..40).collect_vec()), (0, 1)).unwrap();
    table.design.fills_gaps = true;
    let backward = fit(&table, (1, 0)).unwrap();
    let [Local::Regressions(given_x), Local::Regressions(alone)] =
        [&forward, &backward].map(|n| &n.nodes[1].local)
    else {
        panic!()
    };
    let expected = given_x.equations[0].at(&given_x.terms, &[2.95]);
    // EM ends when a step gains 0.01, far less than the 0.5 that one standard error costs. The
    // complete rows alone are off by 2.
    let standard_error = alone.spreads[0] / (60.0 * COUNT).sqrt();
    let error = (alone.equations[0].intercept - expected).abs();
    assert!(error < standard_error, "{alone:?} is not {expected}");
}

#[test]
fn the_search_reaches_the_best_observed_score_of_all_graphs() {
    let cases = [
        (Kinds::Discrete, Score::Bdeu),
        (Kinds::Gaussian, Score::BicG),
        (Kinds::Degenerate, Score::Dg),
    ];
    for (seed, (kinds, score)) in (1..).zip(cases) {
        let (table, function, control) =
            (gapped(seed, kinds, 80), function(score), &Control::default());
        let gaps = &few_draws(&table);
        let found =
            unbounded(gaps, &|table, _| brute_force(table, function), function, control).unwrap();
        let judged = found.judged.unwrap();
        let judge = |dag: &Dag| {
            Judged::new(gaps, dag.clone(), function, &judged.fitted.completed, Some(2), control)
        };
        let best =
            all_dags(3).iter().map(|dag| judge(dag).unwrap().score()).fold(f64::MIN, f64::max);
        assert!(
            found.converged && judged.score() > best - 1.5,
            "{score}: {best}, {}",
            judged.score()
        );
    }
}

#[test]
fn a_completed_table_keeps_each_rows_weight_and_experiment() {
    let mut table = gapped(0, Kinds::Conditional, 30);
    let of_row = (0..30).map(|row| f64::from(1 + row % 4)).collect();
    table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
    let (regimes, of_row) =
        (vec![VarSet::new(), VarSet::single(0)], (0..30).map(|row| row / 20).collect());
    table.design.interventions = Some(Interventions { regimes, of_row });
    let gaps = few_draws(&table);
    let (start, dag) = (gaps.filled_independently(), Dag::from_arcs(3, [(1, 0)]));
    let fitted =
        gaps.fit(&dag, Estimator::default(), &start, Some(2), &Control::default()).unwrap();
    let sizes = |table: &Table| {
        let set = (0..table.rows()).filter(|&row| table.design.was_set(0, row));
        [table.size(), set.map(|row| table.design.weight(row)).sum()]
            .map(|size| (size * 1e9).round())
    };
    assert_eq!([sizes(&start), sizes(&fitted.completed)], [sizes(&table); 2]);
    assert_eq!(few_draws(&fitted.completed).count(), 0);
}

#[test]
fn an_interrupt_in_any_round_leaves_a_fitted_graph() {
    let (table, function) = (gapped(1, Kinds::Discrete, 60), function(Score::Bic));
    for last_round in 1..=3 {
        let (control, rounds) = (Control::default(), Cell::new(0));
        let learner = |table: &Table, control: &Control| {
            if rounds.replace(rounds.get() + 1) + 1 == last_round {
                control.interrupt();
            }
            brute_force(table, function)
        };
        let found = unbounded(&few_draws(&table), &learner, function, &control).unwrap();
        assert_eq!(
            (found.cut_short, found.converged, found.rounds),
            (Some(Status::Interrupted), false, last_round)
        );
        let judged = found.judged.unwrap();
        assert!(judged.score() < judged.fitted.log_likelihood);
    }
}

#[test]
fn a_stop_before_any_graph_is_fitted_leaves_the_first() {
    let (table, function) = (gapped(1, Kinds::Discrete, 60), function(Score::Bic));
    let (gaps, control) = (few_draws(&table), Control::default().with_memory_limit(0));
    let learner = |table: &Table, _: &Control| brute_force(table, function);
    // With no memory, no fit can succeed. That is an error unless the run has been stopped.
    assert!(unbounded(&gaps, &learner, function, &control).is_err());
    control.interrupt();
    let ending = unbounded(&gaps, &learner, function, &control).unwrap();
    assert_eq!(ending.best.dag, learner(&gaps.filled_independently(), &control).unwrap().dag);
    assert!(ending.judged.is_none() && ending.cut_short == Some(Status::Interrupted));
}

#[test]
fn a_table_too_large_to_fill_is_refused_at_once() {
    let table = gapped(0, Kinds::Gaussian, 1000);
    let refusal = Gaps::new(&table, 0, &Control::default().with_memory_limit(10_000)).err();
    assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::TooLarge));
}
