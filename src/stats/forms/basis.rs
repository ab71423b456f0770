//! One sample's variables as the forms need them: as columns of numbers, and as states.

use crate::data::{Binning, Discretize, State, Table, edges, place};
use crate::graph::VarSet;
use crate::run::Control;
use crate::stats::cells::Cells;
use crate::stats::coding::{Coding, codes};
use crate::stats::effort::Effort;
use crate::stats::sample::Sample;
use crate::stats::scatter::{Moments, Scatter};
use std::sync::OnceLock;

/// How a measured parent enters a table.
const BINNING: Binning = Binning { count: 4, how: Discretize::Quantile };
/// Rounding in the weights must not decide whether the rows are just enough.
const SLACK: f64 = 1e-9;

/// The forms that a family may take on one sample. A *place* numbers one of the sample's rows.
pub struct Forms<'a> {
    pub table: &'a Table,
    pub coding: Coding<'a>,
    moments: Moments,
    pub(super) ess: f64,
    /// What one parameter costs.
    pub price: f64,
    states: Vec<OnceLock<States>>,
}

/// A variable's states, or a measurement's bins.
pub(super) struct States {
    pub of_place: Vec<State>,
    pub count: usize,
    cuts: Vec<f64>,
}

/// The sample's rows by the cells of some variables. No cell is empty.
pub struct Split {
    pub(super) cells: Cells,
    pub(super) counts: Vec<u32>,
    /// What each cell's rows weigh.
    pub sizes: Vec<f64>,
}

/// How discrete parents enter a regression or a softmax.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intercepts {
    /// One intercept, and each parent's indicators.
    Additive,
    /// One for each cell that is not empty.
    ByCell,
}

/// A linear function of a family's parents, in their own units. What the sample lacks adds 0.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Predictor {
    pub intercept: f64,
    /// If additive: for each discrete parent, what each of its declared states adds.
    pub shifts: Vec<Vec<f64>>,
    /// If by cell: one of the table's rows in each cell, and what that cell adds.
    pub cells: Vec<(usize, f64)>,
    /// One for each measured parent.
    pub slopes: Vec<f64>,
}

/// Whether rows that weigh `size` amount to `needed`.
pub(super) fn suffice(size: f64, needed: usize) -> bool {
    size * (1.0 + SLACK) >= needed as f64
}

impl<'a> Forms<'a> {
    /// For families within `members`. Their scatter matrix is stored if it fits in `bytes`.
    pub fn new(
        table: &'a Table,
        sample: Sample,
        members: &VarSet,
        ess: f64,
        price: f64,
        bytes: usize,
        control: &Control,
    ) -> Self {
        let coded = |v| if members.contains(v) { codes(table, &sample, v) } else { Vec::new() };
        let coding = Coding::new(table, coded, 0.0, control);
        let moments = Moments::new(&coding.source, sample, bytes);
        let states = table.columns.iter().map(|_| OnceLock::new()).collect();
        Self { table, coding, moments, ess, price, states }
    }

    pub fn sample(&self) -> &Sample {
        &self.moments.sample
    }

    pub(super) fn scatter(&self) -> Scatter<'_> {
        self.moments.scatter(&self.coding.source)
    }

    pub fn is_measured(&self, variable: usize) -> bool {
        self.table.columns[variable].is_measured()
    }

    /// A measured column's values, in all the table's rows.
    pub(super) fn values(&self, code: usize) -> &'a [f64] {
        let variable = self.coding.source.codes[code].variable;
        self.table.columns[variable].values.as_deref().unwrap_or_default()
    }

    /// The discrete members, and the measured ones.
    pub fn by_kind(&self, set: &VarSet) -> (VarSet, VarSet) {
        let measured: VarSet = set.iter().filter(|&v| self.is_measured(v)).collect();
        (set.difference(&measured), measured)
    }

    /// The set's columns of numbers: indicators, and then measurements.
    pub fn columns(&self, set: &VarSet) -> Vec<usize> {
        let (discrete, measured) = self.by_kind(set);
        discrete.iter().chain(measured.iter()).flat_map(|v| self.coding.columns(v)).collect()
    }

    /// Where a measurement is cut when it is a table's parent. All the table's rows have a say.
    pub fn cuts(&self, variable: usize) -> &[f64] {
        &self.states(variable).cuts
    }

    /// The number of declared states, or of bins.
    pub fn arity(&self, variable: usize) -> usize {
        self.states(variable).count
    }

    pub(super) fn states(&self, variable: usize) -> &States {
        self.states[variable].get_or_init(|| {
            let column = &self.table.columns[variable];
            let rows = self.sample().iter().map(|(row, _)| row);
            let Some(values) = &column.values else {
                let of_place = rows.map(|row| column.cells[row]).collect();
                return States { of_place, count: column.arity(), cuts: Vec::new() };
            };
            let weights = self.table.design.weights.as_ref().map(|weights| &weights.of_row[..]);
            let cuts = edges(values, weights, BINNING);
            let of_place = rows.map(|row| place(values[row], &cuts)).collect();
            States { of_place, count: cuts.len() + 1, cuts }
        })
    }

    /// The cells of a set, with its measurements in bins.
    pub fn split(&self, set: &VarSet, effort: &mut Effort) -> Split {
        self.divide(Cells::whole(self.sample().count), set.iter(), effort)
    }

    /// The same with one more variable.
    pub fn refined(&self, split: &Split, variable: usize, effort: &mut Effort) -> Split {
        self.divide(split.cells.clone(), [variable].into_iter(), effort)
    }

    fn divide(
        &self,
        mut cells: Cells,
        variables: impl Iterator<Item = usize>,
        effort: &mut Effort,
    ) -> Split {
        let rows = self.sample().count as f64;
        for states in variables.map(|variable| self.states(variable)) {
            effort.spend(rows * if cells.has_room_for(states.count) { 0.4 } else { 6.0 });
            cells.refine(&states.of_place, states.count);
        }
        effort.spend(200.0 + 1.5 * rows + 2.0 * cells.range as f64);
        let counts = cells.renumber();
        let sizes = match &self.sample().weights {
            Some(_) => self.sizes(&cells, effort),
            None => counts.iter().copied().map(f64::from).collect(),
        };
        Split { cells, counts, sizes }
    }

    /// What the sample's rows weigh in each of its cells.
    pub(super) fn sizes(&self, cells: &Cells, effort: &mut Effort) -> Vec<f64> {
        let per_row = if self.sample().weights.is_some() { 1.2 } else { 0.6 };
        effort.spend(100.0 + per_row * cells.of_row.len() as f64 + cells.range as f64);
        match &self.sample().weights {
            Some(weights) => cells.weigh(weights),
            None => cells.tally().into_iter().map(f64::from).collect(),
        }
    }
}
