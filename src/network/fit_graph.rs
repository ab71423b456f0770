//! A graph's parameters from any table: directly, or by EM if it has gaps.

use super::{Estimator, Gaps, Network};
use crate::data::Table;
use crate::graph::Dag;
use crate::run::{Control, Phase, Result};

impl Network {
    #[cfg(test)]
    pub(crate) fn fit(data: &Table, dag: &Dag, estimator: impl Into<Estimator>) -> Result<Self> {
        Self::fit_without_errors(data, dag, estimator, 0, &Control::default())
    }

    /// Takes a `ScoreFunction` as its estimator. Gaps that are unknowns are filled by EM, under the
    /// seed. Fails if the parameters are too many to hold.
    pub(crate) fn fit_within(
        data: &Table,
        dag: &Dag,
        estimator: impl Into<Estimator>,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let network = Self::fit_without_errors(data, dag, estimator, seed, control)?;
        let _meter = control.meter(Phase::Fitting);
        Ok(network.with_errors(data))
    }

    /// The same for a network that no user sees.
    pub(crate) fn fit_without_errors(
        data: &Table,
        dag: &Dag,
        estimator: impl Into<Estimator>,
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let _meter = control.meter(Phase::Fitting);
        if !data.design.fills_gaps {
            return Self::estimate(data, dag, estimator.into(), None, control);
        }
        let gaps = Gaps::new(data, seed, control)?;
        let fitted =
            gaps.fit(dag, estimator.into(), &gaps.filled_independently(), None, control)?;
        if !fitted.converged {
            control.check("fitting")?;
        }
        Ok(fitted.network)
    }
}
