//! A user's table, from any file that holds one.

mod write;

pub use write::{escape_cell, unescape_cell, write_table};

use crate::data::{Column, Table};
use crate::run::{Control, Error, Result};
use crate::score::Candidates;
use std::path::Path;

/// How to read a table.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub raw: bool,
}

/// What `solve` and `export` take.
pub enum Input {
    Table(Table),
    Scores(Candidates),
}

/// Reads a table, or local scores if that is what the file holds.
pub fn read_input(path: &Path, options: &ReadOptions, control: &Control) -> Result<Input> {
    let text = super::text::read_text(path)?;
    if path.extension().is_some_and(|e| e == "jkl") {
        return super::jkl::parse(&text, "").map(Input::Scores);
    }
    let mut lines = text.lines();
    let mut columns: Vec<Column> = lines
        .next()
        .unwrap()
        .split(',')
        .map(|n| Column { name: n.into(), states: vec![], missing: None, cells: vec![] })
        .collect();
    for line in lines {
        for (c, cell) in columns.iter_mut().zip(line.split(',')) {
            let s = c.states.iter().position(|s| s == cell).unwrap_or_else(|| {
                c.states.push(cell.into());
                c.states.len() - 1
            });
            c.cells.push(s as u16);
        }
    }
    Ok(Input::Table(Table::new(columns)))
}

pub fn read_table(path: &Path, options: &ReadOptions, control: &Control) -> Result<Table> {
    match read_input(path, options, control)? {
        Input::Table(t) => Ok(t),
        _ => Err(Error::input("scores")),
    }
}
