//! A graph with its variables' names, wherever it came from.

use super::{Dag, NameIndex, Pdag, suggestion};
use crate::run::{Error, Note, Result};
use itertools::Itertools;
use std::any::Any;
use std::sync::Arc;

/// A graph over named variables: a result, a network's structure, or another tool's file.
///
/// A DAG stands for its equivalence class, so its [`arrows`](Self::arrows) and
/// [`lines`](Self::lines) are those of the essential graph. A result, and a graph that is drawn with
/// lines, keep every arrow that they show.
#[derive(Debug, Clone)]
pub struct Graph {
    /// What messages call it.
    pub(crate) file: String,
    pub(crate) names: Vec<String>,
    /// The essential graph with any arrows that were chosen, or the edges as written if no DAG fits.
    pub(crate) class: Pdag,
    /// The edges as the file draws them, or as the result prints them.
    pub(crate) printed: Pdag,
    /// The file's DAG, or else a member of the graph's class if it has one.
    pub(crate) dag: Option<Dag>,
    /// Whether the format, as an arc list does, leaves out variables that have no edge.
    pub(crate) omits_isolated: bool,
    /// The result that it came from, whose type belongs to a later layer.
    pub(crate) result: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) notes: Vec<Note>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        (&self.names, &self.printed, &self.dag) == (&other.names, &other.printed, &other.dag)
    }
}

impl Graph {
    /// The graph over `variables` with these arcs, each `(parent, child)`; a pair that is listed
    /// both ways is a line. With no `variables` it is a bare list of arcs: it has those that they
    /// name, and any others count as isolated.
    pub fn from_arcs(
        variables: impl IntoIterator<Item = impl AsRef<str>>,
        arcs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self> {
        let fault = |cause: String| Error::in_file("the graph", cause);
        let arcs = arcs.into_iter().collect_vec();
        let mut names = variables.into_iter().map(|name| name.as_ref().to_string()).collect_vec();
        let omits_isolated = names.is_empty();
        if omits_isolated {
            let ends = arcs.iter().flat_map(|(parent, child)| [parent.as_ref(), child.as_ref()]);
            names = ends.unique().map(String::from).collect();
        }
        if let Some(name) = names.iter().duplicates().next() {
            return Err(fault(format!("variable `{name}` is listed twice")));
        }
        let index = NameIndex::new(&names);
        let number = |name: &str| {
            let unknown = || format!("no variable `{name}`{}", suggestion(name, names.iter()));
            index.find(name).ok_or_else(|| fault(unknown()))
        };
        let mut dag = Dag::empty(names.len());
        for (parent, child) in arcs {
            dag.add_arc(number(parent.as_ref())?, number(child.as_ref())?);
        }
        let mut printed = Pdag::empty(names.len());
        for (from, to) in dag.arcs() {
            if from == to {
                return Err(fault(describe_cycle(&[from], &names)));
            } else if dag.parents(from).contains(to) {
                printed.set_line(from, to);
            } else {
                printed.set_arrow(from, to);
            }
        }
        Ok(Self { omits_isolated, ..Self::drawn("the graph", names, printed)? })
    }

    /// The graph that is drawn as `printed`. With lines, it may have no DAG.
    pub(crate) fn drawn(file: &str, names: Vec<String>, printed: Pdag) -> Result<Self> {
        let arrows = Dag::from_arcs(names.len(), printed.arrows());
        let dag = match arrows.find_cycle() {
            _ if printed.lines().next().is_some() => printed.extension(),
            Some(cycle) => return Err(Error::in_file(file, describe_cycle(&cycle, &names))),
            None => Some(arrows),
        };
        Ok(Self::with_member(file, names, printed, dag))
    }

    fn with_member(file: &str, names: Vec<String>, printed: Pdag, dag: Option<Dag>) -> Self {
        let mut class = dag.as_ref().map_or_else(|| printed.clone(), Pdag::essential);
        // A DAG has to direct every edge, but beside lines an arrow is meant.
        if dag.is_some() && printed.lines().next().is_some() {
            printed.arrows().for_each(|(from, to)| class.set_arrow(from, to));
            class.apply_meek_rules();
        }
        Self {
            file: file.into(),
            names,
            class,
            printed,
            dag,
            omits_isolated: false,
            result: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn of_dag(file: &str, names: Vec<String>, dag: Dag) -> Self {
        Self::with_member(file, names, Pdag::from_dag(&dag), Some(dag))
    }

    /// The variables' names.
    pub fn variables(&self) -> &[String] {
        &self.names
    }

    /// The arcs of one DAG of the class, as `(parent, child)`; none if no DAG fits the graph.
    pub fn arcs(&self) -> Vec<(&str, &str)> {
        named_pairs(&self.names, self.dag.iter().flat_map(Dag::arcs))
    }

    /// The class's arrows, as `(from, to)`.
    pub fn arrows(&self) -> Vec<(&str, &str)> {
        named_pairs(&self.names, self.class.arrows())
    }

    /// The class's lines.
    pub fn lines(&self) -> Vec<(&str, &str)> {
        named_pairs(&self.names, self.class.lines())
    }

    /// How the file was understood, to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

fn named_pairs(names: &[String], pairs: impl Iterator<Item = (usize, usize)>) -> Vec<(&str, &str)> {
    pairs.map(|(a, b)| (names[a].as_str(), names[b].as_str())).collect()
}

/// For a cycle from [`Dag::find_cycle`].
pub fn describe_cycle(cycle: &[usize], names: &[String]) -> String {
    let path: Vec<&str> = cycle.iter().chain(&cycle[..1]).map(|&v| names[v].as_str()).collect();
    format!("the arcs form a cycle: {}", path.join(" -> "))
}
