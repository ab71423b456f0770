//! The table as analysed, with all that is needed to repeat a result from it.

use super::destination::Destination;
use crate::data::escape::escape_cell;
use crate::data::number::spell;
use crate::data::rules::MISSING_LABEL;
use crate::data::{Column, Form, Table, WeightKind};
use crate::graph::VarSet;
use crate::run::Result;
use itertools::Itertools;
use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

/// Writes the table as CSV.
pub fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    write_delimited(table, b',', out)
}

/// Writes the table in the format that the path names.
pub fn save_table(table: &Table, path: &Path) -> Result<()> {
    let destination = Destination::named(path)?;
    destination.write(|out| write_delimited(table, destination.delimiter, out))
}

/// One column of the file.
enum Field<'a> {
    States(Vec<String>, &'a [u16]),
    Regimes(Vec<String>, &'a [u32]),
    Numbers(Cow<'a, [f64]>),
    /// Levels, and ranks among them.
    Ranks(Vec<String>, &'a [f64]),
    Subjects(&'a [u32]),
    Constant(&'static str),
}

impl<'a> Field<'a> {
    /// `levels` are those of an ordinal.
    fn of(column: &'a Column, levels: Option<&[String]>) -> Self {
        let escaped = |all: &[String]| all.iter().map(|state| escape_cell(state).into()).collect();
        match (&column.values, levels) {
            (None, _) => Self::States(escaped(&column.states), &column.cells),
            (Some(ranks), Some(levels)) => Self::Ranks(escaped(levels), ranks),
            (Some(numbers), None) => Self::Numbers(numbers.into()),
        }
    }

    fn write(&self, row: usize, writer: &mut csv::Writer<&mut dyn Write>) -> csv::Result<()> {
        match self {
            Self::States(texts, cells) => writer.write_field(&texts[usize::from(cells[row])]),
            Self::Regimes(texts, cells) => writer.write_field(&texts[cells[row] as usize]),
            Self::Numbers(numbers) if numbers[row].is_nan() => writer.write_field(MISSING_LABEL),
            Self::Numbers(numbers) => writer.write_field(spell(numbers[row])),
            Self::Ranks(_, ranks) if ranks[row].is_nan() => writer.write_field(MISSING_LABEL),
            Self::Ranks(levels, ranks) => writer
                .write_field(&levels[(ranks[row].round() as usize).clamp(1, levels.len()) - 1]),
            Self::Constant(text) => writer.write_field(text),
            Self::Subjects(subjects) => writer.write_field((subjects[row] + 1).to_string()),
        }
    }
}

fn write_delimited(table: &Table, delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
    let levels = |place: usize| {
        let variable = table.schema.as_ref()?.variables.get(place)?;
        let has_levels = variable.kind == Form::Ordinal && !variable.states.is_empty();
        has_levels.then_some(&variable.states[..])
    };
    let fields = table.columns.iter().enumerate().map(|(at, column)| Field::of(column, levels(at)));
    let (mut names, mut fields) = (table.names(), fields.collect_vec());
    for (mut name, field) in described(table) {
        while names.contains(&name) {
            name.push('_');
        }
        names.push(name);
        fields.push(field);
    }
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(out);
    writer.write_record(names.iter().map(|name| escape_cell(name).into_owned())).map_err(plain)?;
    for row in 0..table.rows() {
        fields.iter().try_for_each(|field| field.write(row, &mut writer)).map_err(plain)?;
        writer.write_record(None::<&[u8]>).map_err(plain)?;
    }
    writer.flush()
}

/// The columns that describe the rows, under the names that they were read by.
fn described(table: &Table) -> Vec<(String, Field<'_>)> {
    let roles = table.schema.as_ref().map(|schema| schema.recipe.roles.clone()).unwrap_or_default();
    let design = &table.design;
    let mut fields = Vec::new();
    // Reading the subjects again gives their design effect again, so the weights must not hold it.
    let effect = design.effect.filter(|_| design.subjects.is_some());
    let are_counts = roles.counts.is_some();
    // A column that changed nothing is written too, so that the same options read the file.
    match (&design.weights, roles.counts.or(roles.weights), effect) {
        (Some(weights), name, Some(effect)) => {
            let given = weights.of_row.iter().map(|weight| weight * effect);
            let given = given.map(|weight| if are_counts { weight.round() } else { weight });
            fields.extend(name.map(|name| (name, Field::Numbers(given.collect()))));
        }
        (Some(weights), name, None) => {
            let usual = if weights.kind == WeightKind::Counts { "counts" } else { "weights" };
            fields.push((name.unwrap_or(usual.into()), Field::Numbers(weights.of_row[..].into())));
        }
        (None, name, _) => fields.extend(name.map(|name| (name, Field::Constant("1")))),
    }
    match (&design.interventions, roles.interventions) {
        (Some(found), name) => {
            let listed = |set: &VarSet| {
                escape_cell(&set.iter().map(|v| &table.columns[v].name).join(";")).into()
            };
            let field = Field::Regimes(found.regimes.iter().map(listed).collect(), &found.of_row);
            fields.push((name.unwrap_or("interventions".into()), field));
        }
        (None, name) => fields.extend(name.map(|name| (name, Field::Constant("")))),
    }
    let subjects = design.subjects.as_deref().map(Field::Subjects);
    fields.extend(subjects.map(|field| (roles.cluster.unwrap_or("subject".into()), field)));
    fields
}

/// Keeps the kind of an error, by which a closed pipe is known.
fn plain(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
