//! The likelihood of a softmax with a ridge, by Newton's method from zero.

use super::Sum;
use nalgebra::{DMatrix, DVector};

/// What the square of each weight costs.
const RIDGE: f64 = 0.005;
/// A fit ends when its next step would gain less than this.
const SETTLED: f64 = 1e-10;
/// How far short of the maximum the search's own fit may end.
const SHORTFALL: f64 = 1e-7;
const MOST_STEPS: usize = 200;

/// Rows with a state each, and equally many inputs that may differ from 0.
pub struct Softmax {
    pub states: usize,
    /// The number of inputs.
    pub width: usize,
    /// By row: its state and its weight.
    pub outcomes: Vec<(usize, f64)>,
    /// Row after row: an input's number, and its value.
    pub inputs: Vec<(usize, f64)>,
}

impl Softmax {
    pub fn maximum(&self) -> Sum {
        let mut weights = DVector::zeros(self.states * self.width);
        let mut value = self.value(&weights);
        for _ in 0..MOST_STEPS {
            let (slope, curvature) = self.derivatives(&weights);
            let Some(factor) = curvature.cholesky() else { break };
            let step = factor.solve(&slope);
            if slope.dot(&step) / 2.0 < SETTLED {
                break;
            }
            let moved = (0..40).map(|halvings| &weights + &step * 0.5f64.powi(halvings));
            let mut tried = moved.map(|moved| (self.value(&moved), moved));
            let Some(better) = tried.find(|(found, _)| *found > value) else { break };
            (value, weights) = better;
        }
        let size: f64 = self.outcomes.iter().map(|outcome| outcome.1).sum();
        Sum { value, rounding: SHORTFALL + 1e-13 * size }
    }

    /// Visits each row with its inputs, state and weight, and ln of each state's probability.
    fn for_each_row(
        &self,
        weights: &DVector<f64>,
        mut visit: impl FnMut(&[(usize, f64)], usize, f64, &mut [f64]),
    ) {
        let mut logs = vec![0.0; self.states];
        let rows = self.inputs.chunks(self.inputs.len() / self.outcomes.len());
        for (inputs, &(state, weight)) in rows.zip(&self.outcomes) {
            for (log, own) in logs.iter_mut().zip(weights.as_slice().chunks(self.width)) {
                *log = inputs.iter().map(|&(input, x)| own[input] * x).sum();
            }
            let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let total = logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln();
            logs.iter_mut().for_each(|log| *log = *log - top - total);
            visit(inputs, state, weight, &mut logs);
        }
    }

    fn value(&self, weights: &DVector<f64>) -> f64 {
        let mut value = -RIDGE * weights.norm_squared();
        self.for_each_row(weights, |_, state, weight, logs| value += weight * logs[state]);
        value
    }

    /// The gradient, and the lower triangle of minus the Hessian.
    fn derivatives(&self, weights: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let (count, width) = (weights.len(), self.width);
        let (mut slope, mut curvature) = (weights * (-2.0 * RIDGE), vec![0.0; count * count]);
        self.for_each_row(weights, |inputs, state, weight, chances| {
            chances.iter_mut().for_each(|chance| *chance = chance.exp());
            for (s, &chance) in chances.iter().enumerate() {
                let surprise = weight * (f64::from(s == state) - chance);
                for &(i, x) in inputs {
                    slope[s * width + i] += surprise * x;
                    let column = &mut curvature[(s * width + i) * count..];
                    for (t, &other) in chances.iter().enumerate().skip(s) {
                        let share = weight * chance * (f64::from(s == t) - other) * x;
                        inputs.iter().for_each(|&(j, y)| column[t * width + j] += share * y);
                    }
                }
            }
        });
        let mut curvature = DMatrix::from_vec(count, count, curvature);
        // Under huge counts the ridge is lost in rounding. A stiffer step has the same end.
        curvature.set_diagonal(&curvature.diagonal().map(|own| own * (1.0 + 1e-12) + 2.0 * RIDGE));
        (slope, curvature)
    }
}
