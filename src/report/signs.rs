//! The sign of an effect: whether a child rises or falls with one parent while the others stay.
//!
//! An edge has a sign only if both ends have an order and the effect goes one way throughout. A
//! regression gives it by its coefficients. A table gives it if the child's mean rank moves clearly
//! between some two levels of the parent, and nowhere clearly the other way.

use super::edges::{Edges, Sign};
use super::fitted::Fitted;
use super::scale::ascending;
use crate::network::{Equation, Local, Network, Term};
use crate::run::Control;
use itertools::Itertools;

/// Standard errors by which two means must differ to differ clearly.
const CLEAR: f64 = 2.0;
/// Fewer rows say nothing about a mean.
const LEAST_ROWS: f64 = 5.0;

/// The child under one configuration of its discrete parents.
#[derive(Clone, Copy)]
struct Group {
    rows: f64,
    mean: f64,
    variance: f64,
}

/// Gives every edge its sign, or none any if the run stops first: a missing sign says something.
pub fn add(edges: &mut Edges, fitted: &Fitted, control: &Control) {
    let network = &*fitted.network;
    let orders = network.nodes.iter().map(|node| ascending(&node.states)).collect_vec();
    let mut signs = Vec::new();
    for (child, node) in network.nodes.iter().enumerate() {
        let Some(order) = orders[child].as_ref().filter(|_| !node.parents.is_empty()) else {
            continue;
        };
        if !fitted.has_time(control) {
            return;
        }
        let rows = (!node.given().is_empty()).then(|| fitted.rows_behind(child)).flatten();
        let groups = rows.as_ref().and_then(|rows| groups(&node.local, order, rows));
        for &parent in &node.parents {
            let Some(levels) = &orders[parent] else { continue };
            let steps = match &node.local {
                _ if node.given().contains(&parent) => {
                    let Some(groups) = &groups else { continue };
                    clear_steps(network, node.given(), parent, levels, groups)
                }
                Local::Regressions(found) => {
                    let seen = |place: &usize| rows.as_ref().is_none_or(|rows| rows[*place] > 0.0);
                    let equations = (0..found.equations.len()).filter(seen);
                    let own = |place: usize| {
                        slopes(&found.terms, &found.equations[place], parent, levels)
                    };
                    equations.flat_map(own).collect()
                }
                Local::Softmax(found) => {
                    let own = |&state: &usize| {
                        slopes(&found.terms, &found.equations[state], parent, levels)
                    };
                    let pairs = order.iter().map(own).tuple_windows();
                    pairs
                        .flat_map(|(low, high)| high.into_iter().zip(low).map(|(b, a)| b - a))
                        .collect()
                }
                Local::Table(_) => continue,
            };
            signs.extend(common_sign(&steps).map(|sign| (parent, child, sign)));
        }
    }
    for (parent, child, sign) in signs {
        edges.between_mut(parent, child).into_iter().for_each(|edge| edge.sign = Some(sign));
    }
}

fn common_sign(steps: &[f64]) -> Option<Sign> {
    match (steps.iter().any(|&step| step > 0.0), steps.iter().any(|&step| step < 0.0)) {
        (true, false) => Some(Sign::Positive),
        (false, true) => Some(Sign::Negative),
        _ => None,
    }
}

/// What an equation gains for a unit of a measured parent, or from each level of a discrete one
/// to the next.
fn slopes(terms: &[Term], equation: &Equation, variable: usize, levels: &[usize]) -> Vec<f64> {
    let coefficient = |state| {
        let place = terms.iter().position(|&term| term == Term { variable, state });
        place.map_or(0.0, |place| equation.coefficients[place])
    };
    if levels.is_empty() {
        return vec![coefficient(None)];
    }
    let effects = levels.iter().map(|&level| coefficient(Some(level)));
    effects.tuple_windows().map(|(low, high)| high - low).collect()
}

/// `None` where a mean depends on measured parents too.
fn groups(local: &Local, order: &[usize], rows: &[f64]) -> Option<Vec<Group>> {
    let group = |(place, &rows): (usize, &f64)| match local {
        Local::Table(table) => {
            let chances = order.iter().map(|&state| table[(place, state)]);
            let moment = |power| {
                chances.clone().zip(0..).map(|(p, r)| p * f64::from(r).powi(power)).sum::<f64>()
            };
            let (answered, mean) = (moment(0), moment(1) / moment(0));
            Some(Group {
                rows: rows * answered,
                mean,
                variance: moment(2) / answered - mean * mean,
            })
        }
        Local::Regressions(found) if found.terms.is_empty() => {
            let (mean, spread) = (found.equations[place].intercept, found.spreads[place]);
            Some(Group { rows, mean, variance: spread * spread })
        }
        _ => None,
    };
    rows.iter().enumerate().map(group).collect()
}

/// The clear changes of the mean from each level of `parent` to the next, and from its lowest to
/// its highest, under each configuration of the other parents.
fn clear_steps(
    network: &Network,
    given: &[usize],
    parent: usize,
    levels: &[usize],
    groups: &[Group],
) -> Vec<f64> {
    let later = given.iter().rev().take_while(|&&other| other != parent);
    let stride: usize = later.map(|&other| network.arity(other)).product();
    let mut steps = Vec::new();
    for first in
        (0..groups.len()).filter(|place| (place / stride).is_multiple_of(network.arity(parent)))
    {
        let along = levels.iter().map(|level| groups[first + level * stride]);
        let along = along.filter(|group| group.rows >= LEAST_ROWS);
        let ends = along.clone().next().zip(along.clone().next_back());
        steps.extend(
            along.tuple_windows().chain(ends).filter_map(|(low, high)| low.clear_step_to(high)),
        );
    }
    steps
}

impl Group {
    /// By the variance of both together, which is not 0 when each is unanimous.
    fn clear_step_to(self, other: Self) -> Option<f64> {
        let (step, share) = (other.mean - self.mean, self.rows / (self.rows + other.rows));
        let within = share * self.variance + (1.0 - share) * other.variance;
        let variance = within + share * (1.0 - share) * step * step;
        let error = (variance * (1.0 / self.rows + 1.0 / other.rows)).sqrt();
        (step.abs() > CLEAR * error).then_some(step)
    }
}
