//! The scores of measurements, from one family's own sums of products, by Gaussian elimination.

use super::{Family, Sum};
use crate::data::State;
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use statrs::function::gamma::ln_gamma;
use std::f64::consts::{PI, TAU};

/// The relative error allowed in a sum of products, before elimination magnifies it.
pub const SUM_ERROR: f64 = 2e-13;
/// A column whose variance is this many times what the others leave of it is a function of them.
const COLLINEAR: f64 = 1e10;
const ROWS_AT_ONCE: usize = 1024;
/// BGe's t, for α_μ = 1 and α_w = n + 2.
const PRIOR_SCATTER: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum Regressor<'a> {
    Measured(&'a [f64]),
    Indicator(&'a [State], State),
}

impl Regressor<'_> {
    #[inline]
    pub fn at(self, row: u32) -> f64 {
        match self {
            Self::Measured(values) => values[row as usize],
            Self::Indicator(cells, state) => f64::from(u8::from(cells[row as usize] == state)),
        }
    }
}

impl<'a> Family<'a> {
    /// A measurement, unless it never varies; or the indicators of the states seen, but the first.
    pub fn regressors(&self, variable: usize) -> Vec<Regressor<'a>> {
        let column = &self.table.columns[variable];
        if let Some(values) = &column.values {
            let varies = !self.rows.iter().map(|&row| values[row as usize]).all_equal();
            return Vec::from_iter(varies.then_some(Regressor::Measured(values)));
        }
        let states =
            self.split(&self.rows, variable).into_iter().map(|rows| column.cells[rows[0] as usize]);
        states.skip(1).map(|state| Regressor::Indicator(&column.cells, state)).collect()
    }

    /// The chosen parents' columns and then the child's, and how many the parents have.
    pub fn design(&self, takes: impl Fn(usize) -> bool) -> (Vec<Regressor<'a>>, usize) {
        let parents = self.parents.iter().filter(|&parent| takes(parent));
        let mut columns = parents.flat_map(|parent| self.regressors(parent)).collect_vec();
        let given = columns.len();
        columns.extend(self.regressors(self.child));
        (columns, given)
    }

    /// The centred sums of products over some rows, with `ridge` added to the squares.
    pub fn products(&self, columns: &[Regressor], rows: &[u32], ridge: f64) -> Products {
        let (width, size) = (columns.len(), self.size(rows));
        // Measured from the first row, a mean keeps its digits under any offset.
        let centre = |column: &Regressor| {
            let origin = column.at(rows[0]);
            let moved = rows.iter().map(|&row| (column.at(row) - origin, self.weight(row)));
            let (sum, span) =
                moved.fold((0.0, 0.0f64), |(sum, span), (x, w)| (sum + w * x, span.max(x.abs())));
            (origin, sum / size, span.max(ridge.sqrt()).max(f64::MIN_POSITIVE))
        };
        let centres = columns.iter().map(centre).collect_vec();
        let mut sums = DMatrix::zeros(width, width);
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let roots = rows.iter().map(|&row| self.weight(row).sqrt()).collect_vec();
            let centred = DMatrix::from_fn(rows.len(), width, |at, j| {
                let (origin, mean, span) = centres[j];
                roots[at] * (columns[j].at(rows[at]) - origin - mean) / span
            });
            for (i, j) in (0..width).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                sums[(i, j)] += centred.column(i).dot(&centred.column(j));
            }
        }
        (0..width).for_each(|i| sums[(i, i)] += ridge / centres[i].2 / centres[i].2);
        Products { centres, sums }
    }
}

pub struct Products {
    /// By column: an origin, the mean from there, and the unit.
    pub centres: Vec<(f64, f64, f64)>,
    /// Only the lower triangle is filled.
    pub sums: DMatrix<f64>,
}

impl Products {
    /// For each column, ln of what those before it leave of its sum of squares.
    fn ln_residuals(&self) -> Vec<Sum> {
        let (width, mut left, mut magnification) = (self.centres.len(), self.sums.clone(), 1.0);
        let eliminate = |k: usize| {
            let pivot = left[(k, k)];
            for j in k + 1..width {
                let (own, mut later) = left.columns_range_pair_mut(k, j);
                later.rows_range_mut(j..).axpy(-own[j] / pivot, &own.rows_range(j..), 1.0);
            }
            magnification += self.sums[(k, k)] / pivot;
            let value = pivot.ln() + 2.0 * self.centres[k].2.ln();
            Sum { value, rounding: SUM_ERROR * magnification }
        };
        (0..width).map(eliminate).collect()
    }

