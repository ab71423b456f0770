//! One parent set, and the price that its score bears.

use crate::graph::VarSet;

/// A parent set of some variable, with its local score.
#[derive(Debug, Clone, PartialEq)]
pub struct Family {
    pub parents: VarSet,
    pub score: f64,
}

/// A local score less the price on edges. Every listing takes it off in this way, to agree to the bit.
#[inline(always)]
pub fn priced(local: f64, edge_penalty: f64, parents: usize) -> f64 {
    local - edge_penalty * parents as f64
}
