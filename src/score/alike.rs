//! Under experiments, which variables are scored on the same rows.

use crate::data::Table;
use crate::graph::VarSet;
use rustc_hash::FxHashMap;

/// Variables that were set in the same rows, and so are scored on the same others.
pub struct Alike {
    pub children: VarSet,
    /// The places of the regimes in which they were set.
    pub set_in: VarSet,
}

impl Alike {
    /// Without interventions there is just one.
    pub fn all(table: &Table) -> Vec<Self> {
        let regimes = table.regimes();
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for child in 0..table.variables() {
            let set_in: VarSet =
                (0..regimes.len()).filter(|&r| regimes[r].contains(child)).collect();
            let place = *places.entry(set_in.clone()).or_insert(all.len());
            if place == all.len() {
                all.push(Self { children: VarSet::new(), set_in });
            }
            all[place].children.insert(child);
        }
        all
    }
}
