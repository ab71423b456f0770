//! The steps of each task that are the same from the shell, Python and R.

use super::given::Options;
use super::inputs::{report, tell};
use super::row::Caller;
use super::value::{Bytes, Side};
use crate::data::{NewRows, Table};
use crate::format::table::Input;
use crate::network::Network;
use crate::outcome::Outcome;
use crate::run::{Control, Error, Result, Setting, message};
use crate::task::Settings;
use crate::task::bootstrap::BootstrapOptions;
use crate::task::compare::{CompareOptions, Comparison, compare};
use crate::task::evaluate::{Evaluation, evaluate};
use crate::task::export::{export, export_scores};
use crate::task::inspect::{Inspection, inspect, inspect_scores};
use crate::task::learn::{solve, solve_scores};
use crate::task::predict::{Prediction, fit};
use crate::task::sample::{RandomNetwork, Sample, sample};

impl Options {
    /// Starts the clock. The shell's memory limit covers its whole process.
    pub fn limit(&self, control: Control) -> Result<Control> {
        self.apply(match (self.memory_limit, self.caller) {
            (Some(Bytes(most)), Caller::Shell) => control.with_process_memory_limit(most),
            (Some(Bytes(most)), Caller::Package) => control.with_memory_limit(most),
            (None, _) => control,
        })
    }

    /// Saves the table with the gaps that EM filled, if [`input`](Self::input) had to leave that.
    pub fn save_completed(&self, table: &Table, outcome: &Outcome) -> Result<()> {
        match self.completes(table) {
            // A limit that ended the search must not cost the table too.
            true => self.save(&table.completed(outcome, &Control::default())?),
            false => Ok(()),
        }
    }

    /// What a bootstrap was asked for.
    pub fn resampling(&self) -> Result<BootstrapOptions> {
        self.apply(BootstrapOptions::new(Setting::Replicates.needed(self.replicates)?))
    }

    /// Writes the model, and gives the commands that solve it.
    pub fn export(&mut self, control: &Control) -> Result<String> {
        let cuts = self.cuts.unwrap_or_default();
        let model = match self.input(control)? {
            (Input::Table(table), settings) => export(&table, &settings, cuts, control),
            (Input::Scores(scores), settings) => export_scores(&scores, &settings, cuts, control),
        }?;
        tell(control, model.notes());
        model.save(self.model_path()?)?;
        model.instructions(self.model_path()?)
    }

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
        let network = if self.data.is_some() {
            let (graph, table, settings) = self.graph_on_table(control)?;
            let network = fit(&graph, &table, &settings, control)?;
            self.save_filled(&table, Some(&network), control)?;
            network
        } else if let Some(setting) = self.for_fitting() {
            let cause = message!("{} needs {}, the table to fit to", setting, Setting::Data);
            return Err(Error::usage(cause));
        } else {
            Setting::Graph.needed(self.graph.as_ref())?.network(control)?
        };
        tell(control, network.notes());
        let new = Setting::New.needed(self.new.take())?;
        let rows = self.read_rows(new, &network.schema(), NewRows::Evidence, control)?;
        let target = Setting::Target.needed(self.target.as_ref())?;
        network.predict(&rows, target, self.seed.unwrap_or_default(), control)
    }

    /// A given option that has no bearing on new rows alone.
    fn for_fitting(&self) -> Option<Setting> {
        let mut all = self.given_beside(Setting::Score).chain(self.given_beside(Setting::Raw));
        all.find(|&setting| setting != Setting::Decimal)
    }

    fn save_filled(&self, table: &Table, by: Option<&Network>, control: &Control) -> Result<()> {
        match by.filter(|_| self.save_table.is_some()) {
            Some(network) => {
                self.save(&network.complete(table, self.seed.unwrap_or_default(), control)?)
            }
            None => self.save(table),
        }
    }

    /// Measures the graph against the truth.
    pub fn compare(&self, control: &Control) -> Result<Comparison> {
        let read = |source, side| {
            let transpose =
                self.transposed.is_some_and(|which| which == side || which == Side::Both);
            self.read_graph(source, transpose, control)
        };
        let graph = read(Setting::Graph.needed(self.graph.as_ref())?, Side::Graph)?;
        let truth = read(Setting::Truth.needed(self.truth.as_ref())?, Side::Truth)?;
        let found = compare(&graph, &truth, &self.apply(CompareOptions::default())?)?;
        tell(control, found.notes());
        Ok(found)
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
        tell(control, network.notes());
        let rows = sample(&network, Setting::Rows.needed(self.rows)?, seed)?;
        if let Some(path) = &self.save_network {
            // A data frame has no field for notes.
            let warns = self.caller == Caller::Package;
            network.save(path)?.iter().for_each(|note| report(control, warns, note));
        }
        take(rows)
    }
}

impl Input {
    /// [`solve`] or [`solve_scores`], as fits.
    pub fn solve(&self, settings: &Settings, control: &Control) -> Result<Outcome> {
        match self {
            Self::Table(table) => solve(table, settings, control),
            Self::Scores(scores) => solve_scores(scores, settings, control),
        }
    }

    /// [`inspect`], for local scores too.
    pub fn inspect(&self, settings: &Settings, control: &Control) -> Result<Inspection> {
        match self {
            Self::Table(table) => inspect(table, settings, control),
            Self::Scores(scores) => inspect_scores(scores, settings, control),
        }
    }
}
