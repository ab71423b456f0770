//! A result in another tool's format.

use super::{adjacency, arc_list, dagitty, graphml, model_string, tetrad};
use crate::format::network::names::{Spelling, renaming_note};
use crate::graph::Pdag;
use crate::outcome::Outcome;
use crate::run::{Error, Note, NoteKind, Result};
use itertools::Itertools;

/// A format that other tools read. The first two hold a DAG, and the rest the essential graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exchange {
    ModelString,
    ArcList,
    Adjacency,
    Tetrad,
    Dagitty,
    Graphml,
}

/// The names as each format would spell them, from the mildest to the strictest.
pub fn respellings(names: &[String]) -> Vec<Vec<String>> {
    Spelling::OF_VARIABLES.iter().map(|spelling| spelling.rename(names)).collect()
}

/// The text of a result in another tool's format, and notes on what had to change to fit it.
pub fn render(format: Exchange, outcome: &Outcome) -> Result<(String, Vec<Note>)> {
    let mut notes = Vec::new();
    let mut renamed = |title: &str, spelling: Spelling| {
        let names = spelling.rename(&outcome.variables);
        notes.extend(renaming_note(title, "variables", outcome.variables.iter().zip(&names)));
        names
    };
    let dag = |title: &str| {
        let cause = format!("{title} holds a DAG, and no DAG fits this graph: write it as JSON");
        outcome.dag.as_ref().ok_or_else(|| Error::input(cause))
    };
    let graph = outcome.printed();

    let text = match format {
        Exchange::ModelString => {
            let title = "a model string";
            model_string::render(&renamed(title, Spelling::ModelString), dag(title)?)
        }
        Exchange::ArcList => arc_list::render(
            &outcome.variables,
            &outcome.dag.as_ref().map_or(graph, Pdag::from_dag),
        ),
        Exchange::Adjacency => adjacency::render(&outcome.variables, &graph),
        Exchange::Tetrad => tetrad::render(&renamed("Tetrad", Spelling::Tetrad), &graph),
        Exchange::Dagitty => dagitty::render(&renamed("dagitty", Spelling::Dagitty), &graph),
        Exchange::Graphml => graphml::render(&renamed("GraphML", Spelling::Xml), &graph),
    };
    let holds_dag = matches!(format, Exchange::ModelString | Exchange::ArcList);
    let marks = &outcome.marks;
    let reasons = [
        ("the knowledge", &marks.knowledge_arrows),
        ("the score file", &marks.score_arrows),
        ("the score's model", &marks.model_arrows),
        ("the experiments", &marks.experiment_arrows),
    ];
    let reasons = reasons.iter().filter(|(_, arrows)| !arrows.is_empty()).map(|(reason, _)| reason);
    let reasons = reasons.format(" and ").to_string();
    if !holds_dag && !reasons.is_empty() {
        notes.push(Note::new(
            NoteKind::Adapted,
            format!("this format draws the arrows that follow from {reasons} like any other"),
        ));
    }
    Ok((text, notes))
}
