//! What a score says about the parameters.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimator {
    /// α, the weight of the uniform prior.
    pub ess: f64,
    /// Whether a measurement's discrete parents shift one regression, and do not each have their own.
    pub indicators: bool,
}

impl Default for Estimator {
    fn default() -> Self {
        Self::with_ess(1.0)
    }
}

impl Estimator {
    pub fn with_ess(ess: f64) -> Self {
        Self { ess, indicators: false }
    }
}
