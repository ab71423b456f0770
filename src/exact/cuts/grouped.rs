//! Wide cuts whose members fall into groups. Call a family *covered* if it has a parent in its child's
//! group, or parents in k groups. Then at least k members are not covered: in a topological order,
//! take the first member of each of the first k groups to appear. These matter where variables are
//! near copies, and so are content with one another as parents.
//!
//! They are found by a random walk from a tight cut, which moves one variable at a time.

use super::cut::{Cut, LARGEST_GROUP, LEAST_VIOLATION, Weighted};
use crate::exact::tuning::cuts::{WALK_HEAT, WALK_STEPS_PER_MEMBER};
use crate::run::Random;
use itertools::Itertools;
use rand::prelude::*;
use smallvec::SmallVec;

/// The group of a variable that is no member.
const OUTSIDE: usize = usize::MAX;
/// A smaller set is left to the local cuts.
const FEWEST_MEMBERS: usize = 6;

struct Entry {
    child: usize,
    parents: SmallVec<[usize; 4]>,
    value: f64,
}

/// The point, laid out for walks.
pub struct GroupedSearch {
    entries: Vec<Entry>,
    /// By variable: the entries that it is in.
    touching: Vec<Vec<usize>>,
}

/// Where a walk is.
struct Grouping {
    k: usize,
    members: Vec<usize>,
    /// By variable.
    groups: Vec<usize>,
    /// By group, and how many are not empty.
    sizes: Vec<usize>,
    filled: usize,
}

impl GroupedSearch {
    pub fn new(variables: usize, point: &[Weighted]) -> Self {
        let entry = |&Weighted { child, parents, value }: &Weighted| {
            (!parents.is_empty()).then(|| Entry { child, parents: parents.iter().collect(), value })
        };
        let entries = point.iter().filter_map(entry).collect_vec();
        let mut touching = vec![Vec::new(); variables];
        for (number, entry) in entries.iter().enumerate() {
            entry.parents.iter().chain([&entry.child]).for_each(|&v| touching[v].push(number));
        }
        Self { entries, touching }
    }

    /// With k = 1, groups change nothing.
    pub fn may_start_from(cut: &Cut) -> bool {
        cut.rank().is_some_and(|k| k > 1) && cut.members().len() >= FEWEST_MEMBERS
    }

    /// The most violated cut on a walk from `start`, if there is one, and the work that it took.
    pub fn walk(&self, start: &Cut, random: &mut Random) -> (Option<Cut>, u64) {
        let Some(mut at) = Grouping::of(start, self.touching.len()) else { return (None, 0) };
        let mut covered = self.entries.iter().map(|entry| entry.covered(&at)).collect_vec();
        let mut uncovered = at.members.len() as f64 - covered.iter().sum::<f64>();
        let (mut least, mut best) = (at.k as f64 - LEAST_VIOLATION, None);
        let (mut trial, mut work) = (Vec::new(), 10 * self.entries.len() as u64);
        let steps = WALK_STEPS_PER_MEMBER * at.members.len();
        for step in 0..steps {
            work += 20;
            let Some((moved, to)) = self.draw_move(&at, random) else { continue };
            let (from, touching) =
                (std::mem::replace(&mut at.groups[moved], to), &self.touching[moved]);
            trial.clear();
            trial.extend(touching.iter().map(|&entry| self.entries[entry].covered(&at)));
            at.groups[moved] = from;
            work += 10 + 6 * trial.len() as u64;
            let gained: f64 = touching.iter().zip(&trial).map(|(&e, new)| new - covered[e]).sum();
            let change = f64::from(from == OUTSIDE) - f64::from(to == OUTSIDE) - gained;
            let heat = WALK_HEAT * (1.0 - step as f64 / steps as f64);
            if change <= heat * random.random::<f64>() {
                touching.iter().zip(&trial).for_each(|(&entry, &new)| covered[entry] = new);
                at.apply(moved, to);
                uncovered += change;
                if uncovered < least - 1e-9 {
                    (least, best) = (uncovered, Some(at.groups.clone()));
                }
            }
        }
        let labelled = best.iter().flatten().copied().enumerate().filter(|own| own.1 != OUTSIDE);
        (Cut::grouped(&labelled.collect_vec(), at.k), work)
    }

    /// A member leaves; or a variable that shares a family with it joins its group, or a new one.
    fn draw_move(&self, at: &Grouping, random: &mut Random) -> Option<(usize, usize)> {
        let &member = at.members.choose(random)?;
        let entry = &self.entries[*self.touching[member].choose(random)?];
        let other =
            if entry.child == member { *entry.parents.choose(random)? } else { entry.child };
        let (moved, to) = match random.random_range(0..4) {
            0 => (member, OUTSIDE),
            1 => (other, at.sizes.iter().position(|&size| size == 0)?),
            _ => (other, at.groups[member]),
        };
        at.allows(moved, to).then_some((moved, to))
    }
}

