//! A variable's families as the DP sees them: masks of parents within a group, cheapest first.

use crate::exact::families::Families;
use rustc_hash::FxHashSet;

/// A family *fits* the mask of the variables that have yet to be placed if its parents are all
/// placed, and its variable's required neighbours that are no parents are not.
#[derive(Default)]
pub struct Options {
    pub(super) families: Vec<usize>,
    /// No two are the same.
    pub(super) masks: Vec<u64>,
    pub(super) costs: Vec<f64>,
    pub(super) neighbours: u64,
}

impl Options {
    /// Bit b of a mask stands for `group[b]`. Variables outside the group constrain nothing.
    pub fn new(families: &Families, child: usize, group: &[usize]) -> Self {
        let mut bit_of = vec![0u64; families.variables()];
        group.iter().enumerate().for_each(|(bit, &variable)| bit_of[variable] = 1 << bit);
        let neighbours = families.problem.knowledge.required_neighbours(child);
        let neighbours: u64 = neighbours.iter().map(|variable| bit_of[variable]).sum();
        let mask = |family: usize| families.parents(family).map(|parent| bit_of[parent]).sum();
        let all = families.of(child).map(|family| (family, mask(family), families.costs[family]));
        Self::of(all, neighbours)
    }

    /// Each is a family, its parents and its cost, which is not negative; cheapest first.
    pub fn of(all: impl Iterator<Item = (usize, u64, f64)>, neighbours: u64) -> Self {
        let (mut options, mut seen) =
            (Self { neighbours, ..Self::default() }, FxHashSet::default());
        for (family, parents, cost) in all {
            debug_assert!(cost >= 0.0);
            if seen.insert(parents) {
                options.families.push(family);
                options.masks.push(parents);
                options.costs.push(cost);
            }
            if parents == 0 && neighbours == 0 {
                break;
            }
        }
        options
    }

    /// The place of the cheapest that fits, found slowly.
    pub(super) fn first_fitting(&self, remaining: u64) -> Option<usize> {
        let placed_neighbours = self.neighbours & !remaining;
        self.masks
            .iter()
            .position(|parents| parents & remaining | placed_neighbours & !parents == 0)
    }
}
