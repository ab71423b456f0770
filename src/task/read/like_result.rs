//! Reading a table as a result's own was read.

use crate::data::rules::{ColumnSettings, Kind, Rules};
use crate::data::{Columns, Form, NewRows, Schema, Series, Table};
use crate::format::table::ReadOptions;
use crate::outcome::Outcome;
use crate::run::{Control, Result};
use crate::score::Score;
use itertools::Itertools;
use std::path::Path;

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
            &rules.ordinal,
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
            || rules.lags.is_some()
            || rules.time.is_some()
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
        let keeps_effect =
            score.is_none_or(|score| score == own || score.columns() == Columns::Judged);
        let score = score.unwrap_or(own);
        let Some(mut schema) = self.schema.clone() else {
            return read(None, &options.score(score));
        };
        // The rows count for as little as they did.
        let effect = schema.recipe.design_effect.filter(|_| keeps_effect);
        let discounted = |mut table: Table| {
            if let (Some(effect), None) = (effect, table.design.effect) {
                table.design.discount(effect, table.rows());
            }
            table.schema.iter_mut().for_each(|own| own.recipe.design_effect = table.design.effect);
            table
        };
        let is_alike = score.definition().distributions == own.definition().distributions;
        if !is_alike || options.has_rules() {
            let rules = over_own_rules(options.rules.clone(), &schema, is_alike);
            return read(None, &ReadOptions { rules, ..options }.score(score)).map(discounted);
        }
        let table = read(Some(&schema), &options)?;
        for (variable, column) in
            schema.variables.iter_mut().zip(&table.columns).filter(|(_, c)| !c.is_measured())
        {
            (variable.states, variable.missing_state) = (column.states.clone(), column.missing);
        }
        Ok(discounted(Table { schema: Some(schema), ..table }))
    }
}

/// The rules that were given, and the schema's wherever they are silent.
fn over_own_rules(mut given: Rules, schema: &Schema, keeps_kinds: bool) -> Rules {
    let own = schema.rules();
    let is_recut = given.bins.is_some() || given.discretize_is_given;
    let has_file = !given.columns.is_empty() || !given.patterns.is_empty();
    let columns = schema.variables.iter().filter(|own| own.lag.is_none()).map(|variable| {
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
        let is_ordinal = variable.kind == Form::Ordinal;
        let kind = match variable.kind {
            Form::Discrete => Kind::Discrete,
            Form::Ordinal => Kind::Ordinal,
            Form::Binned | Form::Continuous => Kind::Continuous,
        };
        let states = (0..).zip(&variable.states).filter(|&(place, _)| {
            keeps_states
                && (variable.has_declared_states || is_ordinal)
                && variable.missing_state != Some(place)
        });
        let codes = variable.missing_codes.iter().filter(|code| !given.not_na.contains(code));
        let settings = ColumnSettings {
            kind: (is_ordinal || keeps_kinds && (variable.is_declared || !is_recut))
                .then_some(kind),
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
    (given.lags, given.time) = (given.lags.or(own.lags), given.time.or(own.time));
    given.earlier_cluster = own.earlier_cluster;
    let roles = &mut given.roles;
    if roles.counts.is_none() && roles.weights.is_none() {
        (roles.counts, roles.weights) = (own.roles.counts, own.roles.weights);
    }
    roles.interventions = roles.interventions.take().or(own.roles.interventions);
    given
}
