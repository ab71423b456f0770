//! The subset DP, forwards and one layer at a time, keeping only the subsets whose cost so far plus
//! the patterns' bound on the rest is below the incumbent's.
//!
//! A layer is sorted by mask. The successors that share their high bits come from a few runs of it,
//! so they are made, bounded and merged together, in cache and without locks.

use super::lookup::Lookup;
use super::patterns::Pattern;
use crate::exact::families::Families;
use crate::graph::bits;
use crate::run::Control;
use itertools::Itertools;
use rayon::prelude::*;

/// Successors are bounded in batches, so that their cache misses overlap.
const BATCH: usize = 512;

/// What each state of the widest layer comes to: itself, its successors, and the trail of the layers before.
pub fn bytes_per_state(variables: usize) -> usize {
    100 + 6 * variables
}

#[derive(Clone, Copy)]
struct State {
    remaining: u64,
    /// The least cost of the variables placed.
    cost: f64,
    /// That plus the bound on the rest.
    estimate: f32,
    /// The variable placed last.
    last: u8,
    /// A variable that can have its best family now, and so may as well come next.
    free: Option<u8>,
}

/// What to do with a layer that is too wide, once its worst states are dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Go on to a graph.
    Graph,
    /// Follow only what can still lower the bound.
    Bound,
}

pub struct Layers<'a> {
    pub families: &'a Families<'a>,
    pub lookups: &'a [Lookup],
    pub patterns: &'a [Pattern],
    pub control: &'a Control,
}

pub struct Pass {
    /// The cheapest graph reached below the cutoff.
    pub choice: Option<Vec<usize>>,
    /// Any other graph below the cutoff costs at least this. Infinite if no state was dropped.
    pub bound: f64,
    pub states: u64,
}

