//! The regressions of a fitted network, an equation to a line.

use super::table::{Cell, Findings};
use crate::network::{Equation, Local, Network, Term};
use crate::report::fitted::Fitted;
use crate::report::notation::{Notation, significant};
use crate::report::plain::one_line;
use itertools::Itertools;

const DIGITS: i32 = 4;
/// For one variable; the JSON has them all.
const MOST_EQUATIONS: usize = 24;

/// A table of the linear regressions and one of the softmax regressions, where there are any.
pub fn equations(fitted: &Fitted, notation: Notation) -> Vec<Findings> {
    let network = &fitted.network;
    let (mut linear, mut softmax) = (Vec::new(), Vec::new());
    let mut abridged = false;
    for (variable, node) in network.nodes.iter().enumerate() {
        let (name, widths) = (|| Cell::text(notation.name(variable)), network.widths(variable));
        let in_case = |case: usize, terms: &[Term], equation: &Equation| {
            let sum = sum(network, notation, terms, equation);
            let Some(levels) = node.cases.levels(case, &widths) else {
                return Cell::text(format!("{sum}  otherwise"));
            };
            let state = |(&v, level): (&usize, usize)| {
                condition(notation, v, &network.nodes[v].states[level])
            };
            Cell::text(match node.given().iter().zip(levels).map(state).join(", ") {
                always if always.is_empty() => sum,
                given => format!("{sum}  if {given}"),
            })
        };
        match &node.local {
            Local::Table(_) => {}
            Local::Regressions(found) => {
                abridged |= found.equations.len() > MOST_EQUATIONS;
                for (case, equation) in found.equations.iter().enumerate().take(MOST_EQUATIONS) {
                    let spread = match node.is_derived {
                        true => "derived".into(),
                        false => significant(found.spreads[case], DIGITS),
                    };
                    let mean = in_case(case, &found.terms, equation);
                    linear.push(vec![name(), Cell { text: spread, is_number: true }, mean]);
                }
            }
            Local::Softmax(found) => {
                abridged |= found.equations.len() * node.states.len() > MOST_EQUATIONS;
                let all = (0..found.equations.len()).cartesian_product(0..node.states.len());
                for (case, state) in all.take(MOST_EQUATIONS) {
                    let logit = in_case(case, &found.terms, &found.equations[case][state]);
                    softmax.push(vec![name(), Cell::text(one_line(&node.states[state])), logit]);
                }
            }
        }
    }
    let ranks = (0..network.nodes.len()).filter_map(|v| Some((fitted.ranks(v)?, notation.name(v))));
    let scales = ranks
        .into_group_map()
        .into_iter()
        .sorted()
        .map(|(ranks, names)| format!(" In {}: {}.", names.join(", "), one_line(&ranks)));
    let scales: String = scales.collect();
    let more = if abridged { " Some variables have more equations: see the JSON." } else { "" };
    let tables = [
        Findings {
            title: "Regressions",
            explanation: format!(
                "Each measurement given its parents in one DAG of the class. The spread is the \
                 residual standard deviation.{scales}{more}"
            ),
            header: vec!["variable", "spread", "mean"],
            rows: linear,
        },
        Findings {
            title: "Softmax regressions",
            explanation: format!("A state's probability is in proportion to exp(logit).{more}"),
            header: vec!["variable", "state", "logit"],
            rows: softmax,
        },
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn condition(notation: Notation, variable: usize, state: &str) -> String {
    format!("{} = {}", notation.name(variable), one_line(state))
}

fn sum(network: &Network, notation: Notation, terms: &[Term], equation: &Equation) -> String {
    let products = terms.iter().zip(&equation.coefficients).filter(|(_, b)| **b != 0.0);
    let products = products.map(|(&Term { variable, state }, &coefficient)| {
        let states = &network.nodes[variable].states;
        let factor = match state {
            Some(state) => format!("[{}]", condition(notation, variable, &states[state])),
            None => notation.name(variable),
        };
        let sign = if coefficient < 0.0 { '-' } else { '+' };
        format!(" {sign} {} {factor}", significant(coefficient.abs(), DIGITS))
    });
    significant(equation.intercept, DIGITS) + &products.collect::<String>()
}
