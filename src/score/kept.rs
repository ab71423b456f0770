//! The families that a sweep keeps, packed until it is known that all are wanted.
//!
//! Wide measurements keep millions in seconds. With a set on the heap for each, merely dropping
//! them at a limit would take longer than the limit.

use super::candidates::sort_best_first;
use super::family::Family;
use itertools::Itertools;
use rayon::prelude::*;

/// Families of one size.
#[derive(Default)]
pub struct Kept {
    /// For each family, its child and then its parents.
    members: Vec<u32>,
    scores: Vec<f64>,
}

/// A score, and its parents.
type Entry<'a> = (f64, &'a [u32]);

impl Kept {
    #[inline]
    pub fn push(&mut self, child: usize, parents: impl Iterator<Item = usize>, score: f64) {
        self.members.push(child as u32);
        self.members.extend(parents.map(|parent| parent as u32));
        self.scores.push(score);
    }

    pub fn count(&self) -> usize {
        self.scores.len()
    }

    fn parents(&self) -> usize {
        (self.members.len() / self.count().max(1)).saturating_sub(1)
    }
}

/// For each child, best first: its `least` families and up to about `most` others. Those are the best
/// of each size, since a graph needs small families as well as good ones. `None` once `must_stop`.
pub fn unpack(
    all: &[Kept],
    least: &[Vec<Family>],
    most: usize,
    must_stop: impl Fn() -> bool + Sync,
) -> Option<Vec<Vec<Family>>> {
    let sizes = all.iter().map(Kept::parents).max().unwrap_or(1).max(1);
    let quota = (most / sizes).max(1);
    // By child and size: the entries, and the score that another must beat.
    let mut alike = vec![(Vec::new(), f64::NEG_INFINITY); least.len() * sizes];
    for kept in all {
        if must_stop() {
            return None;
        }
        let size = kept.parents();
        for (members, &score) in kept.members.chunks_exact(size + 1).zip(&kept.scores) {
            let (entries, floor) = &mut alike[members[0] as usize * sizes + size - 1];
            if score > *floor {
                entries.push((score, &members[1..]));
                if entries.len() / 2 > quota {
                    *floor = thin(entries, quota);
                }
            }
        }
    }
    let list = |(alike, least): (&mut [(Vec<Entry>, f64)], &Vec<Family>)| {
        let family = |(score, parents): Entry| Family {
            parents: parents.iter().map(|&parent| parent as usize).collect(),
            score,
        };
        let entries = alike.iter_mut().flat_map(|(entries, _)| {
            thin(entries, quota);
            std::mem::take(entries)
        });
        let mut list = entries.map(family).collect_vec();
        complete(&mut list, least);
        list
    };
    let children = alike.par_chunks_mut(sizes).zip(least);
    children.map(|child| (!must_stop()).then(|| list(child))).collect()
}

/// Adds those of `least` that the list lacks, and sorts it.
pub fn complete(list: &mut Vec<Family>, least: &[Family]) {
    for family in least {
        if list.iter().all(|other| other.parents != family.parents) {
            list.push(family.clone());
        }
    }
    sort_best_first(list);
}

/// Keeps the best `quota`, and returns the best score that it dropped.
fn thin(entries: &mut Vec<Entry>, quota: usize) -> f64 {
    if entries.len() <= quota {
        return f64::NEG_INFINITY;
    }
    let dropped = entries.select_nth_unstable_by(quota, |a, b| b.0.total_cmp(&a.0)).1.0;
    entries.truncate(quota);
    dropped
}
