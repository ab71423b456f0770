//! Every heuristic runs on the variables in order of name, so that the order of the columns decides
//! no tie, no random draw and no rounding.

use crate::data::Table;
use crate::graph::{Dag, Pdag, VarSet};
use itertools::Itertools;
use std::borrow::Cow;

/// The column that each variable of a search stands for.
#[derive(Debug, Clone)]
pub struct Numbering {
    pub columns: Vec<usize>,
}

impl Numbering {
    pub fn by_name(table: &Table) -> Self {
        let columns = (0..table.variables()).sorted_by_key(|&v| &table.columns[v].name).collect();
        Self { columns }
    }

    pub fn inverse(&self) -> Self {
        let mut columns = vec![0; self.columns.len()];
        self.columns.iter().enumerate().for_each(|(variable, &column)| columns[column] = variable);
        Self { columns }
    }

    /// Whether [`Self::table`] must copy.
    pub fn moves_any(&self) -> bool {
        !self.columns.is_sorted()
    }

    pub fn table<'a>(&self, table: &'a Table) -> Cow<'a, Table> {
        if !self.moves_any() {
            return Cow::Borrowed(table);
        }
        let mut sorted =
            Table::new(self.columns.iter().map(|&column| table.columns[column].clone()).collect());
        sorted.design = table.design.clone().over(&self.columns);
        Cow::Owned(sorted)
    }

    pub fn set(&self, set: &VarSet) -> VarSet {
        set.iter().map(|variable| self.columns[variable]).collect()
    }

    /// The earlier column first.
    pub fn pair(&self, (a, b): (usize, usize)) -> (usize, usize) {
        let (a, b) = (self.columns[a], self.columns[b]);
        (a.min(b), a.max(b))
    }

    pub fn dag(&self, dag: &Dag) -> Dag {
        let arcs = dag.arcs().map(|(parent, child)| (self.columns[parent], self.columns[child]));
        Dag::from_arcs(dag.variables(), arcs)
    }

    pub fn pdag(&self, graph: &Pdag) -> Pdag {
        let mut moved = Pdag::empty(graph.variables());
        graph.arrows().for_each(|(from, to)| moved.set_arrow(self.columns[from], self.columns[to]));
        graph.lines().for_each(|(a, b)| moved.set_line(self.columns[a], self.columns[b]));
        moved
    }
}
