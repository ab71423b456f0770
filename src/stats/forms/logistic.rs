//! A discrete child's softmax regressions.
//!
//! The ridge is defined on a weight for every indicator. Those columns repeat each other, so the fit
//! drops each parent's commonest state, and charges the least ridge that gives the same logits.

use super::basis::{Forms, Intercepts, Predictor, Split, suffice};
use super::linear::ROWS_PER_PARAMETER;
use crate::graph::VarSet;
use crate::run::{Control, Result};
use crate::stats::effort::Effort;
use crate::stats::scatter::Code;
use crate::stats::softmax::{Aim, Cell, Climb, LANES, Lanes, Problem, Rows, Shape};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

/// The likelihood is less half of this times the sum of the squared weights.
const RIDGE: f64 = 0.01;
/// A softmax with more free coefficients is not offered.
const MOST_COEFFICIENTS: usize = 64;
/// About the rows that the ridge leaves to a state that has none.
const UNSEEN: f64 = 0.03;

/// A softmax as far as it was fitted, from which another of the same child may start.
pub struct Solution {
    pub climb: Climb,
    /// The intercepts: one, or one for each cell.
    intercepts: usize,
    /// The columns of numbers that the coefficients after the intercepts are for.
    columns: Vec<usize>,
}

/// One child, one set of parents and one design.
pub struct Softmax<'a> {
    forms: &'a Forms<'a>,
    problem: Problem,
    intercepts: usize,
    columns: Vec<usize>,
    /// One of the table's rows in each cell.
    examples: Vec<usize>,
    /// What the rows of each intercept weigh.
    sizes: Vec<f64>,
}

impl Forms<'_> {
    /// What the coefficients of the child's softmax of this rank cost, if it is offered.
    pub fn softmax_cost(&self, child: usize, rank: usize) -> Option<f64> {
        let free = self.arity(child).saturating_sub(1) * rank;
        let has_rows = suffice(self.sample().size, ROWS_PER_PARAMETER * free);
        ((1..=MOST_COEFFICIENTS).contains(&free) && has_rows).then_some(self.price * free as f64)
    }

    /// The same for the additive design of these parents.
    pub fn additive_cost(
        &self,
        child: usize,
        parents: &VarSet,
        effort: &mut Effort,
    ) -> Option<f64> {
        let widest = parents.iter().map(|parent| self.coding.columns(parent).len()).max();
        self.softmax_cost(child, 1 + widest.unwrap_or(0))?;
        self.softmax_cost(child, self.additive_rank(parents, effort))
    }

    /// About the work of a short fit, to compare with another's.
    pub fn softmax_work(&self, child: usize, parents: &VarSet) -> f64 {
        let ((discrete, measured), rows) = (self.by_kind(parents), self.sample().count as f64);
        let cells = discrete.iter().map(|v| self.seen(v)).product::<f64>().min(rows);
        let shape = Shape {
            states: self.arity(child) as f64,
            slopes: measured.len() as f64,
            width: 1.0 + self.columns(parents).len() as f64,
            cells,
            bunches: cells + if measured.is_empty() { 0.0 } else { rows / LANES as f64 },
            active: 1.0 + discrete.len() as f64 / 2.0,
        };
        rows * (4.0 + shape.slopes) + 2.0 * (shape.pass() + shape.curvature())
    }

    /// The fitted softmax of any size, as a logit for each declared state. The first is 0.
    pub fn softmax(
        &self,
        child: usize,
        parents: &VarSet,
        intercepts: Intercepts,
        control: &Control,
    ) -> Result<Vec<Predictor>> {
        let goes_on = |_| control.stopped().is_none();
        let effort = &mut Effort::new(&goes_on);
        let split = self.split(&self.by_kind(parents).0, effort);
        let softmax = Softmax::new(self, child, parents, intercepts, &split, effort);
        let width = softmax.problem.rows.width();
        let mut all = vec![0.0; width];
        if self.arity(child) > 1 {
            all.extend(&softmax.fit(&[], Aim::Above(f64::NEG_INFINITY), effort).climb.point);
        }
        control.check("fitting")?;
        Ok(all.chunks(width).map(|own| softmax.predictor(parents, intercepts, own)).collect())
    }
}

