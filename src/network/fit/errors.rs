//! Standard errors of the fitted equations, given the graph and each variable's form.
//!
//! With A the information and U the score of one unit, the covariance is A⁻¹ for independent rows
//! and counts, as in R's `lm` and `glm`. For survey weights and subjects it is the sandwich
//! A⁻¹·ΣUUᵀ·A⁻¹, whose unit is the row or the subject. Only rows in which the whole family is filled
//! count, so that cells which EM drew are no evidence.

#[cfg(test)]
mod tests;

use crate::data::{Table, WeightKind};
use crate::network::infer::RowReader;
use crate::network::node::log_sum;
use crate::network::{Equation, Errors, Local, Network, Node};
use crate::stats::{Form, Intercepts, Sample};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// Inverting the information takes the cube of this.
const MOST_COEFFICIENTS: usize = 1000;
/// Rows that stay in the cache together.
const BATCH: usize = 512;
/// A column with no more of its information left by those before it is a function of them.
const ALIASED: f64 = 1e-10;

#[derive(Clone, Copy)]
struct Row {
    number: usize,
    weight: f64,
    case: usize,
}

/// Cases that were fitted together: each has its intercept, and they share their slopes. The
/// coefficients are listed for each state but a softmax's first: the intercepts, then the slopes.
struct Model<'a> {
    table: &'a Table,
    reader: &'a RowReader<'a>,
    child: usize,
    node: &'a Node,
    /// A subject's are together.
    rows: &'a [Row],
    /// In order.
    cases: Vec<usize>,
    /// The terms' values in one row. They are measured from there, which keeps their digits.
    origin: Vec<f64>,
}

/// Σ U·Uᵀ, as the units pass.
struct Squares {
    sum: DMatrix<f64>,
    score: DVector<f64>,
    unit: Option<usize>,
    units: usize,
}

impl Network {
    /// With the standard errors that `table`, to which it was fitted, gives its equations.
    pub(crate) fn with_errors(mut self, table: &Table) -> Self {
        let reader = &RowReader::new(&self, table, table.design.fills_gaps);
        let of_child = |child| self.errors_of(child, table, reader);
        let all: Vec<_> = (0..self.nodes.len()).into_par_iter().map(of_child).collect();
        for (node, found) in self.nodes.iter_mut().zip(all) {
            for (case, free, errors) in found {
                let equation = match &mut node.local {
                    Local::Regressions(found) => &mut found.equations[case],
                    Local::Softmax(found) => &mut found.equations[case][free + 1],
                    Local::Table(_) => continue,
                };
                equation.errors = Some(errors.into());
            }
        }
        self
    }

    fn errors_of(
        &self,
        child: usize,
        table: &Table,
        reader: &RowReader,
    ) -> Vec<(usize, usize, Errors)> {
        let node = &self.nodes[child];
        if node.is_derived || matches!(node.local, Local::Table(_)) {
            return Vec::new();
        }
        let mut cells = vec![0.0; self.nodes.len()];
        let members = node.parents.iter().copied().chain([child]).collect_vec();
        let row = |(number, weight)| {
            if table.design.fills_gaps && members.iter().any(|&v| reader.cell(v, number).is_nan()) {
                return None;
            }
            node.given().iter().for_each(|&parent| cells[parent] = reader.cell(parent, number));
            Some(Row { number, weight, case: self.case(child, &cells) })
        };
        let mut rows = Sample::informing(table, child).iter().filter_map(row).collect_vec();
        if let Some(subjects) = clusters(table) {
            rows.sort_by_key(|row| subjects[row.number]);
        }
        let is_separate = node.is_measured()
            && !node.given().is_empty()
            && node.form != Some(Form::Regression(Intercepts::ByCell));
        if is_separate {
            rows.sort_by_key(|row| row.case);
        }
        let errors = |rows: &[Row]| {
            let cases = rows.iter().map(|row| row.case).dedup().unique().sorted().collect();
            let first = rows[0].number;
            let origin = node.terms().iter().map(|term| match term.state {
                Some(_) => 0.0,
                None => reader.cell(term.variable, first),
            });
            Model { table, reader, child, node, rows, cases, origin: origin.collect() }
                .errors(is_separate)
        };
        rows.chunk_by(|a, b| !is_separate || a.case == b.case).filter_map(errors).concat()
    }
}

