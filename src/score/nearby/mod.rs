//! The scores of all the families one parent away from a given one, for local search.
//!
//! They share nearly all their work, so together they cost a small part of what the scorer would
//! take one by one. They agree with it to rounding, and counts agree to the bit. The tables of
//! `bench/heuristics.md` need these fast paths, with their hundreds of variables.

mod counts;
mod query;
mod regression;
mod strata;
mod sweep;
#[cfg(test)]
mod tests;

use super::definition::Engine;
use super::family::priced;
use super::scorer::Scorer;
use crate::graph::VarSet;
use crate::stats::{Effort, Forms};
use counts::Indicators;
use itertools::Itertools;
use query::{Additions, Allowed, Query};
use rayon::prelude::*;
use regression::{Lines, Regression};

/// A family's own score is counted as this part of the work of its additions.
const SCORE_ALONE: u64 = 4;

pub struct Nearby<'a> {
    scorer: &'a Scorer<'a>,
    /// Only for a discrete score.
    indicators: Option<Indicators>,
    /// Only for a Gaussian score: one for each group of the scorer.
    lines: Vec<Lines>,
    must_stop: Box<dyn Fn() -> bool + Sync + 'a>,
}

impl<'a> Nearby<'a> {
    /// It takes up to `bytes`. Once `must_stop`, slow work is left out of the additions.
    pub fn new(
        scorer: &'a Scorer<'a>,
        bytes: usize,
        must_stop: impl Fn() -> bool + Sync + 'a,
    ) -> Self {
        let is_discrete = scorer.groups.iter().any(|g| matches!(g.engine, Engine::Discrete(_)));
        Self {
            scorer,
            indicators: is_discrete.then(|| Indicators::new(scorer.table, bytes)),
            lines: scorer.groups.iter().map(|_| Lines::new()).collect(),
            must_stop: Box::new(must_stop),
        }
    }

    /// The allowed additions that gain more than `floor`.
    pub fn additions(
        &self,
        child: usize,
        parents: &[usize],
        floor: f64,
        allowed: Allowed,
    ) -> Additions {
        if self.engine(child).is_none() {
            return Additions { score: self.local(child, parents), gains: Vec::new() };
        }
        let query = Query { child, parents, floor, allowed };
        // The short cuts know nothing of the price on edges.
        let price = self.scorer.function.edge_penalty;
        let unpriced = Query { floor: floor + price, ..query };
        let priced = |mut found: Additions| {
            found.score -= price * parents.len() as f64;
            found.gains.iter_mut().for_each(|(_, gain)| *gain -= price);
            found
        };
        let mut left_over = Vec::new();
        let mut found = match (&self.scorer.group(child).engine, &self.indicators) {
            (Engine::Discrete(discrete), Some(indicators)) => {
                priced(indicators.additions(discrete, unpriced, &self.must_stop, &mut left_over))
            }
            _ => match self.regression(child, parents) {
                Some(regression) => priced(regression.additions(unpriced, &mut left_over)),
                None => {
                    left_over.extend(0..self.scorer.table.variables());
                    Additions { score: self.local(child, parents), gains: Vec::new() }
                }
            },
        };
        if !left_over.is_empty() && found.score.is_finite() {
            let set: VarSet = parents.iter().copied().collect();
            let wanted = |&v: &usize| query.admits(v) && !(self.must_stop)();
            let gain = |v: usize| (v, self.scorer.local(child, &set.with(v)) - found.score);
            let alone = left_over.into_par_iter().with_min_len(64).filter(wanted).map(gain);
            found.gains.par_extend(alone.filter(|&(_, gain)| gain > floor));
        }
        found.gains.sort_unstable_by_key(|&(variable, _)| variable);
        found
    }

