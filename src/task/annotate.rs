//! What a result should say besides its graph.

use super::missingness;
use super::plan::{Plan, Source};
use crate::graph::Dag;
use crate::outcome::{Found, Outcome, Provenance, Question, Truth, finish};
use crate::run::{Control, Message, Note, NoteKind, Result, Setting, message, quoted};
use itertools::Itertools;

/// The most variables that a note names.
const NAMED: usize = 3;

/// Adds the plan's notes, the edges that rest on missing cells, and a note on variables at the
/// parent limit.
pub fn annotate(mut found: Found, source: Source, plan: &Plan) -> Found {
    found.notes.splice(..0, plan.notes.iter().cloned());
    if let Some(dag) = found.dag.clone() {
        if let Some(table) = source.table().filter(|table| !table.design.fills_gaps) {
            missingness::mark(&mut found, &dag, table, plan);
        }
        found.notes.extend(limit_note(&dag, &source.names(), plan));
    }
    found
}

/// The checked result of a plan.
pub fn conclude(found: Found, source: Source, plan: &Plan, control: &Control) -> Result<Outcome> {
    let (provenance, truth) = match source {
        Source::Table(table) => (plan.provenance(), Truth::Data(table, plan.function)),
        // It holds for the sets that they list, and names no score.
        Source::Scores(scores) => {
            (Provenance { function: None, ..plan.provenance() }, Truth::Scores(scores))
        }
    };
    let question = Question {
        variables: source.names(),
        provenance,
        reading: source.table().and_then(|table| table.reading.clone()),
        schema: source.table().and_then(|table| table.schema.clone()),
        truth: Some(truth),
        regimes: source.regimes(),
        stated: &plan.stated,
        knowledge: &plan.knowledge,
        statements: plan.statements.clone(),
        tiers: plan.stated.tier_members(),
    };
    finish(found, question, control)
}

fn limit_note(dag: &Dag, names: &[String], plan: &Plan) -> Option<Note> {
    let limit =
        plan.max_parents.filter(|&limit| !plan.finds_limit && limit < dag.variables() - 1)?;
    let full = dag.families().filter(|(_, parents)| parents.len() == limit).collect_vec();
    let names = full.iter().map(|(child, _)| &names[*child]);
    let more = match full.len() {
        0 => return None,
        1..=NAMED => String::new(),
        count => format!(" and {} more", count - NAMED),
    };
    let message = message!(
        "the parent limit of {limit} is reached by {}{more}: a higher {} may score better",
        Message::join(names.clone().take(NAMED).map(quoted), ", "),
        Setting::MaxParents
    );
    Some(Note::new(NoteKind::ParentLimit, message).about(names))
}
