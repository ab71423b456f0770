//! The tests that a user can choose, and which of them suits a table.

use crate::data::Table;
use crate::outcome::option_name;
use crate::run::{Error, Message, Result, Setting, message, quoted};

/// A test of conditional independence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Test {
    /// g2 with no measurements, fisher-z with only measurements, and otherwise lr
    #[default]
    Auto,
    /// The likelihood-ratio statistic G², for discrete columns
    G2,
    /// Pearson's χ², for discrete columns
    Chi2,
    /// Fisher's z of the partial correlation, for measurements
    FisherZ,
    /// A likelihood-ratio test for any mix of the two
    Lr,
}

impl Test {
    /// The test to run on the table, or why this one does not fit it.
    pub(crate) fn resolved(self, table: &Table) -> Result<Self> {
        let measured = table.columns.iter().find(|column| column.is_measured());
        let discrete = table.columns.iter().find(|column| column.arity() > 1);
        let suited = match (measured, discrete) {
            (None, _) => Self::G2,
            (_, None) => Self::FisherZ,
            _ => Self::Lr,
        };
        let (needs, column, is) = match (self, measured, discrete) {
            (Self::Auto, ..) => return Ok(suited),
            (Self::G2 | Self::Chi2, Some(column), _) => {
                ("discrete columns", column, "a measurement")
            }
            (Self::FisherZ, _, Some(column)) => ("measurements", column, "discrete"),
            _ => return Ok(self),
        };
        // That only helps if it leaves no column discrete.
        let binned = table.unbinned.as_ref().map_or(0, |unbinned| unbinned.variables.len());
        let unbinned = match table.columns.iter().filter(|c| c.arity() > 1).count() <= binned {
            true if measured.is_none() => {
                message!(", or {} to keep numbers unbinned", Setting::Score.to("auto"))
            }
            _ => Message::default(),
        };
        Err(Error::usage(message!(
            "{} needs {needs}, and {} is {is}: use {}{}",
            Setting::Test.to(option_name(self)),
            quoted(&column.name),
            Setting::Test.to(option_name(suited)),
            unbinned
        )))
    }
}
