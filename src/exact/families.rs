//! A problem's families in flat arrays, with costs in place of scores.
//!
//! A family's cost is what it scores below its variable's best, so every solver minimises, and
//! works with numbers far smaller than the scores.

use super::cuts::{Cut, Weighted};
use super::problem::{Problem, rounding_in_sum};
use crate::graph::{Dag, VarSet};
use std::ops::Range;

/// Families are numbered by child, and within a child by rising cost.
pub struct Families<'a> {
    pub problem: &'a Problem,
    pub costs: Vec<f64>,
    /// The score of a graph that costs nothing.
    pub ideal: f64,
    /// The sum of the sizes of its terms, which sets the rounding in it.
    magnitude: f64,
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
            magnitude: lists.iter().map(|list| list[0].score.abs()).sum(),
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

    pub fn score(&self, family: usize) -> f64 {
        let child = self.child(family);
        self.problem.candidates.families[child][family - self.starts[child]].score
    }

    /// The score of one family for each variable.
    pub fn total(&self, choice: &[usize]) -> f64 {
        choice.iter().map(|&family| self.score(family)).sum()
    }

    /// Each variable's family, if each has one whose value is within `slack` of 1.
    pub fn whole_choice(
        &self,
        values: impl Iterator<Item = (usize, f64)>,
        slack: f64,
    ) -> Option<Vec<usize>> {
        let mut choice: Vec<_> =
            values.filter(|own| own.1 > 1.0 - slack).map(|own| own.0).collect();
        choice.sort_unstable();
        choice.iter().map(|&family| self.child(family)).eq(0..self.variables()).then_some(choice)
    }

    /// A function from a place among the cut's members, and a family of that variable, to its
    /// coefficient.
    pub fn coefficients<'b>(&'b self, cut: &'b Cut) -> impl Fn(usize, usize) -> u8 + 'b {
        let shares = cut.shares(self.variables());
        move |slot, family| cut.coefficient_at(slot, self.parents(family).map(|p| shares[p]).sum())
    }

    /// These families with their values, as the searches for cuts take them.
    pub fn point(&self, values: &[(usize, f64)]) -> Vec<Weighted<'a>> {
        let weighted = |&(family, value): &(usize, f64)| Weighted {
            child: self.child(family),
            parents: self.parent_set(family),
            value,
        };
        values.iter().map(weighted).collect()
    }

    /// The graph of one family for each variable. It may have cycles.
    pub fn graph(&self, choice: &[usize]) -> Dag {
        Dag::from_parents(choice.iter().map(|&family| self.parent_set(family).clone()).collect())
    }

    /// Each variable's family in a graph, if all are listed.
    pub fn choice(&self, dag: &Dag) -> Option<Vec<usize>> {
        let listed = |(child, parents)| self.of(child).find(|&f| self.parent_set(f) == parents);
        dag.families().map(listed).collect()
    }

    /// The most that rounding can put between a graph's score and `ideal` less its cost.
    pub fn rounding(&self, cost: f64) -> f64 {
        rounding_in_sum(self.variables(), self.magnitude + cost.abs())
    }

    /// A score that no graph of this cost or more exceeds.
    pub fn score_bound(&self, cost: f64) -> f64 {
        self.ideal - cost + self.rounding(cost)
    }

    /// More than any graph costs.
    pub fn ceiling(&self) -> f64 {
        let worst: f64 = self.starts[1..].iter().map(|end| self.costs[end - 1]).sum();
        2.0 * worst + 1.0
    }
}
