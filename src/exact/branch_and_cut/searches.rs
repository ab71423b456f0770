//! The searches for cuts with whole coefficients, run side by side on one point.

use crate::exact::cuts::{self, Cut, GroupedSearch, Weighted};
use crate::exact::tuning::cuts::{WALKS_PER_SET, WIDEST};
use crate::exact::tuning::root;
use crate::run::{Control, Random, seeded};
use rand::prelude::*;
use rayon::prelude::*;

/// How hard to look for local and grouped cuts.
#[derive(Clone, Copy)]
pub struct LocalEffort {
    pub set_size: usize,
    pub sets: usize,
}

impl LocalEffort {
    pub fn at_root(set_size: usize, variables: usize) -> Self {
        let sets = (root::SETS_PER_VARIABLE * variables as f64) as usize + root::EXTRA_SETS;
        Self { set_size, sets }
    }
}

pub struct Searches<'a> {
    pub variables: usize,
    pub point: &'a [Weighted<'a>],
    /// Cuts that the point meets, or nearly. Violated ones are most often found beside them.
    pub tight: &'a [&'a Cut],
    pub control: &'a Control,
    pub random: &'a mut Random,
    pub work: u64,
}

impl Searches<'_> {
    /// Wide cuts, and up to `most` each of clusters and imset cuts.
    pub fn cheap(&mut self, most: usize) -> Vec<Cut> {
        let Self { variables, point, tight, .. } = *self;
        let seed = self.random.next_u64();
        let clusters = || cuts::violated_clusters(variables, point);
        let imset_cuts = || cuts::violated_imset_cuts(variables, point);
        let wide = |k: usize| {
            cuts::violated_wide_cuts(variables, point, tight, k, &mut seeded(seed, k as u64))
        };
        let (clusters, (imset_cuts, wide)): (_, (_, Vec<_>)) = rayon::join(clusters, || {
            rayon::join(imset_cuts, || (1..=WIDEST).into_par_iter().map(wide).collect())
        });
        self.work += 2000 * point.len() as u64 + wide.iter().map(|(_, spent)| spent).sum::<u64>();
        let clusters = clusters.into_iter().take(most).map(|set| Cut::cluster(&set, 1));
        let wide = wide.into_iter().flat_map(|(cuts, _)| cuts);
        clusters.chain(imset_cuts.into_iter().take(most)).chain(wide).collect()
    }

    pub fn local(&mut self, LocalEffort { set_size, sets }: LocalEffort) -> Vec<Cut> {
        let by_child = cuts::by_child(self.variables, self.point);
        let sets = cuts::tied_sets(&by_child, self.tight, set_size, sets, self.random);
        self.each(&sets, |_, set| cuts::local_cut(&by_child, set))
    }

    pub fn grouped(&mut self, effort: LocalEffort) -> Vec<Cut> {
        let starts = self.tight.iter().filter(|cut| GroupedSearch::may_start_from(cut));
        let starts =
            starts.choose_multiple(self.random, (WALKS_PER_SET * effort.sets as f64) as usize);
        if starts.is_empty() {
            return Vec::new();
        }
        let (search, seed) =
            (GroupedSearch::new(self.variables, self.point), self.random.next_u64());
        self.each(&starts, |number, cut| search.walk(cut, &mut seeded(seed, number as u64)))
    }

    /// `search` takes a start with its number, and gives what it found and its work.
    fn each<T: Sync>(
        &mut self,
        starts: &[T],
        search: impl Fn(usize, &T) -> (Option<Cut>, u64) + Sync,
    ) -> Vec<Cut> {
        let going = starts.par_iter().enumerate().filter(|_| self.control.stopped().is_none());
        let found: Vec<_> = going.map(|(number, start)| search(number, start)).collect();
        self.work += found.iter().map(|(_, spent)| spent).sum::<u64>();
        found.into_iter().filter_map(|(cut, _)| cut).collect()
    }
}
