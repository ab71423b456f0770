//! Inference for each row of a table: the likelihood of its cells, draws of its gaps, and the
//! distribution of one variable. A row's random numbers depend on the seed and its place alone.

mod block;
mod elimination;
mod entropy;
mod factor;
mod plan;
mod posterior;
mod reader;
mod strata;
#[cfg(test)]
mod tests;

pub use entropy::Entropies;
pub use posterior::Belief;
pub use reader::{ColumnReader, RowReader};

use super::{Local, Network};
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{Control, Phase, Random, Result, seeded};
use itertools::Itertools;
use plan::{Part, Pattern, Plan};
use posterior::Posterior;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strata::Strata;

/// The rows of one task, which share their plans.
const BATCH: usize = 256;

/// What one row may cost.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The most numbers in the tables of an exact answer.
    pub max_cells: usize,
    /// The weighted draws that stand in for one.
    pub particles: usize,
}

impl Effort {
    /// For what the user will read.
    pub const ANSWER: Self = Self { max_cells: 1 << 22, particles: 4096 };
    /// For one step of many, whose errors average out over the rows.
    pub const STEP: Self = Self { max_cells: 1 << 15, particles: 128 };
}

/// The table has the network's variables, in its order. States are matched by label, and one that
/// the network lacks is hidden, as a gap is.
#[derive(Clone, Copy)]
pub struct Inference<'a> {
    pub network: &'a Network,
    pub table: &'a Table,
    pub effort: Effort,
    pub seed: u64,
    pub control: &'a Control,
}

/// A target's distribution in one row.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// `None` if the row's other cells have probability 0.
    pub belief: Option<Belief>,
    /// What the weighted draws were worth, if the answer is not exact.
    pub effective_draws: Option<f64>,
}

/// Draws of one row's gaps.
pub struct Filling {
    pub log_likelihood: f64,
    /// For each draw, the hidden cells in the order of the variables.
    pub cells: Vec<f64>,
}

/// One row at hand.
struct Case<'a> {
    inference: &'a Inference<'a>,
    pattern: &'a Pattern,
    plan: &'a Plan,
    row: &'a mut [f64],
    random: Random,
}

impl<'a> Case<'a> {
    fn solve(&mut self, part: &'a Part) -> Posterior<'a> {
        let Inference { network, effort, .. } = self.inference;
        Posterior::new(network, part, self.row, effort.particles, &mut self.random)
    }

    fn log_seen(&self) -> f64 {
        self.plan
            .seen
            .iter()
            .map(|&child| self.inference.network.log_density(child, self.row))
            .sum()
    }
}

impl Inference<'_> {
    /// ln P of each row's cells, given those that were set.
    pub fn log_likelihoods(&self) -> Result<Vec<f64>> {
        Ok(self.fillings(0)?.into_iter().map(|filling| filling.log_likelihood).collect())
    }

    pub fn fillings(&self, draws: usize) -> Result<Vec<Filling>> {
        self.for_each_row(None, |mut case| {
            let posteriors = case.plan.parts.iter().map(|part| case.solve(part)).collect_vec();
            let hidden_share: f64 = posteriors.iter().map(|part| part.log_evidence).sum();
            let log_likelihood = case.log_seen() + hidden_share;
            let Case { pattern, plan, row, mut random, .. } = case;
            let mut strata = Strata::new(draws, &mut random);
            let mut cells = Vec::with_capacity(draws * pattern.hidden.len());
            for draw in 0..draws {
                let uniform = &mut strata.of(draw);
                posteriors.iter().for_each(|posterior| posterior.draw(row, uniform));
                plan.barren.iter().for_each(|&v| row[v] = self.network.draw(v, row, uniform()));
                cells.extend(pattern.hidden.iter().map(|variable| row[variable]));
            }
            Filling { log_likelihood, cells }
        })
    }

    /// The target's distribution given each row's other filled cells.
    pub fn answers(&self, target: usize) -> Result<Vec<Answer>> {
        let has_zero = |local: &Local| matches!(local, Local::Table(t) if t.iter().contains(&0.0));
        let can_fail = self.network.nodes.iter().any(|node| has_zero(&node.local));
        self.for_each_row(Some(target), |mut case| {
            let mut is_possible = !can_fail || case.log_seen().is_finite();
            let mut answer = Answer { belief: None, effective_draws: None };
            for part in &case.plan.parts {
                let has_target = part.hidden.contains(&target);
                if has_target || can_fail && !part.is_sampled() {
                    let posterior = case.solve(part);
                    is_possible &= posterior.log_evidence.is_finite();
                    if has_target {
                        answer.belief = Some(posterior.belief(target, case.row));
                        answer.effective_draws = posterior.effective_draws();
                    }
                }
            }
            Answer { belief: answer.belief.filter(|_| is_possible), ..answer }
        })
    }

    fn for_each_row<T: Send>(
        &self,
        target: Option<usize>,
        work: impl Fn(Case) -> T + Sync,
    ) -> Result<Vec<T>> {
        let _meter = self.control.meter(Phase::Inference);
        let Self { network, table, .. } = *self;
        let order = network.order();
        // For a prediction a blank is never evidence, even where the network has a state for it.
        let reader = RowReader::new(network, table, target.is_some() || table.design.fills_gaps);
        let batch = |start: usize| -> Result<Vec<T>> {
            let (mut plans, mut row) = (FxHashMap::default(), vec![0.0; order.len()]);
            let answer = |number: usize| {
                self.control.check("inference")?;
                reader.load(number, &mut row);
                let hidden = row.iter().positions(|cell| cell.is_nan()).chain(target).collect();
                let set = table.design.interventions.as_ref().map_or(VarSet::new(), |found| {
                    found.regimes[found.of_row[number] as usize].clone()
                });
                let pattern = &Pattern { hidden, set };
                let plan = plans.entry(pattern.clone()).or_insert_with(|| {
                    Plan::new(network, &order, pattern, target, self.effort.max_cells)
                });
                let random = seeded(self.seed, number as u64);
                Ok(work(Case { inference: self, pattern, plan, row: &mut row, random }))
            };
            (start..table.rows().min(start + BATCH)).map(answer).collect()
        };
        let batches = (0..table.rows()).into_par_iter().step_by(BATCH).map(batch);
        Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
