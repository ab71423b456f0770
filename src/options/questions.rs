//! The tasks that put a question to a graph or a network, alike from the shell, Python and R.

use super::given::Options;
use super::inputs::{report, tell};
use super::row::Caller;
use super::value::{GraphSource, TableSource};
use crate::data::{NewRows, Table};
use crate::format::table::ReadOptions;
use crate::network::Network;
use crate::outcome::Outcome;
use crate::run::{Control, Error, Result, Setting, message, quoted, write_atomically};
use crate::task::effect::{Effect, EffectOptions, effect};
use crate::task::evaluate::{Evaluation, evaluate};
use crate::task::impute::{Imputation, Original, impute};
use crate::task::predict::{Prediction, fit};
use crate::task::sample::{RandomNetwork, Sample, sample};
use crate::task::write::Format;

impl Options {
    /// Scores the graph on the table, and on any held-out rows.
    pub fn evaluate(&mut self, control: &Control) -> Result<Evaluation> {
        let (graph, table, settings) = self.graph_on_table(control)?;
        let held_out = self.held_out.take();
        let read = |rows| self.read_rows(rows, &table.schema(), NewRows::HeldOut, control);
        let held_out = held_out.map(read).transpose()?;
        let found = evaluate(&graph, &table, held_out.as_ref(), &settings, control)?;
        self.save_filled(&table, found.em_network(), control)?;
        Ok(found)
    }

    /// Predicts the target with the graph fitted to the table, or else with its own parameters.
    pub fn predict(&mut self, control: &Control) -> Result<Prediction> {
        let has_conditions = !(self.imposed.is_empty() && self.observed.is_empty());
        if !has_conditions || !self.keep.is_empty() {
            Setting::New.needed(self.new.as_ref())?;
        }
        let network = if self.data.is_some() {
            let (graph, table, settings) = self.graph_on_table(control)?;
            let network = fit(&graph, &table, &settings, control)?;
            self.save_filled(&table, Some(&network), control)?;
            network
        } else {
            self.own_network(control)?
        };
        let network = self.conditioned(network, control)?;
        let (new, schema) = (self.new.take(), network.schema().keep(&self.keep));
        let rows = new.map(|new| self.read_rows(new, &schema, NewRows::Evidence, control));
        let rows = rows.transpose()?.unwrap_or_else(|| network.unknown_row());
        let target = Setting::Target.needed(self.target.as_ref())?;
        network.predict(&rows, target, self.seed.unwrap_or_default(), control)
    }

    /// Estimates the effect from the table, adjusted as the graph says, and writes any report.
    pub fn effect(&mut self, control: &Control) -> Result<Effect> {
        let cause = Setting::Cause.needed(self.cause.as_ref())?;
        let outcome = Setting::Outcome.needed(self.outcome.as_ref())?;
        let asked = self.apply(EffectOptions::new(cause, outcome))?;
        let page = self.output.clone().or_else(|| self.path.clone());
        if let Some(path) = page.as_ref().filter(|path| Format::of(path).ok() != Some(Format::Html))
        {
            return Err(Error::usage("an effect's report must end in .html").about(path.display()));
        }
        let (graph, table, settings) = self.graph_on_table(control)?;
        self.save(&table)?;
        let found = effect(&graph, &table, &asked, &settings, control)?;
        if let Some(path) = page {
            let report = found.to_html(&graph, &table, &settings, control)?;
            write_atomically(&path, |out| out.write_all(report.as_bytes()))?;
        }
        Ok(found)
    }

    /// Fills the blanks of the new rows, or else of the table that the graph is fitted to.
    pub fn impute(&mut self, control: &Control) -> Result<Imputation> {
        let original = match Setting::Data.needed(self.new.take().or_else(|| self.data.clone()))? {
            TableSource::File(path) => Original::File(path, self.apply(ReadOptions::default())?),
            TableSource::Frame(columns) => Original::Frame(columns),
        };
        original.check()?;
        if self.data.is_none() {
            return self.own_network(control)?.impute(
                original,
                self.seed.unwrap_or_default(),
                control,
            );
        }
        let (graph, table, settings) = self.graph_on_table(control)?;
        self.save(&table)?;
        impute(&graph, &table, original, self.draws, &settings, control)
    }

