//! Whether a score suits a table, and if not, which columns are the cause.

use super::names::named;
use super::relations::{collinear, linear_relations};
use super::sample::{Alike, Sample};
use super::{Columns, ScoreFunction};
use crate::data::{Column, Table};
use crate::graph::VarSet;
use crate::run::{Control, Error, Result};
use itertools::Itertools;

/// Refuses columns of the wrong kind, cells that are no finite number, a variable that no row
/// informs, and columns that make the likelihood unbounded.
/// If the run stops, the search for linear relations is given up.
pub fn validate_within(table: &Table, function: ScoreFunction, control: &Control) -> Result<()> {
    let function = function.resolved(table);
    check_columns(table, function)?;
    for group in &Alike::all(table) {
        check_rows(table, function, group, &Sample::new(table, &group.set_in))?;
    }
    let relations = linear_relations(table, function, control);
    relations.first().map_or(Ok(()), |relation| Err(collinear(table, relation)))
}

fn check_columns(table: &Table, function: ScoreFunction) -> Result<()> {
    let refuse = |test: &dyn Fn(&Column) -> bool, cause: &dyn Fn(String) -> String| {
        let found: VarSet = table.columns.iter().positions(test).collect();
        if found.is_empty() { Ok(()) } else { Err(Error::input(cause(named(table, &found)))) }
    };
    let score = function.score;
    match score.columns() {
        Columns::States => refuse(&Column::is_measured, &|names| {
            format!(
                "{score} needs states, and the table has measurements in {names}: use ‹score=auto›, \
                 or read the table for this score so that they are binned"
            )
        })?,
        Columns::Measurements => {
            refuse(&|column| !column.is_measured() && column.arity() > 1, &|names| {
                format!(
                    "{score} needs measurements, and the table has states in {names}: use a mixed \
                 score, ‹score=dg› or ‹score=bic-cg›, or ‹exclude› them"
                )
            })?
        }
        Columns::Both => {}
    }
    let odd = |value: &f64| value.is_infinite() || value.is_nan() && !table.design.fills_gaps;
    let has_odd = |column: &Column| column.values.as_ref().is_some_and(|all| all.iter().any(odd));
    refuse(&has_odd, &|names| {
        format!(
            "a measurement is missing or infinite in {names}: gaps need ‹missing=drop-rows› or \
             ‹missing=em›, and ‹na› makes any cell a gap"
        )
    })
}

fn check_rows(
    table: &Table,
    function: ScoreFunction,
    group: &Alike,
    sample: &Sample,
) -> Result<()> {
    let names = || named(table, &group.children);
    if sample.count == 0 && !group.set_in.is_empty() {
        return Err(Error::input(format!(
            "{} was set in every row, so no row says what causes it: add rows in which it was \
             not set, or take it out of ‹interventions› and forbid its parents",
            names()
        )));
    }
    let needs_spread = function.score.definition().needs_spread
        && group.children.iter().any(|child| table.columns[child].is_measured());
    if sample.size < 1.0 || needs_spread && sample.size <= 1.0 {
        let size = sample.size;
        return Err(Error::input(format!("too few rows for {}: they amount to {size}", names())));
    }
    Ok(())
}
