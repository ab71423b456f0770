//! The table's variables as an effect reads them: numbers in place of bins, and any further lags.

use super::frame::Variable;
use super::unroll::{Node, Unrolled};
use crate::analysis::bootstrap::draw::resample;
use crate::data::number::spell;
use crate::data::{Column, Design, Form, State, Table};
use crate::run::Random;
use itertools::Itertools;
use std::borrow::Cow;

pub struct Study<'a> {
    pub table: &'a Table,
    pub unrolled: Unrolled,
    /// One for each of the table's.
    pub columns: Vec<Cow<'a, Column>>,
}

/// The table's rows, or a resample of them.
pub struct Drawn<'a> {
    pub rows: Vec<usize>,
    /// By the places in `rows`.
    pub design: Cow<'a, Design>,
}

impl<'a> Drawn<'a> {
    pub fn whole(table: &'a Table) -> Self {
        Self { rows: (0..table.rows()).collect(), design: Cow::Borrowed(&table.design) }
    }

    /// The rows that a bootstrap draws with this generator.
    pub fn again(table: &Table, random: &mut Random) -> Self {
        let numbers = Column::measured("row", (0..table.rows()).map(|row| row as f64).collect());
        let drawn =
            resample(&Table { design: table.design.clone(), ..Table::new(vec![numbers]) }, random);
        let rows = drawn.columns[0].values.iter().flatten().map(|&row| row as usize).collect();
        Self { rows, design: Cow::Owned(drawn.design) }
    }
}

impl<'a> Study<'a> {
    /// The cause keeps its bins if `values` name one. Any measurement of two values but the outcome
    /// is read as two states.
    pub fn new(table: &'a Table, cause: usize, outcome: usize, values: [Option<&str>; 2]) -> Self {
        let read = |(variable, column): (usize, &'a Column)| {
            let is_named = |state: &String| variable == cause && values.contains(&Some(state));
            match table.numbers_behind(variable) {
                Some(_) if column.states.iter().any(is_named) => Cow::Borrowed(column),
                Some(numbers) => Cow::Owned(Column::measured(&column.name, numbers.to_vec())),
                None if variable == outcome => Cow::Borrowed(column),
                None => as_two_states(column, levels(table, variable))
                    .map_or(Cow::Borrowed(column), Cow::Owned),
            }
        };
        let columns = table.columns.iter().enumerate().map(read).collect();
        Self { table, unrolled: Unrolled::new(table, cause), columns }
    }

    pub fn name(&self, variable: usize) -> &str {
        &self.unrolled.nodes[variable].name
    }

    /// A variable's number or state in a row. NaN is a gap.
    pub fn value(&self, variable: usize, row: usize) -> f64 {
        let Node { column, steps, .. } = self.unrolled.nodes[variable];
        let (Some(row), column) = (self.before(row, steps), &self.columns[column]) else {
            return f64::NAN;
        };
        // A column that was a measurement has gaps, however the table treats those of states.
        let has_gaps = self.table.design.fills_gaps || matches!(column, Cow::Owned(_));
        match &column.values {
            Some(values) => values[row],
            None if has_gaps && column.is_missing(row) => f64::NAN,
            None => f64::from(column.cells[row]),
        }
    }

    pub fn variable(&self, variable: usize, rows: &[usize], weights: &[f64]) -> Variable {
        let values = rows.iter().map(|&row| self.value(variable, row)).collect();
        let states = self.columns[self.unrolled.nodes[variable].column].states.clone();
        Variable::new(self.name(variable), values, states, weights)
    }

    /// The same subject's row, so many times earlier.
    pub fn before(&self, row: usize, steps: usize) -> Option<usize> {
        let previous = |row: usize| Some(self.table.design.lags.as_ref()?.previous[row]? as usize);
        (0..steps).try_fold(row, |row, _| previous(row))
    }

    /// Whether an experiment set the variable, at its own time.
    pub fn was_set(&self, variable: usize, row: usize) -> bool {
        let (design, node) = (&self.table.design, &self.unrolled.nodes[variable]);
        let (present, lag) = node.lagged.unwrap_or((variable, 0));
        design.interventions.is_some()
            && self.before(row, lag).is_some_and(|row| design.was_set(present, row))
    }
}

/// The names of an ordinal variable's ranks; none for any other.
pub fn levels(table: &Table, variable: usize) -> &[String] {
    let described = table.schema.as_ref().and_then(|schema| schema.variables.get(variable));
    described.filter(|found| found.kind == Form::Ordinal).map_or(&[], |found| &found.states)
}

fn as_two_states(column: &Column, levels: &[String]) -> Option<Column> {
    let values = column.values.as_ref()?;
    let distinct = values.iter().filter(|value| !value.is_nan()).unique_by(|value| value.to_bits());
    let (&a, &b) = distinct.collect_tuple()?;
    let (low, high) = (a.min(b), a.max(b));
    let level = |rank: f64| levels.get((rank as usize).checked_sub(1)?).cloned();
    let states = [low, high].map(|value| level(value).unwrap_or_else(|| spell(value)));
    let state = |&value: &f64| if value.is_nan() { 2 } else { State::from(value == high) };
    let cells = values.iter().map(state).collect();
    Some(Column { missing: Some(2), ..Column::discrete(&column.name, states.into(), cells) })
}
