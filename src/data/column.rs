//! One variable's states or numbers.

use itertools::Itertools;

/// The name of the state of missing cells. It is also a marker, so that a saved table reads back.
pub const MISSING_LABEL: &str = "(missing)";
/// An empty cell that is a state. It needs a name in graphs and saved tables.
pub const BLANK_LABEL: &str = "(blank)";

/// The index of a state in [`Column::states`].
pub type State = u16;

/// One variable and its observations.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    /// Every declared state, seen or not.
    pub states: Vec<String>,
    /// The state that stands for a missing cell.
    pub missing: Option<State>,
    pub cells: Vec<State>,
    /// A measurement's numbers, with NaN for a gap. It then has no states and no cells.
    pub values: Option<Vec<f64>>,
}

/// A column that is no variable: its distinct cells, and each row's place among them.
#[derive(Debug, Clone)]
pub struct Labels {
    pub column: String,
    pub texts: Vec<String>,
    pub of_row: Vec<u32>,
}

impl Column {
    pub fn discrete(name: impl Into<String>, states: Vec<String>, cells: Vec<State>) -> Self {
        Self { name: name.into(), states, missing: None, cells, values: None }
    }

    pub fn measured(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { values: Some(values), ..Self::discrete(name, Vec::new(), Vec::new()) }
    }

    pub fn is_measured(&self) -> bool {
        self.values.is_some()
    }

    pub fn rows(&self) -> usize {
        self.values.as_ref().map_or(self.cells.len(), Vec::len)
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Some(values) => values[row].is_nan(),
            None => Some(self.cells[row]) == self.missing,
        }
    }

    pub(super) fn select_rows(&self, rows: &[usize]) -> Self {
        fn select<T: Copy>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| all[row]).collect()
        }
        Self {
            name: self.name.clone(),
            states: self.states.clone(),
            missing: self.missing,
            cells: if self.is_measured() { Vec::new() } else { select(&self.cells, rows) },
            values: self.values.as_ref().map(|values| select(values, rows)),
        }
    }

    /// The given rows, with a gap for each `None`.
    pub fn select_or_gaps(&self, rows: &[Option<usize>]) -> Self {
        let mut column = self.select_rows(&[]);
        if let Some(values) = &self.values {
            column.values =
                Some(rows.iter().map(|row| row.map_or(f64::NAN, |r| values[r])).collect());
            return column;
        } else if column.missing.is_none() && rows.contains(&None) {
            column.missing = Some(column.arity() as State);
            column.states.push(MISSING_LABEL.into());
        }
        let gap = column.missing.unwrap_or(0);
        column.cells = rows.iter().map(|row| row.map_or(gap, |row| self.cells[row])).collect();
        column
    }

    /// The number of declared states.
    pub fn arity(&self) -> usize {
        self.states.len()
    }

    /// Whether every row has the same state. Such a variable stays isolated.
    pub fn is_constant(&self) -> bool {
        let mut values = self.values.iter().flatten().filter(|value| !value.is_nan());
        self.cells.iter().all_equal() && values.all_equal()
    }
}
