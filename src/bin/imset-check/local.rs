//! One variable's rows, and its local scores by their textbook formulas.

use super::claim::Variable;
use super::regression::{Centred, are_independent, ln_residuals, share_in, shorten, sum};
use super::score::{Criterion, Model, Score};
use super::table::Table;
use std::f64::consts::{PI, TAU};

/// What BGe's prior adds to each sum of squares, with α_μ = 1 and α_w = variables + 2.
const BGE_RIDGE: f64 = 0.5;

/// A column is a linear function of others if they leave under this share of its variance.
pub const COLLINEAR: f64 = 1e-10;
/// The largest share of the rows that may take the pooled fit: a quarter, and rounding.
const MOST_POOLED: f64 = 0.25 * (1.0 + 1e-9);

/// The rows that one variable is scored on.
pub struct Sample<'a> {
    pub variables: &'a [Variable],
    pub score: &'a Score,
    pub child: usize,
    pub weights: Vec<f64>,
    /// M: the sum of the weights.
    pub size: f64,
    /// By variable: the rows of each state. A measurement has none, or under `mixed` its bins.
    pub states: Vec<Vec<Vec<usize>>>,
    /// By variable: the number of those that are declared.
    declared: Vec<usize>,
    /// By variable: a measurement's values. A constant one bears on no score, and has none.
    pub values: Vec<Option<Vec<f64>>>,
    /// By variable: its columns in a regression on all these rows.
    pub coded: Vec<Vec<Centred>>,
}

/// The rows, sorted by the states of some variables. Only cells that have rows count.
pub struct Cells {
    pub of_row: Vec<usize>,
    pub totals: Vec<f64>,
    /// By cell: the one that it was part of before the last variable split it.
    coarser: Vec<usize>,
}

impl Cells {
    /// The rows of each cell.
    pub fn rows(&self) -> Vec<Vec<usize>> {
        let mut parts = vec![Vec::new(); self.totals.len()];
        self.of_row.iter().enumerate().for_each(|(row, &cell)| parts[cell].push(row));
        parts
    }
}

impl<'a> Sample<'a> {
    pub fn new(table: &Table, child: usize, variables: &'a [Variable], score: &'a Score) -> Self {
        let rows = (0..table.weights.len()).filter(|&row| !table.set[row].contains(&child));
        let rows = Vec::from_iter(rows);
        let weights = select(&table.weights, &rows);
        let ridge = if score.criterion == Criterion::Bge { BGE_RIDGE } else { 0.0 };
        let (mut states, mut values, mut coded) = (Vec::new(), Vec::new(), Vec::new());
        let mut declared = Vec::new();
        for ((variable, column), bins) in variables.iter().zip(&table.columns).zip(&table.bins) {
            let (column, is_measured) = (select(column, &rows), variable.states == 0);
            let mut lists = Vec::new();
            let binned = bins.as_ref().map(|bins| select(bins, &rows));
            let counted = binned.as_ref().or((!is_measured).then_some(&column));
            let count =
                |bins: &Vec<f64>| bins.iter().fold(0.0, |top, bin| bin.max(top)) as usize + 1;
            declared.push(bins.as_ref().map_or(variable.states, count));
            for (row, &state) in counted.into_iter().flatten().enumerate() {
                lists.resize(lists.len().max(state as usize + 1), Vec::new());
                lists[state as usize].push(row);
            }
            lists.retain(|rows| !rows.is_empty());
            lists.sort_by_key(Vec::len);
            // Each state but the commonest has an indicator.
            let has_one = lists.iter().rev().skip(1).filter(|_| score.model == Model::Degenerate);
            let indicators = has_one.map(|rows| {
                Vec::from_iter(column.iter().map(|&state| f64::from(state == column[rows[0]])))
            });
            let varies = is_measured && column.iter().any(|&value| value != column[0]);
            let measured = varies.then(|| column.clone());
            let columns = indicators.chain(measured.clone());
            coded.push(columns.map(|column| Centred::new(&column, &weights, ridge)).collect());
            values.push(measured);
            states.push(lists);
        }
        Self {
            variables,
            score,
            child,
            size: sum(&weights),
            weights,
            states,
            declared,
            values,
            coded,
        }
    }

    /// Makes every later regression quick, for the cost of one on all the columns.
    pub fn shorten(&mut self) {
        shorten(self.coded.iter_mut().flatten().collect());
    }

