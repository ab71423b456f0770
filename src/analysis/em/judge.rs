//! A graph's score on the observed cells alone, after Cheeseman and Stutz (1996): its score on the
//! table that it completes, plus the entropy of the filled cells. For a BIC or an AIC that is the
//! observed cells' log-likelihood less the usual penalty.

use crate::analysis::budget::Budget;
use crate::data::Table;
use crate::graph::Dag;
use crate::network::{Fitted, Gaps};
use crate::run::{Control, Result};
use crate::score::{Score, ScoreFunction, Scorer};
use std::time::Duration;

/// The time for fitting a first graph that came at the limit.
pub const GRACE: Duration = Duration::from_secs(1);
const STEPS: usize = 6;
/// Choosing a family's form and scoring it cost about this many fits of one form.
const FORM_FITS: u64 = 4;
/// A family's density in one row of a completed table.
const WORK_PER_DENSITY: u64 = 40;

/// The gaps of a table, with as many draws as the score can afford.
pub fn gaps_for<'a>(
    table: &'a Table,
    function: ScoreFunction,
    seed: u64,
    control: &Control,
) -> Result<Gaps<'a>> {
    let gaps = Gaps::new(table, seed, control)?;
    Ok(if function.score == Score::Mixed { gaps.sparing() } else { gaps })
}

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
    /// What judging it cost besides the steps of EM.
    overhead: u64,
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
        let fits = if function.score == Score::Mixed { FORM_FITS } else { 1 };
        let family = |(child, parents)| {
            fits * Gaps::family_work(completed, child, parents)
                + WORK_PER_DENSITY * completed.rows() as u64
        };
        let overhead = dag.families().map(family).sum();
        Ok(Self { entropy: fitted.log_likelihood - filled, dag, local_scores, fitted, overhead })
    }

    pub fn score(&self) -> f64 {
        self.completed_score() + self.entropy
    }

    pub fn completed_score(&self) -> f64 {
        self.local_scores.iter().sum()
    }

    /// The work of judging a graph like this one by a single step.
    pub fn least_work(&self) -> u64 {
        self.overhead + self.fitted.step_work
    }
}

/// Judges graphs on one table, and charges that to a budget.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub gaps: &'a Gaps<'a>,
    pub function: ScoreFunction,
    pub budget: &'a Budget,
}

impl Judge<'_> {
    /// The steps after the first may take this `share` of the work that is left.
    pub fn of(
        &self,
        dag: Dag,
        start: &Table,
        steps: Option<usize>,
        share: f64,
        control: &Control,
    ) -> Result<Judged> {
        let gaps = &self.gaps.within(self.budget.share(share));
        let judged = Judged::new(gaps, dag, self.function, start, steps, control)?;
        self.budget.spend(judged.overhead + judged.fitted.steps as u64 * judged.fitted.step_work);
        Ok(judged)
    }

    /// With the parameters converged, as far as the limits allow.
    pub fn settled(&self, judged: Judged, control: &Control) -> Judged {
        // A fit keeps the forms that suit the table that it starts from.
        let is_settled = judged.fitted.converged && self.function.score != Score::Mixed;
        if is_settled || !self.budget.affords(judged.least_work()) {
            return judged;
        }
        let settled = self.of(judged.dag.clone(), &judged.fitted.completed, None, 1.0, control);
        settled.ok().filter(|settled| settled.score().is_finite()).unwrap_or(judged)
    }
}
