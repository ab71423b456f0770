//! What the complete graph says of every network of measurements.
//!
//! A DAG's score is its fit less a price for each edge, and no DAG fits better than a complete one.
//! So for any share ε, the score is at most 1 − ε of that fit, plus ε of the DAG's score with each
//! edge 1/ε times as dear. At the dearer price far fewer families survive pruning.

use super::ScoreFunction;
use super::definition::Engine;
use super::scorer::Scorer;
use crate::data::Table;
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use itertools::Itertools;

/// Of the complete graph's fit, generously more than the rounding in it.
const ROUNDING: f64 = 1e-9;

pub struct Saturated {
    function: ScoreFunction,
    fit: f64,
    /// The least that an edge costs, unless it ends at a variable that is `idle`.
    price: f64,
    idle: VarSet,
    variables: usize,
}

impl Saturated {
    /// `None` unless the score is a Gaussian likelihood that can fit all the variables together, on
    /// the same rows.
    pub fn of(table: &Table, function: ScoreFunction) -> Option<Self> {
        let is_observed = table.regimes().iter().all(VarSet::is_empty);
        if !function.score.definition().needs_spread || !is_observed {
            return None;
        }
        let scorer = Scorer::new(table, function);
        let Engine::Gaussian(gaussian) = &scorer.groups.first()?.engine else { return None };
        if !gaussian.formula.has_ceiling || gaussian.least_residuals()?.len() < 2 {
            return None;
        }
        let (variables, size) = (0..table.variables(), gaussian.moments.sample.size);
        let factor = gaussian.coding.factor(&gaussian.scatter(), &variables.clone().collect());
        let (factor, line) = (factor.ok()?, |width| gaussian.formula.line(size, width));
        let width = |v: usize| gaussian.coding.columns(v).len();
        // Those that are not scored have no parents, so a complete graph starts from them.
        let unscored = &table.design.unscored;
        let given = gaussian.coding.factor(&gaussian.scatter(), unscored).ok()?;
        let scored = variables.clone().filter(|&v| !unscored.contains(v));
        let orphans: f64 = scored.map(|v| line(width(v)).constant).sum();
        let fit = orphans - line(1).slope * (factor.ln_det() - given.ln_det());
        let inflation = factor.len() as f64 * factor.inflations().iter().sum::<f64>();
        // The first parent is the cheapest.
        let price = 2.0 * line(1).constant - line(2).constant + function.edge_penalty;
        Some(Self {
            function,
            fit: fit + ROUNDING * fit.abs() + 16.0 * f64::EPSILON * size * inflation,
            price: price.max(0.0),
            idle: variables.filter(|&v| width(v) == 0).collect(),
            variables: table.variables(),
        })
    }

    /// A score that no DAG with this knowledge exceeds.
    pub fn fit(&self, knowledge: &Restrictions) -> f64 {
        let pairs = self.idle.iter().cartesian_product(0..self.variables);
        self.fit + self.price * pairs.filter(|&(a, b)| knowledge.requires_edge(a, b)).count() as f64
    }

    /// The score in which an edge is 1/`share` times as dear.
    pub fn dearer(&self, share: f64) -> ScoreFunction {
        let edge_penalty = self.function.edge_penalty + self.price * (1.0 - share) / share;
        ScoreFunction { edge_penalty, ..self.function }
    }
}
