//! The headline facts of a result, in words.

use super::claim;
use super::edges::{Edge, Edges};
use super::notation::counted;
use super::view::View;
use crate::data::{Table, WeightKind};
use crate::outcome::{Outcome, Status};
use crate::score::Odds;
use itertools::Itertools;
use serde_json::Value;

/// The method of a graph that was not learned.
pub const GIVEN: &str = "given";
pub const UNRECORDED: &str = "this result was stored without a full record of which arrows the \
    knowledge decided, so some that seem found may be assumed";

pub fn is_given(outcome: &Outcome) -> bool {
    outcome.provenance.method == GIVEN
}

/// Whether [`UNRECORDED`] holds.
pub fn lacks_assumed(outcome: &Outcome) -> bool {
    outcome.provenance.with_knowledge && outcome.marks.assumed.is_none()
}

/// The status as JSON spells it.
pub fn status_word(status: Status) -> String {
    plain(&serde_json::json!(status))
}

/// Labelled lines: what was proved and modelled first, then what the result holds for.
pub fn facts(View { outcome, table, .. }: View, edges: &Edges) -> Vec<(&'static str, String)> {
    let bound = outcome.bound.map(|bound| match outcome.score {
        Some(score) => format!("{bound:.6} (gap {:.6})", (bound - score).max(0.0)),
        None => format!("{bound:.6}"),
    });
    let replicates = outcome.bootstrap().map(|bootstrap| {
        format!("{}, of which {} proved optimal", bootstrap.replicates, bootstrap.proved)
    });
    let status = format!("{} ({})", status_word(outcome.status), claim::ending(outcome));
    let facts = [
        ("status", Some(status)),
        ("proved", claim::short_of_optimal(outcome)),
        ("model", claim::model(outcome)),
        ("score", outcome.score.map(|score| format!("{score:.6}"))),
        ("bound", bound),
        ("solver said", outcome.solver_status().cloned()),
        ("replicates", replicates),
        ("settings", Some(settings(outcome))),
        ("method", Some(method(outcome)).filter(|method| !method.is_empty())),
        ("warm start", warm_start(outcome)),
        ("weights", table.and_then(weights)),
        ("experiments", table.and_then(experiments)),
        ("EM", em(outcome)),
        ("graph", Some(size(outcome, edges))),
        ("work", work(outcome)),
    ];
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}

/// The score, parent limit and knowledge that the result holds for.
pub fn settings(outcome: &Outcome) -> String {
    let provenance = &outcome.provenance;
    let knowledge = if provenance.with_knowledge { ", with knowledge" } else { "" };
    let limits = match (provenance.function, provenance.max_parents) {
        // A file does not say which parent sets it leaves out.
        (None, None) => "the parent sets listed".into(),
        (None, limit) => format!("the parent sets listed with {}", parent_limit(limit)),
        (Some(_), limit) => parent_limit(limit),
    };
    let score = provenance.function.map_or("scores from a file".into(), |score| score.to_string());
    format!("{score}, {limits}{knowledge}")
}

/// Nothing is known of the scores in a file.
pub fn kind_of_odds(outcome: &Outcome) -> Odds {
    outcome.provenance.function.map_or(Odds::Rough, |function| function.score.definition().odds)
}

pub fn parent_limit(limit: Option<usize>) -> String {
    limit.map_or("no parent limit".into(), |limit| format!("at most {}", counted(limit, "parent")))
}

/// What a picture is a picture of.
pub fn caption(outcome: &Outcome) -> String {
    let claim = match (outcome.bootstrap(), outcome.status) {
        _ if is_given(outcome) => return "A graph that was given, and not learned".into(),
        (Some(bootstrap), _) => {
            format!("Average over {}", counted(bootstrap.replicates, "resample"))
        }
        (None, Status::Optimal) if outcome.provenance.function.is_none() => {
            "Best among the parent sets listed".into()
        }
        (None, Status::Optimal) => "Proved best".into(),
        (None, _) if outcome.em().is_some() => "Missing cells filled by EM; not proved best".into(),
        (None, _) => "Not proved best".into(),
    };
    let score = outcome.score.map_or(String::new(), |score| format!(", score {score:.2}"));
    format!("{claim}{score} ({})", settings(outcome))
}

