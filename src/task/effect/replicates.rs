//! The graphs of resampled tables, learned as a result's own was.

use crate::analysis::bootstrap::Replicate;
use crate::analysis::effect::Diagram;
use crate::data::Table;
use crate::graph::{Graph, Pdag};
use crate::heuristic::Algorithm;
use crate::knowledge::Knowledge;
use crate::outcome::{Outcome, Provenance, Status};
use crate::run::{Control, Result};
use crate::task::{ParentLimit, Settings, bootstrap};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Of a time limit, for learning. The estimates have the rest.
const LEARNING_SHARE: f64 = 0.8;

/// Each with its replicate's number, and with the tiers and the derived columns of `whole`. A
/// replicate that no DAG fits is left out.
pub fn diagrams(
    graph: &Graph,
    table: &Table,
    whole: &Diagram,
    settings: &Settings,
    count: usize,
    control: &Control,
) -> Result<Vec<(usize, Diagram)>> {
    let settings = graph.result().into_iter().try_fold(settings.clone(), learned_like)?;
    // The estimates draw the same rows again, so the table must not be read anew.
    let table = &Table { kept: None, unbinned: None, ..table.clone() };
    let replicates =
        bootstrap::replicates(table, &settings, count, &control.share_of_time(LEARNING_SHARE))?;
    let diagram = |Replicate { index, arrows, lines, .. }: Replicate| {
        let mut graph = Pdag::empty(table.variables());
        let sources = whole.graph.arrows().filter(|&(_, to)| whole.derived.contains(to));
        lines.into_iter().for_each(|(a, b)| graph.set_line(a, b));
        arrows.into_iter().chain(sources).for_each(|(from, to)| graph.set_arrow(from, to));
        graph.extension()?;
        graph.apply_meek_rules();
        Some((index, Diagram { graph, ..whole.clone() }))
    };
    Ok(replicates.into_iter().filter_map(diagram).collect())
}

/// Takes a result's knowledge, parent limit and heuristic, where the settings have none.
fn learned_like(mut settings: Settings, result: &Outcome) -> Result<Settings> {
    fn read<T: DeserializeOwned>(value: Option<&Value>) -> Option<T> {
        serde_json::from_value(value?.clone()).ok()
    }
    let Provenance { max_parents, method, extra, .. } = &result.provenance;
    if settings.knowledge.is_none() && !result.marks.statements.is_empty() {
        settings.knowledge = Some(Knowledge::of_statements(&result.marks.statements)?);
    }
    // A limit that a run did not finish would leave each replicate without a budget.
    let was_reached = matches!(result.status(), Status::Optimal | Status::Heuristic);
    if settings.max_parents == ParentLimit::Auto && max_parents.is_some() && was_reached {
        settings.max_parents = ParentLimit::Given(*max_parents);
    }
    if settings.algorithm.is_none() {
        settings.algorithm = read::<Algorithm>(Some(&method.as_str().into()));
        if settings.algorithm.is_some_and(Algorithm::uses_tests) {
            settings.test = settings.test.or(read(extra.get("test")));
            settings.alpha = settings.alpha.or(read(extra.get("alpha")));
            settings.max_depth = settings.max_depth.or(read(extra.get("max_depth")));
        }
    }
    Ok(settings)
}
