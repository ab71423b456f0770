//! Learning from a table whose gaps are unknowns. A heuristic climbs first. Unless one was asked for,
//! that is the search over orders, and exact search then takes the table that it has completed. So the
//! result is never worse than that heuristic's.

mod allowance;
mod last_round;
#[cfg(test)]
mod tests;

use super::limit::Reached;
use super::plan::{Plan, Source};
use super::{prepare, solve};
use crate::analysis::em::{self, Ending, Judge, Judged};
use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::heuristic;
use crate::network::{Gaps, Network};
use crate::outcome::{Completed, EmReport, Finding, Found, Outcome, Status};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, Stop, message, quoted};
use allowance::{Allowance, USUAL, budget_of};

/// The share of a time limit for the climbs, where exact search follows.
const CLIMBS_SHARE: f64 = 0.6;
/// A climb's first pass over the variables may take this many times its share.
const OVERRUN: u64 = 2;

/// Structural EM. It gives the best graph with the score of the observed cells. Its status is
/// `Heuristic`, or the limit that cut it short.
pub fn find(table: &Table, plan: &Plan, control: &Control) -> Result<Found> {
    run(table, plan, USUAL, control).map(|(found, _)| found)
}

/// The table of an exact solve's last round, and what that round reached.
pub fn completed(table: &Table, plan: &Plan, control: &Control) -> Result<(Table, Reached)> {
    let (found, last) = run(table, plan, USUAL, control)?;
    control.check("filling the gaps")?;
    let Some((last, Completed { table: own, .. })) = last.zip(found.completed) else {
        return Err(Stop::WorkLimit.error("filling the gaps"));
    };
    Ok((last.table.unwrap_or(own), last.reached))
}

fn run(
    table: &Table,
    plan: &Plan,
    allowance: Allowance,
    control: &Control,
) -> Result<(Found, Option<last_round::Solved>)> {
    let is_exact = plan.heuristic.is_none();
    if is_exact {
        solve::check(Source::Table(table), plan)?;
    }
    let (function, started) = (plan.function, control.elapsed());
    let gaps = &em::gaps_for(table, function, plan.seed, control)?;
    let budget = &budget_of(allowance.climbs, control);
    let judge = Judge { gaps, function, budget };
    let limits = &control.share_of_time(if is_exact { CLIMBS_SHARE } else { 1.0 });
    let Ending { best, judged, mut rounds, starts, mut converged, cut_short } =
        em::search(judge, &learner(plan), limits)?;
    let conflicts =
        best.findings.into_iter().filter(|found| matches!(found, Finding::Conflicts(_)));
    let mut found = Found {
        status: cut_short.unwrap_or(Status::Heuristic),
        settings: if is_exact { Default::default() } else { best.settings },
        notes: best.notes,
        findings: conflicts.collect(),
        lacks_certificate: plan.certificate.is_some(),
        ..Found::new(best.dag, best.essential)
    };
    found.stats.work = budget.spent();
    let mut last = None;
    if let Some(judged) = judged {
        let mut judged = scorable(judged, judge, plan, control)?;
        if is_exact {
            let exact = allowance.exact + budget.left().unwrap_or(0);
            let allowance = Allowance { exact, ..allowance };
            (judged, last) = last_round::run(&mut found, gaps, judged, plan, allowance, control)?;
        }
        if found.dag.is_some() {
            found.essential = Pdag::interventional(&judged.dag, table.regimes());
            found.dag = Some(judged.dag.clone());
        }
        rounds += last.as_ref().map_or(0, |last| last.rounds);
        converged &= last.as_ref().is_none_or(|last| last.table.is_none());
        let report = EmReport {
            log_likelihood: judged.fitted.log_likelihood,
            converged,
            rounds,
            starts,
            missing_cells: gaps.count(),
            last_round: last.as_ref().map(|last| last.report(&judged, function)),
        };
        found.score = found.dag.as_ref().map(|_| judged.score());
        let network = judged.fitted.network.with_errors(table);
        found.findings.extend([Finding::Em(report), Finding::Network(network)]);
        found.completed =
            Some(Completed { table: judged.fitted.completed, entropy: judged.entropy });
    } else {
        let fact = message!(
            "EM was stopped before it had fitted a graph, so this one has no score or parameters, \
             and comes from gaps filled from their own columns"
        );
        let message = fact.advise(message!("raise {}", Setting::TimeLimit));
        found.notes.push(Note::new(NoteKind::Unfinished, message));
    }
    if found.lacks_certificate && last.is_none() {
        let words = "EM was stopped before its last round, so there is no certificate";
        found.notes.push(Note::new(NoteKind::NoCertificate, words));
    }
    found.stats.rows = Some(table.rows());
    found.stats.solving_seconds = control.elapsed() - started - found.stats.scoring_seconds;
    Ok((found, last))
}

/// Filled cells can make a relation exact that the learner's table only came near. Such a family has no
/// score, and keeps only the parents that the knowledge requires.
fn scorable(judged: Judged, judge: Judge, plan: &Plan, control: &Control) -> Result<Judged> {
    let mut dag = judged.dag.clone();
    for (parent, child) in judged.dag.arcs() {
        if !judged.local_scores[child].is_finite() && !plan.knowledge.requires_edge(parent, child) {
            dag.remove_arc(parent, child);
        }
    }
    let judged = match dag == judged.dag {
        true => judged,
        false => {
            judge.of(dag, &judged.fitted.completed, None, 1.0, &control.with_grace(em::GRACE))?
        }
    };
    let Some(child) = judged.local_scores.iter().position(|score| !score.is_finite()) else {
        return Ok(judged);
    };
    Err(Error::input(message!(
        "{} has no score once its gaps are filled, since its parents leave it no spread: {} it",
        quoted(&judge.gaps.table().columns[child].name),
        Setting::Exclude
    )))
}

/// The maximising step of the climbs.
fn learner(plan: &Plan) -> impl Fn(&Table, Option<&Dag>, Option<u64>, &Control) -> Result<Found> {
    let usual = plan.for_replicate(plan.seed).heuristic.unwrap_or_else(|| prepare::orders(plan));
    move |table, start, work, control| {
        let most_work = work.unwrap_or(u64::MAX);
        let (utmost_work, start) = (Some(most_work.saturating_mul(OVERRUN)), start.cloned());
        let options = heuristic::Options { most_work, utmost_work, start, ..usual.clone() };
        heuristic::learn(table, &plan.knowledge, &options, control)
    }
}

impl Network {
    /// The table with each unknown filled by one draw, given the other cells of its row. Gaps that
    /// are a state stay. With counts each individual has a draw, so a row may become several.
    pub fn complete(&self, table: &Table, seed: u64, control: &Control) -> Result<Table> {
        if !table.design.fills_gaps {
            return Ok(table.clone());
        }
        self.check_variables(table)?;
        let gaps = Gaps::new(table, seed, control)?;
        if !gaps.has_states_of(self) {
            return Err(Error::usage("the network was fitted to a table with other states"));
        }
        gaps.drawn_once(self, control)
    }
}

impl Table {
    /// This table with its unknowns filled by the network that EM learned from it.
    pub fn completed(&self, outcome: &Outcome, control: &Control) -> Result<Self> {
        let table = self.as_learned(outcome, control)?;
        let complete =
            |network: &Network| network.complete(table, outcome.provenance.seed, control);
        outcome.network().map_or_else(|| Ok(table.clone()), complete)
    }
}
