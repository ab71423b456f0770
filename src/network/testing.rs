//! Seeded networks with every kind of node, for tests.

use super::{Equation, Local, Network, Node, Regressions, Softmax, Term};
use crate::data::{State, Table};
use crate::run::Random;
use crate::testing::random_dag;
use itertools::Itertools;
use nalgebra::DMatrix;
use rand::Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kinds {
    Discrete,
    Gaussian,
    /// Discrete variables have discrete parents, and each configuration its own regression.
    Conditional,
    /// Indicator terms, and softmax regressions.
    Degenerate,
}

pub fn random_mixed(random: &mut Random, variables: usize, kinds: Kinds) -> Network {
    let dag = random_dag(random, variables, 3);
    let mut arities = vec![0; variables];
    for variable in dag.topological_order().unwrap() {
        let is_measured = match kinds {
            Kinds::Discrete => false,
            Kinds::Gaussian => true,
            Kinds::Conditional if dag.parents(variable).iter().any(|p| arities[p] == 0) => true,
            _ => random.random_bool(0.4),
        };
        arities[variable] = if is_measured { 0 } else { random.random_range(2..=3) };
    }
    let nodes = dag.families().map(|(child, parents)| {
        let states = (0..arities[child]).map(|state| format!("s{state}")).collect();
        let parents = parents.iter().collect_vec();
        let local = random_local(random, child, &parents, &arities, kinds);
        Node::new(format!("v{child}"), states, parents, local)
    });
    Network::new(nodes.collect())
}

fn random_local(
    random: &mut Random,
    child: usize,
    parents: &[usize],
    arities: &[usize],
    kinds: Kinds,
) -> Local {
    let is_table = arities[child] > 0 && parents.iter().all(|&p| arities[p] > 0);
    let is_given = |&p: &usize| arities[p] > 0 && (is_table || kinds != Kinds::Degenerate);
    let (given, others): (Vec<_>, Vec<_>) = parents.iter().copied().partition(is_given);
    let places: usize = given.iter().map(|&p| arities[p]).product();
    if is_table {
        let weight = |_| 0.05 + random.random::<f64>().powi(2);
        let mut table = DMatrix::from_row_iterator(
            places,
            arities[child],
            (0..places * arities[child]).map(weight),
        );
        table.row_iter_mut().for_each(|mut row| row /= row.sum());
        return Local::Table(table);
    }
    let terms = others.iter().flat_map(|&variable| {
        let states =
            (1..arities[variable]).map(Some).chain((arities[variable] == 0).then_some(None));
        states.map(move |state| Term { variable, state })
    });
    let terms = terms.collect_vec();
    let mut slope = || random.random_range(0.4..1.0) * if random.random() { 1.0 } else { -1.0 };
    let mut equation = |_| Equation::new(slope(), terms.iter().map(|_| slope()).collect());
    let equations = (0..arities[child].max(places)).map(&mut equation).collect();
    if arities[child] > 0 {
        return Local::Softmax(Softmax { given, terms, equations: vec![equations] });
    }
    let spreads = (0..places).map(|_| random.random_range(0.6..1.2)).collect();
    Local::Regressions(Regressions { given, terms, equations, spreads })
}

/// Blanks each cell with the given probability, as unknowns.
pub fn with_gaps(mut table: Table, probability: f64, random: &mut Random) -> Table {
    for column in &mut table.columns {
        if !column.is_measured() {
            column.missing = Some(column.arity() as State);
            column.states.push("(missing)".into());
        }
        for row in (0..column.rows()).filter(|_| random.random_bool(probability)) {
            match &mut column.values {
                Some(values) => values[row] = f64::NAN,
                None => column.cells[row] = column.missing.unwrap(),
            }
        }
    }
    table.design.fills_gaps = true;
    table
}
