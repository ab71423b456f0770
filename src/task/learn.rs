//! One network from one table, by whichever method the settings and the table call for.

use super::annotate::{annotate, conclude};
use super::plan::{Plan, Source};
use super::settings::Settings;
use super::{em, limit, solve};
use crate::data::Table;
use crate::graph::VarSet;
use crate::heuristic;
use crate::network::Network;
use crate::outcome::{BeyondLimit, Finding, Found, Gap, Outcome, Status};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message};
use crate::score::{Candidates, Columns};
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
    solve_with(table, settings, None, control)
}

/// The same, with what the caller has found out besides.
pub(super) fn solve_with(
    table: &Table,
    settings: &Settings,
    besides: Option<Finding>,
    control: &Control,
) -> Result<Outcome> {
    let (ref rest, ref plan) = Plan::for_table(table, settings, control)?;
    let (whole, table) = (plan.whole(table, control)?, &**rest);
    let mut found = find(table, plan, None, control)?;
    if !table.design.fills_gaps {
        add_network(&mut found, table, plan, control);
    }
    for finding in &mut found.findings {
        if let Finding::Network(network) = finding {
            network.add_derived(whole, &plan.derived, &Control::default())?;
        }
    }
    let beyond = beyond_limit(&found, table, plan, control).map(Finding::BeyondLimit);
    found.findings.extend(beyond.into_iter().chain(besides));
    conclude(found, Source::Table(table), plan, control)
}

/// The best network among the given parent sets that are within the settings' parent limit.
pub fn solve_scores(
    scores: &Candidates,
    settings: &Settings,
    control: &Control,
) -> Result<Outcome> {
    let (source, plan) = (Source::Scores(scores), Plan::for_scores(scores, settings, control)?);
    if plan.heuristic.is_some() {
        return Err(Error::usage(message!(
            "{} needs data, and these are local scores",
            Setting::Algorithm
        )));
    }
    solve::solve(source, &plan, control)
}

/// The graph alone, as a bootstrap or a cross-validation needs it many times. `work` is the
/// budget of a plan whose limit was found and not stated.
pub(super) fn learn(
    table: &Table,
    plan: &Plan,
    work: Option<u64>,
    control: &Control,
) -> Result<Outcome> {
    conclude(find(table, plan, work, control)?, Source::Table(table), plan, control)
}

fn find(table: &Table, plan: &Plan, work: Option<u64>, control: &Control) -> Result<Found> {
    let found = match (&plan.heuristic, work) {
        _ if table.design.fills_gaps => em::find(table, plan, control),
        (_, Some(work)) => limit::within(table, plan, work, control),
        (Some(options), None) => heuristic::learn(table, &plan.knowledge, options, control),
        (None, None) if plan.finds_limit => {
            limit::find_and_bound(table, plan, limit::BUDGET, control)
        }
        (None, None) => solve::find(Source::Table(table), plan, None, control),
    };
    Ok(annotate(found?, Source::Table(table), plan))
}

/// What the parent limit costs, as far as a short search from the optimum can tell.
fn beyond_limit(
    found: &Found,
    table: &Table,
    plan: &Plan,
    control: &Control,
) -> Option<BeyondLimit> {
    let limit =
        plan.max_parents.filter(|&limit| !plan.finds_limit && limit < table.variables() - 1)?;
    let optimum = found.dag.as_ref().filter(|_| found.status == Status::Optimal)?;
    let (dag, score) = heuristic::improve(
        table,
        &plan.knowledge,
        plan.function,
        plan.cap,
        optimum,
        &control.silent(),
    )?;
    let is_better = !Gap::new(found.score, score).is_closed();
    let breaks_limit = dag.families().any(|(_, parents)| parents.len() > limit);
    (is_better && breaks_limit).then_some(BeyondLimit { score, dag })
}

/// Fits the parameters, so that the result predicts and samples without its table.
fn add_network(found: &mut Found, table: &Table, plan: &Plan, control: &Control) {
    let Some(dag) = &found.dag else { return };
    let states = |variable: usize| table.columns[variable].arity().max(1) as f64;
    let size = |(child, parents): (usize, &VarSet)| {
        parents.with(child).iter().map(states).product::<f64>()
    };
    let is_discrete = plan.function.score.columns() == Columns::States;
    if is_discrete && dag.families().map(size).sum::<f64>() > MOST_STORED_PROBABILITIES {
        return;
    }
    match Network::fit_within(table, dag, plan.function, plan.seed, &control.with_grace(GRACE)) {
        Ok(network) => found.findings.push(Finding::Network(network)),
        Err(cause) => {
            let message = message!("the network is not fitted: {}", cause);
            found.notes.push(Note::new(NoteKind::NotFitted, message));
        }
    }
}

impl Table {
    /// Whether it has gaps that are unknowns, as [`Missing::Em`](crate::Missing::Em) asks.
    pub fn has_unknowns(&self) -> bool {
        self.design.fills_gaps
    }
}