    /// A result's log-likelihood of the new rows, or else of its own, with its free parameters and
    /// what the rows count as.
    pub fn likelihood(&mut self, control: &Control) -> Result<[f64; 3]> {
        let network = self.own_network(control)?;
        let of = |rows: &Table| {
            Ok([network.log_likelihood(rows, control)?, network.parameters(), rows.size()])
        };
        match (self.new.take(), &self.graph) {
            (Some(new), _) => {
                of(&self.read_rows(new, &network.schema(), NewRows::HeldOut, control)?)
            }
            (None, Some(GraphSource::Result(json, Some(table)))) => {
                of(table.as_learned(&Outcome::from_json(json)?, control)?)
            }
            _ => Err(Error::usage("a stored result does not hold its rows: give them")),
        }
    }

    /// The parameters that the graph's file or result holds, where there is no table to fit to.
    fn own_network(&self, control: &Control) -> Result<Network> {
        if let Some(setting) = self.for_fitting() {
            let cause = message!("{} needs {}, the table to fit to", setting, Setting::Data);
            return Err(Error::usage(cause));
        }
        Setting::Graph.needed(self.graph.as_ref())?.network(control)
    }

    /// The network with the variables that were set or given. The listeners hear its notes.
    fn conditioned(&self, mut network: Network, control: &Control) -> Result<Network> {
        let names = network.names();
        for text in &self.imposed {
            let (name, value) = assignment(text, &names, Setting::Set)?;
            network = network.set(name, value)?;
        }
        for text in &self.observed {
            let (name, value) = assignment(text, &names, Setting::Given)?;
            network = network.given(name, value)?;
        }
        tell(control, network.notes());
        Ok(network)
    }

    /// A given option that has no bearing on new rows alone.
    fn for_fitting(&self) -> Option<Setting> {
        let mut all = self.given_beside(Setting::Score).chain(self.given_beside(Setting::Raw));
        let found = all.find(|&setting| setting != Setting::Decimal);
        found.or(self.draws.map(|_| Setting::Draws))
    }

    fn save_filled(&self, table: &Table, by: Option<&Network>, control: &Control) -> Result<()> {
        match by.filter(|_| self.save_table.is_some()) {
            Some(network) => {
                self.save(&network.complete(table, self.seed.unwrap_or_default(), control)?)
            }
            None => self.save(table),
        }
    }

    /// Reads the network or makes one up, saves it if that was asked, and hands its rows to `take`.
    pub fn sample<T>(
        &self,
        control: &Control,
        take: impl FnOnce(Sample) -> Result<T>,
    ) -> Result<T> {
        let seed = self.seed.unwrap_or_default();
        let network = match self.given_beside(Setting::Variables).next() {
            _ if self.is_random() => self.apply(RandomNetwork::default())?.draw(seed)?,
            Some(setting) => {
                return Err(Error::usage(message!("{} is only for `random`", setting)));
            }
            None => Setting::Network.needed(self.network.as_ref())?.network(control)?,
        };
        let held = self.conditioned(network.clone(), control)?;
        let rows = sample(&held, Setting::Rows.needed(self.rows)?, seed)?;
        if let Some(path) = &self.save_network {
            // A data frame has no field for notes.
            let warns = self.caller == Caller::Package;
            network.save(path)?.iter().for_each(|note| report(control, warns, note));
        }
        take(rows)
    }
}

/// The two sides of `NAME=VALUE`. Either may hold `=`, so a variable's name decides where it is split.
fn assignment<'a>(text: &'a str, names: &[String], setting: Setting) -> Result<(&'a str, &'a str)> {
    let mut splits =
        text.match_indices('=').map(|(at, _)| (text[..at].trim(), text[at + 1..].trim()));
    let named = splits.clone().rfind(|(name, _)| names.iter().any(|known| known == name));
    named.or(splits.next()).ok_or_else(|| {
        Error::usage(message!("{} must be NAME=VALUE, not {}", setting, quoted(text)))
    })
}
