//! All that the rest of the program asks of a score.

use super::discrete::Discrete;
use super::gaussian::{Formula, Gaussian};
use super::set_function::SetFunction;
use crate::data::{Columns, Table};
use crate::run::Control;
use crate::stats::{Forms, Sample};

/// One score. Its values, its pruning bounds and whether it is a set function come from its engine.
#[derive(Clone, Copy)]
pub struct Definition {
    /// Its name in a sentence.
    pub title: &'static str,
    /// A glossary's term for it, and what that means to a lay reader.
    pub glossary: (&'static str, &'static str),
    /// What its model takes for granted, for the same reader.
    pub assumption: Option<&'static str>,
    pub odds: Odds,
    /// Whether the equivalent sample size changes it.
    pub takes_ess: bool,
    pub penalty: Penalty,
    pub distributions: Distributions,
    /// Whether the work for one family grows with the rows.
    pub visits_rows: bool,
    /// Whether a measurement needs more than one row, as it does without a prior on its spread.
    pub needs_spread: bool,
    /// Whether a parent gains no more than its own entropy, and costs its parameters.
    pub bounds_entropy: bool,
    pub engine: for<'a> fn(Setup<'a>) -> Engine<'a>,
}

/// How e to the difference of two scores relates to a Bayes factor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Odds {
    Exact,
    Approximate,
    /// It is only a guide.
    Rough,
}

/// What a parameter costs, before the user's multiplier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Penalty {
    None,
    Aic,
    Bic,
}

/// What a score assumes of the variables. Scores that assume the same read and fit a table alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Distributions {
    pub columns: Columns,
    /// Whether a measurement may be the parent of a discrete variable.
    pub allows_every_arc: bool,
    /// Whether discrete parents shift one regression, and do not each have their own.
    pub indicators: bool,
}

/// What an engine is made from. Weights, experiments and filled gaps reach it as its sample.
pub struct Setup<'a> {
    pub table: &'a Table,
    pub sample: Sample,
    pub ess: f64,
    /// What one parameter costs in this sample.
    pub price: f64,
    /// The memory that it may keep.
    pub bytes: usize,
    pub control: Control,
}

/// What computes a score on one sample, without the price on edges. Local search has short cuts
/// for the first three.
pub enum Engine<'a> {
    Discrete(Discrete<'a>),
    Gaussian(Box<Gaussian<'a>>),
    Mixed(Box<Forms<'a>>),
    Other(Box<dyn SetFunction + 'a>),
}

impl<'a> Setup<'a> {
    /// Sums over cells: BDeu's if there is an `ess`, and otherwise the likelihood's.
    pub fn discrete(&self, ess: Option<f64>) -> Discrete<'a> {
        Discrete::new(self.table, ess, self.price, &self.sample)
    }

    /// A function of the determinants of one scatter matrix.
    pub fn gaussian(self, formula: Formula) -> Engine<'a> {
        Engine::Gaussian(Box::new(Gaussian::new(
            self.table,
            formula,
            self.sample,
            self.bytes,
            &self.control,
        )))
    }
}

impl Engine<'_> {
    pub fn function(&self) -> &dyn SetFunction {
        match self {
            Self::Discrete(function) => function,
            Self::Gaussian(function) => &**function,
            Self::Mixed(function) => &**function,
            Self::Other(function) => &**function,
        }
    }
}

/// The glossary's entry for a likelihood with a penalty.
pub const PENALISED: (&str, &str) = (
    "BIC and AIC",
    "The score used here: the fit to the data, less a penalty for each number that the network \
     needs. BIC charges more than AIC.",
);

impl Definition {
    /// The AIC of a BIC's likelihood.
    pub const fn as_aic(self, title: &'static str) -> Self {
        Self { title, odds: Odds::Rough, penalty: Penalty::Aic, ..self }
    }

    /// A BIC's likelihood alone.
    pub const fn as_likelihood(self, title: &'static str) -> Self {
        let glossary = (
            "Log-likelihood",
            "The score used here: the fit to the data alone. It charges nothing for a link, so it \
             takes as many as it may.",
        );
        let (odds, penalty) = (Odds::Rough, Penalty::None);
        Self { title, glossary, odds, penalty, bounds_entropy: false, ..self }
    }
}
