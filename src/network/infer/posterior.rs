//! The distribution of one part's hidden cells in one row: exact, or weighted draws from the
//! nearest distribution that is.

use super::block::Normal;
use super::elimination::normalise;
use super::factor::{Factor, tabulate};
use super::plan::Part;
use super::strata::Strata;
use crate::network::Network;
use crate::network::node::Chance;
use crate::run::Random;
use itertools::Itertools;
use statrs::function::erf::erfc;

/// What is known of one variable in one row.
#[derive(Debug, Clone, PartialEq)]
pub enum Belief {
    Probabilities(Vec<f64>),
    Moments { mean: f64, sd: f64 },
}

pub struct Posterior<'a> {
    network: &'a Network,
    part: &'a Part,
    /// ln of the probability of the part's evidence.
    pub log_evidence: f64,
    /// For each bucket.
    conditionals: Vec<Factor>,
    /// For each block, and each configuration of its scope.
    normals: Vec<Vec<Normal>>,
    /// The hidden cells of each draw, and the draws' weights. Empty if the part is not sampled.
    particles: Vec<f64>,
    weights: Vec<f64>,
}

impl<'a> Posterior<'a> {
    /// Uses the hidden cells of `row` as scratch. With no `particles`, it is left to the caller
    /// to weigh each draw by [`Part::log_weight`].
    pub fn new(
        network: &'a Network,
        part: &'a Part,
        row: &mut [f64],
        particles: usize,
        random: &mut Random,
    ) -> Self {
        let mut posterior = Self {
            network,
            part,
            log_evidence: 0.0,
            conditionals: Vec::new(),
            normals: Vec::new(),
            particles: Vec::new(),
            weights: Vec::new(),
        };
        if let Some(exact) = &part.exact {
            let tables = exact.tables.iter().map(|(child, scope)| {
                let values = tabulate(network, scope, row, |row| network.log_density(*child, row));
                Factor { scope: scope.clone(), values }
            });
            let mut factors = tables.collect_vec();
            for block in &exact.blocks {
                let normals = tabulate(network, &block.scope, row, |row| block.solve(network, row));
                let values = normals.iter().map(|normal| normal.log_evidence).collect();
                factors.push(Factor { scope: block.scope.clone(), values });
                posterior.normals.push(normals);
            }
            (posterior.log_evidence, posterior.conditionals) =
                exact.elimination.run(network, &factors);
        }
        if part.is_sampled() && particles > 0 {
            posterior.weigh(row, particles, random);
        }
        posterior
    }

    fn weigh(&mut self, row: &mut [f64], count: usize, random: &mut Random) {
        let mut strata = Strata::new(count, random);
        for particle in 0..count {
            self.propose(row, &mut strata.of(particle));
            self.particles.extend(self.part.hidden.iter().map(|&variable| row[variable]));
            self.weights.push(self.part.log_weight(self.network, row));
        }
        self.log_evidence += normalise(&mut self.weights) - (count as f64).ln();
    }

    fn propose(&self, row: &mut [f64], chance: &mut impl Chance) {
        let network = self.network;
        let Some(exact) = &self.part.exact else {
            return self.part.hidden.iter().for_each(|&v| row[v] = network.choose(v, row, chance));
        };
        for (bucket, conditional) in exact.elimination.buckets.iter().zip(&self.conditionals).rev()
        {
            let arity = network.arity(bucket.variable());
            let run =
                &conditional.values[network.place(bucket.separator(), row) * arity..][..arity];
            row[bucket.variable()] = chance.state(run.iter().copied()) as f64;
        }
        for (block, normals) in exact.blocks.iter().zip(&self.normals) {
            let drawn = normals[network.place(&block.scope, row)].draw(chance);
            block.hidden.iter().zip(&drawn).for_each(|(&variable, &value)| row[variable] = value);
        }
    }

    /// Fills the part's hidden cells with a draw.
    pub fn draw(&self, row: &mut [f64], chance: &mut impl Chance) {
        if self.weights.is_empty() {
            return self.propose(row, chance);
        }
        let start = chance.state(self.weights.iter().copied()) * self.part.hidden.len();
        self.part.hidden.iter().zip(&self.particles[start..]).for_each(|(&v, &cell)| row[v] = cell);
    }

