//! Parameters drawn from their posterior, by the Bayesian bootstrap (Rubin, 1981): the network is
//! fitted again, with a random weight for each individual or subject.

use super::{Estimator, Gaps, Network};
use crate::data::{Table, WeightKind, Weights};
use crate::run::{Control, Random, Result};
use itertools::Itertools;
use rand::Rng;
use rand_distr::{Exp1, Gamma};

/// From the fitted parameters EM covers all but λ^steps of the way, if a share λ of the information
/// is missing.
const MOST_STEPS: usize = 25;
/// A step that gains this share of all so far is the last. Stopping short would leave the draws too
/// near the fitted parameters.
const SETTLED: f64 = 3e-4;

impl Network {
    /// For a network that was fitted to `table`. Each variable keeps its parents and its form.
    pub(crate) fn redrawn(
        &self,
        table: &Table,
        estimator: Estimator,
        random: &mut Random,
        control: &Control,
    ) -> Result<Self> {
        let (mut weighted, dag) = (table.clone(), &self.dag());
        weighted.design.weights = Some(random_weights(table, random));
        if !table.design.fills_gaps {
            return Self::estimate(&weighted, dag, estimator, Some(self), control);
        }
        let gaps = Gaps::new(&weighted, random.random(), control)?.sparing();
        let (mut completed, first) = gaps.filled_by(self, control)?;
        let (mut network, mut reached) = (self.clone(), first);
        for _ in 0..MOST_STEPS {
            network = Self::estimate(&completed, dag, estimator, Some(&network), control)?;
            let before = reached;
            (completed, reached) = gaps.filled_by(&network, control)?;
            if (reached - before).abs() <= SETTLED * (reached - first).abs() {
                break;
            }
        }
        Ok(network)
    }
}

/// They sum to what the table's own do.
fn random_weights(table: &Table, random: &mut Random) -> Weights {
    let design = &table.design;
    let is_survey = design.weights.as_ref().is_some_and(|w| w.kind == WeightKind::Survey);
    let subjects = design.units().into_iter().flatten().max().map_or(0, |last| last + 1);
    let of_subject = (0..subjects).map(|_| random.sample(Exp1)).collect::<Vec<f64>>();
    let factor = |row: usize| {
        if let Some(of_row) = design.units() {
            return of_subject[of_row[row] as usize];
        }
        // The mean of one exponential for each independent individual that the row stands for.
        let shape =
            if is_survey { design.effect.map_or(1.0, f64::recip) } else { design.weight(row) };
        Gamma::new(shape, shape.recip()).map_or(1.0, |gamma| random.sample(gamma))
    };
    let factors = (0..table.rows()).map(factor);
    let mut of_row = factors.enumerate().map(|(row, f)| f * design.weight(row)).collect_vec();
    let scale = table.size() / of_row.iter().sum::<f64>();
    of_row.iter_mut().for_each(|weight| *weight = (*weight * scale).max(f64::EPSILON));
    Weights { kind: WeightKind::Expected, of_row }
}
