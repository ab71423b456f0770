//! What follows once the problem's bound is proved.

use super::claim::Claim;
use super::lines::Result;
use super::problem::{Problem, UNITS_IN_ONE, real};

/// How the table's scores differ from those listed, each summed over the variables.
#[derive(Clone, Copy, Default)]
pub struct Errors {
    /// What the graph scores above its listed score.
    pub of_graph: f64,
    /// The most that any DAG scores above its listed stand-in.
    pub excess: f64,
    /// How far this program's own arithmetic may be off.
    pub rounding: f64,
}

/// Amounts are in the certificate's units.
pub struct Verdict {
    /// The graph's, if there is one.
    pub score: Option<i128>,
    /// The same by the listed scores, which are the solver's.
    pub listed_score: Option<i128>,
    /// `None` if there is no DAG.
    pub bound: Option<i128>,
    pub is_optimal: bool,
    /// What this program's own arithmetic adds to the tolerance.
    rounding: i128,
    /// Each listed score was rounded up, by less than a unit.
    rounded_up: i128,
}

impl Verdict {
    /// By the listed scores.
    pub fn new(claim: &Claim, problem: &Problem) -> Result<Self> {
        let score = claim.graph.as_ref().map(|graph| claim.score_of(graph, problem)).transpose()?;
        let bound = problem.bound.map(|bound| bound + claim.given_up);
        let (is_optimal, rounded_up) = (claim.is_optimal, claim.variables.len() as i128);
        Self { score, listed_score: score, bound, is_optimal, rounding: 0, rounded_up }.confirmed()
    }

    /// By the table's scores, so that errors too small to matter singly cannot add up to a claim.
    pub fn corrected(self, problem: &Problem, errors: Errors) -> Result<Self> {
        let units = |amount: f64| (amount * UNITS_IN_ONE as f64).ceil() as i128;
        Self {
            score: self.score.map(|score| score + units(errors.of_graph)),
            bound: problem.bound.map(|bound| bound + units(errors.excess)),
            rounding: units(errors.rounding),
            ..self
        }
        .confirmed()
    }

    /// The largest gap of an optimal graph.
    pub fn tolerance(&self) -> i128 {
        UNITS_IN_ONE / 1_000_000 + self.score.unwrap_or(0).abs() / 1_000_000_000 + self.rounding
    }

    fn gap(&self) -> Option<i128> {
        Some(self.bound? - self.score? + self.rounded_up)
    }

    fn confirmed(self) -> Result<Self> {
        match self.gap().filter(|&gap| self.is_optimal && gap > self.tolerance()) {
            None => Ok(self),
            Some(gap) => Err(format!(
                "the graph is called optimal, but is {:.3e} below the bound, where the tolerance is {:.3e}",
                real(gap),
                real(self.tolerance())
            )),
        }
    }

    pub fn report(&self) -> Vec<String> {
        let Some(bound) = self.bound.map(real) else {
            return vec!["proved: there is no DAG".into()];
        };
        let Some((score, gap)) = self.score.map(real).zip(self.gap().map(real)) else {
            return vec![format!("proved: no DAG scores above {bound:.9}")];
        };
        let figures =
            format!("proved: the graph scores {score:.9}, and no DAG scores above {bound:.9}");
        if !self.is_optimal {
            return vec![
                figures,
                format!("not proved: that the graph is optimal; the gap is {gap:.9}"),
            ];
        }
        let tolerance = real(self.tolerance());
        let margin = format!("a gap of {gap:.1e} where the tolerance is {tolerance:.1e}");
        vec![format!("proved: the graph is optimal, with {margin}"), figures]
    }
}
