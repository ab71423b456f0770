//! What `impute` returns.

use super::blanks::Blanks;
use super::values::{Value, Values};
use crate::data::Schema;
use crate::format::network::rows::unless_closed;
use crate::format::table::Destination;
use crate::format::table::rows::{Replacement, Verbatim};
use crate::network::Network;
use crate::run::{Error, Note, NoteKind, Result, message, quoted};
use itertools::Itertools;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The cells that fill a table's blanks, once or for each of several draws.
#[derive(Debug, Clone)]
pub struct Imputation {
    blanks: Blanks,
    schema: Schema,
    /// Each variable's states or levels.
    labels: Vec<Vec<String>>,
    /// For each draw, a value for each blank.
    sets: Vec<Vec<Value>>,
    draws: Option<usize>,
    notes: Vec<Note>,
}

/// One blank, and what fills it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Filled<'a> {
    /// From 0, and 0 without draws.
    pub draw: usize,
    /// Among the original's rows, from 0.
    pub row: usize,
    /// Among the original's columns, from 0.
    pub position: usize,
    /// That column's name, as a variable has it.
    pub column: &'a str,
    /// What belongs there.
    pub value: Fill<'a>,
}

/// What fills a blank.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fill<'a> {
    /// For a measurement, binned or not.
    Number(f64),
    /// A state, or an ordinal's level.
    State {
        /// Its name in the network.
        label: &'a str,
        /// A row that has it in this column. Copying that cell keeps the column's spelling and type.
        like: Option<usize>,
    },
}

impl Imputation {
    pub(super) fn new(
        blanks: Blanks,
        network: &Network,
        sets: Vec<Vec<Value>>,
        draws: Option<usize>,
    ) -> Self {
        let labels = network.nodes.iter().enumerate();
        let labels = labels.map(|(v, node)| network.levels(v).unwrap_or(&node.states).to_vec());
        let (schema, labels) = (network.schema(), labels.collect());
        let mut imputation = Self { blanks, schema, labels, sets, draws, notes: Vec::new() };
        imputation.notes = imputation.remarks();
        imputation
    }

    fn remarks(&self) -> Vec<Note> {
        let (places, counts) = (&self.blanks.places, self.schema.recipe.roles.counts.as_ref());
        let columns = places.iter().map(|place| place.1).unique().count();
        let plural = |count: usize, word: &str| {
            format!("{count} {word}{}", if count == 1 { "" } else { "s" })
        };
        let filled = format!("{} in {}", plural(places.len(), "blank"), plural(columns, "column"));
        let summary = match self.draws {
            _ if places.is_empty() => message!("no variable has a blank to fill"),
            None => message!("{filled} filled by the mean or the likeliest state"),
            Some(count) => message!(
                "{filled} drawn {}, which the column {} tells apart",
                plural(count, "time"),
                quoted(self.draw_column())
            ),
        };
        let shared = counts.filter(|_| self.draws.is_some() && !places.is_empty()).map(|name| {
            message!("the individuals that {} counts in a row share its draw", quoted(name))
        });
        let all = [summary].into_iter().chain(shared);
        self.blanks.notes().chain(all.map(|words| Note::new(NoteKind::Completed, words))).collect()
    }

    /// The number of draws, if blanks were drawn.
    pub fn draws(&self) -> Option<usize> {
        self.draws
    }

    /// The name of the column that numbers the draws: `draw`, with as many `_` as make it new.
    pub fn draw_column(&self) -> String {
        let mut name = String::from("draw");
        while self.blanks.names.contains(&name) {
            name.push('_');
        }
        name
    }

    /// What was done, to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Draw by draw, and within one row by row.
    pub fn cells(&self) -> impl Iterator<Item = Filled<'_>> {
        (0..self.sets.len()).flat_map(|draw| self.cells_of(draw)).map(|(_, cell)| cell)
    }

    /// Each with its variable.
    fn cells_of(&self, draw: usize) -> impl Iterator<Item = (usize, Filled<'_>)> {
        self.blanks.places.iter().zip(&self.sets[draw]).filter_map(
            move |(&(row, variable), value)| {
                let value = match *value {
                    Value::Number(number) => Fill::Number(number),
                    Value::State(state, like) => {
                        Fill::State { label: &self.labels[variable][state], like }
                    }
                };
                let (position, _) = *self.blanks.columns[variable].as_ref()?;
                let column = &self.schema.variables[variable].name;
                Some((variable, Filled { draw, row, position, column, value }))
            },
        )
    }

    /// Writes the original file with its blanks filled, in UTF-8 and with its own delimiter. With
    /// draws its rows come once for each, numbered from 1 in a [last column](Self::draw_column). It
    /// ends without an error when the reader of a pipe has gone.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let file = self.file()?;
        unless_closed(self.write(file, file.delimiter(), out))
    }

    /// The same to a file, atomically: with tabs if it ends in `.tsv`, with commas or the original's
    /// semicolons if in `.csv`, and compressed if in `.gz`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (file, destination) = (self.file()?, Destination::named(path.as_ref())?);
        destination.write(|out| self.write(file, destination.delimiter_for(file.delimiter()), out))
    }

    fn file(&self) -> Result<&Verbatim> {
        let cause = "only a table from a file is written: put the cells into the columns in memory";
        self.blanks.file.as_ref().ok_or_else(|| Error::usage(cause))
    }

    fn write(&self, file: &Verbatim, delimiter: u8, out: &mut dyn Write) -> io::Result<()> {
        let speller = |(variable, column): (usize, &Option<(usize, Values)>)| {
            let (position, Values { numbers, decimals, .. }) = column.as_ref()?;
            let examples = numbers.iter().positions(|&number| number > 0.0).collect_vec();
            let mark = self.schema.variables[variable].decimal;
            Some(file.speller(*position, examples.into_iter(), mark, *decimals))
        };
        let spellers = &self.blanks.columns.iter().enumerate().map(speller).collect_vec();
        let replacement = |(variable, cell): (usize, Filled)| -> Option<Replacement> {
            let text = match cell.value {
                Fill::Number(number) => spellers[variable].as_ref()?(number),
                Fill::State { like: Some(row), .. } => file.cell(row, cell.position).into(),
                Fill::State { label, like: None } => file.spell_text(label),
            };
            Some((cell.row, cell.position, text))
        };
        let set = |draw: usize| self.cells_of(draw).filter_map(replacement);
        let out = &mut BufWriter::new(out);
        match self.draws {
            None => file.write(set(0), delimiter, out),
            Some(count) => {
                let (rows, name) = (self.blanks.count, &self.draw_column());
                file.write_stacked(rows, (0..count).map(set), name, delimiter, out)
            }
        }?;
        out.flush()
    }
}
