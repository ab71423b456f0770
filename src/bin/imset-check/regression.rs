//! Least squares on the rows themselves, by Gram and Schmidt, which squares no rounding error.

/// A column of numbers less its mean, times the roots of the weights, and over `exp(ln_scale)`.
#[derive(Clone)]
pub struct Centred {
    cells: Vec<f64>,
    /// The root of what a prior adds to its sum of squares, on the same scale.
    prior: f64,
    ln_scale: f64,
    /// The cells' sum of squares, before any cell's mean was taken out.
    squares: f64,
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
        let (prior, squares) = (ridge.sqrt() / 2.0 / scale, dot(&cells, &cells));
        Self { cells, prior, ln_scale: scale.ln() + 2f64.ln(), squares }
    }

    pub fn ln_squares(&self) -> f64 {
        self.squares.ln() + 2.0 * self.ln_scale
    }

    /// Less the mean of each row's group. The groups count from 0.
    pub fn within(&self, group_of: &[usize], weights: &[f64]) -> Self {
        let mut sums = vec![(0.0, 0.0); group_of.iter().max().map_or(0, |last| last + 1)];
        let rows = || self.cells.iter().zip(group_of).zip(weights);
        for ((cell, &group), weight) in rows() {
            sums[group] = (sums[group].0 + cell * weight.sqrt(), sums[group].1 + weight);
        }
        let cells =
            rows().map(|((cell, &group), w)| cell - w.sqrt() * sums[group].0 / sums[group].1);
        Self { cells: cells.collect(), ..*self }
    }

    /// The numbers, with a mean of 0 and a mean square of 1.
    pub fn standardized(&self, weights: &[f64]) -> impl Iterator<Item = f64> {
        let spread = (self.squares / sum(weights)).sqrt();
        self.cells.iter().zip(weights).map(move |(cell, weight)| cell / weight.sqrt() / spread)
    }
}

/// Takes out of `left` its part along each of some orthogonal columns, which come with their sums of
/// squares. Gives the slopes.
fn project(left: &mut [f64], found: &[(Vec<f64>, f64)]) -> Vec<f64> {
    let along = |(earlier, squares): &(Vec<f64>, f64)| {
        let slope = if *squares > 0.0 { dot(left, earlier) / squares } else { 0.0 };
        left.iter_mut().zip(earlier).for_each(|(cell, other)| *cell -= slope * other);
        slope
    };
    found.iter().map(along).collect()
}

/// Each column's coordinates along what those before it leave of each, and last along its own rest.
fn coordinates(columns: &[&Centred]) -> Vec<Vec<f64>> {
    let mut found = Vec::new();
    let place = |column: &&Centred| {
        let mut left = column.cells.clone();
        let slopes = project(&mut left, &found);
        let squares = dot(&left, &left);
        found.push((left, squares));
        let lengths = found.iter().map(|(_, squares)| squares.sqrt());
        slopes.into_iter().chain([1.0]).zip(lengths).map(|(slope, length)| slope * length).collect()
    };
    columns.iter().map(place).collect()
}

/// Turns the columns so that each has as many cells as there are columns. No regression changes.
pub fn shorten(columns: Vec<&mut Centred>) {
    let (all, count) =
        (coordinates(&Vec::from_iter(columns.iter().map(|own| &**own))), columns.len());
    for (column, mut cells) in columns.into_iter().zip(all) {
        cells.resize(count, 0.0);
        column.cells = cells;
    }
}

/// The columns' correlations and the inverse of those, each row by row. Where the columns are
/// dependent, the inverse is huge or NaN.
pub fn correlations(columns: &[&Centred]) -> [Vec<f64>; 2] {
    let (mut units, count) = (coordinates(columns), columns.len());
    for unit in &mut units {
        let length = dot(unit, unit).sqrt();
        unit.resize(count, 0.0);
        unit.iter_mut().for_each(|cell| *cell /= length);
    }
    // The coordinates are a triangle. Each dual has a product of 1 with its own unit, and 0 with the others.
    let dual = |own: usize| {
        let mut dual = vec![0.0; count];
        for (place, unit) in units.iter().enumerate().skip(own) {
            dual[place] = (f64::from(place == own) - dot(&dual, unit)) / unit[place];
        }
        dual
    };
    let duals = Vec::from_iter((0..count).map(dual));
    [units, duals].map(|all| all.iter().flat_map(|a| all.iter().map(|b| dot(a, b))).collect())
}

/// The slopes of the last column on the others, and ln of the sum of squares that they leave.
pub fn slopes(columns: &[&Centred]) -> (Vec<f64>, f64) {
    let (all, last) = (coordinates(columns), columns.len() - 1);
    let mut slopes = vec![0.0; last];
    for i in (0..last).rev().filter(|&i| all[i][i] > 0.0) {
        let later: f64 = (i + 1..last).map(|j| all[j][i] * slopes[j]).sum();
        slopes[i] = (all[last][i] - later) / all[i][i];
    }
    let unit = |i: usize| (columns[last].ln_scale - columns[i].ln_scale).exp();
    let ln_left = 2.0 * (all[last][last].ln() + columns[last].ln_scale);
    ((0..last).map(|i| slopes[i] * unit(i)).collect(), ln_left)
}

/// The number of columns of which those before leave more than this share, and ln of the sum of
/// squares that they leave of the child, if that is more too.
pub fn rank_and_residual(
    given: &[Centred],
    child: Option<&Centred>,
    share: f64,
) -> (usize, Option<f64>) {
    let rest = |column: &Centred, found: &[(Vec<f64>, f64)]| {
        let mut left = column.cells.clone();
        project(&mut left, found);
        let squares = dot(&left, &left);
        (squares > share * column.squares).then_some((left, squares))
    };
    let mut found = Vec::new();
    given.iter().for_each(|column| found.extend(rest(column, &found)));
    let ln_left = |child: &Centred| Some(rest(child, &found)?.1.ln() + 2.0 * child.ln_scale);
    (found.len(), child.and_then(ln_left))
}

/// What those before it leave of each column.
fn residuals(columns: &[&Centred]) -> Vec<Vec<f64>> {
    let mut found: Vec<(Vec<f64>, f64)> = Vec::new();
    for (place, column) in columns.iter().enumerate() {
        // A prior is one more row for each column.
        let prior = (0..columns.len()).map(|row| if row == place { column.prior } else { 0.0 });
        let mut left = Vec::from_iter(column.cells.iter().copied().chain(prior));
        project(&mut left, &found);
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
