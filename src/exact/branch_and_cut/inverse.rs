//! The inverse of a basis, as a product of three parts.
//!
//! 1. The sparse factors of B₀: the basis with a unit row in place of each dense one.
//! 2. The dense rows A, which would fill those factors. With W = A·B₀⁻¹, a right side b first has its
//!    entries in those rows changed so that W·b is what they were.
//! 3. A column for each pivot since. These are dense, and so run on vector instructions.

use super::elimination::{Elimination, Role, Triangles};
use super::matrix::{Entry, Line, Matrix, dot, subtract};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

/// Rounding builds up with each update.
pub const MOST_UPDATES: usize = 150;
/// Smaller multiples are rounding.
const NOISE: f64 = 1e-14;
/// Dense rows whose inverse has a larger entry depend on each other.
const SINGULAR: f64 = 1e12;

#[derive(Default)]
pub struct Inverse {
    size: usize,
    elimination: Elimination,
    triangles: Triangles,
    dense_rows: Vec<usize>,
    /// W by row, but for its entries in the dense rows' places…
    border: Vec<f64>,
    /// …which make a square, of which this is the inverse.
    corner: DMatrix<f64>,
    /// Each update's place, and its column.
    places: Vec<usize>,
    updates: Vec<f64>,
    pairs: Vec<[f64; 2]>,
    /// The work of factorising, less what the updates have cost since.
    credit: i64,
    pub work: u64,
}

crate::run::vectorised! {
    fn solve_four_transposed(triangles: &Triangles, x: &mut [[f64; 4]]) {
        triangles.solve(true, x);
    }
}

impl Inverse {
    /// Returns the basis in the order of its places, with slacks for any dependent columns.
    pub fn factorise(&mut self, matrix: &Matrix, basis: &[usize]) -> Vec<usize> {
        let (before, first_slack) = (self.work, matrix.columns.len());
        self.size = matrix.rows.len();
        self.take_back(0);
        let role = |line: &Line| if let Line::Dense(_) = line { Role::Spare } else { Role::Tight };
        let mut roles = matrix.rows.iter().map(role).collect_vec();
        let (own, slacks): (Vec<usize>, Vec<usize>) = basis.iter().partition(|&&v| v < first_slack);
        slacks.iter().for_each(|slack| roles[slack - first_slack] = Role::Slack);
        let columns: Vec<&[Entry]> = own.iter().map(|&j| &matrix.columns[j][..]).collect();
        loop {
            let rows = self.elimination.factorise(&columns, &roles, &mut self.triangles);
            self.work += std::mem::take(&mut self.elimination.work);
            let mut placed = (first_slack..first_slack + self.size).collect_vec();
            for (&column, row) in own.iter().zip(rows) {
                row.into_iter().for_each(|row| placed[row] = column);
            }
            let has_slacks = matrix.dense.iter().all(|&row| roles[row] == Role::Slack);
            if self.add_dense_rows(matrix, &placed) || has_slacks {
                self.credit = (self.work - before) as i64;
                return placed;
            }
            matrix.dense.iter().for_each(|&row| roles[row] = Role::Slack);
        }
    }

    /// False if they make the basis singular.
    fn add_dense_rows(&mut self, matrix: &Matrix, basis: &[usize]) -> bool {
        let (size, count) = (self.size, matrix.dense.len());
        self.dense_rows.clone_from(&matrix.dense);
        self.border.clear();
        let mut lanes = Vec::new();
        for four in matrix.dense_rows().collect_vec().chunks(4) {
            lanes.clear();
            lanes.resize(size, [0.0; 4]);
            for (lane, &(row, cells)) in four.iter().enumerate() {
                let of_slack = |column: usize| f64::from(column == cells.len() + row);
                for (own, &column) in lanes.iter_mut().zip(basis) {
                    own[lane] = cells.get(column).map_or_else(|| of_slack(column), |&c| c.into());
                }
            }
            solve_four_transposed(&self.triangles, &mut lanes);
            (0..four.len()).for_each(|lane| self.border.extend(lanes.iter().map(|own| own[lane])));
            self.work += 2 * self.triangles.work() + 12 * size as u64;
        }
        let taken =
            |i: usize, j: usize| std::mem::take(&mut self.border[i * size + matrix.dense[j]]);
        self.corner = DMatrix::from_fn(count, count, taken);
        self.work += count.pow(3) as u64;
        self.corner.try_inverse_mut() && self.corner.iter().all(|cell| cell.abs() < SINGULAR)
    }