impl Model<'_> {
    /// The equations that one case has to estimate.
    fn free(&self) -> usize {
        if self.node.is_measured() { 1 } else { self.node.states.len() - 1 }
    }

    fn width(&self) -> usize {
        self.cases.len() + self.origin.len()
    }

    /// For each case and free equation. A case that `is_separate` and cannot be fitted has taken
    /// the regression of all rows, and gets none.
    fn errors(&self, is_separate: bool) -> Option<Vec<(usize, usize, Errors)>> {
        let (design, width, cases) = (&self.table.design, self.width(), self.cases.len());
        let varies = !self.rows.iter().map(|r| self.reader.cell(self.child, r.number)).all_equal();
        (varies && self.free() * width <= MOST_COEFFICIENTS).then_some(())?;
        let is_survey = design.weights.as_ref().is_some_and(|w| w.kind == WeightKind::Survey);
        let (information, squares) = self.sums(is_survey || design.subjects.is_some());
        let (inverse, is_known) = invert(information.clone());
        // A regression gives an aliased term no slope, but a softmax's ridge shares it out.
        let spoils = |at: usize| {
            !is_known[at]
                && (is_separate || !self.node.is_measured() && information[(at, at)] > 0.0)
        };
        (!(0..is_known.len()).any(spoils)).then_some(())?;

        let rank = is_known.iter().filter(|&&is_known| is_known).count() as f64;
        let size: f64 = self.rows.iter().map(|row| row.weight).sum();
        let effect = design.effect.unwrap_or(1.0);
        let (covariance, degrees) = match (squares, &self.node.local) {
            (Some(Squares { sum, units, .. }), _) => {
                let count = if is_survey { self.rows.len() as f64 } else { size * effect };
                let units = units as f64;
                (count > rank && units > 1.0).then_some(())?;
                let small_sample = units / (units - 1.0) * (count - 1.0) / (count - rank);
                let sandwich = &inverse * sum * &inverse * small_sample;
                match design.subjects {
                    Some(_) => (sandwich, Some(units - 1.0)),
                    None => (sandwich * effect, self.node.is_measured().then_some(count - rank)),
                }
            }
            (None, Local::Regressions(found)) => {
                (size > rank).then_some(())?;
                (inverse * found.spreads[self.cases[0]].powi(2), Some(size - rank))
            }
            (None, Local::Softmax(_) | Local::Table(_)) => (inverse, None),
        };
        let of_equation = |((place, &case), free): ((usize, &usize), usize)| {
            let (start, slopes) = (free * width + place, free * width + cases..(free + 1) * width);
            let back = slopes.clone().zip(self.origin.iter().map(|value| -value));
            let parts = back.chain([(start, 1.0)]).collect_vec();
            let pairs = parts.iter().cartesian_product(&parts);
            let intercept = pairs.map(|(&(i, a), &(j, b))| a * b * covariance[(i, j)]).sum();
            let error = |(at, variance): (usize, f64)| {
                Some(variance.max(0.0).sqrt()).filter(|_| is_known[at] && variance.is_finite())
            };
            let all =
                [(start, intercept)].into_iter().chain(slopes.map(|i| (i, covariance[(i, i)])));
            (case, free, Errors { values: all.map(error).collect(), degrees })
        };
        let equations = self.cases.iter().enumerate().cartesian_product(0..self.free());
        Some(equations.map(of_equation).collect())
    }

    /// The information, but for a regression's variance, and the scores' squares if they are wanted.
    fn sums(&self, wants_squares: bool) -> (DMatrix<f64>, Option<Squares>) {
        let (terms, width, cases) = (self.node.terms(), self.width(), self.cases.len());
        let (count, is_measured) = (self.free() * width, self.node.is_measured());
        let mut information = DMatrix::zeros(count, count);
        let mut squares = wants_squares.then(|| Squares::new(count));
        for rows in self.rows.chunks(BATCH) {
            let values = DMatrix::from_fn(rows.len(), terms.len(), |row, term| {
                let cell = self.reader.cell(terms[term].variable, rows[row].number);
                terms[term].value(cell) - self.origin[term]
            });
            let place = |row: &Row| self.cases.partition_point(|&case| case < row.case);
            let places = rows.iter().map(place).collect_vec();
            let means = (wants_squares || !is_measured).then(|| self.means(rows, &values));
            for (s, t) in (0..self.free()).flat_map(|s| (0..=s).map(move |t| (s, t))) {
                let weights = DVector::from_fn(rows.len(), |row, _| match &means {
                    Some(p) if !is_measured => {
                        rows[row].weight * p[(row, s)] * (f64::from(s == t) - p[(row, t)])
                    }
                    _ => rows[row].weight,
                });
                let mut weighted = values.clone();
                weighted.column_iter_mut().for_each(|mut term| term.component_mul_assign(&weights));
                let mut block = information.view_mut((s * width, t * width), (width, width));
                let mut slopes = block.view_mut((cases, cases), (terms.len(), terms.len()));
                slopes += values.tr_mul(&weighted);
                for (row, &place) in places.iter().enumerate() {
                    block[(place, place)] += weights[row];
                    for term in 0..terms.len() {
                        block[(place, cases + term)] += weighted[(row, term)];
                        block[(cases + term, place)] += weighted[(row, term)];
                    }
                }
            }
            let (Some(squares), Some(means)) = (&mut squares, &means) else { continue };
            for (row, &Row { number, weight, .. }) in rows.iter().enumerate() {
                let subjects = clusters(self.table);
                squares.enter(Some(subjects.map_or(number, |of_row| of_row[number] as usize)));
                let cell = self.reader.cell(self.child, number);
                for free in 0..self.free() {
                    let seen =
                        if is_measured { cell } else { f64::from(cell as usize == free + 1) };
                    let residual = weight * (seen - means[(row, free)]);
                    squares.score[free * width + places[row]] += residual;
                    for term in 0..terms.len() {
                        squares.score[free * width + cases + term] +=
                            residual * values[(row, term)];
                    }
                }
            }
        }
        squares.iter_mut().for_each(|squares| squares.enter(None));
        information.fill_upper_triangle_with_lower_triangle();
        (information, squares)
    }

    /// For each row: the mean, or the probability of each state but the first.
    fn means(&self, rows: &[Row], values: &DMatrix<f64>) -> DMatrix<f64> {
        let mut means = DMatrix::zeros(rows.len(), self.free());
        for (row, &Row { case, .. }) in rows.iter().enumerate() {
            let at = |equation: &Equation| {
                let parts = equation.coefficients.iter().zip(&self.origin).enumerate();
                let parts = parts.map(|(term, (b, origin))| b * (values[(row, term)] + origin));
                equation.intercept + parts.sum::<f64>()
            };
            match &self.node.local {
                Local::Regressions(found) => means[row] = at(&found.equations[case]),
                Local::Softmax(found) => {
                    let logits = found.equations[case].iter().map(at);
                    let total = log_sum(logits.clone());
                    for (free, logit) in logits.skip(1).enumerate() {
                        means[(row, free)] = (logit - total).exp();
                    }
                }
                Local::Table(_) => {}
            }
        }
        means
    }
}

