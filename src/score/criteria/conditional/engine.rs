//! Conditional Gaussian scores. For discrete variables D and measurements C,
//!
//! f(D ∪ C) = f(D) + Σ over the configurations of D that occur, of the Gaussian f(C) on their rows,
//!
//! less the price of a set of regressions for every declared configuration.

use crate::data::Counter;
use crate::graph::VarSet;
use crate::score::criteria::gaussian::UNPRICED;
use crate::score::definition::Setup;
use crate::score::discrete::Discrete;
use crate::score::gaussian::scatter::Moments;
use crate::score::gaussian::{Coding, codes};
use crate::score::sample::Sample;
use crate::score::set_function::{Flaw, SetFunction};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The most that remembered scatter matrices take.
const MOST_BYTES: usize = 256 << 20;

pub struct Conditional<'a> {
    pub discrete: Discrete<'a>,
    pub coding: Coding<'a>,
    sample: Sample,
    pub most_bytes: usize,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    splits: FxHashMap<VarSet, Arc<Split>>,
    bytes: usize,
}

/// The rows, split by the configurations of some discrete variables.
pub struct Split {
    /// f of the discrete variables.
    pub value: f64,
    /// The declared configurations.
    pub configurations: f64,
    /// One for each configuration that occurs; `None` if one has too few rows for any measurement.
    pub parts: Option<Vec<Moments>>,
}

impl<'a> Conditional<'a> {
    /// Scatter matrices are remembered while they fit in `bytes`.
    pub fn new(setup: Setup<'a>) -> Self {
        let (discrete, Setup { table, sample, bytes, control, .. }) = (setup.discrete(None), setup);
        let measured = |v: usize| match table.columns[v].is_measured() {
            true => codes(table, &sample, v),
            false => Vec::new(),
        };
        Self {
            discrete,
            coding: Coding::new(table, measured, 0.0, &control),
            sample,
            most_bytes: bytes.min(MOST_BYTES),
            known: Mutex::default(),
        }
    }

    pub fn discrete_members(&self, set: &VarSet) -> VarSet {
        set.iter().filter(|&v| !self.discrete.table.columns[v].is_measured()).collect()
    }

    pub fn split(&self, by: &VarSet) -> Arc<Split> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(split) = known().splits.get(by) {
            return split.clone();
        }
        let split = Arc::new(Split {
            value: self.discrete.value(by),
            configurations: self.discrete.cells(by),
            parts: self.parts(by),
        });
        let bytes = 256 + split.parts.iter().flatten().map(Moments::bytes).sum::<usize>();
        let mut known = known();
        if known.bytes + bytes > self.most_bytes {
            *known = Known::default();
        }
        known.bytes += bytes;
        known.splits.insert(by.clone(), split.clone());
        split
    }

    fn parts(&self, by: &VarSet) -> Option<Vec<Moments>> {
        let cells = Counter::new(self.discrete.table).cells(by.iter());
        let cell = |&(row, _): &(usize, f64)| cells.of_row[row];
        let rows = self.sample.iter().sorted_by_key(cell).collect_vec();
        let sample = |rows: &[(usize, f64)]| {
            Some(Sample::of(rows.iter().copied())).filter(|s| s.count > 1 && s.size > 1.0)
        };
        let samples: Vec<Sample> =
            rows.chunk_by(|a, b| cell(a) == cell(b)).map(sample).collect::<Option<_>>()?;
        let bytes = self.most_bytes / 2 / samples.len().max(1);
        let scatter = |sample| Moments::new(&self.coding.source, sample, bytes);
        Some(samples.into_iter().map(scatter).collect())
    }

    /// f(S), from what the configurations' regressions on `width` measurements sum to.
    pub fn finish(&self, split: &Split, width: usize, regressions: f64) -> f64 {
        let parameters = split.configurations * (width * (width + 3) / 2) as f64;
        split.value + regressions - self.discrete.terms.price * parameters
    }

    pub fn fit(&self, set: &VarSet) -> Result<f64, Flaw> {
        let by = self.discrete_members(set);
        let width = set.iter().map(|variable| self.coding.columns(variable).len()).sum();
        if width == 0 {
            return Ok(self.discrete.value(&by));
        }
        let split = self.split(&by);
        let mut regressions = 0.0;
        for part in split.parts.as_ref().ok_or(Flaw::TooFewRows)? {
            let factor = self.coding.factor(&part.scatter(&self.coding.source), UNPRICED, set)?;
            regressions += UNPRICED.line(part.sample.size, width).at(factor.ln_det());
        }
        Ok(self.finish(&split, width, regressions))
    }
}
