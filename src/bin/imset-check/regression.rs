//! Least squares on the rows themselves, by Gram and Schmidt, which squares no rounding error.

/// A column of numbers less its mean, times the roots of the weights, and over `exp(ln_scale)`.
pub struct Centred {
    cells: Vec<f64>,
    /// The root of what a prior adds to its sum of squares, on the same scale.
    prior: f64,
    ln_scale: f64,
}

impl Centred {
    /// Differences from the first value are exact where an offset is large, as a mean is not.
    /// Halving keeps them finite, and scaling their squares.
    pub fn new(values: &[f64], weights: &[f64], ridge: f64) -> Self {
        let mut cells = Vec::from_iter(values.iter().map(|value| value / 2.0 - values[0] / 2.0));
        let least = (ridge.sqrt() / 2.0).max(f64::MIN_POSITIVE);
        let scale = cells.iter().fold(least, |most, cell| most.max(cell.abs()));
        cells.iter_mut().for_each(|cell| *cell /= scale);
        let mean = dot(&cells, weights) / sum(weights);
        cells.iter_mut().zip(weights).for_each(|(cell, w)| *cell = (*cell - mean) * w.sqrt());
        Self { cells, prior: ridge.sqrt() / 2.0 / scale, ln_scale: scale.ln() + 2f64.ln() }
    }
}

/// What those before it leave of each column.
fn residuals(columns: &[&Centred]) -> Vec<Vec<f64>> {
    let mut found: Vec<(Vec<f64>, f64)> = Vec::new();
    for (place, column) in columns.iter().enumerate() {
        // A prior is one more row for each column.
        let prior = (0..columns.len()).map(|row| if row == place { column.prior } else { 0.0 });
        let mut left = Vec::from_iter(column.cells.iter().copied().chain(prior));
        for (earlier, squares) in found.iter().filter(|(_, squares)| *squares > 0.0) {
            let slope = dot(&left, earlier) / squares;
            left.iter_mut().zip(earlier).for_each(|(cell, other)| *cell -= slope * other);
        }
        let squares = dot(&left, &left);
        found.push((left, squares));
    }
    found.into_iter().map(|(left, _)| left).collect()
}

/// For each column, ln of the sum of squares that those before it leave.
pub fn ln_residuals(columns: &[&Centred]) -> Vec<f64> {
    let ln_squares =
        |(left, column): (Vec<f64>, &&Centred)| dot(&left, &left).ln() + 2.0 * column.ln_scale;
    residuals(columns).into_iter().zip(columns).map(ln_squares).collect()
}

/// The share of the last column's residual sum of squares that lies in these rows.
pub fn share_in(columns: &[&Centred], rows: &[usize]) -> f64 {
    let left = residuals(columns).pop().unwrap_or_default();
    sum(&Vec::from_iter(rows.iter().map(|&row| left[row] * left[row]))) / dot(&left, &left)
}

/// Whether the others leave each column more than this share of its sum of squares.
pub fn are_independent(columns: &[&Centred], share: f64) -> bool {
    (0..columns.len()).all(|place| {
        let mut columns = columns.to_vec();
        columns.rotate_left(place + 1);
        let last = columns.len() - 1;
        ln_residuals(&columns)[last] - ln_residuals(&columns[last..])[0] > share.ln()
    })
}

/// Longer sums go by halves, so that their error hardly grows with the rows.
const SUMMED_IN_TURN: usize = 128;

pub fn sum(terms: &[f64]) -> f64 {
    match terms.len() {
        ..=SUMMED_IN_TURN => terms.iter().sum(),
        count => sum(&terms[..count / 2]) + sum(&terms[count / 2..]),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let half = a.len() / 2;
    match a.len() {
        ..=SUMMED_IN_TURN => a.iter().zip(b).map(|(a, b)| a * b).sum(),
        _ => dot(&a[..half], &b[..half]) + dot(&a[half..], &b[half..]),
    }
}