    /// `None` if a column is constant, or a linear function of the others.
    fn inverse(&self) -> Option<DMatrix<f64>> {
        let inverse = self.sums.clone().cholesky()?.inverse();
        let inflations = inverse.diagonal().component_mul(&self.sums.diagonal());
        inflations.iter().all(|&inflation| inflation < COLLINEAR).then_some(inverse)
    }
}

impl Sum {
    fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, rounding: self.rounding * factor.abs() }
    }
}

/// One regression for each configuration of the discrete parents, with the unbiased variance.
pub fn regressions(family: &Family) -> Sum {
    let (columns, given) = family.design(|parent| family.table.columns[parent].is_measured());
    if columns.len() == given {
        return Sum::default();
    }
    let (configurations, q) = family.configurations();
    let regression = |rows: &Vec<u32>| {
        let (size, products) = (family.size(rows), family.products(&columns, rows, 0.0));
        let is_short =
            || size.min(rows.len() as f64) <= columns.len() as f64 || products.inverse().is_none();
        if configurations.len() > 1 && is_short() {
            return Err(rows.clone());
        }
        let (degrees, residual) = (size - given as f64 - 1.0, products.ln_residuals()[given]);
        let rest = -size / 2.0 * (TAU / degrees).ln() - degrees / 2.0;
        Ok([residual.times(-size / 2.0), Sum::term(rest)])
    };
    let (own, short): (Vec<_>, Vec<_>) = configurations.iter().map(regression).partition_result();
    let short = (!short.is_empty()).then(|| pooled(family, &columns, &short.concat()));
    let penalty = Sum::term(-family.price() * q * (given + 2) as f64);
    own.into_iter().flatten().chain(short).chain([penalty]).sum()
}

/// The log-likelihood of the rows that have no regression of their own, under that of all the rows.
fn pooled(family: &Family, columns: &[Regressor], short: &[u32]) -> Sum {
    let (products, child) = (family.products(columns, &family.rows, 0.0), columns.len() - 1);
    let Some(inverse) = products.inverse() else { return Sum::term(f64::NAN) };
    let degrees = family.size(&family.rows) - columns.len() as f64;
    let residual = products.ln_residuals()[child];
    let terms = |&row: &u32| {
        let centred = DVector::from_fn(columns.len(), |j, _| {
            let (origin, mean, span) = products.centres[j];
            (columns[j].at(row) - origin - mean) / span
        });
        let share = inverse.column(child).dot(&centred).powi(2) / inverse[(child, child)];
        let squares = Sum { value: degrees * share, rounding: degrees * share * residual.rounding };
        let terms = [residual, Sum::term((TAU / degrees).ln()), squares];
        terms.map(|term| term.times(-family.weight(row) / 2.0))
    };
    short.iter().flat_map(terms).sum()
}

pub fn degenerate(family: &Family) -> Sum {
    let (columns, given) = family.design(|_| true);
    let (size, price) = (family.size(&family.rows), family.price());
    let residuals =
        family.products(&columns, &family.rows, 0.0).ln_residuals().into_iter().enumerate();
    let column = |(before, residual): (usize, Sum)| {
        let rest = -size / 2.0 * (1.0 + (TAU / size).ln()) - price * (before + 2) as f64;
        [residual.times(-size / 2.0), Sum::term(rest)]
    };
    residuals.skip(given).flat_map(column).sum()
}

pub fn bge(family: &Family) -> Sum {
    let (columns, given) = family.design(|_| true);
    let size = family.size(&family.rows);
    let residuals = family.products(&columns, &family.rows, PRIOR_SCATTER).ln_residuals();
    let marginal = |width: usize| -> Sum {
        let (l, a) = (width as f64, width as f64 + 2.0);
        let prior = l / 2.0 * (a * PRIOR_SCATTER.ln() - (size + 1.0).ln() - size * PI.ln());
        let gammas = (3..width + 3)
            .flat_map(|j| [ln_gamma((size + j as f64) / 2.0), -ln_gamma(j as f64 / 2.0)]);
        let determinant =
            residuals[..width].iter().map(|residual| residual.times(-(size + a) / 2.0));
        gammas.chain([prior]).map(Sum::term).chain(determinant).sum()
    };
    [marginal(columns.len()), marginal(given).times(-1.0)].into_iter().sum()
}