    /// Before the price on edges. It means nothing, and may be NaN, unless [`Self::can_fit`].
    pub fn local(&self, parents: &[usize]) -> f64 {
        if self.is_counted() {
            return self.by_counts(parents);
        }
        let (columns, own) = (self.columns(parents), self.coded[self.child].len());
        let splitters = self.splitters(parents);
        let fit = if splitters.is_empty() || own == 0 {
            self.fit(&columns, self.size)
        } else {
            let (fitted, short) = self.by_configuration(parents);
            fitted + if short.is_empty() { 0.0 } else { self.pooled(&columns, &short) }
        };
        // A column has a slope for each before it, an intercept and a variance.
        let parameters: usize = (columns.len() - own..columns.len()).map(|before| before + 2).sum();
        fit - self.score.price(self.size) * self.configurations(&splitters) * parameters as f64
    }

    /// Whether the score has a value, if `share` stands for [`COLLINEAR`].
    pub fn can_fit(&self, parents: &[usize], share: f64) -> bool {
        let as_one = || self.has_maximum(&self.columns(parents), &self.weights, share);
        if self.is_counted() || self.splitters(parents).is_empty() {
            return self.is_counted() || as_one();
        }
        let (_, short) = self.by_configuration(parents);
        short.is_empty()
            || sum(&select(&self.weights, &short)) <= MOST_POOLED * self.size && as_one()
    }

    /// A regression needs more rows than columns, and no column that the others determine, unless it
    /// has a prior.
    fn has_maximum(&self, columns: &[&Centred], weights: &[f64], share: f64) -> bool {
        let has_rows = sum(weights).min(weights.len() as f64) > columns.len() as f64;
        columns.is_empty()
            || self.score.criterion == Criterion::Bge
            || has_rows && are_independent(columns, share)
    }

    fn is_counted(&self) -> bool {
        match self.score.model {
            Model::Discrete | Model::Conditional => self.variables[self.child].states > 0,
            Model::Gaussian | Model::Degenerate | Model::Mixed => false,
        }
    }

    /// The parents with a regression for each of their configurations.
    fn splitters(&self, parents: &[usize]) -> Vec<usize> {
        let splits =
            |v: &usize| self.score.model == Model::Conditional && self.variables[*v].states > 0;
        parents.iter().copied().filter(splits).collect()
    }

    fn configurations(&self, set: &[usize]) -> f64 {
        set.iter().map(|&v| self.declared[v] as f64).product()
    }

    /// Those of one regression on all the rows. The child's come last.
    fn columns(&self, parents: &[usize]) -> Vec<&Centred> {
        parents.iter().chain([&self.child]).flat_map(|&v| &self.coded[v]).collect()
    }

    /// The log-likelihood of the configurations that have a regression of their own, and the others' rows.
    fn by_configuration(&self, parents: &[usize]) -> (f64, Vec<usize>) {
        let (mut fitted, mut short) = (0.0, Vec::new());
        for rows in self.cells(&self.splitters(parents)).rows() {
            let weights = select(&self.weights, &rows);
            let measured =
                parents.iter().chain([&self.child]).filter_map(|&v| self.values[v].as_ref());
            let centred = |values: &Vec<f64>| Centred::new(&select(values, &rows), &weights, 0.0);
            let columns = Vec::from_iter(measured.map(centred));
            let columns = Vec::from_iter(&columns);
            if self.has_maximum(&columns, &weights, COLLINEAR) {
                fitted += self.fit(&columns, sum(&weights));
            } else {
                short.extend(rows);
            }
        }
        (fitted, short)
    }

    /// The log-likelihood of some rows under the regression on all.
    fn pooled(&self, columns: &[&Centred], rows: &[usize]) -> f64 {
        let degrees = self.size - columns.len() as f64;
        let ln_variance = ln_residuals(columns)[columns.len() - 1] - degrees.ln();
        let weight = sum(&select(&self.weights, rows));
        -(weight * (TAU.ln() + ln_variance) + degrees * share_in(columns, rows)) / 2.0
    }

