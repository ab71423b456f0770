//! A network, and each variable's distribution given its parents.

use super::cases::Cases;
use crate::data::Schema;
use crate::graph::{Dag, VarSet};
use crate::run::Note;
use crate::stats::Form;
use nalgebra::DMatrix;
use statrs::consts::LN_SQRT_2PI;
use statrs::function::erf::erfc_inv;
use std::f64::consts::SQRT_2;

/// How far, relative to its size, a measurement may lie from a regression that has no spread.
const EXACT_FIT: f64 = 1e-9;

/// A Bayesian network with its parameters: probability tables, and regressions for measurements.
///
/// With serde it has the form of a JSON result's `network`, which `docs/networks.md` describes.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// Their parents form no cycle.
    pub(crate) nodes: Vec<Node>,
    /// How the cells of the training table became its variables.
    pub(crate) schema: Option<Schema>,
    pub(crate) notes: Vec<Note>,
    /// The arcs whose direction the graph left open.
    pub(crate) lines: Vec<(usize, usize)>,
    /// What holds in every row that it predicts or samples.
    pub(crate) conditions: Vec<Condition>,
}

/// A variable's cell in every row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Condition {
    pub variable: usize,
    pub cell: f64,
    /// Whether it was set from outside, and so says nothing of its causes.
    pub is_set: bool,
}

impl Network {
    pub(crate) fn new(nodes: Vec<Node>) -> Self {
        Self { nodes, schema: None, notes: Vec::new(), lines: Vec::new(), conditions: Vec::new() }
    }

    /// The variables' names.
    pub fn names(&self) -> Vec<String> {
        self.nodes.iter().map(|node| node.name.clone()).collect()
    }

    /// How its file was understood, to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(crate) fn dag(&self) -> Dag {
        let parents = |node: &Node| node.parents.iter().copied().collect();
        Dag::from_parents(self.nodes.iter().map(parents).collect())
    }

    /// Parents before children.
    pub(crate) fn order(&self) -> Vec<usize> {
        self.dag().topological_order().expect("a network has no cycle")
    }

    /// The variables that its conditions set.
    pub(crate) fn set_variables(&self) -> VarSet {
        self.conditions.iter().filter(|held| held.is_set).map(|held| held.variable).collect()
    }

    pub(crate) fn arity(&self, variable: usize) -> usize {
        self.nodes[variable].states.len()
    }

    /// The number of levels of each of [`Node::given`].
    pub(crate) fn widths(&self, child: usize) -> Vec<usize> {
        let node = &self.nodes[child];
        node.given().iter().map(|&parent| node.cases.width(parent, self.arity(parent))).collect()
    }

    pub(crate) fn case_count(&self, child: usize) -> usize {
        self.nodes[child].cases.count(self.widths(child).into_iter())
    }

    /// The case of `child` that its parents' cells choose.
    #[inline]
    pub(crate) fn case(&self, child: usize, row: &[f64]) -> usize {
        let (given, cases) = (self.nodes[child].given(), &self.nodes[child].cases);
        cases.find(given.iter().map(|&v| (cases.level(v, row[v]), cases.width(v, self.arity(v)))))
    }

    /// The parents' states in a row of the table of `child`, which has one for every configuration.
    pub(crate) fn configuration(&self, child: usize, row: usize) -> Vec<&str> {
        let node = &self.nodes[child];
        let levels = node.cases.levels(row, &self.widths(child)).into_iter().flatten();
        levels.zip(&node.parents).map(|(level, &v)| self.nodes[v].states[level].as_str()).collect()
    }

    /// The number of the states that the discrete `variables` have in `row`, the last varying fastest.
    #[inline]
    pub(super) fn place(&self, variables: &[usize], row: &[f64]) -> usize {
        variables.iter().fold(0, |place, &v| place * self.arity(v) + row[v] as usize)
    }
}

