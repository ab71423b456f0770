//! Essential graphs: an arrow where all equivalent DAGs agree, and a line where they do not.

use super::{Dag, Pdag, VarSet};

impl Pdag {
    /// The essential graph of a DAG, labelled in one pass down an order (Chickering, 1995).
    /// A graph with a cycle has no class, and is returned as it is.
    pub fn essential(dag: &Dag) -> Self {
        let Some(order) = dag.topological_order() else { return Self::from_dag(dag) };
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &variable)| place[variable] = at);
        let mut graph = Self::empty(order.len());
        for child in order {
            let parents = dag.parents(child);
            let Some(last) = parents.iter().max_by_key(|&parent| place[parent]) else { continue };
            let inherited = graph.parents(last).clone();
            let all_compelled = !inherited.is_subset(parents)
                || !parents.without(last).is_subset(dag.parents(last));
            for parent in parents.iter() {
                if all_compelled || inherited.contains(parent) {
                    graph.set_arrow(parent, child);
                } else {
                    graph.set_line(parent, child);
                }
            }
        }
        graph
    }

    /// The essential graph under experiments (Hauser and Bühlmann, 2012), each of which sets one of
    /// the `regimes`. A regime that holds exactly one end of an edge directs it, before Meek's
    /// rules apply. Every variable must be left alone in some regime.
    pub fn interventional(dag: &Dag, regimes: &[VarSet]) -> Self {
        let mut set_in = vec![Vec::new(); dag.variables()];
        for (number, regime) in regimes.iter().enumerate() {
            regime.iter().for_each(|variable| set_in[variable].push(number));
        }
        let mut graph = Self::essential(dag);
        let mut any_cut = false;
        for (parent, child) in dag.arcs() {
            if graph.has_line(parent, child) && set_in[parent] != set_in[child] {
                graph.set_arrow(parent, child);
                any_cut = true;
            }
        }
        if any_cut {
            graph.apply_meek_rules();
        }
        graph
    }

    /// Directs the lines of variables that can have no parents, and those that Meek's rules then force.
    pub fn direct_away_from(&mut self, sources: &VarSet) {
        let ways = self.lines().flat_map(|(a, b)| [(a, b), (b, a)]);
        let arrows: Vec<_> = ways.filter(|&(from, _)| sources.contains(from)).collect();
        arrows.iter().for_each(|&(from, to)| self.set_arrow(from, to));
        if !arrows.is_empty() {
            self.apply_meek_rules();
        }
    }
}
