//! Estimates of what a family would score with one more parent, for a search that then checks them.
//!
//! Only the family itself is fitted. A slope or a shift is judged from the scatter matrix, and new
//! cells from one pass over the rows. An estimate that is too high costs a check, and one that is too
//! low an edge, so they lean high.

use super::basis::{Forms, Split};
use super::promise::Promise;
use super::remainder::{NOTHING_LEFT, Scope};
use crate::graph::VarSet;
use crate::stats::effort::Effort;
use crate::stats::regression::Regression;
use itertools::Itertools;
use std::ops::AddAssign;

/// A straight line takes part of a sharp softmax for noise, and so sees too little in a parent.
const SHARPNESS: f64 = 1.4;

/// Sums over some rows of the child y, and of what its measured parents add to it, z.
#[derive(Clone, Copy, Default)]
struct Sums([f64; 6]);

impl AddAssign for Sums {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|at| self.0[at] + other.0[at]);
    }
}

impl Sums {
    fn of(weight: f64, y: f64, z: f64) -> Self {
        Self([1.0, y, z, y * y, y * z, z * z].map(|term| weight * term))
    }

    fn size(&self) -> f64 {
        self.0[0]
    }

    fn centred(&self) -> Self {
        let [size, y, z, yy, yz, zz] = self.0;
        Self([size, 0.0, 0.0, yy - y * y / size, yz - y * z / size, zz - z * z / size])
    }

    /// What z leaves of y, once they are centred; `None` if it is too little for a regression.
    fn left(&self) -> Option<f64> {
        let [.., yy, yz, zz] = self.0;
        Some(yy - yz * yz / zz.max(NOTHING_LEFT)).filter(|&left| left > NOTHING_LEFT)
    }
}

