//! A given graph's parameters, under the score that a result was learned with.

use crate::data::Table;
use crate::graph::Graph;
use crate::network::{Estimator, Model, Network};
use crate::run::{Control, Result};
use crate::score::{Score, ScoreFunction};
use crate::task::Settings;

impl From<ScoreFunction> for Estimator {
    fn from(function: ScoreFunction) -> Self {
        let model = match function.score.definition().distributions.indicators {
            _ if function.score == Score::Mixed => Model::Scored { penalty: function.penalty },
            true => Model::Indicators,
            false => Model::Conditional,
        };
        Self { ess: function.ess, model }
    }
}

/// The network with the graph's arcs and the parameters that the table gives. Of the settings it
/// uses the score, which decides the kind of regression, the equivalent sample size and the seed.
/// A result brings its own, for those that are not set.
pub fn fit(
    graph: &Graph,
    table: &Table,
    settings: &Settings,
    control: &Control,
) -> Result<Network> {
    let (rest, plan, dag) = graph.planned(table, settings, control)?;
    let mut network = Network::fit_within(&rest, &dag, plan.function, plan.seed, control)?;
    network.add_derived(plan.whole(table, control)?, &plan.derived, control)?;
    network.lines = graph.printed_over(&network.names())?.lines().collect();
    Ok(network)
}
