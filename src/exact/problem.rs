//! What every exact solver takes, and what it gives back.

use super::cuts::Cut;
use crate::graph::Dag;
use crate::knowledge::Restrictions;
use crate::outcome::Gap;
use crate::run::Stop;
use crate::score::{Candidates, Family};

/// Choose one candidate family for each variable, so that the graph is acyclic, keeps the
/// constraints and has the highest score.
#[derive(Debug, Clone)]
pub struct Problem {
    /// Only families that the knowledge allows, which settles everything in it but the required
    /// adjacencies. A variable may be left with none, or without the empty parent set.
    pub candidates: Candidates,
    pub knowledge: Restrictions,
    /// A graph to start from. One that is not feasible is ignored.
    pub start: Option<Dag>,
    /// Inequalities known to hold for every DAG, from earlier solves.
    pub cuts: Vec<Cut>,
    /// Graphs that score no more than this are not looked for, though one may be returned.
    pub floor: f64,
    pub seed: u64,
    /// The solve ends with [`Stop::WorkLimit`] at about this much work, a unit being about a
    /// nanosecond of one core. Setting up and finding a first graph are done whatever it is.
    pub most_work: Option<u64>,
    /// How the parent sets that the candidates lack bear on a claim.
    pub omitted: Omitted,
}

/// What a list of local scores leaves out.
#[derive(Debug, Clone)]
pub enum Omitted {
    /// Nothing that the problem allows, or nothing that scoring again would not give.
    Nothing,
    /// Sets that a legal subset beats: no optimum needs them, but the runners-up may.
    Beaten,
    /// Sets that a requirement may need. No graph beats the optimum of this relaxation.
    Needed(std::sync::Arc<Problem>),
}

impl Problem {
    pub fn new(candidates: &Candidates, knowledge: &Restrictions) -> Self {
        let allowed = candidates.filtered(|child, f| knowledge.allows_family(child, &f.parents));
        Self::of_allowed(allowed, knowledge.clone())
    }

    pub(super) fn of_allowed(candidates: Candidates, knowledge: Restrictions) -> Self {
        Self {
            candidates,
            knowledge,
            start: None,
            cuts: Vec::new(),
            floor: f64::NEG_INFINITY,
            seed: 0,
            most_work: None,
            omitted: Omitted::Nothing,
        }
    }

    /// The same problem with only the families that pass `keep`, and no start.
    pub fn narrowed(&self, keep: impl FnMut(usize, &Family) -> bool) -> Self {
        Self {
            cuts: self.cuts.clone(),
            floor: self.floor,
            seed: self.seed,
            most_work: self.most_work,
            ..Self::of_allowed(self.candidates.filtered(keep), self.knowledge.clone())
        }
    }

    pub(super) fn work_allowed(&self) -> u64 {
        self.most_work.unwrap_or(u64::MAX)
    }

    /// Whether some variable has no family at all.
    pub fn is_void(&self) -> bool {
        self.candidates.families.iter().any(Vec::is_empty)
    }

    /// A score that no graph exceeds, cycles or not. Every variable must have a family.
    pub(super) fn trivial_bound(&self) -> f64 {
        sum_of_bounds(self.candidates.families.iter().map(|list| list[0].score))
    }

    /// A bound on the graphs of these candidates, as a bound on all that they stand for.
    pub fn full_bound(&self, bound: f64) -> f64 {
        if self.candidates.cut_short.is_some() {
            f64::INFINITY
        } else {
            bound + self.candidates.given_up
        }
    }

    /// What a solution proves. Every claim is to be made from this.
    pub fn gap(&self, solution: &Solution) -> Gap {
        Gap::new(solution.score(), self.full_bound(solution.bound))
    }

    pub fn variables(&self) -> usize {
        self.candidates.variables()
    }

    /// The one feasibility test: the graph's score if it is a solution, and `None` if not.
    pub fn feasible_score(&self, dag: &Dag) -> Option<f64> {
        let legal = dag.find_cycle().is_none() && self.knowledge.admits(dag);
        if legal { self.candidates.total(dag) } else { None }
    }
}

/// What a solver found and proved.
#[derive(Debug, Clone)]
pub struct Solution {
    /// The best feasible graph found, and its score.
    pub best: Option<(Dag, f64)>,
    /// No graph of the candidates scores higher: whatever a tolerance or rounding gave up is in it.
    /// Unless the work or a limit ran out, it is close to the best score, or else to the floor.
    pub bound: f64,
    pub stop: Option<Stop>,
    pub nodes: u64,
    /// What the solve cost, in the unit of [`Problem::most_work`].
    pub work: u64,
    /// Cuts worth handing to a related solve.
    pub cuts: Vec<Cut>,
}

impl Solution {
    /// No graph, and none that scores more than `bound`.
    pub fn none(bound: f64) -> Self {
        Self { best: None, bound, stop: None, nodes: 0, work: 0, cuts: Vec::new() }
    }

    pub fn score(&self) -> Option<f64> {
        self.best.as_ref().map(|best| best.1)
    }
}

/// The most by which two sums of the same `terms`, whose sizes add up to `magnitude`, can differ.
pub(super) fn rounding_in_sum(terms: usize, magnitude: f64) -> f64 {
    (terms + 1) as f64 * f64::EPSILON * magnitude
}

/// The sum, rounded up.
pub(super) fn sum_of_bounds(bounds: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let magnitude = bounds.clone().map(f64::abs).filter(|size| size.is_finite()).sum();
    rounding_in_sum(bounds.len(), magnitude) + bounds.sum::<f64>()
}
