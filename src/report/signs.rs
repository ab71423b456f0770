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
use rustc_hash::FxHashMap;

/// Standard errors by which two means must differ to differ clearly.
const CLEAR: f64 = 2.0;
/// Fewer rows say nothing about a mean.
const LEAST_ROWS: f64 = 5.0;

/// The child in one of its cases.
#[derive(Clone, Copy)]
struct Group {
    rows: f64,
    mean: f64,
    variance: f64,
}

/// Gives every edge its sign, or none any if the run stops first: a missing sign says something.
pub fn add(edges: &mut Edges, fitted: &Fitted, control: &Control) {
    let network = &fitted.network;
    let mut signs = Vec::new();
    for (child, node) in network.nodes.iter().enumerate() {
        let Some(order) = ascending(&node.states).filter(|_| !node.parents.is_empty()) else {
            continue;
        };
        if !fitted.has_time(control) {
            return;
        }
        let rows = (!node.given().is_empty()).then(|| fitted.rows_behind(child)).flatten();
        let is_seen = |case: &usize| rows.as_ref().is_none_or(|rows| rows[*case] > 0.0);
        let seen = (0..network.case_count(child)).filter(is_seen).collect_vec();
        let groups = rows.as_ref().and_then(|rows| groups(&node.local, &order, rows));
        for &parent in &node.parents {
            let Some(levels) = &fitted.ascending(child, parent) else { continue };
            let steps = match (node.given().iter().position(|&v| v == parent), &node.local) {
                (Some(position), local) => {
                    let Some(rows) = &rows else { continue };
                    let pairs = neighbours(network, child, position, levels, rows).into_iter();
                    match (&groups, local) {
                        (Some(groups), _) => {
                            pairs.filter_map(|(a, b)| groups[a].clear_step_to(groups[b])).collect()
                        }
                        (None, Local::Softmax(found)) => {
                            let gain = |(low, high): (usize, usize)| {
                                let [low, high] = [low, high].map(|case| &found.equations[case]);
                                rises(&order, |state| {
                                    vec![high[state].intercept - low[state].intercept]
                                })
                            };
                            pairs.flat_map(gain).collect()
                        }
                        (None, _) => continue,
                    }
                }
                (None, Local::Regressions(found)) => {
                    let own = |&case: &usize| {
                        slopes(&found.terms, &found.equations[case], parent, levels)
                    };
                    seen.iter().flat_map(own).collect()
                }
                (None, Local::Softmax(found)) => {
                    let own = |&case: &usize| {
                        rises(&order, |state| {
                            slopes(&found.terms, &found.equations[case][state], parent, levels)
                        })
                    };
                    seen.iter().flat_map(own).collect_vec()
                }
                (None, Local::Table(_)) => continue,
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

/// By how much more each state's logit gains than that of the state below it.
fn rises(order: &[usize], gains: impl Fn(usize) -> Vec<f64>) -> Vec<f64> {
    let pairs = order.iter().map(|&state| gains(state)).tuple_windows();
    pairs.flat_map(|(low, high)| high.into_iter().zip(low).map(|(b, a)| b - a)).collect()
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

/// `None` where the differences between the cases' means depend on measured parents.
fn groups(local: &Local, order: &[usize], rows: &[f64]) -> Option<Vec<Group>> {
    let shares_slopes = matches!(local, Local::Regressions(found) if {
        let seen = found.equations.iter().zip(rows).filter(|(_, rows)| **rows > 0.0);
        seen.map(|(equation, _)| &equation.coefficients).all_equal()
    });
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
        Local::Regressions(found) if shares_slopes => {
            let (mean, spread) = (found.equations[place].intercept, found.spreads[place]);
            Some(Group { rows, mean, variance: spread * spread })
        }
        _ => None,
    };
    rows.iter().enumerate().map(group).collect()
}

/// The cases to compare for the parent at `position` among those that choose them: from each of its
/// levels to the next, and from its lowest to its highest, while the other parents stay.
fn neighbours(
    network: &Network,
    child: usize,
    position: usize,
    levels: &[usize],
    rows: &[f64],
) -> Vec<(usize, usize)> {
    let (cases, widths) = (&network.nodes[child].cases, network.widths(child));
    let ranks: FxHashMap<usize, usize> = levels.iter().copied().zip(0..).collect();
    let placed = rows.iter().positions(|&rows| rows >= LEAST_ROWS).filter_map(|case| {
        let mut others = cases.levels(case, &widths)?;
        let rank = *ranks.get(&others.remove(position))?;
        Some((others, rank, case))
    });
    let mut pairs = Vec::new();
    for line in placed.sorted().as_slice().chunk_by(|a, b| a.0 == b.0) {
        let along = line.iter().map(|&(.., case)| case);
        let ends = along.clone().next().zip(along.clone().next_back());
        pairs.extend(along.tuple_windows().chain(ends));
    }
    pairs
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
