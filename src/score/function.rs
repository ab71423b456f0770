//! The four scores. Each is a set function f, and local(i|B) = f(B ∪ {i}) − f(B).

use serde::{Deserialize, Serialize};

/// The criterion to maximise. Logarithms are natural, and there is no structure prior.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Score {
    /// Bayesian Dirichlet equivalent uniform
    #[default]
    Bdeu,
    /// Bayesian information criterion
    Bic,
    /// Akaike's information criterion
    Aic,
    /// Log-likelihood, with no penalty
    Loglik,
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Bdeu => "BDeu",
            Self::Bic => "BIC",
            Self::Aic => "AIC",
            Self::Loglik => "log-likelihood",
        })
    }
}

/// A score with its parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreFunction {
    pub score: Score,
    /// BDeu's equivalent sample size.
    pub ess: f64,
}

impl Default for ScoreFunction {
    fn default() -> Self {
        Self { score: Score::Bdeu, ess: 1.0 }
    }
}
