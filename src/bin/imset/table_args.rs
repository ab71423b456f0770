//! The options of the table reader, which every command that takes a table shares.

use super::console;
use imset::{Control, Decimal, Discretize, Input, Missing, ReadOptions, Result, Score, Table};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading the table")]
pub struct TableArgs {
    /// Turn off every rule for columns: each distinct cell is a state
    #[arg(long, conflicts_with_all = ["missing", "na", "bins", "discretize", "ignore_case"])]
    pub raw: bool,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or as a byte-order mark says]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<String>,
    /// The sheet of a workbook, by name or number [default: the first visible table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What separates cells: one character, `tab` or `blanks` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<String>,
    /// Pass over this many lines at the top
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// The first row holds names, even if it looks like data
    #[arg(long)]
    header: bool,
    /// The first row is data; columns are called V1, V2, ...
    #[arg(long, conflicts_with_all = ["header", "header_rows"])]
    no_header: bool,
    /// Rows of names; with 2, a name is "question: option"
    #[arg(long, value_name = "N")]
    header_rows: Option<u8>,
    /// The row below the names gives each column's number of states
    #[arg(long)]
    arities: bool,
    /// What to do about missing cells [default: state]
    #[arg(long, value_enum, value_name = "HOW")]
    missing: Option<Missing>,
    /// More cells that mean missing, such as -99,unknown
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    na: Vec<String>,
    /// Cells that are ordinary states although they look missing, such as NA
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    not_na: Vec<String>,
    /// The decimal mark; also reads grouped thousands, currency and percentages as numbers
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Keep columns that look like identifiers or free text
    #[arg(long, value_name = "NAMES")]
    include: Vec<String>,
    /// Leave columns out
    #[arg(long, value_name = "NAMES")]
    exclude: Vec<String>,
    /// Take these columns for measurements, however few their values
    #[arg(long, value_name = "NAMES")]
    continuous: Vec<String>,
    /// Take each value of these columns for a state, however many they are
    #[arg(long, value_name = "NAMES")]
    discrete: Vec<String>,
    /// The column that says how many equal rows each row stands for
    #[arg(long, value_name = "COLUMN", conflicts_with = "weights")]
    counts: Option<String>,
    /// The column of survey weights
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// The column that names the variables set in each row, with ; between them
    #[arg(long, value_name = "COLUMN")]
    interventions: Option<String>,
    /// Bins for a column of over 20 distinct numbers [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000))]
    bins: Option<u16>,
    /// How to cut such a column [default: quantile]
    #[arg(long, value_enum, value_name = "HOW")]
    discretize: Option<Discretize>,
    /// Merge states that differ only in case
    #[arg(long)]
    ignore_case: bool,
    /// Kinds, cut points, states, missing codes and labels by column (TOML; `inspect -o` writes a draft)
    #[arg(long, value_name = "FILE")]
    columns: Option<PathBuf>,
    /// Write the table as analysed: .csv or .tsv, with .gz to compress it
    #[arg(long, value_name = "FILE")]
    save_table: Option<PathBuf>,
    /// Only the commands that resample rows have the flag.
    #[arg(skip)]
    subjects: Option<String>,
}

impl TableArgs {
    pub fn with_cluster(self, column: Option<String>) -> Self {
        Self { subjects: column, ..self }
    }

    /// Reads a table for a score, says what was decided, and honours `--save-table`.
    pub fn table(&self, path: &Path, score: Option<Score>, control: &Control) -> Result<Table> {
        let table = self.table_unsaved(path, score, control)?;
        self.save(&table)?;
        Ok(table)
    }

    /// The same, for a file that may hold local scores.
    pub fn input(&self, path: &Path, score: Option<Score>, control: &Control) -> Result<Input> {
        let input = self.input_unsaved(path, score, control)?;
        if let Input::Table(table) = &input {
            self.save(table)?;
        }
        Ok(input)
    }

