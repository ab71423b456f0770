//! The likelihood of linear regressions as bnlearn has it: with the unbiased variance, and k + 2
//! parameters for k parents.

use crate::data::Columns;
use crate::score::definition::{Definition, Distributions, Odds, PENALISED, Penalty};
use crate::score::gaussian::{Formula, Line};
use std::f64::consts::TAU;

pub const BIC: Definition = Definition {
    title: "Gaussian BIC",
    glossary: PENALISED,
    assumption: Some("Every variable is a measurement, and every link a straight-line relation."),
    odds: Odds::Approximate,
    takes_ess: false,
    penalty: Penalty::Bic,
    distributions: Distributions {
        columns: Columns::Measurements,
        allows_every_arc: true,
        indicators: false,
    },
    visits_rows: false,
    needs_spread: true,
    bounds_entropy: false,
    engine: |setup| {
        let formula = Formula { price: setup.price, ..UNPRICED };
        setup.gaussian(formula)
    },
};
pub const AIC: Definition = BIC.as_aic("Gaussian AIC");
pub const LOGLIK: Definition = BIC.as_likelihood("Gaussian log-likelihood");

pub const UNPRICED: Formula = Formula { line, price: 0.0, ridge: 0.0, has_ceiling: true };

fn line(price: f64, size: f64, width: usize) -> Line {
    let half = size / 2.0;
    let regression = |k: f64| {
        let degrees = size - k - 1.0;
        -half * (TAU / degrees).ln() - degrees / 2.0 - price * (k + 2.0)
    };
    Line { constant: (0..width).map(|k| regression(k as f64)).sum(), slope: half }
}
