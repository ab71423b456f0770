//! Reading what the options name: tables, graphs, networks and knowledge. The control's listeners
//! hear what was decided on the way.

use super::given::Options;
use super::row::Caller;
use super::task::{EXPORT, INSPECT, LEARN, RELAX, SOLVE};
use super::value::{GraphSource, TableSource};
use crate::data::{NewRows, Schema, Table};
use crate::format::table::{Input, ReadOptions};
use crate::graph::Graph;
use crate::knowledge::Knowledge;
use crate::network::Network;
use crate::outcome::Outcome;
use crate::run::{
    Control, Error, ErrorKind, Event, Message, Note, NoteKind, Result, Setting, message,
};
use crate::task::{Settings, compare::GraphOptions, predict::fit, read::read_input};

impl Options {
    /// The table and the settings to use on it. A task that can start from local scores may get
    /// those instead. It saves the table if that was asked, unless EM will fill its gaps.
    pub fn input(&mut self, control: &Control) -> Result<(Input, Settings)> {
        tell(control, self.resume_earlier(control)?.as_slice());
        let settings = self.settings(control)?;
        let input = self.read_data(control)?;
        match &input {
            Input::Table(table) if self.completes(table) => {}
            Input::Table(table) => self.save(table)?,
            Input::Scores(_) if self.save_table.is_some() => {
                let cause = message!("{} needs a table, not local scores", Setting::SaveTable);
                return Err(Error::usage(cause));
            }
            Input::Scores(_) if self.given_beside(Setting::Score).next().is_some() => {
                let given = self.given_beside(Setting::Score).map(|given| message!("{}", given));
                let given = Message::join(given, " and ");
                let words = message!("a score file is already scored, so it ignores {}", given);
                let warns = self.caller == Caller::Package;
                report(control, warns, &Note::new(NoteKind::SettingIgnored, words));
            }
            Input::Scores(_) => {}
        }
        Ok((input, settings))
    }

    /// The same for a task that needs a table.
    pub fn table(&mut self, control: &Control) -> Result<(Table, Settings)> {
        let (input, settings) = self.input(control)?;
        Ok((only_table(input)?, settings))
    }

    /// Whether the table is saved only once EM has filled its gaps. A certificate's checker needs
    /// them as they are.
    pub(super) fn completes(&self, table: &Table) -> bool {
        self.save_table.is_some()
            && self.task.is_in(SOLVE | RELAX | LEARN)
            && table.has_unknowns()
            && self.certificate.is_none()
    }

    pub(super) fn save(&self, table: &Table) -> Result<()> {
        self.save_table.iter().try_for_each(|path| table.save(path))
    }

    pub(super) fn settings(&mut self, control: &Control) -> Result<Settings> {
        let mut settings = self.apply(Settings::default())?;
        if self.starts_from_relax() {
            settings = settings.warm_start_from_relax();
        } else if let Some(start) = &self.warm_start {
            settings = settings.warm_start(self.read_graph(start, false, control)?);
        }
        let read = |path| Knowledge::read_within(path, control);
        let mut knowledge = self.knowledge.as_ref().map(read).transpose()?;
        if let Some(add) = self.more_knowledge.take() {
            knowledge = Some(add(knowledge.unwrap_or_default()));
        }
        Ok(knowledge.into_iter().fold(settings, Settings::knowledge))
    }

    /// What was given about reading, on top of `base`.
    fn reading(&self, base: ReadOptions, control: &Control) -> Result<ReadOptions> {
        let described = |reading: ReadOptions, path| reading.columns_within(path, control);
        self.columns.iter().try_fold(self.apply(base)?, described)
    }

