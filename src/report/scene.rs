//! The part of a graph that a picture shows: all of it, one variable's neighbourhood, or where two
//! graphs differ.

use super::changes::ChangedEdge;
use super::edges::{Compared, Edge, Edges, Kind};
use crate::graph::{Pdag, VarSet};
use crate::outcome::Outcome;
use itertools::Itertools;

/// A comparison of no more linked variables than this shows them all.
const FEW_VARIABLES: usize = 10;

pub struct Scene {
    /// In ascending order.
    pub variables: Vec<usize>,
    pub edges: Vec<Edge>,
    pub focus: Option<usize>,
}

impl Scene {
    pub fn whole(outcome: &Outcome, edges: &Edges) -> Self {
        let variables = (0..outcome.variables.len()).collect();
        Self { variables, edges: edges.all.clone(), focus: None }
    }

    /// A variable, those that share an edge with it, and every edge among them.
    pub fn around(focus: usize, edges: &Edges) -> Self {
        let others = edges.at(focus).map(|edge| edge.other_end(focus));
        let variables = others.chain([focus]).sorted().collect_vec();
        let mut among = Vec::new();
        for &from in &variables {
            // The shorter list is searched, or each leaf of a star would cost the whole star.
            if edges.at(from).len() <= variables.len() {
                let inside = |edge: &&Edge| variables.binary_search(&edge.to).is_ok();
                among.extend(edges.at(from).filter(|edge| edge.from == from).filter(inside));
            } else {
                let joined = variables.iter().filter_map(|&to| edges.between(from, to));
                among.extend(joined.filter(|edge| edge.from == from));
            }
        }
        Self { variables, edges: among, focus: Some(focus) }
    }

    /// Where a variable stands in `variables`.
    pub fn place(&self, variable: usize) -> Option<usize> {
        self.variables.binary_search(&variable).ok()
    }
}

pub struct Comparison {
    /// With every edge that either graph has among its variables.
    pub scene: Scene,
    /// Each of those edges as each graph has it.
    pub sides: [Vec<Option<Edge>>; 2],
}

impl Comparison {
    pub fn of(graphs: [&Pdag; 2], changes: &[ChangedEdge]) -> Self {
        let around = |variable| graphs[0].around(variable).union(&graphs[1].around(variable));
        let mut shown: VarSet =
            (0..graphs[0].variables()).filter(|&v| !around(v).is_empty()).collect();
        if shown.len() > FEW_VARIABLES {
            shown = changes.iter().flat_map(|edge| [edge.from, edge.to]).collect();
        }
        let later = |a| {
            around(a).intersection(&shown).iter().filter(|&b| a < b).map(|b| (a, b)).collect_vec()
        };
        let pairs = shown.iter().flat_map(later).collect_vec();
        let ends = |graph: &Pdag, (a, b)| {
            let (from, to) = if graph.has_arrow(b, a) { (b, a) } else { (a, b) };
            let kind = if graph.has_line(a, b) { Kind::Line } else { Kind::Arrow };
            graph.adjacent(a, b).then_some((from, to, kind))
        };
        let side = |own: usize| {
            let edge = |&pair: &(usize, usize)| {
                let (from, to, kind) = ends(graphs[own], pair)?;
                let compared = Some(match ends(graphs[1 - own], pair) {
                    None => Compared::Absent,
                    Some(other) if other == (from, to, kind) => Compared::Same,
                    Some(_) => Compared::OtherDirection,
                });
                Some(Edge { from, to, kind, compared, ..Edge::default() })
            };
            pairs.iter().map(edge).collect()
        };
        let edges = pairs.iter().map(|&(from, to)| Edge { from, to, ..Edge::default() }).collect();
        let scene = Scene { variables: shown.iter().collect(), edges, focus: None };
        Self { scene, sides: [0, 1].map(side) }
    }
}
