//! The integer program as a file for another solver, and that solver's answer.

mod lp;
mod map;
mod mps;
mod names;
mod solution;
mod start;
#[cfg(test)]
mod tests;
mod verify;

pub use lp::write_lp;
pub use map::{ColumnMap, Context};
pub use mps::write_mps;
pub use names::column_names;
pub use solution::SolutionFile;
pub use start::StartFormat;

use crate::exact::model::{Model, Row};

/// Each row with a name of its own: its kind and its number.
fn named_rows(model: &Model) -> impl Iterator<Item = (String, &Row)> {
    let rows = model.rows.iter().enumerate();
    // To an LP reader, a name that begins as E1 does could be the exponent of a number.
    rows.map(|(index, row)| (format!("r{}.{}", index + 1, row.group), row))
}

/// The shortest text that reads back as the same number, without long runs of zeros.
fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-4 => format!("{value:e}"),
        _ => value.to_string(),
    }
}

/// The comment that opens a file, a line at a time.
fn heading(model: &Model) -> [String; 2] {
    let formulation = format!("{:?}", model.formulation).to_lowercase();
    [
        format!("Bayesian network structure, {formulation} formulation, written by imset"),
        format!("score = {} - objective", number(model.offset)),
    ]
}
