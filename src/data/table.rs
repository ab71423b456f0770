//! States and measurements, column by column.

use super::bins::Unbinned;
use super::choices::Columns;
use super::{Column, Decision, Design, Labels, Reading, Schema, State};
use crate::graph::VarSet;
use crate::run::{Control, Message, Note, NoteKind, Result};
use std::sync::Arc;

/// The cells that a table was made from.
pub trait Recast: std::fmt::Debug + Send + Sync {
    fn table(&self, measure: Columns, reading: &Reading, control: &Control) -> Result<&Table>;
}

/// A table of observations: one column for each variable.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    /// `None` for a table that was not read from a file.
    pub(crate) reading: Option<Reading>,
    /// The recipe that made the columns; `None` if they were made as they are.
    pub(crate) schema: Option<Schema>,
    pub(crate) design: Design,
    pub(crate) unbinned: Option<Arc<Unbinned>>,
    /// Each variable whose cuts were given, with its numbers.
    pub(crate) behind_cuts: Vec<(usize, Vec<f64>)>,
    /// The kinds of column that it was read for.
    pub(crate) read_for: Option<Columns>,
    /// `None` if the score was known when it was read.
    pub(crate) kept: Option<Arc<dyn Recast>>,
    /// Of new rows: the columns that [`Schema::keep`] asked for.
    pub(crate) copied: Vec<Labels>,
    /// Advice that goes with the notes, but is no decision.
    pub(crate) aside: Option<Message>,
}

impl Table {
    /// The columns must be of one length and have distinct names.
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        debug_assert!(columns.iter().all(|column| column.rows() == columns[0].rows()));
        Self {
            columns,
            reading: None,
            schema: None,
            design: Design::default(),
            unbinned: None,
            behind_cuts: Vec::new(),
            read_for: None,
            kept: None,
            copied: Vec::new(),
            aside: None,
        }
    }

    /// With the record of where it came from.
    pub(crate) fn read_from(self, file: &str, sha256: String, decisions: Vec<Decision>) -> Self {
        Self { reading: Some(Reading { file: file.into(), sha256, decisions }), ..self }
    }

    /// The number of observations.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    /// M: the number of rows, or what their weights sum to.
    pub(crate) fn size(&self) -> f64 {
        self.design.weights.as_ref().map_or(self.rows() as f64, |w| w.of_row.iter().sum())
    }

    /// The variables' names, in the input's order.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// What the reader decided or noticed, one line each: bins, missing cells, columns left out.
    pub fn notes(&self) -> Vec<Note> {
        self.remarks().map(|(_, message)| message).collect()
    }

    /// The same lines, each with whether it is a warning of a likely fault in the data.
    pub fn remarks(&self) -> impl Iterator<Item = (bool, Note)> {
        let decisions = self.reading.iter().flat_map(|reading| &reading.decisions);
        let decisions = decisions.map(|decision| (decision.is_warning(), decision.note()));
        decisions.chain(self.aside.iter().map(|aside| (false, Note::new(NoteKind::Reading, aside))))
    }

    /// The recipe that made this table.
    pub fn schema(&self) -> Schema {
        self.schema.clone().unwrap_or_else(|| Schema::of_columns(&self.columns))
    }

    /// The distinct sets of variables that experiments set; none for observations alone.
    pub(crate) fn regimes(&self) -> &[VarSet] {
        self.design.interventions.as_ref().map_or(&[], |found| &found.regimes)
    }

    /// About the memory that the cells take.
    pub(crate) fn bytes(&self) -> usize {
        let cell = |column: &Column| {
            if column.is_measured() { size_of::<f64>() } else { size_of::<State>() }
        };
        self.rows() * self.columns.iter().map(cell).sum::<usize>()
    }

    pub(crate) fn variables(&self) -> usize {
        self.columns.len()
    }

    /// The given columns on the rows where none is missing, without their states for missing cells.
    pub(crate) fn complete_cases(&self, variables: &[usize]) -> Self {
        let columns = variables.iter().map(|&column| &self.columns[column]);
        let is_complete = |&row: &usize| columns.clone().all(|c| !c.is_missing(row));
        let rows: Vec<usize> = (0..self.rows()).filter(is_complete).collect();
        let observed = |column: &Column| {
            let mut column = column.select_rows(&rows);
            if let Some(missing) = column.missing.take() {
                column.states.remove(missing.into());
                column.cells.iter_mut().for_each(|state| *state -= State::from(missing < *state));
            }
            column
        };
        let design = Design { fills_gaps: false, ..self.design.select_rows(&rows).over(variables) };
        Self { design, ..Self::new(columns.map(observed).collect()) }
    }

    /// The given rows, repeats included, with the same declared states.
    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| column.select_rows(rows)).collect();
        Self { design: self.design.select_rows(rows), ..Self::new(columns) }
    }
}
