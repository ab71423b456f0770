//! What the user may say about how a table is read.

use crate::data::rules::{Decimal, Discretize, Missing, Rules};
use crate::run::{Error, Result, Setting, message};
use crate::score::Score;
use encoding_rs::Encoding;

/// How to read a table. The default applies every rule, as the command line does.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) sheet: Option<String>,
    /// A space stands for any run of blanks.
    pub(crate) delimiter: Option<u8>,
    pub(crate) skip: usize,
    pub(crate) header: bool,
    pub(crate) header_rows: Option<usize>,
    pub(crate) arities: bool,
    pub(crate) rules: Rules,
}

impl ReadOptions {
    /// Reads the table for this score at once, which saves the memory of keeping its cells. The score
    /// decides what stays a measurement: nothing under a discrete score, all under a Gaussian one,
    /// what the table suggests under `auto` and `mixed`, and otherwise what would have been binned.
    pub fn score(mut self, score: Score) -> Self {
        self.rules.is_for_a_score = true;
        self.rules.measure = score.columns();
        self
    }

    /// The text's encoding, such as `windows-1252`. The default is UTF-8, or what a byte-order mark says.
    pub fn encoding(self, name: &str) -> Result<Self> {
        match Encoding::for_label_no_replacement(name.replace("latin-", "latin").as_bytes()) {
            None => Err(Error::usage(message!(
                "{} takes a name such as windows-1252, macintosh, shift_jis or utf-16le",
                Setting::Encoding
            ))),
            encoding => Ok(Self { encoding, ..self }),
        }
    }

    /// What separates cells: one character, `tab` or `blanks`. By default it is detected.
    pub fn delimiter(self, delimiter: &str) -> Result<Self> {
        let byte = match delimiter.as_bytes() {
            b"tab" | b"\\t" => b'\t',
            b"blanks" => b' ',
            &[byte] if !b"\"\r\n".contains(&byte) => byte,
            _ => {
                return Err(Error::usage(message!(
                    "{} takes one ASCII character, `tab` or `blanks`",
                    Setting::Delimiter
                )));
            }
        };
        Ok(Self { delimiter: Some(byte), ..self })
    }

    /// Turns off every rule for columns, so that each distinct cell is a state.
    pub fn raw(mut self, raw: bool) -> Self {
        self.rules.raw = raw;
        self
    }

    /// Picks a workbook's sheet, by name or number. The default is the first visible table.
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.sheet = Some(sheet.into());
        self
    }

    /// Passes over this many lines at the top.
    pub fn skip(mut self, lines: usize) -> Self {
        self.skip = lines;
        self
    }

    /// Says that the first row holds names, however much it looks like data.
    pub fn header(mut self, header: bool) -> Self {
        self.header = header;
        self
    }

    /// Says how many rows hold names: 0, 1, or 2 for a question above its options.
    pub fn header_rows(mut self, rows: usize) -> Self {
        self.header_rows = Some(rows);
        self
    }

    /// Says that the row below the names gives each column's number of states.
    pub fn arities(mut self, arities: bool) -> Self {
        self.arities = arities;
        self
    }

    /// What to do about missing cells. By default they are unknowns, for EM.
    pub fn missing(mut self, missing: Missing) -> Self {
        (self.rules.missing, self.rules.missing_is_given) = (missing, true);
        self
    }

    /// Adds a cell that means missing, in every column.
    pub fn na(mut self, cell: impl Into<String>) -> Self {
        self.rules.na.push(cell.into());
        self
    }

    /// Makes data of a cell that looks missing, such as `NA` or `-999`.
    pub fn not_na(mut self, cell: impl Into<String>) -> Self {
        self.rules.not_na.push(cell.into());
        self
    }

    /// Sets the decimal mark, where the cells leave it open.
    pub fn decimal(mut self, mark: Decimal) -> Self {
        self.rules.decimal = Some(mark);
        self
    }

    /// Keeps a column that looks like an identifier, free text or counts.
    pub fn include(mut self, name: impl Into<String>) -> Self {
        self.rules.include.push(name.into());
        self
    }

    /// Leaves a column out.
    pub fn exclude(mut self, name: impl Into<String>) -> Self {
        self.rules.exclude.push(name.into());
        self
    }

    /// Takes a column for a measurement, however few its values. A discrete score bins it.
    pub fn continuous(mut self, name: impl Into<String>) -> Self {
        self.rules.continuous.push(name.into());
        self
    }

    /// Takes each of a column's values for a state, however many they are.
    pub fn discrete(mut self, name: impl Into<String>) -> Self {
        self.rules.discrete.push(name.into());
        self
    }

    /// Takes a column for ordered levels, which are scored by their ranks.
    pub fn ordinal(mut self, name: impl Into<String>) -> Self {
        self.rules.ordinal.push(name.into());
        self
    }

    /// Takes a column's cells as written, with no rule for spellings, missing codes or units.
    pub fn as_written(mut self, name: impl Into<String>) -> Self {
        self.rules.as_written.push(name.into());
        self
    }

    /// Reads last rows that hold totals or notes as data.
    pub fn keep_footer(mut self, keep: bool) -> Self {
        self.rules.keep_footer = keep;
        self
    }

    /// Cuts each column of many numbers into this many bins, from 2 to 1,000. The default is 3.
    pub fn bins(mut self, bins: usize) -> Self {
        self.rules.bins = Some(bins);
        self
    }

    /// How to cut such a column. The default is bins of about equal counts.
    pub fn discretize(mut self, how: Discretize) -> Self {
        (self.rules.discretize, self.rules.discretize_is_given) = (how, true);
        self
    }

    /// Merges all states that differ only in case, even `AA` and `aa`.
    pub fn ignore_case(mut self, ignore: bool) -> Self {
        self.rules.ignore_case = ignore;
        self
    }

    /// Names the column that says how many equal rows each row stands for.
    pub fn counts(mut self, column: impl Into<String>) -> Self {
        self.rules.roles.counts = Some(column.into());
        self
    }

    /// Names the column of survey weights, which may be on any scale.
    pub fn weights(mut self, column: impl Into<String>) -> Self {
        self.rules.roles.weights = Some(column.into());
        self
    }

    /// Names the column that lists the variables set in each row, with `;` between them.
    pub fn interventions(mut self, column: impl Into<String>) -> Self {
        self.rules.roles.interventions = Some(column.into());
        self
    }

    /// Names the column of subjects. Their rows stay together in a bootstrap or a fold, and under
    /// `auto` and `mixed` they count for less, as far as they are alike.
    pub fn cluster(mut self, column: impl Into<String>) -> Self {
        self.rules.roles.cluster = Some(column.into());
        self
    }

    /// Joins each row to the same subject's rows at this many times before, as `x_lag1` and so on. Only
    /// the present is scored. It needs [`time`](Self::time).
    pub fn lags(mut self, lags: usize) -> Self {
        self.rules.lags = Some(lags);
        self
    }

    /// Names the column of times for [`lags`](Self::lags): evenly spaced numbers or dates.
    pub fn time(mut self, column: impl Into<String>) -> Self {
        self.rules.time = Some(column.into());
        self
    }
}