impl<'a> Softmax<'a> {
    /// `split` is by the discrete parents.
    pub fn new(
        forms: &'a Forms<'a>,
        child: usize,
        parents: &VarSet,
        design: Intercepts,
        split: &Split,
        effort: &mut Effort,
    ) -> Self {
        let (discrete, measured) = forms.by_kind(parents);
        let (intercepts, indicated) = match design {
            Intercepts::Additive => (1, discrete),
            Intercepts::ByCell => (split.sizes.len().max(1), VarSet::new()),
        };
        let (indicators, slopes) = (forms.columns(&indicated), forms.columns(&measured));
        let (sample, states, cells) = (forms.sample(), forms.states(child), split.sizes.len());
        let mut rows = Rows {
            states: states.count,
            terms: intercepts + indicators.len(),
            slopes: slopes.len(),
            cells: Vec::with_capacity(cells),
            active: Vec::new(),
            weights: Vec::new(),
            values: Vec::new(),
        };
        let per_row = if slopes.is_empty() { 2.0 } else { 5.0 + 1.2 * slopes.len() as f64 };
        let per_cell = 10 + 3 * indicators.len() + 2 * indicated.len() * states.count;
        effort.spend(1000.0 + per_row * sample.count as f64 + (cells * per_cell) as f64);

        let (mut examples, mut counts) = (vec![0; cells], vec![0.0; cells * states.count]);
        let places = split.cells.of_row.iter().zip(&states.of_place);
        for ((&cell, &state), (row, weight)) in places.zip(sample.iter()) {
            examples[cell as usize] = row;
            counts[cell as usize * states.count + state as usize] += weight;
        }
        let mut observed = DMatrix::zeros(rows.width(), states.count);
        for (cell, &example) in examples.iter().enumerate() {
            let first = rows.active.len();
            rows.active.push(cell.min(intercepts - 1) as u32);
            let held = indicators.iter().positions(|&code| forms.indicates(code, example));
            rows.active.extend(held.map(|at| (intercepts + at) as u32));
            for (state, count) in counts[cell * states.count..][..states.count].iter().enumerate() {
                rows.active[first..]
                    .iter()
                    .for_each(|&term| observed[(term as usize, state)] += count);
            }
            let start = rows.cells.last().map_or(0, |cell| cell.bunches.end);
            let length = if slopes.is_empty() { 1 } else { split.counts[cell] as usize };
            let bunches = start..start + length.div_ceil(LANES);
            rows.cells.push(Cell { bunches, active: first..rows.active.len() });
        }
        match slopes.is_empty() {
            true => {
                rows.weights =
                    split.sizes.iter().map(|&size| Lanes([size, 0.0, 0.0, 0.0])).collect()
            }
            false => forms.lay_out(child, &slopes, split, &mut rows, &mut observed),
        }
        let ridge = forms.ridge(&indicated, rows.width());
        let observed = DVector::from_column_slice(&observed.as_slice()[rows.width()..]);
        let problem = Problem { rows, size: sample.size, observed, ridge };
        let sizes = if intercepts > 1 { split.sizes.clone() } else { vec![sample.size] };
        Self { forms, problem, intercepts, columns: [indicators, slopes].concat(), examples, sizes }
    }

    /// It starts from the sum of these multiples of other fits, which must be additive or have the
    /// same cells.
    pub fn fit(&self, near: &[(f64, &Solution)], aim: Aim, effort: &mut Effort) -> Solution {
        let parts = near.iter().map(|&(times, near)| self.carried_over(near) * times);
        let start = parts.reduce(|sum, part| sum + part).unwrap_or_else(|| self.frequencies());
        let climb = self.problem.maximise(start, aim, effort);
        Solution { climb, intercepts: self.intercepts, columns: self.columns.clone() }
    }

