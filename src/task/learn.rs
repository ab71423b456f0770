//! One network from one table, by whichever method the settings and the table call for.

use super::annotate::annotate;
use super::plan::{Plan, Source};
use super::settings::Settings;
use super::{em, solve};
use crate::data::Table;
use crate::graph::VarSet;
use crate::heuristic;
use crate::network::Network;
use crate::outcome::{BeyondLimit, Finding, Gap, Outcome, Status};
use crate::run::{Control, Error, Note, NoteKind, Result, message};
use crate::score::{Candidates, Model};
use std::time::Duration;

/// Larger tables would be nearly all of a stored result, so they are fitted only when asked for.
const MOST_STORED_PROBABILITIES: f64 = 1e5;
/// How long fitting a graph may take once a limit has ended its search.
pub(super) const GRACE: Duration = Duration::from_millis(400);

/// The best network for a table. At a limit it is the best found, and its
/// [`Status`](crate::Status) says so.
///
/// With [`Settings::algorithm`] a heuristic runs instead, and a table read with
/// [`Missing::Em`](crate::Missing::Em) goes through structural EM if it has gaps. Neither proves
/// anything.
pub fn solve(table: &Table, settings: &Settings, control: &Control) -> Result<Outcome> {
    let (table, plan) = Plan::for_table(table, settings, control)?;
    let mut outcome = learn(table, &plan, control)?;
    add_network(&mut outcome, table, &plan, control);
    outcome
        .findings
        .extend(beyond_limit(&outcome, table, &plan, control).map(Finding::BeyondLimit));
    Ok(outcome)
}

/// The best network among the given parent sets that are within the settings' parent limit.
pub fn solve_scores(
    scores: &Candidates,
    settings: &Settings,
    control: &Control,
) -> Result<Outcome> {
    let (source, plan) = Plan::resolve(Source::Scores(scores), settings, control)?;
    if plan.heuristic.is_some() {
        return Err(Error::usage("‹algorithm› needs data, and these are local scores"));
    }
    solve::solve(source, &plan, control)
}

/// The graph alone, as a bootstrap or a cross-validation needs it many times.
pub(super) fn learn(table: &Table, plan: &Plan, control: &Control) -> Result<Outcome> {
    if !table.design.fills_gaps {
        return learn_complete(table, plan, control);
    }
    plan.refuse_analyses("the many of ‹missing=em›: give ‹missing=drop-rows› or ‹missing=state›")?;
    let step = plan.for_replicate(plan.seed);
    let maximise = |completed: &Table, control: &Control| learn_complete(completed, &step, control);
    let mut outcome = em::run(table, &maximise, plan.function, plan.seed, control)?;
    outcome.notes.splice(..0, plan.notes.iter().cloned());
    Ok(outcome)
}

/// Takes every cell as it stands.
fn learn_complete(table: &Table, plan: &Plan, control: &Control) -> Result<Outcome> {
    let Some(options) = &plan.heuristic else {
        return solve::solve(Source::Table(table), plan, control);
    };
    let mut outcome = heuristic::learn(table, &plan.knowledge, options, control)?;
    outcome.provenance.with_knowledge = !plan.stated.is_empty();
    outcome.notes.splice(..0, plan.notes.iter().cloned());
    annotate(&mut outcome, Source::Table(table), plan);
    Ok(outcome)
}

/// What the parent limit costs, as far as a short search from the optimum can tell.
fn beyond_limit(
    outcome: &Outcome,
    table: &Table,
    plan: &Plan,
    control: &Control,
) -> Option<BeyondLimit> {
    let limit = plan.max_parents.filter(|&limit| limit < table.variables() - 1)?;
    let optimum = outcome.dag.as_ref().filter(|_| outcome.status == Status::Optimal)?;
    let (dag, score) =
        heuristic::improve(table, &plan.knowledge, plan.function, optimum, &control.silent())?;
    let is_better = !Gap::new(outcome.score, score).is_closed();
    let breaks_limit = dag.families().any(|(_, parents)| parents.len() > limit);
    (is_better && breaks_limit).then_some(BeyondLimit { score, dag })
}

/// Fits the parameters, so that the result predicts and samples without its table.
fn add_network(outcome: &mut Outcome, table: &Table, plan: &Plan, control: &Control) {
    let Some(dag) = outcome.dag.as_ref().filter(|_| outcome.network().is_none()) else { return };
    let states = |variable: usize| table.columns[variable].arity().max(1) as f64;
    let size = |(child, parents): (usize, &VarSet)| {
        parents.with(child).iter().map(states).product::<f64>()
    };
    let is_discrete = plan.function.score.model() == Model::Discrete;
    if is_discrete && dag.families().map(size).sum::<f64>() > MOST_STORED_PROBABILITIES {
        return;
    }
    match Network::fit_within(table, dag, plan.function, plan.seed, &control.with_grace(GRACE)) {
        Ok(network) => outcome.add(Finding::Network(network)),
        Err(cause) => outcome
            .notes
            .push(Note::new(NoteKind::NotFitted, message!("the network is not fitted: {}", cause))),
    }
}

impl Table {
    /// Whether it has gaps that are unknowns, as [`Missing::Em`](crate::Missing::Em) asks.
    pub fn has_unknowns(&self) -> bool {
        self.design.fills_gaps
    }
}
