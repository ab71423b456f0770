//! What LP and MPS files write alike.

use crate::exact::model::{Model, Row};

/// Each row with a name of its own: its kind and its number.
pub fn named_rows(model: &Model) -> impl Iterator<Item = (String, &Row)> {
    let rows = model.rows.iter().enumerate();
    // To an LP reader, a name that begins as E1 does could be the exponent of a number.
    rows.map(|(index, row)| (format!("r{}.{}", index + 1, row.group), row))
}

/// The shortest text that reads back as the same number, without long runs of zeros.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-4 => format!("{value:e}"),
        _ => value.to_string(),
    }
}

/// The comment that opens a file, a line at a time.
pub fn heading(model: &Model) -> [String; 2] {
    let formulation = format!("{:?}", model.formulation).to_lowercase();
    [
        format!("Bayesian network structure, {formulation} formulation, written by imset"),
        format!("score = {} - objective", number(model.offset)),
    ]
}
