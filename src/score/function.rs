//! A score with its parameters.

use super::criteria::Score;
use super::definition::Penalty;
use crate::data::{Column, Columns, Table};

/// About an AIC's share of a BIC's penalty.
const LENIENT_PENALTY: f64 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreFunction {
    pub score: Score,
    /// BDeu's equivalent sample size.
    pub ess: f64,
    /// What multiplies the penalty of a BIC, an AIC or `dg`.
    pub penalty: f64,
    /// What each parent costs besides, whatever the score.
    pub edge_penalty: f64,
}

impl Score {
    pub(crate) fn columns(self) -> Columns {
        self.definition().distributions.columns
    }

    /// What `auto` comes to for the table, and why.
    pub(crate) fn suited_to(table: &Table) -> (Self, &'static str) {
        // A column with one state has no kind to speak of.
        let has_states = table.columns.iter().any(|column| column.arity() > 1);
        Self::suited(table.columns.iter().any(Column::is_measured), has_states)
    }
}

impl ScoreFunction {
    /// False if the model has no such arc.
    #[inline]
    pub fn allows_arc(&self, table: &Table, parent: usize, child: usize) -> bool {
        self.score.definition().distributions.allows_every_arc
            || table.columns[child].is_measured()
            || !table.columns[parent].is_measured()
    }

    /// What one parameter costs in a sample of this size.
    pub fn price(&self, size: f64) -> f64 {
        match self.score.definition().penalty {
            Penalty::Bic => self.penalty * size.max(1.0).ln() / 2.0,
            Penalty::Aic => self.penalty,
            Penalty::None => 0.0,
        }
    }

    /// The parameter that is worth stating beside the score's name.
    pub fn parameter(&self) -> Option<(&'static str, f64)> {
        let ess = self.score.definition().takes_ess.then_some(("ess", self.ess));
        ess.or((self.penalty != 1.0).then_some(("penalty", self.penalty)))
    }

    /// The AIC of the same distributions, or if they have none, a penalty of about that size. Edges
    /// cost nothing more.
    pub fn lenient(self) -> Self {
        let own = self.score.definition().distributions;
        let is_aic = |score: &&Score| {
            score.definition().distributions == own && score.definition().penalty == Penalty::Aic
        };
        match Score::ALL.iter().find(is_aic) {
            Some(&score) => Self { score, penalty: 1.0, edge_penalty: 0.0, ..self },
            None => Self { penalty: LENIENT_PENALTY, edge_penalty: 0.0, ..self },
        }
    }
}

impl std::fmt::Display for ScoreFunction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        // The default is a logarithm, and all its digits would be noise.
        let price = (self.edge_penalty != 0.0).then(|| match self.edge_penalty {
            small if small < 0.01 => ("edge penalty", small),
            price => ("edge penalty", (price * 1e3).round() / 1e3),
        });
        self.score.fmt(formatter)?;
        let parameters = self.parameter().into_iter().chain(price).zip(["with", "and"]);
        for ((name, value), word) in parameters {
            write!(formatter, " {word} {name} {value}")?;
        }
        Ok(())
    }
}

impl Default for ScoreFunction {
    fn default() -> Self {
        Self { score: Score::Bdeu, ess: 1.0, penalty: 1.0, edge_penalty: 0.0 }
    }
}
