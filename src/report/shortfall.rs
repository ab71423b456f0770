//! Why a limit ended a run short of a proof, and what to try next.

use super::notation::{counted, grouped};
use crate::heuristic::Algorithm;
use crate::outcome::{Outcome, Status};
use crate::run::{Message, Setting};
use crate::score::family_count;
use itertools::Itertools;

/// No run is refused for so many parent sets, and most list them within a minute.
const FEW_FAMILIES: f64 = 1e7;
/// The next run gets this many times as long, in whole steps of this many seconds.
const LONGER: f64 = 10.0;
const TIME_STEP: f64 = 600.0;

/// A setting to run again with, and what it does.
pub struct Step {
    pub setting: Message,
    pub effect: &'static str,
}

/// Unlike a bare higher limit, this one is never refused for the size of the problem.
pub fn beyond_the_limit() -> Step {
    let effect = "looks for such networks, and ends by itself";
    Step { setting: Setting::MaxParents.to("auto"), effect }
}

/// `None` unless a limit ended an exact search.
pub fn reason(outcome: &Outcome) -> Option<String> {
    (is_cut_short(outcome) && is_exact(outcome) && outcome.em().is_none()).then_some(())?;
    if outcome.bound.is_some() || outcome.provenance.function.is_none() {
        return Some("the search had not yet ruled out every other network".into());
    }
    let variables = outcome.variables.len();
    let parents = outcome.provenance.max_parents.unwrap_or(most_parents(outcome).max(1));
    Some(format!(
        "a bound needs the score of every possible set of parents, and the run did not get through \
         them: {} with up to {} each can have {} such sets",
        counted(variables, "variable"),
        counted(parents, "parent"),
        roughly(family_count(variables, Some(parents)))
    ))
}

pub fn next_steps(outcome: &Outcome) -> Vec<Step> {
    if !is_cut_short(outcome) {
        return Vec::new();
    }
    // A budget of work ends alike on every machine, and so must its advice.
    let seconds = match outcome.status {
        Status::WorkLimit => 0.0,
        _ => outcome.stats.scoring_seconds + outcome.stats.solving_seconds,
    };
    let longer = (LONGER * seconds / TIME_STEP).ceil().max(1.0) * TIME_STEP;
    let more = match outcome.status {
        Status::MemoryLimit => {
            Step { setting: Setting::MemoryLimit.into(), effect: "can give it more memory" }
        }
        _ => Step { setting: Setting::TimeLimit.to(longer), effect: "searches for longer" },
    };
    let smaller = lower_limit(outcome).map(|limit| Step {
        setting: Setting::MaxParents.to(limit),
        effect: "asks a smaller question, which is easier to prove",
    });
    [more].into_iter().chain(smaller).collect()
}

fn is_cut_short(outcome: &Outcome) -> bool {
    use Status::*;
    outcome.bootstrap().is_none()
        && matches!(outcome.status, TimeLimit | WorkLimit | MemoryLimit | Interrupted)
}

fn is_exact(outcome: &Outcome) -> bool {
    serde_json::from_value::<Algorithm>(outcome.provenance.method.as_str().into()).is_err()
}

/// Of the variables that were searched for.
fn most_parents(outcome: &Outcome) -> usize {
    let derived = outcome.provenance.derived.iter().map(|derived| derived.variable).collect();
    let dag = outcome.dag.as_ref().map(|dag| dag.isolating(&derived));
    dag.iter().flat_map(|dag| dag.families()).map(|(_, parents)| parents.len()).max().unwrap_or(0)
}

/// One that is quick to list, and leaves room for the edges that the knowledge requires.
fn lower_limit(outcome: &Outcome) -> Option<usize> {
    (is_exact(outcome) && outcome.provenance.function.is_some()).then_some(())?;
    let required = outcome.marks.required_edges.iter().counts_by(|arc| arc.1).into_values().max();
    let highest = match outcome.provenance.max_parents {
        Some(limit) => most_parents(outcome).min(limit.saturating_sub(1)),
        None => most_parents(outcome),
    };
    let highest = outcome.proved_to().map_or(highest, |proved| proved.max_parents);
    let is_quick =
        |&limit: &usize| family_count(outcome.variables.len(), Some(limit)) <= FEW_FAMILIES;
    (required.unwrap_or(1)..=highest).rev().find(is_quick)
}

fn roughly(count: f64) -> String {
    match count {
        ..1e7 => grouped(count, 0),
        ..1e10 => format!("{} million", grouped(count / 1e6, 0)),
        ..1e15 => format!("{} billion", grouped(count / 1e9, 0)),
        _ => "over a million billion".into(),
    }
}
