//! A graph of arrows and lines: an essential graph, a chain graph or PC's pattern.

use super::{Dag, VarSet};

/// A pair of variables has at most one edge.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Pdag {
    parents: Vec<VarSet>,
    neighbours: Vec<VarSet>,
}

impl Pdag {
    pub fn empty(variables: usize) -> Self {
        Self { parents: vec![VarSet::new(); variables], neighbours: vec![VarSet::new(); variables] }
    }

    /// The DAG itself, every arc an arrow.
    pub fn from_dag(dag: &Dag) -> Self {
        let mut graph = Self::empty(dag.variables());
        dag.arcs().for_each(|(parent, child)| graph.set_arrow(parent, child));
        graph
    }

    pub fn variables(&self) -> usize {
        self.parents.len()
    }

    /// The variables with an arrow into `child`.
    pub fn parents(&self, child: usize) -> &VarSet {
        &self.parents[child]
    }

    /// The variables joined to `variable` by a line.
    pub fn neighbours(&self, variable: usize) -> &VarSet {
        &self.neighbours[variable]
    }

    pub fn has_arrow(&self, from: usize, to: usize) -> bool {
        self.parents[to].contains(from)
    }

    pub fn has_line(&self, a: usize, b: usize) -> bool {
        self.neighbours[a].contains(b)
    }

    pub fn adjacent(&self, a: usize, b: usize) -> bool {
        self.has_line(a, b) || self.has_arrow(a, b) || self.has_arrow(b, a)
    }

    /// Replaces any edge between the two.
    pub fn set_arrow(&mut self, from: usize, to: usize) {
        self.remove_edge(from, to);
        self.parents[to].insert(from);
    }

    /// Replaces any edge between the two.
    pub fn set_line(&mut self, a: usize, b: usize) {
        self.remove_edge(a, b);
        self.neighbours[a].insert(b);
        self.neighbours[b].insert(a);
    }

    pub fn remove_edge(&mut self, a: usize, b: usize) {
        for (x, y) in [(a, b), (b, a)] {
            self.parents[x].remove(y);
            self.neighbours[x].remove(y);
        }
    }

    /// Every `(from, to)`, by head and then by tail.
    pub fn arrows(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let heads = self.parents.iter().enumerate();
        heads.flat_map(|(to, parents)| parents.iter().map(move |from| (from, to)))
    }

    /// Every line once, as `(a, b)` with `a < b`.
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let ends = self.neighbours.iter().enumerate();
        ends.flat_map(|(a, others)| others.iter().filter(move |&b| a < b).map(move |b| (a, b)))
    }

    /// A DAG with these adjacencies and arrows and no other immorality, if there is one
    /// (Dor and Tarsi, 1992).
    pub fn extension(&self) -> Option<Dag> {
        let mut rest = self.clone();
        let mut dag = Dag::empty(self.variables());
        let mut left: Vec<usize> = (0..self.variables()).collect();
        while !left.is_empty() {
            let position = left.iter().rposition(|&v| rest.can_be_sink(v))?;
            let sink = left.remove(position);
            let parents = rest.parents[sink].union(&rest.neighbours[sink]);
            parents.iter().for_each(|parent| rest.remove_edge(parent, sink));
            dag.set_parents(sink, parents);
        }
        Some(dag)
    }

    fn can_be_sink(&self, variable: usize) -> bool {
        let around = self.parents[variable].union(&self.neighbours[variable]);
        let shielded = |a: usize| around.iter().all(|b| a == b || self.adjacent(a, b));
        self.parents.iter().all(|parents| !parents.contains(variable))
            && self.neighbours[variable].iter().all(shielded)
    }
}