fn method(outcome: &Outcome) -> String {
    let provenance = &outcome.provenance;
    let extra = provenance.extra.iter().filter(|(_, value)| !value.is_null());
    extra.fold(provenance.method.clone(), |line, (key, value)| {
        format!("{line}, {} {}", key.replace('_', " "), plain(value))
    })
}

fn warm_start(outcome: &Outcome) -> Option<String> {
    let start = outcome.warm_start()?;
    let repair = match (start.repaired, start.given_score) {
        (false, _) => String::new(),
        (true, None) => " after repair".into(),
        (true, Some(given)) => format!(" after repair ({given:.6} as given)"),
    };
    let distance = counted(start.edge_distance, "edge");
    Some(format!(
        "{:.6}{repair}; {:.6} and {distance} from the result",
        start.score, start.score_gap
    ))
}

fn weights(table: &Table) -> Option<String> {
    let size = table.size();
    if let Some(subjects) = subjects(table) {
        return Some(format!("{}, whose rows count as {size:.1}", counted(subjects, "subject")));
    }
    Some(match table.design.weights.as_ref()?.kind {
        WeightKind::Counts => format!("counts, which stand for {size:.0} rows"),
        WeightKind::Survey => format!("survey weights, worth {size:.1} equal rows"),
        WeightKind::Expected => format!("fractions, which sum to {size:.1} rows"),
    })
}

/// How many subjects there are, if their rows count for less than independent ones.
pub fn subjects(table: &Table) -> Option<usize> {
    let last = table.design.effect.and(table.design.subjects.as_ref())?.iter().max()?;
    Some(*last as usize + 1)
}

/// How many rows had some variable set from outside, and which variables those were.
pub fn interventions(table: &Table) -> Option<(usize, Vec<usize>)> {
    let found = table.design.interventions.as_ref()?;
    let rows = found.of_row.iter().filter(|&&regime| !found.regimes[regime as usize].is_empty());
    let targets = found.regimes.iter().flat_map(|regime| regime.iter());
    Some((rows.count(), targets.sorted().dedup().collect()))
}

fn experiments(table: &Table) -> Option<String> {
    let (rows, targets) = interventions(table)?;
    Some(format!(
        "{} set from outside, in {}",
        counted(targets.len(), "variable"),
        counted(rows, "row")
    ))
}

fn em(outcome: &Outcome) -> Option<String> {
    let em = outcome.em()?;
    Some(format!(
        "{} after {} from {}; {} filled; log-likelihood of the observed cells {:.6}",
        if em.converged { "converged" } else { "not converged" },
        counted(em.rounds, "round"),
        counted(em.starts, "start"),
        counted(em.missing_cells, "missing cell"),
        em.log_likelihood
    ))
}

fn size(outcome: &Outcome, edges: &Edges) -> String {
    let arrows = edges.count(Edge::is_directed);
    let variables = counted(outcome.variables.len(), "variable");
    format!(
        "{variables}, {}, {}",
        counted(arrows, "arrow"),
        counted(edges.all.len() - arrows, "line")
    )
}

fn work(outcome: &Outcome) -> Option<String> {
    let stats = &outcome.stats;
    let timed = |seconds: f64, what| (seconds > 0.0).then(|| format!("{seconds:.2} s {what}"));
    let parts = [
        stats.rows.map(|rows| counted(rows, "row")),
        stats.candidates.map(|candidates| counted(candidates, "candidate parent set")),
        (stats.nodes > 0).then(|| counted(stats.nodes as usize, "node")),
        timed(stats.scoring_seconds, "scoring"),
        timed(stats.solving_seconds, "solving"),
    ];
    parts.into_iter().flatten().reduce(|line, part| format!("{line}, {part}"))
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
