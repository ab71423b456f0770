//! Graphs in other tools' formats. A file's format is told by its contents, never by its name.

mod adjacency;
mod arc_list;
mod dagitty;
mod graphml;
mod grid;
mod model_string;
mod sketch;
mod strengths;
#[cfg(test)]
mod tests;
mod tetrad;
mod write;

pub use write::{Exchange, render, respellings};

use super::network::parse_if_network;
use super::text::parse_within;
use crate::graph::Graph;
use crate::outcome::Outcome;
use crate::run::{Control, Error, Result};
use std::path::Path;
use std::sync::Arc;

/// How [`Graph::read_with`] reads a file.
#[derive(Clone, Default)]
pub struct GraphOptions {
    transpose: bool,
    control: Control,
}

impl GraphOptions {
    /// An adjacency matrix has i → j in row j, as Tetrad's `amat.cpdag` does, and not in row i.
    #[must_use]
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.transpose = transpose;
        self
    }

    /// Reads within a run's limits.
    #[must_use]
    pub fn within(mut self, control: &Control) -> Self {
        self.control = control.clone();
        self
    }
}

impl Graph {
    /// Reads a JSON result, a BIF or Hugin network, a model string, an arc list, a table of
    /// strengths, an adjacency matrix, or Tetrad's, dagitty's or GraphML text. A model string such
    /// as `[a][b|a]` may stand in place of the path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &GraphOptions::default())
    }

    /// The same as [`read`](Self::read), with options.
    pub fn read_with(path: impl AsRef<Path>, options: &GraphOptions) -> Result<Self> {
        let path = path.as_ref();
        let argument = path.to_string_lossy();
        match model_string::unwrapped(&argument).filter(|_| !path.exists()) {
            Some(string) => model_string::parse(string, "the model string"),
            None => {
                let own = options.clone();
                parse_within(path, &options.control, move |text, file| parse(text, file, &own))
            }
        }
    }

    /// The result that this graph was read or made from, if it was one.
    pub fn result(&self) -> Option<&Outcome> {
        self.result.as_ref()?.downcast_ref()
    }
}

/// Its class is as the result prints it, with the arrows that experiments or knowledge decide.
impl From<&Outcome> for Graph {
    fn from(outcome: &Outcome) -> Self {
        Self {
            file: "the result".into(),
            names: outcome.variables.clone(),
            class: outcome.printed(),
            printed: outcome.printed(),
            dag: outcome.dag.clone().or_else(|| outcome.essential.extension()),
            omits_isolated: false,
            result: Some(Arc::new(outcome.clone())),
            notes: Vec::new(),
        }
    }
}

fn parse(text: &str, file: &str, options: &GraphOptions) -> Result<Graph> {
    // A matrix begins with a name, which may look like the opening of any other format.
    let last_line = text.trim_end().lines().next_back().unwrap_or_default();
    if last_line.chars().all(|c| matches!(c, '0' | '1' | ',')) {
        return parse_list_or_matrix(text, file, options);
    }
    if let Some(parsed) = parse_if_network(text, file) {
        let (network, _) = parsed?;
        return Ok(Graph::of_dag(file, network.names(), network.dag()));
    }
    if tetrad::is_tetrad(text) {
        return tetrad::parse(text, file);
    }
    if let Some(string) = model_string::unwrapped(text) {
        return model_string::parse(string, file);
    }
    let refuse =
        |what: &str| Err(Error::in_file(file, format!("{what} cannot be read as a graph")));
    match (text.trim_start().chars().next(), dagitty::graph_type(text).as_deref()) {
        (Some('{'), _) => {
            let result = super::json::from_json(text, file)?;
            Ok(Graph { file: file.into(), ..Graph::from(&result) })
        }
        (Some('<'), _) if text.contains("<graphml") => graphml::parse(text, file),
        (Some('<'), _) if text.contains("</") => refuse("HTML, SVG and XML other than GraphML"),
        (_, Some("dag" | "pdag")) => dagitty::parse(text, file),
        (_, Some("mag" | "pag")) => refuse("a MAG or a PAG"),
        (_, Some("digraph" | "graph" | "strict")) => refuse("DOT"),
        _ => parse_list_or_matrix(text, file, options),
    }
}

fn parse_list_or_matrix(text: &str, file: &str, options: &GraphOptions) -> Result<Graph> {
    let rows = grid::rows(text);
    let header = arc_list::find_header(&rows);
    // A matrix over more than two variables may well have two called `cause` and `effect`.
    let matrix = adjacency::find(&rows).filter(|(names, body)| {
        header.is_none() || names.cells.len() == body.len() && names.cells != vec!["from", "to"]
    });
    match (matrix, header) {
        _ if rows.is_empty() => Err(Error::in_file(file, "the file is empty")),
        (Some((names, body)), _) => adjacency::parse(names, body, file, options.transpose),
        (_, Some(table)) => table.parse(file),
        _ if arc_list::is_drawn(text) => arc_list::parse_drawn(text, file),
        _ => arc_list::parse_rows(&rows, None, file),
    }
}
