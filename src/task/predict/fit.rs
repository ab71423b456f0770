//! A given graph's parameters, and the table and the score that a result was learned with.

use crate::data::{NewRows, Schema, Series, Table};
use crate::format::table::ReadOptions;
use crate::graph::{Dag, Graph};
use crate::network::{Estimator, Network};
use crate::outcome::Outcome;
use crate::run::{Control, Error, Event, Note, NoteKind, Result};
use crate::score::{Model, Score, ScoreFunction};
use crate::task::{Plan, Settings, Source};
use itertools::Itertools;
use std::path::Path;

impl From<ScoreFunction> for Estimator {
    fn from(function: ScoreFunction) -> Self {
        Self { ess: function.ess, indicators: function.score.model() == Model::DegenerateGaussian }
    }
}

/// The network with the graph's arcs and the parameters that the table gives. Of the settings it
/// uses the score, which decides the kind of regression, the equivalent sample size and the seed.
pub fn fit(
    graph: &Graph,
    table: &Table,
    settings: &Settings,
    control: &Control,
) -> Result<Network> {
    let (dag, plan) = graph.planned(table, settings, control)?;
    Network::fit_within(table, &dag, plan.function, plan.seed, control)
}

impl Graph {
    /// A DAG of the class over the table's variables that the score's model allows.
    pub(in crate::task) fn planned(
        &self,
        table: &Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<(Dag, Plan)> {
        let (mut dag, mut drawn) =
            (self.dag_over(&table.names())?, self.printed_over(&table.names())?);
        let plan = Plan::new(Source::Table(table), settings, control)?;
        let is_ruled_out =
            |&(from, to): &(usize, usize)| !plan.function.allows_arc(table, from, to);
        if dag.arcs().any(|arc| is_ruled_out(&arc)) {
            let directions = drawn.lines().flat_map(|(a, b)| [(a, b), (b, a)]).collect_vec();
            for (from, to) in directions.into_iter().filter(is_ruled_out) {
                drawn.set_arrow(to, from);
            }
            dag = drawn.extension().unwrap_or(dag);
        }
        let is_decided = |&(from, to): &(usize, usize)| {
            drawn.has_line(from, to)
                && table.regimes().iter().any(|set| set.contains(from) != set.contains(to))
        };
        if let Some((from, to)) = dag.arcs().find(is_decided) {
            let [from, to] = [from, to].map(|variable| &table.columns[variable].name);
            let message = &Note::new(
                NoteKind::Directions,
                format!(
                    "under these experiments the direction of a line matters, and `{from}` -> `{to}` \
                 is taken: draw arrows to choose"
                ),
            );
            control.report(Event::Warning { message });
        }
        if let Some((from, to)) = dag.arcs().find(is_ruled_out) {
            let [from, to] = [from, to].map(|variable| &table.columns[variable].name);
            let cause = format!(
                "`{from}` -> `{to}`: under this score a measurement is no parent of a discrete \
                 variable; ‹score=dg› allows it"
            );
            return Err(Error::in_file(&self.file, cause));
        }
        Ok((dag, plan))
    }
}

impl Settings {
    /// Takes the score, the equivalent sample size and the penalty of a result, if it has them.
    #[must_use]
    pub fn scored_like(mut self, outcome: &Outcome) -> Self {
        self.function = outcome.provenance.function.unwrap_or(self.function);
        self
    }
}

impl ReadOptions {
    /// Whether these options say how cells become variables, beyond how the file is laid out.
    pub fn has_rules(&self) -> bool {
        let rules = &self.rules;
        let lists = [
            &rules.na,
            &rules.not_na,
            &rules.include,
            &rules.exclude,
            &rules.continuous,
            &rules.discrete,
        ];
        rules.raw
            || rules.ignore_case
            || rules.bins.is_some()
            || !rules.columns.is_empty()
            || !rules.patterns.is_empty()
            || lists.iter().any(|list| !list.is_empty())
            || (rules.missing, rules.discretize) != Default::default()
            || rules.roles != Default::default()
    }
}

impl Outcome {
    /// The criterion that was maximised. `None` for a result from a file of local scores.
    pub fn criterion(&self) -> Option<Score> {
        self.provenance.function.map(|function| function.score)
    }

    /// Reads a table to fit this result to, with the bins, states, gaps and weights of the one that
    /// it was learned from. Options with rules for columns take the place of all those, as does a
    /// `score` of another family than the result's.
    pub fn read_table(
        &self,
        path: impl AsRef<Path>,
        options: ReadOptions,
        score: Option<Score>,
        control: &Control,
    ) -> Result<Table> {
        self.table_to_fit(options, score, control, |schema, options| match schema {
            Some(schema) => schema.read(path, NewRows::HeldOut, options, control),
            None => Table::read(path, options, control),
        })
    }

    /// The same for columns in memory.
    pub fn table_from_series(
        &self,
        columns: Vec<Series>,
        options: ReadOptions,
        score: Option<Score>,
        control: &Control,
    ) -> Result<Table> {
        self.table_to_fit(options, score, control, |schema, options| match schema {
            Some(schema) => schema.apply(columns, NewRows::HeldOut, control),
            None => Table::from_series(columns, options, control),
        })
    }

    fn table_to_fit(
        &self,
        options: ReadOptions,
        score: Option<Score>,
        control: &Control,
        read: impl FnOnce(Option<&Schema>, &ReadOptions) -> Result<Table>,
    ) -> Result<Table> {
        let own = self.criterion().unwrap_or_default();
        let score = score.unwrap_or(own);
        let applies = score.model() == own.model() && !options.has_rules();
        let Some(mut schema) = self.schema.clone().filter(|_| applies) else {
            if self.schema.is_some() {
                let message = &Note::new(
                    NoteKind::Reading,
                    "the table is read by the options given, and not as the result's was",
                );
                control.report(Event::Note { message });
            }
            return read(None, &options.score(score));
        };
        let table = read(Some(&schema), &options)?;
        for (variable, column) in schema.variables.iter_mut().zip(&table.columns) {
            (variable.states, variable.missing_state) = (column.states.clone(), column.missing);
        }
        Ok(Table { schema: Some(schema), ..table })
    }
}
