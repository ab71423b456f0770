//! Σ_{i∈S} Σ_{|B∩S|<k} x(i|B) ≥ k on sets of any size: the first k members of S in a topological
//! order have fewer than k parents in S. With k above 1 these matter where most variables want a
//! full set of parents.
//!
//! A tabu search adds or drops one variable at a time; one pass over the point prices every move.

use super::cut::{Cut, LEAST_VIOLATION, Weighted};
use crate::exact::tuning::cuts::{
    EXTRA_WIDE_STARTS, STEPS_FROM_TIGHT, TIGHT_STARTS, WIDE_STARTS_PER_VARIABLE, WIDE_STEPS,
};
use crate::graph::VarSet;
use crate::run::Random;
use itertools::Itertools;
use rand::prelude::*;
use rustc_hash::FxHashMap;

/// For how many steps a variable stays where it was moved.
const TENURE: usize = 4;

/// Violated cuts for one k, most violated first, and the work that it took. The search starts from
/// families of the point, and from the `tight` cuts.
pub fn violated_wide_cuts(
    variables: usize,
    point: &[Weighted],
    tight: &[&Cut],
    k: usize,
    random: &mut Random,
) -> (Vec<Cut>, u64) {
    let full = point.iter().filter(|family| family.parents.len() >= k);
    let entries = full
        .map(|family| (family.child, family.parents.iter().collect_vec(), family.value))
        .collect_vec();
    let mut found: FxHashMap<VarSet, f64> = FxHashMap::default();
    let (mut changes, mut work) = (vec![0.0; variables], 0);
    let count = (WIDE_STARTS_PER_VARIABLE * variables as f64) as usize + EXTRA_WIDE_STARTS;
    let starts = entries.choose_multiple(random, count);
    let starts = starts.map(|(child, parents, _)| parents.iter().chain([child]).copied().collect());
    let starts = starts.chain([entries.iter().map(|entry| entry.0).collect::<VarSet>()]);
    let is_wide = |cut: &&&Cut| cut.rank() == Some(k) && cut.members().len() > k + 2;
    let near = tight.iter().filter(is_wide).choose_multiple(random, TIGHT_STARTS * count);
    let near =
        near.into_iter().map(|cut| (STEPS_FROM_TIGHT, cut.members().iter().copied().collect()));
    for (steps, mut set) in starts.map(|set| (set.len() + WIDE_STEPS, set)).chain(near) {
        let mut inside = (0..variables).map(|variable| set.contains(variable)).collect_vec();
        let mut frozen_until = vec![0; variables];
        let mut best: Option<(VarSet, f64)> = None;
        for step in 0..steps {
            let left_side = price_moves(&entries, &inside, k, &mut changes);
            if set.len() > k
                && left_side
                    < best.as_ref().map_or(k as f64 - LEAST_VIOLATION, |best| best.1 - 1e-9)
            {
                best = Some((set.clone(), left_side));
            }
            let allowed = (0..variables)
                .filter(|&v| frozen_until[v] <= step && !(inside[v] && set.len() <= k + 1));
            // Among equal moves, dropping keeps the cut sparse.
            let cost = |&v: &usize| changes[v] + if inside[v] { 0.0 } else { 1e-6 };
            let Some(moved) = allowed.min_by(|a, b| cost(a).total_cmp(&cost(b))) else { break };
            (inside[moved], frozen_until[moved]) = (!inside[moved], step + 1 + TENURE);
            set = if inside[moved] { set.with(moved) } else { set.without(moved) };
            work += (8 * entries.len() + 3 * variables) as u64;
        }
        found.extend(best);
    }
    let ranked =
        found.into_iter().sorted_by(|a, b| a.1.total_cmp(&b.1).then_with(|| a.0.cmp(&b.0)));
    (ranked.map(|(set, _)| Cut::cluster(&set, k)).collect(), work)
}

/// The left side for the present set. `changes` gets what moving each variable would add to it.
fn price_moves(
    entries: &[(usize, Vec<usize>, f64)],
    inside: &[bool],
    k: usize,
    changes: &mut [f64],
) -> f64 {
    let sign = |variable: usize| if inside[variable] { -1.0 } else { 1.0 };
    changes.iter_mut().enumerate().for_each(|(variable, change)| *change = sign(variable));
    let mut left_side = inside.iter().filter(|&&member| member).count() as f64;
    for &(child, ref parents, value) in entries {
        let within = parents.iter().filter(|&&parent| inside[parent]).count();
        if within >= k {
            changes[child] -= sign(child) * value;
            left_side -= if inside[child] { value } else { 0.0 };
        }
        if inside[child] && (within == k || within + 1 == k) {
            let deciding = parents.iter().filter(|&&parent| inside[parent] == (within == k));
            deciding.for_each(|&parent| changes[parent] -= sign(parent) * value);
        }
    }
    left_side
}
