//! Fast adjacency search: PC's search for the skeleton and the separating sets.
//!
//! Unlike the paper's, it does not depend on the order of the columns. Edges go only once every set
//! of a size has been tried, and a pair keeps the set with the largest p-value, ties going by name.

use super::Options;
use super::search::{Search, pairs};
use crate::graph::{Pdag, VarSet};
use crate::run::Event;
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// What the tests say of the graph.
#[derive(Debug, Clone)]
pub struct Constraints {
    /// Lines only.
    pub skeleton: Pdag,
    /// By `(a, b)` with `a < b`. A pair that only the knowledge keeps apart has none.
    pub sepsets: BTreeMap<(usize, usize), VarSet>,
}

/// `p_value` gives `None` for a test that decides nothing.
pub fn find_constraints(
    search: &Search,
    names: &[String],
    options: &Options,
    p_value: impl Fn(usize, usize, &VarSet) -> Option<f64> + Sync,
) -> Constraints {
    let n = search.variables();
    let mut skeleton = Pdag::empty(n);
    pairs(n).filter(|&(a, b)| search.allows_edge(a, b)).for_each(|(a, b)| skeleton.set_line(a, b));
    let mut sepsets = BTreeMap::new();
    // Forbidden pairs are tested too, because their separating sets help to direct other edges.
    let mut open = pairs(n).filter(|&(a, b)| !search.knowledge.requires_edge(a, b)).collect_vec();
    let sorted_names = |set: &VarSet| set.iter().map(|v| &names[v]).sorted().collect_vec();
    for size in 0..=options.max_depth.unwrap_or(n) {
        let others = |a: usize, b: usize| skeleton.neighbours(a).without(b);
        open.retain(|&(a, b)| others(a, b).len().max(others(b, a).len()) >= size);
        if open.is_empty() || search.must_stop() {
            break;
        }
        let stage = format!("testing pairs given {size} others");
        let (done, total) = (AtomicU64::new(0), open.len() as u64);
        let best_sepset = |&(a, b): &(usize, usize)| {
            if search.must_stop() {
                return None;
            }
            let done = done.fetch_add(1, Ordering::Relaxed);
            search.control.report(Event::Progress { stage: &stage, done, total });
            let (near_a, near_b) = (others(a, b), others(b, a));
            let sets = subsets(&near_a, size)
                .chain(subsets(&near_b, size).filter(|set| !set.is_subset(&near_a)));
            sets.take_while(|_| !search.must_stop())
                .filter_map(|set| Some((p_value(a, b, &set)?, set)))
                .max_by(|(p, set), (q, other)| {
                    let by_name = || sorted_names(other).cmp(&sorted_names(set));
                    p.total_cmp(q).then_with(by_name)
                })
                .map(|(p, set)| ((a, b), p, set))
        };
        // A pair that no test could decide keeps its edge: larger sets would have less power still.
        let decided: Vec<_> = open.par_iter().filter_map(best_sepset).collect();
        open.clear();
        for ((a, b), p, set) in decided {
            if p > options.alpha {
                skeleton.remove_edge(a, b);
                sepsets.insert((a, b), set);
            } else {
                open.push((a, b));
            }
        }
    }
    Constraints { skeleton, sepsets }
}

fn subsets(set: &VarSet, size: usize) -> impl Iterator<Item = VarSet> {
    set.iter().combinations(size).map(VarSet::from_iter)
}
