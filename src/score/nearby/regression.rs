//! Gaussian scores near one family. With L the Cholesky factor of the family's correlations, child
//! last, the rows of L⁻¹·R give what the parents, and then the child too, leave of every other
//! column. One more pivot of the factor is all that an added parent changes.

use super::query::{Additions, Query};
use super::sweep::{Left, row, sweep};
use crate::score::gaussian::{Gaussian, Line, Walk, Worst};
use smallvec::{SmallVec, smallvec};
use std::sync::OnceLock;

/// Past this inflation of a variance, it is for the scorer to say whether columns are collinear.
const MOST_INFLATION: f64 = 1e8;
/// Wider sets are left to the scorer.
const WIDEST: usize = 256;

type Numbers = SmallVec<[f64; 128]>;

/// What is worked out once for a sample.
pub struct Lines {
    /// The score's formula for each width of set.
    by_width: Vec<OnceLock<Line>>,
    /// Whether every variable has exactly one column.
    one_each: OnceLock<bool>,
}

impl Lines {
    pub fn new() -> Self {
        Self { by_width: vec![OnceLock::new(); WIDEST + 1], one_each: OnceLock::new() }
    }
}

pub struct Regression<'a> {
    gaussian: &'a Gaussian<'a>,
    lines: &'a Lines,
    matrix: &'a [f64],
    variables: usize,
    /// The parents' columns, and then the child's.
    columns: SmallVec<[usize; 16]>,
    given: usize,
    /// Whether each member of the family has one column.
    is_plain: bool,
    /// L⁻¹, row by row.
    inverse: Numbers,
    /// ln det W of the parents, and of the family.
    ln_dets: (f64, f64),
    /// The largest among the family's columns.
    inflation: f64,
}

impl<'a> Regression<'a> {
    /// `None` if the matrix is not stored, or the family is close to what cannot be fitted.
    pub fn new(
        gaussian: &'a Gaussian<'a>,
        lines: &'a Lines,
        variables: usize,
        child: usize,
        parents: &[usize],
    ) -> Option<Self> {
        let (coding, scatter) = (&gaussian.coding, gaussian.scatter());
        let (matrix, width) = (scatter.matrix()?, scatter.width());
        let members = || parents.iter().copied().chain([child]);
        let columns: SmallVec<_> = members().flat_map(|v| coding.columns(v)).collect();
        let given = columns.len() - coding.columns(child).len();
        if given == columns.len() || !has_room(gaussian, columns.len()) {
            return None;
        }
        let mut inverse: Numbers = smallvec![0.0; row(columns.len()).start];
        let mut inflations: SmallVec<[f64; 16]> = smallvec![0.0; columns.len()];
        let mut ln_dets = (0.0, 0.0);
        for (j, &column) in columns.iter().enumerate() {
            let (earlier, new) = inverse.split_at_mut(row(j).start);
            let correlations: SmallVec<[f64; 16]> =
                columns[..j].iter().map(|&other| matrix[column * width + other]).collect();
            let mut pivot = 1.0f64;
            for earlier in (0..j).map(|i| &earlier[row(i)]) {
                let entry: f64 = earlier.iter().zip(&correlations).map(|(a, b)| a * b).sum();
                pivot -= entry * entry;
                new.iter_mut().zip(earlier).for_each(|(new, old)| *new -= entry * old);
            }
            new[j] = 1.0;
            let scale = pivot.sqrt().recip();
            for (new, inflation) in new[..=j].iter_mut().zip(&mut inflations) {
                *new *= scale;
                *inflation += *new * *new;
            }
            ln_dets.1 += scatter.ln_diagonal(column) + pivot.ln();
            if j < given {
                ln_dets.0 = ln_dets.1;
            }
        }
        let is_plain = members().all(|v| coding.columns(v).len() == 1);
        let inflation = inflations.iter().copied().fold(1.0, f64::max);
        (inflation < MOST_INFLATION && ln_dets.1.is_finite()).then_some(Self {
            gaussian,
            lines,
            matrix,
            variables,
            columns,
            given,
            is_plain,
            inverse,
            ln_dets,
            inflation,
        })
    }

    pub fn score(&self) -> f64 {
        self.changed(0, 0.0, 0.0)
    }

