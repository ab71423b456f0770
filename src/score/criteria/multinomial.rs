//! The likelihood of states: f(S) = Σ n ln n over the counts n of S's cells, less a price for each cell.

use crate::data::Columns;
use crate::score::definition::{Definition, Distributions, Engine, Odds, PENALISED, Penalty};

pub const BIC: Definition = Definition {
    title: "BIC",
    glossary: PENALISED,
    assumption: None,
    odds: Odds::Approximate,
    takes_ess: false,
    penalty: Penalty::Bic,
    distributions: Distributions {
        columns: Columns::States,
        allows_every_arc: true,
        indicators: false,
    },
    visits_rows: true,
    needs_spread: true,
    bounds_entropy: true,
    engine: |setup| Engine::Discrete(setup.discrete(None)),
};
pub const AIC: Definition = BIC.as_aic("AIC");
pub const LOGLIK: Definition = BIC.as_likelihood("log-likelihood");
