//! Many sets at once: the discrete ones by counting, and the rest by a factor for each configuration.

use super::engine::Conditional;
use crate::graph::VarSet;
use crate::score::criteria::gaussian::UNPRICED;
use crate::score::gaussian::{Walk, work_of_set};
use crate::score::set_function::{Batch, Extensions, SetFunction, Stem};
use itertools::izip;

/// A set with short configurations is fitted alone, and again for each child: about this often.
const POOLED_FITS: f64 = 8.0;

/// The discrete variables come first, so that a prefix fixes the configurations of its extensions.
pub struct Mixed<'a> {
    conditional: &'a Conditional<'a>,
    counting: Box<dyn Batch + 'a>,
    variables: Vec<usize>,
}

impl<'a> Mixed<'a> {
    pub fn new(conditional: &'a Conditional, variables: Vec<usize>, bytes: usize) -> Option<Self> {
        let is_measured = |&v: &usize| conditional.discrete.table.columns[v].is_measured();
        let (measured, discrete): (Vec<usize>, Vec<usize>) =
            variables.into_iter().partition(is_measured);
        let counting = conditional.discrete.batch(discrete, bytes)?;
        let variables = [counting.variables(), &measured].concat();
        Some(Self { conditional, counting, variables })
    }

    /// Writes f of `prefix` with each of `measurements`, which all come after it. Returns the work.
    fn add_measurements(&self, prefix: &VarSet, measurements: &[usize], sets: Extensions) -> f64 {
        let Extensions { wanted, values, .. } = sets;
        let Conditional { coding, worst, .. } = self.conditional;
        let split = self.conditional.split(&self.conditional.discrete_members(prefix));
        values.fill(if split.parts.is_some() { 0.0 } else { f64::NEG_INFINITY });
        for part in split.parts.iter().flatten() {
            let mut walk = Walk::new(coding, part.scatter(&coding.source), UNPRICED);
            if !prefix.iter().all(|member| walk.push(member)) {
                values.fill(f64::NEG_INFINITY);
                break;
            }
            for (value, &v) in
                values.iter_mut().zip(measurements).filter(|(value, _)| value.is_finite())
            {
                *value += walk.value_with(v, worst);
            }
        }
        let width: usize = prefix.iter().map(|member| coding.columns(member).len()).sum();
        let fits = split.parts.as_ref().map_or(0, Vec::len) as f64 * work_of_set(width + 1);
        let mut work = fits * (width + measurements.len()) as f64;
        if width == 0 {
            // The rows are split anew, and each part gets its scatter matrix.
            let (rows, all) = (coding.source.table.rows(), coding.source.codes.len());
            work += (rows * (10 + 4 * all + all * all / 8)) as f64;
        }
        for (value, &v, &wanted) in izip!(values, measurements, wanted) {
            *value = match width + coding.columns(v).len() {
                0 => split.value,
                // Some configuration is short, and may take the pooled fit.
                _ if split.parts.is_some() && value.is_infinite() => match wanted {
                    true => {
                        work += POOLED_FITS * fits * (width + 1) as f64;
                        self.conditional.value(&prefix.with(v))
                    }
                    false => f64::NAN,
                },
                width => self.conditional.finish(&split, width, *value),
            };
        }
        work
    }
}

impl Batch for Mixed<'_> {
    fn variables(&self) -> &[usize] {
        &self.variables
    }

    fn stem(&self, members: &[usize]) -> Box<dyn Stem + '_> {
        Box::new(MixedStem { batch: self, members: members.to_vec(), counted: None })
    }

    fn bytes(&self) -> usize {
        self.counting.bytes() + self.conditional.most_bytes
    }

    fn rounding(&self) -> f64 {
        self.conditional.worst.rounding() + self.counting.rounding()
    }
}

struct MixedStem<'a> {
    batch: &'a Mixed<'a>,
    members: Vec<usize>,
    counted: Option<Box<dyn Stem + 'a>>,
}

impl Stem for MixedStem<'_> {
    fn extend(&mut self, last: usize, sets: Extensions) -> f64 {
        let mut work = 0.0;
        let Mixed { counting, variables, .. } = self.batch;
        let discrete = counting.variables().len().saturating_sub(last + 1);
        let (counted, measured) = sets.values.split_at_mut(discrete);
        if sets.wanted[..discrete].contains(&true) {
            let sets =
                Extensions { wanted: &sets.wanted[..discrete], values: counted, filled: None };
            work +=
                self.counted.get_or_insert_with(|| counting.stem(&self.members)).extend(last, sets);
        }
        if sets.wanted[discrete..].contains(&true) {
            let prefix = self.members.iter().chain([&last]).map(|&p| variables[p]).collect();
            let sets =
                Extensions { wanted: &sets.wanted[discrete..], values: measured, filled: None };
            work += self.batch.add_measurements(&prefix, &variables[last + 1 + discrete..], sets);
        }
        work
    }
}
