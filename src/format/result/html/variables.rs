//! What the report shows for a picked variable: its edges, parents and probability table.

use super::super::edges::{Kind, edges};
use super::super::escaped;
use super::super::tables::{Cell, Notation};
use super::{list, paragraph, sortable};
use crate::data::Table;
use crate::network::Network;
use crate::outcome::Outcome;

use itertools::Itertools;
use std::cmp::Reverse;

/// The most probabilities shown for one variable, which keeps a page of 100 variables to a few MB.
const MOST_PROBABILITIES: usize = 1200;

/// A menu of the variables, and a hidden panel for each.
pub fn panels(outcome: &Outcome, table: Option<&Table>) -> String {
    let notation = Notation::typeset(&outcome.variables);
    let edges = edges(outcome);
    let ess = outcome.provenance.function.unwrap_or_default().ess;
    let fitted = match (table, &outcome.dag) {
        (Some(table), Some(dag)) => Network::fit(table, dag, ess)
            .map(|network| (network, table))
            .map_err(|error| format!("No probabilities: {error}.")),
        (_, None) => Err("No probabilities: no DAG agrees with this graph.".into()),
        (None, _) => Err("No probabilities: this run did not read the table.".into()),
    };
    let panel = |variable: usize| {
        let mut body = format!("<h3>{}</h3>\n", escaped(&notation.name(variable)));
        let own = edges.iter().filter(|edge| edge.from == variable || edge.to == variable);
        body += &list(own.map(|edge| {
            let known =
                if edge.kind == Kind::KnowledgeArrow { " (from the knowledge)" } else { "" };
            let missing = if edge.rests_on_missing { " (rests on missing cells)" } else { "" };
            format!("{}{known}{missing}", notation.edge(edge))
        }));
        if let Some(parents) = outcome.dag.as_ref().map(|dag| dag.parents(variable)) {
            let names = parents.iter().map(|parent| notation.name(parent)).join("; ");
            let open = outcome.essential.neighbours(variable);
            let caveat = if open.is_empty() { "" } else { " in one of the equivalent networks" };
            let names = if parents.is_empty() { "none" } else { &names };
            body += &paragraph(&format!("Parents{caveat}: {names}"));
        }
        body += &match &fitted {
            Ok((network, table)) => probabilities(network, table, variable, ess),
            Err(reason) => paragraph(reason),
        };
        format!("<div class=\"panel\" id=\"variable-{variable}\" hidden>{body}</div>\n")
    };
    let variables = 0..outcome.variables.len();
    let option = |v| format!("<option value=\"{v}\">{}</option>", escaped(&notation.name(v)));
    format!(
        "<select aria-label=\"Variable\"><option value=\"\">Pick a variable here or in the graph\
         </option>{}</select>\n{}",
        variables.clone().map(option).join(""),
        variables.map(panel).join("")
    )
}

/// The rows of a variable's table that the data hold, with how often each occurs.
fn probabilities(network: &Network, table: &Table, variable: usize, ess: f64) -> String {
    let node = &network.nodes[variable];
    let configuration = |row: usize| {
        let parents = node.parents.iter().map(|&parent| &table.columns[parent]);
        parents.fold(0, |index, parent| index * parent.arity() + parent.cells[row] as usize)
    };
    let counts = (0..table.rows()).map(configuration).counts();
    let commonest = counts.iter().sorted_by_key(|&(&index, &count)| (Reverse(count), index));
    let shown = commonest.take((MOST_PROBABILITIES / node.states.len()).max(1)).sorted();
    let rows = shown.map(|(&index, &count)| {
        let given = network.configuration(variable, index).into_iter().map(Cell::text);
        let chances = node.table.row(index).into_iter().map(|&chance| Cell::number(chance, 3));
        given.chain(chances).chain([Cell::number(count as f64, 0)]).collect_vec()
    });
    let rows = rows.collect_vec();
    let given = node.parents.iter().map(|&parent| network.nodes[parent].name.clone());
    let chances = node.states.iter().map(|state| format!("P({state})"));
    let header = given.chain(chances).chain(["rows".into()]).collect_vec();

    let mut caption = format!("Probabilities are posterior means with ess {ess}.");
    if rows.len() < counts.len() {
        caption += &format!(" These are the {} commonest cases; a .bif file has all.", rows.len());
    } else if rows.len() < node.table.nrows() {
        caption += " Cases that never occur are not listed.";
    }
    let header = header.iter().map(String::as_str).collect_vec();
    sortable(&header, &rows) + &format!("<p class=\"hint\">{caption}</p>")
}
