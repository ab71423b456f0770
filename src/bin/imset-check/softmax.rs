//! The most that a softmax's log-likelihood, less a ridge, can be.

use super::regression::sum;

/// What the square of each coefficient costs.
const RIDGE: f64 = 0.005;
const SETTLED: f64 = 1e-11;
const MOST_STEPS: usize = 200;
const MOST_HALVINGS: i32 = 40;

/// Rows with the same inputs.
pub struct Case {
    /// Those that are not 0, each with its number, in rising order.
    pub inputs: Vec<(usize, f64)>,
    /// The rows' weight in each state.
    pub counts: Vec<f64>,
}

/// The coefficients are laid out input by input, with one for each state.
struct Point {
    coefficients: Vec<f64>,
    value: f64,
    /// Case by case, the probability of each state.
    chances: Vec<f64>,
}

impl Point {
    fn new(cases: &[Case], coefficients: Vec<f64>) -> Self {
        let states = cases[0].counts.len();
        let (mut terms, mut chances) = (Vec::new(), vec![0.0; cases.len() * states]);
        for (Case { inputs, counts }, own) in cases.iter().zip(chances.chunks_mut(states)) {
            for &(input, x) in inputs {
                own.iter_mut().zip(&coefficients[input * states..]).for_each(|(z, b)| *z += b * x);
            }
            let top = own.iter().fold(f64::MIN, |top, z| top.max(*z));
            let fit: f64 = own.iter().zip(counts).map(|(z, count)| count * (z - top)).sum();
            own.iter_mut().for_each(|z| *z = (*z - top).exp());
            let total = sum(own);
            own.iter_mut().for_each(|chance| *chance /= total);
            terms.push(fit - sum(counts) * total.ln());
        }
        let value = sum(&terms) - RIDGE * coefficients.iter().map(|b| b * b).sum::<f64>();
        Self { coefficients, value, chances }
    }

    /// Newton's step, and what it should gain.
    fn step(&self, cases: &[Case]) -> (Vec<f64>, f64) {
        let (size, states) = (self.coefficients.len(), cases[0].counts.len());
        let mut slope = Vec::from_iter(self.coefficients.iter().map(|b| -2.0 * RIDGE * b));
        // For each pair of inputs, a block with a cell for each pair of states.
        let (width, area) = (size / states, states * states);
        let (mut blocks, mut spread) = (vec![0.0; width * width * area], vec![0.0; area]);
        for (Case { inputs, counts }, chances) in cases.iter().zip(self.chances.chunks(states)) {
            let total = sum(counts);
            for (s, line) in spread.chunks_mut(states).enumerate() {
                line.iter_mut().zip(chances).for_each(|(cell, p)| *cell = -total * chances[s] * p);
                line[s] += total * chances[s];
            }
            for (place, &(i, x)) in inputs.iter().enumerate() {
                (0..states)
                    .for_each(|s| slope[i * states + s] += x * (counts[s] - total * chances[s]));
                for &(j, y) in &inputs[..=place] {
                    let block = &mut blocks[(i * width + j) * area..];
                    block.iter_mut().zip(&spread).for_each(|(cell, own)| *cell += x * y * own);
                }
            }
        }
        // The diagonal is raised by a hair, since under huge counts the ridge is lost in rounding.
        let curvature = |a: usize, b: usize| {
            let own =
                blocks[(a / states * width + b / states) * area + a % states * states + b % states];
            if a == b { own * (1.0 + 1e-12) + 2.0 * RIDGE } else { own }
        };
        let step = solve(curvature, &slope);
        let gain = step.iter().zip(&slope).map(|(a, b)| a * b).sum::<f64>() / 2.0;
        (step, gain)
    }
}

/// By Cholesky's method, from the lower triangle of a positive definite matrix.
fn solve(matrix: impl Fn(usize, usize) -> f64, right: &[f64]) -> Vec<f64> {
    let less =
        |first: f64, a: &[f64], b: &[f64]| a.iter().zip(b).fold(first, |x, (a, b)| x - a * b);
    let (mut factor, mut answer) = (Vec::<Vec<f64>>::new(), Vec::new());
    for (i, &wanted) in right.iter().enumerate() {
        let mut line = Vec::new();
        for (j, earlier) in factor.iter().enumerate() {
            line.push(less(matrix(i, j), &line, earlier) / earlier[j]);
        }
        line.push(less(matrix(i, i), &line, &line).sqrt());
        answer.push(less(wanted, &line, &answer) / line[i]);
        factor.push(line);
    }
    for (i, line) in factor.iter().enumerate().rev() {
        answer[i] /= line[i];
        (0..i).for_each(|j| answer[j] -= line[j] * answer[i]);
    }
    answer
}

/// There must be a case, and `width` inputs.
pub fn maximum(cases: &[Case], width: usize) -> f64 {
    let mut point = Point::new(cases, vec![0.0; width * cases[0].counts.len()]);
    for _ in 0..MOST_STEPS {
        let (step, gain) = point.step(cases);
        if gain < SETTLED + 1e-15 * point.value.abs() {
            break;
        }
        let moved = |halvings: i32| {
            let pairs = point.coefficients.iter().zip(&step);
            Point::new(cases, pairs.map(|(b, by)| b + by * 0.5f64.powi(halvings)).collect())
        };
        match (0..MOST_HALVINGS).map(moved).find(|next| next.value > point.value) {
            Some(next) => point = next,
            None => break,
        }
    }
    point.value
}
