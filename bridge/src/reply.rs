//! What a call gives back.

use crate::language::Language;
use imset::{Error, ErrorKind, Fill, Imputation, Result, Table};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// Each command fills the parts that it has.
#[derive(Default)]
pub struct Reply {
    /// The same as the command line's.
    pub json: Option<String>,
    /// For people, or a result in the format that was asked for.
    pub text: Option<String>,
    /// The table that a result was learned from.
    pub table: Option<Arc<Table>>,
    /// A data frame.
    pub columns: Vec<(String, Cells)>,
}

impl Reply {
    pub(crate) fn figures(json: String, text: String) -> Self {
        Self { json: Some(json), text: Some(text), ..Self::default() }
    }

    pub(crate) fn of_json(value: impl Serialize) -> Result<Self> {
        let json = serde_json::to_string(&value).map_err(|e| Error::new(ErrorKind::Internal, e))?;
        Ok(Self { json: Some(json), ..Self::default() })
    }
}

/// The blanks of one column of a frame, and what fills them.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Filling {
    column: usize,
    rows: Vec<usize>,
    values: Vec<Value>,
    /// Rows that hold the same states.
    like: Vec<Option<usize>>,
}

/// For each draw, those of every column that has blanks.
pub(crate) fn fillings(found: &Imputation) -> Vec<Vec<Filling>> {
    let mut draws = vec![BTreeMap::<usize, Filling>::new(); found.draws().unwrap_or(1)];
    for cell in found.cells() {
        let filling = draws[cell.draw].entry(cell.position).or_default();
        let (value, like) = match cell.value {
            Fill::Number(number) => (json!(number), None),
            Fill::State { label, like } => (json!(label), like),
        };
        filling.column = cell.position;
        filling.rows.push(cell.row);
        filling.values.push(value);
        filling.like.push(like);
    }
    draws.into_iter().map(|columns| columns.into_values().collect()).collect()
}

/// One column of a data frame.
pub enum Cells {
    /// NaN is a gap.
    Numbers(Vec<f64>),
    /// Each cell is a place among the states, from 0.
    States { states: Vec<String>, codes: Vec<Option<usize>> },
}

impl Cells {
    pub(crate) fn of_text(cells: Vec<&str>) -> Self {
        let (mut states, mut places) = (Vec::new(), HashMap::new());
        let code = |cell| {
            Some(*places.entry(cell).or_insert_with_key(|cell: &&str| {
                states.push(cell.to_string());
                states.len() - 1
            }))
        };
        let codes = cells.into_iter().map(code).collect();
        Self::States { states, codes }
    }
}

/// An error, from which each package makes one of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// The library's kind in snake case, or `argument` for an unknown name or a wrong type.
    pub kind: &'static str,
    pub message: String,
}

impl Failure {
    pub(crate) fn new(error: Error, language: Language) -> Self {
        let kind = match error.kind() {
            ErrorKind::Input => "input",
            ErrorKind::Usage => "usage",
            ErrorKind::Mistyped => "argument",
            ErrorKind::Infeasible => "infeasible",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::Stopped => "stopped",
            _ => "internal",
        };
        Self { kind, message: language.reword(error) }
    }
}
