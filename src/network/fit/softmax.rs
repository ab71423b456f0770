//! Multinomial logistic regression by Newton's method, with the first state as the baseline.
//!
//! A weak prior keeps the estimate finite when the parents separate the states or a state is never
//! seen: α/r rows of each state at the terms' means, and a normal prior on each standardised slope.

use super::family::{Family, in_own_units, in_standard_units};
use crate::network::node::log_sum;
use crate::network::{Local, Softmax};
use crate::run::{Control, Error, Result, message, quoted};
use crate::stats::{Moments, Scatter};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

/// The precision of a standardised slope's prior: a standard deviation of 10.
const RIDGE: f64 = 0.01;
/// A step costs the rows times the square of this.
const MAX_COEFFICIENTS: usize = 1000;
/// The rows whose curvature is added by one matrix product.
const BLOCK: usize = 32;
const MAX_STEPS: usize = 100;
const MAX_HALVINGS: i32 = 40;
/// A step that promises less log-likelihood than this, for each row, is the last.
const SETTLED: f64 = 1e-12;

/// The estimate is the same from any start, and comes in fewer steps from one that is `near`.
pub fn fit(family: &Family, ess: f64, near: Option<&Local>, control: &Control) -> Result<Softmax> {
    let terms = family.terms(&family.parents);
    let (states, width) = (family.column().arity(), terms.len() + 1);
    let free = states.saturating_sub(1) * width;
    if free > MAX_COEFFICIENTS {
        return Err(Error::too_large(message!(
            "the softmax regression of {} has over {MAX_COEFFICIENTS} coefficients: give it \
             fewer parents or states",
            quoted(&family.column().name)
        )));
    }
    let source = family.source(&terms);
    let moments = Moments::new(&source, family.sample.clone(), 0);
    let (scatter, root) = (moments.scatter(&source), family.sample.size.sqrt());
    let objective = Objective { family, scatter, root, states, ess };
    let start = match near {
        Some(Local::Softmax(near)) if near.terms == terms => {
            let point = near.equations.iter().skip(1).flat_map(|equation| {
                let (at_means, slopes) = in_standard_units(&scatter, equation);
                std::iter::once(at_means).chain(slopes.into_iter().map(|slope| slope / root))
            });
            DVector::from_iterator(free, point)
        }
        _ => DVector::zeros(free),
    };
    let best = objective.maximise(start, control)?;
    let baseline = vec![0.0; width];
    let all = std::iter::once(&baseline[..]).chain(best.as_slice().chunks(width));
    let equation = |own: &[f64]| in_own_units(&scatter, own[0], own[1..].iter().map(|b| b * root));
    Ok(Softmax { terms, equations: all.map(equation).collect() })
}

/// The log-posterior of the coefficients: for each state but the first, an intercept and slopes.
struct Objective<'a> {
    family: &'a Family<'a>,
    scatter: Scatter<'a>,
    /// Of the sample's size: times this, a standard value has a spread of 1.
    root: f64,
    states: usize,
    ess: f64,
}

