//! The best of some scored sets that lies within a given one.

use crate::graph::VarSet;
use rustc_hash::FxHashMap;

/// Scored sets, by their members in increasing order. Node 0 is the empty set.
pub struct Trie {
    /// For each node: its own score, and the best of it and all that extend it.
    scores: Vec<(f64, f64)>,
    next: FxHashMap<(u32, u32), u32>,
}

const UNSCORED: (f64, f64) = (f64::NEG_INFINITY, f64::NEG_INFINITY);

impl Default for Trie {
    fn default() -> Self {
        Self { scores: vec![UNSCORED], next: FxHashMap::default() }
    }
}

impl Trie {
    /// The members are in increasing order.
    pub fn insert(&mut self, members: &[usize], score: f64) {
        let mut node = 0;
        for &member in members {
            node = *self.next.entry((node, member as u32)).or_insert_with(|| {
                self.scores.push(UNSCORED);
                self.scores.len() as u32 - 1
            });
            let best = &mut self.scores[node as usize].1;
            *best = best.max(score);
        }
        self.scores[node as usize].0 = score;
    }

    /// The best score of a subset of `members` that has all the protected ones among them; or `floor`,
    /// if that is higher. A high floor makes it quick.
    pub fn best_within(&self, members: &[usize], protected: &VarSet, floor: f64) -> f64 {
        self.best_below(0, members, protected, floor)
    }

    /// The same for the node's set with some of `rest`.
    fn best_below(&self, node: u32, rest: &[usize], protected: &VarSet, mut floor: f64) -> f64 {
        for (at, &member) in rest.iter().enumerate() {
            let next = self.next.get(&(node, member as u32));
            if let Some(&next) = next.filter(|&&next| self.scores[next as usize].1 > floor) {
                floor = self.best_below(next, &rest[at + 1..], protected, floor);
            }
            if protected.contains(member) {
                return floor;
            }
        }
        floor.max(self.scores[node as usize].0)
    }
}
