//! GraphML. A line is written as two opposite edges, because NetworkX and igraph cannot hold a
//! graph that mixes directed and undirected ones.

use super::NamedGraph;
use super::sketch::{Edge, Sketch};
use crate::graph::Pdag;
use crate::run::{Error, Result};
use html_escape::{decode_html_entities, encode_double_quoted_attribute};
use itertools::Itertools;
use rustc_hash::FxHashMap;

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
  <graph edgedefault="directed">
"#;

pub fn render(names: &[String], graph: &Pdag) -> String {
    let names = names.iter().map(encode_double_quoted_attribute).collect_vec();
    let nodes = names
        .iter()
        .map(|name| format!("    <node id=\"{name}\"><data key=\"label\">{name}</data></node>\n"));
    let edges = super::arc_list::arcs(graph).map(|(from, to)| {
        let kind = if graph.has_line(from, to) { "line" } else { "arrow" };
        let ends = format!("source=\"{}\" target=\"{}\"", names[from], names[to]);
        format!("    <edge {ends}><data key=\"kind\">{kind}</data></edge>\n")
    });
    format!("{HEAD}{}  </graph>\n</graphml>\n", nodes.chain(edges).collect::<String>())
}

/// A node is called by its `name` or `label` if it has one, and otherwise by its id.
pub fn parse(text: &str, file: &str) -> Result<NamedGraph> {
    let tags = tags(text, file)?;
    let mut sketch = Sketch::new(file);
    let all = |name: &'static str| tags.iter().filter(move |tag| tag.name == name);
    if all("graph").count() != 1 || all("/graphml").count() != 1 {
        return Err(Error::in_file(file, "expected one <graph> in a closed <graphml> element"));
    }
    let name_key = ["name", "label"].into_iter().find_map(|wanted| {
        let is_wanted = |key: &&Tag| key.get("attr.name") == wanted && key.get("for") == "node";
        all("key").find(is_wanted).map(|key| key.get("id"))
    });
    let mut numbers = FxHashMap::default();
    for (position, node) in tags.iter().enumerate().filter(|(_, tag)| tag.name == "node") {
        let mut inside = tags[position + 1..].iter().take_while(|tag| tag.name != "node");
        let label = inside.find(|tag| tag.name == "data" && Some(tag.get("key")) == name_key);
        let name = label.map_or(node.get("id").into(), |tag| decode_html_entities(tag.text.trim()));
        if numbers.insert(node.get("id"), sketch.declare(&name, node.line)?).is_some() {
            return Err(
                sketch.error(node.line, format!("two nodes have the id `{}`", node.get("id")))
            );
        }
    }
    let undirected = all("graph").any(|graph| graph.get("edgedefault") == "undirected");
    for edge in all("edge") {
        let [from, to] = ["source", "target"].map(|end| {
            let unknown =
                || sketch.error(edge.line, format!("no node has the id `{}`", edge.get(end)));
            numbers.get(edge.get(end)).copied().ok_or_else(unknown)
        });
        let kind = match (edge.get("directed"), undirected) {
            ("false" | "0", _) | ("", true) => Edge::Line,
            _ => Edge::HalfLine,
        };
        sketch.add(from?, to?, kind, edge.line);
    }
    sketch.finish()
}

struct Tag<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, String)>,
    /// What stands between this tag and the next.
    text: &'a str,
    line: usize,
}

impl Tag<'_> {
    /// Empty if there is no such attribute.
    fn get(&self, attribute: &str) -> &str {
        self.attributes.iter().find(|(name, _)| *name == attribute).map_or("", |(_, value)| value)
    }
}

fn tags<'a>(text: &'a str, file: &str) -> Result<Vec<Tag<'a>>> {
    let (mut tags, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some((before, inside)) = rest.split_once('<') {
        line += before.matches('\n').count();
        let malformed = || Error::at_line(file, line, "this XML tag is malformed");
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("!", ">"), ("?", "?>")];
        rest = match skipped.iter().find(|(open, _)| inside.starts_with(open)) {
            Some((_, close)) => inside.split_once(close).ok_or_else(malformed)?.1,
            None => {
                let (tag, after) = tag(inside, line).ok_or_else(malformed)?;
                tags.push(tag);
                after
            }
        };
        line += inside[..inside.len() - rest.len()].matches('\n').count();
    }
    Ok(tags)
}

/// The tag whose `<` has just been passed, and what follows it.
fn tag(inside: &str, line: usize) -> Option<(Tag<'_>, &str)> {
    let (name, mut rest) = inside.split_at(inside.find(|c: char| c.is_whitespace() || c == '>')?);
    let mut attributes = Vec::new();
    loop {
        if let Some(after) = rest.trim_start().trim_start_matches('/').strip_prefix('>') {
            return Some((Tag { name, attributes, text: after.split('<').next()?, line }, after));
        }
        let (attribute, value) = rest.split_once('=').filter(|(name, _)| !name.contains('<'))?;
        let quote = value.trim_start().chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let (value, after) = value.trim_start()[1..].split_once(quote)?;
        attributes.push((attribute.trim(), decode_html_entities(value).into_owned()));
        rest = after;
    }
}
