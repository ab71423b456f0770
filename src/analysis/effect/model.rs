//! The regression of one variable on terms of others. A discrete one has a linear model for the
//! probability of each state.

use super::frame::Frame;
use super::least_squares::{Factor, map_rows, products};
use super::terms::{Shape, Term, Terms};
use itertools::Itertools;
use nalgebra::DMatrix;
use std::ops::Range;

/// No candidate enters once the terms have fewer rows than this each.
const FEWEST_ROWS_PER_TERM: f64 = 3.0;

pub struct Model {
    /// Every term that was offered, in the order of the factor's products.
    pub offered: Vec<Term>,
    /// Those that entered.
    pub terms: Vec<Term>,
    /// The response's number, or the indicator of each of its states.
    pub responses: Vec<Term>,
    pub factor: Factor,
    /// A row for each term and a column for each response.
    pub coefficients: DMatrix<f64>,
    /// Of each response's residuals.
    pub variances: Vec<f64>,
    /// The candidates that entered, by their places in the list.
    pub chosen: Vec<usize>,
}

impl Model {
    /// `weights` are 0 where the response has a gap.
    pub fn fit(frame: &Frame, terms: &Terms, response: usize, weights: &[f64]) -> Self {
        let responses = match frame.variables[response].states.len() {
            0 => vec![Term::of(response, Shape::Power(1))],
            states => (0..states).map(|state| Term::of(response, Shape::State(state))).collect(),
        };
        let mut offered = terms.fixed.clone();
        let mut blocks = Vec::new();
        for candidate in &terms.candidates {
            blocks.push(offered.len()..offered.len() + candidate.len());
            offered.extend_from_slice(candidate);
        }
        let places = offered.len()..offered.len() + responses.len();
        let mut factor =
            Factor::new(products(frame, &[&offered[..], &responses].concat(), weights));
        factor.extend(0..terms.fixed.len());
        let size: f64 = weights.iter().sum();
        let chosen = choose(&mut factor, &blocks, &places, size / frame.design_effect);

        let terms = factor.members.iter().map(|&member| offered[member].clone()).collect_vec();
        let solved = places.clone().flat_map(|place| factor.coefficients(factor.projection(place)));
        let coefficients = DMatrix::from_vec(terms.len(), responses.len(), solved.collect());
        let degrees = (size - terms.len() as f64).max(1.0);
        let variances = places.map(|place| factor.residual(place) / degrees).collect();
        Self { offered, terms, responses, factor, coefficients, variances, chosen }
    }

    /// The same terms, to be fitted again with none to choose.
    pub fn settled(&self, terms: &Terms) -> Terms {
        let chosen = self.chosen.iter().flat_map(|&candidate| &terms.candidates[candidate]);
        Terms { fixed: terms.fixed.iter().chain(chosen).cloned().collect(), candidates: Vec::new() }
    }

    /// Each response's fitted value in each row.
    pub fn fitted(&self, frame: &Frame) -> Vec<Vec<f64>> {
        map_rows(frame, &self.terms, |values| values * &self.coefficients)
    }
}

/// Adds the best block of terms, for as long as one gains more than BIC's penalty and a price for
/// being the best of many.
fn choose(
    factor: &mut Factor,
    blocks: &[Range<usize>],
    responses: &Range<usize>,
    size: f64,
) -> Vec<usize> {
    let varying = responses.clone().filter(|&r| factor.products[(r, r)] > 0.0).collect_vec();
    let misfit = |factor: &Factor| {
        let logs: f64 = varying.iter().map(|&response| factor.residual(response).ln()).sum();
        size * logs / varying.len() as f64 + factor.members.len() as f64 * size.ln()
    };
    let mut chosen = Vec::new();
    while !blocks.is_empty() {
        let (length, to_beat) = (factor.members.len(), misfit(factor));
        let tried = |(place, block): (usize, &Range<usize>)| {
            factor.extend(block.clone());
            let has_rows = factor.members.len() as f64 * FEWEST_ROWS_PER_TERM <= size;
            let found = (has_rows && factor.members.len() > length).then(|| misfit(factor));
            factor.truncate(length);
            Some((place, found? + 2.0 * (blocks.len() as f64).ln()))
        };
        let best = blocks.iter().enumerate().filter_map(tried).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((place, _)) = best.filter(|&(_, found)| found < to_beat) else { break };
        factor.extend(blocks[place].clone());
        chosen.push(place);
    }
    chosen
}
