//! Weighted least squares on terms that are computed from the rows, a block at a time.
//!
//! The scores' regressions read a table's own columns and need only the likelihood. Robust errors
//! need each row's leverage and influence, for terms that no table holds.

use super::frame::Frame;
use super::terms::Term;
use nalgebra::DMatrix;
use rayon::prelude::*;
use std::ops::Range;

/// Rows multiplied at a time.
const BLOCK: usize = 512;
/// Blocks that one thread sums in turn. It is fixed, so the threads change no digit.
const BLOCKS_IN_PART: usize = 16;
/// A term of which the earlier ones leave less than this share is taken for a function of them.
const COLLINEAR: f64 = 1e-8;

fn blocks(frame: &Frame) -> Vec<Range<usize>> {
    (0..frame.rows()).step_by(BLOCK).map(|start| start..frame.rows().min(start + BLOCK)).collect()
}

/// A column for each term, with each row times its entry of `factors`.
fn block(frame: &Frame, terms: &[Term], rows: Range<usize>, factors: &[f64]) -> DMatrix<f64> {
    let mut values = factors[..rows.len()].repeat(terms.len());
    for (term, column) in terms.iter().zip(values.chunks_mut(rows.len())) {
        term.multiply(frame, rows.clone(), column);
    }
    DMatrix::from_vec(rows.len(), terms.len(), values)
}

/// What `each` makes of the terms' values, row by row. It gives a row for each of a block's.
pub fn map_rows(
    frame: &Frame,
    terms: &[Term],
    each: impl Fn(DMatrix<f64>) -> DMatrix<f64> + Sync,
) -> Vec<Vec<f64>> {
    let mapped = |rows| each(block(frame, terms, rows, &[1.0; BLOCK]));
    let parts: Vec<_> = blocks(frame).into_par_iter().map(mapped).collect();
    let column = |column: usize| {
        let mut values = Vec::with_capacity(frame.rows());
        parts.iter().for_each(|part| values.extend_from_slice(part.column(column).as_slice()));
        values
    };
    (0..parts.first().map_or(0, DMatrix::ncols)).map(column).collect()
}

/// The weighted sums of the terms' products. A row of weight 0 may have gaps.
pub fn products(frame: &Frame, terms: &[Term], weights: &[f64]) -> DMatrix<f64> {
    let zeros = || DMatrix::zeros(terms.len(), terms.len());
    let part = |blocks: &[Range<usize>]| {
        let mut sums = zeros();
        for rows in blocks {
            let roots: Vec<f64> = weights[rows.clone()].iter().map(|w| w.sqrt()).collect();
            let mut values = block(frame, terms, rows.clone(), &roots);
            for row in (0..roots.len()).filter(|&row| roots[row] == 0.0) {
                values.fill_row(row, 0.0);
            }
            sums.gemm(1.0, &values.transpose(), &values, 1.0);
        }
        sums
    };
    let parts: Vec<_> = blocks(frame).par_chunks(BLOCKS_IN_PART).map(part).collect();
    parts.into_iter().fold(zeros(), |total, part| total + part)
}

/// The Cholesky factor L of the products of those terms that the earlier ones do not determine.
pub struct Factor {
    pub products: DMatrix<f64>,
    /// Places in `products`.
    pub members: Vec<usize>,
    lower: Vec<Vec<f64>>,
}

impl Factor {
    pub fn new(products: DMatrix<f64>) -> Self {
        Self { products, members: Vec::new(), lower: Vec::new() }
    }

    /// Adds those of the terms that tell something new.
    pub fn extend(&mut self, terms: impl IntoIterator<Item = usize>) {
        for term in terms {
            let mut row = self.projection(term);
            let (whole, explained) = (self.products[(term, term)], dot(&row, &row));
            if whole - explained > COLLINEAR * whole {
                row.push((whole - explained).sqrt());
                self.members.push(term);
                self.lower.push(row);
            }
        }
    }

    pub fn truncate(&mut self, length: usize) {
        self.members.truncate(length);
        self.lower.truncate(length);
    }

    /// L⁻¹ times a vector, which is given by the members' places.
    pub fn whitened(&self, entry: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.members.len() + 1);
        for (&member, row) in self.members.iter().zip(&self.lower) {
            solved.push((entry(member) - dot(row, &solved)) / row[solved.len()]);
        }
        solved
    }

    /// A term's coordinates in the orthonormal basis of the members.
    pub fn projection(&self, term: usize) -> Vec<f64> {
        self.whitened(|member| self.products[(member, term)])
    }

    /// The sum of squares that the members leave of a term, or the least that can be told from 0.
    pub fn residual(&self, term: usize) -> f64 {
        let (whole, projection) = (self.products[(term, term)], self.projection(term));
        (whole - dot(&projection, &projection)).max(COLLINEAR * whole).max(f64::MIN_POSITIVE)
    }

    /// The members' coefficients, for such coordinates.
    pub fn coefficients(&self, mut coordinates: Vec<f64>) -> Vec<f64> {
        for (last, row) in self.lower.iter().enumerate().rev() {
            let own = coordinates[last] / row[last];
            coordinates[last] = own;
            coordinates[..last].iter_mut().zip(row).for_each(|(rest, entry)| *rest -= own * entry);
        }
        coordinates
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
