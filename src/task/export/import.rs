//! Another solver's answer as a checked result, without the data.

use crate::format::ilp::{ColumnMap, SolutionFile};
use crate::format::text::parse_within;
use crate::graph::{Pdag, VarSet};
use crate::outcome::{
    Finding, Found, Outcome, Provenance, Question, Stats, Status, Truth, finish, stored_function,
};
use crate::run::{Control, Result};
use crate::task::plan::with_model;
use itertools::Itertools;
use std::path::Path;

/// The graph that a solver's solution stands for, with its true score. `map` is the `.json` file of
/// an [`Export`](super::Export). A solver's word is no proof, so the status is [`Status::Feasible`].
pub fn import(map: impl AsRef<Path>, solution: impl AsRef<Path>) -> Result<Outcome> {
    import_within(map, solution, &Control::default())
}

/// [`import`] within the limits of a run.
pub fn import_within(
    map: impl AsRef<Path>,
    solution: impl AsRef<Path>,
    control: &Control,
) -> Result<Outcome> {
    let map = parse_within(map.as_ref(), control, ColumnMap::parse)?;
    let run = control.clone();
    parse_within(solution.as_ref(), control, move |text, file| {
        verified(&map, &SolutionFile::parse(text, file)?, &run)
    })
}

fn verified(map: &ColumnMap, solution: &SolutionFile, control: &Control) -> Result<Outcome> {
    let (dag, score) = map.verify(solution)?;
    let (context, stated, candidates) = (&map.context, map.knowledge(), map.candidates());
    let function = context
        .score
        .map(|score| stored_function(score, context.ess, context.penalty, context.edge_penalty));
    let knowledge = match function {
        Some(function) => {
            with_model(stated.clone(), &map.variables, &context.measured, function.score)?
        }
        None => stated.clone(),
    };
    let regimes =
        context.regimes.iter().map(|set| set.iter().copied().collect::<VarSet>()).collect_vec();
    let essential = Pdag::interventional(&dag, &regimes);
    let (rows, count) = (context.rows, Some(candidates.count()));
    let found = Found {
        status: Status::Feasible,
        score: Some(score),
        settings: [("formulation".into(), serde_json::json!(map.formulation))]
            .into_iter()
            .collect(),
        stats: Stats { rows, candidates: count, ..Stats::default() },
        notes: context.notes.clone(),
        findings: Vec::from_iter(solution.status.map(|said| Finding::SolverStatus(said.into()))),
        ..Found::new(Some(dag), essential)
    };
    let question = Question {
        variables: map.variables.clone(),
        provenance: Provenance {
            function,
            max_parents: context.max_parents,
            method: "import".into(),
            with_knowledge: !stated.is_empty(),
            derived: context.derived.clone(),
            ..Provenance::default()
        },
        reading: context.reading.clone(),
        schema: context.schema.clone(),
        truth: Some(Truth::Scores(&candidates)),
        regimes: &regimes,
        stated: &stated,
        knowledge: &knowledge,
        statements: context.statements.clone(),
        tiers: context.tiers.clone(),
    };
    finish(found, question, control)
}
