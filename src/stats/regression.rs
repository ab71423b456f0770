//! Weighted least squares of one column on others, with the unbiased variance RSS / (M − k − 1), as
//! bnlearn has it.

use super::factor::Factor;
use super::scatter::Scatter;
use std::f64::consts::TAU;

/// Whether configurations that weigh `short` together, and have no regression of their own, may take
/// that of all the rows. Past a quarter of the rows they are no exception: the model does not fit.
pub fn may_pool(short: f64, size: f64) -> bool {
    // Rounding in the weights must not decide an exact quarter.
    4.0 * short <= size * (1.0 + 1e-9)
}

pub struct Regression<'a> {
    scatter: Scatter<'a>,
    factor: Factor,
    child: usize,
    given: usize,
    /// ln det W of the given columns.
    ln_det: f64,
    /// Whether the likelihood has a maximum: the rows are enough, and no column is constant or a
    /// linear function of the others.
    pub is_sound: bool,
}

impl<'a> Regression<'a> {
    /// A column that those before it determine gets no slope.
    pub fn new(scatter: Scatter<'a>, given: &[usize], child: usize) -> Self {
        let mut factor = Factor::default();
        let taken = given.iter().filter(|&&column| factor.push(&scatter, column)).count();
        let (given, ln_det) = (given.len(), factor.ln_det());
        let is_sound = factor.push(&scatter, child)
            && taken == given
            && scatter.sample.has_rows_for(given + 1);
        Self { scatter, factor, child, given, ln_det, is_sound }
    }

    /// Each column with its slope, between the columns' [standard](Scatter::standard) values.
    pub fn slopes(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.factor.slopes()
    }

    /// About how many times a rounding in the sums of products shows in the log-likelihood.
    pub fn magnification(&self) -> f64 {
        self.scatter.sample.size * self.factor.inflations().iter().sum::<f64>()
    }

    fn degrees(&self) -> f64 {
        self.scatter.sample.size - self.given as f64 - 1.0
    }

    /// The residual standard deviation, or 0 if the rows are too few. It comes from the rows, since a
    /// difference of sums would lose a small residual.
    pub fn spread(&self) -> f64 {
        if !self.scatter.sample.has_rows_for(self.given + 1) {
            return 0.0;
        }
        let left = self.scatter.squares_of(self.slopes().chain([(self.child, -1.0)]));
        (left / self.degrees()).sqrt() * self.scatter.length(self.child)
    }

    /// Of the regression's own rows, if it is sound.
    pub fn log_likelihood(&self) -> f64 {
        -(self.scatter.sample.size * self.ln_tau_variance() + self.degrees()) / 2.0
    }

    /// Of any of the table's rows, if it is sound.
    pub fn log_density(&self, row: usize) -> f64 {
        let terms = self.slopes().chain([(self.child, -1.0)]);
        let residual: f64 = terms.map(|(column, b)| b * self.scatter.standard(column, row)).sum();
        let inflation = self.factor.inflations()[self.given];
        -(self.ln_tau_variance() + residual * residual * inflation * self.degrees()) / 2.0
    }

    fn ln_tau_variance(&self) -> f64 {
        self.factor.ln_det() - self.ln_det + (TAU / self.degrees()).ln()
    }
}
