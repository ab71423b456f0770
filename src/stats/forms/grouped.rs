//! Least squares on the rows themselves, cell by cell.

use super::basis::{Forms, Split};
use super::remainder::{NOTHING_LEFT, Remainder, Scope};
use crate::stats::effort::Effort;
use crate::stats::scatter::Code;
use crate::stats::scatter::dot;
use itertools::Itertools;
use std::ops::Range;

/// The sample's rows, with those of each cell together.
pub struct Grouped<'a> {
    forms: &'a Forms<'a>,
    pub sizes: &'a [f64],
    pub(super) rows: Vec<u32>,
    /// Of the rows' weights; `None` if all are 1.
    roots: Option<Vec<f64>>,
    pub(super) cells: Vec<Range<usize>>,
}

/// Some columns' standard values less their cells' means, times the roots of the weights.
pub struct Centred<'a> {
    grouped: &'a Grouped<'a>,
    codes: Vec<usize>,
    columns: Vec<Vec<f64>>,
}

/// The rows of one regression: all of them with an intercept for each cell, or one cell's.
#[derive(Debug, Clone, Copy)]
pub enum Part {
    All,
    Cell(usize),
}

/// The regression of the first column on the others.
pub(super) struct Solved {
    /// The share of the first column that is left.
    pub left: f64,
    pub rank: usize,
    /// For each column from the second, between standard values. It is 0 if the column adds no rank.
    pub slopes: Vec<f64>,
}

impl<'a> Grouped<'a> {
    pub fn new(forms: &'a Forms<'a>, split: &'a Split, effort: &mut Effort) -> Self {
        let (sample, (mut rows, cells)) = (forms.sample(), split.cells.group());
        let roots =
            |weights: &Vec<f64>| rows.iter().map(|&at| weights[at as usize].sqrt()).collect();
        let roots = sample.weights.as_ref().map(roots);
        if let Some(of_place) = &sample.rows {
            rows.iter_mut().for_each(|at| *at = of_place[*at as usize]);
        }
        effort.spend(3.0 * rows.len() as f64 + 5.0 * cells.len() as f64);
        Self { forms, sizes: &split.sizes, rows, roots, cells }
    }

    pub fn centred(&self, codes: &[usize], effort: &mut Effort) -> Centred<'_> {
        let each = 2.0 * self.rows.len() as f64 + 15.0 * self.cells.len() as f64;
        effort.spend(codes.len() as f64 * each);
        let columns = codes.iter().map(|&code| self.column(code, |_| ())).collect();
        Centred { grouped: self, codes: codes.to_vec(), columns }
    }

    /// Each cell's mean of a column's standard values.
    pub(super) fn means(&self, code: usize) -> Vec<f64> {
        let (scatter, mut means) = (self.forms.scatter(), Vec::new());
        self.column(code, |above_first| means.push(above_first));
        let first = |cell: &Range<usize>| scatter.standard(code, self.rows[cell.start] as usize);
        means.into_iter().zip(&self.cells).map(|(mean, cell)| mean + first(cell)).collect()
    }

    /// Each cell is measured from its first row, so that a constant there is exactly 0.
    fn column(&self, code: usize, mut note_mean: impl FnMut(f64)) -> Vec<f64> {
        let Code { variable, state } = self.forms.coding.source.codes[code];
        let (column, rows) = (&self.forms.table.columns[variable], self.rows.iter());
        let mut all: Vec<f64> = match &column.values {
            Some(values) => rows.map(|&row| values[row as usize]).collect(),
            None => rows.map(|&row| f64::from(Some(column.cells[row as usize]) == state)).collect(),
        };
        let difference = self.forms.scatter().differencer(code);
        for (cell, size) in self.cells.iter().zip(self.sizes) {
            let values = &mut all[cell.clone()];
            let first = values[0];
            values.iter_mut().for_each(|value| *value = difference(*value, first));
            let mean;
            if let Some(roots) = self.roots.as_ref().map(|roots| &roots[cell.clone()]) {
                mean =
                    values.iter().zip(roots).map(|(x, root)| x * root * root).sum::<f64>() / size;
                values.iter_mut().zip(roots).for_each(|(x, root)| *x = (*x - mean) * root);
            } else {
                mean = values.iter().sum::<f64>() / size;
                values.iter_mut().for_each(|value| *value -= mean);
            }
            note_mean(mean);
        }
        all
    }
}

