//! A result in any format, and back from JSON.

use super::learn::GRACE;
use crate::data::Table;
use crate::format::graph::{Exchange, render};
use crate::format::json;
use crate::format::strengths::write_strength_csv;
use crate::format::text::parse_within;
use crate::network::Network;
use crate::outcome::Outcome;
use crate::report::{View, find_focus};
use crate::run::{Control, Error, Hint, Note, Result, write_atomically};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;

/// A form in which a result is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// For people (.txt)
    Text,
    /// The whole result (.json)
    Json,
    /// Graphviz (.dot, .gv)
    Dot,
    /// A picture (.svg)
    Svg,
    /// A report that works offline (.html)
    Html,
    /// The network with fitted probabilities (.bif)
    Bif,
    /// The same for Hugin (.net)
    Net,
    /// The same for GeNIe (.xdsl)
    Xdsl,
    /// bnlearn's model string (.modelstring)
    ModelString,
    /// A bootstrap's table of strengths, or else the list of arcs (.csv)
    Csv,
    /// The list of arcs (.arcs.csv)
    Arcs,
    /// The adjacency matrix (.adj.csv)
    Adjacency,
    /// Tetrad's graph text (.tetrad, .tetrad.txt)
    Tetrad,
    /// dagitty (.dagitty)
    Dagitty,
    /// GraphML (.graphml)
    Graphml,
}

/// The first ending that matches wins, so the longer ones come first.
const ENDINGS: &[(&str, Format)] = &[
    (".json", Format::Json),
    (".dot", Format::Dot),
    (".gv", Format::Dot),
    (".svg", Format::Svg),
    (".html", Format::Html),
    (".htm", Format::Html),
    (".bif", Format::Bif),
    (".net", Format::Net),
    (".xdsl", Format::Xdsl),
    (".modelstring", Format::ModelString),
    (".adj.csv", Format::Adjacency),
    (".arcs.csv", Format::Arcs),
    (".csv", Format::Csv),
    (".tetrad", Format::Tetrad),
    (".tetrad.txt", Format::Tetrad),
    (".txt", Format::Text),
    (".dagitty", Format::Dagitty),
    (".graphml", Format::Graphml),
];

impl Format {
    /// Whether it holds fitted probabilities, which need a table.
    pub fn holds_probabilities(self) -> bool {
        matches!(self, Self::Bif | Self::Net | Self::Xdsl)
    }

    /// The format that a file's name promises.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().to_string_lossy();
        let known = ENDINGS.iter().find(|(ending, _)| name.to_lowercase().ends_with(ending));
        known.map(|&(_, format)| format).ok_or_else(|| {
            let endings = ENDINGS.iter().map(|(ending, _)| ending).join(" ");
            Error::usage(format!("{name}: unknown extension; use one of {endings}"))
        })
    }
}

/// Writes a result. Each method returns notes on what had to change to fit the format.
///
/// ```
/// # let table = imset::Table::read("data/garden.csv", &Default::default(), &Default::default())?;
/// # let outcome = imset::solve(&table, &Default::default(), &Default::default())?;
/// let (page, _notes) = outcome.writer().table(&table).render(imset::Format::Html)?;
/// # assert!(page.contains("<svg"));
/// # Ok::<(), imset::Error>(())
/// ```
#[derive(Clone)]
pub struct Writer<'a> {
    outcome: &'a Outcome,
    table: Option<&'a Table>,
    command: String,
    focus: Option<&'a str>,
    wording: Option<fn(Hint) -> String>,
    control: Control,
}

impl<'a> Writer<'a> {
    /// The table that the result was learned from, for the formats that hold fitted parameters.
    pub fn table(self, table: &'a Table) -> Self {
        // A table that this score cannot take is not the result's, which rendering finds.
        Self { table: Some(table.as_learned(self.outcome, &self.control).unwrap_or(table)), ..self }
    }

    /// The command or call that repeats the run, which the report shows.
    pub fn command(self, command: impl Into<String>) -> Self {
        Self { command: command.into(), ..self }
    }

    /// Draws only this variable and its neighbourhood.
    pub fn focus(self, variable: &'a str) -> Self {
        Self { focus: Some(variable), ..self }
    }

    /// Refuses a focus that is none of these variables, before a result is worked for.
    pub fn check_focus(variables: &[String], focus: &str) -> Result<()> {
        find_focus(variables, focus).map(drop)
    }

