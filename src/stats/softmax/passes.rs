//! The passes of a softmax regression over its rows.
//!
//! Rows lie cell by cell, and the discrete parents give one offset to a whole cell. So the work for a
//! row depends on the measured parents alone, and with none a cell is one row.

use super::lanes::Lanes;
use crate::run::vectorised;
use std::ops::{Add, Range};

/// Up to this, a logit's exponential needs no scaling.
const MODEST: f64 = 200.0;
/// The bunches that go through each stage of a pass together, in the nearest cache. Within a stage
/// none waits on another.
const BLOCK: usize = 64;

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
    /// Slope by slope, one for each bunch.
    pub values: Vec<Lanes>,
}

pub struct Cell {
    pub bunches: Range<usize>,
    pub active: Range<usize>,
}

/// Some consecutive bunches.
struct Block<'a> {
    rows: &'a Rows,
    bunches: Range<usize>,
    /// Those that have any of them.
    cells: Range<usize>,
}

impl Rows {
    pub fn width(&self) -> usize {
        self.terms + self.slopes
    }

    #[inline(always)]
    fn active(&self, cell: usize) -> &[u32] {
        &self.active[self.cells[cell].active.clone()]
    }

    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        (0..self.weights.len()).step_by(BLOCK).map(|start| {
            let end = self.weights.len().min(start + BLOCK);
            let cells = self.cells.partition_point(|cell| cell.bunches.end <= start)
                ..self.cells.partition_point(|cell| cell.bunches.start < end);
            Block { rows: self, bunches: start..end, cells }
        })
    }
}

impl Block<'_> {
    #[inline(always)]
    fn weights(&self) -> &[Lanes] {
        &self.rows.weights[self.bunches.clone()]
    }

    #[inline(always)]
    fn values(&self, slope: usize) -> &[Lanes] {
        &self.rows.values[slope * self.rows.weights.len()..][self.bunches.clone()]
    }

    /// Where its probabilities lie, state by state.
    #[inline(always)]
    fn shares(&self) -> Range<usize> {
        self.bunches.start * self.rows.states..self.bunches.end * self.rows.states
    }

    /// Where a cell lies within it.
    #[inline(always)]
    fn part(&self, cell: usize) -> Range<usize> {
        let (own, Range { start, end }) = (&self.rows.cells[cell].bunches, self.bunches.clone());
        own.start.max(start) - start..own.end.min(end) - start
    }

    /// Of one state, from its coefficients.
    #[inline(always)]
    fn logits(&self, own: &[f64], logits: &mut [Lanes]) {
        for cell in self.cells.clone() {
            let offset = self.rows.active(cell).iter().map(|&term| own[term as usize]).sum();
            logits[self.part(cell)].fill(Lanes::all(offset));
        }
        for (at, &slope) in own[self.rows.terms..].iter().enumerate() {
            for (logit, &value) in logits.iter_mut().zip(self.values(at)) {
                *logit += value * slope;
            }
        }
    }
}

/// Of 0 and the terms, in two chains that do not wait on each other.
#[inline(always)]
fn combined(terms: &[Lanes], combine: impl Fn(Lanes, Lanes) -> Lanes) -> Lanes {
    let (pairs, rest) = terms.as_chunks::<2>();
    let (mut even, mut odd) = (Lanes::ZERO, Lanes::ZERO);
    for &[a, b] in pairs {
        (even, odd) = (combine(even, a), combine(odd, b));
    }
    for &last in rest {
        even = combine(even, last);
    }
    combine(even, odd)
}

#[inline(always)]
fn total(terms: &[Lanes]) -> Lanes {
    combined(terms, Lanes::add)
}