    /// The score with `more` columns, and these changes in ln det of the parents and of the family.
    fn changed(&self, more: isize, parents: f64, family: f64) -> f64 {
        self.line(self.columns.len().wrapping_add_signed(more)).at(self.ln_dets.1 + family)
            - self.line(self.given.wrapping_add_signed(more)).at(self.ln_dets.0 + parents)
    }

    fn line(&self, width: usize) -> Line {
        let (formula, scatter) = (self.gaussian.formula, self.gaussian.scatter());
        *self.lines.by_width[width].get_or_init(|| formula.line(scatter.sample.size, width))
    }

    /// Removing a column multiplies a determinant by its diagonal entry of the inverse.
    pub fn removals(&self) -> Option<Vec<f64>> {
        let gain = |j: usize| {
            let square = |i: usize| self.inverse[row(i).start + j].powi(2);
            let among_parents: f64 = (j..self.given).map(square).sum();
            let own = self.gaussian.scatter().ln_diagonal(self.columns[j]);
            let among_all = among_parents + square(self.given);
            self.changed(-1, among_parents.ln() - own, among_all.ln() - own) - self.score()
        };
        self.is_plain.then(|| (0..self.given).map(gain).collect())
    }

    /// Variables that it cannot score go to `left_over`.
    pub fn additions(&self, query: Query, left_over: &mut Vec<usize>) -> Additions {
        let (coding, scatter) = (&self.gaussian.coding, self.gaussian.scatter());
        let (score, width) = (self.score(), scatter.width());
        let mut found = Additions { score, gains: Vec::new() };
        if !has_room(self.gaussian, self.columns.len() + 1) {
            left_over.extend(0..self.variables);
            return found;
        }
        let rows: SmallVec<[&[f64]; 16]> =
            self.columns.iter().map(|&column| &self.matrix[column * width..][..width]).collect();
        // Under one slope, a gain depends only on the share of a column that the child leaves.
        let slope = self.line(self.given + 1).slope;
        let enough = match slope == self.line(self.columns.len() + 1).slope {
            true => ((self.changed(1, 0.0, 0.0) - score - query.floor) / slope).exp(),
            false => f64::INFINITY,
        };
        let one_each = *self
            .lines
            .one_each
            .get_or_init(|| (0..self.variables).all(|v| coding.columns(v).len() == 1));
        let mut promising = Vec::with_capacity(32);
        sweep(
            &rows,
            &self.inverse,
            self.given,
            if one_each { enough } else { f64::INFINITY },
            &mut promising,
        );
        let mut offer = |variable: usize, Left { column, by_parents, by_family }: Left| {
            // The new column may inflate a member by as much as it is inflated itself.
            if by_family * MOST_INFLATION < self.inflation {
                left_over.extend(query.admits(variable).then_some(variable));
            } else if by_family <= enough * by_parents && query.admits(variable) {
                let own = scatter.ln_diagonal(column);
                let gain = self.changed(1, own + by_parents.ln(), own + by_family.ln()) - score;
                found.gains.extend((gain > query.floor).then_some((variable, gain)));
            }
        };
        if one_each {
            promising.into_iter().for_each(|left| offer(left.column, left));
            return found;
        }
        let mut wide = Vec::new();
        for variable in 0..self.variables {
            match coding.columns(variable) {
                columns if columns.len() == 1 => offer(variable, promising[columns.start]),
                _ => wide.extend(query.admits(variable).then_some(variable)),
            }
        }
        // A parent of several columns takes as many pivots.
        let (worst, mut parents) =
            (Worst::default(), Walk::new(coding, scatter, self.gaussian.formula));
        let has_parents = query.parents.iter().all(|&parent| parents.push(parent));
        let mut family = parents.clone();
        if has_parents && family.push(query.child) {
            let mut gain = |v| family.value_with(v, &worst) - parents.value_with(v, &worst) - score;
            let gains = wide.into_iter().map(|variable| (variable, gain(variable)));
            found.gains.extend(gains.filter(|&(_, gain)| gain.is_finite() && gain > query.floor));
        }
        found
    }
}

fn has_room(gaussian: &Gaussian, width: usize) -> bool {
    width <= WIDEST && gaussian.scatter().has_rows_for(width)
}
