//! How many parents the sets may have that are scored anew. Work is in about nanoseconds.

use super::claim::Claim;
use super::score::{Model, Score};

/// Every set is scored if that takes no more than this…
const WHOLE_WORK: f64 = 6e10;
/// …and otherwise the small ones, which can only refute a certificate.
const PARTIAL_WORK: f64 = 1e9;
/// Shortening the columns pays for sets of this many parents, up to so many variables.
const SHORTENED_PARENTS: usize = 3;
const SHORTENED_VARIABLES: usize = 128;

pub struct Effort {
    pub most_parents: usize,
    /// How many allowed sets have more.
    pub beyond: f64,
    /// Whether the regressions are on shortened columns.
    pub shortens: bool,
}

impl Effort {
    pub fn new(claim: &Claim, score: &Score, rows: usize, is_patient: bool) -> Self {
        let count = claim.variables.len();
        let limit = claim.max_parents.unwrap_or(count).min(count);
        let shortens = score.model == Model::Gaussian
            && limit >= SHORTENED_PARENTS
            && count <= SHORTENED_VARIABLES.min(rows);
        let rows = if shortens { count } else { rows } as f64;
        let (mut sets, mut work) = (vec![0.0; limit + 1], vec![0.0; limit + 1]);
        for (child, variable) in claim.variables.iter().enumerate() {
            let (others, mut choices) = (claim.optional_parents(child).len(), 1.0);
            for (size, taken) in (variable.required.len()..=limit).zip(0..=others) {
                sets[size] += choices;
                work[size] += choices * of_one_set(score.model, variable.states, size, rows);
                choices *= (others - taken) as f64 / (taken + 1) as f64;
            }
        }
        let fits = |size: usize, budget: f64| work[..=size].iter().sum::<f64>() <= budget;
        let most_parents = match is_patient || fits(limit, WHOLE_WORK) {
            true => limit,
            false => (1..limit).take_while(|&size| fits(size, PARTIAL_WORK)).count(),
        };
        Self { most_parents, beyond: sets[most_parents + 1..].iter().sum(), shortens }
    }
}

fn of_one_set(model: Model, states: usize, parents: usize, rows: f64) -> f64 {
    let width = parents as f64 + 1.0;
    let for_a_row = match (model, states) {
        (Model::Discrete, _) | (Model::Conditional, 1..) => 2.0 * width,
        (Model::Gaussian, _) => width * width / 2.0,
        (Model::Mixed, 1..) => 100.0 * width * states.min(8) as f64,
        (Model::Conditional | Model::Degenerate | Model::Mixed, _) => 3.0 * width * width,
    };
    200.0 * width + rows * for_a_row
}
