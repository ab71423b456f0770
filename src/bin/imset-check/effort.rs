//! How many parents the sets may have that are scored anew. Work is in about nanoseconds.

use super::ceilings::MOST_VARIABLES;
use super::claim::Claim;
use super::score::{Criterion, Model, Score};

/// Every set is scored if that takes no more than this…
const WHOLE_WORK: f64 = 6e10;
/// …and otherwise the small ones, which can only refute a certificate.
const PARTIAL_WORK: f64 = 1e9;
/// Shortening the columns pays for sets of this many parents.
const SHORTENED_PARENTS: usize = 3;

pub struct Effort {
    pub most_parents: usize,
    /// By variable: how many allowed sets have more.
    pub beyond: Vec<f64>,
    /// What may be spent first on ceilings, which spare most sets their scoring.
    pub on_ceilings: f64,
    /// Whether the regressions are on shortened columns.
    pub shortens: bool,
}

impl Effort {
    pub fn new(claim: &Claim, score: &Score, rows: usize, is_patient: bool) -> Self {
        let count = claim.variables.len();
        let limit = claim.max_parents.unwrap_or(count).min(count);
        let shortens = score.model == Model::Gaussian
            && limit >= SHORTENED_PARENTS
            && count <= MOST_VARIABLES.min(rows);
        let rows = if shortens { count } else { rows } as f64;
        let (mut sets, mut work) = (vec![Vec::new(); count], vec![0.0; limit + 1]);
        for (child, variable) in claim.variables.iter().enumerate() {
            let (others, mut choices) = (claim.optional_parents(child).len(), 1.0);
            for (size, taken) in (variable.required.len()..=limit).zip(0..=others) {
                sets[child].push((size, choices));
                work[size] += choices * of_one_set(score.model, variable.states, size, rows);
                choices *= (others - taken) as f64 / (taken + 1) as f64;
            }
        }
        let fits = |size: usize, budget: f64| work[..=size].iter().sum::<f64>() <= budget;
        let most_parents = match is_patient || fits(limit, WHOLE_WORK) {
            true => limit,
            false => (1..limit).take_while(|&size| fits(size, PARTIAL_WORK)).count(),
        };
        let larger = |own: &Vec<(usize, f64)>| {
            own.iter().filter(|(size, _)| *size > most_parents).map(|(_, sets)| sets).sum()
        };
        let has_ceilings = score.model == Model::Gaussian
            && score.criterion != Criterion::Bge
            && count <= MOST_VARIABLES;
        let on_ceilings = match (has_ceilings && !fits(limit, PARTIAL_WORK), is_patient) {
            (false, _) => 0.0,
            (true, false) => WHOLE_WORK,
            (true, true) => f64::INFINITY,
        };
        Self { most_parents, beyond: sets.iter().map(larger).collect(), on_ceilings, shortens }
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
