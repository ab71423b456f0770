//! The columns and rows of an integer program, built within the run's limits.

use crate::exact::problem::Problem;
use crate::graph::VarSet;
use crate::imset::Coordinate;
use crate::run::{Control, Error, ErrorKind, Result, Setting, Stop, message};
use crate::score::{Candidates, Scorer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one coefficient takes, over our copy, the modelling layer's and the solver's several.
const BYTES_PER_COEFFICIENT: usize = 200;
/// Beyond this, double precision cannot tell one unit of score, and CBC aborts on far larger costs.
const LARGEST_COST: f64 = 1e15;
/// A row is tight, or kept, within this much: ten times the solvers' feasibility tolerance.
const ROW_TOLERANCE: f64 = 1e-6;

/// Which integer program stands for the problem.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Formulation {
    /// The imset as a mixture of candidate families
    #[default]
    Lifted,
    /// The published model, in a and c alone
    Pure,
    /// Family variables with cluster inequalities
    Family,
}

/// What a column stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    /// x(child | parents).
    Family(usize, VarSet),
    Imset(Coordinate),
    /// A variable's place in an order, from 0 to n − 1: the only kind that is not binary.
    Position(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub meaning: Meaning,
    pub cost: f64,
}

impl Column {
    pub fn is_binary(&self) -> bool {
        !matches!(self.meaning, Meaning::Position(_))
    }
}

/// Σ weight·column ≤ limit, or = limit.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// The name of its kind, in ASCII letters and digits.
    pub group: &'static str,
    pub terms: Vec<(usize, f64)>,
    pub is_equation: bool,
    pub limit: f64,
}

impl Row {
    pub(super) fn at_most(
        group: &'static str,
        terms: impl IntoIterator<Item = (usize, f64)>,
        limit: f64,
    ) -> Self {
        let terms = terms.into_iter().filter(|&(_, weight)| weight != 0.0).collect();
        Self { group, terms, is_equation: false, limit }
    }

    pub(super) fn equation(
        group: &'static str,
        terms: impl IntoIterator<Item = (usize, f64)>,
        limit: f64,
    ) -> Self {
        Self { is_equation: true, ..Self::at_most(group, terms, limit) }
    }

    fn excess(&self, point: &[f64]) -> f64 {
        let activity: f64 = self.terms.iter().map(|&(column, weight)| weight * point[column]).sum();
        if self.is_equation { (activity - self.limit).abs() } else { activity - self.limit }
    }

    pub fn is_slack(&self, point: &[f64]) -> bool {
        self.excess(point) < -ROW_TOLERANCE
    }

    pub fn is_violated(&self, point: &[f64]) -> bool {
        self.excess(point) > ROW_TOLERANCE
    }
}

#[derive(Debug, Clone)]
pub struct Model {
    pub formulation: Formulation,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub offset: f64,
    /// Every family that a solution may use. For `pure` that includes pruned ones.
    pub families: Candidates,
    /// How far the rounding in a score file can put `offset` less the cost from a graph's score.
    pub rounding: f64,
    /// The column of each coordinate that has one.
    pub(super) imset: BTreeMap<Coordinate, usize>,
    coefficients: usize,
}

impl Model {
    /// `scorer` is `None` when the input is a score file. Besides bad input, this fails as
    /// `Infeasible` if a row can never hold, and as `Stopped` or `TooLarge` at a limit.
    pub fn new(
        problem: &Problem,
        scorer: Option<&Scorer>,
        formulation: Formulation,
        control: &Control,
    ) -> Result<Self> {
        if problem.is_void() {
            return Err(impossible());
        }
        let mut model = Self {
            formulation,
            columns: Vec::new(),
            rows: Vec::new(),
            offset: 0.0,
            families: problem.candidates.clone(),
            rounding: 0.0,
            imset: BTreeMap::new(),
            coefficients: 0,
        };
        match formulation {
            Formulation::Pure => model.build_pure(problem, scorer, control)?,
            _ => model.build_on_families(problem, control)?,
        }
        if model.columns.iter().any(|column| column.cost.abs() > LARGEST_COST) {
            return Err(Error::input(format!(
                "local scores differ by more than {LARGEST_COST:e}, too much for a MIP solver"
            )));
        }
        Ok(model)
    }

    pub fn variables(&self) -> usize {
        self.families.variables()
    }

    /// The most that a column can be. The least is 0.
    pub fn upper_bound(&self, column: &Column) -> f64 {
        if column.is_binary() { 1.0 } else { (self.variables() - 1) as f64 }
    }

    /// Adds a row, unless it has no terms. It fails as [`Model::new`] does.
    pub fn add_row(&mut self, row: Row, control: &Control) -> Result<()> {
        self.coefficients += row.terms.len();
        keep_going(self.coefficients, control)?;
        if !row.terms.is_empty() {
            self.rows.push(row);
        } else if row.is_violated(&[]) {
            return Err(impossible());
        }
        Ok(())
    }

    /// Drops the rows from `first` on that are slack at the point.
    pub fn drop_slack_rows(&mut self, first: usize, point: &[f64]) {
        let dropped = self.rows.extract_if(first.., |row| row.is_slack(point));
        self.coefficients -= dropped.map(|row| row.terms.len()).sum::<usize>();
    }

    pub(super) fn add_column(&mut self, meaning: Meaning, cost: f64) -> usize {
        if let Meaning::Imset(coordinate) = &meaning {
            self.imset.insert(coordinate.clone(), self.columns.len());
        }
        self.columns.push(Column { meaning, cost });
        self.columns.len() - 1
    }
}

/// The error for a problem that has no solution.
pub fn impossible() -> Error {
    Error::infeasible("no DAG keeps the knowledge and the parent limit")
}

/// Fails if the run has been stopped, or a model of this many coefficients would not fit.
pub(super) fn keep_going(coefficients: usize, control: &Control) -> Result<()> {
    if coefficients.saturating_mul(BYTES_PER_COEFFICIENT) > control.memory_limit() {
        return Err(Error::too_large(message!(
            "the model does not fit in memory: lower {} or raise {}",
            Setting::MaxParents,
            Setting::MemoryLimit
        )));
    }
    control.stopped().map_or(Ok(()), |stop| {
        let cause = if stop == Stop::Interrupted { "interrupted" } else { "out of time" };
        Err(Error::with_message(ErrorKind::Stopped, format!("{cause} before the model was built")))
    })
}
