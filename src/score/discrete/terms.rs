//! What one cell adds to f(S).
//!
//! Weights and terms are rounded to fixed point and added as integers, so f(S) has the same bits
//! whichever way the cells were counted. Ties between families are then exact, and prune the same
//! way every time.

use super::curve::Curve;
use crate::stats::Sample;
use rustc_hash::FxHashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// Whole counts below this are looked up.
const MOST_LISTED: usize = 2048;
/// Bounds the memory of tables when the arities give very many distinct products.
const MOST_TERMS: usize = 1 << 21;

/// What some rows weigh. If every weight is whole, it is their sum. Otherwise the bits below
/// [`HEAVY`] hold the sum in fixed point, and those above count rows of weight 1 or more.
pub type Tally = u64;
const HEAVY: Tally = 1 << 53;

/// A tally without its count of heavy rows.
#[inline(always)]
pub fn weight_of(tally: Tally) -> Tally {
    tally & (HEAVY - 1)
}

/// The terms of one score on one sample.
pub struct Terms {
    /// BDeu's equivalent sample size; `None` for the likelihood scores.
    pub ess: Option<f64>,
    /// The price of one parameter.
    pub price: f64,
    pub size: f64,
    rows: f64,
    /// The weight that a tally of 1 stands for, if weights are not whole.
    unit: Option<f64>,
    tables: RwLock<FxHashMap<u64, Arc<CellTerms>>>,
}

/// The terms for sets with one number of cells. An empty cell adds 0.
pub struct CellTerms {
    /// By tally, from 0. Its length is a power of two.
    listed: Vec<i64>,
    curve: &'static Curve,
    /// BDeu's prior count in each cell, or 0.
    prior: f64,
    /// The curve at the prior.
    base: f64,
    /// Fixed-point units in 1.
    scale: f64,
    /// The weight that a tally of 1 stands for.
    unit: f64,
    /// The least tally of a *filled* cell. BDeu's ceiling holds only for cells that have a row of
    /// weight 1 or more.
    filled_from: Tally,
    penalty: f64,
}

impl Terms {
    pub fn new(ess: Option<f64>, price: f64, sample: &Sample) -> Self {
        let size = sample.size;
        let whole =
            size < HEAVY as f64 && sample.weights.iter().flatten().all(|w| w.fract() == 0.0);
        Self {
            ess,
            price,
            size,
            rows: sample.count as f64,
            unit: (!whole).then(|| (size.log2().ceil() - 52.0).exp2()),
            tables: RwLock::default(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.unit.is_none()
    }

    /// A tally for each of the table's rows: 0 for one outside the sample.
    pub fn tallies(&self, sample: &Sample, rows: usize) -> Vec<Tally> {
        let mut tallies = vec![0; rows];
        // Counting only some of the heavy rows weakens a bound, and keeps it true.
        let mut room = Tally::MAX / HEAVY;
        for (row, weight) in sample.iter() {
            tallies[row] = (weight / self.unit.unwrap_or(1.0)).round() as Tally;
            if !self.is_whole() && weight >= 1.0 && room > 0 {
                tallies[row] += HEAVY;
                room -= 1;
            }
        }
        tallies
    }

    /// `q` is the number of cells of the set, empty ones included.
    pub fn for_cells(&self, q: f64) -> Arc<CellTerms> {
        let key = q.to_bits();
        if let Some(terms) = self.tables.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return terms.clone();
        }
        let terms = Arc::new(self.cell_terms(q));
        let mut tables = self.tables.write().unwrap_or_else(PoisonError::into_inner);
        if tables.len() * terms.listed.len().max(64) >= MOST_TERMS {
            tables.clear();
        }
        tables.insert(key, terms.clone());
        terms
    }

    fn cell_terms(&self, q: f64) -> CellTerms {
        let prior = self.ess.map(|ess| (ess / q).max(f64::MIN_POSITIVE));
        let span = self.size + MOST_LISTED as f64;
        let most_cells = q.min(self.rows);
        let largest_sum = span * (span + self.ess.unwrap_or(0.0)).ln()
            + prior.map_or(0.0, |prior| most_cells * prior.ln().abs());
        let scale = (61.0 - largest_sum.log2()).floor().exp2();
        let most = if self.is_whole() { self.size as usize } else { 0 };
        let mut listed = vec![0; (most + 1).next_power_of_two().min(MOST_LISTED)];
        for count in 1..listed.len().min(most + 1) {
            let n = count as f64;
            listed[count] = match prior {
                // lnΓ(prior + n) − lnΓ(prior), as a running sum.
                Some(prior) => {
                    listed[count - 1] + ((prior + (n - 1.0)).ln() * scale).round() as i64
                }
                None => (n * n.ln() * scale) as i64,
            };
        }
        let curve = if prior.is_some() { Curve::ln_gamma() } else { Curve::x_ln_x() };
        CellTerms {
            listed,
            curve,
            prior: prior.unwrap_or(0.0),
            base: prior.map_or(0.0, |prior| curve.at(prior)),
            scale,
            unit: self.unit.unwrap_or(1.0),
            filled_from: if self.is_whole() { 1 } else { HEAVY },
            penalty: if self.price > 0.0 { q * self.price } else { 0.0 },
        }
    }
}

impl CellTerms {
    #[inline(always)]
    pub fn get(&self, tally: Tally) -> i64 {
        self.listed.get(tally as usize).copied().unwrap_or_else(|| {
            let weight = weight_of(tally) as i64 as f64 * self.unit;
            ((self.curve.at(self.prior + weight) - self.base) * self.scale) as i64
        })
    }

    /// The same, out of fixed point.
    pub fn value(&self, tally: Tally) -> f64 {
        self.get(tally) as f64 / self.scale
    }

    /// A quicker [`Self::get`] for tallies up to `most`, if they are all listed.
    #[inline(always)]
    pub fn listed_up_to(&self, most: Tally) -> Option<impl Fn(Tally) -> i64> {
        let listed = &self.listed[..];
        // The mask changes nothing, and spares a bounds check.
        let get = move |tally: Tally| listed[tally as usize & (listed.len() - 1)];
        (most < listed.len() as Tally).then_some(get)
    }

    /// 1 if the cell counts as filled, and otherwise 0.
    #[inline(always)]
    pub fn fills(&self, tally: Tally) -> u32 {
        u32::from(tally >= self.filled_from)
    }

    /// Adds a cell to a sum of terms and a number of filled cells.
    #[inline(always)]
    pub fn add(&self, (sum, filled): (i64, u32), tally: Tally) -> (i64, u32) {
        (sum + self.get(tally), filled + self.fills(tally))
    }

    /// f(S), from the sum of its terms.
    #[inline(always)]
    pub fn finish(&self, sum: i64) -> f64 {
        sum as f64 * self.scale.recip() - self.penalty
    }
}
