//! A graph of lags, with the present's edges copied to each time back to the cause's.
//!
//! As learned, the lagged variables have no edges among them. With y = 0.5·y_lag1 + x, that would
//! hide the path x_lag1 → y_lag1 → y, and adjust for its mediator.

use super::identify::Diagram;
use crate::data::{Table, lagged_name};
use crate::graph::{Pdag, VarSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub struct Node {
    pub name: String,
    /// The table's column that holds it, so many of the subject's rows earlier.
    pub column: usize,
    pub steps: usize,
    /// The present variable that it is a lag of, and that lag, which may be 0.
    pub lagged: Option<(usize, usize)>,
}

pub struct Unrolled {
    /// The table's variables, and then the further lags.
    pub nodes: Vec<Node>,
    /// The cause's lag; `None` for a table without lags.
    copies: Option<usize>,
    unscored: VarSet,
}

impl Unrolled {
    pub fn new(table: &Table, cause: usize) -> Self {
        let lags = table.design.lags.as_deref();
        let lagged = |variable: usize| lags.and_then(|lags| lags.of[variable]);
        let own = |(column, name)| Node { name, column, steps: 0, lagged: lagged(column) };
        let mut nodes = table.names().into_iter().enumerate().map(own).collect_vec();
        let copies = lags.map(|_| lagged(cause).map_or(0, |(_, lag)| lag));
        for (steps, column) in (1..=copies.unwrap_or(0)).cartesian_product(0..table.variables()) {
            let is_last = |&(_, lag): &(usize, usize)| lags.is_some_and(|lags| lag == lags.depth);
            nodes.extend(lagged(column).filter(is_last).map(|(present, lag)| Node {
                name: lagged_name(&table.columns[present].name, lag + steps),
                column,
                steps,
                lagged: Some((present, lag + steps)),
            }));
        }
        Self { nodes, copies, unscored: table.design.unscored.clone() }
    }

    /// From a diagram of the table's variables to one of the nodes.
    pub fn diagram(&self, learned: &Diagram) -> Diagram {
        let Some(copies) = self.copies else { return learned.clone() };
        let lagged = self.nodes.iter().enumerate().filter_map(|(v, node)| Some((node.lagged?, v)));
        let places: FxHashMap<(usize, usize), usize> = lagged.collect();
        // What time or the subject fixes stands for its own lags.
        let earlier = |variable: usize, by: usize| match self.nodes[variable].lagged {
            Some((present, lag)) => places.get(&(present, lag + by)).copied(),
            None => Some(variable),
        };
        let mut own = learned.graph.clone();
        own.direct_away_from(&self.unscored);
        let arrows = own.arrows().map(|(from, to)| (from, to, true));
        let lines = own.lines().map(|(a, b)| (a, b, false));
        let mut graph = Pdag::empty(self.nodes.len());
        for ((from, to, is_arrow), by) in arrows.chain(lines).cartesian_product(0..=copies) {
            match earlier(from, by).zip(earlier(to, by)).filter(|_| !self.unscored.contains(to)) {
                Some((from, to)) if is_arrow => graph.set_arrow(from, to),
                Some((a, b)) => graph.set_line(a, b),
                None => {}
            }
        }
        graph.apply_meek_rules();
        let present = |node: &Node| node.lagged.map_or(node.column, |(present, _)| present);
        let is_derived =
            |node: &Node| [present(node), node.column].iter().any(|&v| learned.derived.contains(v));
        Diagram {
            graph,
            tiers: self.nodes.iter().map(|node| learned.tiers[present(node)]).collect(),
            lags: self.nodes.iter().map(|node| node.lagged.map_or(usize::MAX, |l| l.1)).collect(),
            derived: self.nodes.iter().positions(is_derived).collect(),
        }
    }
}
