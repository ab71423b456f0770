//! One table, read as each kind of score needs it.
//!
//! The score decides which columns stay numbers. A table that was read before its score was known
//! is as `auto` takes it, and keeps its cells, so that it can be read again for the score that a run asks for.

use super::choices::Columns;
use super::reading::Reading;
use super::rules::{self, Notices, Rules, Sheet};
use super::table::{Recast, Table};
use super::watch::Watch;
use crate::run::{Control, Error, ErrorKind, Result, Setting, message};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The cells are kept only if this many tables would fit in memory.
const HEADROOM: usize = 8;

struct Cells {
    sheet: Sheet,
    rules: Rules,
    /// What was said of the file before any rule applied.
    notices: Notices,
    /// One for each value of [`Columns`].
    tables: [OnceLock<Table>; 4],
}

impl Table {
    pub(crate) fn from_sheet(
        sheet: Sheet,
        rules: &Rules,
        watch: &Watch,
        notices: &mut Notices,
    ) -> Result<Self> {
        if rules.is_for_a_score {
            return rules::apply(sheet, rules, watch, notices);
        }
        let for_auto = Rules { measure: Columns::Judged, ..rules.clone() };
        let bytes = sheet.rows() * sheet.columns.len() * size_of::<f64>();
        if !watch.has_room_for(HEADROOM * bytes) {
            return rules::apply(sheet, &for_auto, watch, notices);
        }
        let cells = Cells {
            sheet,
            rules: rules.clone(),
            notices: notices.clone(),
            tables: Default::default(),
        };
        // What only `auto` refuses is no error until a run asks for it.
        let (table, said) =
            cells.read(Columns::Judged, watch).or_else(|error| match error.kind() {
                ErrorKind::Input => cells.read(Columns::States, watch).map_err(|_| error),
                _ => Err(error),
            })?;
        *notices = said;
        Ok(Self { kept: Some(Arc::new(cells)), ..table })
    }

    /// This table with `measure` deciding what stays a number.
    pub(crate) fn recast(&self, measure: Columns, control: &Control) -> Result<&Self> {
        match (&self.kept, &self.reading) {
            _ if self.read_for == Some(measure) => Ok(self),
            (Some(cells), Some(reading)) => cells.table(measure, reading, control),
            _ if measure == Columns::States || self.unbinned.is_none() => Ok(self),
            _ => Err(Error::usage(message!(
                "this table was cut into bins, and the score takes measurements: read it with the \
                 same {}",
                Setting::Score
            ))),
        }
    }
}

impl Cells {
    fn read(&self, measure: Columns, watch: &Watch) -> Result<(Table, Notices)> {
        let (rules, mut notices) = (Rules { measure, ..self.rules.clone() }, self.notices.clone());
        Ok((rules::apply(self.sheet.clone(), &rules, watch, &mut notices)?, notices))
    }
}

impl Recast for Cells {
    fn table(&self, measure: Columns, reading: &Reading, control: &Control) -> Result<&Table> {
        let slot = &self.tables[measure as usize];
        if let Some(table) = slot.get() {
            return Ok(table);
        }
        let (table, notices) = self.read(measure, &Watch::new(&reading.file, control))?;
        let table = table.read_from(&reading.file, reading.sha256.clone(), notices.finish());
        Ok(slot.get_or_init(|| table))
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Cells").finish_non_exhaustive()
    }
}
