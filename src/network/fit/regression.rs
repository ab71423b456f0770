//! A measurement's regressions: one for each configuration of the parents that are not its terms.

use super::family::{Family, in_own_units};
use crate::network::{Equation, Regressions, TableBudget, Term};
use crate::run::Result;
use crate::stats::{Cells, Moments, Regression, Sample, may_pool};
use itertools::Itertools;

/// What an equation costs to hold besides its coefficients, in numbers.
const OVERHEAD: usize = 8;

#[derive(Clone)]
struct Fit {
    equation: Equation,
    spread: f64,
    is_sound: bool,
}

/// A configuration that cannot be fitted takes the regression of all rows, as in the score. Where such
/// configurations are too many to score, each keeps its own if that leaves it any spread.
pub fn fit(family: &Family, indicators: bool, budget: &mut TableBudget) -> Result<Regressions> {
    let is_given = |&parent: &usize| !indicators && !family.data.columns[parent].is_measured();
    let (given, others): (Vec<_>, Vec<_>) = family.parents.iter().copied().partition(is_given);
    let terms = family.terms(&others);
    let room =
        budget.table(&family.column().name, terms.len() + OVERHEAD, family.arities(&given))?;
    let source =
        &family.source(terms.iter().chain([&Term { variable: family.child, state: None }]));
    let moments = |sample: Sample| Moments::new(source, sample, usize::MAX);
    let (all, child) = (moments(family.sample.clone()), terms.len());
    let varying = (0..child).filter(|&term| all.scatter(source).length(term) > 0.0).collect_vec();
    let least_squares = |moments: &Moments| {
        let scatter = moments.scatter(source);
        let (found, mut slopes) = (Regression::new(scatter, &varying, child), vec![0.0; child]);
        found.slopes().for_each(|(term, slope)| slopes[term] = slope * scatter.length(child));
        let equation = in_own_units(&scatter, scatter.mean(child), slopes);
        Fit { equation, spread: found.spread(), is_sound: found.is_sound }
    };
    let mut fits = vec![least_squares(&all); room.nrows()];
    if !given.is_empty() {
        let cells = Cells::declared(family.data, given.iter().copied());
        let own =
            |part: Sample| (cells.of_row[part.row(0).0], part.size, least_squares(&moments(part)));
        let own = family.sample.split(cells.clone()).into_iter().map(own).collect_vec();
        let short = own.iter().filter(|(.., fit)| !fit.is_sound).map(|(_, size, _)| size).sum();
        let pools = may_pool(short, family.sample.size);
        for (place, _, fit) in own {
            if fit.is_sound || !pools && fit.spread > 0.0 {
                fits[place as usize] = fit;
            }
        }
    }
    let (equations, spreads) = fits.into_iter().map(|fit| (fit.equation, fit.spread)).unzip();
    Ok(Regressions { given, terms, equations, spreads })
}
