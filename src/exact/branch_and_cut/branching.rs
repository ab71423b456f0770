//! Choosing the arc to branch on: by pseudo-costs, which short strong branching starts off.
//! These estimates only steer. They prune nothing.

use super::relaxation::{Decision, Relaxation};
use crate::exact::tuning::tree::{LOOKAHEAD, PROBE_PIVOTS, RELIABLE};
use crate::run::{Control, Phase};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// An arc this close to 0 or 1 is not worth a branch.
const LEAST_FRACTION: f64 = 1e-4;

/// How much a branch raised the bound, for each unit by which it moved its arc.
#[derive(Clone, Copy)]
pub struct Observation {
    pub decision: Decision,
    pub rate: f64,
}

#[derive(Clone, Copy, Default)]
struct Rates {
    sum: f64,
    count: f64,
}

/// The rates seen: for each arc and over all, absent and then present.
#[derive(Clone, Default)]
pub struct PseudoCosts {
    arcs: FxHashMap<(usize, usize), [Rates; 2]>,
    overall: [Rates; 2],
    /// What has been recorded since this was last emptied.
    pub log: Vec<Observation>,
}

/// A decision, and how far it moves its arc from the parent node's point.
#[derive(Clone, Copy)]
pub struct Branch {
    pub decision: Decision,
    pub distance: f64,
}

impl PseudoCosts {
    pub fn record(&mut self, observation: Observation) {
        let Decision { parent, child, present } = observation.decision;
        for sides in [self.arcs.entry((parent, child)).or_default(), &mut self.overall] {
            let Rates { sum, count } = &mut sides[usize::from(present)];
            (*sum, *count) = (*sum + observation.rate, *count + 1.0);
        }
        self.log.push(observation);
    }

    pub fn observe(&mut self, branch: Branch, gain: f64) {
        if branch.distance > LEAST_FRACTION {
            self.record(Observation {
                decision: branch.decision,
                rate: gain.max(0.0) / branch.distance,
            });
        }
    }

    fn seen(&self, decision: Decision) -> Rates {
        self.arcs
            .get(&(decision.parent, decision.child))
            .map_or(Rates::default(), |sides| sides[usize::from(decision.present)])
    }

    fn estimate(&self, branch: Branch) -> f64 {
        let known =
            [self.seen(branch.decision), self.overall[usize::from(branch.decision.present)]];
        known.into_iter().find(|seen| seen.count > 0.0).map_or(1.0, |seen| seen.sum / seen.count)
            * branch.distance
    }

    /// The two branches, the more promising first; `None` if every variable has one family left.
    pub fn choose(
        &mut self,
        relaxation: &mut Relaxation,
        cutoff: f64,
        control: &Control,
    ) -> Option<[Branch; 2]> {
        let meter = control.meter(Phase::Branching);
        let (gap, work_before) = (cutoff - relaxation.bound, relaxation.total_work());
        let merit =
            |gains: [f64; 2]| gains.iter().map(|gain| gain.clamp(1e-4 * gap, gap)).product::<f64>();
        let estimated = fractional_arcs(relaxation)
            .map(|branches| (branches.map(|b| self.estimate(b)), branches));
        let ranked = estimated.sorted_by(|a, b| merit(b.0).total_cmp(&merit(a.0)));

        let mut best: Option<([f64; 2], [Branch; 2])> = None;
        let mut failures = 0;
        for (mut gains, branches) in ranked {
            if branches.iter().any(|branch| self.seen(branch.decision).count < RELIABLE) {
                gains = branches.map(|branch| probe(relaxation, branch.decision, gap));
                branches
                    .into_iter()
                    .zip(gains)
                    .for_each(|(branch, gain)| self.observe(branch, gain));
            }
            if best.is_none_or(|best| merit(gains) > merit(best.0)) {
                (best, failures) = (Some((gains, branches)), 0);
            } else {
                failures += 1;
            }
            if failures >= LOOKAHEAD || relaxation.must_stop(control) {
                break;
            }
        }
        meter.charge(relaxation.total_work() - work_before);
        match best {
            Some((gains, [absent, present])) if gains[1] < gains[0] => Some([present, absent]),
            Some((_, branches)) => Some(branches),
            None => undecided_arc(relaxation),
        }
    }
}

fn branches(parent: usize, child: usize, value: f64) -> [Branch; 2] {
    [(false, value), (true, 1.0 - value)].map(|(present, distance)| Branch {
        decision: Decision { parent, child, present },
        distance,
    })
}

/// The arcs that some live families of the point have and others lack.
fn fractional_arcs(relaxation: &Relaxation) -> impl Iterator<Item = [Branch; 2]> + use<> {
    let families = relaxation.families;
    let mut totals = vec![0.0; families.variables()];
    let mut arcs: FxHashMap<(usize, usize), f64> = FxHashMap::default();
    for (family, value) in relaxation.support().filter(|&(family, _)| relaxation.is_live(family)) {
        let child = families.child(family);
        totals[child] += value;
        families
            .parents(family)
            .for_each(|parent| *arcs.entry((parent, child)).or_default() += value);
    }
    arcs.retain(|&(_, child), value| value.min(totals[child] - *value) > LEAST_FRACTION);
    arcs.into_iter()
        .sorted_by_key(|arc| arc.0)
        .map(|((parent, child), value)| branches(parent, child, value))
}

/// When the point offers no arc, any that tells two live families apart still makes progress.
fn undecided_arc(relaxation: &Relaxation) -> Option<[Branch; 2]> {
    let families = relaxation.families;
    (0..families.variables()).find_map(|child| {
        let (a, b) =
            relaxation.live_families(child).map(|f| families.parent_set(f)).next_tuple()?;
        let parent = a.union(b).difference(&a.intersection(b)).iter().next()?;
        Some(branches(parent, child, 0.0).map(|branch| Branch { distance: 0.0, ..branch }))
    })
}

/// What a few dual pivots gain under a decision, up to `gap`.
fn probe(relaxation: &mut Relaxation, decision: Decision, gap: f64) -> f64 {
    let families = relaxation.families;
    let ruled_out =
        |family: usize| family < families.count() && decision.rules_out(families, family);
    relaxation.lp.probe([decision.parent, decision.child], ruled_out, PROBE_PIVOTS, gap)
}
