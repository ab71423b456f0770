//! The centred scatter matrix W of a sample, held as its diagonal and its correlations.
//!
//! Each column is centred and brought to unit range before anything is multiplied, so neither an
//! offset of 1e9 nor a unit of 1e-200 costs a digit. An entry has the same bits whether it comes
//! from the stored matrix or, when memory or time is short, from the rows.

use super::sample::Sample;
use crate::data::{State, Table};
use crate::run::Control;
use std::sync::OnceLock;

/// Rows multiplied at a time. Within a block the error is a few roundings, and blocks are added
/// with compensation.
const BLOCK: usize = 512;
/// Columns whose blocks stay in the nearest cache together.
const TILE: usize = 6;

/// A column of numbers: a measurement, or the indicator of one state of a discrete variable.
#[derive(Debug, Clone, Copy)]
pub struct Code {
    pub variable: usize,
    pub state: Option<State>,
}

/// What the scatter matrices of one score share.
pub struct Source<'a> {
    pub table: &'a Table,
    pub codes: Vec<Code>,
    /// Added to the diagonal.
    pub ridge: f64,
    pub control: Control,
}

/// What is known of one sample's columns.
pub struct Moments {
    pub sample: Sample,
    columns: Vec<Centring>,
    may_store: bool,
    matrix: OnceLock<Option<Vec<f64>>>,
}

#[derive(Clone, Copy)]
pub struct Scatter<'a> {
    source: &'a Source<'a>,
    pub sample: &'a Sample,
    columns: &'a [Centring],
    /// `None` if the matrix is not to be stored.
    matrix: Option<&'a OnceLock<Option<Vec<f64>>>>,
}

/// Takes x to ((x/2 − origin) − mean) · scale. Halving keeps differences finite.
#[derive(Clone, Copy, Default)]
struct Centring {
    origin: f64,
    mean: f64,
    scale: f64,
    /// One over the length of the column so scaled; 0 if it has none.
    normaliser: f64,
    ln_diagonal: f64,
}

/// Kahan's sum.
#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    excess: f64,
}

impl Sum {
    fn add(&mut self, term: f64) {
        let term = term - self.excess;
        let total = self.total + term;
        (self.total, self.excess) = (total, (total - self.total) - term);
    }
}

impl Moments {
    /// The matrix is stored, on its first use, if that takes no more than `bytes`.
    pub fn new(source: &Source, sample: Sample, bytes: usize) -> Self {
        let (width, block) = (source.codes.len(), BLOCK.min(sample.count));
        let bare = Scatter { source, sample: &sample, columns: &[], matrix: None };
        let mut buffer = vec![0.0; block];
        let columns = (0..width).map(|column| bare.centring(column, &mut buffer)).collect();
        let may_store = width * (2 * width + block) * size_of::<f64>() <= bytes;
        Self { sample, columns, may_store, matrix: OnceLock::new() }
    }

    /// What it holds, or will.
    pub fn bytes(&self) -> usize {
        let matrix = if self.may_store { self.columns.len().pow(2) * size_of::<f64>() } else { 0 };
        size_of::<Self>() + size_of_val(&self.columns[..]) + 12 * self.sample.count + matrix
    }

    /// `source` must be the one that these were made from.
    #[inline]
    pub fn scatter<'a>(&'a self, source: &'a Source) -> Scatter<'a> {
        let matrix = self.may_store.then_some(&self.matrix);
        Scatter { source, sample: &self.sample, columns: &self.columns, matrix }
    }
}

impl<'a> Scatter<'a> {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// ln W[column, column]: −∞ if the column is constant.
    #[inline]
    pub fn ln_diagonal(&self, column: usize) -> f64 {
        self.columns[column].ln_diagonal
    }

    /// Whether the sample can be fitted with `width` columns. A prior makes up for any lack of rows.
    #[inline]
    pub fn has_rows_for(&self, width: usize) -> bool {
        self.sample.has_rows_for(width) || self.source.ridge > 0.0
    }

    pub fn mean(&self, column: usize) -> f64 {
        2.0 * (self.columns[column].origin + self.columns[column].mean)
    }

