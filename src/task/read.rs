//! Reading a table, from a file or from memory.

mod cells;
mod like_result;

pub use crate::data::rules::{Decimal, Discretize, Missing};
pub use crate::data::{NewRows, Schema, Series};
pub use crate::format::table::Input;

use crate::data::rules::Notices;
use crate::data::{Table, Watch, sheet_of};
use crate::format::table::{self, ReadOptions};
use crate::outcome::Outcome;
use crate::run::{Control, Phase, Result};
use crate::score::Score;
use std::io::{self, Write};
use std::path::Path;

/// What messages and results call columns in memory.
const IN_MEMORY: &str = "the data frame";

/// Reads a table, or local scores if that is what the file holds. `-` is standard input.
pub fn read_input(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    control: &Control,
) -> Result<Input> {
    table::read_input(path.as_ref(), options, control)
}

impl ReadOptions {
    /// Takes each column's kind, cut points, states, missing codes and label from a TOML file.
    pub fn columns(self, path: impl AsRef<Path>) -> Result<Self> {
        self.columns_within(path, &Control::default())
    }

    /// The same, within a run's limits.
    pub fn columns_within(mut self, path: impl AsRef<Path>, control: &Control) -> Result<Self> {
        table::read_columns_file(path.as_ref(), &mut self.rules, control)?;
        Ok(self)
    }
}

impl Table {
    /// Reads delimited text, a GOBNILP `.dat` file or a workbook. `-` is standard input.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, control: &Control) -> Result<Self> {
        table::read_table(path.as_ref(), options, control)
    }

    /// Makes a table from columns in memory, by the rules that a file's columns follow.
    ///
    /// ```
    /// use imset::{Control, ReadOptions, Score, Series, Table};
    ///
    /// let columns = vec![
    ///     Series::categories("dose", ["low", "high"], [Some(1), Some(0), Some(1)]),
    ///     Series::numbers("response", [2.5, 0.75, 3.0]),
    /// ];
    /// let control = Control::default();
    /// let table = Table::from_series(columns, &ReadOptions::default(), &control)?;
    /// let schema = table.for_score(Score::Auto, &control)?.schema();
    /// assert_eq!(schema.states("dose").unwrap(), ["low", "high"]);
    /// assert_eq!(schema.states("response"), None);
    /// # Ok::<(), imset::Error>(())
    /// ```
    pub fn from_series(
        columns: Vec<Series>,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Self> {
        let _meter = control.meter(Phase::Reading);
        let (watch, mut notices) = (Watch::new(IN_MEMORY, control), Notices::default());
        let sheet = sheet_of(columns, 2, &options.rules, &watch)?;
        let table = Table::from_sheet(sheet, &options.rules, &watch, &mut notices)?;
        Ok(table.read_from(IN_MEMORY, String::new(), notices.finish()))
    }

    /// This table as `score` takes it: with bins, or with measurements. Every task does this by
    /// itself, so it is needed only to see that table, its notes or its schema.
    pub fn for_score(&self, score: Score, control: &Control) -> Result<&Self> {
        self.recast(ReadOptions::default().score(score).rules.measure, control)
    }

    /// The same for the score of a result.
    pub(crate) fn as_learned(&self, outcome: &Outcome, control: &Control) -> Result<&Self> {
        let was_judged = outcome.schema.as_ref().is_some_and(|schema| schema.recipe.judged);
        let score = if was_judged { Some(Score::Auto) } else { outcome.criterion() };
        score.map_or(Ok(self), |score| self.for_score(score, control))
    }

    /// Writes the table as analysed, with its weights, interventions and subjects.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        table::write_table(self, out)
    }

    /// Writes it to a file, atomically: with tabs if that ends in `.tsv`, and compressed if in `.gz`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        table::save_table(self, path.as_ref())
    }

    /// Refuses a name that promises a format which [`Table::save`] does not write, such as `.xlsx`.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<()> {
        table::Destination::named(path.as_ref()).map(drop)
    }
}

impl Schema {
    /// Reads new rows from a file. Of `options`, only what concerns the file applies: its encoding,
    /// sheet, delimiter, header and decimal mark.
    pub fn read(
        &self,
        path: impl AsRef<Path>,
        purpose: NewRows,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Table> {
        table::read_new_rows(path.as_ref(), self, purpose, options, control)
    }

    /// The same for new rows in memory.
    pub fn apply(
        &self,
        columns: Vec<Series>,
        purpose: NewRows,
        control: &Control,
    ) -> Result<Table> {
        let (watch, mut notices) = (Watch::new(IN_MEMORY, control), Notices::default());
        let sheet = sheet_of(columns, 1, &self.rules(), &watch)?;
        let table = self.conform(sheet, purpose, &watch, &mut notices)?;
        Ok(table.read_from(IN_MEMORY, String::new(), notices.finish()))
    }
}
