//! The set function behind listed scores, from local(i|B) = f(B ∪ {i}) − f(B).
//!
//! If there is one, equivalent DAGs score alike.

use super::{Candidates, Family};
use crate::graph::VarSet;
use crate::run::{Control, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// The largest disagreement that is put down to a file's rounding; four decimals stay within it.
pub(super) const FILE_ROUNDING: f64 = 1e-3;

pub struct Recovered {
    /// For the empty set, and for B and B ∪ {i} of each family. Knowledge or pruning can leave sets
    /// that no family joins to the empty one; any base serves for those.
    pub values: FxHashMap<VarSet, f64>,
    /// The most by which a graph's score by `values` differs from its listed score.
    pub rounding: f64,
    /// The first family that disagrees with the others by more than a file's rounding.
    pub mismatch: Option<Mismatch>,
}

pub struct Mismatch {
    pub child: usize,
    pub parents: VarSet,
    /// How far its score lies from what the others imply.
    pub error: f64,
}

impl Recovered {
    pub fn new(candidates: &Candidates, control: &Control) -> Result<Self> {
        const DOING: &str = "comparing the scores of equivalent graphs";
        // Each family is a step between two sets, either way: a variable added or removed.
        let mut steps: FxHashMap<VarSet, Vec<(usize, f64)>> = FxHashMap::default();
        steps.insert(VarSet::new(), Vec::new());
        for (child, Family { parents, score }) in candidates.iter() {
            control.check(DOING)?;
            steps.entry(parents.clone()).or_default().push((child, *score));
            steps.entry(parents.with(child)).or_default().push((child, -score));
        }
        let mut values = FxHashMap::default();
        for base in steps.keys().sorted_unstable() {
            let mut waiting = VecDeque::from([(base.clone(), 0.0)]);
            while let Some((set, value)) = waiting.pop_front() {
                if let Entry::Vacant(unknown) = values.entry(set) {
                    let set = unknown.key();
                    control.check(DOING)?;
                    let toggled = |v| if set.contains(v) { set.without(v) } else { set.with(v) };
                    waiting.extend(steps[set].iter().map(|&(v, step)| (toggled(v), value + step)));
                    unknown.insert(value);
                }
            }
        }
        // A small value may be what is left of huge steps.
        let largest = candidates.iter().map(|(_, family)| family.score.abs()).fold(0.0, f64::max);
        let summing = 4.0 * candidates.variables() as f64 * f64::EPSILON * largest;
        let (mut worst, mut mismatch) = (vec![0.0f64; candidates.variables()], None);
        for (child, Family { parents, score }) in candidates.iter() {
            let whole: f64 = values[&parents.with(child)];
            let error = (whole - values[parents] - score).abs();
            if error > FILE_ROUNDING + 1e-9 * whole.abs() + summing {
                mismatch.get_or_insert_with(|| Mismatch { child, parents: parents.clone(), error });
            }
            worst[child] = worst[child].max(error);
        }
        Ok(Self { values, rounding: worst.iter().sum(), mismatch })
    }
}
