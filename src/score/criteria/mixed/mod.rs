//! The score for tables of states and measurements.

use super::degenerate::DG;
use crate::data::Columns;
use crate::score::definition::{Definition, Distributions};

pub const MIXED: Definition = Definition {
    title: "mixed BIC",
    takes_ess: true,
    distributions: Distributions { columns: Columns::Judged, ..DG.distributions },
    ..DG
};
