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
    let network = &*fitted.network;
    let (mut linear, mut softmax) = (Vec::new(), Vec::new());
    let mut abridged = false;
    for (variable, node) in network.nodes.iter().enumerate() {
        let name = || Cell::text(notation.name(variable));
        match &node.local {
            Local::Table(_) => {}
            Local::Regressions(found) => {
                abridged |= found.equations.len() > MOST_EQUATIONS;
                for (place, equation) in found.equations.iter().enumerate().take(MOST_EQUATIONS) {
                    let given = found.given.iter().zip(network.configuration(variable, place));
                    let mut given = given.map(|(&v, state)| condition(notation, v, state));
                    let spread = significant(found.spreads[place], DIGITS);
                    let mean = sum(network, notation, &found.terms, equation);
                    let mean = match given.join(", ") {
                        always if always.is_empty() => mean,
                        given => format!("{mean}  if {given}"),
                    };
                    linear.push(vec![
                        name(),
                        Cell { text: spread, is_number: true },
                        Cell::text(mean),
                    ]);
                }
            }
            Local::Softmax(found) => {
                abridged |= found.equations.len() > MOST_EQUATIONS;
                for (state, equation) in
                    node.states.iter().zip(&found.equations).take(MOST_EQUATIONS)
                {
                    let logit = sum(network, notation, &found.terms, equation);
                    softmax.push(vec![name(), Cell::text(one_line(state)), Cell::text(logit)]);
                }
            }
        }
    }
    let more = if abridged { " Some variables have more equations: see the JSON." } else { "" };
    let tables = [
        Findings {
            title: "Regressions",
            explanation: format!(
                "Each measurement given its parents in one DAG of the class. The spread is the \
                 residual standard deviation.{more}"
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
