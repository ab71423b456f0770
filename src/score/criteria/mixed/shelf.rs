//! The families that one child's listing has kept so far, and the score that another must beat.
//!
//! Every walk takes the variables' sets in an order in which subsets come first: the branch for a
//! variable holds only those before it in the list.

use crate::graph::VarSet;
use crate::score::Family;
use crate::score::budget::Budget;
use crate::score::listing::{Listed, Wanted};
use crate::score::trie::Trie;
use crate::stats::{Effort, Forms, SCORE_ROUNDING, Split};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// More than the rounding in a ceiling, for each row.
const ROUNDING_PER_ROW: f64 = 1e-12;
/// How many ruled-out sets are reported.
const MOST_FLAWED: usize = 2;

pub struct Shelf<'a, 'b> {
    pub forms: &'a Forms<'a>,
    pub effort: &'a mut Effort<'b>,
    wanted: &'a Wanted<'a>,
    budget: &'a Budget<'a>,
    /// Each set's best priced score in the forms so far. It is lower than the family's true score only
    /// if a subset beats that too.
    scores: FxHashMap<VarSet, f64>,
    subsets: Trie,
    flawed: Vec<VarSet>,
    /// The margin, with room for rounding.
    leeway: f64,
    held: usize,
}

impl<'a, 'b> Shelf<'a, 'b> {
    pub fn new(
        forms: &'a Forms<'a>,
        wanted: &'a Wanted,
        budget: &'a Budget,
        effort: &'a mut Effort<'b>,
    ) -> Self {
        let leeway = wanted.margin + 4.0 * SCORE_ROUNDING + ROUNDING_PER_ROW * forms.sample().size;
        let (scores, subsets) = Default::default();
        Self { forms, effort, wanted, budget, scores, subsets, flawed: Vec::new(), leeway, held: 0 }
    }

    pub fn child(&self) -> usize {
        self.wanted.child
    }

    pub fn edge_penalty(&self) -> f64 {
        self.wanted.edge_penalty
    }

    /// How many parents may join these. None may once the work has ended.
    pub fn room(&self, parents: &VarSet) -> usize {
        if self.effort.has_ended() { 0 } else { self.wanted.max_parents - parents.len() }
    }

    /// What a form of these parents must score above, before the price on edges, to be kept. For a
    /// superset it is higher by at least that price for each further parent.
    pub fn floor(&mut self, parents: &VarSet) -> f64 {
        if self.leeway.is_infinite() {
            return f64::NEG_INFINITY;
        }
        let members: SmallVec<[usize; 16]> = parents.iter().collect();
        self.effort.spend(40.0 + 8.0 * members.len().pow(2) as f64);
        let best = self.subsets.best_within(&members, &VarSet::new(), f64::NEG_INFINITY);
        best - self.leeway + self.edge_penalty() * members.len() as f64
    }

    pub fn put(&mut self, parents: &VarSet, local: f64) {
        let score = self.wanted.priced(local, parents.len());
        let known = self.scores.entry(parents.clone()).or_insert(f64::NEG_INFINITY);
        if score > *known {
            *known = score;
            self.subsets.insert(&parents.iter().collect::<SmallVec<[usize; 16]>>(), score);
            self.effort.spend(300.0);
            self.hold(self.budget.family_bytes);
        }
    }

    /// Notes parents that fit the child exactly.
    pub fn rule_out(&mut self, parents: &VarSet) {
        if self.flawed.len() < MOST_FLAWED {
            self.flawed.push(parents.with(self.child()));
        }
    }

    /// Charges memory until the shelf is cleared.
    fn hold(&mut self, bytes: usize) {
        self.held += bytes;
        if !self.budget.hold(bytes) {
            self.effort.end();
        }
    }

    /// Charges memory while `work` runs, which it does only if that fits.
    pub fn holding(&mut self, bytes: usize, work: impl FnOnce(&mut Self)) {
        match self.budget.hold(bytes) {
            true => work(self),
            false => self.effort.end(),
        }
        self.budget.release(bytes);
    }

    /// Visits `parents`, and then with any of `choices` added, each with its cells. A visit returns
    /// whether supersets are worth one.
    pub fn walk_splits(
        &mut self,
        parents: &VarSet,
        split: &Split,
        choices: &[usize],
        visit: &mut impl FnMut(&mut Self, &VarSet, &Split) -> bool,
    ) {
        if !visit(self, parents, split) {
            return;
        }
        for (at, &choice) in choices.iter().enumerate() {
            if self.room(parents) == 0 {
                return;
            }
            let refined = self.forms.refined(split, choice, self.effort);
            self.walk_splits(&parents.with(choice), &refined, &choices[..at], visit);
        }
    }

    pub fn clear_into(self, listed: &mut Listed) {
        self.budget.release(self.held);
        listed
            .families
            .extend(self.scores.into_iter().map(|(parents, score)| Family { parents, score }));
        listed.flawed.extend(self.flawed);
    }
}