impl Forms<'_> {
    /// The family's own score, and if that is finite, an estimate with each candidate.
    pub fn prospects(
        &self,
        child: usize,
        parents: &VarSet,
        candidates: &[usize],
        effort: &mut Effort,
    ) -> (f64, Vec<f64>) {
        let best = self.contest(child, parents, effort);
        if best.form.is_none() || candidates.is_empty() || self.coding.columns(child).is_empty() {
            return (best.score, Vec::new());
        }
        let (size, rank) = (self.sample().size, self.additive_rank(parents, effort));
        let sloped = |own: Promise| match self.is_measured(child) {
            true => self.has_rows_for_rank(rank + own.rank).then(|| {
                let scope = Scope { size, ln_squares: 0.0 };
                let left = (1.0 - own.explained).max(NOTHING_LEFT);
                best.score + scope.score(left, rank + own.rank, self.price)
                    - scope.score(1.0, rank, self.price)
            }),
            false => {
                let cost =
                    self.softmax_cost(child, rank + own.rank)? - self.softmax_cost(child, rank)?;
                Some(best.softmax + SHARPNESS * size / 2.0 * own.explained - cost)
            }
        };
        let in_cells = match self.is_measured(child) {
            true => self.regressions_in_cells(child, parents, candidates, effort),
            false => {
                let split = self.split(parents, effort);
                let tabled = |&v: &usize| self.tabled_with(child, parents, &split, v, effort).score;
                candidates.iter().map(tabled).collect()
            }
        };
        let promises = self.promises(child, parents, candidates, effort).into_iter();
        let higher = |(own, other): (Promise, f64)| sloped(own).map_or(other, |own| own.max(other));
        (best.score, promises.zip(in_cells).map(higher).collect())
    }

    /// With each discrete candidate's cells, and the measured parents held in the proportions that
    /// the additive regression gives them.
    fn regressions_in_cells(
        &self,
        child: usize,
        parents: &VarSet,
        candidates: &[usize],
        effort: &mut Effort,
    ) -> Vec<f64> {
        let (discrete, measured) = self.by_kind(parents);
        let (mut shared, rows) = (None::<(Split, Vec<Sums>)>, self.sample().count as f64);
        let estimate = |&candidate: &usize| {
            if self.is_measured(candidate) {
                return f64::NEG_INFINITY;
            }
            let (split, by_row) = shared.get_or_insert_with(|| {
                (self.split(&discrete, effort), self.sums(child, parents, effort))
            });
            let (states, mut cells) = (self.states(candidate), split.cells.clone());
            cells.refine(&states.of_place, states.count);
            let mut by_cell = cells.weigh(by_row);
            by_cell.retain(|sums| sums.size() > 0.0);
            effort.spend(200.0 + 2.5 * rows + 30.0 * cells.range as f64);
            self.best_in_cells(child, measured.len(), &by_cell)
        };
        candidates.iter().map(estimate).collect()
    }

    /// For each row.
    fn sums(&self, child: usize, parents: &VarSet, effort: &mut Effort) -> Vec<Sums> {
        let (scatter, own) = (self.scatter(), self.coding.columns(child).start);
        let regression = Regression::new(scatter, &self.columns(parents), own);
        let is_measured = |&(code, _): &(usize, f64)| {
            code != own && self.coding.source.codes[code].state.is_none()
        };
        let slopes = regression.slopes().filter(is_measured).collect_vec();
        effort.spend(500.0 + self.sample().count as f64 * (4.0 + 0.5 * slopes.len() as f64));
        let (y, z) = (self.combination(&[(own, 1.0)]), self.combination(&slopes));
        let rows = itertools::izip!(self.sample().iter(), y, z);
        rows.map(|((_, weight), y, z)| Sums::of(weight, y, z)).collect()
    }

    /// Of some measurements' standard values, each with its factor.
    fn combination(&self, terms: &[(usize, f64)]) -> Vec<f64> {
        let mut sums = vec![0.0; self.sample().count];
        for &(code, factor) in terms {
            let (values, standard) = (self.values(code), self.scatter().standardiser(code));
            let add = |(sum, value): (&mut f64, &f64)| *sum += factor * standard(*value);
            match &self.sample().rows {
                None => sums.iter_mut().zip(values).for_each(add),
                Some(rows) => {
                    sums.iter_mut().zip(rows.iter().map(|&row| &values[row as usize])).for_each(add)
                }
            }
        }
        sums
    }

    /// The better of an intercept and a regression for each cell.
    fn best_in_cells(&self, child: usize, slopes: usize, cells: &[Sums]) -> f64 {
        let ln_squares = self.scatter().ln_diagonal(self.coding.columns(child).start);
        let score = |sums: &Sums, rank: usize| {
            Some(Scope { size: sums.size(), ln_squares }.score(sums.left()?, rank, self.price))
        };
        let mut within = Sums::default();
        cells.iter().for_each(|cell| within += cell.centred());
        let rank = cells.len() + slopes;
        let by_cell = score(&within, rank).filter(|_| self.has_rows_for_rank(rank));
        // Each slope that was held would gain a half by chance.
        let held = slopes.saturating_sub(1) as f64 / 2.0;
        let own = |cell: &Sums| {
            let has_rows = Self::has_rows_in_cell(cell.size(), slopes);
            Some(has_rows.then(|| score(&cell.centred(), slopes + 1))?? + held)
        };
        let separate = cells.iter().map(own).sum::<Option<f64>>().map(|sum| sum - held);
        by_cell.into_iter().chain(separate).fold(f64::NEG_INFINITY, f64::max)
    }

    /// About what the family gains without the parent, from the scatter matrix alone. It is infinite
    /// where that cannot tell.
    pub fn prospect_without(&self, child: usize, parents: &VarSet, parent: usize) -> f64 {
        if !self.is_measured(child)
            || !self.is_measured(parent)
            || self.coding.columns(child).is_empty()
        {
            return f64::INFINITY;
        }
        let score = |parents: &VarSet| self.additive(child, parents, &mut Effort::unlimited()).ok();
        // The parent may have a slope in each of a few cells.
        let slopes = if parents.iter().all(|v| self.is_measured(v)) { 0.0 } else { 2.0 };
        let both = score(&parents.without(parent)).zip(score(parents));
        both.map_or(f64::INFINITY, |(without, with)| without - with + slopes * self.price)
    }
}
