//! A softmax regression with a ridge, by Newton's method.
//!
//! It maximises F(w) = log-likelihood − ½·wᵀΠw. Any probabilities q for the rows bound the maximum from
//! above, by duality. Take those that a Newton step δ leads to at first order, q = p·(1 + u). The bound
//! is then F(w) + Σ KL(q‖p) + ½·δᵀΠδ, and (1 + u)·ln(1 + u) − u is at most u²/2 for a positive u, and
//! u²/2 + |u|³/6 + u⁴/3 down to −1. So the maximum exceeds what the step promises by at most the
//! `overshoot`, and a fit that cannot reach a floor usually ends at its first step.

mod lanes;
mod passes;
mod work;

pub use lanes::{LANES, Lanes};
pub use passes::{Cell, Rows};
pub use work::Shape;

use super::effort::Effort;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use passes::{curvature, expect, overshoot, pair};

const MOST_STEPS: usize = 500;
const MOST_HALVINGS: usize = 50;
/// A step that promises less than this is the last.
const SETTLED: f64 = 1e-10;
/// The rounding in a value, for each unit of the sums that it comes from.
const NOISE: f64 = 1e-13;
/// A Hessian is used again while each step promises under this share of the one before.
const QUICK: f64 = 0.01;
/// No coefficient moves by more than this and the largest of them: where the rows' probabilities are
/// near 0 or 1, a whole step would go far too far.
const STRIDE: f64 = 8.0;
/// A bound that is within this of the maximum will do for a ceiling.
const ROUGH: f64 = 0.5;

pub struct Problem {
    pub rows: Rows,
    /// What the rows weigh.
    pub size: f64,
    /// The sum of each coefficient's column over the rows in its state.
    pub observed: DVector<f64>,
    /// Π is this between columns, times δ_st − 1/states between states: a ridge on a weight for every
    /// state, the first included, at the level that makes it least.
    pub ridge: DMatrix<f64>,
}

/// How much is wanted of a fit.
#[derive(Debug, Clone, Copy)]
pub enum Aim {
    /// The maximum, unless that is at most this floor.
    Above(f64),
    /// A fair bound on the maximum, or any that is at most this floor.
    Ceiling(f64),
}

pub struct Climb {
    pub point: DVector<f64>,
    /// About the value at the point.
    pub value: f64,
    /// The maximum is no higher.
    pub bound: f64,
    /// Whether the point is the best, so that the value and the bound are the maximum.
    pub is_settled: bool,
}

struct Position {
    point: DVector<f64>,
    value: f64,
    noise: f64,
    gradient: DVector<f64>,
}

struct Step {
    factor: Cholesky<f64, Dyn>,
    change: DVector<f64>,
    /// The gain, if F were quadratic.
    promise: f64,
}

impl Step {
    fn new(factor: Cholesky<f64, Dyn>, gradient: &DVector<f64>) -> Self {
        let change = factor.solve(gradient);
        Self { promise: change.dot(gradient) / 2.0, factor, change }
    }
}

impl Problem {
    pub fn maximise(&self, start: DVector<f64>, aim: Aim, effort: &mut Effort) -> Climb {
        let (Aim::Above(floor) | Aim::Ceiling(floor)) = aim;
        let is_rough = matches!(aim, Aim::Ceiling(_));
        let mut shares = vec![Lanes::ZERO; self.rows.weights.len() * self.rows.states];
        let (mut now, mut last) = (self.at(start, &mut shares, effort), None::<Step>);
        for _ in 0..MOST_STEPS {
            if effort.has_ended() {
                break;
            }
            let again = last.take().and_then(|Step { factor, promise, .. }| {
                let step = Step::new(factor, &now.gradient);
                let needs_bound = is_rough || now.value + step.promise <= floor;
                (step.promise < QUICK * promise && !needs_bound).then_some(step)
            });
            let is_fresh = again.is_none();
            let fresh = || Some(Step::new(self.factor(&shares, effort)?, &now.gradient));
            let Some(step) = again.or_else(fresh) else { break };
            let value = now.value + step.promise;
            if step.promise <= SETTLED + f64::EPSILON * self.size {
                return Climb {
                    point: now.point + step.change,
                    value,
                    bound: value,
                    is_settled: true,
                };
            }
            if is_fresh && (value <= floor || is_rough) {
                effort.spend(self.rows.shape().overshoot());
                let excess = overshoot(&self.rows, &shares, step.change.as_slice());
                let ends = |&excess: &f64| value + excess <= floor || is_rough && excess <= ROUGH;
                if let Some(bound) = excess.filter(ends).map(|excess| value + excess + now.noise) {
                    return Climb {
                        point: now.point + step.change,
                        value,
                        bound,
                        is_settled: false,
                    };
                }
            }
            let Some(next) = self.advance(&now, &step.change, &mut shares, effort) else { break };
            (now, last) = (next, Some(step));
        }
        // Short of an order to stop, only rounding ends up here: no step gains any more.
        let (value, is_settled) = (now.value, !effort.has_ended());
        Climb { point: now.point, value, bound: if is_settled { value } else { 0.0 }, is_settled }
    }

    /// The step, or as much of it as gains.
    fn advance(
        &self,
        now: &Position,
        change: &DVector<f64>,
        shares: &mut [Lanes],
        effort: &mut Effort,
    ) -> Option<Position> {
        let first = ((STRIDE + now.point.amax()) / change.amax()).min(1.0);
        let lengths = std::iter::successors(Some(first), |length| Some(length / 2.0));
        let trial = |length: f64| self.at(&now.point + change * length, shares, effort);
        lengths.take(MOST_HALVINGS).map(trial).find(|next| next.value >= now.value - now.noise)
    }

    fn at(&self, point: DVector<f64>, shares: &mut [Lanes], effort: &mut Effort) -> Position {
        let (width, states) = (self.rows.width(), self.rows.states);
        effort.spend(self.rows.shape().pass());
        let by_state = DMatrix::from_column_slice(width, states - 1, point.as_slice());
        let mut pull = &self.ridge * by_state;
        let level = pull.column_sum() / states as f64;
        pull.column_iter_mut().for_each(|mut column| column -= &level);
        let pull = DVector::from_column_slice(pull.as_slice());
        let mut gradient = &self.observed - &pull;
        let normalisers = expect(&self.rows, point.as_slice(), shares, gradient.as_mut_slice());
        let value = self.observed.dot(&point) - normalisers - pull.dot(&point) / 2.0;
        Position { point, value, noise: NOISE * (self.size + normalisers), gradient }
    }

    /// Of the negated Hessian. Only weights beyond about 1e13 can round the ridge away.
    fn factor(&self, shares: &[Lanes], effort: &mut Effort) -> Option<Cholesky<f64, Dyn>> {
        let (rows, width, count) = (&self.rows, self.rows.width(), self.observed.len());
        let (pairs, level) = (pair(rows.states - 1, 0), 1.0 / rows.states as f64);
        effort.spend(rows.shape().curvature());
        let (sums, mut matrix) = (curvature(rows, shares), DMatrix::zeros(count, count));
        for (t, b) in itertools::iproduct!(0..rows.states - 1, 0..width) {
            for s in t..rows.states - 1 {
                let (between, states) = (f64::from(s == t) - level, pair(s, t));
                for a in 0..width {
                    let entry = sums[pair(a, b) * pairs + states] + self.ridge[(a, b)] * between;
                    matrix[(s * width + a, t * width + b)] = entry;
                }
            }
        }
        let raised = || &matrix + DMatrix::identity(count, count) * (NOISE * self.size);
        matrix.clone().cholesky().or_else(|| raised().cholesky())
    }
}
