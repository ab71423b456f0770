//! A result for the terminal.

use super::edges::{Edge, Edges, Kind, OnMissing};
use super::fitted::Fit;
use super::notation::Notation;
use super::plain::{one_line, wrap};
use super::shortfall::{Step, next_steps, reason};
use super::summary::{UNRECORDED, facts, lacks_assumed};
use super::tables::{Findings, equations, findings};
use super::view::View;
use crate::outcome::Outcome;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// Prose wraps here. Edges and table rows never do, so that each stays one line for `grep`.
const PROSE_WIDTH: usize = 88;

/// The status and score, the essential graph, and a table for each further finding.
/// `fitted` is for a network with measurements, whose equations are short enough to print.
pub fn text(view: View, fitted: Option<Fit>) -> String {
    let (outcome, edges) = (view.outcome, Edges::of(view.outcome));
    let mut facts = facts(view, &edges);
    let step = |step: &Step| format!("{} {}", view.worded(&step.setting), step.effect);
    let next = Some(next_steps(outcome).iter().map(step).join("; ")).filter(|all| !all.is_empty());
    let shortfall = [("why", reason(outcome)), ("next", next)];
    let after = facts.iter().take_while(|fact| ["status", "proved"].contains(&fact.0)).count();
    facts.splice(
        after..after,
        shortfall.into_iter().filter_map(|(label, fact)| Some((label, fact?))),
    );
    facts.extend(lacks_assumed(outcome).then(|| ("arrows", UNRECORDED.into())));
    let width = facts.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
    let fact =
        |(label, fact): &(_, String)| format!("{:width$}{}\n", format!("{label}:"), one_line(fact));
    let mut sections = vec![facts.iter().map(fact).collect()];
    let notation = Notation::typed(outcome);
    sections.extend(graph(outcome, &edges, notation));
    if let Some(Ok(fitted)) = fitted {
        sections.extend(equations(&fitted, notation).iter().map(table));
    }
    sections.extend(findings(view, &edges, notation).iter().map(table));
    sections.join("\n")
}

fn graph(outcome: &Outcome, edges: &Edges, notation: Notation) -> Vec<String> {
    let show = |edge: &Edge| {
        let mark = match edge.on_missing {
            Some(OnMissing::Edge) => "  (rests on missing cells)",
            Some(OnMissing::Direction) => "  (its direction rests on missing cells)",
            None if edge.is_in_doubt() => "  (direction in doubt)",
            None => "",
        };
        notation.edge(edge) + mark
    };
    let of_kind = |kind| edges.all.iter().filter(|edge| edge.kind == kind).map(show).collect_vec();
    let isolated = edges.isolated().map(|v| notation.name(v));
    let conflicts =
        outcome.conflicts().into_iter().flatten().map(|&(a, b)| notation.link(a, b, false));
    let lists = [
        ("Arrows", of_kind(Kind::Arrow)),
        ("Arrows that an experiment decides", of_kind(Kind::ExperimentArrow)),
        ("Arrows that are assumed (they follow from the knowledge)", of_kind(Kind::KnowledgeArrow)),
        ("Arrows that are assumed (they follow from the order in time)", of_kind(Kind::TimeArrow)),
        (
            "Arrows that the model assumes (no measurement is a parent of a discrete variable)",
            of_kind(Kind::ModelArrow),
        ),
        (
            "Arrows that the scores decide (in this file, the reverse scores lower)",
            of_kind(Kind::ScoreArrow),
        ),
        ("Lines (the data leave the direction open)", of_kind(Kind::Line)),
        ("Derived (each is a function of its sources)", of_kind(Kind::DerivedArrow)),
        ("Conflicts (the tests point both ways)", conflicts.collect()),
        ("Isolated", isolated.collect()),
    ];
    let filled = lists.into_iter().filter(|(_, items)| !items.is_empty());
    filled.map(|(title, items)| format!("{title}:\n  {}\n", items.join("\n  "))).collect()
}

fn table(findings: &Findings) -> String {
    if findings.rows.is_empty() {
        return format!("{}: none\n", findings.title);
    }
    let body = findings.rows.iter().map(|row| row.iter().map(|c| c.text.as_str()).collect_vec());
    let mut text = format!("{}:\n", findings.title);
    for line in wrap(&findings.explanation, PROSE_WIDTH) {
        text += &format!("  {line}\n");
    }
    let rows = std::iter::once(findings.header.clone()).chain(body).collect_vec();
    let columns = (0..findings.header.len()).map(|column| {
        let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        (width, findings.rows.iter().any(|row| row[column].is_number))
    });
    let columns = columns.collect_vec();
    for row in &rows {
        let mut cells = row.iter().zip(&columns).map(|(cell, &(width, numeric))| {
            let padding = " ".repeat(width - cell.width());
            if numeric { padding + cell } else { format!("{cell}{padding}") }
        });
        text += &format!("\n  {}", cells.join("  ").trim_end());
    }
    text + "\n"
}
