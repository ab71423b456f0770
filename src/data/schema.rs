//! The recipe that made a table, which applies to new rows too.

use super::choices::{Decimal, Missing, Roles};
use super::{Column, State};
use crate::graph::VarSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The kinds, states, cut points, missing codes and labels of a table's variables.
///
/// New rows that are read through it get the same bins and states, whatever their own cells would
/// suggest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub(crate) variables: Vec<Variable>,
    #[serde(flatten)]
    pub(crate) recipe: Recipe,
}

/// What new rows are for.
///
/// Either way a variable keeps its states, in their order, and any new ones follow them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NewRows {
    /// To be scored. Every variable is needed, and gaps, weights, interventions and lags are treated
    /// as they were in the training table.
    HeldOut,
    /// To predict from. Every row stays, and a column that is absent is all gaps.
    Evidence,
}

/// What applied to every column.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Recipe {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub raw: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub na: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_na: Vec<String>,
    /// Whether spellings were joined and a footer looked for. Releases up to 0.1.1 did neither.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tidied: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_footer: bool,
    /// Whether it was read as `auto` and `mixed` read a table, whichever score `auto` then chose.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub judged: bool,
    /// What the weights were divided by, since a subject's rows are alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design_effect: Option<f64>,
    /// The columns of new rows whose cells are wanted as they are.
    #[serde(skip)]
    pub copied: Vec<String>,
    pub missing: Missing,
    #[serde(flatten)]
    pub roles: Roles,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lags: Option<Timing>,
}

/// How a row is joined to those before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub depth: usize,
    /// The column of times.
    pub time: String,
    /// From one time to the next; in days, for dates.
    pub step: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calendar: Option<Calendar>,
    /// Whether a column that was left out has a lag's name, so that new rows cannot bring their own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shadowed: bool,
}

/// How dates become numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calendar {
    pub order: DateOrder,
    /// The training table's first time, in days since 1970.
    pub origin: f64,
}

/// Which field comes first in a date such as `01/02/03`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DateOrder {
    #[serde(rename = "dmy")]
    Day,
    #[serde(rename = "mdy")]
    Month,
    #[serde(rename = "ymd")]
    Year,
}

/// A variable's place in the past.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lag {
    /// The present variable's name.
    pub of: String,
    pub by: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    Discrete,
    Binned,
    Continuous,
    /// A measurement whose numbers are the ranks of its states, from 1.
    Ordinal,
}

impl Form {
    /// Whether its column holds numbers.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Continuous | Self::Ordinal)
    }

    /// Whether its cells name its states.
    pub fn has_levels(self) -> bool {
        matches!(self, Self::Discrete | Self::Ordinal)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub name: String,
    pub kind: Form,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    /// The place in `states` of the one that stands for a missing cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_state: Option<State>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<f64>,
    /// The values of a measurement of whole numbers, in order. What is sampled or filled in snaps to them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<f64>,
    /// The smallest value of a measurement that is never negative.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub least: Option<f64>,
    /// Each state with the cells or bins that it replaced.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub merge: BTreeMap<String, Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_codes: Vec<String>,
    /// What its numbers were written with, such as `$` or `kg`. Empty for grouped thousands alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// For a tick box: whether `NA` is a blank too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nulls_are_blank: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_written: bool,
    /// Whether the user asked for the column or gave its kind, and whether they listed its states.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_declared: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_declared_states: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lag: Option<Lag>,
    /// Under lags: whether the time or the subject fixes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fixed: bool,
    /// Under lags: whether a row with a gap in it is not scored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub must_be_seen: bool,
}

impl Variable {
    /// Whether lags leave it without parents and without a score.
    pub fn is_unscored(&self) -> bool {
        self.is_fixed || self.lag.is_some()
    }

    /// Each cell that it knows, with its state.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        let merged = self.merge.iter().flat_map(|(to, parts)| parts.iter().map(move |p| (p, to)));
        self.states.iter().zip(&self.states).chain(merged).map(|(cell, to)| (&**cell, &**to))
    }

    /// Takes the kind and the states of a column that has been read in another way.
    pub fn describe(&mut self, column: &Column) {
        let Self { kind, states, missing_state, least, .. } = Self::of(column);
        (self.kind, self.states, self.missing_state) = (kind, states, missing_state);
        self.least = least;
    }

    /// For a column that is taken as it is.
    pub fn of(column: &Column) -> Self {
        let least = column.values.iter().flatten().copied().reduce(f64::min);
        Self {
            name: column.name.clone(),
            kind: if column.is_measured() { Form::Continuous } else { Form::Discrete },
            label: None,
            states: column.states.clone(),
            missing_state: column.missing,
            cuts: Vec::new(),
            seen: Vec::new(),
            least: least.filter(|&least| least >= 0.0),
            merge: BTreeMap::new(),
            missing_codes: Vec::new(),
            unit: None,
            decimal: None,
            nulls_are_blank: false,
            as_written: false,
            is_declared: false,
            has_declared_states: false,
            lag: None,
            is_fixed: false,
            must_be_seen: false,
        }
    }
}

impl Schema {
    /// For columns that no reader made, such as the variables of a network.
    pub(crate) fn of_columns(columns: &[Column]) -> Self {
        let recipe = Recipe { tidied: true, missing: Missing::State, ..Recipe::default() };
        Self { variables: columns.iter().map(Variable::of).collect(), recipe }
    }

    /// Reads last rows that hold totals or notes as data, in new rows.
    pub fn keep_footer(mut self, keep: bool) -> Self {
        self.recipe.keep_footer |= keep;
        self
    }

    /// Keeps these columns of new rows as they are written, to stand beside their predictions.
    pub fn keep(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.recipe.copied.extend(names.into_iter().map(Into::into));
        self
    }

    /// The variables' names, in the table's order.
    pub fn names(&self) -> Vec<&str> {
        self.variables.iter().map(|variable| variable.name.as_str()).collect()
    }

    /// A variable's states, bins or ordered levels. `None` for any other measurement, and for a name
    /// that is no variable.
    pub fn states(&self, name: &str) -> Option<&[String]> {
        self.find(name)
            .filter(|found| found.kind != Form::Continuous)
            .map(|found| &found.states[..])
    }

    /// A binned variable's cut points. Each bin is closed on the right.
    pub fn cuts(&self, name: &str) -> Option<&[f64]> {
        self.find(name).filter(|found| found.kind == Form::Binned).map(|found| &found.cuts[..])
    }

    fn find(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// Whether a variable is another's past, as `x_lag1` is.
    pub(crate) fn is_lagged(&self, variable: usize) -> bool {
        self.variables.get(variable).is_some_and(|variable| variable.lag.is_some())
    }

    /// The variables that lags leave without parents and without a score.
    pub(crate) fn unscored(&self) -> VarSet {
        self.variables.iter().positions(Variable::is_unscored).collect()
    }

    /// What to show for a variable in place of its name.
    pub(crate) fn label(&self, variable: usize) -> Option<&str> {
        self.variables.get(variable)?.label.as_deref()
    }

    pub(super) fn recut(&mut self, variable: usize, column: &Column, cuts: &[f64]) {
        let variable = &mut self.variables[variable];
        (variable.states, variable.missing_state) = (column.states.clone(), column.missing);
        variable.cuts = cuts.to_vec();
    }
}
