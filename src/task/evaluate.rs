//! The score of a given graph, and how well it predicts held-out rows.

mod evaluation;

pub use evaluation::Evaluation;

use super::Settings;
use crate::analysis::em::Judged;
use crate::data::{Column, Table};
use crate::graph::{Dag, Graph};
use crate::network::{Gaps, held_out_log_likelihoods};
use crate::run::{Control, Error, Result};
use crate::score::{Score, ScoreFunction, Scorer, without_derived};
use evaluation::HeldOut;

/// Scores a graph on a table, under the settings' score. With `test`, which is read through the
/// table's [`Schema`](crate::Schema), it also fits the graph and measures it on those rows.
///
/// A result brings its own score, parameters and seed, for those that are not set.
/// [`Outcome::read_table`](crate::Outcome::read_table) reads a table as the result's was read.
///
/// ```
/// use imset::{Control, Graph, ReadOptions, Score, Settings, Table};
///
/// let table = Table::read("data/garden.csv", &ReadOptions::default(), &Control::default())?;
/// let (graph, settings) = (Graph::read("models/garden.bif")?, Settings::default().score(Score::Bic));
/// let found = imset::evaluate(&graph, &table, None, &settings, &Control::default())?;
/// assert_eq!(found.score(), found.local_scores().map(|(_, score)| score).sum::<f64>());
/// # Ok::<(), imset::Error>(())
/// ```
pub fn evaluate(
    graph: &Graph,
    table: &Table,
    test: Option<&Table>,
    settings: &Settings,
    control: &Control,
) -> Result<Evaluation> {
    let (ref rest, plan, mut dag) = graph.planned(table, settings, control)?;
    let (whole, table) = (plan.whole(table, control)?, &**rest);
    let (function, seed) = (plan.function, plan.seed);
    let em = table.design.fills_gaps.then(|| {
        let gaps = Gaps::new(table, seed, control)?;
        let mut judged =
            Judged::new(&gaps, dag.clone(), function, &gaps.filled_independently(), None, control)?;
        judged.fitted.network.add_derived(whole, &plan.derived, control)?;
        control.check("fitting").map(|()| judged)
    });
    let em = em.transpose()?;
    let local_scores = match &em {
        Some(judged) => judged.local_scores.clone(),
        None => local_scores(table, &dag, function, control)?,
    };
    if let Some(child) = local_scores.iter().position(|score| !score.is_finite()) {
        let cause = format!(
            "`{}` has no score with these parents: its rows are too few for them, or leave it no spread",
            table.columns[child].name
        );
        return Err(Error::in_file(&graph.file, cause));
    }
    let held_out = test.map(|test| {
        check_held_out(test, whole)?;
        held_out(table, &without_derived(test, &plan.derived), &dag, function, seed, control)
    });
    let held_out = held_out.transpose()?;
    for derived in &plan.derived {
        derived.from.iter().for_each(|source| dag.add_arc(source, derived.variable));
    }
    let (names, rows, reading) = (table.names(), table.rows(), table.reading.clone());
    Ok(Evaluation { names, dag, function, rows, reading, local_scores, em, held_out })
}

fn local_scores(
    table: &Table,
    dag: &Dag,
    function: ScoreFunction,
    control: &Control,
) -> Result<Vec<f64>> {
    let scorer = Scorer::within(table, function, control);
    let local = |(child, parents)| control.check("scoring").map(|()| scorer.local(child, parents));
    let scores = dag.families().map(local).collect::<Result<_>>()?;
    control.check("scoring").map(|()| scores)
}

fn held_out(
    training: &Table,
    test: &Table,
    dag: &Dag,
    function: ScoreFunction,
    seed: u64,
    control: &Control,
) -> Result<HeldOut> {
    let training = &with_states_of(test, training);
    let logs = held_out_log_likelihoods(training, test, dag, function, seed, control)?;
    let log_likelihood =
        logs.iter().enumerate().map(|(row, log)| test.design.weight(row) * log).sum();
    let has_bdeu = !test.design.fills_gaps && !test.columns.iter().any(Column::is_measured);
    let bdeu = ScoreFunction { score: Score::Bdeu, penalty: 1.0, edge_penalty: 0.0, ..function };
    let bdeu = has_bdeu.then(|| local_scores(test, dag, bdeu, control)).transpose()?;
    let (bdeu, per_row) = (bdeu.map(|scores| scores.iter().sum()), log_likelihood / test.size());
    Ok(HeldOut { rows: test.rows(), bdeu, log_likelihood, per_row })
}

fn check_held_out(test: &Table, training: &Table) -> Result<()> {
    let extends = |(new, old): (&Column, &Column)| {
        new.name == old.name
            && new.is_measured() == old.is_measured()
            && new.states.starts_with(&old.states)
    };
    if test.variables() != training.variables()
        || !test.columns.iter().zip(&training.columns).all(extends)
    {
        return Err(Error::usage("held-out rows must be read through the training table's schema"));
    }
    Ok(())
}

/// The training table with the states that only the test rows have, as declared but never seen.
fn with_states_of(test: &Table, training: &Table) -> Table {
    let mut widened = training.clone();
    for (column, new) in widened.columns.iter_mut().zip(&test.columns) {
        column.states.clone_from(&new.states);
        // An unknown is no state, and the reader puts it last.
        if test.design.fills_gaps && column.missing.is_none() && new.missing.is_some() {
            column.states.pop();
        }
    }
    widened
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use crate::task::learn::solve;
    use crate::testing::random_study;

    #[test]
    fn a_result_is_scored_by_its_own_settings_unless_others_are_set() {
        let (control, mut solved) = (&Control::default(), 0);
        for seed in 0..30 {
            let (table, function) = random_study(&mut seeded(seed, 0), 4);
            let settings = Settings { function, ..Settings::default() };
            let Ok(outcome) = solve(&table, &settings, control) else { continue };
            let graph = &Graph::from(&outcome);
            let under = |settings| evaluate(graph, &table, None, &settings, control).unwrap();
            let own = under(Settings::default());
            assert!((own.score() - outcome.score().unwrap()).abs() < 1e-6, "seed {seed}");
            let other = under(Settings::default().penalty(1.0)).function;
            assert_eq!(other, ScoreFunction { penalty: 1.0, ..own.function }, "seed {seed}");
            solved += 1;
        }
        assert!(solved > 20, "{solved}");
    }
}
