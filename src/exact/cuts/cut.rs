//! A cut, and the point that it is to cut off.

use crate::graph::VarSet;
use itertools::Itertools;

/// A cut violated by less than this moves the bound too little to be worth a row.
pub const LEAST_VIOLATION: f64 = 1e-3;

/// A family's key counts its parents that are alone in their groups in its lowest bits, and then those
/// in each other group in three bits.
const SINGLE_BITS: u32 = 10;
const MOST_GROUPS: usize = 18;
pub(super) const LARGEST_GROUP: usize = 7;
const GROUP_UNITS: u64 = ((1 << (3 * MOST_GROUPS)) / 7) << SINGLE_BITS;

#[inline]
fn unit_of(group: u8) -> u64 {
    if group == 0 { 1 } else { 1 << (SINGLE_BITS + 3 * u32::from(group - 1)) }
}

/// Σ coefficient(i, B)·x(i|B) ≤ limit, with whole coefficients of 0 or more that depend only on
/// the members of a set S: on i ∈ S and on B ∩ S.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cut {
    /// S, in increasing order.
    pub(super) members: Vec<usize>,
    pub(super) shape: Shape,
    pub(super) limit: i32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// 1 for a family with at least this many parents in S.
    AtLeast(u32),
    /// The same for parents in this many groups, or in the child's own. By member: its group, where 0
    /// is one of its own.
    Grouped(u32, Vec<u8>),
    /// By member, and then by the mask of its parents among the members.
    Table(Vec<u8>),
}

impl Cut {
    /// Σ_{i∈S} Σ_{|B∩S|≥k} x(i|B) ≤ |S| − k. It holds because the first k members of S in a
    /// topological order have fewer than k parents in S.
    pub fn cluster(set: &VarSet, k: usize) -> Self {
        let limit = (set.len() - k) as i32;
        Self { members: set.iter().collect(), shape: Shape::AtLeast(k as u32), limit }
    }

    /// Each member comes with any label for its group, in increasing order of the members. `None` if
    /// there are fewer than k groups, or more than a key can hold.
    pub(super) fn grouped(labelled: &[(usize, usize)], k: usize) -> Option<Self> {
        let labels = labelled.iter().map(|member| member.1);
        let sizes = labels.clone().counts();
        let shared = labels.clone().filter(|label| sizes[label] > 1).unique().collect_vec();
        let fits = shared.len() <= MOST_GROUPS
            && sizes.values().all(|&size| size <= LARGEST_GROUP)
            && labelled.len() < 1 << SINGLE_BITS;
        let number =
            |label| shared.iter().position(|&own| own == label).map_or(0, |at| at as u8 + 1);
        let shape = match shared.len() {
            0 => Shape::AtLeast(k as u32),
            _ => Shape::Grouped(k as u32, labels.map(number).collect()),
        };
        let members = labelled.iter().map(|member| member.0).collect();
        (fits && sizes.len() >= k).then(|| Self {
            members,
            shape,
            limit: (labelled.len() - k) as i32,
        })
    }

    /// The place of the first member that shares a group with the one in `slot`.
    pub(super) fn first_of_group(&self, slot: usize) -> usize {
        let Shape::Grouped(_, groups) = &self.shape else { return slot };
        groups.iter().position(|&group| group > 0 && group == groups[slot]).unwrap_or(slot)
    }

    /// Its k, unless it is a table.
    pub(in crate::exact) fn rank(&self) -> Option<usize> {
        match self.shape {
            Shape::AtLeast(k) | Shape::Grouped(k, _) => Some(k as usize),
            Shape::Table(_) => None,
        }
    }

    pub fn members(&self) -> &[usize] {
        &self.members
    }

    pub fn limit(&self) -> f64 {
        f64::from(self.limit)
    }

    pub(in crate::exact) fn is_grouped(&self) -> bool {
        matches!(self.shape, Shape::Grouped(..))
    }

    pub fn coefficient(&self, child: usize, parents: &VarSet) -> f64 {
        let Ok(slot) = self.members.binary_search(&child) else { return 0.0 };
        let inside = self.members.iter().enumerate().filter(|&(_, &v)| parents.contains(v));
        f64::from(self.coefficient_at(slot, inside.map(|(other, _)| self.share(other)).sum()))
    }

    /// Its largest coefficient, or 1.
    pub(in crate::exact) fn largest(&self) -> u8 {
        match &self.shape {
            Shape::AtLeast(_) | Shape::Grouped(..) => 1,
            Shape::Table(table) => table.iter().copied().fold(1, u8::max),
        }
    }

    /// By variable: what it adds to a family's key by being a parent.
    pub(in crate::exact) fn shares(&self, variables: usize) -> Vec<u64> {
        let mut shares = vec![0; variables];
        self.members.iter().enumerate().for_each(|(slot, &v)| shares[v] = self.share(slot));
        shares
    }

    /// What the member in `slot` adds to a family's key by being a parent.
    #[inline]
    fn share(&self, slot: usize) -> u64 {
        match &self.shape {
            Shape::AtLeast(_) => 1,
            Shape::Grouped(_, groups) => unit_of(groups[slot]),
            Shape::Table(_) => 1 << slot,
        }
    }

    #[inline]
    pub(in crate::exact) fn coefficient_at(&self, slot: usize, key: u64) -> u8 {
        match &self.shape {
            Shape::AtLeast(k) => u8::from(key >= u64::from(*k)),
            Shape::Grouped(k, groups) => {
                let met = (key | key >> 1 | key >> 2) & GROUP_UNITS;
                let has_own = met & unit_of(groups[slot]) != 0;
                u8::from(has_own || met.count_ones() + (key % (1 << SINGLE_BITS)) as u32 >= *k)
            }
            Shape::Table(table) => table[(slot << self.members.len()) + key as usize],
        }
    }

    /// The same cut under new numbers that keep the variables' order, if every member has one.
    pub(in crate::exact) fn renumbered(
        &self,
        number: impl Fn(usize) -> Option<usize>,
    ) -> Option<Self> {
        let members = self.members.iter().map(|&v| number(v)).collect::<Option<_>>()?;
        Some(Self { members, shape: self.shape.clone(), limit: self.limit })
    }

    pub(in crate::exact) fn bytes(&self) -> usize {
        let own = match &self.shape {
            Shape::AtLeast(_) => 0,
            Shape::Grouped(_, bytes) | Shape::Table(bytes) => bytes.len(),
        };
        own + size_of_val(&self.members[..])
    }
}

/// A family with a positive value in an LP solution.
#[derive(Debug, Clone, Copy)]
pub struct Weighted<'a> {
    pub child: usize,
    pub parents: &'a VarSet,
    pub value: f64,
}

/// Each variable's families in a point.
pub fn by_child<'a>(variables: usize, point: &[Weighted<'a>]) -> Vec<Vec<Weighted<'a>>> {
    let mut lists = vec![Vec::new(); variables];
    point.iter().for_each(|family| lists[family.child].push(*family));
    lists
}
