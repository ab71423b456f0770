//! A graph as a file lists it, edge by edge, and the checks that every format needs.

use crate::graph::{Graph, Pdag, describe_cycle};
use crate::run::{Error, Message, Result};
use rustc_hash::FxHashMap;

/// A graph's sets of variables take memory that grows with the square of this.
const MAX_VARIABLES: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Arrow,
    Line,
    /// An arrow, unless its reverse is listed too: the pair is a line.
    HalfLine,
}

pub struct Sketch<'a> {
    file: &'a str,
    names: Vec<String>,
    numbers: FxHashMap<String, usize>,
    edges: Vec<(usize, usize, Edge, usize)>,
}

impl<'a> Sketch<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, names: Vec::new(), numbers: FxHashMap::default(), edges: Vec::new() }
    }

    pub fn error(&self, line: usize, cause: impl Into<Message>) -> Error {
        Error::at_line(self.file, line, cause)
    }

    /// A variable's number, declaring it if it is new.
    pub fn mention(&mut self, name: &str, line: usize) -> Result<usize> {
        self.find(name, line).or_else(|_| self.declare(name, line))
    }

    pub fn declare(&mut self, name: &str, line: usize) -> Result<usize> {
        let number = self.names.len();
        if name.is_empty() {
            return Err(self.error(line, "a variable has no name"));
        }
        if number == MAX_VARIABLES {
            return Err(self.error(line, format!("a graph has at most {MAX_VARIABLES} variables")));
        }
        if self.numbers.insert(name.into(), number).is_some() {
            return Err(self.error(line, format!("variable `{name}` is listed twice")));
        }
        self.names.push(name.into());
        Ok(number)
    }

    pub fn find(&self, name: &str, line: usize) -> Result<usize> {
        let unknown = || self.error(line, format!("`{name}` is not among the graph's variables"));
        self.numbers.get(name).copied().ok_or_else(unknown)
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }

    pub fn has_edges(&self) -> bool {
        !self.edges.is_empty()
    }

    pub fn add(&mut self, from: usize, to: usize, edge: Edge, line: usize) {
        self.edges.push((from, to, edge, line));
    }

    /// Adds the edge that a mark such as `->`, `<--` or `---` draws from `left` to `right`.
    pub fn add_drawn(&mut self, left: usize, mark: &str, right: usize, line: usize) -> Result<()> {
        let (from, to, edge) = match mark {
            "->" | "-->" | "→" => (left, right, Edge::Arrow),
            "<-" | "<--" | "←" => (right, left, Edge::Arrow),
            "--" | "---" => (left, right, Edge::Line),
            _ => return Err(self.error(line, format!("`{mark}` is neither an arrow nor a line"))),
        };
        self.add(from, to, edge, line);
        Ok(())
    }

    pub fn finish(self) -> Result<Graph> {
        let mut graph = Pdag::empty(self.names.len());
        for &(from, to, edge, line) in &self.edges {
            let (a, b) = (&self.names[from], &self.names[to]);
            let is_new = !graph.adjacent(from, to);
            match edge {
                _ if from == to => {
                    return Err(self.error(line, format!("`{a}` is joined to itself")));
                }
                Edge::Arrow | Edge::HalfLine if is_new || graph.has_arrow(from, to) => {
                    graph.set_arrow(from, to);
                }
                Edge::Line if is_new || graph.has_line(from, to) => graph.set_line(from, to),
                Edge::HalfLine => graph.set_line(from, to),
                Edge::Arrow if graph.has_arrow(to, from) => {
                    return Err(self.error(line, describe_cycle(&[from, to], &self.names)));
                }
                _ => {
                    let cause = format!("`{a}` and `{b}` are joined by both an arrow and a line");
                    return Err(self.error(line, cause));
                }
            }
        }
        Graph::drawn(self.file, self.names, graph)
    }
}