    /// The point at which the rows of each intercept have about their frequencies of the child.
    fn frequencies(&self) -> DVector<f64> {
        let (observed, width) = (&self.problem.observed, self.problem.rows.width());
        let mut point = DVector::zeros(observed.len());
        for (cell, size) in self.sizes.iter().enumerate() {
            let places = (cell..observed.len()).step_by(width);
            let first = (size - places.clone().map(|at| observed[at]).sum::<f64>()).max(0.0);
            places.for_each(|at| point[at] = ((observed[at] + UNSEEN) / (first + UNSEEN)).ln());
        }
        point
    }

    fn carried_over(&self, near: &Solution) -> DVector<f64> {
        let (width, theirs) = (self.problem.rows.width(), near.intercepts + near.columns.len());
        let mut start = DVector::zeros(self.problem.observed.len());
        let mut add = |own: usize, other: usize| {
            let states = start
                .as_mut_slice()
                .chunks_mut(width)
                .zip(near.climb.point.as_slice().chunks(theirs));
            states.for_each(|(start, near)| start[own] += near[other]);
        };
        (0..self.intercepts).for_each(|cell| add(cell, cell.min(near.intercepts - 1)));
        for (other, &code) in (near.intercepts..).zip(&near.columns) {
            if let Some(at) = self.columns.iter().position(|&own| own == code) {
                add(self.intercepts + at, other);
            } else if self.intercepts > 1 {
                let held = self.examples.iter().positions(|&row| self.forms.indicates(code, row));
                held.for_each(|cell| add(cell, other));
            }
        }
        start
    }

    /// One state's coefficients as the weights that have the least ridge.
    fn predictor(&self, parents: &VarSet, design: Intercepts, own: &[f64]) -> Predictor {
        let (forms, scatter) = (self.forms, self.forms.scatter());
        let (discrete, measured) = forms.by_kind(parents);
        let of = |code: usize| {
            self.columns
                .iter()
                .position(|&other| other == code)
                .map_or(0.0, |at| own[self.intercepts + at])
        };
        let mut predictor = Predictor::default();
        match design {
            Intercepts::ByCell => {
                predictor.cells = self.examples.iter().copied().zip(own.iter().copied()).collect()
            }
            Intercepts::Additive => {
                let mean = |v: usize| forms.coding.columns(v).map(of).sum::<f64>() / forms.seen(v);
                let level = own[0] + discrete.iter().map(mean).sum::<f64>();
                predictor.intercept = level / forms.sharers(&discrete);
                for parent in discrete.iter() {
                    let dropped = predictor.intercept / forms.seen(parent) - mean(parent);
                    let mut shifts = vec![0.0; forms.arity(parent)];
                    forms
                        .states(parent)
                        .of_place
                        .iter()
                        .for_each(|&state| shifts[state as usize] = dropped);
                    for code in forms.coding.columns(parent) {
                        let state = forms.coding.source.codes[code].state;
                        state.into_iter().for_each(|state| shifts[state as usize] += of(code));
                    }
                    predictor.shifts.push(shifts);
                }
            }
        }
        for parent in measured.iter() {
            let mut slope = 0.0;
            for code in forms.coding.columns(parent) {
                slope = of(code) * forms.sample().size.sqrt() / scatter.length(code);
                predictor.intercept -= slope * scatter.mean(code);
            }
            predictor.slopes.push(slope);
        }
        predictor
    }
}