    /// How many independent draws the weighted ones are worth; `None` if the part is exact.
    pub fn effective_draws(&self) -> Option<f64> {
        let squares: f64 = self.weights.iter().map(|weight| weight * weight).sum();
        self.part.is_sampled().then(|| if squares > 0.0 { squares.recip() } else { 0.0 })
    }

    /// The distribution of the plan's target, which is in this part. A level of an ordinal has the
    /// probability of the numbers that are nearest to its rank.
    pub fn belief(&self, target: usize, row: &mut [f64]) -> Belief {
        let outcomes = self.outcomes(target, row);
        if let Some(levels) = self.network.levels(target) {
            let up_to = |rank: usize| match rank {
                0 => 0.0,
                _ if rank == levels.len() => 1.0,
                _ => outcomes.iter().map(|o| o.mass_below(rank as f64 + 0.5)).sum::<f64>().min(1.0),
            };
            let steps = (0..=levels.len()).map(up_to).tuple_windows();
            return Belief::Probabilities(steps.map(|(low, high)| (high - low).max(0.0)).collect());
        }
        if self.network.nodes[target].is_measured() {
            let mean = mean(&outcomes);
            let squares =
                outcomes.iter().map(|o| o.weight * (o.variance + (o.value - mean).powi(2)));
            return Belief::Moments { mean, sd: squares.sum::<f64>().sqrt() };
        }
        Belief::Probabilities(self.probabilities(target, &outcomes))
    }

    /// The same target's mean, or the probability of each of its states.
    pub fn expectation(&self, target: usize, row: &mut [f64]) -> Vec<f64> {
        let outcomes = self.outcomes(target, row);
        match self.network.nodes[target].is_measured() {
            true => vec![mean(&outcomes)],
            false => self.probabilities(target, &outcomes),
        }
    }

    fn probabilities(&self, target: usize, outcomes: &[Component]) -> Vec<f64> {
        let mut probabilities = vec![0.0; self.network.arity(target)];
        outcomes.iter().for_each(|outcome| probabilities[outcome.value as usize] += outcome.weight);
        probabilities
    }

    /// The target's distribution as a mixture.
    fn outcomes(&self, target: usize, row: &mut [f64]) -> Vec<Component> {
        let (network, hidden) = (self.network, &self.part.hidden);
        let point = |(value, &weight): (f64, &f64)| Component { weight, value, variance: 0.0 };
        let Some(exact) = self.part.exact.as_ref().filter(|_| !self.part.is_sampled()) else {
            let cells =
                self.particles.iter().zip(hidden.iter().cycle()).filter(|(_, v)| **v == target);
            return cells.map(|(&cell, _)| cell).zip(&self.weights).map(point).collect();
        };
        // The plan sums last the target, or else the states on which its block depends.
        let last = self.conditionals.iter().rev();
        for (block, normals) in exact.blocks.iter().zip(&self.normals) {
            let Some(position) = block.hidden.iter().position(|&v| v == target) else { continue };
            return tabulate(network, &block.scope, row, |row| {
                let chain = last.clone().take(block.scope.len());
                let weight =
                    chain.map(|link| link.values[network.place(&link.scope, row)]).product();
                let normal = &normals[network.place(&block.scope, row)];
                Component {
                    weight,
                    value: normal.mean[position],
                    variance: normal.variance(position),
                }
            });
        }
        (0..).map(f64::from).zip(last.take(1).flat_map(|own| &own.values)).map(point).collect()
    }
}

struct Component {
    weight: f64,
    value: f64,
    variance: f64,
}

fn mean(outcomes: &[Component]) -> f64 {
    let origin = outcomes[0].value;
    origin + outcomes.iter().map(|o| o.weight * (o.value - origin)).sum::<f64>()
}

impl Component {
    fn mass_below(&self, limit: f64) -> f64 {
        let width = (2.0 * self.variance).sqrt().max(f64::MIN_POSITIVE);
        self.weight * erfc((self.value - limit) / width) / 2.0
    }
}
