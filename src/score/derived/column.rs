//! A derived column, and the rows that can vouch for it.

use crate::data::{Table, WeightKind};
use crate::graph::VarSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// With fewer, any column of a wide table would be a function of the rest.
const ROWS_PER_COEFFICIENT: f64 = 10.0;

/// A measurement that other columns determine. It takes no part in the search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Derived {
    pub variable: usize,
    /// None of them is derived.
    pub from: VarSet,
}

impl Derived {
    pub fn variables(all: &[Self]) -> VarSet {
        all.iter().map(|derived| derived.variable).collect()
    }
}

/// The rows that count, and in which none of the variables is an unknown.
pub fn filled_rows<'a>(
    table: &'a Table,
    derived: &'a Derived,
) -> impl Iterator<Item = usize> + Clone + 'a {
    let members = derived.from.iter().chain([derived.variable]);
    let has_gap = move |row| members.clone().any(|v| table.columns[v].is_missing(row));
    (0..table.rows()).filter(move |&row| {
        table.design.weight(row) > 0.0 && !(table.design.fills_gaps && has_gap(row))
    })
}

/// The most coefficients that these rows can vouch for.
pub fn most_coefficients(table: &Table, rows: impl Iterator<Item = usize>) -> usize {
    let counts = table.design.weights.as_ref().filter(|weights| weights.kind == WeightKind::Counts);
    let individuals: f64 = rows.map(|row| counts.map_or(1.0, |counts| counts.of_row[row])).sum();
    (individuals / ROWS_PER_COEFFICIENT) as usize
}

/// About `count` of the rows, evenly spaced.
pub fn spaced(rows: &[usize], count: usize) -> Vec<usize> {
    rows.iter().copied().step_by(rows.len().div_ceil(count).max(1)).collect()
}

/// The variables that vary, by name, so that nothing depends on the order of the columns.
pub fn varying_by_name(table: &Table) -> Vec<usize> {
    let varying = table.columns.iter().positions(|column| !column.is_constant());
    varying.sorted_by_key(|&variable| &table.columns[variable].name).collect()
}
