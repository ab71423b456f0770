//! A quick guess at which further parents matter, from the scatter matrix alone.

use super::basis::Forms;
use crate::graph::VarSet;
use crate::stats::effort::Effort;
use itertools::Itertools;

/// A column of which the parents leave less than this has nothing to add.
const LEAST_LEFT: f64 = 1e-8;

impl Forms<'_> {
    /// The candidates, least promising first: by what each would gain beside the parents if every
    /// indicator were a measurement.
    pub fn by_promise(
        &self,
        child: usize,
        parents: &VarSet,
        candidates: &[usize],
        effort: &mut Effort,
    ) -> Vec<usize> {
        let (scatter, mut columns) = (self.scatter(), self.columns(parents));
        let (given, own) = (columns.len(), self.coding.columns(child).len());
        columns.extend([child].iter().chain(candidates).flat_map(|&v| self.coding.columns(v)));
        let width = columns.len();
        effort.spend(
            200.0
                + (width * (given + own)) as f64 * (6.0 + 0.3 * given as f64)
                + 40.0 * candidates.len() as f64,
        );
        // The rows of a Cholesky factor for the parents, carried on through all the columns.
        let (mut factor, mut left) = (Vec::<Vec<f64>>::new(), vec![1.0; width]);
        let covariances = |at: usize, factor: &[Vec<f64>]| {
            let with = |&other: &usize| match other == columns[at] {
                true => 1.0,
                false => scatter.correlation(columns[at], other),
            };
            let mut row = columns.iter().map(with).collect_vec();
            for earlier in factor {
                let weight = earlier[at];
                row.iter_mut().zip(earlier).for_each(|(entry, other)| *entry -= weight * other);
            }
            row
        };
        for at in 0..given {
            if left[at] > LEAST_LEFT {
                let (mut row, scale) = (covariances(at, &factor), left[at].sqrt().recip());
                for (entry, left) in row.iter_mut().zip(&mut left) {
                    *entry *= scale;
                    *left -= *entry * *entry;
                }
                factor.push(row);
            }
        }
        let (mut gains, half) = (vec![0.0; width], self.sample().size / 2.0);
        for at in (given..given + own).filter(|&at| left[at] > LEAST_LEFT) {
            for (other, covariance) in covariances(at, &factor).into_iter().enumerate() {
                let explained = covariance * covariance / (left[at] * left[other].max(LEAST_LEFT));
                gains[other] += half * explained - self.price;
            }
        }
        let mut gains = gains[given + own..].iter();
        let gain = |&v: &usize| (gains.by_ref().take(self.coding.columns(v).len()).sum::<f64>(), v);
        let ranked = candidates.iter().map(gain).sorted_by(|a, b| a.0.total_cmp(&b.0));
        ranked.map(|(_, variable)| variable).collect()
    }
}
