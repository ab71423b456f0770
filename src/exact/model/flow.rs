//! A fractional c as a mixture of families, by a flow between sets.
//!
//! Let x(i|B) carry its weight from the set B to B ∪ {i}. Then S takes in, net,
//! m(S) = Σ_{T⊇S} (−1)^{|T∖S|}·c(T), where c of a single variable is 1. So c is a mixture exactly
//! when the sets with m < 0 can send their surplus to supersets with m > 0; the empty set supplies
//! the rest. That is a transportation problem, solved here by augmenting paths.

use crate::graph::VarSet;
use crate::run::Control;
use itertools::Itertools;
use std::collections::{BTreeMap, VecDeque};

/// Values below this are the solver's noise.
pub(super) const ZERO: f64 = 1e-7;
/// A surplus below this is not worth a cut.
const LEAST_OBSTACLE: f64 = 1e-5;

pub struct Flow {
    /// Each set with what it has yet to send.
    senders: Vec<(VarSet, f64)>,
    /// Each set with what it has yet to take.
    receivers: Vec<(VarSet, f64)>,
    /// For each receiver, how much it takes from each sender.
    taken: Vec<BTreeMap<usize, f64>>,
}

impl Flow {
    pub fn new<'a>(variables: usize, c: impl Iterator<Item = (&'a VarSet, f64)>) -> Self {
        let mut net: BTreeMap<_, _> = (0..variables).map(|v| (VarSet::single(v), 1.0)).collect();
        for (set, value) in c.filter(|&(_, value)| value > ZERO) {
            for subset in set.subsets().filter(|subset| !subset.is_empty()) {
                let sign = if (set.len() - subset.len()).is_multiple_of(2) { 1.0 } else { -1.0 };
                *net.entry(subset).or_default() += sign * value;
            }
        }
        let side = |sign: f64| {
            let sets = net.iter().filter(|(_, m)| sign * **m > ZERO);
            sets.map(|(set, m)| (set.clone(), sign * m)).collect_vec()
        };
        let (senders, receivers) = (side(-1.0), side(1.0));
        Self { taken: vec![BTreeMap::new(); receivers.len()], senders, receivers }
    }

    /// Sends all that can be sent. Returns groups of sets whose supersets have too little room.
    pub fn route(&mut self, control: &Control) -> Vec<Vec<VarSet>> {
        let mut obstacles = Vec::new();
        // Large sets have the fewest ways out, and going first keeps their obstacles small.
        for sender in (0..self.senders.len()).rev() {
            while self.senders[sender].1 > ZERO && control.stopped().is_none() {
                if let Err(stuck) = self.augment(sender) {
                    if self.senders[sender].1 > LEAST_OBSTACLE {
                        obstacles.push(stuck.map(|s| self.senders[s].0.clone()).collect());
                    }
                    break;
                }
            }
        }
        obstacles
    }

    /// Sends more from `source` along a shortest path, or returns the senders that it can reach.
    fn augment(&mut self, source: usize) -> Result<(), impl Iterator<Item = usize> + use<>> {
        // For each sender reached, the sender that takes over its share of a receiver.
        let mut relieved_by = BTreeMap::from([(source, None)]);
        let mut waiting = VecDeque::from([source]);
        while let Some(sender) = waiting.pop_front() {
            for (receiver, (set, room)) in self.receivers.iter().enumerate() {
                if !self.senders[sender].0.is_subset(set) {
                    continue;
                }
                if *room > ZERO {
                    self.send(source, sender, receiver, &relieved_by);
                    return Ok(());
                }
                for (&other, _) in self.taken[receiver].iter().filter(|(_, sent)| **sent > ZERO) {
                    relieved_by.entry(other).or_insert_with(|| {
                        waiting.push_back(other);
                        Some((sender, receiver))
                    });
                }
            }
        }
        Err(relieved_by.into_keys())
    }

    fn send(
        &mut self,
        source: usize,
        last: usize,
        end: usize,
        relieved_by: &BTreeMap<usize, Option<(usize, usize)>>,
    ) {
        let path = std::iter::successors(Some((last, end)), |(sender, _)| relieved_by[sender]);
        let path = path.collect_vec();
        let undone = path.iter().tuple_windows().map(|(later, earlier)| (later.0, earlier.1));
        let shares = undone.clone().map(|(sender, receiver)| self.taken[receiver][&sender]);
        let amount = shares.fold(self.senders[source].1.min(self.receivers[end].1), f64::min);
        let changes =
            path.iter().map(|&step| (step, amount)).chain(undone.map(|step| (step, -amount)));
        for ((sender, receiver), change) in changes {
            *self.taken[receiver].entry(sender).or_default() += change;
        }
        self.senders[source].1 -= amount;
        self.receivers[end].1 -= amount;
    }

    /// x(child | parents) once all is routed, each shipment adding its variables one at a time.
    pub fn families(&self) -> BTreeMap<(usize, VarSet), f64> {
        let mut families = BTreeMap::new();
        for ((set, room), taken) in self.receivers.iter().zip(&self.taken) {
            let shipments =
                taken.iter().map(|(&sender, &sent)| (self.senders[sender].0.clone(), sent));
            for (mut parents, sent) in shipments.chain([(VarSet::new(), *room)]) {
                for child in set.difference(&parents).iter().filter(|_| sent > ZERO) {
                    *families.entry((child, parents.clone())).or_default() += sent;
                    parents.insert(child);
                }
            }
        }
        families
    }
}
