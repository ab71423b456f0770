//! Hill climbing with a tabu list. Each step adds, removes or reverses the arc that gains most, or
//! loses least, without returning to a recent graph. Only the families that it changes are rescored.

use super::search::{Search, ancestors};
use crate::graph::{Dag, Pdag, VarSet};
use crate::run::Event;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

/// How many recent graphs may not be visited again.
const TABU_LENGTH: usize = 100;
/// Steps without a new best graph before the search ends. Most are spent on reversals within one
/// equivalence class, so a handful would seldom leave it.
const PATIENCE: usize = 50;

#[derive(Clone, Copy)]
struct Step {
    parent: usize,
    child: usize,
    /// Otherwise the arc is added if it is absent, and removed if it is present.
    reverse: bool,
    gain: f64,
}

impl Step {
    /// A graph's fingerprint is the exclusive or of its arcs' hashes, and this is the change in it.
    fn fingerprint(self) -> u64 {
        let hash = |arc: (usize, usize)| {
            let mut hasher = DefaultHasher::new();
            arc.hash(&mut hasher);
            hasher.finish()
        };
        let back = if self.reverse { hash((self.child, self.parent)) } else { 0 };
        hash((self.parent, self.child)) ^ back
    }
}

/// What one variable gains by adding or removing each parent; −∞ where it may not add one.
struct Gains {
    by_parent: Vec<f64>,
    best_addition: f64,
}

/// The best DAG found, using only edges of `skeleton` if there is one.
pub fn hill_climb(search: &Search, skeleton: Option<&Pdag>) -> Dag {
    let mut dag = search.sparsest.clone();
    let gains_of = |dag: &Dag, child| family_gains(search, skeleton, child, dag.parents(child));
    let mut gains: Vec<Gains> =
        (0..dag.variables()).into_par_iter().map(|child| gains_of(&dag, child)).collect();
    let mut score = search.scorer.total(&dag);
    let (mut best, mut best_score, mut idle) = (dag.clone(), score, 0);
    let mut recent = VecDeque::from([0]);
    for steps in 1.. {
        let Some(step) = best_step(search, &dag, &gains, &recent) else { break };
        let Step { parent, child, .. } = step;
        if dag.has_arc(parent, child) {
            dag.remove_arc(parent, child);
        } else {
            dag.add_arc(parent, child);
        }
        if step.reverse {
            dag.add_arc(child, parent);
            gains[parent] = gains_of(&dag, parent);
        }
        gains[child] = gains_of(&dag, child);
        recent.push_front(recent[0] ^ step.fingerprint());
        recent.truncate(TABU_LENGTH);
        score += step.gain;
        idle += 1;
        if score > best_score + search.least_gain {
            (best, best_score, idle) = (dag.clone(), score, 0);
        }
        search.control.report(Event::Progress { stage: "hill climbing", done: steps, total: 0 });
        if idle >= PATIENCE || search.must_stop() {
            break;
        }
    }
    best
}

fn family_gains(search: &Search, skeleton: Option<&Pdag>, child: usize, parents: &VarSet) -> Gains {
    let present = search.scorer.local(child, parents);
    let may_add = |parent: usize| {
        parent != child
            && parents.len() < search.max_parents
            && search.knowledge.allows_arc(parent, child)
            && skeleton.is_none_or(|skeleton| skeleton.has_line(parent, child))
    };
    let gain = |parent: usize| {
        let changed = match parents.contains(parent) {
            true => Some(parents.without(parent)),
            false => may_add(parent).then(|| parents.with(parent)),
        };
        (changed.filter(|_| !search.must_stop()))
            .map_or(f64::NEG_INFINITY, |changed| search.scorer.local(child, &changed) - present)
    };
    let by_parent: Vec<f64> = (0..search.variables()).into_par_iter().map(gain).collect();
    let additions = (0..by_parent.len()).filter(|&parent| !parents.contains(parent));
    let best_addition = additions.map(|parent| by_parent[parent]).fold(f64::NEG_INFINITY, f64::max);
    Gains { by_parent, best_addition }
}

/// Among steps that differ only by rounding, the one into the later column: tables tend to list
/// causes first.
fn best_step(search: &Search, dag: &Dag, gains: &[Gains], recent: &VecDeque<u64>) -> Option<Step> {
    let ancestors = ancestors(dag);
    let is_legal = |Step { parent, child, reverse, .. }: Step| {
        if reverse {
            dag.parents(child).iter().all(|other| !ancestors[other].contains(parent))
        } else if dag.has_arc(parent, child) {
            !search.knowledge.requires_edge(parent, child)
        } else {
            !ancestors[parent].contains(child)
        }
    };
    let (mut best, mut to_beat) = (None, f64::NEG_INFINITY);
    for (child, own) in gains.iter().enumerate().rev() {
        let may_win = own.best_addition > to_beat;
        let mut offer = |parent: usize, reverse: bool, gain: f64| {
            let step = Step { parent, child, reverse, gain };
            let is_new = || !recent.contains(&(recent[0] ^ step.fingerprint()));
            if gain > to_beat && is_legal(step) && is_new() {
                (best, to_beat) = (Some(step), gain + search.least_gain);
            }
        };
        for parent in dag.parents(child).iter() {
            offer(parent, false, own.by_parent[parent]);
            offer(parent, true, own.by_parent[parent] + gains[parent].by_parent[child]);
        }
        if may_win {
            own.by_parent.iter().enumerate().for_each(|(parent, &gain)| offer(parent, false, gain));
        }
    }
    best
}
