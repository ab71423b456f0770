//! Inference for each row of a table: the likelihood of its cells, draws of its gaps, and the
//! distribution of one variable. A row's random numbers depend on the seed and its place alone.

mod block;
mod effort;
mod elimination;
mod entropy;
mod factor;
mod plan;
mod posterior;
mod reader;
mod sampler;
mod split;
mod strata;
#[cfg(test)]
mod tests;
mod work;

pub use effort::Effort;
pub use entropy::Entropies;
pub use posterior::Belief;
pub use reader::{ColumnReader, RowReader};
pub use sampler::{Plans, Sampler};

use super::node::Chance;
use super::{Local, Network};
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{Control, Phase, Random, Result, seeded};
use elimination::normalise;
use itertools::Itertools;
use plan::{Part, Pattern, Plan};
use posterior::Posterior;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use split::{apportion, point_count, split};
use strata::Strata;

/// The rows of one task, which share their plans.
const BATCH: usize = 256;

/// The fewest draws that stand for one row of weight 1.
pub const FEWEST_DRAWS: usize = 4;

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
#[derive(Default)]
pub struct Filling {
    pub log_likelihood: f64,
    /// For each draw, the hidden cells in the order of the variables.
    pub cells: Vec<f64>,
    /// How often each was drawn; empty if all once.
    pub counts: Vec<f64>,
}

/// How many draws a row gets in place of `draws`, if each of those would weigh more than one row.
fn crowd_size(weight: f64, draws: usize) -> Option<f64> {
    (draws > 0 && weight > draws as f64).then(|| (weight * draws.min(FEWEST_DRAWS) as f64).ceil())
}

/// About the most distinct draws of a row whose gaps have these arities, 0 for a measurement.
pub fn most_draws(weight: f64, draws: usize, arities: &[usize]) -> f64 {
    let Some(total) = crowd_size(weight, draws) else { return draws as f64 };
    let measurements = arities.iter().filter(|&&arity| arity == 0).count();
    let points = point_count(measurements, draws.max(Effort::STEP.particles));
    total.min(arities.iter().fold(points as f64, |ways, &arity| ways * arity.max(1) as f64))
}

/// One row at hand.
struct Case<'a> {
    inference: &'a Inference<'a>,
    pattern: &'a Pattern,
    plan: &'a Plan,
    row: &'a mut [f64],
    weight: f64,
    random: Random,
}

impl<'a> Case<'a> {
    fn solve(&mut self, part: &'a Part, particles: usize) -> Posterior<'a> {
        Posterior::new(self.inference.network, part, self.row, particles, &mut self.random)
    }

    fn fill(mut self, draws: usize) -> Filling {
        let Inference { network, effort, .. } = *self.inference;
        let (hidden, plan) = (&self.pattern.hidden, self.plan);
        let crowd = crowd_size(self.weight, draws).filter(|_| !hidden.is_empty());
        // Particles would weigh too much as well, so then the crowd's own draws are weighed.
        let weighs = crowd.is_some()
            && self.weight > effort.particles as f64
            && plan.parts.iter().any(Part::is_sampled);
        let particles = if weighs { 0 } else { effort.particles };
        let posteriors = plan.parts.iter().map(|part| self.solve(part, particles)).collect_vec();
        let hidden_share: f64 = posteriors.iter().map(|part| part.log_evidence).sum();
        let mut log_likelihood = self.log_seen() + hidden_share;
        let (row, random, mut cells) = (self.row, &mut self.random, Vec::new());
        let Some(total) = crowd else {
            let mut strata = Strata::new(draws, random);
            for number in 0..draws {
                draw(network, plan, &posteriors, row, &mut strata.of(number));
                cells.extend(hidden.iter().map(|variable| row[variable]));
            }
            return Filling { log_likelihood, cells, counts: Vec::new() };
        };
        let measurements = hidden.iter().filter(|&v| network.nodes[v].is_measured()).count();
        let (points, mut logs) = (if weighs { draws.max(effort.particles) } else { draws }, vec![]);
        let mut counts = split(total, measurements, points, random, |crowd| {
            draw(network, plan, &posteriors, row, crowd);
            cells.extend(hidden.iter().map(|variable| row[variable]));
            if weighs {
                logs.push(plan.parts.iter().map(|part| part.log_weight(network, row)).sum::<f64>());
            }
        });
        if weighs {
            logs.iter_mut().zip(&counts).for_each(|(log, count)| *log += (count / total).ln());
            log_likelihood += normalise(&mut logs);
            if log_likelihood.is_finite() {
                counts = apportion(total, &logs, random);
            }
        }
        Filling { log_likelihood, cells, counts }
    }

    fn estimates(self, order: &[usize]) -> Vec<Vec<f64>> {
        let Inference { network, effort, seed, .. } = *self.inference;
        let (hidden, plan, row) = (&self.pattern.hidden, self.plan, self.row);
        let solve = |part, row: &mut [f64]| {
            Posterior::new(network, part, row, effort.particles, &mut seeded(seed, 0))
        };
        // Measurements alone are jointly normal, so one solution gives all their means.
        if hidden.iter().all(|v| network.nodes[v].is_measured())
            && !plan.parts.iter().any(Part::is_sampled)
        {
            let posteriors = plan.parts.iter().map(|part| solve(part, row)).collect_vec();
            draw(network, plan, &posteriors, row, &mut || 0.5);
            return hidden.iter().map(|variable| vec![row[variable]]).collect();
        }
        let estimate = |target: usize| {
            let plan = Plan::new(network, order, self.pattern, Some(target), effort.max_cells);
            let part = plan.parts.iter().find(|part| part.hidden.contains(&target));
            let (part, random) = (part.expect("the target has a part"), &mut seeded(seed, 0));
            Posterior::new(network, part, row, effort.particles, random).expectation(target, row)
        };
        hidden.iter().map(estimate).collect()
    }

    fn log_seen(&self) -> f64 {
        self.plan
            .seen
            .iter()
            .map(|&child| self.inference.network.log_density(child, self.row))
            .sum()
    }
}

/// Fills the hidden cells of `row`.
fn draw(
    network: &Network,
    plan: &Plan,
    posteriors: &[Posterior],
    row: &mut [f64],
    chance: &mut impl Chance,
) {
    posteriors.iter().for_each(|posterior| posterior.draw(row, chance));
    plan.barren.iter().for_each(|&variable| row[variable] = network.choose(variable, row, chance));
}

impl Inference<'_> {
    /// ln P of each row's cells, given those that were set. Derived cells are left out: they repeat
    /// their sources, with a density that only their rounding bounds.
    pub fn log_likelihoods(&self) -> Result<Vec<f64>> {
        let derived = self.network.nodes.iter().positions(|node| node.is_derived).collect();
        self.for_each_row(None, &derived, |case| case.fill(0).log_likelihood)
    }

