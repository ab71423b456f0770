//! A Cholesky factor of some columns' correlations, which grows by one column in O(k²).
//!
//! It also keeps each member's *inflation*: its variance over what the other members leave of it.
//! The pivots alone would miss a total whose last part is small.

use super::scatter::Scatter;
use crate::graph::VarSet;

/// Past this inflation, a column is taken for a linear function of the others: what they leave of
/// it has about five digits.
const COLLINEAR: f64 = 1e10;
/// Beside the largest, a squared coefficient this small is no part of a linear relation.
const NEGLIGIBLE: f64 = 1e-9;

#[derive(Debug, Clone, Default)]
pub struct Factor {
    members: Vec<usize>,
    /// Row by row, with each diagonal entry inverted.
    lower: Vec<f64>,
    /// Row k holds the inflations among the first k + 1 members.
    inflations: Vec<f64>,
    /// ln det W of the first members, for each number of them from 1.
    ln_dets: Vec<f64>,
    /// Of the last column offered, on the members before it.
    coefficients: Vec<f64>,
}

fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Factor {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn ln_det(&self) -> f64 {
        self.ln_dets.last().copied().unwrap_or(0.0)
    }

    /// One for each member.
    pub fn inflations(&self) -> &[f64] {
        &self.inflations[self.inflations.len() - self.len()..]
    }

    pub fn truncate(&mut self, length: usize) {
        self.members.truncate(length);
        self.ln_dets.truncate(length);
        self.lower.truncate(row_start(length));
        self.inflations.truncate(row_start(length));
    }

    /// Adds a column, unless the members would then be collinear.
    #[must_use]
    pub fn push(&mut self, scatter: &Scatter, column: usize) -> bool {
        let (k, start) = (self.len(), self.lower.len());
        let mut pivot = 1.0;
        for (j, &member) in self.members.iter().enumerate() {
            let row = &self.lower[row_start(j)..row_start(j + 1)];
            let known: f64 = row.iter().zip(&self.lower[start..]).map(|(a, b)| a * b).sum();
            let entry = (scatter.correlation(member, column) - known) * row[j];
            pivot -= entry * entry;
            self.lower.push(entry);
        }
        self.coefficients.clear();
        self.coefficients.extend_from_slice(&self.lower[start..]);
        for j in (0..k).rev() {
            let row = &self.lower[row_start(j)..row_start(j + 1)];
            let own = self.coefficients[j] * row[j];
            self.coefficients[j] = own;
            self.coefficients[..j].iter_mut().zip(row).for_each(|(c, entry)| *c -= own * entry);
        }
        let inverse = pivot.recip();
        for (j, c) in self.coefficients.iter().enumerate() {
            self.inflations.push(self.inflations[start - k + j] + c * c * inverse);
        }
        self.inflations.push(inverse);
        let ln_det = self.ln_det() + scatter.ln_diagonal(column) + pivot.ln();
        if !(ln_det.is_finite() && self.inflations[start..].iter().all(|&i| i < COLLINEAR)) {
            self.truncate(k);
            return false;
        }
        self.lower.push(inverse.sqrt());
        self.members.push(column);
        self.ln_dets.push(ln_det);
        true
    }

    /// Each member with its coefficient in the regression of the last column offered.
    pub fn slopes(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.members.iter().copied().zip(self.coefficients.iter().copied())
    }

    /// The columns in the linear relation for which `column` was just refused.
    pub fn relation(&self, column: usize) -> VarSet {
        let largest = self.coefficients.iter().fold(1.0f64, |most, c| most.max(c * c));
        let matter = self.slopes().filter(|(_, c)| c.powi(2) > NEGLIGIBLE * largest);
        matter.map(|(member, _)| member).chain([column]).collect()
    }
}
