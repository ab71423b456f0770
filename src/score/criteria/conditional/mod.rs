//! The conditional Gaussian likelihood: a regression for each configuration of a measurement's
//! discrete parents.

mod batch;
mod engine;

use super::gaussian;
use crate::data::Columns;
use crate::graph::VarSet;
use crate::score::definition::{Definition, Distributions, Engine};
use crate::score::set_function::{Batch, Ceiling, SetFunction};
use crate::stats::Flaw;
use engine::Conditional;

pub const BIC: Definition = Definition {
    title: "conditional Gaussian BIC",
    assumption: Some(
        "Measurements follow straight-line relations, which may differ between categories. No \
         arrow may lead from a measurement to a category, so some directions are assumed, and not \
         found.",
    ),
    distributions: Distributions {
        columns: Columns::Both,
        allows_every_arc: false,
        indicators: false,
    },
    visits_rows: true,
    engine: |setup| Engine::Other(Box::new(Conditional::new(setup))),
    ..gaussian::BIC
};
pub const AIC: Definition = BIC.as_aic("conditional Gaussian AIC");
pub const LOGLIK: Definition = BIC.as_likelihood("conditional Gaussian log-likelihood");

impl SetFunction for Conditional<'_> {
    fn value(&self, set: &VarSet) -> f64 {
        self.fit(set).unwrap_or(f64::NEG_INFINITY)
    }

    fn local(&self, child: usize, parents: &VarSet) -> f64 {
        self.pooled_local(child, parents)
    }

    fn is_idle(&self, variable: usize) -> bool {
        self.coding.columns(variable).is_empty() && self.discrete.is_idle(variable)
    }

    fn ceiling(&self, child: usize, parents: usize) -> Ceiling {
        match self.discrete.table.columns[child].is_measured() {
            true => Ceiling::NONE,
            false => self.discrete.ceiling(child, parents),
        }
    }

    fn batch(&self, variables: Vec<usize>, bytes: usize) -> Option<Box<dyn Batch + '_>> {
        Some(Box::new(batch::Mixed::new(self, variables, bytes)?))
    }

    fn flaw(&self, set: &VarSet) -> Option<Flaw> {
        self.fit(set).err()
    }
}