    /// Whether factorising again is cheaper than going on.
    pub fn is_worn(&self) -> bool {
        self.credit < 0 || self.places.len() >= MOST_UPDATES
    }

    pub fn updates(&self) -> usize {
        self.places.len()
    }

    /// A column enters the basis at `place`. `solved` is the inverse times that column.
    pub fn update(&mut self, place: usize, solved: &[f64]) {
        let (start, scale) = (self.updates.len(), solved[place].recip());
        self.updates.extend(solved.iter().map(|cell| cell * scale));
        self.updates[start + place] = -scale;
        self.places.push(place);
    }

    /// Keeps only the first updates.
    pub fn take_back(&mut self, kept: usize) {
        self.places.truncate(kept);
        self.updates.truncate(kept * self.size);
    }

    pub fn bytes(&self) -> usize {
        let cells = MOST_UPDATES * self.size + self.border.len();
        size_of::<f64>() * cells + 100 * self.triangles.work() as usize
    }

    /// x becomes B⁻¹·x.
    pub fn solve(&mut self, x: &mut [f64]) {
        self.enter_border(x);
        self.triangles.solve(false, x.as_chunks_mut::<1>().0);
        self.work += self.triangles.work();
        self.apply_updates(&mut [x]);
    }

    /// Two for little more than the work of one.
    pub fn solve_both(&mut self, x: &mut [f64], y: &mut [f64]) {
        self.enter_border(x);
        self.enter_border(y);
        self.pairs.clear();
        self.pairs.extend(x.iter().zip(&*y).map(|(&a, &b)| [a, b]));
        self.triangles.solve(false, &mut self.pairs);
        x.iter_mut().zip(&mut *y).zip(&self.pairs).for_each(|((a, b), pair)| [*a, *b] = *pair);
        self.work += self.triangles.work() + self.size as u64;
        self.apply_updates(&mut [x, y]);
    }

    fn enter_border(&mut self, x: &mut [f64]) {
        let rows = self.dense_rows.iter().zip(self.border.chunks_exact(self.size));
        let rest = DVector::from_vec(rows.map(|(&row, cells)| x[row] - dot(cells, x)).collect());
        self.dense_rows.iter().zip(&(&self.corner * rest)).for_each(|(&row, &cell)| x[row] = cell);
        self.work += (self.border.len() / 6 + self.corner.len() / 2) as u64;
    }

    fn apply_updates(&mut self, vectors: &mut [&mut [f64]]) {
        let mut work = 0;
        for (&place, update) in self.places.iter().zip(self.updates.chunks_exact(self.size)) {
            for x in &mut *vectors {
                let multiple = std::mem::take(&mut x[place]);
                if multiple.abs() > NOISE {
                    subtract(x, multiple, update);
                    work += 10 + self.size / 7;
                }
            }
        }
        self.charge_updates(work);
    }

    fn charge_updates(&mut self, work: usize) {
        self.work += work as u64;
        self.credit -= work as i64;
    }

    /// y becomes B⁻ᵀ·y.
    pub fn solve_transposed(&mut self, y: &mut [f64]) {
        for (&place, update) in self.places.iter().zip(self.updates.chunks_exact(self.size)).rev() {
            y[place] = -dot(update, y);
        }
        self.charge_updates(self.updates.len() / 6);
        self.finish_transposed(y);
    }

    /// Writes out a row of B⁻¹.
    pub fn row(&mut self, row: usize, y: &mut Vec<f64>) {
        y.clear();
        y.resize(self.size, 0.0);
        y[row] = 1.0;
        // Each update changes one entry, so few are filled until the last.
        let mut filled = vec![row];
        for (&place, update) in self.places.iter().zip(self.updates.chunks_exact(self.size)).rev() {
            let sum: f64 = filled.iter().map(|&at| update[at] * y[at]).sum();
            if sum.abs() > NOISE && !filled.contains(&place) {
                filled.push(place);
            }
            y[place] = if sum.abs() > NOISE { -sum } else { 0.0 };
        }
        self.charge_updates(self.places.len() * (10 + filled.len()));
        self.finish_transposed(y);
    }