    /// The root of W[column, column].
    pub fn length(&self, column: usize) -> f64 {
        let Centring { scale, normaliser, .. } = self.columns[column];
        if normaliser > 0.0 { 2.0 / normaliser / scale } else { 0.0 }
    }

    /// The value in any of the table's rows, less the mean and over the length. A constant is 0.
    #[inline]
    pub fn standard(&self, column: usize, row: usize) -> f64 {
        let (standard, Code { variable, state }) =
            (self.standardiser(column), self.source.codes[column]);
        let column = &self.source.table.columns[variable];
        let indicator = || f64::from(Some(column.cells[row]) == state);
        standard(column.values.as_ref().map_or_else(indicator, |values| values[row]))
    }

    /// Takes a measurement's values to their [standard](Self::standard) ones.
    #[inline]
    pub fn standardiser(&self, column: usize) -> impl Fn(f64) -> f64 + use<> {
        let Centring { origin, mean, scale, normaliser, .. } = self.columns[column];
        move |value| ((0.5 * value - origin) - mean) * scale * normaliser
    }

    /// Takes two of a column's values to the difference of their standard ones, with no digit lost.
    #[inline]
    pub fn differencer(&self, column: usize) -> impl Fn(f64, f64) -> f64 + use<> {
        let Centring { scale, normaliser, .. } = self.columns[column];
        move |value, other| (0.5 * value - 0.5 * other) * scale * normaliser
    }

