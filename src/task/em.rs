//! Learning from a table whose gaps are unknowns.

use crate::analysis::em::{self, Found, Learner};
use crate::data::Table;
use crate::network::{Gaps, Network};
use crate::outcome::{EmReport, Finding, Outcome, Status};
use crate::run::{Control, Error, Result};
use crate::score::{ScoreFunction, collinear};

/// Structural EM with `learner` as its maximising step. The outcome is the learner's for the best
/// graph, with the score of the observed cells, no bound, and no finding that holds only for a
/// completed table. Its status is `Heuristic`, or the limit that cut the search short.
pub(crate) fn run(
    table: &Table,
    learner: &Learner,
    function: ScoreFunction,
    seed: u64,
    control: &Control,
) -> Result<Outcome> {
    let (gaps, started) = (Gaps::new(table, seed, control)?, control.elapsed());
    let Found { mut outcome, judged, rounds, starts, converged, cut_short } =
        em::search(&gaps, learner, function, control)?;
    if let Some(child) = judged.local_scores.iter().position(|score| !score.is_finite()) {
        return Err(collinear(table, &judged.dag.parents(child).with(child)));
    }
    outcome.status = cut_short.unwrap_or(Status::Heuristic);
    outcome.score = outcome.dag.as_ref().map(|_| judged.score());
    outcome.bound = None;
    outcome.stats.rows = Some(table.rows());
    outcome.stats.solving_seconds = control.elapsed() - started - outcome.stats.scoring_seconds;
    outcome.reading.clone_from(&table.reading);
    outcome.schema.clone_from(&table.schema);
    outcome.findings.retain(|finding| matches!(finding, Finding::Conflicts(_)));
    let (log_likelihood, missing_cells) = (judged.fitted.log_likelihood, gaps.count());
    outcome.add(Finding::Em(EmReport { log_likelihood, converged, rounds, starts, missing_cells }));
    outcome.add(Finding::Network(judged.fitted.network));
    Ok(outcome)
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
