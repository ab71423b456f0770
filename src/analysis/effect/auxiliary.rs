//! Variables outside the regression that foretell its gaps, such as a mediator on which dropping
//! out depends. Cells are missing at random only given these, so the imputation must hold them.

use super::frame::{Frame, Variable};
use super::model::Model;
use super::terms::{Planner, Term, Terms};
use itertools::Itertools;

/// Fewer gaps than this share of the rows can move an estimate little, however they came about.
const FEWEST_GAPS: f64 = 0.02;
/// The most terms that are tried, and the most variables that are taken.
const MOST_TRIED: usize = 100;
const MOST_TAKEN: usize = 5;

/// Adds those of `others` that foretell a variable's gaps, given the frame's other variables.
pub fn add_auxiliaries(frame: &mut Frame, others: impl Iterator<Item = Variable>) {
    let size: f64 = frame.weights.iter().sum();
    let has_many_gaps = |variable: &Variable| {
        variable.where_known(&frame.weights).iter().sum::<f64>() <= (1.0 - FEWEST_GAPS) * size
    };
    let incomplete = frame.variables.iter().positions(has_many_gaps).collect_vec();
    if incomplete.is_empty() {
        return;
    }
    let mut room = MOST_TRIED;
    let fits = |other: &Variable| room.checked_sub(other.width()).map(|left| room = left).is_some();
    let others = others.filter(Variable::varies).filter(fits).take(MOST_TRIED).collect_vec();

    // A gap counts as the mean, or as no state.
    let (own, mut wide) = (frame.variables.len(), frame.clone());
    wide.variables.extend(others.iter().cloned());
    let planner = Planner { frame: &wide, weights: &frame.weights, cause: None };
    let straight = (0..wide.variables.len()).map(|v| planner.straight(v)).collect_vec();
    for variable in wide.variables.iter_mut().filter(|variable| variable.is_measured()) {
        variable.values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
    }
    let mut taken = Vec::new();
    for variable in incomplete {
        let is_gap = frame.variables[variable].values.iter().map(|v| f64::from(v.is_nan()));
        wide.variables.push(Variable::new("", is_gap.collect(), Vec::new(), &frame.weights));
        let given = (0..own).filter(|&other| other != variable).flat_map(|v| straight[v].clone());
        let fixed = [Term::default()].into_iter().chain(given).collect();
        let terms = Terms { fixed, candidates: straight[own..].to_vec() };
        let model = Model::fit(&wide, &terms, straight.len(), &frame.weights);
        taken.extend(model.chosen.into_iter().enumerate());
        wide.variables.pop();
    }
    let taken = taken.into_iter().sorted().map(|(_, other)| other).unique().take(MOST_TAKEN);
    frame.variables.extend(taken.map(|other| others[other].clone()));
}
