//! A softmax regression as a network holds it.

use super::family::{Family, Partition};
use crate::network::node::log_sum;
use crate::network::{Cases, Equation, Local, Softmax, TableBudget, Term};
use crate::run::{Control, Error, Result, message, quoted};
use crate::stats::{Forms, Intercepts, Predictor};
use itertools::Itertools;
use nalgebra::DMatrix;

/// A step of the fit costs the rows times the square of this.
const MAX_COEFFICIENTS: usize = 1000;

/// Where every parent chooses the case, each case has fixed probabilities, which are held as a table.
pub fn fit(
    family: &Family,
    forms: &Forms,
    intercepts: Intercepts,
    budget: &mut TableBudget,
    control: &Control,
) -> Result<(Local, Cases)> {
    let (discrete, measured) = family.parents_by_kind();
    let (given, shifting) = match intercepts {
        Intercepts::Additive => (Vec::new(), discrete),
        Intercepts::ByCell => (discrete, Vec::new()),
    };
    let indicators = shifting.iter().flat_map(|&variable| {
        (1..family.data.columns[variable].arity())
            .map(move |state| Term { variable, state: Some(state) })
    });
    let terms = measured
        .iter()
        .map(|&variable| Term { variable, state: None })
        .chain(indicators)
        .collect_vec();
    let states = family.column().arity();
    if states.saturating_sub(1) * (family.terms(&shifting).len() + measured.len() + 1)
        > MAX_COEFFICIENTS
    {
        return Err(Error::too_large(message!(
            "the softmax regression of {} has over {MAX_COEFFICIENTS} coefficients: give it \
             fewer parents or states",
            quoted(&family.column().name)
        )));
    }
    let size = states * Equation::size(terms.len());
    let Partition { cases, cells, .. } =
        family.partition(&given, Default::default(), size, budget)?;
    let found = forms.softmax(
        family.child,
        &family.parents.iter().copied().collect(),
        intercepts,
        control,
    )?;
    let mut equations = vec![found.iter().map(equation).collect_vec(); cells.range];
    for (state, predictor) in found.iter().enumerate() {
        for &(row, shift) in &predictor.cells {
            equations[cells.of_row[row] as usize][state].intercept += shift;
        }
    }
    if given.len() < family.parents.len() {
        return Ok((Local::Softmax(Softmax { given, terms, equations }), cases));
    }
    let chance = |case: usize, state: usize| {
        let total = log_sum(equations[case].iter().map(|equation| equation.intercept));
        (equations[case][state].intercept - total).exp()
    };
    Ok((Local::Table(DMatrix::from_fn(cells.range, states, chance)), cases))
}

/// With each discrete parent's first state as its baseline.
fn equation(predictor: &Predictor) -> Equation {
    let baseline: f64 = predictor.shifts.iter().map(|shifts| shifts[0]).sum();
    let contrasts = predictor
        .shifts
        .iter()
        .flat_map(|shifts| shifts[1..].iter().map(|shift| shift - shifts[0]));
    let coefficients = predictor.slopes.iter().copied().chain(contrasts).collect();
    Equation::new(predictor.intercept + baseline, coefficients)
}
