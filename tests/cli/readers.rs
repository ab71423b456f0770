//! Tables as users really save them, and the columns that describe their rows.

mod advice;
mod cells;
mod columns_file;
mod inspect;
mod limits;
mod plain_readings;
mod roles;
mod workbooks;

use crate::support::{Scratch, words};
use serde_json::Value;
use std::fmt::Display;

/// A folder with the file `t.csv`.
fn with_text(text: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t.csv", text);
    scratch
}

fn with_rows(header: &str, count: usize, row: impl Fn(usize) -> String) -> Scratch {
    let rows: String = (0..count).map(|number| row(number) + "\n").collect();
    with_text(format!("{header}\n{rows}"))
}

/// A table of this column and then `group`.
fn with_column(name: &str, cells: impl IntoIterator<Item = impl Display>) -> Scratch {
    let cells: Vec<_> = cells.into_iter().collect();
    with_rows(&format!("{name},group"), cells.len(), |row| format!("{},g{}", cells[row], row % 2))
}

fn inspect(scratch: &Scratch, flags: &str) -> Value {
    scratch.json(&words(&format!("inspect t.csv {flags}")))
}

fn refusal(scratch: &Scratch, flags: &str) -> String {
    scratch.error(&words(&format!("inspect t.csv {flags}")))
}

/// The messages of the reader's decisions of one kind, a line each.
fn said(report: &Value, kind: &str) -> String {
    let decisions = report["input"]["decisions"].as_array().unwrap().iter();
    let chosen = decisions.filter(|decision| decision["kind"] == kind);
    chosen.map(|decision| decision["message"].as_str().unwrap().to_string() + "\n").collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in: {text}");
}
