//! A graph's score on the observed cells alone, after Cheeseman and Stutz (1996): its score on the
//! table that it completes, plus the entropy of the filled cells. For a BIC or an AIC that is the
//! observed cells' log-likelihood less the usual penalty.

use crate::data::Table;
use crate::graph::Dag;
use crate::network::{Fitted, Gaps};
use crate::run::{Control, Result};
use crate::score::{ScoreFunction, Scorer};
use std::time::Duration;

/// The time for fitting a first graph that came at the limit.
pub const GRACE: Duration = Duration::from_secs(1);
const STEPS: usize = 6;

/// Steps of EM for the parameters in a round, which goes on from the last round's table. Each step
/// cuts the error by a fixed factor, and heavier rows show a smaller one.
pub fn steps(gaps: &Gaps) -> usize {
    STEPS * (1 + gaps.mean_weight().log10() as usize)
}

#[derive(Debug, Clone)]
pub struct Judged {
    pub dag: Dag,
    pub fitted: Fitted,
    /// On the completed table.
    pub local_scores: Vec<f64>,
    pub entropy: f64,
}

impl Judged {
    /// Fits the graph by EM from the completed table `start`, for at most `steps` if given.
    pub fn new(
        gaps: &Gaps,
        dag: Dag,
        function: ScoreFunction,
        start: &Table,
        steps: Option<usize>,
        control: &Control,
    ) -> Result<Self> {
        let fitted = gaps.fit(&dag, function.into(), start, steps, control)?;
        let (completed, grace) = (&fitted.completed, &control.with_grace(GRACE));
        // With memory to spare, it would first correlate every pair of columns.
        let scorer = Scorer::within(completed, function, &grace.clone().with_memory_limit(0));
        let local_scores =
            dag.families().map(|(child, parents)| scorer.local(child, parents)).collect();
        let logs = fitted.network.log_likelihoods(completed, gaps.seed, grace)?;
        let filled: f64 =
            logs.iter().enumerate().map(|(row, log)| completed.design.weight(row) * log).sum();
        drop(scorer);
        grace.check("EM")?;
        Ok(Self { entropy: fitted.log_likelihood - filled, dag, local_scores, fitted })
    }

    pub fn score(&self) -> f64 {
        self.local_scores.iter().sum::<f64>() + self.entropy
    }

    /// With the parameters converged, if the limits allow.
    pub fn settled(self, gaps: &Gaps, function: ScoreFunction, control: &Control) -> Self {
        if self.fitted.converged {
            return self;
        }
        Self::new(gaps, self.dag.clone(), function, &self.fitted.completed, None, control)
            .unwrap_or(self)
    }
}
