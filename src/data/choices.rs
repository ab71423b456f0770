//! The choices about reading that a schema records.

use serde::{Deserialize, Serialize};

/// The columns that describe the rows, and are not variables.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roles {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interventions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
}

/// What to do about missing cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Missing {
    /// A missing cell is one more state of its column
    State,
    /// Leave out every row that has a missing cell
    DropRows,
    /// Refuse the table
    Error,
    /// Structural EM: treat the missing cells as unknowns
    #[default]
    Em,
}

/// How to cut a column of many numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Discretize {
    /// Bins of about equal counts
    #[default]
    Quantile,
    /// Bins of equal width
    Interval,
    /// Each number is a state
    None,
}

/// The mark between a whole number and its decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    /// The other mark, which then groups thousands.
    pub(super) fn grouping(self) -> char {
        if self == Self::Point { ',' } else { '.' }
    }
}

/// The kinds of column that a score takes, which decide what stays a number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Columns {
    #[default]
    States,
    Measurements,
    Both,
    /// Both kinds, with numbers taken for numbers unless the table shows otherwise.
    Judged,
}
