//! What a regression's intercepts and parents leave of its child, and of the columns yet to be taken.
//!
//! It is a matrix of sums of products, so a column is taken without a look at the rows. Such sums
//! lose digits where columns are nearly collinear. Each column therefore carries its *noise*: about
//! how many roundings its sum of squares may be out by. Where that would matter, the rows decide.

use std::f64::consts::TAU;
use std::ops::Range;

/// A column of which no more than this share is left is a linear function of the others.
pub const NOTHING_LEFT: f64 = 1e-10;
/// Well over one rounding.
const ROUNDING: f64 = 1e-14;
/// A column plainly adds to the rank, in any order, if its noise is at most this many times its rest.
const MOST_NOISE: f64 = 1e8;
/// The most that rounding may move a score that is taken from the sums…
pub const SCORE_ROUNDING: f64 = 2e-8;
/// …unless the noise is within this many times the rest, when the rows would do little better.
const LITTLE_NOISE: f64 = 100.0;

/// The rows of one regression.
#[derive(Debug, Clone, Copy)]
pub struct Scope {
    /// What they weigh.
    pub size: f64,
    /// The logarithm of the child's centred sum of squares.
    pub ln_squares: f64,
}

impl Scope {
    /// As `bic-g` scores a regression that leaves this share of the child. It falls as either rises.
    #[inline]
    pub fn score(&self, left: f64, rank: usize, price: f64) -> f64 {
        let degrees = self.size - rank as f64;
        let ln_variance = self.ln_squares + (TAU * left / degrees).ln();
        -(self.size * ln_variance + degrees) / 2.0 - price * (rank + 1) as f64
    }
}

/// How a regression stands, as far as the sums tell.
#[derive(Debug, Clone, Copy)]
pub struct Standing {
    left: f64,
    noise: f64,
    /// The least that it can be, if there is doubt.
    pub rank: usize,
    /// Whether a column was taken that may or may not add to the rank.
    pub is_doubtful: bool,
}

impl Standing {
    /// The share of the child that is left is at least this, if the regression is offered.
    #[inline]
    pub fn least_left(&self) -> f64 {
        let least = if self.is_doubtful { 0.0 } else { self.left - ROUNDING * self.noise };
        least.max(NOTHING_LEFT)
    }

    /// That share, if the sums give it closely enough.
    pub fn left(&self, scope: &Scope) -> Option<f64> {
        let most = (SCORE_ROUNDING / (f64::EPSILON * scope.size)).clamp(LITTLE_NOISE, MOST_NOISE);
        (!self.is_doubtful && self.left > NOTHING_LEFT && self.noise <= most * self.left)
            .then_some(self.left)
    }
}

#[derive(Clone, Copy)]
struct Column {
    noise: f64,
    is_indicator: bool,
}

impl Column {
    /// Whether it adds to the rank, given the share that is left of it; `None` if that is in doubt.
    /// Only indicators and constants are known to depend on others exactly.
    #[inline]
    fn adds(self, left: f64) -> Option<bool> {
        let error = ROUNDING * self.noise;
        if left > NOTHING_LEFT && self.noise <= MOST_NOISE * left {
            Some(true)
        } else if self.is_indicator {
            (left <= error && 2.0 * error <= NOTHING_LEFT).then_some(false)
        } else {
            (self.noise == 0.0).then_some(false)
        }
    }
}

/// Column 0 is the child. Every column had a sum of squares of 1 at first, or was constant.
pub struct Remainder {
    pub scope: Scope,
    /// The lower triangle, row by row.
    entries: Vec<f64>,
    columns: Vec<Column>,
    rank: usize,
    is_doubtful: bool,
}

fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Remainder {
    /// `entry(a, b)` is asked for b ≤ a.
    pub(super) fn new(
        scope: Scope,
        intercepts: usize,
        are_indicators: impl ExactSizeIterator<Item = bool>,
        entry: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let mut entries = Vec::with_capacity(row_start(are_indicators.len()));
        (0..are_indicators.len()).for_each(|a| entries.extend((0..=a).map(|b| entry(a, b))));
        let column = |(a, is_indicator): (usize, bool)| Column {
            noise: f64::from(entries[row_start(a) + a] != 0.0),
            is_indicator,
        };
        let columns = are_indicators.enumerate().map(column).collect();
        Self { scope, entries, columns, rank: intercepts, is_doubtful: false }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The given columns in that order, the child first.
    pub fn select(&self, chosen: &[usize]) -> Self {
        let mut entries = Vec::with_capacity(row_start(chosen.len()));
        for (at, &a) in chosen.iter().enumerate() {
            let entry = |&b: &usize| self.entries[row_start(a.max(b)) + a.min(b)];
            entries.extend(chosen[..=at].iter().map(entry));
        }
        Self { entries, columns: chosen.iter().map(|&a| self.columns[a]).collect(), ..*self }
    }

    /// Takes the columns from `start` on as parents, the last first, and drops those from `end` on.
    pub fn taking(&self, Range { start, end }: Range<usize>) -> Self {
        let entries = self.entries[..row_start(end)].to_vec();
        let mut taken = Self { entries, columns: self.columns[..end].to_vec(), ..*self };
        (start..end).for_each(|_| taken.take_last());
        taken
    }

    fn take_last(&mut self) {
        let Some(taken) = self.columns.pop() else { return };
        let last = self.width();
        let (kept, row) = self.entries.split_at_mut(row_start(last));
        let adds = taken.adds(row[last]).filter(|_| !self.is_doubtful);
        self.is_doubtful = adds.is_none();
        if adds == Some(true) {
            let inverse = row[last].recip();
            for (a, column) in self.columns.iter_mut().enumerate() {
                let slope = row[a] * inverse;
                column.noise += slope * slope * taken.noise;
                let entries = &mut kept[row_start(a)..=row_start(a) + a];
                entries.iter_mut().zip(&*row).for_each(|(entry, other)| *entry -= slope * other);
            }
            self.rank += 1;
        }
        self.entries.truncate(row_start(last));
    }

    pub fn standing(&self) -> Standing {
        let (left, noise) = (self.entries[0], self.columns[0].noise);
        Standing { left, noise, rank: self.rank, is_doubtful: self.is_doubtful }
    }

    /// How it would stand with these columns taken.
    #[inline]
    pub fn standing_with(&self, columns: Range<usize>) -> Standing {
        if columns.len() == 1 && !self.is_doubtful {
            let (column, row) =
                (self.columns[columns.start], &self.entries[row_start(columns.start)..]);
            let left = row[columns.start];
            if column.adds(left) == Some(true) {
                let (slope, now) = (row[0] / left, self.standing());
                let noise = now.noise + slope * slope * column.noise;
                return Standing {
                    left: now.left - slope * row[0],
                    noise,
                    rank: now.rank + 1,
                    ..now
                };
            }
        }
        let chosen: Vec<usize> = std::iter::once(0).chain(columns).collect();
        let mut taken = self.select(&chosen);
        (1..chosen.len()).for_each(|_| taken.take_last());
        taken.standing()
    }

    /// For each column, the least that it and those before it leave of the child.
    pub fn least_left_by_prefixes(&self) -> Vec<f64> {
        let reversed: Vec<usize> = std::iter::once(0).chain((1..self.width()).rev()).collect();
        let mut taken = self.select(&reversed);
        let step = |_| {
            let least = taken.standing().least_left();
            if taken.width() > 1 {
                taken.take_last();
            }
            least
        };
        (0..self.width()).map(step).collect()
    }
}
