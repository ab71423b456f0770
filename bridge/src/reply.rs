//! What a call gives back.

use crate::language::Language;
use imset::{Error, ErrorKind, Table};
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
}

/// One column of a data frame.
pub enum Cells {
    /// NaN is a gap.
    Numbers(Vec<f64>),
    /// Each cell is a place among the states, from 0.
    States { states: Vec<String>, codes: Vec<Option<usize>> },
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