    pub(super) fn read_data(&mut self, control: &Control) -> Result<Input> {
        let score = self.score.or(self.scores.iter().flatten().next().copied());
        let reading =
            self.reading(ReadOptions::default().score(score.unwrap_or_default()), control)?;
        let input = match Setting::Data.needed(self.data.take())? {
            TableSource::File(path) if self.task.is_in(SOLVE | INSPECT | EXPORT) => {
                read_input(path, &reading, control)?
            }
            TableSource::File(path) => Input::Table(Table::read(path, &reading, control)?),
            TableSource::Frame(all) => Input::Table(Table::from_series(all, &reading, control)?),
        };
        if let Input::Table(table) = &input {
            announce(table, control);
        }
        Ok(input)
    }

    /// The graph, the table to score or fit it on, and the settings for that. A result brings its
    /// own score and its own reading of the columns, unless options override them.
    pub(super) fn graph_on_table(&mut self, control: &Control) -> Result<(Graph, Table, Settings)> {
        let source = Setting::Graph.needed(self.graph.take())?;
        let graph = self.read_graph(&source, false, control)?;
        let settings = self.settings(control)?;
        let Some(result) = graph.result().filter(|result| result.criterion().is_some()) else {
            return Ok((graph, only_table(self.read_data(control)?)?, settings));
        };
        let (reading, score) = (self.reading(ReadOptions::default(), control)?, self.score);
        let table = match Setting::Data.needed(self.data.take())? {
            TableSource::File(path) => result.read_table(path, reading, score, control),
            TableSource::Frame(all) => result.table_from_series(all, reading, score, control),
        }?;
        announce(&table, control);
        Ok((graph, table, settings))
    }

    /// Reads rows with the bins and states of an earlier table.
    pub(super) fn read_rows(
        &self,
        source: TableSource,
        schema: &Schema,
        purpose: NewRows,
        control: &Control,
    ) -> Result<Table> {
        let (rows, opening) = match source {
            TableSource::Frame(columns) => (
                schema.clone().keep_footer(self.keep_footer).apply(columns, purpose, control)?,
                String::new(),
            ),
            TableSource::File(path) => {
                let reading = self.apply(ReadOptions::default())?;
                (schema.read(&path, purpose, &reading, control)?, format!("{}: ", path.display()))
            }
        };
        rows.remarks().for_each(|(warns, note)| report(control, warns, &note.after(&opening)));
        Ok(rows)
    }

    pub(super) fn read_graph(
        &self,
        source: &GraphSource,
        transpose: bool,
        control: &Control,
    ) -> Result<Graph> {
        let layout = self.apply(GraphOptions::default().transpose(transpose).within(control))?;
        let graph = match source {
            GraphSource::File(path) => Graph::read_with(path, &layout)?,
            GraphSource::Result(json, _) => Graph::from(&Outcome::from_json(json)?),
            GraphSource::Graph(graph) => Graph::clone(graph),
        };
        tell(control, graph.notes());
        Ok(graph)
    }
}

impl GraphSource {
    /// The network in a file or a result. One too large for a result's JSON is fitted again.
    pub fn network(&self, control: &Control) -> Result<Network> {
        match self {
            Self::File(path) => Network::read(path, control),
            Self::Result(json, table) => {
                let result = Outcome::from_json(json)?;
                result.fitted_network().or_else(|error| {
                    fit(
                        &Graph::from(&result),
                        table.as_ref().ok_or(error)?,
                        &Settings::default(),
                        control,
                    )
                })
            }
            Self::Graph(_) => {
                let cause = "a bare graph has no parameters: give a result or a network's path";
                Err(Error::new(ErrorKind::Mistyped, cause))
            }
        }
    }
}

fn only_table(input: Input) -> Result<Table> {
    match input {
        Input::Table(table) => Ok(table),
        Input::Scores(_) => Err(Error::usage("this needs a table, not local scores")),
    }
}

fn announce(table: &Table, control: &Control) {
    table.remarks().for_each(|(is_warning, note)| report(control, is_warning, &note));
}

pub fn tell(control: &Control, notes: &[Note]) {
    notes.iter().for_each(|note| report(control, false, note));
}

pub fn report(control: &Control, is_warning: bool, message: &Note) {
    control.report(if is_warning { Event::Warning { message } } else { Event::Note { message } });
}
