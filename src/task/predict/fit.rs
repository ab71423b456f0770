//! A given graph's parameters, and the table and the score that a result was learned with.

use crate::data::rules::{ColumnSettings, Kind, Rules};
use crate::data::{Form, NewRows, Schema, Series, Table};
use crate::format::table::ReadOptions;
use crate::graph::{Dag, Graph};
use crate::network::{Estimator, Network};
use crate::outcome::{Outcome, Provenance};
use crate::run::{Control, Error, Event, Note, NoteKind, Result, Setting, message, quoted};
use crate::score::{Score, ScoreFunction};
use crate::task::{Plan, Settings};
use itertools::Itertools;
use std::path::Path;

impl From<ScoreFunction> for Estimator {
    fn from(function: ScoreFunction) -> Self {
        Self { ess: function.ess, indicators: function.score.definition().distributions.indicators }
    }
}

/// The network with the graph's arcs and the parameters that the table gives. Of the settings it
/// uses the score, which decides the kind of regression, the equivalent sample size and the seed.
/// A result brings its own, for those that are not set.
pub fn fit(
    graph: &Graph,
    table: &Table,
    settings: &Settings,
    control: &Control,
) -> Result<Network> {
    let (table, plan, dag) = graph.planned(table, settings, control)?;
    Network::fit_within(table, &dag, plan.function, plan.seed, control)
}

impl Graph {
    /// The table as the score takes it, the plan, and a DAG of the class that the score's model allows.
    pub(in crate::task) fn planned<'a>(
        &self,
        table: &'a Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<(&'a Table, Plan, Dag)> {
        let settings = self.result().into_iter().fold(settings.clone(), Settings::scored_like);
        let (table, plan) = Plan::for_table(table, &settings, control)?;
        let (mut dag, mut drawn) =
            (self.dag_over(&table.names())?, self.printed_over(&table.names())?);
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
        let arrow = |(from, to): (usize, usize)| {
            message!("{} -> {}", quoted(&table.columns[from].name), quoted(&table.columns[to].name))
        };
        if let Some(arc) = dag.arcs().find(is_decided).map(arrow) {
            let fact = message!(
                "under these experiments the direction of a line matters, and {} is taken: draw \
                 arrows to choose",
                arc
            );
            control.report(Event::Warning { message: &Note::new(NoteKind::Directions, fact) });
        }
        if let Some(arc) = dag.arcs().find(is_ruled_out).map(arrow) {
            let cause = message!(
                "{}: under this score a measurement is no parent of a discrete variable; {} \
                 allows it",
                arc,
                Setting::Score.to("dg")
            );
            return Err(Error::in_file(&self.file, cause));
        }
        Ok((table, plan, dag))
    }
}

impl Settings {
    /// Takes a result's score, equivalent sample size, penalty and seed, where these set none.
    fn scored_like(mut self, outcome: &Outcome) -> Self {
        let Provenance { function: Some(own), seed, .. } = outcome.provenance else { return self };
        let from = |setting| if self.is_given(setting) { self.function } else { own };
        self.function = ScoreFunction {
            score: from(Setting::Score).score,
            ess: from(Setting::Ess).ess,
            penalty: from(Setting::Penalty).penalty,
        };
        if self.is_given(Setting::Seed) { self } else { Self { seed, ..self } }
    }
}

impl ReadOptions {
    /// Whether these options say how cells become variables, beyond how the file is laid out.
    fn has_rules(&self) -> bool {
        let rules = &self.rules;
        let lists = [
            &rules.na,
            &rules.not_na,
            &rules.include,
            &rules.exclude,
            &rules.continuous,
            &rules.discrete,
            &rules.as_written,
        ];
        rules.raw
            || rules.ignore_case
            || rules.bins.is_some()
            || !rules.columns.is_empty()
            || !rules.patterns.is_empty()
            || lists.iter().any(|list| !list.is_empty())
            || rules.missing_is_given
            || rules.discretize_is_given
            || rules.roles != Default::default()
    }
}

impl Outcome {
    /// The criterion that was maximised. `None` for a result from a file of local scores.
    pub fn criterion(&self) -> Option<Score> {
        self.provenance.function.map(|function| function.score)
    }