impl Grouping {
    fn of(cut: &Cut, variables: usize) -> Option<Self> {
        let (groups, sizes) = (vec![OUTSIDE; variables], vec![0; variables]);
        let mut grouping = Self { k: cut.rank()?, members: Vec::new(), groups, sizes, filled: 0 };
        for (slot, &member) in cut.members().iter().enumerate() {
            grouping.apply(member, cut.first_of_group(slot));
        }
        Some(grouping)
    }

    /// Whether the move changes the cut, and leaves more than k groups and none too large.
    fn allows(&self, moved: usize, to: usize) -> bool {
        let (from, size) = (self.groups[moved], self.sizes.get(to).copied());
        let is_alone = self.sizes.get(from) == Some(&1);
        from != to
            && size < Some(LARGEST_GROUP)
            && !(is_alone && (size == Some(0) || self.filled <= self.k + 1))
    }

    fn apply(&mut self, moved: usize, to: usize) {
        match self.sizes.get_mut(std::mem::replace(&mut self.groups[moved], to)) {
            Some(size) => (*size, self.filled) = (*size - 1, self.filled - usize::from(*size == 1)),
            None => self.members.push(moved),
        }
        match self.sizes.get_mut(to) {
            Some(size) => (*size, self.filled) = (*size + 1, self.filled + usize::from(*size == 0)),
            None => self.members.retain(|&member| member != moved),
        }
    }
}

impl Entry {
    /// Its value if it is covered, and 0 if not.
    #[inline]
    fn covered(&self, &Grouping { k, ref groups, .. }: &Grouping) -> f64 {
        let (own, mut met) = (groups[self.child], 0);
        if own == OUTSIDE {
            return 0.0;
        }
        for (at, &parent) in self.parents.iter().enumerate() {
            let group = groups[parent];
            let is_new = group != OUTSIDE && self.parents[..at].iter().all(|&p| groups[p] != group);
            met += if group == own { k } else { usize::from(is_new) };
        }
        if met >= k { self.value } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Dag, VarSet};
    use crate::run::seeded;
    use crate::testing::brute_force;

    fn activity(cut: &Cut, dag: &Dag) -> f64 {
        dag.families().map(|(child, parents)| cut.coefficient(child, parents)).sum()
    }

    #[test]
    fn the_best_dag_just_meets_the_cut_of_any_grouping() {
        let mut made = 0;
        for seed in 0..60 {
            let random = &mut seeded(seed, 0);
            let labelled = (0..5).map(|v| (v, random.random_range(0..5))).filter(|own| own.1 > 0);
            let labelled = labelled.collect_vec();
            let Some(cut) = Cut::grouped(&labelled, 2 + seed as usize % 2) else { continue };
            assert_eq!(
                brute_force(5, |dag| Some(activity(&cut, dag))),
                Some(cut.limit()),
                "{cut:?}"
            );
            made += usize::from(cut.is_grouped());
        }
        assert!(made > 20, "{made}");
    }

    /// With as many groups and as large as a key can hold, and one more.
    #[test]
    fn a_coefficient_is_1_just_where_the_family_is_covered() {
        let mut made = 0;
        for seed in 0..200 {
            let random = &mut seeded(seed, 1);
            let (k, labels) = (random.random_range(2..=9), random.random_range(10..=24));
            let groups = (0..90).map(|_| random.random_range(0..labels)).collect_vec();
            let Some(cut) = Cut::grouped(&groups.iter().copied().enumerate().collect_vec(), k)
            else {
                continue;
            };
            for child in 0..90 {
                let density = random.random_range(0.0..0.2);
                let is_parent = |&v: &usize| v != child && random.random_bool(density);
                let parents: VarSet = (0..100).filter(is_parent).collect();
                let met = parents.iter().filter_map(|v| groups.get(v)).unique().collect_vec();
                let is_covered = met.len() >= k || met.contains(&&groups[child]);
                assert_eq!(cut.coefficient(child, &parents), f64::from(is_covered), "seed {seed}");
            }
            made += 1;
        }
        assert!((3..200).contains(&made), "{made}");
    }

    #[test]
    fn a_walk_cuts_off_a_point_that_its_start_does_not() {
        // Four pairs, each member half on its partner, and otherwise on two from other pairs.
        let sets = |v: usize| [vec![v ^ 1], vec![(v + 2) % 8, (v + 4) % 8]];
        let sets = (0..8).flat_map(sets).map(VarSet::from_iter).collect_vec();
        let weighted = |(at, parents)| Weighted { child: at / 2, parents, value: 0.5 };
        let point = sets.iter().enumerate().map(weighted).collect_vec();
        let at_point = |cut: &Cut| -> f64 {
            point.iter().map(|f| f.value * cut.coefficient(f.child, f.parents)).sum()
        };
        let start = Cut::cluster(&(0..8).collect(), 2);
        assert!(at_point(&start) <= start.limit());
        let cut = GroupedSearch::new(8, &point).walk(&start, &mut seeded(0, 2)).0.unwrap();
        assert!(at_point(&cut) > cut.limit() + 0.9, "{cut:?}");
    }
}
