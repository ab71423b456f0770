//! The essential graph for Graphviz.

use super::edges::{INK, Kind, edges};
use super::{one_line, quoted};
use crate::outcome::Outcome;

/// A `digraph` in which a line is an edge with `dir=none`.
pub fn to_dot(outcome: &Outcome) -> String {
    let mut dot = String::from("digraph imset {\n  node [shape=box, style=rounded];\n");
    for name in &outcome.variables {
        // Graphviz decodes entities in labels, so `&lt;` would not come out as typed.
        let label = quoted(&one_line(name).replace('&', "&amp;"));
        let id = quoted(name);
        dot +=
            &if label == id { format!("  {id};\n") } else { format!("  {id} [label={label}];\n") };
    }
    for edge in edges(outcome) {
        let attributes = [
            (edge.kind == Kind::Line).then(|| "dir=none".into()),
            (edge.kind == Kind::KnowledgeArrow).then(|| "arrowhead=empty".into()),
            edge.rests_on_missing.then(|| "style=dashed".into()),
            (edge.colour() != INK).then(|| format!("color=\"{}\"", edge.colour())),
            edge.support.map(|_| format!("penwidth={:.2}", edge.width())),
        ];
        let attributes: Vec<String> = attributes.into_iter().flatten().collect();
        let [from, to] = [edge.from, edge.to].map(|end| quoted(&outcome.variables[end]));
        dot += &format!("  {from} -> {to}");
        if !attributes.is_empty() {
            dot += &format!(" [{}]", attributes.join(", "));
        }
        dot += ";\n";
    }
    dot + "}\n"
}
