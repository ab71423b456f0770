//! A problem's families in flat arrays, with costs in place of scores.
//!
//! A family's cost is what it scores below its variable's best, so every solver minimises, and
//! works with numbers far smaller than the scores.

use super::Problem;
use crate::graph::{Dag, VarSet};
use std::ops::Range;

/// Families are numbered by child, and within a child by rising cost.
pub struct Families<'a> {
    pub problem: &'a Problem,
    pub costs: Vec<f64>,
    /// The score of a graph that costs nothing.
    pub ideal: f64,
    starts: Vec<usize>,
    children: Vec<u32>,
    parent_starts: Vec<u32>,
    parent_lists: Vec<u32>,
}

impl<'a> Families<'a> {
    /// Every variable must have a family.
    pub fn new(problem: &'a Problem) -> Self {
        let lists = &problem.candidates.families;
        let mut families = Self {
            problem,
            costs: Vec::new(),
            ideal: lists.iter().map(|list| list[0].score).sum(),
            starts: vec![0],
            children: Vec::new(),
            parent_starts: vec![0],
            parent_lists: Vec::new(),
        };
        for (child, list) in lists.iter().enumerate() {
            for family in list {
                families.costs.push(list[0].score - family.score);
                families.children.push(child as u32);
                families.parent_lists.extend(family.parents.iter().map(|parent| parent as u32));
                families.parent_starts.push(families.parent_lists.len() as u32);
            }
            families.starts.push(families.costs.len());
        }
        families
    }

    pub fn variables(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn count(&self) -> usize {
        self.costs.len()
    }

    #[inline]
    pub fn of(&self, child: usize) -> Range<usize> {
        self.starts[child]..self.starts[child + 1]
    }

    #[inline]
    pub fn child(&self, family: usize) -> usize {
        self.children[family] as usize
    }

    #[inline]
    pub fn parents(&self, family: usize) -> impl Iterator<Item = usize> + '_ {
        let range = self.parent_starts[family] as usize..self.parent_starts[family + 1] as usize;
        self.parent_lists[range].iter().map(|&parent| parent as usize)
    }

    #[inline]
    pub fn has_parent(&self, family: usize, parent: usize) -> bool {
        self.parents(family).any(|other| other == parent)
    }

    #[inline]
    pub fn parent_set(&self, family: usize) -> &'a VarSet {
        let child = self.child(family);
        &self.problem.candidates.families[child][family - self.starts[child]].parents
    }

    /// More than any graph costs.
    pub fn ceiling(&self) -> f64 {
        let worst: f64 = self.starts[1..].iter().map(|end| self.costs[end - 1]).sum();
        2.0 * worst + 1.0
    }
}

/// The best solution so far. It changes only through [`Incumbent::offer`], which applies the
/// problem's feasibility test.
#[derive(Clone)]
pub struct Incumbent {
    /// The graph and its score.
    pub best: Option<(Dag, f64)>,
    /// Its cost, or the ceiling while there is none.
    pub cost: f64,
}

impl Incumbent {
    pub fn none(families: &Families) -> Self {
        Self { best: None, cost: families.ceiling() }
    }

    /// `choice` holds one family for each variable. True if it is the new best.
    pub fn offer(&mut self, families: &Families, choice: &[usize]) -> bool {
        let cost: f64 = choice.iter().map(|&family| families.costs[family]).sum();
        if cost >= self.cost {
            return false;
        }
        let dag =
            Dag::from_parents(choice.iter().map(|&f| families.parent_set(f).clone()).collect());
        let Some(score) = families.problem.feasible_score(&dag) else { return false };
        *self = Self { best: Some((dag, score)), cost };
        true
    }

    pub fn offer_graph(&mut self, families: &Families, dag: &Dag) {
        let listed =
            |(child, parents)| families.of(child).find(|&f| families.parent_set(f) == parents);
        if let Some(choice) = dag.families().map(listed).collect::<Option<Vec<_>>>() {
            self.offer(families, &choice);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        if other.cost < self.cost {
            *self = other;
        }
    }

    pub fn score(&self) -> Option<f64> {
        self.best.as_ref().map(|best| best.1)
    }
}
