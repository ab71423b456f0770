//! Writing networks of tables: BIF in the narrow dialect that bnlearn, pgmpy and pyAgrum all read,
//! Hugin's NET and GeNIe's XDSL. In all three a row lists the child's states, and from row to row the
//! last parent varies fastest.

use super::names::{Spelling, net_string, renaming_note};
use crate::network::{Network, Node};
use crate::run::{Error, Message, Note, NoteKind, Result, message, quoted};
use itertools::Itertools;
use nalgebra::DMatrix;
use quick_xml::escape::escape;

/// The room for a node in an editor's window, in pixels.
const ROOM: [usize; 2] = [160, 100];

impl Network {
    /// The network as BIF, and notes on the names that had to change. BIF has no measurements.
    pub fn to_bif(&self) -> Result<(String, Vec<Note>)> {
        let (network, notes) = self.adapted("BIF", Spelling::BifVariable, Spelling::BifState)?;
        Ok((bif(&network), notes))
    }

    /// The same in Hugin's NET language, with each variable's own name as its label.
    pub fn to_net(&self) -> Result<(String, Vec<Note>)> {
        let (network, notes) = self.adapted("NET", Spelling::NetVariable, Spelling::NetState)?;
        Ok((net(&network, &self.names()), notes))
    }

    /// The same in GeNIe's XDSL, which shows each variable's own name.
    pub fn to_xdsl(&self) -> Result<(String, Vec<Note>)> {
        let (network, mut notes) =
            self.adapted("XDSL", Spelling::BifVariable, Spelling::XdslState)?;
        if self.nodes.iter().any(|node| node.parents.len() > 1) {
            let words = "pyAgrum 3.3 reads XDSL's parents in the reverse of GeNIe's order, and so \
                         mixes up these tables: write .net or .bif for it";
            notes.push(Note::new(NoteKind::Adapted, words));
        }
        Ok((xdsl(&network, &Spelling::Xml.rename(&self.names())), notes))
    }

    /// With whole tables, names that the format can hold, and no variable of one state.
    fn adapted(
        &self,
        format: &str,
        names: Spelling,
        states: Spelling,
    ) -> Result<(Self, Vec<Note>)> {
        if let Some(Node { name, .. }) = self.nodes.iter().find(|node| node.is_measured()) {
            return Err(Error::input(message!(
                "{format} is written only for probability tables, and {} has a regression: write JSON",
                quoted(name)
            )));
        }
        let (mut network, mut padded) = (self.tabulated()?, Vec::new());
        let (old_names, new_names) = (self.names(), names.rename(&self.names()));
        for (variable, name) in new_names.iter().enumerate() {
            if network.nodes[variable].states.len() == 1 {
                add_impossible_state(&mut network, variable);
                padded.push(quoted(name));
            }
            let node = &mut network.nodes[variable];
            node.name.clone_from(name);
            node.states = states.rename(&node.states);
        }
        let nodes = self.nodes.iter().zip(&network.nodes);
        let notes = [
            renaming_note(format, "variables", old_names.iter().zip(&new_names)),
            renaming_note(
                format,
                "states",
                nodes.flat_map(|(old, new)| old.states.iter().zip(&new.states)),
            ),
            (!padded.is_empty()).then(|| {
                let lead =
                    format!("{format} needs two states, so one of probability 0 is added to");
                Note::new(NoteKind::Adapted, message!("{lead} {}", Message::join(padded, ", ")))
            }),
        ];
        Ok((network, notes.into_iter().flatten().collect()))
    }
}

fn parent_names(network: &Network, node: &Node, between: &str) -> String {
    node.parents.iter().map(|&parent| &network.nodes[parent].name).join(between)
}

fn rows<'a>(node: &'a Node, between: &'a str) -> impl Iterator<Item = String> + 'a {
    let rows = node.table().row_iter();
    rows.map(move |row| row.iter().map(|probability| format!("{probability:?}")).join(between))
}

/// Each variable's place in a window, a line below its lowest parent.
fn positions(network: &Network) -> Vec<[usize; 2]> {
    let count = network.nodes.len();
    let (mut places, mut taken) = (vec![[0, 0]; count], vec![0; count]);
    for child in network.order() {
        let line =
            network.nodes[child].parents.iter().map(|&p| places[p][1] + 1).max().unwrap_or(0);
        places[child] = [taken[line], line];
        taken[line] += 1;
    }
    places.into_iter().map(|[x, y]| [x * ROOM[0], y * ROOM[1]]).collect()
}