    /// The sum of squares of a combination of standard columns.
    pub fn squares_of(&self, terms: impl Iterator<Item = (usize, f64)> + Clone) -> f64 {
        let squares = |(start, length): (usize, usize)| {
            let (mut sums, mut values) = ([0.0; BLOCK], [0.0; BLOCK]);
            for (column, factor) in terms.clone() {
                let (centring, values) = (&self.columns[column], &mut values[..length]);
                self.load(column, centring, start, values);
                let factor = factor * centring.normaliser;
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * *value);
            }
            dot(&sums[..length], &sums[..length])
        };
        self.blocks().map(squares).sum()
    }

    /// The correlations, row by row, unless they are not stored.
    #[inline]
    pub fn matrix(&self) -> Option<&'a [f64]> {
        self.matrix?.get_or_init(|| self.fill()).as_deref()
    }

    /// Of two different columns.
    #[inline]
    pub fn correlation(&self, a: usize, b: usize) -> f64 {
        match self.matrix() {
            Some(matrix) => matrix[a * self.width() + b],
            None => self.correlation_from_rows(a, b),
        }
    }

    fn correlation_from_rows(&self, a: usize, b: usize) -> f64 {
        let (mut left, mut right, mut sum) = ([0.0; BLOCK], [0.0; BLOCK], Sum::default());
        for (start, length) in self.blocks() {
            self.load(a, &self.columns[a], start, &mut left[..length]);
            self.load(b, &self.columns[b], start, &mut right[..length]);
            sum.add(dot(&left[..length], &right[..length]));
        }
        self.normalise(sum, a, b)
    }

    fn normalise(&self, sum: Sum, a: usize, b: usize) -> f64 {
        sum.total * (self.columns[a].normaliser * self.columns[b].normaliser)
    }

    /// Every correlation, from one pass over the rows; `None` if the run stops first.
    fn fill(&self) -> Option<Vec<f64>> {
        let width = self.width();
        let place = |a: usize, b: usize| a * a.saturating_sub(1) / 2 + b;
        let mut sums = vec![Sum::default(); place(width, 0)];
        let mut buffer = vec![0.0; width * BLOCK.min(self.sample.count)];
        for (start, length) in self.blocks() {
            for (column, out) in buffer.chunks_mut(length).take(width).enumerate() {
                self.load(column, &self.columns[column], start, out);
            }
            let block = |column: usize| &buffer[column * length..][..length];
            for first in (0..width).step_by(TILE) {
                if self.source.control.stopped().is_some() {
                    return None;
                }
                let end = width.min(first + TILE);
                for b in 0..end {
                    for a in first.max(b + 1)..end {
                        sums[place(a, b)].add(dot(block(a), block(b)));
                    }
                }
            }
        }
        let mut matrix = vec![1.0; width * width];
        for (a, b) in (0..width).flat_map(|a| (0..a).map(move |b| (a, b))) {
            matrix[a * width + b] = self.normalise(sums[place(a, b)], a, b);
            matrix[b * width + a] = matrix[a * width + b];
        }
        Some(matrix)
    }

    fn blocks(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.sample.count;
        (0..count).step_by(BLOCK).map(move |start| (start, BLOCK.min(count - start)))
    }

    fn centring(&self, column: usize, buffer: &mut [f64]) -> Centring {
        let (mut origin, mut spread, mut mean) = (None, 0.0f64, Sum::default());
        let share = self.sample.size.recip();
        for (start, length) in self.blocks() {
            let values = &mut buffer[..length];
            self.load_halves(column, start, values);
            let origin = *origin.get_or_insert(values[0]);
            values.iter_mut().for_each(|value| *value -= origin);
            spread = spread.max(largest(values));
            mean.add(match &self.sample.weights {
                None => dot(values, &[share; BLOCK][..length]),
                Some(weights) => {
                    values.iter().zip(&weights[start..]).map(|(x, w)| x * (w * share)).sum()
                }
            });
        }
        let ridge = self.source.ridge;
        let scale = spread.max(ridge.sqrt()).max(f64::MIN_POSITIVE).recip();
        let mut centring = Centring {
            origin: origin.unwrap_or(0.0),
            mean: mean.total,
            scale,
            ..Default::default()
        };
        let mut squares = Sum { total: ridge * scale * scale / 4.0, excess: 0.0 };
        for (start, length) in self.blocks() {
            let values = &mut buffer[..length];
            self.load(column, &centring, start, values);
            squares.add(dot(values, values));
        }
        centring.normaliser = if squares.total > 0.0 { squares.total.sqrt().recip() } else { 0.0 };
        centring.ln_diagonal = (4.0 * squares.total).ln() - 2.0 * scale.ln();
        centring
    }

    /// A column's centred values from the sample's row `start` on, times the root of their weights.
    fn load(&self, column: usize, centring: &Centring, start: usize, out: &mut [f64]) {
        let Centring { origin, mean, scale, .. } = *centring;
        self.load_halves(column, start, out);
        out.iter_mut().for_each(|value| *value = ((*value - origin) - mean) * scale);
        if let Some(weights) = &self.sample.weights {
            out.iter_mut().zip(&weights[start..]).for_each(|(value, w)| *value *= w.sqrt());
        }
    }

    fn load_halves(&self, column: usize, start: usize, out: &mut [f64]) {
        let Code { variable, state } = self.source.codes[column];
        let column = &self.source.table.columns[variable];
        match &column.values {
            Some(values) => self.gather(values, start, out, |value| 0.5 * value),
            None => self.gather(&column.cells, start, out, |s| 0.5 * f64::from(Some(s) == state)),
        }
    }

    fn gather<T: Copy>(&self, all: &[T], start: usize, out: &mut [f64], code: impl Fn(T) -> f64) {
        let out = out.iter_mut();
        match &self.sample.rows {
            None => out.zip(&all[start..]).for_each(|(out, &cell)| *out = code(cell)),
            Some(rows) => {
                out.zip(&rows[start..]).for_each(|(out, &r)| *out = code(all[r as usize]))
            }
        }
    }
}

crate::run::vectorised! {
    pub fn dot(left: &[f64], right: &[f64]) -> f64 {
        const LANES: usize = 16;
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let mut sums = [0.0; LANES];
        for (left, right) in left.iter().zip(right) {
            sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
        }
        let rest: f64 = left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum();
        // Through memory, or the compiler narrows the sums above to suit the one below.
        std::hint::black_box(sums).as_chunks::<4>().0.iter().fold(rest, |sum, s| sum + ((s[0] + s[1]) + (s[2] + s[3])))
    }
}

/// The largest magnitude.
fn largest(values: &[f64]) -> f64 {
    let larger = |a: f64, b: f64| if b.abs() > a { b.abs() } else { a };
    let (groups, rest) = values.as_chunks::<8>();
    let most = groups
        .iter()
        .fold([0.0; 8], |most, group| std::array::from_fn(|lane| larger(most[lane], group[lane])));
    most.iter().chain(rest).fold(0.0, |most, &value| larger(most, value))
}