#[inline(always)]
fn dot(left: &[Lanes], right: &[Lanes]) -> Lanes {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [Lanes::ZERO; 4];
    for (a, b) in left.iter().zip(right) {
        sums = [
            sums[0] + a[0] * b[0],
            sums[1] + a[1] * b[1],
            sums[2] + a[2] * b[2],
            sums[3] + a[3] * b[3],
        ];
    }
    for (&a, &b) in left_rest.iter().zip(right_rest) {
        sums[0] += a * b;
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

#[inline(always)]
fn multiply(left: &[Lanes], right: &[Lanes], products: &mut [Lanes]) {
    for ((product, &a), &b) in products.iter_mut().zip(left).zip(right) {
        *product = a * b;
    }
}

vectorised! {
    /// Writes each row's probabilities of the states, takes the expected sum of each coefficient's
    /// column off `gradient`, and returns the sum of the logarithms of the normalisers.
    pub fn expect(rows: &Rows, point: &[f64], shares: &mut [Lanes], gradient: &mut [f64]) -> f64 {
        let (width, mut sum) = (rows.width(), Lanes::ZERO);
        let mut by_slope = vec![Lanes::ZERO; (rows.states - 1) * rows.slopes];
        let (mut inverses, mut expected) = ([Lanes::ZERO; BLOCK], [Lanes::ZERO; BLOCK]);
        for block in rows.blocks() {
            let (length, weights) = (block.bunches.len(), block.weights());
            let (inverses, expected) = (&mut inverses[..length], &mut expected[..length]);
            let (first, others) = shares[block.shares()].split_at_mut(length);
            for (logits, own) in others.chunks_exact_mut(length).zip(point.chunks_exact(width)) {
                block.logits(own, logits);
            }
            if combined(others, Lanes::max).sum() < MODEST {
                first.fill(Lanes::all(1.0));
            } else {
                first.fill(Lanes::ZERO);
                for logits in others.chunks_exact(length) {
                    for (top, &logit) in first.iter_mut().zip(logits) {
                        *top = top.max(logit);
                    }
                }
                sum += dot(first, weights);
                for logits in others.chunks_exact_mut(length) {
                    for (logit, &top) in logits.iter_mut().zip(&*first) {
                        *logit = *logit - top;
                    }
                }
                for top in &mut *first {
                    *top = (Lanes::ZERO - *top).exp();
                }
            }
            inverses.copy_from_slice(first);
            for own in others.chunks_exact_mut(length) {
                for (share, normaliser) in own.iter_mut().zip(&mut *inverses) {
                    *share = share.exp();
                    *normaliser += *share;
                }
            }
            // The logarithms go through memory, or the compiler narrows them to suit their sum.
            for ((normaliser, share), logarithm) in inverses.iter_mut().zip(first).zip(&mut *expected) {
                *logarithm = normaliser.ln();
                *normaliser = Lanes::all(1.0) / *normaliser;
                *share = *share * *normaliser;
            }
            sum += dot(expected, weights);
            for (state, own) in others.chunks_exact_mut(length).enumerate() {
                let rest = inverses.iter().zip(weights);
                for ((share, expected), (&inverse, &weight)) in own.iter_mut().zip(&mut *expected).zip(rest) {
                    *share = *share * inverse;
                    *expected = *share * weight;
                }
                for cell in block.cells.clone() {
                    let sum = total(&expected[block.part(cell)]).sum();
                    for &term in rows.active(cell) {
                        gradient[state * width + term as usize] -= sum;
                    }
                }
                for slope in 0..rows.slopes {
                    by_slope[state * rows.slopes + slope] += dot(expected, block.values(slope));
                }
            }
        }
        for (at, sum) in by_slope.iter().enumerate() {
            gradient[at / rows.slopes * width + rows.terms + at % rows.slopes] -= sum.sum();
        }
        sum.sum()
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
        let (slopes, pairs) = (rows.slopes, pair(rows.states - 1, 0));
        let mut found = vec![0.0; pair(rows.width(), 0) * pairs];
        let mut by_slopes = vec![Lanes::ZERO; pair(slopes, 0) * pairs];
        // For each cell of a block, its sums with 1 and then with each value.
        let mut by_cell = vec![0.0; BLOCK.min(rows.cells.len()) * (slopes + 1) * pairs];
        let (mut factors, mut products) = ([Lanes::ZERO; BLOCK], [Lanes::ZERO; BLOCK]);
        for block in rows.blocks() {
            let (length, shares) = (block.bunches.len(), &shares[block.shares()]);
            let (factors, products) = (&mut factors[..length], &mut products[..length]);
            let of = |state: usize| &shares[(state + 1) * length..][..length];
            for (s, t) in (0..rows.states - 1).flat_map(|s| (0..=s).map(move |t| (s, t))) {
                let (states, same) = (pair(s, t), Lanes::all(f64::from(s == t)));
                multiply(of(s), block.weights(), factors);
                for (factor, &other) in factors.iter_mut().zip(of(t)) {
                    *factor = *factor * (same - other);
                }
                for (at, cell) in block.cells.clone().enumerate() {
                    by_cell[at * (slopes + 1) * pairs + states] = total(&factors[block.part(cell)]).sum();
                }
                for a in 0..slopes {
                    multiply(factors, block.values(a), products);
                    for (at, cell) in block.cells.clone().enumerate() {
                        let sum = total(&products[block.part(cell)]).sum();
                        by_cell[(at * (slopes + 1) + a + 1) * pairs + states] = sum;
                    }
                    for b in 0..=a {
                        by_slopes[pair(a, b) * pairs + states] += dot(products, block.values(b));
                    }
                }
            }
            for (cell, sums) in block.cells.clone().zip(by_cell.chunks_exact((slopes + 1) * pairs)) {
                let active = rows.active(cell);
                for (column, sums) in sums.chunks_exact(pairs).enumerate() {
                    let mut add = |a: usize, b: u32| {
                        let entries = &mut found[(pair(a, 0) + b as usize) * pairs..][..pairs];
                        entries.iter_mut().zip(sums).for_each(|(entry, sum)| *entry += sum);
                    };
                    for (at, &term) in active.iter().enumerate() {
                        match column {
                            0 => active[..=at].iter().for_each(|&other| add(term as usize, other)),
                            _ => add(rows.terms + column - 1, term),
                        }
                    }
                }
            }
        }
        for (a, b) in (0..slopes).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let entries = &mut found[pair(rows.terms + a, rows.terms + b) * pairs..][..pairs];
            for (entry, sum) in entries.iter_mut().zip(&by_slopes[pair(a, b) * pairs..]) {
                *entry = sum.sum();
            }
        }
        found
    }
}

vectorised! {
    /// To first order, `step` takes each probability p to p·(1 + u). Returns Σ weight·p·(|u|³/6 + u⁴/3)
    /// over the negative u, or `None` if a probability would be negative.
    pub fn overshoot(rows: &Rows, shares: &[Lanes], step: &[f64]) -> Option<f64> {
        let mut changes = vec![Lanes::ZERO; BLOCK.min(rows.weights.len()) * rows.states];
        let (mut sum, mut beyond) = (Lanes::ZERO, Lanes::ZERO);
        for block in rows.blocks() {
            let (length, shares) = (block.bunches.len(), &shares[block.shares()]);
            let mut means = [Lanes::ZERO; BLOCK];
            let others = changes.chunks_exact_mut(length).zip(shares.chunks_exact(length)).skip(1);
            for ((changes, shares), own) in others.zip(step.chunks_exact(rows.width())) {
                block.logits(own, changes);
                for ((mean, &share), &change) in means.iter_mut().zip(shares).zip(&*changes) {
                    *mean += share * change;
                }
            }
            for (changes, shares) in changes.chunks_exact(length).zip(shares.chunks_exact(length)) {
                let rest = means.iter().zip(block.weights());
                for ((&share, &change), (&mean, &weight)) in shares.iter().zip(changes).zip(rest) {
                    let fall = (mean - change).max(Lanes::ZERO);
                    sum += weight * share * (fall * fall) * fall * (fall * (1.0 / 3.0) + 1.0 / 6.0);
                    beyond = beyond.max(weight * (fall - 1.0));
                }
            }
            if beyond.sum() > 0.0 {
                return None;
            }
        }
        Some(sum.sum())
    }
}
