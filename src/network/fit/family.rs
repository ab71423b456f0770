//! The part of a table from which one variable is fitted.

use crate::data::{Column, State, Table};
use crate::network::{Equation, Term};
use crate::run::Control;
use crate::stats::{Cells, Code, Sample, Scatter, Source};
use itertools::Itertools;

pub struct Family<'a> {
    pub data: &'a Table,
    pub child: usize,
    pub parents: Vec<usize>,
    pub sample: Sample,
}

impl<'a> Family<'a> {
    pub fn column(&self) -> &Column {
        &self.data.columns[self.child]
    }

    pub fn arities(&'a self, variables: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        variables.iter().map(|&variable| self.data.columns[variable].arity())
    }

    /// The measurements among `variables`, and indicators for all but the first seen state of the rest.
    pub fn terms(&self, variables: &[usize]) -> Vec<Term> {
        let of_variable = |&variable: &usize| {
            if self.data.columns[variable].is_measured() {
                return vec![Term { variable, state: None }];
            }
            let counts = self.sample.within(Cells::declared(self.data, [variable])).tally();
            let states = counts.iter().positions(|&count| count > 0).skip(1);
            states.map(|state| Term { variable, state: Some(state) }).collect()
        };
        variables.iter().flat_map(of_variable).collect()
    }

    /// A column for each term.
    pub fn source<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Source<'a> {
        let code =
            |term: &Term| Code { variable: term.variable, state: term.state.map(|s| s as State) };
        let codes = terms.into_iter().map(code).collect();
        Source { table: self.data, codes, ridge: 0.0, control: Control::default() }
    }
}

/// The equation in the terms' own units, from its value at their means and the slopes on their
/// standard values.
pub fn in_own_units(
    scatter: &Scatter,
    at_means: f64,
    slopes: impl IntoIterator<Item = f64>,
) -> Equation {
    let own = |(term, slope): (usize, f64)| match scatter.length(term) {
        0.0 => 0.0,
        length => slope / length,
    };
    let coefficients = slopes.into_iter().enumerate().map(own).collect_vec();
    Equation { intercept: at_means - shift(scatter, &coefficients), coefficients }
}

/// The reverse: the value at the terms' means, and the slopes.
pub fn in_standard_units(scatter: &Scatter, equation: &Equation) -> (f64, Vec<f64>) {
    let Equation { intercept, coefficients } = equation;
    let slopes = coefficients.iter().enumerate().map(|(term, b)| b * scatter.length(term));
    (intercept + shift(scatter, coefficients), slopes.collect())
}

fn shift(scatter: &Scatter, coefficients: &[f64]) -> f64 {
    coefficients.iter().enumerate().map(|(term, b)| b * scatter.mean(term)).sum()
}
