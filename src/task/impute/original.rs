//! The table whose blanks are filled, as the user has it.

use crate::data::rules::{Notices, make_distinct};
use crate::data::{NewRows, Schema, Series, Table, Watch, sheet_of};
use crate::format::table::ReadOptions;
use crate::format::table::rows::Verbatim;
use crate::format::text::file_name;
use crate::run::{Control, Error, Result};
use std::path::PathBuf;

/// A table as the user has it, with the columns and rows that a model leaves out.
#[derive(Debug, Clone)]
#[allow(clippy::large_enum_variant, reason = "a run has one, and callers build it")]
pub enum Original {
    /// A file, and how it is laid out: its encoding, sheet, delimiter, header and decimal mark.
    File(PathBuf, ReadOptions),
    /// Columns in memory.
    Frame(Vec<Series>),
}

impl Original {
    /// Refuses standard input and pipes, which can be read only once.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::File(path, _) if path.as_os_str() == "-" || path.exists() && !path.is_file() => {
                let cause = "a table to fill is read more than once, so it must be a file";
                Err(Error::usage(cause).about(file_name(path)))
            }
            _ => Ok(()),
        }
    }

    /// Every row above any footer.
    pub(super) fn rows(&self, schema: &Schema, control: &Control) -> Result<Table> {
        match self {
            Self::File(path, options) => schema.read(path, NewRows::Evidence, options, control),
            Self::Frame(columns) => schema.apply(columns.clone(), NewRows::Evidence, control),
        }
    }

    /// The columns' names as the reader gives them, and a file's text.
    pub(super) fn into_layout(self, control: &Control) -> Result<(Vec<String>, Option<Verbatim>)> {
        let (mut columns, file) = match self {
            Self::File(path, options) => {
                let file = Verbatim::read(&path, &options, control)?;
                (file.columns(), Some(file))
            }
            Self::Frame(columns) => {
                let watch = Watch::new("the data frame", control);
                (sheet_of(columns, 1, &Default::default(), &watch)?.columns, None)
            }
        };
        make_distinct(&mut columns, &mut Notices::default());
        Ok((columns.into_iter().map(|column| column.name).collect(), file))
    }
}
