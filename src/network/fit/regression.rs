//! A measurement's regressions. A case that was never seen, or cannot be fitted, takes the regression
//! of all rows on the measured parents.

use super::family::{Family, Partition};
use crate::network::{Cases, Equation, Local, Regressions, TableBudget, Term};
use crate::run::Result;
use crate::stats::{Forms, Moments, Regression, Sample, Source, may_pool};
use itertools::Itertools;

#[derive(Clone)]
struct Fit {
    equation: Equation,
    spread: f64,
    is_sound: bool,
}

/// One regression, with the discrete parents' indicators among its terms.
pub fn additive(family: &Family, budget: &mut TableBudget) -> Result<(Local, Cases)> {
    Pooled::new(family, Vec::new(), &family.parents, budget).map(Pooled::finish)
}

/// An intercept for each configuration of the discrete parents, with one spread and one set of slopes.
pub fn by_cell(family: &Family, forms: &Forms, budget: &mut TableBudget) -> Result<(Local, Cases)> {
    let (given, measured) = family.parents_by_kind();
    let mut pooled = Pooled::new(family, given, &measured, budget)?;
    let (found, spread) =
        forms.regression_by_cell(family.child, &family.parents.iter().copied().collect());
    for &(row, shift) in &found.cells {
        let equation = Equation::new(found.intercept + shift, found.slopes.clone());
        pooled.fits[pooled.partition.cells.of_row[row] as usize] =
            Fit { equation, spread, is_sound: true };
    }
    Ok(pooled.finish())
}

/// A regression for each configuration of the discrete parents. Where those that cannot be fitted are
/// too many for the score to pool them, each keeps its own if that leaves it any spread.
pub fn separate(family: &Family, budget: &mut TableBudget) -> Result<(Local, Cases)> {
    let (given, measured) = family.parents_by_kind();
    let mut pooled = Pooled::new(family, given, &measured, budget)?;
    if !pooled.given.is_empty() {
        let cells = &pooled.partition.cells;
        let own = |part: Sample| {
            let case = cells.of_row[part.row(0).0];
            (
                case,
                part.size,
                least_squares(&pooled.source, &moments(&pooled.source, part), &pooled.varying),
            )
        };
        let own = family.sample.split(cells.clone()).into_iter().map(own).collect_vec();
        let short = own.iter().filter(|(.., fit)| !fit.is_sound).map(|(_, size, _)| size).sum();
        let pools = may_pool(short, family.sample.size);
        for (case, _, fit) in own {
            if fit.is_sound || !pools && fit.spread > 0.0 {
                pooled.fits[case as usize] = fit;
            }
        }
    }
    Ok(pooled.finish())
}

/// The cases, each with the regression of all rows until it gets its own.
struct Pooled<'a> {
    given: Vec<usize>,
    terms: Vec<Term>,
    /// The terms' columns, and then the child's.
    source: Source<'a>,
    /// The terms that are not constant in all rows.
    varying: Vec<usize>,
    partition: Partition,
    fits: Vec<Fit>,
}

impl<'a> Pooled<'a> {
    fn new(
        family: &Family<'a>,
        given: Vec<usize>,
        others: &[usize],
        budget: &mut TableBudget,
    ) -> Result<Self> {
        let terms = family.terms(others);
        let partition =
            family.partition(&given, Default::default(), Equation::size(terms.len()), budget)?;
        let source =
            family.source(terms.iter().chain([&Term { variable: family.child, state: None }]));
        let all = moments(&source, family.sample.clone());
        let varying =
            (0..terms.len()).filter(|&term| all.scatter(&source).length(term) > 0.0).collect_vec();
        let fits = vec![least_squares(&source, &all, &varying); partition.cells.range];
        Ok(Self { given, terms, source, varying, partition, fits })
    }

    fn finish(self) -> (Local, Cases) {
        let Self { given, terms, partition, fits, .. } = self;
        let (equations, spreads) = fits.into_iter().map(|fit| (fit.equation, fit.spread)).unzip();
        (Local::Regressions(Regressions { given, terms, equations, spreads }), partition.cases)
    }
}

fn moments(source: &Source, sample: Sample) -> Moments {
    Moments::new(source, sample, usize::MAX)
}

/// Of the last column, in the columns' own units.
fn least_squares(source: &Source, moments: &Moments, varying: &[usize]) -> Fit {
    let (scatter, child) = (moments.scatter(source), source.codes.len() - 1);
    let (found, mut coefficients) = (Regression::new(scatter, varying, child), vec![0.0; child]);
    for (term, slope) in found.slopes() {
        coefficients[term] = slope * scatter.length(child) / scatter.length(term);
    }
    let shift: f64 = coefficients.iter().enumerate().map(|(term, b)| b * scatter.mean(term)).sum();
    let equation = Equation::new(scatter.mean(child) - shift, coefficients);
    Fit { equation, spread: found.spread(), is_sound: found.is_sound }
}
