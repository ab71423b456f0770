//! One table, read as each kind of score needs it.
//!
//! The score decides which columns stay numbers. A table that was read before its score was known
//! keeps its cells, so that it can be read again for the score that a run asks for.

use super::choices::Columns;
use super::reading::Reading;
use super::rules::{self, Notices, Rules, Sheet};
use super::table::{Recast, Table};
use super::watch::Watch;
use crate::run::{Control, Error, Result, Setting, message};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The cells are kept only if this many tables would fit in memory.
const HEADROOM: usize = 8;

struct Cells {
    sheet: Sheet,
    rules: Rules,
    /// What was said of the file before any rule applied.
    notices: Notices,
    /// With some and with all columns as measurements.
    tables: [OnceLock<Table>; 2],
}

impl Table {
    pub(crate) fn from_sheet(
        sheet: Sheet,
        rules: &Rules,
        watch: &Watch,
        notices: &mut Notices,
    ) -> Result<Self> {
        let bytes = sheet.rows() * sheet.columns.len() * size_of::<f64>();
        let keeps = !rules.is_for_a_score && watch.has_room_for(HEADROOM * bytes);
        let kept = keeps.then(|| {
            let (sheet, rules, notices) = (sheet.clone(), rules.clone(), notices.clone());
            Arc::new(Cells { sheet, rules, notices, tables: Default::default() }) as Arc<dyn Recast>
        });
        Ok(Self { kept, ..rules::apply(sheet, rules, watch, notices)? })
    }

    /// This table with `measure` deciding what stays a number.
    pub(crate) fn recast(&self, measure: Columns, control: &Control) -> Result<&Self> {
        match (&self.kept, &self.reading) {
            _ if measure == Columns::States => Ok(self),
            (Some(cells), Some(reading)) => cells.table(measure, reading, control),
            _ if self.unbinned.is_none() => Ok(self),
            _ => Err(Error::usage(message!(
                "this table was cut into bins, and the score takes measurements: read it with the \
                 same {}",
                Setting::Score
            ))),
        }
    }
}

impl Recast for Cells {
    fn table(&self, measure: Columns, reading: &Reading, control: &Control) -> Result<&Table> {
        let slot = &self.tables[usize::from(measure == Columns::Measurements)];
        if let Some(table) = slot.get() {
            return Ok(table);
        }
        let (rules, mut notices) = (Rules { measure, ..self.rules.clone() }, self.notices.clone());
        let watch = Watch::new(&reading.file, control);
        let table = rules::apply(self.sheet.clone(), &rules, &watch, &mut notices)?;
        let table = table.read_from(&reading.file, reading.sha256.clone(), notices.finish());
        Ok(slot.get_or_init(|| table))
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Cells").finish_non_exhaustive()
    }
}
