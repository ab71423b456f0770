//! The values that a measurement can take, which its normal distribution does not know.

use super::Network;
use crate::data::{Form, Schema};

/// What fitted coefficients of nearly 1 leave in a sum of whole numbers.
const ROUNDING: f64 = 1e-10;

impl Network {
    /// The schema, if the variable is a measurement and has its place there.
    fn describing(&self, variable: usize) -> Option<&Schema> {
        let node = &self.nodes[variable];
        let schema = self.schema.as_ref().filter(|_| node.is_measured())?;
        (schema.variables.get(variable)?.name == node.name).then_some(schema)
    }

    /// An ordinal's levels, whose ranks from 1 are its numbers.
    pub(crate) fn levels(&self, variable: usize) -> Option<&[String]> {
        let found = &self.describing(variable)?.variables[variable];
        (found.kind == Form::Ordinal && !found.states.is_empty()).then_some(&found.states)
    }

    /// Whether it is a measurement that takes a few whole numbers.
    pub(crate) fn is_whole(&self, variable: usize) -> bool {
        self.describing(variable).is_some_and(|schema| !schema.variables[variable].seen.is_empty())
    }

    /// The nearest value that the variable can take, for a cell that is sampled or filled in. A column
    /// that was never negative has its least value in place of a negative one.
    pub(crate) fn snap(&self, variable: usize, value: f64) -> f64 {
        let Some(schema) = self.describing(variable) else { return value };
        if let Some(levels) = self.levels(variable) {
            return value.round().clamp(1.0, levels.len() as f64);
        }
        let (seen, least) = (&schema.variables[variable].seen, schema.variables[variable].least);
        let value = least.filter(|_| value < 0.0).unwrap_or(value);
        // A total must stay the sum of its parts, whether or not that sum was seen.
        if self.nodes[variable].is_derived {
            let is_whole = !seen.is_empty() || (value - value.round()).abs() < ROUNDING;
            // Adding 0 turns −0 into 0.
            return if is_whole { value.round() + 0.0 } else { value };
        }
        let above = seen.partition_point(|&other| other < value);
        let neighbours = seen.iter().skip(above.saturating_sub(1)).take(2).copied();
        neighbours.min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs())).unwrap_or(value)
    }
}
