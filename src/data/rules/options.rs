//! What the user may say about the columns, wherever they come from.

use super::column_settings::ColumnSettings;
use crate::data::bins::Binning;
use crate::data::choices::{Columns, Decimal, Discretize, Missing, Roles};
use crate::run::Setting;

const DEFAULT_BINS: usize = 3;

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub raw: bool,
    pub measure: Columns,
    /// Whether a score has settled `measure`, so that the cells need not be kept.
    pub is_for_a_score: bool,
    pub missing: Missing,
    pub missing_is_given: bool,
    pub na: Vec<String>,
    pub not_na: Vec<String>,
    pub decimal: Option<Decimal>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub continuous: Vec<String>,
    pub discrete: Vec<String>,
    pub ordinal: Vec<String>,
    pub as_written: Vec<String>,
    /// Of new rows: the columns whose every cell keeps its spelling.
    pub copied: Vec<String>,
    pub keep_footer: bool,
    pub bins: Option<usize>,
    pub discretize: Discretize,
    pub discretize_is_given: bool,
    pub ignore_case: bool,
    pub roles: Roles,
    /// The column of subjects in a result's own table, which this one need not have.
    pub earlier_cluster: Option<String>,
    pub lags: Option<usize>,
    pub time: Option<String>,
    pub columns: Vec<(String, ColumnSettings)>,
    /// The same for names with `*` and `?`.
    pub patterns: Vec<(String, ColumnSettings)>,
}

impl Rules {
    /// A setting that was given and that local scores cannot honour.
    pub fn about_columns(&self) -> Option<Setting> {
        let given = [
            (Setting::Columns, !self.columns.is_empty() || !self.patterns.is_empty()),
            (Setting::Exclude, !self.exclude.is_empty()),
            (Setting::Continuous, !self.continuous.is_empty()),
            (Setting::Discrete, !self.discrete.is_empty()),
            (Setting::Ordinal, !self.ordinal.is_empty()),
            (Setting::Counts, self.roles.counts.is_some()),
            (Setting::Weights, self.roles.weights.is_some()),
            (Setting::Interventions, self.roles.interventions.is_some()),
            (Setting::Lags, self.lags.is_some()),
            (Setting::Time, self.time.is_some()),
        ];
        given.into_iter().find_map(|(setting, is_given)| is_given.then_some(setting))
    }

    pub(super) fn binning(&self) -> Binning {
        Binning { count: self.bins.unwrap_or(DEFAULT_BINS), how: self.discretize }
    }
}