    /// So many draws for each row, and more for one that weighs more than that.
    pub fn fillings(&self, draws: usize) -> Result<Vec<Filling>> {
        self.for_each_row(None, &VarSet::new(), |case| case.fill(draws))
    }

    /// The target's distribution given each row's other filled cells.
    pub fn answers(&self, target: usize) -> Result<Vec<Answer>> {
        let has_zero = |local: &Local| matches!(local, Local::Table(t) if t.iter().contains(&0.0));
        let can_fail = self.network.nodes.iter().any(|node| has_zero(&node.local));
        self.for_each_row(Some(target), &VarSet::single(target), |mut case| {
            let mut is_possible = !can_fail || case.log_seen().is_finite();
            let mut answer = Answer { belief: None, effective_draws: None };
            for part in &case.plan.parts {
                let has_target = part.hidden.contains(&target);
                if has_target || can_fail && !part.is_sampled() {
                    let posterior = case.solve(part, self.effort.particles);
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

    /// For each hidden cell of each row: a measurement's mean, or the probability of each state. A
    /// row's do not depend on its place.
    pub fn estimates(&self) -> Result<Vec<Vec<Vec<f64>>>> {
        let order = self.network.order();
        self.for_each_row(None, &VarSet::new(), |case| case.estimates(&order))
    }

    /// The cells of `ignored` count as hidden.
    fn for_each_row<T: Send>(
        &self,
        target: Option<usize>,
        ignored: &VarSet,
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
                let hidden: VarSet =
                    row.iter().positions(|cell| cell.is_nan()).chain(ignored.iter()).collect();
                let set = table.design.interventions.as_ref().map_or(VarSet::new(), |found| {
                    found.regimes[found.of_row[number] as usize].clone()
                });
                // A likelihood is given the past, and what the time or the subject fixes.
                let set = set.union(&table.design.unscored.difference(&hidden));
                let pattern = &Pattern { hidden, set };
                let plan = plans.entry(pattern.clone()).or_insert_with(|| {
                    Plan::new(network, &order, pattern, target, self.effort.max_cells)
                });
                let (weight, random) =
                    (table.design.weight(number), seeded(self.seed, number as u64));
                Ok(work(Case { inference: self, pattern, plan, row: &mut row, weight, random }))
            };
            (start..table.rows().min(start + BATCH)).map(answer).collect()
        };
        let batches = (0..table.rows()).into_par_iter().step_by(BATCH).map(batch);
        Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
