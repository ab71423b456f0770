//! A quick search, on some of the rows, for linear relations that may hold on all.

use super::column::{Derived, most_coefficients, spaced, varying_by_name};
use super::relation::EXACT;
use super::rounding::Rounding;
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::Control;
use crate::stats::{Code, Factor, Moments, Sample, Scatter, Source, codes};
use itertools::Itertools;

/// Rows times the square of the columns: about a second's products.
const MOST_PRODUCTS: usize = 2_000_000_000;
const FEWEST_ROWS: usize = 300;
const MOST_ROWS: usize = 20_000;
/// The most columns in one factor, and the most indicators among them.
const MOST_FACTORED: usize = 800;
const MOST_INDICATORS: usize = 500;
/// A suspect leaves no more than this many times what rounding would.
const LENIENCE: f64 = 4.0;
/// A column whose squared t statistic is below this is no part of a relation.
const NO_PART: f64 = 9.0;
/// Where the factor cannot hold all columns, a relation has at most this many sources.
const MOST_PURSUED: usize = 16;
/// The share of its variance that a derived column may keep when gaps hold their columns' means.
const LEFT_BY_GAPS: f64 = 0.6;

/// Among the columns that are not derived yet.
pub fn find(table: &Table, derived: &[Derived], control: &Control) -> Vec<Derived> {
    let mut variables = varying_by_name(table);
    variables.retain(|&variable| derived.iter().all(|found| found.variable != variable));
    variables.sort_by_key(|&v| (table.columns[v].is_measured(), table.columns[v].arity()));
    let (most, mut indicators) = (most_coefficients(table, 0..table.rows()), 0);
    variables.retain(|&variable| {
        let more = table.columns[variable].arity().saturating_sub(1);
        indicators += more;
        more == 0 || more < most && indicators <= MOST_INDICATORS
    });
    if most < 2 {
        return Vec::new();
    }
    let width = (variables.len() + indicators.min(MOST_INDICATORS)).max(1);
    let room = control.memory_limit() / 8 / size_of::<f64>() / table.variables();
    let count = (MOST_PRODUCTS / width.pow(2)).min(room).clamp(FEWEST_ROWS, MOST_ROWS);
    let rows = (0..table.rows()).filter(|&row| table.design.weight(row) > 0.0).collect_vec();
    let has_gap = |row: usize| variables.iter().any(|&v| table.columns[v].is_missing(row));
    let complete = rows.iter().copied().filter(|&row| !(table.design.fills_gaps && has_gap(row)));
    let complete = complete.collect_vec();

    let screen = |rows: &[usize], search: &dyn Fn(&Screen) -> Vec<Derived>| {
        Screen::search(table, &variables, &spaced(rows, count), control, search)
    };
    let mut found = screen(&complete, &|screen| {
        let is_whole = screen.scatter.width() <= screen.most_factored();
        let pursued = (!is_whole).then(|| screen.pursued(0.0));
        pursued.into_iter().flatten().chain(screen.factored()).collect()
    });
    if complete.len() < rows.len() {
        found.extend(screen(&rows, &|screen| screen.pursued(LEFT_BY_GAPS)));
    }
    found
}

/// The correlations of some rows, with indicators first.
struct Screen<'a> {
    scatter: Scatter<'a>,
    codes: &'a [Code],
    /// The share of each column's variance that is rounding.
    rounding: Vec<f64>,
    control: &'a Control,
}

