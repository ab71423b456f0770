//! A user's table, from any file that holds one.
//!
//! Bytes become text (`source`, `workbook`), records (`dialect`, `records`) and named columns of
//! cells (`titles`, `layout`, `rows`, `odd_rows`). The rules in `data` do the rest. Each of these modules uses
//! only those named before it.

mod columns_file;
mod destination;
mod dialect;
mod foreign;
mod layout;
mod odd_rows;
mod options;
mod records;
pub mod rows;
mod source;
#[cfg(test)]
mod tests;
mod titles;
mod workbook;
mod write;

pub use crate::data::escape::{escape_cell, unescape_cell};
pub use columns_file::{draft_columns_file, read_columns_file};
pub use destination::Destination;
pub use options::ReadOptions;
pub use write::{save_table, write_table};

use super::jkl;
use crate::data::rules;
use crate::data::{NewRows, Schema, Table};
use crate::run::{Control, Error, ErrorKind, Phase, Result, message};
use crate::score::Candidates;
use destination::extension;
use source::Source;
use std::path::Path;

/// What a file held: data, or the local scores that were made from some.
#[derive(Debug, Clone)]
#[allow(clippy::large_enum_variant, reason = "a run has one, and callers match on it")]
pub enum Input {
    /// Rows of observations.
    Table(Table),
    /// Local scores, as in a .jkl file.
    Scores(Candidates),
}

/// Reads a table, or local scores if that is what the file holds.
pub fn read_input(path: &Path, options: &ReadOptions, control: &Control) -> Result<Input> {
    let _meter = control.meter(Phase::Reading);
    let mut source = Source::open(path, options, control)?;
    if !holds_scores(path, &mut source)? {
        return read(path, source, options, None).map(Input::Table);
    } else if let Some(setting) = options.rules.about_columns() {
        return Err(Error::usage(message!("{} needs a table, not local scores", setting)));
    }
    jkl::read(source.lines, control).map(Input::Scores)
}

/// Reads a table from CSV or other delimited text, a GOBNILP `.dat` file or a workbook. `-` is
/// standard input.
pub fn read_table(path: &Path, options: &ReadOptions, control: &Control) -> Result<Table> {
    let _meter = control.meter(Phase::Reading);
    read(path, open_table(path, options, control)?, options, None)
}

/// Reads rows through a schema. Of `options`, only what concerns the file applies.
pub fn read_new_rows(
    path: &Path,
    schema: &Schema,
    purpose: NewRows,
    options: &ReadOptions,
    control: &Control,
) -> Result<Table> {
    let schema = schema.clone().keep_footer(options.rules.keep_footer);
    let _meter = control.meter(Phase::Reading);
    let rules = rules::Rules { decimal: options.rules.decimal, ..schema.rules() };
    let options = &ReadOptions { rules, ..options.clone() };
    read(path, open_table(path, options, control)?, options, Some((&schema, purpose)))
}

fn open_table(path: &Path, options: &ReadOptions, control: &Control) -> Result<Source> {
    let mut source = Source::open(path, options, control)?;
    if holds_scores(path, &mut source)? {
        return Err(source.watch.error("holds local scores, but a table of data is needed here"));
    }
    Ok(source)
}

fn read(
    path: &Path,
    source: Source,
    options: &ReadOptions,
    new_rows: Option<(&Schema, NewRows)>,
) -> Result<Table> {
    let purpose = new_rows.map(|(_, purpose)| purpose);
    let Source { lines, from_workbook, other_sheets, watch, digest, mut notices } = source;
    let dialect = records::Dialect {
        from_workbook,
        gobnilp: extension(path) == "dat",
        keeps_blank_rows: purpose == Some(NewRows::Evidence),
    };
    let steps = || {
        let mut records = records::Records::new(lines, &watch, options, dialect)?;
        let layout = layout::Layout::find(&mut records, options, &mut notices)?;
        let sheet = rows::collect(&mut records, &layout, &options.rules, &watch)?;
        if purpose.is_none() && sheet.columns.iter().any(|column| column.codes.len() < 2) {
            return Err(watch.error("only one row of data; at least two are needed"));
        } else if purpose != Some(NewRows::Evidence) {
            odd_rows::check(&sheet.columns, &layout, &records, options, &mut notices)?;
        }
        match new_rows {
            Some((schema, purpose)) => schema.conform(sheet, purpose, &watch, &mut notices),
            None => Table::from_sheet(sheet, &options.rules, &watch, &mut notices),
        }
    };
    let table = steps().map_err(|error| match other_sheets {
        Some(others) if error.kind() == ErrorKind::Input => {
            Error::input(message!("{} ({})", error, others))
        }
        _ => error,
    })?;
    Ok(table.read_from(&watch.file, digest.hexadecimal(), notices.finish()))
}

fn holds_scores(path: &Path, source: &mut Source) -> Result<bool> {
    Ok(match extension(path).as_str() {
        "jkl" | "scores" if path.is_file() => true,
        "csv" | "tsv" => false,
        _ => looks_like_scores(source.lines.peek()?),
    })
}

/// A count of variables, then `name count`, then `score k` and k parents.
fn looks_like_scores(start: &str) -> bool {
    let lines =
        start.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<Vec<&str>> =
        lines.take(3).map(|line| line.split_whitespace().take(3).collect()).collect();
    let is_count = |word: &str| word.parse::<usize>().is_ok();
    let is_family = |words: &Vec<&str>| words[0].parse::<f64>().is_ok();
    matches!(&lines[..], [first, second, rest @ ..]
        if first.len() == 1 && is_count(first[0])
            && second.len() == 2 && is_count(second[1])
            && rest.iter().all(is_family))
}
