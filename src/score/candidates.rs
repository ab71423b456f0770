//! The families that the exact solvers choose among.

use super::ScoreFunction;
use super::family::Family;
use crate::graph::{Dag, VarSet};
use crate::knowledge::Restrictions;
use crate::run::{Note, Stop};
use rayon::prelude::*;
use std::sync::Arc;

/// Local scores: for each variable, the parent sets that it may have.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Candidates {
    pub(crate) names: Vec<String>,
    /// By child, best first; ties go to the smaller set.
    pub(crate) families: Vec<Vec<Family>>,
    /// Why scoring ended early. A bound on these families is then no bound on the problem.
    pub(crate) cut_short: Option<Stop>,
    /// `None` for families that were only listed, as in a file: a claim covers those and no others.
    pub(crate) origin: Option<Arc<Origin>>,
    /// How far pruning's ties and the arithmetic may have lowered the optimum. A bound on these
    /// families is a bound on the problem only with this added.
    pub(crate) given_up: f64,
    /// What listing them took, in the units of [`Request::most_work`](super::Request::most_work).
    pub(crate) work: u64,
    /// Caveats for the user, one line each.
    pub(crate) notes: Vec<Note>,
}

/// What candidates were made with. They hold an optimum for these settings or a lower parent limit.
#[derive(Debug, Clone, PartialEq)]
pub struct Origin {
    pub function: ScoreFunction,
    pub max_parents: Option<usize>,
    /// Every family of a DAG within this of the optimum is kept; infinite if none was pruned.
    pub margin: f64,
    pub knowledge: Restrictions,
    /// The distinct sets of variables that were set from outside, if any were.
    pub regimes: Vec<VarSet>,
    pub rows: usize,
}

pub(super) fn sort_best_first(list: &mut [Family]) {
    list.sort_unstable_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| a.parents.cmp(&b.parents))
    });
}

impl Candidates {
    pub(crate) fn new(names: Vec<String>, mut families: Vec<Vec<Family>>) -> Self {
        families.par_iter_mut().for_each(|list| sort_best_first(list));
        Self { names, families, ..Self::default() }
    }

    pub(crate) fn variables(&self) -> usize {
        self.names.len()
    }

    /// The sets of variables that experiments set, if these scores came from such a table.
    pub(crate) fn regimes(&self) -> &[VarSet] {
        self.origin.as_ref().map_or(&[], |origin| &origin.regimes)
    }

    /// The number of families, over all variables.
    pub fn count(&self) -> usize {
        self.families.iter().map(Vec::len).sum()
    }

    /// The variables' names, in the input's order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every family with its child.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &Family)> {
        let lists = self.families.iter().enumerate();
        lists.flat_map(|(child, list)| list.iter().map(move |family| (child, family)))
    }

    pub(crate) fn local(&self, child: usize, parents: &VarSet) -> Option<f64> {
        self.families[child].iter().find(|family| family.parents == *parents).map(|f| f.score)
    }

    /// The score of a graph, or `None` if it uses a family that is not listed.
    pub(crate) fn total(&self, dag: &Dag) -> Option<f64> {
        dag.families().map(|(child, parents)| self.local(child, parents)).sum()
    }

    /// The families that pass `keep`.
    pub(crate) fn filtered(&self, mut keep: impl FnMut(usize, &Family) -> bool) -> Self {
        let lists = self.families.iter().enumerate();
        let families =
            lists.map(|(child, list)| list.iter().filter(|f| keep(child, f)).cloned().collect());
        Self {
            names: self.names.clone(),
            families: families.collect(),
            origin: self.origin.clone(),
            notes: self.notes.clone(),
            ..*self
        }
    }
}