impl Screen<'_> {
    fn search(
        table: &Table,
        variables: &[usize],
        rows: &[usize],
        control: &Control,
        search: &dyn Fn(&Screen) -> Vec<Derived>,
    ) -> Vec<Derived> {
        let mut part = Table::new(table.select_rows(rows).columns);
        for values in part.columns.iter_mut().filter_map(|column| column.values.as_mut()) {
            let filled = || values.iter().filter(|value| !value.is_nan());
            let count = filled().count() as f64;
            let mean: f64 = filled().map(|value| value / count).sum();
            values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = mean);
        }
        let sample = Sample::new(&part, &VarSet::new());
        let codes = variables.iter().flat_map(|&v| codes(&part, &sample, v)).collect();
        let source = Source { table: &part, codes, ridge: 0.0, control: control.clone() };
        let moments = Moments::new(&source, sample, control.memory_limit() / 4);
        let (scatter, few) = (moments.scatter(&source), spaced(rows, FEWEST_ROWS));
        if rows.len() < 3 || scatter.matrix().is_none() {
            return Vec::new();
        }
        let share = |(column, code): (usize, &Code)| {
            let values = table.columns[code.variable].values.as_ref()?;
            let digits = Rounding::of(values, &few)?;
            let filled = few.iter().map(|&row| values[row]).filter(|value| !value.is_nan());
            let squares = filled.map(|value| (digits.unit(value) / scatter.length(column)).powi(2));
            Some(squares.sum::<f64>() / 12.0 * rows.len() as f64 / few.len() as f64)
        };
        let rounding = source.codes.iter().enumerate().map(|c| share(c).unwrap_or(0.0)).collect();
        search(&Screen { scatter, codes: &source.codes, rounding, control })
    }

    fn most_factored(&self) -> usize {
        MOST_FACTORED.min(self.scatter.sample.count / 2)
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.codes.len()).take_while(|_| self.control.stopped().is_none())
    }

    /// Each measurement on all the columns before it.
    fn factored(&self) -> Vec<Derived> {
        let (mut factor, mut found) = (Factor::default(), Vec::new());
        for column in self.columns() {
            let (before, inflations) = (factor.len(), factor.inflations().to_vec());
            if before == self.most_factored() {
                break;
            }
            let is_singular = !factor.push(&self.scatter, column);
            let (left, is_match) = self.left(&factor, column, before);
            if self.codes[column].state.is_none() && (is_singular || is_match) {
                let noise = NO_PART * left / self.scatter.sample.count as f64 + EXACT / NO_PART;
                let parts = factor.slopes().zip(inflations);
                let parts =
                    parts.filter(|((_, slope), inflation)| slope * slope / inflation > noise);
                found.push(self.suspect(column, parts.map(|((member, _), _)| member)));
                factor.truncate(before);
            }
        }
        found
    }

    /// Each measurement on the columns that explain most of what is left of it, taken one by one. It
    /// is a suspect if it matches, or if no more than the share `enough` is left.
    fn pursued(&self, enough: f64) -> Vec<Derived> {
        let (scatter, width) = (&self.scatter, self.codes.len());
        let matrix = scatter.matrix().unwrap_or_default();
        let chance = 2.0 * (width as f64).ln() / scatter.sample.count as f64;
        let pursue = |column: usize| {
            let (mut factor, mut left) = (Factor::default(), 1.0);
            let mut unexplained = matrix[column * width..][..width].to_vec();
            while factor.len() < MOST_PURSUED {
                unexplained[column] = 0.0;
                let next =
                    unexplained.iter().position_max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
                let before = factor.len();
                if !factor.push(scatter, next) {
                    break;
                }
                let is_singular = !factor.push(scatter, column);
                let (now, is_match) = self.left(&factor, column, before + 1);
                factor.truncate(before + 1);
                if is_singular || is_match {
                    return Some(self.suspect(column, factor.slopes().map(|term| term.0)));
                }
                if now > (1.0 - chance.min(0.1)) * left {
                    break;
                }
                left = now;
                unexplained.copy_from_slice(&matrix[column * width..][..width]);
                for (member, slope) in factor.slopes() {
                    let row = &matrix[member * width..][..width];
                    unexplained.iter_mut().zip(row).for_each(|(sum, entry)| *sum -= slope * entry);
                }
                factor.slopes().for_each(|(member, _)| unexplained[member] = 0.0);
            }
            (left <= enough).then(|| self.suspect(column, factor.slopes().map(|term| term.0)))
        };
        let measured = self.columns().filter(|&column| self.codes[column].state.is_none());
        measured.filter_map(pursue).sorted_by_key(|suspect| suspect.from.len()).collect()
    }

    /// The share of its variance that the first `members` of the factor leave of the column that was
    /// last offered, and whether that may be only rounding.
    fn left(&self, factor: &Factor, column: usize, members: usize) -> (f64, bool) {
        let (mut left, mut rounding) = (1.0, self.rounding[column]);
        for (member, slope) in factor.slopes() {
            left -= slope * self.scatter.correlation(member, column);
            rounding += slope * slope * self.rounding[member];
        }
        let rows = self.scatter.sample.count as f64;
        let unbiased = left.max(0.0) * rows / (rows - members as f64 - 1.0).max(1.0);
        (unbiased, members > 0 && unbiased <= LENIENCE * rounding + EXACT)
    }

    fn suspect(&self, column: usize, sources: impl Iterator<Item = usize>) -> Derived {
        let variable = |column: usize| self.codes[column].variable;
        Derived { variable: variable(column), from: sources.map(variable).collect() }
    }
}
