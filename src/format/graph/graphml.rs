//! GraphML. A line is written as two opposite edges, because NetworkX and igraph cannot hold a
//! graph that mixes directed and undirected ones.

use super::sketch::{Edge, Sketch};
use crate::graph::{Graph, Pdag};
use crate::run::{Error, Result};
use itertools::Itertools;
use maud::html;
use quick_xml::errors::IllFormedError;
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion, escape::unescape};
use rustc_hash::FxHashMap;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

pub fn render(names: &[String], graph: &Pdag) -> String {
    let root = html! {
        graphml xmlns="http://graphml.graphdrawing.org/xmlns" {
            @for (id, owner) in [("label", "node"), ("kind", "edge")] {
                "\n  " key id=(id) for=(owner) "attr.name"=(id) "attr.type"="string" {}
            }
            "\n  " graph edgedefault="directed" {
                @for name in names { "\n    " node id=(name) { data key="label" { (name) } } }
                @for (from, to) in super::arc_list::arcs(graph) {
                    "\n    " edge source=(names[from]) target=(names[to]) {
                        data key="kind" { @if graph.has_line(from, to) { "line" } @else { "arrow" } }
                    }
                }
                "\n  "
            }
            "\n"
        }
    };
    [DECLARATION, &root.into_string(), ""].join("\n")
}

/// A node is called by its `name` or `label` if it has one, and otherwise by its id.
pub fn parse(text: &str, file: &str) -> Result<Graph> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at as u64).collect_vec();
    let line = |at: u64| 1 + line_ends.partition_point(|&end| end < at);
    let mut reader = Reader::from_str(text);
    let tags = tags(&mut reader).map_err(|error| {
        Error::at_line(
            file,
            line(reader.buffer_position()),
            format!("the XML is malformed: {error}"),
        )
    })?;
    let all = |name| tags.iter().filter(move |tag| tag.name == name);
    let Ok(graph) = all("graph").exactly_one() else {
        return Err(Error::in_file(file, "expected one <graph> in a <graphml> element"));
    };
    let name_key = ["name", "label"].into_iter().find_map(|wanted| {
        let is_wanted = |key: &&Tag| key.get("attr.name") == wanted && key.get("for") == "node";
        all("key").find(is_wanted).map(|key| key.get("id"))
    });
    let mut sketch = Sketch::new(file);
    let mut numbers = FxHashMap::default();
    for node in all("node") {
        let (id, line) = (node.get("id"), line(node.start));
        let label =
            node.children.iter().map(|&c| &tags[c]).find(|c| Some(c.get("key")) == name_key);
        let name = label.filter(|data| !data.text.is_empty()).map_or(id, |data| data.text.trim());
        if numbers.insert(id, sketch.declare(name, line)?).is_some() {
            return Err(sketch.error(line, format!("two nodes have the id `{id}`")));
        }
    }
    for edge in all("edge") {
        let [from, to] = ["source", "target"].map(|end| {
            let id = edge.get(end);
            let unknown = || sketch.error(line(edge.start), format!("no node has the id `{id}`"));
            numbers.get(id).copied().ok_or_else(unknown)
        });
        let kind = match (edge.get("directed"), graph.get("edgedefault")) {
            ("false" | "0", _) | ("", "undirected") => Edge::Line,
            _ => Edge::HalfLine,
        };
        sketch.add(from?, to?, kind, line(edge.start));
    }
    sketch.finish()
}

#[derive(Default)]
struct Tag {
    name: String,
    start: u64,
    attributes: FxHashMap<String, String>,
    text: String,
    children: Vec<usize>,
}

impl Tag {
    /// Empty if there is no such attribute.
    fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }
}

/// The document itself, and then its elements in the order in which they open.
fn tags(reader: &mut Reader<&[u8]>) -> quick_xml::Result<Vec<Tag>> {
    reader.config_mut().expand_empty_elements = true;
    let (mut tags, mut open) = (vec![Tag::default()], Vec::new());
    loop {
        let (start, next) = (reader.buffer_position(), tags.len());
        let outer = &mut tags[open.last().copied().unwrap_or(0)];
        match reader.read_event()? {
            Event::Start(opening) => {
                outer.children.push(next);
                open.push(next);
                let mut tag =
                    Tag { name: opening.local_name().into_inner().into(), start, ..Tag::default() };
                for attribute in opening.attributes() {
                    let attribute = attribute?;
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                    tag.attributes.insert(attribute.key.0.into(), value.into());
                }
                tags.push(tag);
            }
            Event::End(_) => drop(open.pop()),
            Event::Text(text) => outer.text += &text.xml10_content(),
            Event::CData(text) => outer.text += &text.xml10_content(),
            Event::GeneralRef(name) => outer.text += &unescape(&format!("&{};", &*name))?,
            Event::Eof if open.is_empty() => return Ok(tags),
            Event::Eof => return Err(IllFormedError::MissingEndTag(outer.name.clone()).into()),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_read_whole_and_a_file_that_is_cut_short_is_refused() {
        let text = "<!DOCTYPE graphml>\n<graphml><key id='k' for='node' attr.name='label'/><graph>\n\
                    <node id='n'><data key='k'> a &amp; <![CDATA[<b>]]>&#x63; </data></node>\
                    <node id='&lt;m'><data key='k'/></node></graph></graphml>";
        assert_eq!(parse(text, "f").unwrap().names, ["a & <b>c", "<m"]);
        assert!((0..text.len()).all(|end| parse(&text[..end], "f").is_err()));
        let error = parse(&text.replace("&amp;", "&unknown;"), "f").unwrap_err().to_string();
        assert!(error.starts_with("f: line 3: the XML is malformed"), "{error}");
    }
}
