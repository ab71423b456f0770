//! A network as a file declares it, and the checks that every format needs.

use super::tokens::Token;
use crate::data::State;
use crate::graph::describe_cycle;
use crate::network::{Local, Network, Node, TableBudget};
use crate::run::{Error, Message, Result};
use itertools::Itertools;
use nalgebra::DMatrix;
use rustc_hash::FxHashMap;

/// Files round their probabilities, some to two places, as in 0.33 0.33 0.33.
const ROW_SUM_TOLERANCE: f64 = 0.0201;

pub struct Draft<'a> {
    file: &'a str,
    /// A variable's table is empty until its family is declared.
    pub network: Network,
    /// Where each variable's family is declared, or until then the variable.
    lines: Vec<usize>,
    numbers: FxHashMap<String, usize>,
    budget: TableBudget,
}

impl<'a> Draft<'a> {
    pub fn new(file: &'a str) -> Self {
        let (network, budget) = (Network::new(Vec::new()), TableBudget::default());
        Self { file, network, lines: Vec::new(), numbers: FxHashMap::default(), budget }
    }

    pub fn error(&self, line: usize, cause: impl Into<Message>) -> Error {
        Error::at_line(self.file, line, cause)
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.numbers.contains_key(name)
    }

    pub fn add_variable(&mut self, name: String, states: Vec<String>, line: usize) -> Result<()> {
        let fault = if self.has_variable(&name) {
            "is declared twice".into()
        } else if states.is_empty() {
            "has no states".into()
        } else if states.len() > State::MAX as usize {
            format!("has more than {} states", State::MAX)
        } else if let Some(state) = states.iter().duplicates().next() {
            format!("has the state `{state}` twice")
        } else {
            self.numbers.insert(name.clone(), self.lines.len());
            self.lines.push(line);
            let table = Local::Table(DMatrix::zeros(0, 0));
            self.network.nodes.push(Node::new(name, states, Vec::new(), table));
            return Ok(());
        };
        Err(self.error(line, format!("variable `{name}` {fault}")))
    }

    /// Gives the first of `names` the rest as parents and a table of zeros, and returns its number.
    pub fn add_family(&mut self, names: &[String], line: usize) -> Result<usize> {
        let number = |name: &String| {
            let unknown = || self.error(line, format!("variable `{name}` is not declared"));
            self.numbers.get(name).copied().ok_or_else(unknown)
        };
        let members: Vec<usize> = names.iter().map(number).try_collect()?;
        let Some((&child, parents)) = members.split_first() else {
            return Err(self.error(line, "this table names no variable"));
        };
        if let Some(name) = names.iter().duplicates().next() {
            return Err(self.error(line, format!("this table names `{name}` twice")));
        }
        let nodes = &self.network.nodes;
        if !nodes[child].table().is_empty() {
            return Err(self.error(line, format!("variable `{}` has a second table", names[0])));
        }
        let arity = |&variable: &usize| nodes[variable].states.len();
        let table = self.budget.table(&names[0], arity(&child), parents.iter().map(arity));
        *self.network.nodes[child].table_mut() = table.map_err(|error| self.error(line, error))?;
        self.network.nodes[child].parents = parents.to_vec();
        self.lines[child] = line;
        Ok(child)
    }

    /// The `expected` number of entries for the table of `child`.
    pub fn weights(
        &self,
        child: usize,
        words: &[Token],
        expected: usize,
        line: usize,
    ) -> Result<Vec<f64>> {
        let name = &self.network.nodes[child].name;
        let weight = |Token { text, line, .. }: &Token| {
            let weight = text.parse().ok().filter(|w: &f64| w.is_finite() && *w >= 0.0);
            let cause = || format!("`{text:.40}` in the table of `{name}` is not a probability");
            weight.ok_or_else(|| self.error(*line, cause()))
        };
        let weights: Vec<f64> = words.iter().map(weight).try_collect()?;
        if weights.len() != expected {
            let found = weights.len();
            let cause = format!("`{name}` needs {expected} probabilities here, not {found}");
            return Err(self.error(line, cause));
        }
        Ok(weights)
    }

    /// Checks the whole, and divides each row by its sum.
    pub fn finish(mut self) -> Result<Network> {
        let nodes = &self.network.nodes;
        if nodes.is_empty() {
            return Err(Error::in_file(self.file, "the network has no variables"));
        }
        if let Some((node, &line)) =
            nodes.iter().zip(&self.lines).find(|(n, _)| n.table().is_empty())
        {
            return Err(self.error(line, format!("variable `{}` has no table", node.name)));
        }
        if let Some(cycle) = self.network.dag().find_cycle() {
            let cause = describe_cycle(&cycle, &self.network.names());
            return Err(self.error(self.lines[cycle[0]], cause));
        }
        for node in &mut self.network.nodes {
            for mut row in node.table_mut().row_iter_mut() {
                row /= row.sum();
            }
        }
        Ok(self.network)
    }
}

pub fn is_about_one(sum: f64) -> bool {
    (sum - 1.0).abs() <= ROW_SUM_TOLERANCE
}
