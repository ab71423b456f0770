//! Between graphs and the values of a model's columns.

use super::{Column, Formulation, Meaning, Model, Row};
use crate::graph::{Dag, Pdag, VarSet};
use crate::imset::{Coordinate, ExtendedImset};
use itertools::Itertools;

/// The values that stand for a DAG.
pub fn point_of(columns: &[Column], dag: &Dag) -> Vec<f64> {
    let graph = Pdag::from_dag(dag);
    let order = dag.topological_order().unwrap_or_default();
    let value = |column: &Column| match &column.meaning {
        Meaning::Family(child, parents) => f64::from(dag.parents(*child) == parents),
        Meaning::Imset(coordinate) => f64::from(coordinate.is_one_in(&graph)),
        Meaning::Position(variable) => order.iter().take_while(|&v| v != variable).count() as f64,
    };
    columns.iter().map(value).collect()
}

pub fn cost_of(columns: &[Column], point: &[f64]) -> f64 {
    columns.iter().zip(point).map(|(column, value)| column.cost * value).sum()
}

/// Every arc that an integral point names, by family or by arrow. There may be cycles.
pub fn directed_graph(columns: &[Column], variables: usize, point: &[f64]) -> Dag {
    let mut graph = Dag::empty(variables);
    for meaning in ones(columns, point) {
        match meaning {
            Meaning::Family(child, parents) => {
                parents.iter().for_each(|p| graph.add_arc(p, *child))
            }
            Meaning::Imset(Coordinate::Arrow(from, to)) => graph.add_arc(*from, *to),
            _ => {}
        }
    }
    graph
}

fn ones<'a>(columns: &'a [Column], point: &[f64]) -> impl Iterator<Item = &'a Meaning> {
    columns.iter().zip(point).filter(|(_, value)| **value > 0.5).map(|(column, _)| &column.meaning)
}

impl Model {
    /// The DAG of an integral point, or else the variables of a cycle in it.
    pub fn read(&self, point: &[f64]) -> Result<Dag, VarSet> {
        if self.formulation != Formulation::Pure {
            let graph = directed_graph(&self.columns, self.variables(), point);
            return graph.find_cycle().map_or(Ok(graph), |cycle| Err(cycle.into_iter().collect()));
        }
        let coordinates = ones(&self.columns, point).filter_map(|meaning| match meaning {
            Meaning::Imset(coordinate) => Some(coordinate.clone()),
            _ => None,
        });
        let imset = ExtendedImset::from_ones(self.variables(), coordinates);
        let graph = imset.graph();
        let dag = graph.extension().ok_or_else(|| chordless_cycle(&graph))?;
        debug_assert_eq!(ExtendedImset::of(&graph), imset);
        Ok(dag)
    }

    /// The row that removes an integral point and all that share its score's columns.
    pub fn exclusion(&self, point: &[f64]) -> Row {
        let is_scored = |index: &usize| match self.columns[*index].meaning {
            Meaning::Imset(Coordinate::Set(_)) => self.formulation == Formulation::Pure,
            ref other => matches!(other, Meaning::Family(..)),
        };
        let sign = |index: usize| (index, if point[index] > 0.5 { 1.0 } else { -1.0 });
        let terms = (0..self.columns.len()).filter(is_scored).map(sign).collect_vec();
        let ones = terms.iter().filter(|term| term.1 > 0.0).count();
        Row::at_most("exclude", terms, ones as f64 - 1.0)
    }
}

/// A least set of variables on which the graph has no DAG. With no flags and no bad triangle, that
/// is a cycle without chords or immoralities, which breaks its cluster inequality.
fn chordless_cycle(graph: &Pdag) -> VarSet {
    let mut graph = graph.clone();
    let mut cycle = VarSet::new();
    for variable in 0..graph.variables() {
        let mut smaller = graph.clone();
        (0..graph.variables()).for_each(|other| smaller.remove_edge(variable, other));
        if smaller.extension().is_none() {
            graph = smaller;
        } else {
            cycle.insert(variable);
        }
    }
    cycle
}
