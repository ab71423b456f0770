//! The passes of a softmax regression over its rows.
//!
//! Rows lie cell by cell, and the discrete parents give one offset to a whole cell. So the work for a
//! row depends on the measured parents alone, and with none a cell is one row.

use super::lanes::Lanes;
use crate::run::vectorised;
use std::ops::Range;

/// Up to this, a logit's exponential needs no scaling.
const MODEST: f64 = 200.0;

/// Coefficients are laid out state by state, from the second, each with its terms and then its slopes.
pub struct Rows {
    pub states: usize,
    /// The intercepts and indicators.
    pub terms: usize,
    pub slopes: usize,
    pub cells: Vec<Cell>,
    /// Each cell's terms that are 1, in increasing order.
    pub active: Vec<u32>,
    /// By *bunch* of rows. A cell's last bunch is filled up with rows of weight 0.
    pub weights: Vec<Lanes>,
    /// Bunch by bunch, one for each slope.
    pub values: Vec<Lanes>,
}

pub struct Cell {
    pub bunches: Range<usize>,
    pub active: Range<usize>,
}

impl Rows {
    pub fn width(&self) -> usize {
        self.terms + self.slopes
    }

    #[inline(always)]
    fn offsets(&self, cell: &Cell, point: &[f64], offsets: &mut [f64]) {
        let (active, width) = (&self.active[cell.active.clone()], self.width());
        for (state, offset) in offsets.iter_mut().enumerate() {
            *offset = active.iter().map(|&term| point[state * width + term as usize]).sum();
        }
    }

    #[inline(always)]
    fn values(&self, bunch: usize) -> &[Lanes] {
        &self.values[bunch * self.slopes..][..self.slopes]
    }

    /// Of each state from the second.
    #[inline(always)]
    fn logits(&self, bunch: usize, point: &[f64], offsets: &[f64], logits: &mut [Lanes]) {
        let (values, width) = (self.values(bunch), self.width());
        for (state, (logit, &offset)) in logits.iter_mut().zip(offsets).enumerate() {
            let mut sum = Lanes::all(offset);
            for (&value, &slope) in values.iter().zip(&point[state * width + self.terms..]) {
                sum += value * slope;
            }
            *logit = sum;
        }
    }
}

vectorised! {
    /// Writes each bunch's probabilities of the states, takes the expected sum of each coefficient's
    /// column off `gradient`, and returns the sum of the logarithms of the normalisers.
    pub fn expect(rows: &Rows, point: &[f64], shares: &mut [Lanes], gradient: &mut [f64]) -> f64 {
        let (free, width, slopes) = (rows.states - 1, rows.width(), rows.slopes);
        let (mut offsets, mut sums) = (vec![0.0; free], vec![Lanes::ZERO; free * (slopes + 1)]);
        let ((by_cell, by_slope), mut total) = (sums.split_at_mut(free), Lanes::ZERO);
        for cell in &rows.cells {
            rows.offsets(cell, point, &mut offsets);
            for bunch in cell.bunches.clone() {
                let (first, others) = shares[bunch * rows.states..][..rows.states].split_at_mut(1);
                rows.logits(bunch, point, &offsets, others);
                let mut top = Lanes::ZERO;
                for &logit in &*others {
                    top = top.max(logit);
                }
                let mut unscaled = Lanes::all(1.0);
                match top.sum() < MODEST {
                    true => top = Lanes::ZERO,
                    false => unscaled = (Lanes::ZERO - top).exp(),
                }
                let mut normaliser = unscaled;
                for share in &mut *others {
                    *share = (*share - top).exp();
                    normaliser += *share;
                }
                let (weight, inverse) = (rows.weights[bunch], Lanes::all(1.0) / normaliser);
                total += weight * (top + normaliser.ln());
                first[0] = unscaled * inverse;
                for (state, (share, sum)) in others.iter_mut().zip(&mut *by_cell).enumerate() {
                    *share = *share * inverse;
                    let expected = *share * weight;
                    *sum += expected;
                    for (&value, sum) in rows.values(bunch).iter().zip(&mut by_slope[state * slopes..]) {
                        *sum += expected * value;
                    }
                }
            }
            for (state, sum) in by_cell.iter_mut().enumerate() {
                let sum = std::mem::take(sum).sum();
                for &term in &rows.active[cell.active.clone()] {
                    gradient[state * width + term as usize] -= sum;
                }
            }
        }
        for (at, sum) in by_slope.iter().enumerate() {
            gradient[at / slopes * width + rows.terms + at % slopes] -= sum.sum();
        }
        total.sum()
    }
}

