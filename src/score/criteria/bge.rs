//! The marginal likelihood of measurements (Kuipers, Moffa and Heckerman, 2014), with the column
//! means as prior mean.

use super::gaussian;
use crate::score::definition::{Definition, Odds, Penalty};
use crate::score::gaussian::{Formula, Line};
use statrs::function::gamma::ln_gamma;
use std::f64::consts::PI;

pub const BGE: Definition = Definition {
    title: "BGe",
    glossary: (
        "BGe",
        "The score used here, for measurements. It asks how likely the data are under a network, \
         and depends on the units of the columns.",
    ),
    odds: Odds::Exact,
    penalty: Penalty::None,
    needs_spread: false,
    engine: |setup| {
        let line = |_, size, width| PRIOR.line(size, width);
        setup.gaussian(Formula { line, price: 0.0, ridge: PRIOR.ridge(), has_ceiling: false })
    },
    ..gaussian::BIC
};

/// bnlearn's.
const PRIOR: Prior = Prior { mean_weight: 1.0, spare_degrees: 2.0 };

/// α_μ, and α_w less the number of variables.
#[derive(Clone, Copy)]
struct Prior {
    mean_weight: f64,
    spare_degrees: f64,
}

impl Prior {
    fn ridge(self) -> f64 {
        self.mean_weight * (self.spare_degrees - 1.0) / (self.mean_weight + 1.0)
    }

    fn line(self, size: f64, width: usize) -> Line {
        let Self { mean_weight, spare_degrees } = self;
        let (d, half) = (width as f64, size / 2.0);
        let a = spare_degrees + d;
        let gammas = (0..width).map(|k| (spare_degrees + k as f64 + 1.0) / 2.0);
        let each = (mean_weight / (size + mean_weight)).ln() + a * self.ridge().ln();
        let constant = d * (each / 2.0 - half * PI.ln())
            + gammas.map(|x| ln_gamma(half + x) - ln_gamma(x)).sum::<f64>();
        Line { constant, slope: half + a / 2.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{Continuous, StudentsT};

    /// A marginal likelihood is the product of each value's Student t, given those before it.
    #[test]
    fn bge_is_the_product_of_its_predictions_under_any_prior() {
        let values = [-1.5, 0.25, 2.0, -0.75];
        for (mean_weight, spare_degrees) in [(1.0, 2.0), (5.0, 13.0)] {
            let prior = Prior { mean_weight, spare_degrees };
            let (mut mean, mut squares, mut expected) = (0.0, prior.ridge(), 0.0);
            for (seen, value) in (0..).map(f64::from).zip(values) {
                let (weight, degrees) = (mean_weight + seen, spare_degrees + 1.0 + seen);
                let scale = (squares * (weight + 1.0) / (weight * degrees)).sqrt();
                expected += StudentsT::new(mean, scale, degrees).unwrap().ln_pdf(value);
                squares += weight / (weight + 1.0) * (value - mean).powi(2);
                mean += (value - mean) / (weight + 1.0);
            }
            let found = prior.line(4.0, 1).at(f64::ln(squares));
            assert!((found - expected).abs() < 1e-10, "{found}, not {expected}");
        }
    }
}
