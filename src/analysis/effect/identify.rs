//! What to adjust for, in each way that the graph's lines may point.
//!
//! The effect of X on Y is identified when every possibly directed path from X to Y starts with an
//! arrow (Perković, Kalisch and Maathuis, 2017). X's parents are then a valid adjustment, and stay
//! one with any variables that cannot descend from X. Otherwise a line that starts such a path is
//! directed both ways, the nearest to Y first (Guo and Perković, 2021).

use crate::graph::{Pdag, VarSet};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// A longer list would answer nothing.
pub const MOST_POSSIBILITIES: usize = 64;

/// A graph that Meek's rules leave as it is, and what else is known of its variables.
#[derive(Debug, Clone)]
pub struct Diagram {
    pub graph: Pdag,
    /// Each variable's tier, if it has one.
    pub tiers: Vec<Option<usize>>,
    /// How long before the present each variable was observed.
    pub lags: Vec<usize>,
    /// Functions of other variables, which tell nothing of their own.
    pub derived: VarSet,
}

/// One way for the lines at the cause to point.
#[derive(Debug, Clone)]
pub struct Possibility {
    /// The lines that were directed, as `(from, to)`.
    pub directions: Vec<(usize, usize)>,
    /// `None` if the outcome comes before the cause, so that the effect is 0.
    pub adjustment: Option<Adjustment>,
}

/// Its three sets are disjoint.
#[derive(Debug, Clone)]
pub struct Adjustment {
    /// The cause's parents.
    pub needed: VarSet,
    /// The parents of the outcome and the mediators, which narrow the interval.
    pub helpful: VarSet,
    /// The rest of what comes before the cause.
    pub earlier: VarSet,
    /// The parents of the outcome and the mediators alone, where they are valid (Henckel, Perković
    /// and Maathuis, 2022). They serve if the cause's own parents leave it no variation.
    pub sparing: Option<VarSet>,
    /// A row in which one of these was set says nothing of the effect.
    pub pathway: VarSet,
    /// The cause's possible children, which are never adjusted for.
    pub children: VarSet,
    pub has_path: bool,
}

impl Diagram {
    /// With no tiers, lags or derived variables.
    pub fn new(graph: Pdag) -> Self {
        let count = graph.variables();
        Self { graph, tiers: vec![None; count], lags: vec![0; count], derived: VarSet::new() }
    }

    /// No two adjust for the same set. `None` if there are more than [`MOST_POSSIBILITIES`].
    pub fn possibilities(&self, cause: usize, outcome: usize) -> Option<Vec<Possibility>> {
        let (mut found, mut open) = (Vec::new(), vec![(self.graph.clone(), Vec::new())]);
        while let Some((graph, directions)) = open.pop() {
            let behind = graph.parents(cause).with(cause);
            let ancestors = reach(&graph, outcome, Pdag::parents, &behind);
            if let Some(&other) = ancestors.iter().find(|&&other| graph.has_line(cause, other)) {
                for (from, to) in [(other, cause), (cause, other)] {
                    let mut directed = graph.clone();
                    directed.set_arrow(from, to);
                    directed.apply_meek_rules();
                    open.push((directed, [&directions[..], &[(from, to)]].concat()));
                }
            } else if found.len() == MOST_POSSIBILITIES {
                return None;
            } else {
                let ancestors = ancestors.into_iter().collect();
                let adjustment = self.adjustment(&graph, cause, outcome, &ancestors);
                found.push(Possibility { directions, adjustment });
            }
        }
        Some(found)
    }

    /// For a graph in which the effect is identified. `ancestors` may lead to the outcome.
    fn adjustment(
        &self,
        graph: &Pdag,
        cause: usize,
        outcome: usize,
        ancestors: &VarSet,
    ) -> Option<Adjustment> {
        let needed = graph.parents(cause).clone();
        let descendants: VarSet =
            reach(graph, cause, Pdag::children, &VarSet::new()).into_iter().collect();
        let has_path = descendants.contains(outcome);
        if needed.contains(outcome) || !has_path && self.is_before(outcome, cause) {
            return None;
        }
        let pathway = ancestors.intersection(&descendants).with(outcome);
        let barred = descendants.union(&self.derived).with(outcome);
        let parents = pathway.iter().flat_map(|member| graph.parents(member).iter());
        let (later, parents): (Vec<_>, Vec<_>) =
            parents.filter(|&v| !barred.contains(v)).partition(|&v| self.is_before(cause, v));
        let parents: VarSet = parents.into_iter().collect();
        let is_earlier = |&v: &usize| self.is_before(v, cause) && !barred.contains(v);
        let earlier: VarSet = (0..graph.variables()).filter(is_earlier).collect();
        Some(Adjustment {
            helpful: parents.difference(&needed),
            earlier: earlier.difference(&parents).difference(&needed),
            sparing: (has_path && later.is_empty()).then_some(parents),
            pathway: pathway.iter().chain(later).collect(),
            children: graph.around(cause).difference(&needed).without(outcome),
            needed,
            has_path,
        })
    }

    fn is_before(&self, a: usize, b: usize) -> bool {
        let by_tier = self.tiers[a].zip(self.tiers[b]).is_some_and(|(a, b)| a < b);
        self.lags[a] > self.lags[b] || self.lags[a] == self.lags[b] && by_tier
    }
}

/// The variables that lines and the arrows `onward` may lead to from `start`, nearest first, by
/// paths that avoid `barred`.
///
/// Only unshielded paths are followed: any other may be closed to a cycle by an arrow.
fn reach(
    graph: &Pdag,
    start: usize,
    onward: fn(&Pdag, usize) -> &VarSet,
    barred: &VarSet,
) -> Vec<usize> {
    if barred.contains(start) {
        return Vec::new();
    }
    let (mut reached, mut seen) = (vec![start], VarSet::single(start));
    let (mut steps, mut taken) = (VecDeque::from([(None, start)]), FxHashSet::default());
    while let Some((last, here)) = steps.pop_front() {
        for next in onward(graph, here).iter().chain(graph.neighbours(here).iter()) {
            let is_shielded = last.is_some_and(|last| last == next || graph.adjacent(last, next));
            if !is_shielded && !barred.contains(next) && taken.insert((here, next)) {
                steps.push_back((Some(here), next));
                reached.extend(seen.insert(next).then_some(next));
            }
        }
    }
    reached
}
