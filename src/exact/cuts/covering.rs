//! The small LP behind a local cut: min Σ λ_D subject to Σ_{D∋e} λ_D ≥ x_e and λ ≥ 0, where each
//! D is a set of families that one DAG can hold. If the minimum exceeds 1, the point is no mixture
//! of DAGs, and the duals are the weights of a cut. The revised simplex method, with a dense inverse.

use crate::graph::bits;

const PIVOT_TOLERANCE: f64 = 1e-7;
/// Below the resolution at which the weights are later rounded.
pub const PRICE_TOLERANCE: f64 = 1e-5;

/// At most 64 families, so that a column is a word.
pub struct Covering {
    /// The basis inverse, by column.
    inverse: Vec<f64>,
    values: Vec<f64>,
    pub weights: Vec<f64>,
    pub objective: f64,
    direction: Vec<f64>,
}

impl Covering {
    /// Starts with each family in a DAG of its own.
    pub fn new(point: &[f64]) -> Self {
        let size = point.len();
        let mut inverse = vec![0.0; size * size];
        (0..size).for_each(|e| inverse[e * size + e] = 1.0);
        // Distinct nudges break the ties that would make the method stall.
        let values =
            (0..size).map(|e| point[e] + 1e-7 * ((e * 37 % 64) as f64 + 1.0) / 64.0).collect();
        let objective = point.iter().sum();
        Self { inverse, values, weights: vec![1.0; size], objective, direction: vec![0.0; size] }
    }

    pub fn weight_of(&self, column: u64) -> f64 {
        bits(column).map(|e| self.weights[e]).sum()
    }

    /// Brings a DAG into the basis, and then any surplus that a negative weight calls for.
    pub fn enter(&mut self, column: u64) {
        self.pivot(column, 1.0, 1.0 - self.weight_of(column));
        for _ in 0..self.weights.len() {
            let lowest = (0..self.weights.len())
                .min_by(|&a, &b| self.weights[a].total_cmp(&self.weights[b]));
            match lowest {
                Some(e) if self.weights[e] < -PRICE_TOLERANCE => {
                    self.pivot(1 << e, -1.0, self.weights[e])
                }
                _ => break,
            }
        }
    }

    fn pivot(&mut self, column: u64, sign: f64, reduced_cost: f64) {
        let step = pivot(
            &mut self.inverse,
            &mut self.values,
            &mut self.weights,
            &mut self.direction,
            column,
            sign,
            reduced_cost,
        );
        self.objective += step * reduced_cost;
    }
}

crate::run::vectorised! {
    /// Returns the entering variable's value.
    fn pivot(
        inverse: &mut [f64],
        values: &mut [f64],
        weights: &mut [f64],
        direction: &mut [f64],
        column: u64,
        sign: f64,
        reduced_cost: f64,
    ) -> f64 {
        let size = values.len();
        direction.fill(0.0);
        for e in bits(column) {
            direction.iter_mut().zip(&inverse[e * size..]).for_each(|(d, entry)| *d += sign * entry);
        }
        let (mut leaving, mut step) = (size, f64::INFINITY);
        for (row, (&d, &value)) in direction.iter().zip(&*values).enumerate() {
            if d > PIVOT_TOLERANCE && value < step * d {
                (leaving, step) = (row, value.max(0.0) / d);
            }
        }
        if leaving == size {
            return 0.0;
        }
        values.iter_mut().zip(&*direction).for_each(|(value, d)| *value -= step * d);
        values[leaving] = step;
        let scale = direction[leaving].recip();
        for (entries, weight) in inverse.chunks_exact_mut(size).zip(weights) {
            let factor = entries[leaving] * scale;
            if factor.abs() > 1e-12 {
                entries.iter_mut().zip(&*direction).for_each(|(entry, d)| *entry -= factor * d);
                *weight += factor * reduced_cost;
            }
            entries[leaving] = factor;
        }
        step
    }
}