    /// The same for a search that checks each gain before it takes it, and the work that they took.
    /// Under `mixed` the gains are estimates.
    pub fn prospects(
        &self,
        child: usize,
        parents: &[usize],
        floor: f64,
        allowed: Allowed,
    ) -> (Additions, u64) {
        let Some(forms) = self.forms(child) else {
            return (self.additions(child, parents, floor, allowed), self.cost(parents.len()));
        };
        let query = Query { child, parents, floor, allowed };
        let candidates = (0..self.scorer.table.variables()).filter(|&v| query.admits(v));
        self.estimated(forms, child, parents, &candidates.collect_vec(), floor)
    }

    fn estimated(
        &self,
        forms: &Forms,
        child: usize,
        parents: &[usize],
        candidates: &[usize],
        floor: f64,
    ) -> (Additions, u64) {
        let (effort, price) = (&mut Effort::unlimited(), self.scorer.function.edge_penalty);
        let set = parents.iter().copied().collect();
        let (score, estimates) = forms.prospects(child, &set, candidates, effort);
        let gains = candidates.iter().zip(estimates).map(|(&v, own)| (v, own - score - price));
        let gains = gains.filter(|&(_, gain)| gain > floor).collect();
        (Additions { score: priced(score, price, parents.len()), gains }, effort.spent())
    }

    /// [`Self::score`], and the work that it took.
    pub fn counted_score(&self, child: usize, parents: &[usize]) -> (f64, u64) {
        let Some(forms) = self.forms(child) else {
            return (self.score(child, parents), self.cost(parents.len()) / SCORE_ALONE);
        };
        let (found, work) = self.estimated(forms, child, parents, &[], 0.0);
        (found.score, work)
    }

    /// The family's own score, with the same bits as in [`Self::additions`].
    pub fn score(&self, child: usize, parents: &[usize]) -> f64 {
        let price = self.scorer.function.edge_penalty * parents.len() as f64;
        let regression = self.regression(child, parents);
        regression.map_or_else(|| self.local(child, parents), |found| found.score() - price)
    }

    /// What is gained without each of the parents. Under `mixed` these are estimates, which lean high.
    pub fn removals(&self, child: usize, parents: &[usize]) -> Vec<f64> {
        let price = self.scorer.function.edge_penalty;
        let priced = |gains: Vec<f64>| gains.iter().map(|gain| gain + price).collect();
        let estimated = self.forms(child).map(|forms| {
            let set = parents.iter().copied().collect();
            parents.iter().map(|&parent| forms.prospect_without(child, &set, parent)).collect()
        });
        estimated
            .or_else(|| self.regression(child, parents)?.removals())
            .map(priced)
            .unwrap_or_else(|| {
                let set: VarSet = parents.iter().copied().collect();
                let score = self.scorer.local(child, &set);
                parents.iter().map(|&p| self.scorer.local(child, &set.without(p)) - score).collect()
            })
    }

    /// About how many vector operations the additions to so many parents take.
    pub fn cost(&self, parents: usize) -> u64 {
        let (n, rows) = (self.scorer.table.variables(), self.scorer.table.rows());
        let work = match (&self.indicators, self.scorer.function.score.definition().visits_rows) {
            (Some(indicators), _) => indicators.cost(rows, parents),
            (None, true) => n * (2000 + rows / 16),
            (None, false) => (parents + 3).pow(2) * (n / 8 + 8),
        };
        2000 + work as u64
    }

    fn local(&self, child: usize, parents: &[usize]) -> f64 {
        self.scorer.local(child, &parents.iter().copied().collect())
    }

    /// `None` for a variable that is not scored.
    fn engine(&self, child: usize) -> Option<&Engine<'a>> {
        let is_scored = !self.scorer.table.design.unscored.contains(child);
        is_scored.then(|| &self.scorer.group(child).engine)
    }

    fn forms(&self, child: usize) -> Option<&Forms<'a>> {
        let Engine::Mixed(forms) = self.engine(child)? else { return None };
        Some(forms)
    }

    fn regression(&self, child: usize, parents: &[usize]) -> Option<Regression<'_>> {
        let Engine::Gaussian(gaussian) = self.engine(child)? else {
            return None;
        };
        let lines = &self.lines[self.scorer.group_of[child]];
        Regression::new(gaussian, lines, self.scorer.table.variables(), child, parents)
    }
}
