//! A measured child's regressions, and the rank of any design.

use super::basis::{Forms, Predictor, suffice};
use super::grouped::{Centred, Grouped, Part};
use super::remainder::{NOTHING_LEFT, Remainder, Scope};
use crate::graph::VarSet;
use crate::stats::coding::Flaw;
use crate::stats::effort::Effort;
use itertools::Itertools;

/// With fewer rows than this for each parameter, a form would win on noise.
pub(super) const ROWS_PER_PARAMETER: usize = 3;
/// The same in each cell that has a regression of its own.
const ROWS_PER_PARAMETER_OF_CELL: usize = 5;

impl Forms<'_> {
    /// Whether the rows are enough for one regression of this rank.
    pub fn has_rows_for_rank(&self, rank: usize) -> bool {
        suffice(self.sample().size, ROWS_PER_PARAMETER * (rank + 1))
    }

    /// Whether a cell of this size may have its own regression on so many measured parents.
    pub fn has_rows_in_cell(size: f64, measured: usize) -> bool {
        suffice(size, ROWS_PER_PARAMETER_OF_CELL * (measured + 2))
    }

    /// Of the additive design, from the scatter matrix. The first column is the child.
    pub fn remainder(&self, columns: &[usize], effort: &mut Effort) -> Remainder {
        let (scatter, codes) = (self.scatter(), &self.coding.source.codes);
        effort.spend(100.0 + 2.0 * columns.len().pow(2) as f64);
        let scope = Scope { size: self.sample().size, ln_squares: scatter.ln_diagonal(columns[0]) };
        let entry = |a, b| if a == b { 1.0 } else { scatter.correlation(columns[a], columns[b]) };
        Remainder::new(scope, 1, columns.iter().map(|&code| codes[code].state.is_some()), entry)
    }

    /// A child's column and then the parents', in the order that has the first of them taken first.
    fn lined_up(&self, child: usize, parents: &VarSet) -> Vec<usize> {
        std::iter::once(child).chain(self.columns(parents).into_iter().rev()).collect()
    }

    /// The score of the additive regression of a child that varies.
    pub fn additive(
        &self,
        child: usize,
        parents: &VarSet,
        effort: &mut Effort,
    ) -> Result<f64, Flaw> {
        let widest = parents.iter().map(|parent| self.coding.columns(parent).len()).max();
        if widest.is_some_and(|widest| !self.has_rows_for_rank(widest + 1)) {
            return Err(Flaw::TooFewRows);
        }
        let columns = self.lined_up(self.coding.columns(child).start, parents);
        let remainder = self.remainder(&columns, effort);
        let standing = taken(&remainder, effort).standing();
        if !parents.is_empty() && !self.has_rows_for_rank(standing.rank) {
            return Err(Flaw::TooFewRows);
        }
        let (left, rank) = match standing.left(&remainder.scope) {
            Some(left) => (left, standing.rank),
            None => self.solve_on_all_rows(&columns, effort),
        };
        let has_rows = parents.is_empty() || self.has_rows_for_rank(rank);
        self.offer(&remainder.scope, left, rank, has_rows, || parents.with(child))
    }

    fn solve_on_all_rows(&self, columns: &[usize], effort: &mut Effort) -> (f64, usize) {
        let whole = self.split(&VarSet::new(), effort);
        let solved =
            Grouped::new(self, &whole, effort).centred(columns, effort).solve(Part::All, effort);
        (solved.left, solved.rank)
    }

    /// The columns of a child that varies and of its measured parents, within the cells.
    pub fn within<'a>(
        &self,
        grouped: &'a Grouped,
        child: usize,
        measured: &VarSet,
        effort: &mut Effort,
    ) -> Centred<'a> {
        grouped.centred(&self.lined_up(self.coding.columns(child).start, measured), effort)
    }

    /// The summed scores of the regressions of those columns, one for each part. A cell's rows are
    /// taken to be enough.
    pub fn regressions(
        &self,
        centred: &Centred,
        parts: impl Iterator<Item = Part>,
        family: &VarSet,
        effort: &mut Effort,
    ) -> Result<f64, Flaw> {
        let score = |part| {
            let remainder = centred.remainder(part, effort);
            let standing = taken(&remainder, effort).standing();
            let (left, rank) = standing.left(&remainder.scope).map_or_else(
                || {
                    let solved = centred.solve(part, effort);
                    (solved.left, solved.rank)
                },
                |left| (left, standing.rank),
            );
            self.offer(&remainder.scope, left, rank, self.has_rows_for_rank(rank), || {
                family.clone()
            })
        };
        parts.map(score).sum()
    }

    fn offer(
        &self,
        scope: &Scope,
        left: f64,
        rank: usize,
        has_rows: bool,
        family: impl Fn() -> VarSet,
    ) -> Result<f64, Flaw> {
        match (has_rows, left > NOTHING_LEFT) {
            (false, _) => Err(Flaw::TooFewRows),
            (true, false) => Err(Flaw::Unbounded(family())),
            (true, true) => Ok(scope.score(left, rank, self.price)),
        }
    }

    /// The rank of the parents' additive design.
    pub fn additive_rank(&self, parents: &VarSet, effort: &mut Effort) -> usize {
        // Any column will do for a child.
        let Some(&any) = self.columns(parents).first() else { return 1 };
        let columns = self.lined_up(any, parents);
        let standing = taken(&self.remainder(&columns, effort), effort).standing();
        if standing.is_doubtful {
            self.solve_on_all_rows(&columns, effort).1
        } else {
            standing.rank
        }
    }

    /// The rank of an intercept for each cell with these measurements, and whether it is beyond doubt.
    pub fn rank_within(
        &self,
        grouped: &Grouped,
        measured: &VarSet,
        effort: &mut Effort,
    ) -> (usize, bool) {
        let Some(&any) = self.columns(measured).first() else { return (grouped.sizes.len(), true) };
        let centred = grouped.centred(&self.lined_up(any, measured), effort);
        let standing = taken(&centred.remainder(Part::All, effort), effort).standing();
        match standing.is_doubtful {
            true => (centred.solve(Part::All, effort).rank, false),
            false => (standing.rank, true),
        }
    }

    /// The fitted regression with an intercept for each cell, which must be offered, and its residual
    /// standard deviation.
    pub fn regression_by_cell(&self, child: usize, parents: &VarSet) -> (Predictor, f64) {
        let (effort, (discrete, measured)) = (&mut Effort::unlimited(), self.by_kind(parents));
        let (scatter, own) = (self.scatter(), self.coding.columns(child).start);
        let split = self.split(&discrete, effort);
        let grouped = Grouped::new(self, &split, effort);
        let solved = self.within(&grouped, child, &measured, effort).solve(Part::All, effort);
        let (mut adds, length) = (grouped.means(own), scatter.length(own));
        let mut predictor = Predictor { intercept: scatter.mean(own), ..Predictor::default() };
        let mut slopes = solved.slopes.iter().rev();
        for parent in measured.iter() {
            let mut in_own_units = 0.0;
            for (code, slope) in self.coding.columns(parent).zip(&mut slopes) {
                adds.iter_mut()
                    .zip(grouped.means(code))
                    .for_each(|(add, mean)| *add -= slope * mean);
                in_own_units = slope * length / scatter.length(code);
                predictor.intercept -= in_own_units * scatter.mean(code);
            }
            predictor.slopes.push(in_own_units);
        }
        let firsts = grouped.cells.iter().map(|cell| grouped.rows[cell.start] as usize);
        predictor.cells = firsts.zip(adds).map(|(row, add)| (row, add * length)).collect_vec();
        (predictor, length * (solved.left / (self.sample().size - solved.rank as f64)).sqrt())
    }
}

/// With every column but the child's taken.
fn taken(remainder: &Remainder, effort: &mut Effort) -> Remainder {
    let width = remainder.width();
    effort.spend(60.0 + (width * width) as f64 * (2.0 + width as f64 / 16.0));
    remainder.taking(1..width)
}
