//! As many rows of a table as it takes to judge its columns.
//!
//! Rows are put in an order that their cells alone decide, and equal ones are joined. So neither
//! the choice of rows nor the rounding of any sum depends on the order of rows or columns, and
//! counts give what the expanded table would.

use crate::data::{Column, Table, Watch};
use crate::run::Result;
use itertools::Itertools;
use rayon::prelude::*;

/// The evidence counts as this many rows at most. With more, any rating would be worth a parameter
/// for each value, and a column's kind would change as its study grew.
pub const MOST_ROWS: usize = 5000;
/// What choosing the rows takes for each row of the table.
pub const BYTES_PER_ROW: usize = 24;
/// 2⁶⁴ over the golden ratio.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Glimpse {
    pub rows: Vec<usize>,
    pub weights: Vec<f64>,
}

impl Glimpse {
    /// `columns` are in the order of their names. The weights are divided by `effect`.
    pub fn of(
        table: &Table,
        columns: &[usize],
        most_rows: usize,
        effect: f64,
        watch: &Watch,
    ) -> Result<Self> {
        let mut keys = (0..table.rows()).map(|row| (0, row)).collect_vec();
        for &column in columns {
            watch.check()?;
            let column = &table.columns[column];
            keys.iter_mut().for_each(|(key, row)| *key = mixed(*key, column, *row));
        }
        let weight = |row: usize| table.design.weight(row);
        keys.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| weight(a.1).total_cmp(&weight(b.1)))
        });
        let joined = |equal: &[(u64, usize)]| {
            (equal[0].1, equal.iter().map(|&(_, row)| weight(row)).sum::<f64>())
        };
        let distinct = keys.chunk_by(|a, b| a.0 == b.0).map(joined);
        let total: f64 = distinct.clone().map(|(_, weight)| weight).sum();
        let (rows, weights): (Vec<_>, Vec<_>) = if distinct.clone().nth(most_rows).is_none() {
            let scale = (MOST_ROWS as f64 / total).min(1.0 / effect);
            distinct.map(|(row, weight)| (row, weight * scale)).unzip()
        } else {
            // A row is drawn once for each of the evenly spaced marks that its weight covers.
            let step = total / most_rows as f64;
            let (scale, mut end) = ((step / effect).min(1.0), 0.0);
            let marks = |end: f64| (end / step).round();
            let drawn = distinct.map(|(row, weight)| {
                let before = marks(end);
                end += weight;
                (row, (marks(end) - before) * scale)
            });
            drawn.filter(|&(_, weight)| weight > 0.0).unzip()
        };
        Ok(Self { rows, weights })
    }

    pub fn size(&self) -> f64 {
        self.weights.iter().sum()
    }
}

fn mixed(key: u64, column: &Column, row: usize) -> u64 {
    let cell =
        column.values.as_ref().map_or_else(|| column.cells[row].into(), |v| v[row].to_bits());
    let stir = |bits: u64| (bits ^ (bits >> 32)).wrapping_mul(MIXER);
    stir(stir(key.wrapping_add(MIXER) ^ cell))
}
