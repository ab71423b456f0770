//! The score `mixed`: every form of a family is fitted, and the best counts.

use super::gaussian::{Products, Regressor, SUM_ERROR};
use super::softmax::Softmax;
use super::{Family, Sum, discrete, quartiles};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use std::collections::HashMap;
use std::f64::consts::TAU;

const ROWS_FOR_A_PARAMETER: usize = 3;
const ROWS_FOR_A_PARAMETER_IN_A_CELL: usize = 5;
const MOST_COEFFICIENTS: usize = 64;

/// Where the lines are drawn that rounding could cross.
#[derive(Clone, Copy)]
struct Lines {
    /// A column adds no rank if those before it leave at most this share of its sum of squares.
    dependent: f64,
    /// A regression is not offered if it leaves at most this share of the child's.
    exact: f64,
}

/// The score's own lines, and others to either side. The share that decides a rank depends on the
/// order of the columns, and so has the wider margin.
const LINES: [Lines; 3] = [
    Lines { dependent: 1e-10, exact: 1e-10 },
    Lines { dependent: 1e-12, exact: 0.9e-10 },
    Lines { dependent: 1e-8, exact: 1.1e-10 },
];

/// Where a form is borderline, the rounding spans the scores with and without it.
pub fn local(family: &Family) -> Sum {
    let is_measured = family.table.columns[family.child].is_measured();
    let bests = if is_measured { regressions(family) } else { classifiers(family) };
    let ends =
        bests.iter().flat_map(|best| [-1.0, 1.0].map(|way| best.value + way * best.rounding));
    match ends.minmax().into_option() {
        Some((low, high)) => Sum { value: (low + high) / 2.0, rounding: (high - low) / 2.0 },
        None => Sum::term(f64::NAN),
    }
}

fn best(forms: impl Iterator<Item = Sum>) -> Option<Sum> {
    forms.reduce(|a, b| {
        let value = a.value.max(b.value);
        Sum { value, rounding: (a.value + a.rounding).max(b.value + b.rounding) - value }
    })
}

/// Weights that sum to a whole number may fall short of it by rounding.
fn has_rows(size: f64, needed: usize) -> bool {
    size * (1.0 + 1e-9) >= needed as f64
}

/// Some rows' sums of products, with the intercepts taken out. A measured child comes last.
struct Design {
    intercepts: usize,
    size: f64,
    /// Only the lower triangle is filled.
    sums: DMatrix<f64>,
    /// By column: its sum of squares about one mean.
    squares: DVector<f64>,
    units: Vec<f64>,
}

impl Design {
    fn with_one_intercept(family: &Family, columns: &[Regressor], rows: &[u32]) -> Self {
        let Products { centres, sums } = family.products(columns, rows, 0.0);
        let units = centres.iter().map(|centre| centre.2).collect();
        Self { intercepts: 1, size: family.size(rows), squares: sums.diagonal(), sums, units }
    }

    /// The same slopes for all the cells, and an intercept for each.
    fn pooled(whole: Self, cells: &[Self]) -> Self {
        let width = whole.units.len();
        let mut sums = DMatrix::zeros(width, width);
        for cell in cells {
            let scale = |j: usize| cell.units[j] / whole.units[j];
            sums += cell.sums.map_with_location(|i, j, sum| sum * scale(i) * scale(j));
        }
        Self { intercepts: cells.len(), sums, ..whole }
    }

    /// Eliminates the first columns. Gives their rank with the intercepts, what is left, and how
    /// much that magnified the errors.
    fn eliminate(&self, given: usize, lines: Lines) -> (usize, DMatrix<f64>, f64) {
        let (mut rank, mut left, mut magnification) = (self.intercepts, self.sums.clone(), 1.0);
        for k in 0..given {
            let pivot = left[(k, k)];
            if pivot > lines.dependent * self.squares[k] {
                for j in k + 1..self.units.len() {
                    let (own, mut later) = left.columns_range_pair_mut(k, j);
                    later.rows_range_mut(j..).axpy(-own[j] / pivot, &own.rows_range(j..), 1.0);
                }
                rank += 1;
                magnification += self.squares[k] / pivot;
            }
        }
        (rank, left, magnification)
    }

    /// The penalised log-likelihood, if the regression is offered.
    fn regression(&self, family: &Family, price: f64, lines: Lines) -> Option<Sum> {
        let child = self.units.len() - 1;
        let (rank, left, magnification) = self.eliminate(child, lines);
        let (size, degrees, left) = (self.size, self.size - rank as f64, left[(child, child)]);
        let is_allowed =
            family.parents.is_empty() || has_rows(size, ROWS_FOR_A_PARAMETER * (rank + 1));
        (is_allowed && left > lines.exact * self.squares[child]).then(|| {
            let ln_variance = (left / degrees).ln() + 2.0 * self.units[child].ln();
            let fit = -size / 2.0 * (TAU.ln() + ln_variance) - degrees / 2.0;
            let error = SUM_ERROR * (magnification + self.squares[child] / left) * size / 2.0;
            let Sum { value, rounding } = Sum::term(fit - price * (rank + 1) as f64);
            Sum { value, rounding: rounding + error }
        })
    }
}

