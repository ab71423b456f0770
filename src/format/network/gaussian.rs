//! Linear Gaussian networks in the JSON form of pgmpy and the bnlearn repository.

use crate::graph::describe_cycle;
use crate::network::{Equation, Local, Network, Node, Regressions, Term};
use crate::run::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

const INTERCEPT: &str = "(Intercept)";

#[derive(Deserialize)]
struct Document {
    nodes: Vec<String>,
    arcs: Option<Vec<(String, String)>>,
    cpds: FxHashMap<String, Distribution>,
}

#[derive(Deserialize)]
struct Distribution {
    coefficients: FxHashMap<String, Number>,
    variance: Number,
    #[serde(default)]
    parents: Vec<String>,
}

/// R writes a number as a list of one.
#[derive(Deserialize, Clone, Copy)]
#[serde(untagged, expecting = "expected one number")]
enum Number {
    Bare(f64),
    Listed([f64; 1]),
}

impl Number {
    fn get(self) -> f64 {
        let (Self::Bare(number) | Self::Listed([number])) = self;
        number
    }
}

pub fn parse(text: &str, file: &str) -> Result<Network> {
    let fault = |cause: String| Error::in_file(file, cause);
    let document: Document = serde_json::from_str(text)
        .map_err(|error| fault(format!("not a linear Gaussian network: {error}")))?;
    let names = &document.nodes;
    if let Some(name) = names.iter().duplicates().next() {
        return Err(fault(format!("variable `{name}` is declared twice")));
    }
    let numbers: FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    let read = |name: &String| {
        let given = document.cpds.get(name).ok_or_else(|| "has no entry in `cpds`".to_string());
        given
            .and_then(|given| node(name, given, &numbers))
            .map_err(|cause| fault(format!("variable `{name}` {cause}")))
    };
    let network = Network::new(names.iter().map(read).try_collect()?);
    let dag = network.dag();
    let is_unknown = |(from, to): &&(String, String)| {
        !numbers.get(from).zip(numbers.get(to)).is_some_and(|(&from, &to)| dag.has_arc(from, to))
    };
    if let Some((from, to)) = document.arcs.iter().flatten().find(is_unknown) {
        return Err(fault(format!("`arcs` has `{from}` -> `{to}`, and `cpds` does not")));
    }
    match dag.find_cycle() {
        Some(cycle) => Err(fault(describe_cycle(&cycle, names))),
        None if names.is_empty() => Err(fault("the network has no variables".into())),
        None => Ok(network),
    }
}

fn node(
    name: &str,
    given: &Distribution,
    numbers: &FxHashMap<&String, usize>,
) -> std::result::Result<Node, String> {
    let coefficient = |term: &str| {
        given
            .coefficients
            .get(term)
            .map(|number| number.get())
            .ok_or_else(|| format!("has no coefficient for `{term}`"))
    };
    let number = |parent| {
        numbers.get(parent).copied().ok_or_else(|| format!("has the undeclared parent `{parent}`"))
    };
    let parents: Vec<usize> = given.parents.iter().map(number).try_collect()?;
    let coefficients = given.parents.iter().map(|parent| coefficient(parent)).try_collect()?;
    let equations = vec![Equation::new(coefficient(INTERCEPT)?, coefficients)];
    if !parents.iter().all_unique() || given.coefficients.len() != parents.len() + 1 {
        return Err("needs one coefficient for each of its parents, and an intercept".into());
    }
    if given.variance.get() < 0.0 {
        return Err("has a negative variance".into());
    }
    let terms = parents.iter().map(|&variable| Term { variable, state: None }).collect();
    let spreads = vec![given.variance.get().sqrt()];
    let local = Local::Regressions(Regressions { given: Vec::new(), terms, equations, spreads });
    Ok(Node::new(name.into(), Vec::new(), parents, local))
}
