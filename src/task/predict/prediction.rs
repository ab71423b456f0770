//! What `predict` returns.

use crate::data::Labels;
use crate::format::network::rows::{RowWriter, unless_closed};
use crate::format::table::Destination;
use crate::network::{Answer, Belief};
use crate::run::{Note, NoteKind, Result, Setting, message};
use itertools::Itertools;
use std::io::{self, Write};
use std::path::Path;

/// One variable's distribution in each of some rows.
#[derive(Debug, Clone)]
pub struct Prediction {
    columns: Vec<String>,
    /// Row by row.
    values: Vec<f64>,
    kept: Vec<Labels>,
    is_measured: bool,
    is_exact: bool,
    pub(super) notes: Vec<Note>,
}

impl Prediction {
    /// A measurement has no `states`.
    pub(super) fn new(states: &[String], answers: Vec<Answer>, kept: Vec<Labels>) -> Self {
        let is_measured = states.is_empty();
        let columns = if is_measured { vec!["mean".into(), "sd".into()] } else { states.to_vec() };
        let (sampling, impossible) = (sampling_note(&answers), impossible_note(&answers));
        let mut values = Vec::with_capacity(answers.len() * columns.len());
        for answer in answers {
            match answer.belief {
                Some(Belief::Probabilities(probabilities)) => values.extend(probabilities),
                Some(Belief::Moments { mean, sd }) => values.extend([mean, sd]),
                None => values.extend(columns.iter().map(|_| f64::NAN)),
            }
        }
        let is_exact = sampling.is_none();
        Self {
            columns,
            values,
            kept,
            is_measured,
            is_exact,
            notes: sampling.into_iter().chain(impossible).collect(),
        }
    }

    /// The target's states or levels, or `mean` and `sd` for a measurement.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// For each row a number for each column: all NaN if its other cells have probability 0.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks(self.columns.len())
    }

    /// The name and the cells of each column that [`Schema::keep`](crate::Schema::keep) asked for.
    /// A file has them first.
    pub fn kept(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.kept.iter().map(|Labels { column, texts, of_row }| {
            (column.as_str(), of_row.iter().map(|&text| texts[text as usize].as_str()).collect())
        })
    }

    /// Whether the columns are `mean` and `sd`.
    pub fn is_measured(&self) -> bool {
        self.is_measured
    }

    /// Whether no row needed sampling.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Writes CSV, with blanks for NaN. It ends without an error when the reader of a pipe has gone.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        unless_closed(self.write(out, b','))
    }

    /// Writes a file in the format that the path names, as [`Table::save`](crate::Table::save) does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let destination = Destination::named(path.as_ref())?;
        destination.write(|out| self.write(out, destination.delimiter))
    }

    fn write(&self, out: &mut dyn Write, delimiter: u8) -> io::Result<()> {
        let (names, kept): (Vec<_>, Vec<_>) = self.kept().unzip();
        let names = names.into_iter().map(String::from).chain(self.columns.clone()).collect_vec();
        let mut writer = RowWriter::new(out, delimiter, &names)?;
        for (number, row) in self.rows().enumerate() {
            kept.iter().try_for_each(|cells| writer.text(cells[number]))?;
            row.iter()
                .try_for_each(|&x| if x.is_nan() { writer.text("") } else { writer.number(x) })?;
            writer.end_row()?;
        }
        writer.finish()
    }
}

fn sampling_note(answers: &[Answer]) -> Option<Note> {
    let worths = answers.iter().filter_map(|answer| answer.effective_draws).collect_vec();
    let least = worths.iter().copied().reduce(f64::min)?;
    Some(Note::new(
        NoteKind::Sampled,
        message!(
            "the network allows no exact answer for {} of {} rows, which are estimated by sampling; \
         the least precise is worth {least:.0} independent draws, and {} gives others",
            worths.len(),
            answers.len(),
            Setting::Seed
        ),
    ))
}

fn impossible_note(answers: &[Answer]) -> Option<Note> {
    let rows = answers.iter().positions(|answer| answer.belief.is_none()).collect_vec();
    let first = rows.first()? + 1;
    Some(Note::new(
        NoteKind::Impossible,
        format!(
            "rows whose cells have probability 0 in the network are left blank: {}, the first being row {first}",
            rows.len()
        ),
    ))
}
