//! `--max-parents auto`: the best graph that a budget of work finds, and a proof for as many parents
//! as it allows.

mod budget;
mod claim;
mod rounds;
#[cfg(test)]
mod tests;

pub use budget::BUDGET;

use super::plan::{Plan, Source};
use super::prepare::orders;
use super::solve;
use crate::data::Table;
use crate::graph::Dag;
use crate::heuristic;
use crate::outcome::{Found, Status};
use crate::run::{Control, Result};
use crate::score::Columns;
use budget::{Budget, with_usual_memory};
use rounds::Rounds;
pub use rounds::{is_small, most_parents};

/// A bound without a list takes this share of a time limit, or of the budget and on top of it.
const BOUND_SHARE: f64 = 0.15;

/// A run that chose its own parent limit.
pub struct Reached {
    /// The best graph seen, and what was proved.
    pub found: Found,
    /// The last limit at which the parent sets were listed. If none could be, the plan's own.
    pub limit: Option<usize>,
}

/// The same as [`find`] for a solve's own result. If it is not proved, measurements still get a bound
/// for any number of parents, which no certificate could hold.
pub fn find_and_bound(table: &Table, plan: &Plan, work: u64, control: &Control) -> Result<Found> {
    let may_bound =
        plan.certificate.is_none() && plan.function.score.columns() == Columns::Measurements;
    let hurried = &control.share_of_time(if may_bound { 1.0 - BOUND_SHARE } else { 1.0 });
    let mut rounds = Rounds::run(table, plan, None, Budget::new(work, control), hurried)?;
    rounds.control = control;
    if may_bound {
        rounds.bound_unlisted((BOUND_SHARE * work as f64) as u64);
    }
    Ok(rounds.conclude()?.found)
}

/// The table must be complete. A time limit takes the place of `work`, and a legal `start` that of
/// the first search over orders.
pub fn find(
    table: &Table,
    plan: &Plan,
    start: Option<&Dag>,
    work: u64,
    control: &Control,
) -> Result<Reached> {
    Rounds::run(table, plan, start, Budget::new(work, control), control)?.conclude()
}

/// One run of a plan whose limit is settled, which ends by itself.
pub fn within(table: &Table, plan: &Plan, work: u64, control: &Control) -> Result<Found> {
    let Some(options) = &plan.heuristic else {
        return solve::find(
            Source::Table(table),
            plan,
            Some(work),
            &with_usual_memory(table, control),
        );
    };
    heuristic::learn(table, &plan.knowledge, &options.clone().within(work), control)
}

impl Reached {
    /// The plan for many tables like this one. Where it could not be proved, they would each use up a
    /// budget in vain, so they get the search over orders.
    pub fn plan_for_many(&self, plan: &Plan) -> Plan {
        let needed = self.found.dag.as_ref().map_or(0, most_parents);
        let is_proved = matches!(self.found.status, Status::Optimal | Status::Feasible);
        settled(plan, self.limit.map(|limit| limit.max(needed)), is_proved)
    }
}

/// The plan with this limit, for exact search or else for the search over orders.
pub fn settled(plan: &Plan, max_parents: Option<usize>, is_exact: bool) -> Plan {
    let settled = Plan { max_parents, finds_limit: false, ..plan.clone() };
    Plan { heuristic: (!is_exact).then(|| orders(&settled)), ..settled }
}
