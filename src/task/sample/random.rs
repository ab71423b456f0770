//! Made-up discrete networks.

use crate::network::{Network, RandomShape, random_network};
use crate::run::{Result, Setting, seeded};
use rand::Rng;
use std::ops::RangeInclusive;

/// Apart, so that a saved random network gives the same rows again under the same seed.
pub(super) const ROW_STREAM: u64 = 0;
const NETWORK_STREAM: u64 = 1;

/// The size of the random networks in the RELAX paper's study.
const DEFAULT_VARIABLES: RangeInclusive<usize> = 15..=25;

/// The shape of a made-up network. No connected DAG within it is favoured over another, and each
/// row of each table is uniform on the simplex.
#[derive(Debug, Clone)]
pub struct RandomNetwork {
    variables: Option<usize>,
    max_parents: usize,
    max_children: usize,
    max_states: usize,
}

impl Default for RandomNetwork {
    fn default() -> Self {
        Self { variables: None, max_parents: 4, max_children: 5, max_states: 5 }
    }
}

impl RandomNetwork {
    /// From 2 to 200. By default it is drawn from 15 to 25.
    #[must_use]
    pub fn variables(self, count: usize) -> Self {
        Self { variables: Some(count), ..self }
    }

    /// From 1 to 200; 4 by default.
    #[must_use]
    pub fn max_parents(self, max_parents: usize) -> Self {
        Self { max_parents, ..self }
    }

    /// From 1 to 200; 5 by default.
    #[must_use]
    pub fn max_children(self, max_children: usize) -> Self {
        Self { max_children, ..self }
    }

    /// From 2 to 1000; 5 by default. Each variable has from 2 to this many.
    #[must_use]
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// The network of this seed, with variables `X1`, `X2`, … and states `s1`, `s2`, …
    pub fn draw(&self, seed: u64) -> Result<Network> {
        let random = &mut seeded(seed, NETWORK_STREAM);
        let Self { variables, max_parents, max_children, max_states } = *self;
        let variables = variables.unwrap_or(random.random_range(DEFAULT_VARIABLES));
        Setting::Variables.check(variables as f64)?;
        Setting::MaxRandomParents.check(max_parents as f64)?;
        Setting::MaxChildren.check(max_children as f64)?;
        Setting::MaxStates.check(max_states as f64)?;
        random_network(&RandomShape { variables, max_parents, max_children, max_states }, random)
    }
}
