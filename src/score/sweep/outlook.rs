//! What the rest of a sweep will take, foreseen hopefully from the sizes that are done.

use crate::run::Stop;

/// Of the sets that pruning would have left at its present pace, the share foreseen to be left. The
/// pace is foreseen to double with each size as well.
const QUICKENING: f64 = 0.95;
/// The work must be foreseen to exceed what is left by this factor, and by all that is done.
const DOUBT: f64 = 2.0;

pub struct Outlook {
    variables: usize,
    most_parents: usize,
    /// Of the last size done: its parents, its sets, and the work and the bytes of each.
    parents: usize,
    sets: f64,
    work: f64,
    bytes: f64,
    /// Its sets, over what they would be had pruning left the same share as of the size before.
    survival: f64,
    /// The work of all the sizes done.
    done: f64,
}

impl Outlook {
    pub fn new(variables: usize, most_parents: usize) -> Self {
        let sets = variables as f64;
        Self {
            variables,
            most_parents,
            parents: 0,
            sets,
            work: 0.0,
            bytes: 0.0,
            survival: 1.0,
            done: 0.0,
        }
    }

    /// By how much the sets multiply, unpruned, on the way to this many parents.
    fn growth(&self, parents: usize) -> f64 {
        (self.variables - parents) as f64 / (parents + 1) as f64
    }

    /// Takes in the totals of the next size.
    pub fn record(&mut self, sets: u64, work: u64, bytes: usize) {
        let sets = sets.max(1) as f64;
        self.parents += 1;
        self.done += work as f64;
        self.survival = (sets / (self.sets * self.growth(self.parents))).min(1.0);
        (self.sets, self.work, self.bytes) = (sets, work as f64 / sets, bytes as f64 / sets);
    }

    /// Which of the two the remaining sizes plainly exceed.
    pub fn obstacle(&self, most_work: u64, most_bytes: usize) -> Option<Stop> {
        let (mut sets, mut survival, mut work) = (self.sets, self.survival, 0.0);
        for parents in self.parents + 1..=self.most_parents {
            let before = sets;
            survival = QUICKENING * survival.powi(2);
            sets *= survival * self.growth(parents);
            work += sets * self.work;
            if work > DOUBT * most_work as f64 + self.done {
                return Some(Stop::WorkLimit);
            }
            // The last size leaves no records.
            if parents < self.most_parents && (before + sets) * self.bytes > most_bytes as f64 {
                return Some(Stop::MemoryLimit);
            }
        }
        None
    }
}
