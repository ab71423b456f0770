//! f(P ∪ {v}) for one prefix P and every later v, by extending P's Cholesky factor. A set costs
//! O(k²), whatever the number of rows.

use super::engine::Gaussian;
use super::formula::{Formula, Line};
use crate::score::set_function::{Batch, Extensions, Stem};
use crate::stats::{Coding, Factor, Scatter};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The largest M · inflation met. A residual sum of squares is off by a few roundings of the
/// column's whole sum, so a local score is off by about that times the machine's precision.
#[derive(Default)]
pub struct Worst(AtomicU64);

impl Worst {
    pub fn meet(&self, value: f64) {
        // Positive floats are ordered as their bits are.
        if value.to_bits() > self.0.load(Relaxed) {
            self.0.fetch_max(value.to_bits(), Relaxed);
        }
    }

    pub fn rounding(&self) -> f64 {
        2.0 * f64::EPSILON * f64::from_bits(self.0.load(Relaxed))
    }
}

/// The work of taking a factor to this width by one column.
pub fn work_of_set(width: usize) -> f64 {
    (20 + 5 * width + width * width) as f64
}

/// A factor that grows and shrinks by whole variables.
#[derive(Clone)]
pub struct Walk<'a> {
    coding: &'a Coding<'a>,
    scatter: Scatter<'a>,
    formula: Formula,
    factor: Factor,
    /// The line that was last needed, with its width.
    line: Option<(usize, Line)>,
}

impl<'a> Walk<'a> {
    pub fn new(coding: &'a Coding, scatter: Scatter<'a>, formula: Formula) -> Self {
        Self { coding, scatter, formula, factor: Factor::default(), line: None }
    }

    /// False if the model cannot be fitted with the variable; some of its columns may then stay.
    pub fn push(&mut self, variable: usize) -> bool {
        let mut columns = self.coding.columns(variable);
        self.scatter.has_rows_for(self.factor.len() + columns.len())
            && columns.all(|column| self.factor.push(&self.scatter, column))
    }

    /// f of the members with one more variable.
    pub fn value_with(&mut self, variable: usize, worst: &Worst) -> f64 {
        let (before, size) = (self.factor.len(), self.scatter.sample.size);
        let mut value = f64::NEG_INFINITY;
        if self.push(variable) {
            let width = self.factor.len();
            self.line.take_if(|(known, _)| *known != width);
            let (_, line) =
                self.line.get_or_insert_with(|| (width, self.formula.line(size, width)));
            value = line.at(self.factor.ln_det());
            worst.meet(size * self.factor.inflations().iter().sum::<f64>());
        }
        self.factor.truncate(before);
        value
    }
}

pub struct Joint<'a> {
    gaussian: &'a Gaussian<'a>,
    variables: Vec<usize>,
    worst: Worst,
}

impl<'a> Joint<'a> {
    pub fn new(gaussian: &'a Gaussian, variables: Vec<usize>) -> Self {
        Self { gaussian, variables, worst: Worst::default() }
    }
}

impl Batch for Joint<'_> {
    fn variables(&self) -> &[usize] {
        &self.variables
    }

    fn stem(&self, members: &[usize]) -> Box<dyn Stem + '_> {
        let gaussian = self.gaussian;
        let mut walk = Walk::new(&gaussian.coding, gaussian.scatter(), gaussian.formula);
        let fits = members.iter().all(|&position| walk.push(self.variables[position]));
        Box::new(JointStem { batch: self, walk, fits })
    }

    fn bytes(&self) -> usize {
        self.gaussian.moments.bytes()
    }

    fn rounding(&self) -> f64 {
        self.worst.rounding()
    }
}

struct JointStem<'a> {
    batch: &'a Joint<'a>,
    walk: Walk<'a>,
    fits: bool,
}

impl Stem for JointStem<'_> {
    fn extend(&mut self, last: usize, sets: Extensions) -> f64 {
        let (Joint { variables, worst, .. }, width) = (self.batch, self.walk.factor.len());
        let fits = self.fits && self.walk.push(variables[last]);
        for (value, &variable) in sets.values.iter_mut().zip(&variables[last + 1..]) {
            *value = if fits { self.walk.value_with(variable, worst) } else { f64::NEG_INFINITY };
        }
        let work = work_of_set(self.walk.factor.len() + 1) * (sets.values.len() + 1) as f64;
        self.walk.factor.truncate(width);
        work
    }
}