    /// Reads a table to fit this result to, with the bins, states, gaps and weights of the one that
    /// it was learned from. Each rule in `options` takes the place of the result's own, and a `score`
    /// of another family decides anew which columns are measurements.
    pub fn read_table(
        &self,
        path: impl AsRef<Path>,
        options: ReadOptions,
        score: Option<Score>,
        control: &Control,
    ) -> Result<Table> {
        self.table_to_fit(options, score, |schema, options| match schema {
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
        self.table_to_fit(options, score, |schema, options| match schema {
            Some(schema) => schema.apply(columns, NewRows::HeldOut, control),
            None => Table::from_series(columns, options, control),
        })
    }

    fn table_to_fit(
        &self,
        options: ReadOptions,
        score: Option<Score>,
        read: impl FnOnce(Option<&Schema>, &ReadOptions) -> Result<Table>,
    ) -> Result<Table> {
        let own = self.provenance.function_or_bdeu().score;
        let score = score.unwrap_or(own);
        let Some(mut schema) = self.schema.clone() else {
            return read(None, &options.score(score));
        };
        let is_alike = score.definition().distributions == own.definition().distributions;
        if !is_alike || options.has_rules() {
            let rules = over_own_rules(options.rules.clone(), &schema, is_alike);
            return read(None, &ReadOptions { rules, ..options }.score(score));
        }
        let table = read(Some(&schema), &options)?;
        for (variable, column) in schema.variables.iter_mut().zip(&table.columns) {
            (variable.states, variable.missing_state) = (column.states.clone(), column.missing);
        }
        Ok(Table { schema: Some(schema), ..table })
    }
}

/// The rules that were given, and the schema's wherever they are silent.
fn over_own_rules(mut given: Rules, schema: &Schema, keeps_kinds: bool) -> Rules {
    let own = schema.rules();
    let is_recut = given.bins.is_some() || given.discretize_is_given;
    let has_file = !given.columns.is_empty() || !given.patterns.is_empty();
    let columns = schema.variables.iter().map(|variable| {
        let kept = ColumnSettings {
            exclude: Some(false),
            as_written: (variable.as_written || !schema.recipe.tidied).then_some(true),
            unit: variable.unit.clone(),
            decimal: given.decimal.or(variable.decimal),
            ..Default::default()
        };
        if given.raw || has_file {
            return (variable.name.clone(), kept);
        }
        let is_binned = variable.kind == Form::Binned;
        let keeps_states = !is_binned || keeps_kinds && !is_recut;
        let kind = if variable.kind == Form::Discrete { Kind::Discrete } else { Kind::Continuous };
        let states = (0..).zip(&variable.states).filter(|&(place, _)| {
            keeps_states && variable.has_declared_states && variable.missing_state != Some(place)
        });
        let codes = variable.missing_codes.iter().filter(|code| !given.not_na.contains(code));
        let settings = ColumnSettings {
            kind: (keeps_kinds && (variable.is_declared || !is_recut)).then_some(kind),
            cuts: (is_binned && keeps_states).then(|| variable.cuts.clone()),
            merge: if keeps_states { variable.merge.clone() } else { Default::default() },
            states: states.map(|(_, state)| state.clone()).collect(),
            missing: codes.cloned().collect(),
            ..kept
        };
        (variable.name.clone(), settings)
    });
    given.columns.splice(..0, columns.collect_vec());
    let left_out = ColumnSettings { exclude: Some(true), ..Default::default() };
    given.patterns.insert(0, ("*".into(), left_out));
    given.na.extend(own.na.into_iter().filter(|cell| !given.not_na.contains(cell)));
    given.not_na.extend(own.not_na.into_iter().filter(|cell| !given.na.contains(cell)));
    given.raw |= own.raw && keeps_kinds && !is_recut;
    given.ignore_case |= own.ignore_case;
    given.keep_footer |= own.keep_footer || !schema.recipe.tidied;
    if !given.missing_is_given {
        (given.missing, given.missing_is_given) = (schema.recipe.missing, true);
    }
    let roles = &mut given.roles;
    if roles.counts.is_none() && roles.weights.is_none() {
        (roles.counts, roles.weights) = (own.roles.counts, own.roles.weights);
    }
    roles.interventions = roles.interventions.take().or(own.roles.interventions);
    given
}
