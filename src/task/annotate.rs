//! What a result should say besides its graph.

use super::missingness;
use super::plan::{Plan, Source};
use crate::graph::{Dag, Pdag, VarSet};
use crate::knowledge::Restrictions;
use crate::outcome::{Marks, Outcome};
use crate::run::{Message, Note, NoteKind, Setting, message, quoted};
use crate::score::directed_by_scores;
use itertools::Itertools;

/// The most variables that a note names.
const NAMED: usize = 3;

/// The essential graph: the interventional one, if the table has experiments.
pub fn class_of(dag: &Dag, source: Source) -> Pdag {
    Pdag::interventional(dag, source.regimes())
}

/// Adds how the table was read, why edges point as they do, the edges that rest on missing cells,
/// and a note on variables at the parent limit.
pub fn annotate(outcome: &mut Outcome, source: Source, plan: &Plan) {
    let table = source.table();
    outcome.reading = table.and_then(|table| table.reading.clone());
    outcome.schema = table.and_then(|table| table.schema.clone());
    outcome.marks = Marks {
        statements: plan.statements.clone(),
        ..constraint_marks(outcome, &plan.stated, &plan.knowledge)
    };
    let Some(dag) = outcome.dag.clone() else { return };
    outcome.marks.experiment_arrows = experiment_arrows(outcome, source.regimes());
    match source {
        Source::Table(table) => missingness::mark(outcome, &dag, table, plan),
        Source::Scores(scores) => {
            let mut arrows = directed_by_scores(scores, &dag, &outcome.essential);
            arrows.retain(|arrow| !outcome.marks.knowledge_arrows.contains(arrow));
            outcome.marks.score_arrows = arrows;
        }
    }
    outcome.notes.extend(limit_note(outcome, &dag));
}

/// The arrows that would be lines without the experiments.
pub fn experiment_arrows(outcome: &Outcome, regimes: &[VarSet]) -> Vec<(usize, usize)> {
    let Some(dag) = outcome.dag.as_ref().filter(|_| !regimes.is_empty()) else { return Vec::new() };
    let unaided = Pdag::essential(dag);
    outcome.essential.arrows().filter(|&(from, to)| unaided.has_line(from, to)).collect()
}

/// The edges and directions that come from the user's knowledge, or from the model's.
pub fn constraint_marks(
    outcome: &Outcome,
    stated: &Restrictions,
    with_model: &Restrictions,
) -> Marks {
    let implied = |known: &Restrictions| {
        if known.is_empty() { Vec::new() } else { known.implied_arrows(&outcome.essential) }
    };
    let knowledge_arrows = implied(stated);
    let mut model_arrows = implied(with_model);
    model_arrows.retain(|arrow| !knowledge_arrows.contains(arrow));
    let arcs = outcome.dag.iter().flat_map(Dag::arcs);
    Marks {
        knowledge_arrows,
        model_arrows,
        required_edges: arcs.filter(|&(a, b)| stated.requires_edge(a, b)).collect(),
        tiers: stated.tier_members(),
        ..Marks::default()
    }
}

fn limit_note(outcome: &Outcome, dag: &Dag) -> Option<Note> {
    let limit = outcome.provenance.max_parents.filter(|&limit| limit < dag.variables() - 1)?;
    let full = dag.families().filter(|(_, parents)| parents.len() == limit).collect_vec();
    let names = full.iter().map(|(child, _)| &outcome.variables[*child]);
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