impl Centred<'_> {
    fn rows(&self, part: Part) -> Range<usize> {
        match part {
            Part::All => 0..self.grouped.rows.len(),
            Part::Cell(cell) => self.grouped.cells[cell].clone(),
        }
    }

    fn intercepts(&self, part: Part) -> usize {
        match part {
            Part::All => self.grouped.cells.len(),
            Part::Cell(_) => 1,
        }
    }

    /// The sum of squares that shares of a column are taken of.
    fn whole(&self, part: Part, column: usize) -> f64 {
        let values = &self.columns[column][self.rows(part)];
        match part {
            Part::All => 1.0,
            Part::Cell(_) => dot(values, values).max(f64::MIN_POSITIVE),
        }
    }

    pub(super) fn scope(&self, part: Part) -> Scope {
        let forms = self.grouped.forms;
        let size = match part {
            Part::All => forms.sample().size,
            Part::Cell(cell) => self.grouped.sizes[cell],
        };
        Scope {
            size,
            ln_squares: forms.scatter().ln_diagonal(self.codes[0]) + self.whole(part, 0).ln(),
        }
    }

    /// With the first column as the child, and no parent taken.
    pub fn remainder(&self, part: Part, effort: &mut Effort) -> Remainder {
        let (rows, width) = (self.rows(part), self.codes.len());
        effort.spend(150.0 + (width * (width + 3) / 2) as f64 * (12.0 + 0.25 * rows.len() as f64));
        let scales = (0..width).map(|a| self.whole(part, a).sqrt().recip()).collect_vec();
        let values = |a: usize| &self.columns[a][rows.clone()];
        let entry = |a, b| dot(values(a), values(b)) * scales[a] * scales[b];
        let codes = &self.grouped.forms.coding.source.codes;
        let are_indicators = self.codes.iter().map(|&code| codes[code].state.is_some());
        Remainder::new(self.scope(part), self.intercepts(part), are_indicators, entry)
    }

    /// By modified Gram–Schmidt, from the last column to the second.
    pub(super) fn solve(&self, part: Part, effort: &mut Effort) -> Solved {
        let (rows, width) = (self.rows(part), self.codes.len());
        effort.spend(0.4 * (width * width * (rows.len() + 30)) as f64);
        let mut rests = self.columns.iter().map(|all| all[rows.clone()].to_vec()).collect_vec();
        // For each column, the slope on it of each one before it.
        let (mut steps, mut rank) = (vec![Vec::new(); width], self.intercepts(part));
        for taken in (1..width).rev() {
            let (others, own) = rests.split_at_mut(taken);
            let squares = dot(&own[0], &own[0]);
            if squares > NOTHING_LEFT * self.whole(part, taken) {
                rank += 1;
                for other in others {
                    let slope = dot(other, &own[0]) / squares;
                    other.iter_mut().zip(&own[0]).for_each(|(x, own)| *x -= slope * own);
                    steps[taken].push(slope);
                }
            }
        }
        let mut slopes: Vec<f64> = Vec::new();
        for step in &steps[1..] {
            let through_others: f64 = step.iter().skip(1).zip(&slopes).map(|(a, b)| a * b).sum();
            slopes.push(step.first().map_or(0.0, |slope| slope - through_others));
        }
        Solved { left: dot(&rests[0], &rests[0]) / self.whole(part, 0), rank, slopes }
    }
}
