//! BDeu, BIC, AIC and the log-likelihood: sums over the cells of a contingency table.

mod batch;
mod corners;
mod curve;
mod engine;
mod lanes;
mod passes;
mod rows;
mod spread;
pub(super) mod terms;

pub use engine::Discrete;

use super::set_function::{Batch, Ceiling, SetFunction};
use crate::graph::VarSet;
use batch::Counting;

impl SetFunction for Discrete<'_> {
    fn value(&self, set: &VarSet) -> f64 {
        let terms = self.terms.for_cells(self.cells(set));
        terms.finish(self.sum(set, &terms).0)
    }

    fn is_idle(&self, variable: usize) -> bool {
        self.table.columns[variable].arity() <= 1
    }

    /// Probabilities are at most 1, so a likelihood score is at most its penalty. Under BDeu, the
    /// first row of each filled cell has a probability of at most one over the child's states.
    fn ceiling(&self, child: usize, _parents: usize) -> Ceiling {
        let states = self.table.columns[child].arity() as f64;
        Ceiling {
            top: 0.0,
            per_filled_cell: self.terms.ess.map_or(0.0, |_| states.ln()),
            per_configuration: (states - 1.0) * self.terms.price,
        }
    }

    fn batch(&self, variables: Vec<usize>, bytes: usize) -> Option<Box<dyn Batch + '_>> {
        let fits = |most: f64| self.terms.is_whole() && self.terms.size <= most;
        Some(if fits(u16::MAX.into()) {
            Box::new(Counting::<u16>::new(self, variables, bytes))
        } else if fits(u32::MAX.into()) {
            Box::new(Counting::<u32>::new(self, variables, bytes))
        } else {
            Box::new(Counting::<u64>::new(self, variables, bytes))
        })
    }
}
