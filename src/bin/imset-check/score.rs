//! The scores that a certificate or a user may name.

use super::lines::Result;
use std::fmt;

/// The distributions that a score assumes.
#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    Discrete,
    Gaussian,
    /// A regression for each configuration of a measurement's discrete parents.
    Conditional,
    /// States are coded as indicators, and taken for measurements.
    Degenerate,
    /// The best of several forms.
    Mixed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    Bdeu {
        ess: f64,
    },
    Bge,
    /// The likelihood, less `penalty` times ln(M)/2 for each parameter.
    Bic {
        penalty: f64,
    },
    Aic {
        penalty: f64,
    },
    Likelihood,
    /// BDeu for one form, and a BIC for the others.
    Either {
        ess: f64,
        penalty: f64,
    },
}

#[derive(Clone)]
pub struct Score {
    name: String,
    pub model: Model,
    pub criterion: Criterion,
    /// What each parent costs.
    pub edge_penalty: f64,
}

/// Two programs' logarithms may differ in the last bit.
pub fn is_same_price(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-14 * a.abs()
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.criterion) == (&other.name, other.criterion)
            && is_same_price(self.edge_penalty, other.edge_penalty)
    }
}

impl Score {
    /// A parameter that the score lacks is ignored. The ranges are those of the solver.
    pub fn new(name: &str, ess: f64, penalty: f64, edge_penalty: f64) -> Result<Self> {
        if !((1e-12..=1e6).contains(&ess) && 0.0 < penalty && penalty <= 1e6) {
            return Err("ess must be from 1e-12 to 1e6, and penalty above 0 and at most 1e6".into());
        }
        if !(0.0..=1e9).contains(&edge_penalty) {
            return Err("the edge penalty must be from 0 to 1e9".into());
        }
        let (bic, aic) = (Criterion::Bic { penalty }, Criterion::Aic { penalty });
        let (model, criterion) = match name {
            "bdeu" => (Model::Discrete, Criterion::Bdeu { ess }),
            "bic" => (Model::Discrete, bic),
            "aic" => (Model::Discrete, aic),
            "loglik" => (Model::Discrete, Criterion::Likelihood),
            "bge" => (Model::Gaussian, Criterion::Bge),
            "bic-g" => (Model::Gaussian, bic),
            "aic-g" => (Model::Gaussian, aic),
            "loglik-g" => (Model::Gaussian, Criterion::Likelihood),
            "bic-cg" => (Model::Conditional, bic),
            "aic-cg" => (Model::Conditional, aic),
            "loglik-cg" => (Model::Conditional, Criterion::Likelihood),
            "dg" => (Model::Degenerate, bic),
            "mixed" => (Model::Mixed, Criterion::Either { ess, penalty }),
            _ => return Err(format!("there is no score `{name:.60}`")),
        };
        Ok(Self { name: name.into(), model, criterion, edge_penalty })
    }

    /// Whether it takes a variable with this many states, which is 0 for a measurement.
    pub fn suits(&self, states: usize) -> bool {
        match self.model {
            Model::Discrete => states > 0,
            Model::Gaussian => states <= 1,
            Model::Conditional | Model::Degenerate | Model::Mixed => true,
        }
    }

    /// What a parameter costs in a sample of this size.
    pub fn price(&self, size: f64) -> f64 {
        match self.criterion {
            Criterion::Bic { penalty } | Criterion::Either { penalty, .. } => {
                penalty * size.max(1.0).ln() / 2.0
            }
            Criterion::Aic { penalty } => penalty,
            Criterion::Bdeu { .. } | Criterion::Bge | Criterion::Likelihood => 0.0,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.name;
        match self.criterion {
            Criterion::Bdeu { ess } => write!(out, "{name} (ess {ess})"),
            Criterion::Bic { penalty } | Criterion::Aic { penalty } => {
                write!(out, "{name} (penalty {penalty})")
            }
            Criterion::Bge | Criterion::Likelihood => write!(out, "{name}"),
            Criterion::Either { ess, penalty } => {
                write!(out, "{name} (ess {ess}, penalty {penalty})")
            }
        }?;
        match self.edge_penalty {
            0.0 => Ok(()),
            price => write!(out, " less {price} for each edge"),
        }
    }
}
