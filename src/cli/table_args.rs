//! The options of the table reader, which every command that takes a table shares.

use super::console;
use crate::data::Table;
use crate::format::table::{self, Decimal, Discretize, Input, Missing, ReadOptions};
use crate::run::{Control, Error, Result, write_atomically};
use encoding_rs::Encoding;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading the table")]
pub struct TableArgs {
    /// Turn off every rule for columns: each distinct cell is a state
    #[arg(long, conflicts_with_all = ["missing", "na", "bins", "discretize", "ignore_case"])]
    pub raw: bool,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or as a byte-order mark says]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// The sheet of a workbook, by name or number [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What separates cells: one character, `tab` or `blanks` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<u8>,
    /// Pass over this many lines at the top
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// The first row holds names, even if it looks like data
    #[arg(long)]
    header: bool,
    /// The first row is data; columns are called V1, V2, ...
    #[arg(long, conflicts_with_all = ["header", "header_rows"])]
    no_header: bool,
    /// Rows of names; with 2, a name is "question: option"
    #[arg(long, value_name = "N")]
    header_rows: Option<u8>,
    /// The row below the names gives each column's number of states
    #[arg(long)]
    arities: bool,
    /// What to do about missing cells [default: state]
    #[arg(long, value_enum, value_name = "HOW")]
    missing: Option<Missing>,
    /// More cells that mean missing, such as -99,unknown
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    na: Vec<String>,
    /// Cells that are ordinary states although they look missing, such as NA
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    not_na: Vec<String>,
    /// The decimal mark; also reads grouped thousands, currency and percentages as numbers
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Keep columns that look like identifiers or free text
    #[arg(long, value_name = "NAMES")]
    include: Vec<String>,
    /// Leave columns out
    #[arg(long, value_name = "NAMES")]
    exclude: Vec<String>,
    /// Bins for a column of over 20 distinct numbers [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000))]
    bins: Option<u16>,
    /// How to cut such a column [default: quantile]
    #[arg(long, value_enum, value_name = "HOW")]
    discretize: Option<Discretize>,
    /// Merge states that differ only in case
    #[arg(long)]
    ignore_case: bool,
    /// Cut points, merged and unseen states by column (TOML; `inspect -o` writes a draft)
    #[arg(long, value_name = "FILE")]
    columns: Option<PathBuf>,
    /// Write the table as analysed, as CSV
    #[arg(long, value_name = "FILE")]
    save_table: Option<PathBuf>,
}

impl TableArgs {
    /// Reads a table, says what was decided, and honours `--save-table`.
    pub fn read_table(&self, path: &Path, control: &Control) -> Result<Table> {
        let table = table::read_table(path, &self.options()?, control)?;
        self.announce_and_save(&table, path)?;
        Ok(table)
    }

    /// The same, for a file that may hold local scores.
    pub fn read_input(&self, path: &Path, control: &Control) -> Result<Input> {
        let input = table::read_input(path, &self.options()?, control)?;
        match &input {
            Input::Table(table) => self.announce_and_save(table, path)?,
            Input::Scores(_) if self.files().next().is_some() || !self.exclude.is_empty() => {
                let flags = "--columns, --exclude and --save-table";
                return Err(Error::usage(format!("{flags} need a table, not local scores")));
            }
            Input::Scores(_) => {}
        }
        Ok(input)
    }

    /// The files that these options read or write, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.columns.as_deref().into_iter().chain(self.save_table.as_deref())
    }

    pub fn options(&self) -> Result<ReadOptions> {
        let columns = self.columns.as_deref().map(table::read_columns_file).transpose()?;
        Ok(ReadOptions {
            raw: self.raw,
            encoding: self.encoding,
            sheet: self.sheet.clone(),
            delimiter: self.delimiter,
            skip: self.skip.unwrap_or(0),
            header: self.header,
            header_rows: if self.no_header { Some(0) } else { self.header_rows.map(usize::from) },
            arities: self.arities,
            missing: self.missing.unwrap_or_default(),
            na: self.na.clone(),
            not_na: self.not_na.clone(),
            decimal: self.decimal,
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            bins: self.bins.map(usize::from),
            discretize: self.discretize.unwrap_or_default(),
            ignore_case: self.ignore_case,
            columns: columns.unwrap_or_default(),
        })
    }

    fn announce_and_save(&self, table: &Table, input: &Path) -> Result<()> {
        for decision in table.reading.iter().flat_map(|reading| &reading.decisions) {
            console::say(if decision.is_warning() { "warning" } else { "note" }, &decision.message);
        }
        let Some(path) = &self.save_table else { return Ok(()) };
        super::output::check_destination(
            path,
            std::iter::once(input).chain(self.columns.as_deref()),
        )?;
        write_atomically(path, |out| table::write_table(table, out))
    }
}

fn parse_encoding(label: &str) -> std::result::Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
        .ok_or("expected a name such as windows-1252, macintosh, shift_jis or utf-16le")
}

fn parse_delimiter(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"blanks" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, `tab` or `blanks`"),
    }
}