/// Each row's subject, or its stretch of a series where the subjects are few.
fn clusters(table: &Table) -> Option<&[u32]> {
    table.design.units().filter(|_| table.design.subjects.is_some())
}

impl Squares {
    fn new(count: usize) -> Self {
        Self {
            sum: DMatrix::zeros(count, count),
            score: DVector::zeros(count),
            unit: None,
            units: 0,
        }
    }

    /// Ends the unit at hand, unless it is this one.
    fn enter(&mut self, unit: Option<usize>) {
        let before = std::mem::replace(&mut self.unit, unit);
        if before.is_none() || before == unit {
            return;
        }
        for (at, &part) in self.score.iter().enumerate().filter(|(_, part)| **part != 0.0) {
            self.sum.column_mut(at).axpy(part, &self.score, 1.0);
        }
        self.score.fill(0.0);
        self.units += 1;
    }
}

/// The inverse over the columns that those before them do not determine, with 0 elsewhere, and which
/// those are. It is Goodnight's sweep, which leaves the inverse negated.
fn invert(mut matrix: DMatrix<f64>) -> (DMatrix<f64>, Vec<bool>) {
    let before = matrix.diagonal();
    let mut sweep = |at: usize| {
        let pivot = matrix[(at, at)];
        let is_known = pivot > ALIASED * before[at];
        let mut column = matrix.column(at).into_owned();
        if is_known {
            matrix.ger(-pivot.recip(), &column, &column, 1.0);
            column[at] = -1.0;
            column /= pivot;
        } else {
            column.fill(0.0);
        }
        matrix.set_column(at, &column);
        matrix.set_row(at, &column.transpose());
        is_known
    };
    let is_known = (0..before.len()).map(&mut sweep).collect();
    (-matrix, is_known)
}
