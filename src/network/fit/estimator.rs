//! What a score says about the parameters.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimator {
    /// α, the weight of the uniform prior.
    pub ess: f64,
    pub model: Model,
}

/// What decides the form of a variable's distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Model {
    /// Each configuration of a measurement's discrete parents has its own regression.
    Conditional,
    /// They shift one regression.
    Indicators,
    /// The form that `mixed` scores best, with BIC's penalty times this.
    Scored { penalty: f64 },
}

impl Default for Estimator {
    fn default() -> Self {
        Self::with_ess(1.0)
    }
}

impl Estimator {
    pub fn with_ess(ess: f64) -> Self {
        Self { ess, model: Model::Conditional }
    }
}