impl Family<'_> {
    fn has_measured(&self, parent: usize) -> bool {
        self.table.columns[parent].is_measured()
    }

    /// The design with each parent's indicators, that with an intercept for each cell, and each
    /// cell's own.
    fn designs(&self, cells: &[Vec<u32>]) -> ([Design; 2], Vec<Design>) {
        let columns = |(mut columns, given): (Vec<_>, usize)| {
            columns.truncate(given + usize::from(self.has_measured(self.child)));
            columns
        };
        let slopes = columns(self.design(|parent| self.has_measured(parent)));
        let of_rows = |rows: &Vec<u32>| Design::with_one_intercept(self, &slopes, rows);
        let each = cells.iter().map(of_rows).collect_vec();
        let pooled = || Design::pooled(of_rows(&self.rows), &each);
        // One parent's indicators span its cells, and may be very many.
        let additive = match self.parents.iter().filter(|&p| !self.has_measured(p)).count() {
            ..=1 => pooled(),
            _ => Design::with_one_intercept(self, &columns(self.design(|_| true)), &self.rows),
        };
        ([additive, pooled()], each)
    }
}

/// A measurement's best form, under each of the lines that offer one.
fn regressions(family: &Family) -> Vec<Sum> {
    if family.regressors(family.child).is_empty() {
        return vec![Sum::default()];
    }
    let ((shared, each), price) = (family.designs(&family.configurations().0), family.price());
    let slopes = family.parents.iter().filter(|&parent| family.has_measured(parent)).count();
    let is_full =
        |cell: &Design| has_rows(cell.size, ROWS_FOR_A_PARAMETER_IN_A_CELL * (slopes + 2));
    let best_under = |lines| {
        let fit = |design: &Design| design.regression(family, price, lines);
        let apart = each.iter().map(|cell| is_full(cell).then(|| fit(cell))?).sum::<Option<Sum>>();
        best(shared.iter().filter_map(fit).chain(apart))
    };
    LINES.into_iter().filter_map(best_under).collect()
}

/// A discrete variable's best form, under each of the lines.
fn classifiers(family: &Family) -> Vec<Sum> {
    let (cells, declared) = family.configurations();
    let (designs, _) = family.designs(&cells);
    let (states, price) = (family.table.columns[family.child].arity(), family.price());
    let coefficients = |design: &Design, lines| {
        let count = (states - 1) * design.eliminate(design.units.len(), lines).0;
        let fits =
            count <= MOST_COEFFICIENTS && has_rows(design.size, ROWS_FOR_A_PARAMETER * count);
        fits.then_some(count)
    };
    let mut bests = [with_bins(family, cells.clone(), declared); LINES.len()];
    // With no discrete parent the two designs are one.
    let distinct = if family.parents.iter().all(|p| family.has_measured(p)) { 1 } else { 2 };
    for (design, by_cell) in designs.iter().zip([false, true]).take(distinct) {
        let mut fit = None;
        for (so_far, lines) in bests.iter_mut().zip(LINES) {
            let Some(count) = coefficients(design, lines) else { continue };
            let fit = *fit.get_or_insert_with(|| softmax(family, &cells, by_cell).maximum());
            let form = [fit, Sum::term(-price * count as f64)].into_iter().sum();
            *so_far = best([*so_far, form].into_iter()).unwrap_or(form);
        }
    }
    bests.into()
}

/// BDeu, with the cells split by the measured parents' bins. Those are cut on the whole table.
fn with_bins(family: &Family, mut cells: Vec<Vec<u32>>, mut declared: f64) -> Sum {
    let table = family.table;
    for values in family.parents.iter().filter_map(|parent| table.columns[parent].values.as_ref()) {
        let edges = quartiles::cuts((0..).zip(values).map(|(row, &x)| (x, family.weight(row))));
        let bin = |row: u32| edges.iter().filter(|&&edge| edge < values[row as usize]).count();
        let split = |rows: &Vec<u32>| {
            let mut parts = vec![Vec::new(); edges.len() + 1];
            rows.iter().for_each(|&row| parts[bin(row)].push(row));
            parts.into_iter().filter(|part| !part.is_empty())
        };
        cells = cells.iter().flat_map(split).collect();
        declared *= (edges.len() + 1) as f64;
    }
    discrete::over(family, &cells, declared, true)
}

fn softmax(family: &Family, cells: &[Vec<u32>], by_cell: bool) -> Softmax {
    let (mut measured, given) = family.design(|parent| family.has_measured(parent));
    measured.truncate(given);
    let Products { centres, sums } = family.products(&measured, &family.rows, 0.0);
    let spreads = sums.diagonal().map(|squares| (squares / family.size(&family.rows)).sqrt());
    let discrete = family.parents.iter().filter(|&parent| !by_cell && !family.has_measured(parent));
    let discrete = discrete.map(|parent| &family.table.columns[parent]).collect_vec();
    let child = &family.table.columns[family.child];

    let (mut outcomes, mut inputs, mut width) = (Vec::new(), Vec::new(), given);
    // Each intercept and indicator gets a number when it is first seen.
    let mut numbers = HashMap::new();
    for (place, cell) in cells.iter().enumerate() {
        let states = discrete.iter().map(|column| usize::from(column.cells[cell[0] as usize]));
        let keys = [if by_cell { place } else { 0 }].into_iter().chain(states).enumerate();
        let number = |key| {
            let next = given + numbers.len();
            (*numbers.entry(key).or_insert(next), 1.0)
        };
        let ones = keys.map(number).collect_vec();
        width = given + numbers.len();
        for alike in family.split(cell, family.child) {
            // With no measurement, the rows of a cell and a state are all the same.
            for rows in alike.chunks(if given == 0 { alike.len() } else { 1 }) {
                let scaled = |j: usize| {
                    let (origin, mean, unit) = centres[j];
                    (j, (measured[j].at(rows[0]) - origin - mean) / unit / spreads[j])
                };
                inputs.extend((0..given).map(scaled).chain(ones.iter().copied()));
                outcomes.push((usize::from(child.cells[rows[0] as usize]), family.size(rows)));
            }
        }
    }
    Softmax { states: child.arity(), width, outcomes, inputs }
}
