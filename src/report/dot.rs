//! The essential graph for Graphviz.

use super::edges::Edge;
use super::notation::display_name;
use super::plain::{one_line, quoted};
use super::scene::Scene;
use super::style::{Head, INK, Pattern};
use crate::outcome::Outcome;
use itertools::Itertools;

/// A `digraph` in which a line is an edge with `dir=none`.
pub fn digraph(outcome: &Outcome, scene: &Scene) -> String {
    let id = |variable: usize| quoted(&outcome.variables[variable]);
    let mut dot = String::from("digraph imset {\n  node [shape=box, style=rounded];\n");
    for &variable in &scene.variables {
        // Graphviz decodes entities in labels, so `&lt;` would not come out as typed.
        let label = quoted(&one_line(display_name(outcome, variable)).replace('&', "&amp;"));
        let attributes = [
            (label != id(variable)).then(|| format!("label={label}")),
            (scene.focus == Some(variable)).then(|| "penwidth=2.5".into()),
        ];
        dot += &statement(&id(variable), attributes);
    }
    let tiers = &outcome.marks.tiers;
    for (place, tier) in tiers.iter().enumerate() {
        let shown = tier.iter().filter(|&&variable| scene.place(variable).is_some());
        let members = shown.map(|&variable| id(variable)).join("; ");
        // Unseen edges would order every row, but programs would take them for the graph's.
        let rank = match place {
            0 => "min",
            _ if place + 1 == tiers.len() => "max",
            _ => "same",
        };
        if !members.is_empty() {
            dot += &format!("  {{ rank={rank}; {members}; }}\n");
        }
    }
    let mut defaults = None;
    for edge in &scene.edges {
        // An edge's own line then says only what kind it is, which keeps it easy to search for.
        let label = edge.signed_strength().map_or(String::new(), |strength| format!(" {strength}"));
        let own = Some(format!(
            "  edge [label=\"{label}\", penwidth={:.2}];
",
            edge.width()
        ));
        if own != defaults {
            dot.extend(own.clone());
            defaults = own;
        }
        dot += &statement(&format!("{} -> {}", id(edge.from), id(edge.to)), attributes(edge));
    }
    dot + "}\n"
}

fn attributes(edge: &Edge) -> [Option<String>; 4] {
    let head = match edge.head() {
        None => Some("dir=none"),
        Some(Head::Solid) => None,
        Some(Head::Hollow) => Some("arrowhead=empty"),
        Some(Head::Double) => Some("arrowhead=normalnormal"),
        Some(Head::Faint) => Some("arrowsize=0.5"),
        Some(Head::Notched) => Some("arrowhead=vee"),
    };
    let pattern = match edge.pattern() {
        Pattern::Solid | Pattern::Twin => None,
        Pattern::Dashed | Pattern::DashDotted => Some("style=dashed"),
        Pattern::Dotted => Some("style=dotted"),
    };
    let colour = match (edge.pattern(), edge.colour()) {
        (Pattern::Twin, colour) => Some(format!("color=\"{colour}:invis:{colour}\"")),
        (_, colour) => (colour != INK).then(|| format!("color=\"{colour}\"")),
    };
    [
        head.map(String::from),
        pattern.map(String::from),
        colour,
        edge.is_queried().then(|| "headlabel=\"?\"".into()),
    ]
}

fn statement(subject: &str, attributes: impl IntoIterator<Item = Option<String>>) -> String {
    match attributes.into_iter().flatten().join(", ") {
        none if none.is_empty() => format!("  {subject};\n"),
        attributes => format!("  {subject} [{attributes}];\n"),
    }
}
