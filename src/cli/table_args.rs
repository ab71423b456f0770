//! The options of the table reader, which every command that takes a table shares.

use crate::data::Table;
use crate::format::table::{self, Input, ReadOptions};
use crate::run::{Control, Result};
use std::path::Path;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading the table")]
pub struct TableArgs {
    /// Turn off every rule for columns: each distinct cell is a state
    #[arg(long)]
    pub raw: bool,
}

impl TableArgs {
    /// Reads a table, says what was decided, and honours `--save-table`.
    pub fn read_table(&self, path: &Path, control: &Control) -> Result<Table> {
        table::read_table(path, &ReadOptions { raw: self.raw }, control)
    }

    /// The same, for a file that may hold local scores.
    pub fn read_input(&self, path: &Path, control: &Control) -> Result<Input> {
        table::read_input(path, &ReadOptions { raw: self.raw }, control)
    }

    /// The files that these options read, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }
}
