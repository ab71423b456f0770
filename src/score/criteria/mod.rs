//! The scores, a module for each. The BIC, the AIC and the log-likelihood of one model share theirs.

mod bdeu;
mod bge;
mod conditional;
mod degenerate;
mod gaussian;
mod mixed;
mod multinomial;

use super::definition::Definition;
use serde::{Deserialize, Serialize};

macro_rules! scores {
    ($($(#[$about:meta])* $name:ident = $definition:expr,)*) => {
        /// The criterion to maximise. Logarithms are natural.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Score {
            $($(#[$about])* $name,)*
        }

        impl Score {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            #[inline]
            pub(crate) fn definition(self) -> &'static Definition {
                const DEFINITIONS: &[Definition] = &[$($definition),*];
                &DEFINITIONS[self as usize]
            }
        }
    };
}

scores! {
    /// Bayesian Dirichlet equivalent uniform
    Bdeu = bdeu::BDEU,
    /// Bayesian information criterion
    Bic = multinomial::BIC,
    /// Akaike's information criterion
    Aic = multinomial::AIC,
    /// Log-likelihood, with no penalty
    Loglik = multinomial::LOGLIK,
    /// BIC of linear Gaussian regressions: every column is a measurement
    BicG = gaussian::BIC,
    /// AIC of linear Gaussian regressions
    AicG = gaussian::AIC,
    /// Log-likelihood of linear Gaussian regressions
    LoglikG = gaussian::LOGLIK,
    /// Bayesian Gaussian equivalent; it depends on the columns' units
    Bge = bge::BGE,
    /// BIC for mixed data, in which a discrete variable has discrete parents only
    BicCg = conditional::BIC,
    /// AIC for mixed data, likewise
    AicCg = conditional::AIC,
    /// Log-likelihood for mixed data, likewise
    LoglikCg = conditional::LOGLIK,
    /// Degenerate Gaussian, for mixed data with arrows either way
    Dg = degenerate::DG,
    /// The best of a few regressions and tables for each variable of a mixed table
    Mixed = mixed::MIXED,
    /// bdeu with no measurements, bic-g with only measurements, otherwise mixed; with a price on edges
    #[default]
    Auto = UNRESOLVED,
}

/// Until a table is there, `auto` must allow for the most general of its choices.
const UNRESOLVED: Definition =
    Definition { title: "the score that suits the table", ..mixed::MIXED };

impl Score {
    /// What `auto` comes to for a table with these kinds of column, and why.
    pub(crate) fn suited(has_measurements: bool, has_states: bool) -> (Self, &'static str) {
        match (has_measurements, has_states) {
            (false, _) => (Self::Bdeu, "no column is a measurement"),
            (true, false) => (Self::BicG, "every column is a measurement"),
            (true, true) => (Self::Mixed, "the table has both states and measurements"),
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.definition().title)
    }
}
