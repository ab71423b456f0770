//! The steps of learning, exporting and comparing that are the same from the shell, Python and R.

use super::given::Options;
use super::inputs::tell;
use super::row::Caller;
use super::value::{Bytes, Side};
use crate::data::Table;
use crate::format::table::Input;
use crate::outcome::Outcome;
use crate::run::{Control, Result, Setting};
use crate::task::Settings;
use crate::task::bootstrap::BootstrapOptions;
use crate::task::compare::{CompareOptions, Comparison, compare};
use crate::task::export::{export, export_scores};
use crate::task::inspect::{Inspection, inspect, inspect_scores};
use crate::task::learn::{solve, solve_scores};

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
