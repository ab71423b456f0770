//! One variable's local scores, as a shard stores them.

use super::part::Record;
use crate::score::{Candidates, Family};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ScoredChild {
    index: usize,
    /// Each score with its parents.
    families: Vec<(f64, Vec<usize>)>,
}

impl ScoredChild {
    pub fn new(candidates: &Candidates, child: usize) -> Self {
        let stored = |family: &Family| (family.score, family.parents.iter().collect());
        Self { index: child, families: candidates.families[child].iter().map(stored).collect() }
    }

    pub fn into_families(self) -> Vec<Family> {
        let family = |(score, parents): (f64, Vec<usize>)| Family {
            score,
            parents: parents.into_iter().collect(),
        };
        self.families.into_iter().map(family).collect()
    }
}

impl Record for ScoredChild {
    const NOUN: &str = "variable";

    fn index(&self) -> usize {
        self.index
    }

    fn fits(&self, variables: usize) -> bool {
        let mut parents = self.families.iter().flat_map(|(_, parents)| parents);
        parents.all(|&parent| parent < variables && parent != self.index)
    }
}
