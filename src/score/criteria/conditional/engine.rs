//! For discrete variables D and measurements C,
//!
//! f(D ∪ C) = f(D) + Σ over the configurations of D that occur, of the Gaussian f(C) on their rows,
//!
//! less the price of a set of regressions for every declared configuration.
//!
//! A configuration is *short* if C cannot be fitted on its rows, as with one row of a rare state. A
//! child then takes its regression on all the rows there, which is no difference of set values. More
//! members leave a short configuration's rows short, so a set with too many rules out its supersets.

use crate::graph::VarSet;
use crate::score::criteria::gaussian::UNPRICED;
use crate::score::definition::Setup;
use crate::score::discrete::Discrete;
use crate::score::gaussian::Worst;
use crate::score::set_function::SetFunction;
use crate::stats::{Cells, Coding, Flaw, Moments, Regression, codes, may_pool};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The most that remembered scatter matrices take.
const MOST_BYTES: usize = 256 << 20;

pub struct Conditional<'a> {
    pub discrete: Discrete<'a>,
    pub coding: Coding<'a>,
    /// Of all the rows.
    pooled: Moments,
    pub worst: Worst,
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
    /// One for each configuration that occurs; `None` if too many are short for any measurement.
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
        let coding = Coding::new(table, measured, 0.0, &control);
        let most_bytes = bytes.min(MOST_BYTES);
        let pooled = Moments::new(&coding.source, sample, most_bytes / 4);
        Self {
            discrete,
            coding,
            pooled,
            worst: Worst::default(),
            most_bytes,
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
        if known.bytes + bytes + self.pooled.bytes() > self.most_bytes {
            *known = Known::default();
        }
        known.bytes += bytes;
        known.splits.insert(by.clone(), split.clone());
        split
    }

    fn parts(&self, by: &VarSet) -> Option<Vec<Moments>> {
        let all = &self.pooled.sample;
        let samples = all.split(Cells::of(self.discrete.table, by.iter()));
        let short = samples.iter().filter(|sample| !sample.has_rows_for(1)).map(|s| s.size).sum();
        let bytes = self.most_bytes / 2 / samples.len().max(1);
        let moments = |sample| Moments::new(&self.coding.source, sample, bytes);
        may_pool(short, all.size).then(|| samples.into_iter().map(moments).collect())
    }

    /// f(S), from what the configurations' regressions on `width` measurements sum to.
    pub fn finish(&self, split: &Split, width: usize, regressions: f64) -> f64 {
        let parameters = split.configurations * (width * (width + 3) / 2) as f64;
        split.value + regressions - self.discrete.terms.price * parameters
    }

    /// f(S), or NaN if some configurations take the pooled fit.
    pub fn fit(&self, set: &VarSet) -> Result<f64, Flaw> {
        let by = self.discrete_members(set);
        let width = set.iter().map(|variable| self.coding.columns(variable).len()).sum();
        if width == 0 {
            return Ok(self.discrete.value(&by));
        }
        let factor =
            |moments: &Moments| self.coding.factor(&moments.scatter(&self.coding.source), set);
        let (split, mut regressions, mut short) = (self.split(&by), 0.0, 0.0);
        for part in split.parts.as_ref().ok_or(Flaw::TooFewRows)? {
            match factor(part) {
                Ok(own) => regressions += UNPRICED.line(part.sample.size, width).at(own.ln_det()),
                Err(_) if may_pool(short + part.sample.size, self.pooled.sample.size) => {
                    short += part.sample.size
                }
                Err(flaw) => return Err(flaw),
            }
        }
        match short > 0.0 {
            true => factor(&self.pooled).map(|_| f64::NAN),
            false => Ok(self.finish(&split, width, regressions)),
        }
    }

    /// The score of a measurement, with the pooled fit for its short configurations.
    pub fn pooled_local(&self, child: usize, parents: &VarSet) -> f64 {
        let Some(child) = self.coding.columns(child).next() else { return 0.0 };
        let given = parents.iter().flat_map(|parent| self.coding.columns(parent)).collect_vec();
        let regress = |moments| {
            let fit =
                Regression::new(Moments::scatter(moments, &self.coding.source), &given, child);
            fit.is_sound.then_some(fit).inspect(|fit| self.worst.meet(fit.magnification()))
        };
        let split = self.split(&self.discrete_members(parents));
        let (Some(parts), Some(pooled)) = (&split.parts, regress(&self.pooled)) else {
            return f64::NEG_INFINITY;
        };
        let likelihood = |part| match regress(part) {
            Some(own) => own.log_likelihood(),
            None => part.sample.iter().map(|(row, weight)| weight * pooled.log_density(row)).sum(),
        };
        let parameters = split.configurations * (given.len() + 2) as f64;
        parts.iter().map(likelihood).sum::<f64>() - self.discrete.terms.price * parameters
    }
}