fn bif(network: &Network) -> String {
    let mut lines = vec!["network unknown {\n}".to_string()];
    for Node { name, states, .. } in &network.nodes {
        let (count, states) = (states.len(), states.join(", "));
        lines.push(format!("variable {name} {{\n  type discrete [ {count} ] {{ {states} }};\n}}"));
    }
    for (child, node) in network.nodes.iter().enumerate() {
        let parents = parent_names(network, node, ", ");
        let bar = if parents.is_empty() { "" } else { " | " };
        lines.push(format!("probability ( {}{bar}{parents} ) {{", node.name));
        for (index, numbers) in rows(node, ", ").enumerate() {
            lines.push(match network.configuration(child, index).as_slice() {
                [] => format!("  table {numbers};"),
                states => format!("  ({}) {numbers};", states.join(", ")),
            });
        }
        lines.push("}".into());
    }
    lines.join("\n") + "\n"
}

fn net(network: &Network, labels: &[String]) -> String {
    let mut lines =
        vec![format!("net\n{{\n  node_size = ({} {});\n}}", ROOM[0] * 3 / 4, ROOM[1] / 2)];
    let positions = positions(network);
    // Hugin counts upwards.
    let top = positions.iter().map(|position| position[1]).max().unwrap_or(0);
    for ((node, label), [x, y]) in network.nodes.iter().zip(labels).zip(positions) {
        let states = node.states.iter().map(|state| format!("\"{state}\"")).join(" ");
        lines.push(format!("node {}\n{{\n  label = \"{}\";", node.name, net_string(label)));
        lines.push(format!("  position = ({x} {});\n  states = ({states});\n}}", top - y));
    }
    for (child, node) in network.nodes.iter().enumerate() {
        let parents = parent_names(network, node, " ");
        let bar = if parents.is_empty() { "" } else { " | " };
        // Each parent, from the last, puts brackets round a run of what is there.
        let mut lists = rows(node, " ").map(|row| format!("({row})")).collect_vec();
        for width in network.widths(child).into_iter().rev() {
            lists = lists.chunks(width).map(|run| format!("({})", run.join("\n    "))).collect();
        }
        let (name, data) = (&node.name, lists.concat());
        lines.push(format!("potential ( {name}{bar}{parents} )\n{{\n  data = {data};\n}}"));
    }
    lines.join("\n") + "\n"
}

/// A node comes after its parents.
fn xdsl(network: &Network, labels: &[String]) -> String {
    let opening =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<smile version=\"1.0\" id=\"imset\">";
    let (mut lines, order) = (vec![format!("{opening}\n  <nodes>")], network.order());
    for node in order.iter().map(|&variable| &network.nodes[variable]) {
        lines.push(format!("    <cpt id=\"{}\">", node.name));
        lines.extend(node.states.iter().map(|state| format!("      <state id=\"{state}\" />")));
        if !node.parents.is_empty() {
            lines.push(format!("      <parents>{}</parents>", parent_names(network, node, " ")));
        }
        let numbers = rows(node, " ").join(" ");
        lines.push(format!("      <probabilities>{numbers}</probabilities>\n    </cpt>"));
    }
    lines.push("  </nodes>\n  <extensions>".into());
    lines.push("    <genie version=\"1.0\" app=\"imset\" name=\"imset\">".into());
    let positions = positions(network);
    for variable in order {
        let [left, top] = positions[variable];
        let (right, bottom) = (left + ROOM[0] * 3 / 4, top + ROOM[1] / 2);
        lines.extend([
            format!("      <node id=\"{}\">", network.nodes[variable].name),
            format!("        <name>{}</name>", escape(&labels[variable])),
            "        <interior color=\"e5f6f7\" />\n        <outline color=\"000080\" />".into(),
            "        <font color=\"000000\" name=\"Arial\" size=\"8\" />".into(),
            format!("        <position>{left} {top} {right} {bottom}</position>\n      </node>"),
        ]);
    }
    lines.join("\n") + "\n    </genie>\n  </extensions>\n</smile>\n"
}

/// Gives a constant a second state. Its children behave under it as under the first.
fn add_impossible_state(network: &mut Network, constant: usize) {
    let arities = network.nodes.iter().map(|node| node.states.len()).collect_vec();
    for node in &mut network.nodes {
        if let Some(position) = node.parents.iter().position(|&parent| parent == constant) {
            let run: usize = node.parents[position..].iter().map(|&p| arities[p]).product();
            let (rows, states) = node.table().shape();
            let old = |row, state| node.table()[(row / (2 * run) * run + row % run, state)];
            *node.table_mut() = DMatrix::from_fn(2 * rows, states, old);
        }
    }
    let node = &mut network.nodes[constant];
    node.states.push(if node.states[0] == "unseen" { "unseen_2" } else { "unseen" }.into());
    *node.table_mut() = node.table().clone().insert_column(1, 0.0);
}