impl Objective<'_> {
    fn maximise(&self, mut point: DVector<f64>, control: &Control) -> Result<DVector<f64>> {
        let mut value = self.value(&point);
        for _ in 0..MAX_STEPS {
            let (gradient, curvature) = self.derivatives(&point, control);
            control.check("fitting")?;
            let Some(step) = curvature.cholesky().map(|factor| factor.solve(&gradient)) else {
                break;
            };
            if step.dot(&gradient) < SETTLED * self.family.sample.count as f64 {
                return Ok(point + step);
            }
            let trials = (0..MAX_HALVINGS).map(|halvings| &point + &step * 0.5f64.powi(halvings));
            let mut trials = trials.map(|trial| (self.value(&trial), trial));
            let Some(better) = trials.find(|trial| trial.0 > value) else { break };
            (value, point) = better;
        }
        Ok(point)
    }

    /// Visits each row and the prior's with its terms, state, weight and log-probabilities.
    fn visit(&self, point: &DVector<f64>, mut visit: impl FnMut(&[f64], usize, f64, &[f64])) {
        let (mut x, mut logs) = (vec![0.0; self.scatter.width() + 1], vec![0.0; self.states]);
        x[0] = 1.0;
        let mut one = |x: &[f64], state, weight| {
            logs[0] = 0.0;
            for (log, own) in logs[1..].iter_mut().zip(point.as_slice().chunks(x.len())) {
                *log = own.iter().zip(x).map(|(b, x)| b * x).sum();
            }
            let total = log_sum(logs.iter().copied());
            logs.iter_mut().for_each(|log| *log -= total);
            visit(x, state, weight, &logs);
        };
        (0..self.states).for_each(|state| one(&x, state, self.ess / self.states as f64));
        for (row, weight) in self.family.sample.iter() {
            let terms = x[1..].iter_mut().enumerate();
            terms.for_each(|(term, x)| *x = self.root * self.scatter.standard(term, row));
            one(&x, self.family.column().cells[row] as usize, weight);
        }
    }

    fn ridge(&self, size: usize) -> DVector<f64> {
        DVector::from_fn(size, |i, _| if i % (self.scatter.width() + 1) == 0 { 0.0 } else { RIDGE })
    }

    fn value(&self, point: &DVector<f64>) -> f64 {
        let mut value = -0.5 * self.ridge(point.len()).component_mul(point).dot(point);
        self.visit(point, |_, state, weight, logs| value += weight * logs[state]);
        value
    }

    /// The gradient, and the negated Hessian.
    ///
    /// The Hessian's entry for states s, t and terms i, j sums w·p_s·(δ_st − p_t) times x_i·x_j over
    /// the rows. So it is one matrix product, of the pairs of states by the pairs of terms.
    fn derivatives(&self, point: &DVector<f64>, control: &Control) -> (DVector<f64>, DMatrix<f64>) {
        let (ridge, width) = (self.ridge(point.len()), self.scatter.width() + 1);
        let pairs = |count: usize| (0..count).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let [state_pairs, term_pairs] = [self.states - 1, width].map(|n| pairs(n).collect_vec());
        let mut gradient = -ridge.component_mul(point);
        let mut by_states = DMatrix::zeros(state_pairs.len(), BLOCK);
        let mut by_terms = DMatrix::zeros(BLOCK, term_pairs.len());
        let mut sums = DMatrix::zeros(state_pairs.len(), term_pairs.len());
        let (mut p, mut held, mut is_stopped) = (vec![0.0; self.states - 1], 0, false);
        self.visit(point, |x, seen, weight, logs| {
            if is_stopped {
                return;
            }
            p.iter_mut().zip(&logs[1..]).for_each(|(p, log)| *p = log.exp());
            for (s, own) in gradient.as_mut_slice().chunks_mut(width).enumerate() {
                let residual = weight * (f64::from(s + 1 == seen) - p[s]);
                own.iter_mut().zip(x).for_each(|(slope, term)| *slope += residual * term);
            }
            for (entry, &(s, t)) in by_states.column_mut(held).iter_mut().zip(&state_pairs) {
                *entry = weight * p[s] * (f64::from(s == t) - p[t]);
            }
            for (entry, &(i, j)) in by_terms.row_mut(held).iter_mut().zip(&term_pairs) {
                *entry = x[i] * x[j];
            }
            held = (held + 1) % BLOCK;
            if held == 0 {
                sums.gemm(1.0, &by_states, &by_terms, 1.0);
                is_stopped = control.stopped().is_some();
            }
        });
        sums.gemm(1.0, &by_states.columns(0, held), &by_terms.rows(0, held), 1.0);
        let place = |a: usize, b: usize| a.max(b) * (a.max(b) + 1) / 2 + a.min(b);
        let entry = |a, b| sums[(place(a / width, b / width), place(a % width, b % width))];
        let curvature = DMatrix::from_fn(point.len(), point.len(), entry);
        (gradient, curvature + DMatrix::from_diagonal(&ridge))
    }
}
