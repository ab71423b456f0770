//! Essential graphs by Meek's orientation rules (Meek, 1995).

use super::{Dag, Pdag};
use itertools::Itertools;

impl Pdag {
    /// The essential graph of a DAG: its immoralities, and the arrows that they force.
    pub fn essential(dag: &Dag) -> Self {
        let mut graph = Self::empty(dag.variables());
        for (parent, child) in dag.arcs() {
            let immoral = |other: usize| other != parent && !dag.adjacent(other, parent);
            if dag.parents(child).iter().any(immoral) {
                graph.set_arrow(parent, child);
            } else {
                graph.set_line(parent, child);
            }
        }
        graph.apply_meek_rules();
        graph
    }

    /// Directs every line that the four rules force, until none is left.
    pub fn apply_meek_rules(&mut self) {
        let mut changed = true;
        while changed {
            changed = false;
            for (a, b) in self.lines().collect_vec() {
                if let Some((from, to)) =
                    [(a, b), (b, a)].into_iter().find(|&(x, y)| self.meek_forces(x, y))
                {
                    self.set_arrow(from, to);
                    changed = true;
                }
            }
        }
    }

    /// Whether one of the rules turns the line `a − b` into `a → b`.
    pub fn meek_forces(&self, a: usize, b: usize) -> bool {
        let between = self.neighbours(a).intersection(self.parents(b));
        let new_immorality = || self.parents(a).iter().any(|c| !self.adjacent(c, b));
        let cycle = || self.parents(b).iter().any(|c| self.has_arrow(a, c));
        let two_paths =
            || between.iter().any(|c| between.iter().any(|d| c < d && !self.adjacent(c, d)));
        let chain = || {
            let starts_chain = |c: usize| self.has_line(a, c) && !self.adjacent(c, b);
            let reached =
                |d: usize| self.adjacent(a, d) && self.parents(d).iter().any(starts_chain);
            self.parents(b).iter().any(reached)
        };
        new_immorality() || cycle() || two_paths() || chain()
    }
}
