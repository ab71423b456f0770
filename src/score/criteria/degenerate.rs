//! The BIC of one Gaussian over the measurements and indicators of the states (Andrews, Ramsey and
//! Cooper, 2019).

use super::gaussian;
use crate::data::Columns;
use crate::score::definition::{Definition, Distributions, Odds};
use crate::score::gaussian::{Formula, Line};
use std::f64::consts::TAU;

pub const DG: Definition = Definition {
    title: "degenerate Gaussian BIC",
    assumption: Some(
        "Links were sought as straight-line relations, with each category counted as a yes-or-no \
         measurement. Arrows may run either way between the two kinds.",
    ),
    odds: Odds::Rough,
    distributions: Distributions {
        columns: Columns::Both,
        allows_every_arc: true,
        indicators: true,
    },
    engine: |setup| {
        let formula = Formula { line, price: setup.price, ridge: 0.0, has_ceiling: true };
        setup.gaussian(formula)
    },
    ..gaussian::BIC
};

fn line(price: f64, size: f64, width: usize) -> Line {
    let (d, half) = (width as f64, size / 2.0);
    let constant = -half * d * (1.0 + (TAU / size).ln()) - price * d * (d + 3.0) / 2.0;
    Line { constant, slope: half }
}
