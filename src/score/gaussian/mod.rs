//! The scores of measurements: functions of determinants of the scatter matrix.
//!
//! A variable that never varies has no columns here, so it scores 0 and changes no other score.

mod batch;
mod engine;
mod formula;
mod leaps;

pub use batch::{Walk, Worst, work_of_set};
pub use engine::Gaussian;
pub use formula::{Formula, Line};

use super::listing::Lister;
use super::set_function::{Batch, Ceiling, SetFunction};
use crate::graph::VarSet;
use crate::stats::Flaw;

impl SetFunction for Gaussian<'_> {
    fn value(&self, set: &VarSet) -> f64 {
        self.coding.factor(&self.scatter(), set).map_or(f64::NEG_INFINITY, |factor| {
            self.formula.line(self.moments.sample.size, factor.len()).at(factor.ln_det())
        })
    }

    fn is_idle(&self, variable: usize) -> bool {
        self.coding.columns(variable).is_empty()
    }

    /// No parents leave less of a column than all the others together, and the rest of a local score
    /// only falls with their number.
    fn ceiling(&self, child: usize, parents: usize) -> Ceiling {
        let (columns, sample) = (self.coding.columns(child), &self.moments.sample);
        let width = parents + columns.len();
        if !self.formula.has_ceiling || !self.scatter().has_rows_for(width) {
            return Ceiling::NONE;
        }
        self.least_residuals().map_or(Ceiling::NONE, |least| {
            let family = self.formula.line(sample.size, width).at(least[columns].iter().sum());
            Ceiling::flat(family - self.formula.line(sample.size, parents).constant)
        })
    }

    fn batch(&self, variables: Vec<usize>, _bytes: usize) -> Option<Box<dyn Batch + '_>> {
        Some(Box::new(batch::Joint::new(self, variables)))
    }

    fn lister(&self) -> Option<&dyn Lister> {
        self.formula.has_ceiling.then_some(self)
    }

    fn flaw(&self, set: &VarSet) -> Option<Flaw> {
        self.coding.factor(&self.scatter(), set).err()
    }
}
