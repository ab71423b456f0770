//! Whether a score suits a table, and if not, which columns are the cause.

use super::alike::Alike;
use super::names::named;
use super::{Columns, ScoreFunction};
use crate::data::{Column, Table};
use crate::graph::VarSet;
use crate::run::{Error, Result, Setting, message};
use crate::stats::Sample;
use itertools::Itertools;

/// Refuses columns of the wrong kind, cells that are no finite number, and a variable that no row
/// informs.
pub fn validate(table: &Table, function: ScoreFunction) -> Result<()> {
    check_columns(table, function)?;
    for group in &Alike::all(table) {
        check_rows(table, function, group, &Sample::new(table, &group.set_in))?;
    }
    Ok(())
}

fn check_columns(table: &Table, function: ScoreFunction) -> Result<()> {
    let found = |test: &dyn Fn(&Column) -> bool| {
        let found: VarSet = table.columns.iter().positions(test).collect();
        (!found.is_empty()).then(|| named(table, &found))
    };
    let score = function.score;
    let wrong_kind = match score.columns() {
        Columns::States => found(&Column::is_measured).map(|names| {
            message!(
                "{score} needs states, and the table has measurements in {}: use {}, or read the \
                 table for this score so that they are binned",
                names,
                Setting::Score.to("auto")
            )
        }),
        Columns::Measurements => found(&|column| column.arity() > 1).map(|names| {
            message!(
                "{score} needs measurements, and the table has states in {}: use {}, or {} them",
                names,
                Setting::Score.to("mixed"),
                Setting::Exclude
            )
        }),
        Columns::Both | Columns::Judged => None,
    };
    let odd = |value: &f64| value.is_infinite() || value.is_nan() && !table.design.fills_gaps;
    let has_odd = |column: &Column| column.values.as_ref().is_some_and(|all| all.iter().any(odd));
    let fault = wrong_kind.or_else(|| {
        Some(message!(
            "a measurement is missing or infinite in {}: gaps need {} or {}, and {} makes any \
             cell a gap",
            found(&has_odd)?,
            Setting::Missing.to("drop-rows"),
            Setting::Missing.to("em"),
            Setting::Na
        ))
    });
    fault.map_or(Ok(()), |fault| Err(Error::input(fault)))
}

fn check_rows(
    table: &Table,
    function: ScoreFunction,
    group: &Alike,
    sample: &Sample,
) -> Result<()> {
    let names = || named(table, &group.children);
    if sample.count == 0 && !group.set_in.is_empty() {
        return Err(Error::input(message!(
            "{} was set in every row, so no row says what causes it: add rows in which it was \
             not set, or take it out of {} and forbid its parents",
            names(),
            Setting::Interventions
        )));
    }
    let needs_spread = function.score.definition().needs_spread
        && group.children.iter().any(|child| table.columns[child].is_measured());
    if sample.size < 1.0 || needs_spread && sample.size <= 1.0 {
        let size = sample.size;
        return Err(Error::input(message!("too few rows for {}: they amount to {size}", names())));
    }
    Ok(())
}
