//! Writing BIF in the narrow dialect that bnlearn, pgmpy and pyAgrum all read.

use super::names::{Spelling, renaming_note};
use crate::network::{Network, Node};
use crate::run::{Error, Message, Note, NoteKind, Result, message, quoted};
use itertools::Itertools;
use nalgebra::DMatrix;

impl Network {
    /// The network as BIF, and notes on the names that had to change. BIF has no measurements.
    pub fn to_bif(&self) -> Result<(String, Vec<Note>)> {
        match self.nodes.iter().find(|node| node.is_measured()) {
            None => Ok(render(&self.tabulated()?)),
            Some(Node { name, .. }) => Err(Error::input(format!(
                "BIF holds only probability tables, and `{name}` has a regression: write JSON"
            ))),
        }
    }
}

fn render(original: &Network) -> (String, Vec<Note>) {
    let mut network = original.clone();
    let (old_names, new_names) =
        (original.names(), Spelling::BifVariable.rename(&original.names()));
    let mut padded = Vec::new();
    for (variable, name) in new_names.iter().enumerate() {
        if network.nodes[variable].states.len() == 1 {
            add_impossible_state(&mut network, variable);
            padded.push(quoted(name));
        }
        let node = &mut network.nodes[variable];
        node.name.clone_from(name);
        node.states = Spelling::BifState.rename(&node.states);
    }

    let mut lines = vec!["network unknown {\n}".to_string()];
    for Node { name, states, .. } in &network.nodes {
        let (count, states) = (states.len(), states.join(", "));
        lines.push(format!("variable {name} {{\n  type discrete [ {count} ] {{ {states} }};\n}}"));
    }
    for (child, node) in network.nodes.iter().enumerate() {
        let parents = node.parents.iter().map(|&parent| &new_names[parent]).join(", ");
        let bar = if parents.is_empty() { "" } else { " | " };
        lines.push(format!("probability ( {}{bar}{parents} ) {{", node.name));
        for (index, row) in node.table().row_iter().enumerate() {
            let numbers = row.iter().map(|probability| format!("{probability:?}")).join(", ");
            lines.push(match network.configuration(child, index).as_slice() {
                [] => format!("  table {numbers};"),
                states => format!("  ({}) {numbers};", states.join(", ")),
            });
        }
        lines.push("}".into());
    }

    let nodes = original.nodes.iter().zip(&network.nodes);
    let notes = [
        renaming_note("BIF", "variables", old_names.iter().zip(&new_names)),
        renaming_note(
            "BIF",
            "states",
            nodes.flat_map(|(old, new)| old.states.iter().zip(&new.states)),
        ),
        (!padded.is_empty()).then(|| {
            let lead = "BIF needs two states, so one of probability 0 is added to";
            Note::new(NoteKind::Adapted, message!("{lead} {}", Message::join(padded, ", ")))
        }),
    ];
    (lines.join("\n") + "\n", notes.into_iter().flatten().collect())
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