    /// The log-likelihood of the child's columns, given the others.
    fn fit(&self, columns: &[&Centred], size: f64) -> f64 {
        let (ln_residuals, half) = (ln_residuals(columns), size / 2.0);
        let column = |before: usize| {
            let (k, ln_residual) = (before as f64, ln_residuals[before]);
            if self.score.criterion == Criterion::Bge {
                // Kuipers, Moffa and Heckerman (2014), with the column means as prior mean.
                let (degrees, ln_parents) = (k + 3.0, sum(&ln_residuals[..before]));
                return ln_gamma(half + degrees / 2.0) - ln_gamma(degrees / 2.0)
                    + ((degrees + k) * BGE_RIDGE.ln() - (size + 1.0).ln() - ln_parents) / 2.0
                    - half * PI.ln()
                    - (half + degrees / 2.0) * ln_residual;
            }
            self.likelihood(size, k, ln_residual)
        };
        (columns.len() - self.coded[self.child].len()..columns.len()).map(column).sum()
    }

    fn likelihood(&self, size: f64, slopes: f64, ln_residual: f64) -> f64 {
        // `dg` takes the variance that is most likely, and the others the unbiased one.
        let is_unbiased = self.score.model != Model::Degenerate;
        let degrees = if is_unbiased { size - slopes - 1.0 } else { size };
        -size / 2.0 * ((TAU / degrees).ln() + ln_residual) - degrees / 2.0
    }

    /// The penalised likelihood of one regression on all the rows, from what it leaves.
    pub fn regression(&self, slopes: usize, ln_residual: f64) -> f64 {
        let (size, slopes) = (self.size, slopes as f64);
        self.likelihood(size, slopes, ln_residual) - self.score.price(size) * (slopes + 2.0)
    }

    pub fn bdeu(&self, parents: &[usize], ess: f64) -> f64 {
        let terms = |cells: &Cells, prior: f64| {
            let empty = ln_gamma(prior);
            sum(&Vec::from_iter(cells.totals.iter().map(|n| ln_gamma(prior + n) - empty)))
        };
        let (outer, prior) = (self.cells(parents), ess / self.configurations(parents));
        let inner = self.split(&outer, self.child);
        terms(&inner, prior / self.configurations(&[self.child])) - terms(&outer, prior)
    }

    fn by_counts(&self, parents: &[usize]) -> f64 {
        if let Criterion::Bdeu { ess } = self.score.criterion {
            return self.bdeu(parents, ess);
        }
        let outer = self.cells(parents);
        let inner = self.split(&outer, self.child);
        let (configurations, states) =
            (self.configurations(parents), self.configurations(&[self.child]));
        let cells = inner.totals.iter().zip(&inner.coarser);
        let terms = Vec::from_iter(cells.map(|(n, &cell)| n * (n / outer.totals[cell]).ln()));
        sum(&terms) - self.score.price(self.size) * configurations * (states - 1.0)
    }

    pub fn cells(&self, set: &[usize]) -> Cells {
        let of_row = vec![0; self.weights.len()];
        let whole = Cells { of_row, totals: vec![self.size], coarser: Vec::new() };
        set.iter().fold(whole, |cells, &variable| self.split(&cells, variable))
    }

    fn split(&self, cells: &Cells, variable: usize) -> Cells {
        let (mut of_row, mut totals, mut coarser) = (cells.of_row.clone(), Vec::new(), Vec::new());
        // By cell: its latest part, which is of the state at hand unless it is older than that state.
        let mut latest = vec![None; cells.totals.len()];
        for rows in &self.states[variable] {
            let first = totals.len();
            for &row in rows {
                let cell = cells.of_row[row];
                let part = latest[cell].filter(|&part| part >= first).unwrap_or_else(|| {
                    totals.push(0.0);
                    coarser.push(cell);
                    totals.len() - 1
                });
                (latest[cell], of_row[row]) = (Some(part), part);
                totals[part] += self.weights[row];
            }
        }
        Cells { of_row, totals, coarser }
    }
}

pub fn select(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}

/// For x > 0, by Stirling's series at 16 or more and Γ(x + 1) = x·Γ(x).
fn ln_gamma(x: f64) -> f64 {
    let steps = if x < 16.0 { 16 } else { 0 };
    let (y, factors) = (x + f64::from(steps), (0..steps).map(|k| x + f64::from(k)));
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let correction = series.iter().fold(0.0, |sum, term| sum / (y * y) + term) / y;
    (y - 0.5) * y.ln() - y + TAU.ln() / 2.0 + correction - factors.product::<f64>().ln()
}