/// One variable of a network.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub name: String,
    /// Empty for a measurement.
    pub states: Vec<String>,
    pub parents: Vec<usize>,
    pub local: Local,
    pub cases: Cases,
    /// Whether it is a function of its parents. Its spread is then that of rounding, which counts
    /// only where it is evidence.
    pub is_derived: bool,
    /// What `mixed` chose for it in this run. No file holds it.
    pub form: Option<Form>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Local {
    /// A column for each state, and a row for each case. Rows sum to 1.
    Table(DMatrix<f64>),
    Regressions(Regressions),
    Softmax(Softmax),
}

/// A measurement: normal about a linear function of the terms.
#[derive(Debug, Clone, PartialEq)]
pub struct Regressions {
    /// The discrete parents that are not among the terms.
    pub given: Vec<usize>,
    pub terms: Vec<Term>,
    /// One for each case.
    pub equations: Vec<Equation>,
    /// The residual standard deviation of each equation.
    pub spreads: Vec<f64>,
}

/// A discrete variable: a state's probability is in proportion to the exponential of its equation.
#[derive(Debug, Clone, PartialEq)]
pub struct Softmax {
    /// The discrete parents that are not among the terms.
    pub given: Vec<usize>,
    pub terms: Vec<Term>,
    /// For each case, one for each state.
    pub equations: Vec<Vec<Equation>>,
}

/// A measured parent, or the indicator of one state of a discrete parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term {
    pub variable: usize,
    pub state: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Equation {
    pub intercept: f64,
    /// One for each term.
    pub coefficients: Vec<f64>,
    /// `None` unless it was estimated from rows of its own.
    pub errors: Option<Box<Errors>>,
}

/// How precisely an equation is estimated.
#[derive(Debug, Clone, PartialEq)]
pub struct Errors {
    /// The intercept's standard error, and then each coefficient's, if the rows determine it.
    pub values: Vec<Option<f64>>,
    /// Of Student's t; `None` for the normal.
    pub degrees: Option<f64>,
}

impl Term {
    #[inline]
    pub fn value(self, cell: f64) -> f64 {
        self.state.map_or(cell, |state| f64::from(cell as usize == state))
    }
}

impl Equation {
    pub fn new(intercept: f64, coefficients: Vec<f64>) -> Self {
        Self { intercept, coefficients, errors: None }
    }

    /// About how many numbers it takes to hold one with so many terms.
    pub fn size(terms: usize) -> usize {
        terms + 8
    }

    #[inline]
    pub fn at(&self, terms: &[Term], row: &[f64]) -> f64 {
        let parts = terms.iter().zip(&self.coefficients);
        self.intercept + parts.map(|(term, b)| b * term.value(row[term.variable])).sum::<f64>()
    }
}

impl Regressions {
    /// What residuals are divided by: never 0, so that every density is finite.
    pub fn scale(&self, place: usize) -> f64 {
        match self.spreads[place] {
            0.0 => EXACT_FIT * self.equations[place].intercept.abs().max(1.0),
            spread => spread,
        }
    }
}

impl Softmax {
    fn logits<'a>(&'a self, case: usize, row: &'a [f64]) -> impl Iterator<Item = f64> + Clone + 'a {
        self.equations[case].iter().map(|equation| equation.at(&self.terms, row))
    }
}

impl Node {
    pub fn new(name: String, states: Vec<String>, parents: Vec<usize>, local: Local) -> Self {
        Self {
            name,
            states,
            parents,
            local,
            cases: Cases::default(),
            is_derived: false,
            form: None,
        }
    }

    pub fn is_measured(&self) -> bool {
        matches!(self.local, Local::Regressions(_))
    }

    /// The parents that choose its case.
    pub fn given(&self) -> &[usize] {
        match &self.local {
            Local::Table(_) => &self.parents,
            Local::Regressions(regressions) => &regressions.given,
            Local::Softmax(softmax) => &softmax.given,
        }
    }

    /// Its equations, case by case, and within a softmax's case state by state.
    pub fn equations(&self) -> Vec<&Equation> {
        match &self.local {
            Local::Table(_) => Vec::new(),
            Local::Regressions(found) => found.equations.iter().collect(),
            Local::Softmax(found) => found.equations.iter().flatten().collect(),
        }
    }

