//! Random networks, after Ide and Cozman (2002): a Markov chain over the connected DAGs within the
//! degree limits, and every row of every table uniform on the simplex.
//!
//! Each move of the chain is as likely as its reverse, so in the long run every such DAG is equally
//! likely. Beside their moves that add or remove an arc there is one that moves an arc, without
//! which a tree could never change when the limits leave no room for another arc.

use super::{Local, Network, Node, TableBudget};
use crate::graph::{Dag, VarSet};
use crate::run::{Random, Result};
use itertools::Itertools;
use rand::prelude::*;

/// Steps of the chain for each ordered pair of variables: every arc is proposed many times over.
const STEPS_PER_PAIR: usize = 50;

/// The limits of a random network. Degrees are at least 1, and `max_states` at least 2.
#[derive(Debug, Clone, Copy)]
pub struct RandomShape {
    pub variables: usize,
    pub max_parents: usize,
    pub max_children: usize,
    pub max_states: usize,
}

/// Variables are `X1`, `X2`, … and states `s1`, `s2`, …
pub fn random_network(shape: &RandomShape, random: &mut Random) -> Result<Network> {
    let dag = random_connected_dag(shape, random);
    let arities = (0..shape.variables).map(|_| random.random_range(2..=shape.max_states));
    let arities = arities.collect_vec();
    let mut budget = TableBudget::default();
    let mut nodes = Vec::new();
    for (child, parents) in dag.families() {
        let name = format!("X{}", child + 1);
        let mut table = budget.table(&name, arities[child], parents.iter().map(|p| arities[p]))?;
        for mut row in table.row_iter_mut() {
            // The gaps between sorted uniform points are uniform on the simplex.
            let cuts = (1..row.len()).map(|_| random.random::<f64>()).sorted_by(f64::total_cmp);
            let gaps = itertools::chain!([0.0], cuts, [1.0]).tuple_windows().map(|(a, b)| b - a);
            row.iter_mut().zip(gaps).for_each(|(probability, gap)| *probability = gap);
        }
        let states = (1..=arities[child]).map(|state| format!("s{state}")).collect();
        nodes.push(Node::new(name, states, parents.iter().collect(), Local::Table(table)));
    }
    Ok(Network::new(nodes))
}

fn random_connected_dag(shape: &RandomShape, random: &mut Random) -> Dag {
    let n = shape.variables;
    let mut order = (0..n).collect_vec();
    order.shuffle(random);
    let mut graph = Graph { parents: vec![VarSet::new(); n], children: vec![VarSet::new(); n] };
    order.into_iter().tuple_windows().for_each(|arc| graph.toggle(arc));
    for _ in 0..STEPS_PER_PAIR * n * (n - 1) {
        let arcs = if random.random() { 1 } else { 2 };
        let pairs = (0..arcs).map(|_| rand::seq::index::sample(random, n, 2));
        let arcs = pairs.map(|pair| (pair.index(0), pair.index(1))).collect_vec();
        arcs.iter().for_each(|&arc| graph.toggle(arc));
        let within_limits = |&(from, to): &(usize, usize)| {
            graph.parents[to].len() <= shape.max_parents
                && graph.children[from].len() <= shape.max_children
        };
        if !(arcs.iter().all(within_limits) && arcs.iter().all(|&arc| graph.is_sound_at(arc))) {
            arcs.iter().for_each(|&arc| graph.toggle(arc));
        }
    }
    Dag::from_parents(graph.parents)
}

struct Graph {
    parents: Vec<VarSet>,
    children: Vec<VarSet>,
}

impl Graph {
    fn toggle(&mut self, (from, to): (usize, usize)) {
        if self.parents[to].insert(from) {
            self.children[from].insert(to);
        } else {
            self.parents[to].remove(from);
            self.children[from].remove(to);
        }
    }

    /// Whether an arc just added lies on no cycle, or the ends of one just removed are still joined.
    fn is_sound_at(&self, (from, to): (usize, usize)) -> bool {
        if self.parents[to].contains(from) {
            !reaches(to, from, |v| self.children[v].clone())
        } else {
            reaches(to, from, |v| self.children[v].union(&self.parents[v]))
        }
    }
}

fn reaches(start: usize, goal: usize, next: impl Fn(usize) -> VarSet) -> bool {
    let (mut seen, mut open) = (VarSet::single(start), vec![start]);
    while let Some(variable) = open.pop().filter(|_| !seen.contains(goal)) {
        open.extend(next(variable).iter().filter(|&other| seen.insert(other)));
    }
    seen.contains(goal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;

    #[test]
    fn keeps_to_its_shape() {
        let shape = RandomShape { variables: 15, max_parents: 4, max_children: 5, max_states: 5 };
        for seed in 0..5 {
            let network = random_network(&shape, &mut seeded(seed, 0)).unwrap();
            let dag = network.dag();
            assert_eq!(dag.find_cycle(), None);
            for (v, node) in network.nodes.iter().enumerate() {
                assert!(node.parents.len() <= 4 && (2..=5).contains(&node.states.len()));
                assert!(dag.arcs().filter(|arc| arc.0 == v).count() <= 5);
                assert!(reaches(0, v, |a| (0..15).filter(|&b| dag.adjacent(a, b)).collect()));
                assert!(node.table().row_iter().all(|row| (row.sum() - 1.0).abs() < 1e-12));
            }
        }
    }

    #[test]
    fn every_connected_dag_is_about_equally_likely() {
        // Of the 25 DAGs on three variables, the empty one and the six of one arc are not connected.
        let shape = RandomShape { variables: 3, max_parents: 2, max_children: 2, max_states: 2 };
        let random = &mut seeded(0, 0);
        let counts = (0..9000).map(|_| random_connected_dag(&shape, random)).counts();
        assert_eq!(counts.len(), 18);
        let chi_squared: f64 = counts.values().map(|&n| (n as f64 - 500.0).powi(2) / 500.0).sum();
        assert!(chi_squared < 40.8, "beyond the 99.9th percentile: {counts:?}");
    }
}
