//! What was proved and what was modelled, in plain words.

use super::notation::counted;
use crate::data::Form;
use crate::outcome::{Outcome, ProvedTo, Status};
use crate::score::Columns;
use itertools::Itertools;

/// What the status means.
pub fn ending(outcome: &Outcome) -> String {
    let provenance = &outcome.provenance;
    String::from(match outcome.status {
        Status::Heuristic if outcome.bootstrap().is_some() => "an average over resampled tables",
        _ if outcome.bootstrap().is_some() => {
            "stopped early: an average over the replicates so far"
        }
        Status::Optimal if provenance.function.is_none() => {
            "proved: best among the parent sets listed"
        }
        Status::Optimal => {
            return format!("proved: no {} scores higher", rival(outcome, provenance.max_parents));
        }
        Status::TimeLimit => "time ran out: the best found so far",
        Status::WorkLimit => "the budget of work ended: the best found so far",
        Status::MemoryLimit => "memory ran short: the best found so far",
        Status::Interrupted => "stopped early: the best found so far",
        Status::Heuristic if outcome.em().is_some() => {
            "gaps were filled by EM, so it is not proved to be the best"
        }
        Status::Heuristic => "not proved to be the best",
        Status::Feasible => "a valid graph, not proved to be the best",
    })
}

/// What was proved by a run that did not prove its graph the best.
pub fn short_of_optimal(outcome: &Outcome) -> Option<String> {
    let above = |limit, bound: f64| format!("no {} scores above {bound:.6}", rival(outcome, limit));
    if let Some(round) = outcome.em().and_then(|em| em.last_round) {
        let claim = match round.proves_the_graph() {
            true => format!("no {} scores higher", rival(outcome, round.max_parents)),
            false => {
                let bound = above(round.max_parents, round.bound?);
                format!("{bound}, and this one scores {:.6}", round.score?)
            }
        };
        return Some(format!("on the table with its gaps filled, {claim}"));
    }
    if let Some(&ProvedTo { max_parents, bound }) = outcome.proved_to() {
        return Some(format!("{}; this one has more parents", above(Some(max_parents), bound)));
    }
    let is_open = outcome.status != Status::Optimal && outcome.provenance.function.is_some();
    Some(above(outcome.provenance.max_parents, outcome.bound.filter(|_| is_open)?))
}

/// A network that a proof at this limit covers.
fn rival(outcome: &Outcome, limit: Option<usize>) -> String {
    let parents = match limit {
        Some(limit) => format!("at most {}", counted(limit, "parent")),
        None => "any number of parents".into(),
    };
    let knowledge =
        if outcome.provenance.with_knowledge { " that keeps the knowledge" } else { "" };
    format!("network with {parents}{knowledge}")
}

/// How many columns were taken each way.
pub fn columns(outcome: &Outcome) -> Option<String> {
    let schema = outcome.schema.as_ref()?;
    let derived = &outcome.provenance.derived;
    let searched = schema.variables.iter().enumerate();
    let searched = searched.filter(|(v, _)| derived.iter().all(|derived| derived.variable != *v));
    let count = |kind: Form| searched.clone().filter(|(_, variable)| variable.kind == kind).count();
    let kinds = [
        (count(Form::Discrete), "as categories"),
        (count(Form::Continuous), "as numbers"),
        (count(Form::Ordinal), "as ranks"),
        (count(Form::Binned), "cut into bins"),
        (derived.len(), "derived"),
    ];
    let kinds = kinds.into_iter().filter(|kind| kind.0 > 0).enumerate();
    let mut kinds = kinds.map(|(place, (count, how))| match place {
        0 => format!("{} {how}", counted(count, "column")),
        _ => format!("{count} {how}"),
    });
    Some(kinds.join(", "))
}

/// The same, and how they may depend on each other.
pub fn model(outcome: &Outcome) -> Option<String> {
    let (function, schema) = outcome.provenance.function.zip(outcome.schema.as_ref())?;
    let relations = match function.score.columns() {
        Columns::States => "a table of probabilities for each",
        Columns::Measurements => "straight-line relations",
        Columns::Both | Columns::Judged => "straight-line relations and differences between groups",
    };
    let past = schema
        .recipe
        .lags
        .as_ref()
        .map(|timing| format!("; each time given {} before it", counted(timing.depth, "time")));
    Some(format!("{}; {relations}{}", columns(outcome)?, past.unwrap_or_default()))
}