    /// Leaves [`Self::save`] to a caller that may complete the table first.
    pub fn table_unsaved(
        &self,
        path: &Path,
        score: Option<Score>,
        control: &Control,
    ) -> Result<Table> {
        let table = Table::read(path, &self.options_for(path, score)?, control)?;
        announce(&table);
        Ok(table)
    }

    pub fn input_unsaved(
        &self,
        path: &Path,
        score: Option<Score>,
        control: &Control,
    ) -> Result<Input> {
        let input = imset::read_input(path, &self.options_for(path, score)?, control)?;
        match &input {
            Input::Table(table) => announce(table),
            Input::Scores(_) if self.save_table.is_some() => {
                return Err(imset::Error::new(
                    imset::ErrorKind::Usage,
                    "--save-table needs a table, not local scores",
                ));
            }
            Input::Scores(_) => {}
        }
        Ok(input)
    }

    /// Writes the table if `--save-table` asks for it.
    pub fn save(&self, table: &Table) -> Result<()> {
        self.save_table.as_ref().map_or(Ok(()), |path| table.save(path))
    }

    /// The files that these options read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.columns.as_deref().into_iter()
    }

    /// The files that they write.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.save_table.as_deref().into_iter()
    }

    /// Also refuses a `--save-table` that would fail, before any work is done.
    fn options_for(&self, data: &Path, score: Option<Score>) -> Result<ReadOptions> {
        if let Some(path) = &self.save_table {
            Table::check_destination(path)?;
            super::output::check_files(self.inputs().chain([data]), self.outputs())?;
        }
        Ok(self.options()?.score(score.unwrap_or_default()))
    }

    pub fn options(&self) -> Result<ReadOptions> {
        type Setter = fn(ReadOptions, String) -> ReadOptions;
        let mut options = ReadOptions::default()
            .raw(self.raw)
            .skip(self.skip.unwrap_or(0))
            .header(self.header)
            .arities(self.arities)
            .missing(self.missing.unwrap_or_default())
            .discretize(self.discretize.unwrap_or_default())
            .ignore_case(self.ignore_case);
        let texts: [(&[String], Setter); 11] = [
            (self.sheet.as_slice(), ReadOptions::sheet),
            (&self.na, ReadOptions::na),
            (&self.not_na, ReadOptions::not_na),
            (&self.include, ReadOptions::include),
            (&self.exclude, ReadOptions::exclude),
            (&self.continuous, ReadOptions::continuous),
            (&self.discrete, ReadOptions::discrete),
            (self.counts.as_slice(), ReadOptions::counts),
            (self.weights.as_slice(), ReadOptions::weights),
            (self.interventions.as_slice(), ReadOptions::interventions),
            (self.subjects.as_slice(), ReadOptions::cluster),
        ];
        for (values, set) in texts {
            options = values.iter().cloned().fold(options, set);
        }
        let header_rows = if self.no_header { Some(0) } else { self.header_rows };
        options = header_rows.map(usize::from).into_iter().fold(options, ReadOptions::header_rows);
        options = self.bins.map(usize::from).into_iter().fold(options, ReadOptions::bins);
        options = self.decimal.into_iter().fold(options, ReadOptions::decimal);
        options = self.encoding.as_deref().into_iter().try_fold(options, ReadOptions::encoding)?;
        options =
            self.delimiter.as_deref().into_iter().try_fold(options, ReadOptions::delimiter)?;
        let control = super::signals::control();
        self.columns
            .iter()
            .try_fold(options, |options, path| options.columns_within(path, &control))
    }
}

/// Says what the reader decided.
pub fn announce(table: &Table) {
    for (is_warning, message) in table.remarks() {
        console::say(if is_warning { "warning" } else { "note" }, message);
    }
}

fn parse_encoding(name: &str) -> std::result::Result<String, String> {
    accepted(name, ReadOptions::default().encoding(name))
}

fn parse_delimiter(text: &str) -> std::result::Result<String, String> {
    accepted(text, ReadOptions::default().delimiter(text))
}

fn accepted(text: &str, verdict: Result<ReadOptions>) -> std::result::Result<String, String> {
    verdict.map(|_| text.into()).map_err(|error| console::with_flags(error))
}
