//! The rows that a score or a fit rests on, with their weights.

use super::cells::Cells;
use crate::data::Table;
use crate::graph::VarSet;
use itertools::Itertools;

/// Some of a table's rows. None has weight 0.
#[derive(Debug, Clone)]
pub struct Sample {
    /// `None` for all of them.
    pub rows: Option<Vec<u32>>,
    /// One for each row of the sample; `None` if all are 1.
    pub weights: Option<Vec<f64>>,
    /// The number of rows.
    pub count: usize,
    /// M: what the weights sum to.
    pub size: f64,
}

impl Sample {
    /// The rows of every regime but those whose places are in `left_out`.
    pub fn new(table: &Table, left_out: &VarSet) -> Self {
        let (design, count) = (&table.design, table.rows());
        if design.weights.is_none() && left_out.is_empty() {
            return Self { rows: None, weights: None, count, size: count as f64 };
        }
        let was_set = |row: usize| {
            let found = design.interventions.as_ref();
            found.is_some_and(|found| left_out.contains(found.of_row[row] as usize))
        };
        let kept = (0..count).filter(|&row| design.weight(row) > 0.0 && !was_set(row));
        let mut sample = Self::of(kept.map(|row| (row, design.weight(row))));
        sample.rows.take_if(|rows| rows.len() == count);
        sample
    }

    /// The rows that say what causes the variable: those in which it was not set.
    pub fn informing(table: &Table, variable: usize) -> Self {
        Self::new(table, &table.regimes().iter().positions(|set| set.contains(variable)).collect())
    }

    /// The given rows, each with its weight.
    pub fn of(rows: impl Iterator<Item = (usize, f64)>) -> Self {
        let (rows, weights): (Vec<u32>, Vec<f64>) = rows.map(|(r, w)| (r as u32, w)).unzip();
        Self {
            count: rows.len(),
            size: weights.iter().sum(),
            rows: Some(rows),
            weights: weights.iter().any(|&weight| weight != 1.0).then_some(weights),
        }
    }

    /// Whether the rows are enough to fit a Gaussian to this many columns.
    #[inline]
    pub fn has_rows_for(&self, width: usize) -> bool {
        width == 0 || self.size > width as f64 && self.count > width
    }

    /// Each row's number in the table, and its weight.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        (0..self.count).map(|at| self.row(at))
    }

    #[inline]
    pub fn row(&self, at: usize) -> (usize, f64) {
        let row = self.rows.as_ref().map_or(at, |rows| rows[at] as usize);
        (row, self.weights.as_ref().map_or(1.0, |weights| weights[at]))
    }

    /// The cells of the table's rows, cut down to the sample's.
    pub fn within(&self, cells: Cells) -> Cells {
        let Some(rows) = &self.rows else { return cells };
        Cells { of_row: rows.iter().map(|&row| cells.of_row[row as usize]).collect(), ..cells }
    }

    /// Its rows in each of the table's cells that has any.
    pub fn split(&self, cells: Cells) -> Vec<Self> {
        let (places, filled) = self.within(cells).group();
        let part = |places: &[u32]| Self::of(places.iter().map(|&at| self.row(at as usize)));
        filled.into_iter().map(|cell| part(&places[cell])).collect()
    }
}
