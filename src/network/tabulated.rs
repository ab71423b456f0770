//! A network in the two forms that other programs know: a whole table, and a regression on measured
//! parents for every configuration of the discrete ones.

use super::{Equation, Local, Network, Node, Regressions, TableBudget};
use crate::run::Result;
use itertools::Itertools;
use nalgebra::DMatrix;

impl Network {
    /// The same distributions, with a case for every configuration of a variable's discrete parents.
    /// A discrete variable with measured parents has no such form, and stays as it is. It is an error
    /// if the cases are too many to hold.
    pub fn tabulated(&self) -> Result<Self> {
        let mut budget = TableBudget::default();
        let nodes = (0..self.nodes.len()).map(|variable| self.tabulate(variable, &mut budget));
        Ok(Self {
            nodes: nodes.try_collect()?,
            schema: self.schema.clone(),
            notes: self.notes.clone(),
            lines: self.lines.clone(),
            conditions: self.conditions.clone(),
        })
    }

    fn tabulate(&self, variable: usize, budget: &mut TableBudget) -> Result<Node> {
        let node = &self.nodes[variable];
        let given =
            node.parents.iter().copied().filter(|&v| !self.nodes[v].is_measured()).collect_vec();
        let arities = given.iter().map(|&parent| self.arity(parent));
        // With every measurement at 0, an equation gives the intercept of its configuration.
        let row = &mut vec![0.0; self.nodes.len()][..];
        let configure = |row: &mut [f64], mut number: usize| {
            for &parent in given.iter().rev() {
                row[parent] = (number % self.arity(parent)) as f64;
                number /= self.arity(parent);
            }
            self.case(variable, row)
        };
        let local = match &node.local {
            Local::Regressions(found) => {
                let slopes =
                    found.terms.iter().positions(|term| term.state.is_none()).collect_vec();
                let count = budget.spend(&node.name, Equation::size(slopes.len()), arities)?;
                let regression = |number: usize| {
                    let case = configure(row, number);
                    let own = &found.equations[case];
                    let coefficients = slopes.iter().map(|&term| own.coefficients[term]).collect();
                    (Equation::new(own.at(&found.terms, row), coefficients), found.spreads[case])
                };
                let (equations, spreads) = (0..count).map(regression).unzip();
                let terms = slopes.iter().map(|&term| found.terms[term]).collect();
                Local::Regressions(Regressions { given: given.clone(), terms, equations, spreads })
            }
            _ if given.len() < node.parents.len() => return Ok(node.clone()),
            Local::Table(_) if node.cases.listed.is_none() => return Ok(node.clone()),
            Local::Table(table) => {
                let count = budget.spend(&node.name, table.ncols(), arities)?;
                let cases = (0..count).map(|number| configure(row, number));
                Local::Table(table.select_rows(&cases.collect_vec()))
            }
            Local::Softmax(_) => {
                let count = budget.spend(&node.name, node.states.len(), arities)?;
                let chance = |number, state| {
                    configure(row, number);
                    row[variable] = state as f64;
                    self.log_density(variable, row).exp()
                };
                Local::Table(DMatrix::from_fn(count, node.states.len(), chance))
            }
        };
        let plain = Node::new(node.name.clone(), node.states.clone(), node.parents.clone(), local);
        Ok(Node { is_derived: node.is_derived, ..plain })
    }
}
