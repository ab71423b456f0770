//! The order of a picture's boxes from the top: tier by tier, and within a tier along the arrows.

use crate::outcome::Outcome;
use crate::report::scene::Scene;
use itertools::Itertools;
use std::collections::BTreeSet;

/// Where each variable stands in any picture of one result.
pub struct Rows {
    rank: Vec<usize>,
    /// The variable's tier, from 0.
    pub tier: Vec<Option<usize>>,
}

impl Rows {
    pub fn of(outcome: &Outcome) -> Self {
        let order = outcome.dag.as_ref().and_then(|dag| dag.topological_order());
        let order = order.unwrap_or_else(|| along_most_arrows(outcome));
        let mut rank = vec![0; order.len()];
        order.iter().enumerate().for_each(|(index, &variable)| rank[variable] = index);
        let mut tier = vec![None; order.len()];
        for (index, members) in outcome.marks.tiers.iter().enumerate() {
            members.iter().for_each(|&variable| tier[variable] = Some(index));
        }
        Self { rank, tier }
    }

    /// The variables in no tier form the last band.
    pub fn band(&self, variable: usize) -> usize {
        self.tier[variable].unwrap_or(usize::MAX)
    }

    pub fn top_down(&self, scene: &Scene) -> Vec<usize> {
        scene.variables.iter().copied().sorted_by_key(|&v| (self.band(v), self.rank[v])).collect()
    }
}

/// An order in which the arrows point down, as far as they can: PC's may form a cycle.
fn along_most_arrows(outcome: &Outcome) -> Vec<usize> {
    let mut waiting_for = vec![0usize; outcome.variables.len()];
    let mut children = vec![Vec::new(); waiting_for.len()];
    for (from, to) in outcome.printed().arrows() {
        waiting_for[to] += 1;
        children[from].push(to);
    }
    let mut left: BTreeSet<_> = waiting_for.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    while let Some((_, next)) = left.pop_first() {
        for &child in &children[next] {
            if left.remove(&(waiting_for[child], child)) {
                waiting_for[child] -= 1;
                left.insert((waiting_for[child], child));
            }
        }
        order.push(next);
    }
    order
}