impl Forms<'_> {
    /// Whether the column is an indicator, and is 1 in the table's row.
    #[inline]
    fn indicates(&self, code: usize, row: usize) -> bool {
        let Code { variable, state } = self.coding.source.codes[code];
        state.is_some_and(|state| self.table.columns[variable].cells[row] == state)
    }

    /// The number of a discrete variable's states in the sample.
    fn seen(&self, variable: usize) -> f64 {
        (self.coding.columns(variable).len() + 1) as f64
    }

    /// A level that all rows share is spread over the intercept and every parent's indicators, which
    /// divides its ridge by this.
    fn sharers(&self, discrete: &VarSet) -> f64 {
        1.0 + discrete.iter().map(|parent| self.seen(parent).recip()).sum::<f64>()
    }

    /// Between columns. Each parent pays for its states' departures from their mean, and those means
    /// join the intercept in the shared level.
    fn ridge(&self, indicated: &VarSet, width: usize) -> DMatrix<f64> {
        let (mut ridge, mut level) = (DMatrix::identity(width, width), DVector::zeros(width));
        (ridge[(0, 0)], level[0]) = (0.0, 1.0);
        let mut start = 1;
        for parent in indicated.iter() {
            let (count, share) = (self.coding.columns(parent).len(), self.seen(parent).recip());
            ridge.view_mut((start, start), (count, count)).add_scalar_mut(-share);
            level.rows_mut(start, count).fill(share);
            start += count;
        }
        ridge.ger(self.sharers(indicated).recip(), &level, &level, 1.0);
        ridge * RIDGE
    }

    /// Puts the weights and the measurements, scaled to a mean square of 1, in their cells' bunches.
    fn lay_out(
        &self,
        child: usize,
        slopes: &[usize],
        split: &Split,
        rows: &mut Rows,
        observed: &mut DMatrix<f64>,
    ) {
        let (sample, bunches) =
            (self.sample(), rows.cells.last().map_or(0, |cell| cell.bunches.end));
        // The table's row in each lane. One that fills a bunch up keeps the weight 0.
        let mut lanes = vec![[sample.row(0).0 as u32; LANES]; bunches];
        rows.weights = vec![Lanes::ZERO; bunches];
        let mut next = rows.cells.iter().map(|cell| cell.bunches.start * LANES).collect_vec();
        for (&cell, (row, weight)) in split.cells.of_row.iter().zip(sample.iter()) {
            let (bunch, lane) = (next[cell as usize] / LANES, next[cell as usize] % LANES);
            next[cell as usize] += 1;
            (lanes[bunch][lane], rows.weights[bunch].0[lane]) = (row as u32, weight);
        }
        let (scatter, root) = (self.scatter(), sample.size.sqrt());
        rows.values.reserve(bunches * slopes.len());
        for (term, &code) in (rows.terms..).zip(slopes) {
            let (values, standard) = (self.values(code), scatter.standardiser(code));
            let value = |row: u32| standard(values[row as usize]) * root;
            let bunch =
                |&[a, b, c, d]: &[u32; LANES]| Lanes([value(a), value(b), value(c), value(d)]);
            rows.values.extend(lanes.iter().map(bunch));
            for (state, sum) in self.sums_by_state(child, code) {
                observed[(term, state)] = sum * root;
            }
        }
    }

    /// Of a measurement's standard values, for each of the child's states that the sample has.
    fn sums_by_state(&self, child: usize, code: usize) -> Vec<(usize, f64)> {
        let (scatter, codes) = (self.scatter(), &self.coding.source.codes);
        let sum = |own: usize| {
            Some((codes[own].state?.into(), scatter.correlation(own, code) * scatter.length(own)))
        };
        let mut sums: Vec<(usize, f64)> = self.coding.columns(child).filter_map(sum).collect();
        let mut states = self.states(child).of_place.iter().map(|&state| usize::from(state));
        let uncoded = states.find(|&state| sums.iter().all(|other| other.0 != state));
        let rest = -sums.iter().map(|other| other.1).sum::<f64>();
        sums.extend(uncoded.map(|state| (state, rest)));
        sums
    }
}
