//! How much scoring a request would take, known before any is done.

use super::Request;
use super::budget::subsets;
use crate::data::Table;
use crate::run::{Error, Result, Setting, message};
use itertools::Itertools;

/// With more parent sets than this, too many survive pruning for a proof to be in reach.
const MOST_FAMILIES: f64 = 2e9;
/// Parent sets times rows: about an hour of one core.
const MOST_ROW_VISITS: f64 = 5e13;

/// How many families there are before pruning. It can exceed 2^64.
pub fn family_count(variables: usize, max_parents: Option<usize>) -> f64 {
    variables as f64 * subsets(variables.saturating_sub(1), max_parents.unwrap_or(usize::MAX))
}

/// The refusal that scoring gives without a limit on its time or work, if the problem is too large
/// and a trial shows that pruning does not make up for it.
pub fn check_size(table: &Table, request: &Request) -> Result<()> {
    let variables = || 0..table.variables();
    let idle: Vec<bool> = table.columns.iter().map(|c| c.arity() == 1).collect();
    let informative = idle.iter().filter(|&&idle| !idle).count();
    let score = request.function.score.definition();
    let is_free = request.knowledge.is_empty() && score.distributions.allows_every_arc;
    let choices = |child: usize| match is_free {
        true if idle[child] => 0,
        true => informative - 1,
        false => {
            variables().filter(|&p| request.may_be_parent(table, |v| idle[v], p, child)).count()
        }
    };
    // How many children have each number of possible parents.
    let choices =
        variables().filter(|&v| request.wants(v)).map(choices).sorted().dedup_with_count();
    let choices = choices.collect_vec();
    let count = |limit: usize| {
        choices
            .iter()
            .map(|&(children, items)| children as f64 * subsets(items, limit))
            .sum::<f64>()
    };
    let visits = if score.visits_rows { table.rows() as f64 } else { 1.0 };
    let fits = |limit: usize| count(limit) <= MOST_FAMILIES.min(MOST_ROW_VISITS / visits);
    let limit = request.max_parents.unwrap_or(usize::MAX).min(useful_parents(table, request));
    if fits(limit) {
        return Ok(());
    }
    let feasible = (1..).take_while(|&lower| fits(lower)).last().unwrap_or(0);
    let size = match count(limit) {
        count if count.is_finite() => format!("about {count:.1e}"),
        _ => "over 1e308".into(),
    };
    Err(Error::too_large(message!(
        "too large to score: {} variables and {} rows give {size} parent sets; lower {} \
         to {feasible}, or give {} for the best graph in that time",
        table.variables(),
        table.rows(),
        Setting::MaxParents,
        Setting::TimeLimit
    )))
}

/// Under BIC and AIC, more parents than this cost more than all of a child's entropy.
fn useful_parents(table: &Table, request: &Request) -> usize {
    let penalty = request.function.price(table.size());
    let is_bounded = request.function.score.definition().bounds_entropy;
    if !is_bounded || penalty == 0.0 || request.knowledge.has_requirements() {
        return usize::MAX;
    }
    let most_gain = table.size() * std::f64::consts::LN_2 + request.margin;
    (1.0 + most_gain / penalty).log2() as usize
}