    /// How the notes in JSON, and advice in the text and the report, name a setting; see [`reword`](crate::reword).
    pub fn wording(self, wording: fn(Hint) -> String) -> Self {
        Self { wording: Some(wording), ..self }
    }

    /// The limits on drawing. A small picture is drawn even after they have passed.
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// The result as text, and the notes.
    pub fn render(&self, format: Format) -> Result<(String, Vec<Note>)> {
        self.check_table()?;
        let Self { outcome, table, ref command, focus, wording, ref control } = *self;
        let view = View { table, command, focus, wording, ..View::of(outcome, control) };
        let plain = |text: Result<String>| Ok((text?, Vec::new()));
        let exchange = |format| render(format, outcome);
        match format {
            Format::Text => plain(view.to_text()),
            Format::Json => plain(Ok(self.json())),
            Format::Dot => plain(view.to_dot()),
            Format::Svg => plain(view.to_svg()),
            Format::Html => plain(view.to_html()),
            Format::Bif => self.network()?.to_bif(),
            Format::Net => self.network()?.to_net(),
            Format::Xdsl => self.network()?.to_xdsl(),
            Format::ModelString => exchange(Exchange::ModelString),
            Format::Csv if outcome.bootstrap().is_some() => {
                let mut bytes = Vec::new();
                self.strengths(&mut bytes).map_err(Error::internal)?;
                plain(String::from_utf8(bytes).map_err(Error::internal))
            }
            Format::Csv | Format::Arcs => exchange(Exchange::ArcList),
            Format::Adjacency => exchange(Exchange::Adjacency),
            Format::Tetrad => exchange(Exchange::Tetrad),
            Format::Dagitty => exchange(Exchange::Dagitty),
            Format::Graphml => exchange(Exchange::Graphml),
        }
    }

    /// Writes a file in the format of its extension. An old file stays whole if that fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Note>> {
        let (path, format) = (path.as_ref(), Format::of(&path)?);
        // Every ordered pair has a row, so this one is never held whole.
        if format == Format::Csv && self.outcome.bootstrap().is_some() {
            return write_atomically(path, |out| self.strengths(out)).map(|()| Vec::new());
        }
        let (text, notes) = self.render(format).map_err(|error| error.about(path.display()))?;
        write_atomically(path, |out| out.write_all(text.as_bytes())).map(|()| notes)
    }

    fn check_table(&self) -> Result<()> {
        match self.table {
            Some(table) if table.names() != self.outcome.variables => {
                Err(Error::usage("the result was learned from another table"))
            }
            _ => Ok(()),
        }
    }

    fn network(&self) -> Result<Network> {
        let (dag, provenance) = (&self.outcome.dag, &self.outcome.provenance);
        match (self.outcome.network(), dag, self.table) {
            (Some(network), ..) => Ok(network.clone()),
            (_, None, _) => Err(Error::input(
                "this format holds a DAG, and no DAG fits this graph: write it as JSON",
            )),
            (_, _, None) => {
                Err(Error::usage("this format holds probabilities, which need the table of data"))
            }
            (_, Some(dag), Some(table)) => {
                provenance.fit(table, dag, &self.control.with_grace(GRACE))
            }
        }
    }

    fn strengths(&self, out: &mut dyn Write) -> io::Result<()> {
        let write = |found| write_strength_csv(found, &self.outcome.variables, out);
        self.outcome.bootstrap().map_or(Ok(()), write)
    }

    fn json(&self) -> String {
        json::to_json(self.outcome, self.wording)
    }
}

impl Outcome {
    /// Writes this result in any [`Format`].
    pub fn writer(&self) -> Writer<'_> {
        let control = Control::default();
        Writer {
            outcome: self,
            table: None,
            command: String::new(),
            focus: None,
            wording: None,
            control,
        }
    }

    /// The whole result, in the form that every command reads back.
    pub fn to_json(&self) -> String {
        json::to_json(self, None)
    }

    /// A result that [`to_json`](Self::to_json) of this or an earlier release wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        json::from_json(text, "the result")
    }

    /// The same from a file, gzipped or not.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_within(path, &Control::default())
    }

    /// The same, within a run's limits.
    pub fn read_within(path: impl AsRef<Path>, control: &Control) -> Result<Self> {
        parse_within(path.as_ref(), control, json::from_json)
    }
}