    pub fn terms(&self) -> &[Term] {
        match &self.local {
            Local::Table(_) => &[],
            Local::Regressions(found) => &found.terms,
            Local::Softmax(found) => &found.terms,
        }
    }

    /// The probabilities of a node that is known to have a table.
    pub fn table(&self) -> &DMatrix<f64> {
        let Local::Table(table) = &self.local else { unreachable!("`{}` has no table", self.name) };
        table
    }

    pub fn table_mut(&mut self) -> &mut DMatrix<f64> {
        let Local::Table(table) = &mut self.local else { unreachable!("the node has no table") };
        table
    }
}

impl Network {
    /// ln of the probability or density of a variable's cell, given those of its parents.
    #[inline]
    pub(crate) fn log_density(&self, variable: usize, row: &[f64]) -> f64 {
        let (node, cell) = (&self.nodes[variable], row[variable]);
        let place = self.case(variable, row);
        match &node.local {
            Local::Table(table) => table[(place, cell as usize)].ln(),
            Local::Regressions(found) => {
                let (mean, scale) =
                    (found.equations[place].at(&found.terms, row), found.scale(place));
                // A constant has a probability of 1, not a density.
                let height =
                    if found.spreads[place] > 0.0 { -scale.ln() - LN_SQRT_2PI } else { 0.0 };
                height - 0.5 * ((cell - mean) / scale).powi(2)
            }
            Local::Softmax(found) => {
                let own = found.equations[place][cell as usize].at(&found.terms, row);
                own - log_sum(found.logits(place, row))
            }
        }
    }

    /// A variable's cell at the quantile `uniform` of its distribution given its parents' cells.
    #[inline]
    pub(crate) fn draw(&self, variable: usize, row: &[f64], uniform: f64) -> f64 {
        self.choose(variable, row, &mut || uniform)
    }

    /// A variable's cell given its parents' cells, as `chance` has it.
    #[inline]
    pub(super) fn choose(&self, variable: usize, row: &[f64], chance: &mut impl Chance) -> f64 {
        let node = &self.nodes[variable];
        let place = self.case(variable, row);
        match &node.local {
            Local::Table(table) => chance.state(table.row(place).iter().copied()) as f64,
            Local::Regressions(found) => {
                let spread = if node.is_derived { 0.0 } else { found.spreads[place] };
                found.equations[place].at(&found.terms, row) + spread * chance.noise()
            }
            Local::Softmax(found) => {
                let total = log_sum(found.logits(place, row));
                chance.state(found.logits(place, row).map(|logit| (logit - total).exp())) as f64
            }
        }
    }
}

/// What makes the choices of a draw.
pub trait Chance {
    fn state(&mut self, probabilities: impl Iterator<Item = f64>) -> usize;
    /// Standard normal.
    fn noise(&mut self) -> f64;
}

/// From uniform numbers.
impl<F: FnMut() -> f64> Chance for F {
    fn state(&mut self, probabilities: impl Iterator<Item = f64>) -> usize {
        pick(probabilities, self())
    }

    fn noise(&mut self) -> f64 {
        normal(self())
    }
}

/// Never a state of probability 0, even when rounding leaves the sum short of 1.
fn pick(probabilities: impl Iterator<Item = f64>, uniform: f64) -> usize {
    let (mut left, mut drawn) = (uniform, 0);
    for (state, probability) in probabilities.enumerate().filter(|(_, p)| *p > 0.0) {
        drawn = state;
        left -= probability;
        if left < 0.0 {
            break;
        }
    }
    drawn
}

/// The standard normal's quantile.
pub fn normal(uniform: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * uniform.clamp(f64::EPSILON, 1.0 - f64::EPSILON))
}

/// ln Σ exp, without overflow.
#[inline]
pub fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    if !largest.is_finite() {
        return largest;
    }
    largest + logs.map(|log| (log - largest).exp()).sum::<f64>().ln()
}