    fn finish_transposed(&mut self, y: &mut [f64]) {
        self.triangles.solve(true, y.as_chunks_mut::<1>().0);
        let own = DVector::from_vec(self.dense_rows.iter().map(|&row| y[row]).collect());
        let rows = self.dense_rows.iter().zip(self.border.chunks_exact(self.size));
        for ((&row, cells), &multiple) in rows.zip(&self.corner.tr_mul(&own)) {
            if multiple.abs() > NOISE {
                subtract(y, multiple, cells);
            }
            y[row] = multiple;
        }
        self.work += self.triangles.work() + (self.border.len() / 8 + self.corner.len() / 2) as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Random, seeded};
    use rand::prelude::*;

    const ROWS: usize = 30;
    const COLUMNS: usize = 40;

    /// With copies among its rows and columns, so that many bases are singular.
    fn random_matrix(random: &mut Random) -> Matrix {
        let mut matrix = Matrix { columns: vec![Vec::new(); COLUMNS], ..Matrix::default() };
        let (mut cells, mut is_dense) = (vec![0.0; COLUMNS], false);
        for _ in 0..ROWS {
            if random.random_bool(0.97) {
                is_dense = random.random_bool(0.2);
                let density = if is_dense { 1.0 } else { 0.15 };
                cells.fill_with(|| {
                    f32::from(random.random_bool(density)) * random.random_range(-4..=4) as f32
                        / 4.0
                });
                cells[1] = cells[0];
            }
            let entries = (0..).zip(cells.clone()).filter(|entry| entry.1 != 0.0).collect();
            matrix.add_row(if is_dense {
                Line::Dense(cells.clone())
            } else {
                Line::Sparse(entries)
            });
        }
        matrix
    }

    fn assert_inverts(inverse: &mut Inverse, matrix: &Matrix, basis: &[usize], seed: u64) {
        let column = |variable: usize| {
            let mut cells = Vec::new();
            matrix.column(variable, &mut cells);
            cells
        };
        let plain = DMatrix::from_vec(ROWS, ROWS, basis.iter().flat_map(|&v| column(v)).collect());
        let is_near = |a: DVector<f64>, b: &[f64]| (a - DVector::from_row_slice(b)).amax() < 1e-7;
        for place in 0..ROWS {
            let (given, unit) = (column(place), column(COLUMNS + place));
            let [mut alone, mut first, mut second, mut turned, mut row] =
                [&given, &given, &unit, &given, &unit].map(Vec::clone);
            inverse.solve(&mut alone);
            inverse.solve_both(&mut first, &mut second);
            inverse.solve_transposed(&mut turned);
            inverse.row(place, &mut row);
            assert_eq!(alone, first);
            assert!(is_near(&plain * DVector::from_vec(first), &given), "seed {seed}");
            assert!(is_near(&plain * DVector::from_vec(second), &unit), "seed {seed}");
            assert!(is_near(plain.tr_mul(&DVector::from_vec(turned)), &given), "seed {seed}");
            assert!(is_near(plain.tr_mul(&DVector::from_vec(row)), &unit), "seed {seed}");
        }
    }

    #[test]
    fn it_inverts_a_mended_basis_through_updates_and_back() {
        let mut mended = 0;
        for seed in 0..30 {
            let random = &mut seeded(seed, 0);
            let (matrix, inverse) = (&random_matrix(random), &mut Inverse::default());
            let asked = (0..ROWS + COLUMNS).choose_multiple(random, ROWS);
            let first = inverse.factorise(matrix, &asked);
            mended += usize::from(first.iter().any(|variable| !asked.contains(variable)));
            let (mut basis, mut cells) = (first.clone(), Vec::new());
            for _ in 0..25 {
                let entering = random.random_range(0..ROWS + COLUMNS);
                matrix.column(entering, &mut cells);
                inverse.solve(&mut cells);
                let place =
                    cells.iter().position_max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap();
                if cells[place].abs() > 0.1 {
                    inverse.update(place, &cells);
                    basis[place] = entering;
                }
            }
            assert_inverts(inverse, matrix, &basis, seed);
            inverse.take_back(0);
            assert_inverts(inverse, matrix, &first, seed);
            let again = inverse.factorise(matrix, &basis);
            assert!(again.iter().sorted().eq(basis.iter().sorted()), "seed {seed}");
            assert_inverts(inverse, matrix, &again, seed);
        }
        assert!(mended > 5, "{mended}");
    }
}
