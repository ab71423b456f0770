//! How an engine lists one child's families itself, in place of the sweep.

use super::budget::Budget;
use super::family::{Family, priced};
use crate::graph::VarSet;

pub trait Lister: Sync {
    /// False if the sweep would be quicker, or this cannot list them. The engine must then have a batch.
    fn takes(&self, _all: &[Wanted]) -> bool {
        true
    }

    /// At least the families that no allowed proper subset beats by the margin. Anything will do once
    /// the budget has ended. The work spent must not depend on the threads or on other children.
    fn list(&self, wanted: &Wanted, budget: &Budget) -> Listed;
}

/// The families that one child may have.
pub struct Wanted<'a> {
    pub child: usize,
    /// The parents that it may have besides the required ones, in increasing order.
    pub choices: Vec<usize>,
    pub required: &'a VarSet,
    /// A required adjacency may depend on these, so a subset that lacks one beats nothing.
    pub protected: &'a VarSet,
    /// The required ones count.
    pub max_parents: usize,
    pub margin: f64,
    pub edge_penalty: f64,
}

impl Wanted<'_> {
    /// An engine's score for a family of so many parents, less the price on edges.
    #[inline]
    pub fn priced(&self, local: f64, parents: usize) -> f64 {
        priced(local, self.edge_penalty, parents)
    }
}

#[derive(Default)]
pub struct Listed {
    /// Distinct, each with the required parents and a finite, priced score.
    pub families: Vec<Family>,
    /// Some sets, the child among them, that the model cannot be fitted to.
    pub flawed: Vec<VarSet>,
    /// About how far arithmetic may have moved a score.
    pub rounding: f64,
    /// Whether it is sure that no subset beats any of the families, or ties with it.
    pub is_pruned: bool,
}
