//! One scatter matrix, and the formula that scores its parts.

use super::formula::Formula;
use crate::data::Table;
use crate::run::Control;
use crate::stats::{Coding, Factor, Moments, Sample, Scatter, codes};
use std::sync::OnceLock;

/// The most columns that are factored all together, which costs their number cubed.
const MOST_FACTORED: usize = 600;

/// One joint Gaussian over the measurements and the indicators of states.
pub struct Gaussian<'a> {
    pub coding: Coding<'a>,
    pub moments: Moments,
    pub formula: Formula,
    /// By column: ln of what all the others leave of its sum of squares; `None` if that is nothing.
    least_residuals: OnceLock<Option<Vec<f64>>>,
}

impl<'a> Gaussian<'a> {
    /// The scatter matrix is stored if it fits in `bytes`.
    pub fn new(
        table: &'a Table,
        formula: Formula,
        sample: Sample,
        bytes: usize,
        control: &Control,
    ) -> Self {
        let coding = Coding::new(table, |v| codes(table, &sample, v), formula.ridge, control);
        Self {
            moments: Moments::new(&coding.source, sample, bytes),
            coding,
            formula,
            least_residuals: OnceLock::new(),
        }
    }

    #[inline]
    pub fn scatter(&self) -> Scatter<'_> {
        self.moments.scatter(&self.coding.source)
    }

    pub fn least_residuals(&self) -> Option<&[f64]> {
        self.least_residuals.get_or_init(|| self.find_least_residuals()).as_deref()
    }

    fn find_least_residuals(&self) -> Option<Vec<f64>> {
        let (scatter, mut factor) = (self.scatter(), Factor::default());
        let width = scatter.width();
        let fits = width <= MOST_FACTORED
            && scatter.has_rows_for(width)
            && scatter.matrix().is_some()
            && (0..width).all(|column| factor.push(&scatter, column));
        // Rounding must not lower a ceiling.
        let doubt = 64.0 * f64::EPSILON * factor.inflations().iter().sum::<f64>();
        let inflations = factor.inflations().iter().enumerate();
        fits.then(|| inflations.map(|(c, i)| scatter.ln_diagonal(c) - i.ln() - doubt).collect())
    }
}