impl Layers<'_> {
    /// `None` if the run is stopped first.
    pub fn search(&self, mut cutoff: f64, width: usize, aim: Aim) -> Option<Pass> {
        let all = u64::MAX >> (64 - self.lookups.len());
        let mut layer =
            vec![State { remaining: all, cost: 0.0, estimate: 0.0, last: 0, free: None }];
        let mut pass = Pass { choice: None, bound: f64::INFINITY, states: 0 };
        let mut trail: Vec<(Vec<u64>, Vec<u8>)> = Vec::new();
        for _ in 0..self.lookups.len() {
            pass.states += layer.len() as u64;
            let dropped;
            (layer, dropped) = self.successors(layer, cutoff, width)?;
            debug_assert!(layer.is_sorted_by(|a, b| a.remaining < b.remaining));
            debug_assert!(layer.iter().map(|state| state.remaining.count_ones()).all_equal());
            debug_assert!(layer.len() <= width && layer.iter().all(|state| state.cost < cutoff));
            pass.bound = pass.bound.min(dropped);
            if aim == Aim::Bound {
                cutoff = cutoff.min(dropped);
            }
            trail.push(layer.iter().map(|state| (state.remaining, state.last)).unzip());
        }
        if !layer.is_empty() {
            let mut choice = vec![0; self.lookups.len()];
            let mut remaining = 0;
            for (masks, lasts) in trail.iter().rev() {
                let last = lasts[masks.binary_search(&remaining).ok()?] as usize;
                remaining |= 1 << last;
                choice[last] = self.lookups[last].family(remaining)?;
            }
            pass.choice = Some(choice);
        }
        Some(pass)
    }

    /// The next layer, and the least estimate among the states dropped to keep it within `width`.
    fn successors(
        &self,
        layer: Vec<State>,
        mut cutoff: f64,
        width: usize,
    ) -> Option<(Vec<State>, f64)> {
        let high_bits = (layer.len() / 64).max(1).ilog2().min(self.lookups.len() as u32 - 1);
        let shift = self.lookups.len() as u32 - high_bits;
        let high = |state: &State| state.remaining.checked_shr(shift).unwrap_or(0) as usize;
        let mut runs: Vec<&[State]> = vec![&[]; 1 << high_bits];
        layer.chunk_by(|a, b| high(a) == high(b)).for_each(|run| runs[high(&run[0])] = run);

        let low = u64::MAX >> (64 - shift);
        let (mut next, mut dropped) = (Vec::new(), f64::INFINITY);
        for targets in (0..runs.len()).collect_vec().chunks(runs.len().div_ceil(16).max(64)) {
            let gather = |&target: &usize| {
                let others = bits((!target & (runs.len() - 1)) as u64);
                let sources =
                    others.map(|bit| (runs[target | 1 << bit], 1 << (bit as u32 + shift)));
                self.control
                    .stopped()
                    .is_none()
                    .then(|| self.merge(sources.chain([(runs[target], low)]), cutoff))
            };
            let parts: Vec<Vec<State>> = targets.par_iter().map(gather).collect::<Option<_>>()?;
            parts.into_iter().for_each(|part| next.extend(part));
            if next.len() > width {
                dropped = dropped.min(trim(&mut next, width - width / 8));
                cutoff = cutoff.min(dropped);
            }
        }
        Some((next, dropped))
    }

    /// The distinct successors below the cutoff; each source says which variables it may place.
    fn merge<'s>(
        &self,
        sources: impl Iterator<Item = (&'s [State], u64)>,
        cutoff: f64,
    ) -> Vec<State> {
        let mut kept = Vec::new();
        let mut batch = Vec::new();
        for (states, variables) in sources {
            for state in states {
                let moves = state.free.map_or(state.remaining, |free| 1 << free) & variables;
                batch.extend(bits(moves).map(|v| State {
                    remaining: state.remaining ^ 1 << v,
                    cost: state.cost,
                    estimate: 0.0,
                    last: v as u8,
                    free: None,
                }));
                if batch.len() >= BATCH {
                    self.sift(&mut batch, cutoff, &mut kept);
                }
            }
        }
        self.sift(&mut batch, cutoff, &mut kept);
        kept.sort_unstable_by_key(|state| state.remaining);
        kept.dedup_by(|other, best| {
            let same = other.remaining == best.remaining;
            if same && other.cost < best.cost {
                *best = *other;
            }
            same
        });
        kept.iter_mut().for_each(|state| state.free = self.free_variable(state.remaining));
        kept.shrink_to_fit();
        kept
    }

    /// Charges each state for its last variable, and keeps those that no pattern rules out.
    fn sift(&self, batch: &mut Vec<State>, cutoff: f64, kept: &mut Vec<State>) {
        let mut rests = [0.0; BATCH + 64];
        for (number, pattern) in self.patterns.iter().enumerate() {
            let rests = &mut rests[..batch.len()];
            rests
                .iter_mut()
                .zip(&*batch)
                .for_each(|(r, state)| *r = pattern.bound(state.remaining));
            // The first bound tells how far down its list the family is worth seeking.
            if number == 0 {
                for (state, rest) in batch.iter_mut().zip(&*rests) {
                    let (last, room) = (usize::from(state.last), cutoff - state.cost - rest);
                    state.cost += self.lookups[last].cost_below(state.remaining | 1 << last, room);
                }
            }
            let mut count = 0;
            for (index, rest) in rests.iter().enumerate() {
                let estimate = batch[index].cost + rest;
                batch[count] =
                    State { estimate: batch[index].estimate.max(estimate as f32), ..batch[index] };
                count += usize::from(estimate < cutoff);
            }
            batch.truncate(count);
        }
        kept.append(batch);
    }

    /// Placing a variable early takes no family from another, unless an adjacency is required.
    fn free_variable(&self, remaining: u64) -> Option<u8> {
        let families = self.families;
        let is_free = |&v: &usize| {
            families.parent_set(families.of(v).start).word(0) & remaining == 0
                && families.problem.knowledge.required_neighbours(v).is_empty()
        };
        bits(remaining).find(is_free).map(|variable| variable as u8)
    }
}

/// Keeps the `width` best states, and returns a lower bound on the estimates of the others.
fn trim(states: &mut Vec<State>, width: usize) -> f64 {
    let mut estimates = states.iter().map(|state| state.estimate).collect_vec();
    let (better, &mut threshold, _) = estimates.select_nth_unstable_by(width, f32::total_cmp);
    let mut ties = better.iter().filter(|&&estimate| estimate == threshold).count();
    states.retain(|state| {
        let tie_kept = state.estimate == threshold && ties > 0;
        ties -= usize::from(tie_kept);
        state.estimate < threshold || tie_kept
    });
    f64::from(threshold.next_down())
}