/// The place of an unordered pair in a lower triangle.
#[inline(always)]
pub fn pair(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

vectorised! {
    /// The negated Hessian of the log-likelihood, Σ weight·p_s·(δ_st − p_t)·x_a·x_b, by the
    /// [pair] of columns a, b and then by the pair of states s, t.
    pub fn curvature(rows: &Rows, shares: &[Lanes]) -> Vec<f64> {
        let (free, slopes) = (rows.states - 1, rows.slopes);
        // The products of 1 and the values come first: they are summed for each cell.
        let (pairs, count) = (pair(free, 0), pair(slopes + 1, 0));
        let (mut products, mut sums) = (vec![Lanes::all(1.0); count], vec![Lanes::ZERO; pairs * count]);
        let (mut found, mut of_cell) = (vec![0.0; pair(rows.width(), 0) * pairs], vec![0.0; pairs]);
        for cell in &rows.cells {
            for bunch in cell.bunches.clone() {
                let (values, mut at) = (rows.values(bunch), slopes + 1);
                for (a, &value) in values.iter().enumerate() {
                    products[a + 1] = value;
                    for (product, &other) in products[at..].iter_mut().zip(&values[..=a]) {
                        *product = value * other;
                    }
                    at += a + 1;
                }
                let (shares, mut at) = (&shares[bunch * rows.states + 1..][..free], 0);
                for (s, &share) in shares.iter().enumerate() {
                    let expected = share * rows.weights[bunch];
                    for (t, &other) in shares[..=s].iter().enumerate() {
                        let factor = expected * (Lanes::all(f64::from(s == t)) - other);
                        for (sum, &product) in sums[at..at + count].iter_mut().zip(&products) {
                            *sum += factor * product;
                        }
                        at += count;
                    }
                }
            }
            let active = &rows.active[cell.active.clone()];
            for column in 0..=slopes {
                for (at, sum) in of_cell.iter_mut().enumerate() {
                    *sum = std::mem::take(&mut sums[at * count + column]).sum();
                }
                let mut add = |a: usize, b: u32| {
                    let entries = &mut found[(pair(a, 0) + b as usize) * pairs..][..pairs];
                    entries.iter_mut().zip(&of_cell).for_each(|(entry, sum)| *entry += sum);
                };
                for (at, &term) in active.iter().enumerate() {
                    match column {
                        0 => active[..=at].iter().for_each(|&other| add(term as usize, other)),
                        _ => add(rows.terms + column - 1, term),
                    }
                }
            }
        }
        for (a, b) in (0..slopes).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let entries = &mut found[pair(rows.terms + a, rows.terms + b) * pairs..][..pairs];
            for (at, entry) in entries.iter_mut().enumerate() {
                *entry = sums[at * count + slopes + 1 + pair(a, b)].sum();
            }
        }
        found
    }
}

vectorised! {
    /// To first order, `step` takes each probability p to p·(1 + u). Returns Σ weight·p·(|u|³/6 + u⁴/3)
    /// over the negative u, or `None` if a probability would be negative.
    pub fn overshoot(rows: &Rows, shares: &[Lanes], step: &[f64]) -> Option<f64> {
        let (mut offsets, mut changes) = (vec![0.0; rows.states - 1], vec![Lanes::ZERO; rows.states]);
        let (mut sum, mut beyond) = (Lanes::ZERO, Lanes::ZERO);
        for cell in &rows.cells {
            rows.offsets(cell, step, &mut offsets);
            for bunch in cell.bunches.clone() {
                let (shares, weight) = (&shares[bunch * rows.states..][..rows.states], rows.weights[bunch]);
                rows.logits(bunch, step, &offsets, &mut changes[1..]);
                let mut mean = Lanes::ZERO;
                for (&share, &change) in shares.iter().zip(&changes) {
                    mean += share * change;
                }
                for (&share, &change) in shares.iter().zip(&changes) {
                    let fall = (mean - change).max(Lanes::ZERO);
                    sum += weight * share * (fall * fall) * fall * (fall * (1.0 / 3.0) + 1.0 / 6.0);
                    beyond = beyond.max(weight * (fall - 1.0));
                }
            }
        }
        (beyond.sum() <= 0.0).then(|| sum.sum())
    }
}
