//! Learning from a table whose gaps are unknowns.

use super::plan::{Plan, Source};
use super::settings::Solver;
use super::solve;
use crate::analysis::em::{self, Ending};
use crate::data::Table;
use crate::heuristic::{self, Algorithm};
use crate::network::{Gaps, Network};
use crate::outcome::{Completed, EmReport, Finding, Found, Outcome, Stats, Status};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message};
use crate::score::family_count;
use std::cell::Cell;

/// The work, some seconds' worth, after which a round gives up its proof. EM claims none anyway.
const ROUND_WORK: u64 = 2_000_000_000;
/// Nor does it score the parent sets, if those of up to three parents are more than this.
const MOST_FAMILIES: f64 = 1e9;

/// Structural EM. It gives the best round's graph with the score of the observed cells, and nothing
/// that holds only for a completed table. Its status is `Heuristic`, or the limit that cut it short.
pub fn find(table: &Table, plan: &Plan, control: &Control) -> Result<Found> {
    plan.refuse_analyses("the many of EM").map_err(|refusal| {
        let [drop, state] = ["drop-rows", "state"].map(|way| Setting::Missing.to(way));
        Error::usage(message!("{}: give {} or {}", refusal, drop, state))
    })?;
    let (gaps, started) = (Gaps::new(table, plan.seed, control)?, control.elapsed());
    let round = plan.for_replicate(plan.seed);
    let Ending { best, judged, rounds, starts, converged, cut_short } =
        em::search(&gaps, &learner(&round, table.variables(), ROUND_WORK), plan.function, control)?;
    let solving_seconds = control.elapsed() - started - best.stats.scoring_seconds;
    let conflicts =
        best.findings.into_iter().filter(|found| matches!(found, Finding::Conflicts(_)));
    let mut found = Found {
        status: cut_short.unwrap_or(Status::Heuristic),
        settings: best.settings,
        stats: Stats { rows: Some(table.rows()), solving_seconds, ..best.stats },
        notes: best.notes,
        findings: conflicts.collect(),
        ..Found::new(best.dag, best.essential)
    };
    let Some(judged) = judged else {
        let fact = message!(
            "EM was stopped before it had fitted a graph, so this one has no score or parameters, \
             and comes from gaps filled from their own columns"
        );
        let message = fact.advise(message!("raise {}", Setting::TimeLimit));
        found.notes.push(Note::new(NoteKind::Unfinished, message));
        return Ok(found);
    };
    found.score = found.dag.as_ref().map(|_| judged.score());
    let (log_likelihood, missing_cells) = (judged.fitted.log_likelihood, gaps.count());
    let report =
        EmReport { log_likelihood, converged, rounds, starts, missing_cells, last_round: None };
    found.findings.extend([Finding::Em(report), Finding::Network(judged.fitted.network)]);
    found.completed = Some(Completed { table: judged.fitted.completed, entropy: judged.entropy });
    Ok(found)
}

/// The maximising step. Completed tables are much alike, so once exact search has failed to prove
/// one, the search over orders takes the rest.
pub(super) fn learner(
    plan: &Plan,
    variables: usize,
    work: u64,
) -> impl Fn(&Table, &Control) -> Result<Found> {
    let Plan { function, max_parents, seed, .. } = *plan;
    let algorithm = Algorithm::Orders;
    let orders =
        heuristic::Options { algorithm, function, max_parents, seed, ..Default::default() };
    let families = family_count(variables, Some(max_parents.unwrap_or(3).min(3)));
    let is_hard = Cell::new(plan.solver == Solver::Auto && families > MOST_FAMILIES);
    move |completed, control| match plan.heuristic.as_ref().or(is_hard.get().then_some(&orders)) {
        Some(options) => heuristic::learn(completed, &plan.knowledge, options, control),
        None => solve::find(Source::Table(completed), plan, Some(work), control)
            .inspect(|found| is_hard.set(found.status != Status::Optimal)),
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
