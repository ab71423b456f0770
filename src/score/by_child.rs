//! Runs an engine's own listing for each child, and prunes what it finds as the sweep would.

use super::budget::Budget;
use super::family::Family;
use super::listing::{Listed, Lister, Wanted};
use super::trie::Trie;
use crate::run::Event;
use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Under a limit on work, this many children go first…
const PILOTS: usize = 5;
/// …each with this many times an even share of the work and the memory. If most of them need more, so will the whole.
const PILOT_SHARE: f64 = 1.5;
/// With fewer children, pilots would save too little.
const FEWEST_PILOTED: usize = 16;
/// The work of sorting a family, and of seeking a subset that beats it.
const WORK_PER_FAMILY: u64 = 200;
const WORK_TO_PRUNE: u64 = 1000;

/// One child's pruned families.
pub struct Pruned {
    pub listed: Listed,
    /// Whether a tie dropped a family that scores above the one kept.
    pub has_tie: bool,
}

/// One for each of `all`, in order. Scores within `tie` count as equal.
pub fn list_by_child(
    lister: &dyn Lister,
    all: &[Wanted],
    tie: f64,
    budget: &Budget,
) -> Vec<Pruned> {
    let list = |wanted: &Wanted, budget: &Budget| {
        let listed = budget.stopped().is_none().then(|| lister.list(wanted, budget));
        let mut listed = listed.unwrap_or_default();
        let each = WORK_PER_FAMILY + if listed.is_pruned { 0 } else { WORK_TO_PRUNE };
        let goes_on = budget.spend(each * listed.families.len() as u64);
        let has_tie = goes_on && !listed.is_pruned && prune(&mut listed.families, wanted, tie);
        budget.hold(listed.families.len() * budget.family_bytes);
        Pruned { listed, has_tie }
    };
    let early = pilot(all, budget, list);
    let (total, done) = (all.len() as u64, AtomicU64::new(0));
    let finish = |(wanted, early): (&Wanted, Option<Pruned>)| {
        let pruned = early.unwrap_or_else(|| list(wanted, budget));
        let done = done.fetch_add(1, Relaxed) + 1;
        budget.control.report(Event::Progress { stage: "listing parent sets", done, total });
        pruned
    };
    all.par_iter().zip(early).with_max_len(1).map(finish).collect()
}

/// The lists of the pilots that finished, in their children's places.
fn pilot(
    all: &[Wanted],
    budget: &Budget,
    list: impl Fn(&Wanted, &Budget) -> Pruned + Sync,
) -> Vec<Option<Pruned>> {
    let mut early = all.iter().map(|_| None).collect_vec();
    let open = all.iter().positions(|wanted| !wanted.choices.is_empty()).collect_vec();
    if budget.work_left().is_none() || open.len() < FEWEST_PILOTED {
        return early;
    }
    let trial = |number: usize| {
        let place = open[(2 * number + 1) * open.len() / (2 * PILOTS)];
        let own = budget.for_trial(PILOT_SHARE / open.len() as f64);
        let pruned = list(&all[place], &own);
        (place, own.spent(), own.cut_short().map_or(Ok(pruned), Err))
    };
    let mut stops = Vec::new();
    for (place, work, pruned) in (0..PILOTS).into_par_iter().map(trial).collect::<Vec<_>>() {
        budget.spend(work);
        budget.hold(pruned.as_ref().map_or(0, |p| p.listed.families.len()) * budget.family_bytes);
        early[place] = pruned.map_err(|stop| stops.push(stop)).ok();
    }
    if 2 * stops.len() > PILOTS {
        budget.give_up(stops[0]);
    }
    early
}

/// Drops each family that a kept subset beats. True if a tie decided any.
fn prune(families: &mut Vec<Family>, wanted: &Wanted, tie: f64) -> bool {
    let mut has_tie = false;
    if wanted.margin.is_finite() {
        families.sort_unstable_by_key(|family| family.parents.len());
        let mut kept = Trie::default();
        families.retain(|Family { parents, score }| {
            let members: SmallVec<[usize; 16]> = parents.iter().collect();
            // Lower scores than this decide nothing.
            let floor = score + wanted.margin - 2.0 * tie - 2.0 * f64::EPSILON * score.abs();
            let best = kept.best_within(&members, wanted.protected, floor);
            let is_kept = best == floor || score + wanted.margin > best + tie;
            has_tie |= !is_kept && *score > best;
            if is_kept {
                kept.insert(&members, *score);
            }
            is_kept
        });
    }
    has_tie
}
