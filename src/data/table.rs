//! Discrete data, column by column.

use super::Reading;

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
}

impl Column {
    /// The number of declared states.
    pub fn arity(&self) -> usize {
        self.states.len()
    }

    /// Whether every row has the same state. Such a variable stays isolated.
    pub fn is_constant(&self) -> bool {
        self.cells.iter().all(|&cell| cell == self.cells[0])
    }
}

/// A table of discrete observations: one column for each variable.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    /// `None` for a table that was not read from a file.
    pub(crate) reading: Option<Reading>,
}

impl Table {
    /// The columns must be of one length and have distinct names.
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        debug_assert!(columns.iter().all(|column| column.cells.len() == columns[0].cells.len()));
        Self { columns, reading: None }
    }

    /// The number of observations.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    /// The variables' names, in the input's order.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// What the reader decided or noticed, one line each: bins, missing cells, columns left out.
    pub fn notes(&self) -> Vec<&str> {
        let decisions = self.reading.iter().flat_map(|reading| &reading.decisions);
        decisions.map(|decision| decision.message.as_str()).collect()
    }

    pub(crate) fn variables(&self) -> usize {
        self.columns.len()
    }

    /// The given columns on the rows where none is missing, without their states for missing cells.
    pub(crate) fn complete_cases(&self, columns: &[usize]) -> Self {
        let columns = columns.iter().map(|&column| &self.columns[column]);
        let is_complete = |&row: &usize| columns.clone().all(|c| Some(c.cells[row]) != c.missing);
        let rows: Vec<usize> = (0..self.rows()).filter(is_complete).collect();
        let observed = |column: &Column| {
            let mut states = column.states.clone();
            column.missing.into_iter().for_each(|missing| drop(states.remove(missing as usize)));
            let close_up =
                |state: State| state - State::from(column.missing.is_some_and(|m| m < state));
            let cells = rows.iter().map(|&row| close_up(column.cells[row])).collect();
            Column { name: column.name.clone(), states, missing: None, cells }
        };
        Self::new(columns.clone().map(observed).collect())
    }

    /// The given rows, repeats included, with the same declared states.
    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        let select = |column: &Column| Column {
            name: column.name.clone(),
            states: column.states.clone(),
            missing: column.missing,
            cells: rows.iter().map(|&row| column.cells[row]).collect(),
        };
        Self::new(self.columns.iter().map(select).collect())
    }
}
