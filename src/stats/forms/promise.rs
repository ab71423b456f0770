//! A quick guess at which further parents matter, from the scatter matrix alone: as if every
//! indicator were a measurement.

use super::basis::Forms;
use crate::graph::VarSet;
use crate::stats::effort::Effort;
use itertools::Itertools;

/// A column of which less than this is left has nothing to add.
const LEAST_LEFT: f64 = 1e-8;
/// A parent's indicators are allowed for each other in lots of this many.
const TOGETHER: usize = 32;

/// What one more parent would bring.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Promise {
    /// Its share of what the parents leave of the child, summed over the child's columns (Pillai's
    /// trace). Times half the rows, it is the gain in likelihood by a score test.
    pub explained: f64,
    /// What it adds to the rank.
    pub rank: usize,
}

impl Forms<'_> {
    /// The candidates, least promising first, each with what it might add to the likelihood.
    pub fn by_promise(
        &self,
        child: usize,
        parents: &VarSet,
        candidates: &[usize],
        effort: &mut Effort,
    ) -> Vec<(usize, f64)> {
        let price = self.price * self.coding.columns(child).len() as f64;
        let gain = |own: &Promise| self.sample().size / 2.0 * own.explained;
        let net = |own: &Promise| gain(own) - price * own.rank as f64;
        let all = candidates.iter().zip(self.promises(child, parents, candidates, effort));
        let ranked = all.sorted_by(|a, b| net(&a.1).total_cmp(&net(&b.1)));
        ranked.map(|(&variable, own)| (variable, gain(&own))).collect()
    }

    /// One for each candidate.
    pub(super) fn promises(
        &self,
        child: usize,
        parents: &VarSet,
        candidates: &[usize],
        effort: &mut Effort,
    ) -> Vec<Promise> {
        let (scatter, mut columns) = (self.scatter(), self.columns(parents));
        let (given, family) = (columns.len(), columns.len() + self.coding.columns(child).len());
        columns.extend([child].iter().chain(candidates).flat_map(|&v| self.coding.columns(v)));
        effort.spend(300.0 + (columns.len() * family) as f64 * (3.0 + 0.2 * family as f64));
        let correlation = |a: usize, b: usize| match columns[a] == columns[b] {
            true => 1.0,
            false => scatter.correlation(columns[a], columns[b]),
        };
        // The rows of a Cholesky factor for the parents and then the child, through all the columns.
        let (mut factor, mut rank) = (Vec::<Vec<f64>>::new(), 0);
        for at in 0..family {
            let mut row = (0..columns.len()).map(|other| correlation(at, other)).collect_vec();
            for earlier in &factor {
                let weight = earlier[at];
                row.iter_mut().zip(earlier).for_each(|(entry, other)| *entry -= weight * other);
            }
            if row[at] > LEAST_LEFT {
                let scale = row[at].sqrt().recip();
                row.iter_mut().for_each(|entry| *entry *= scale);
                factor.push(row);
                rank += usize::from(at < given);
            }
        }
        let (of_parents, of_child) = factor.split_at(rank);
        let left = |a: usize, b: usize| {
            correlation(a, b) - of_parents.iter().map(|row| row[a] * row[b]).sum::<f64>()
        };
        // Row by row, what is left of a lot's columns: with each other, and then with the child's.
        let (mut block, mut start) = (Vec::new(), family);
        let promise = |&candidate: &usize| {
            let (mut found, end) =
                (Promise::default(), start + self.coding.columns(candidate).len());
            while start < end {
                let lot = start..end.min(start + TOGETHER);
                let width = lot.len() + of_child.len();
                effort.spend(20.0 + (lot.len() * width * (4 + rank + lot.len() / 4)) as f64);
                block.clear();
                for a in lot.clone() {
                    block.extend(lot.clone().map(|b| left(a, b)));
                    block.extend(of_child.iter().map(|row| row[a]));
                }
                found.take(&mut block, width);
                start = lot.end;
            }
            found
        };
        candidates.iter().map(promise).collect()
    }
}

impl Promise {
    /// Takes each column of the block in turn, by elimination.
    fn take(&mut self, block: &mut [f64], width: usize) {
        let count = block.len() / width;
        for at in 0..count {
            let (own, later) = block[at * width..].split_at_mut(width);
            if own[at] > LEAST_LEFT {
                self.rank += 1;
                self.explained += own[count..].iter().map(|x| x * x).sum::<f64>() / own[at];
                for row in later.chunks_mut(width) {
                    let slope = row[at] / own[at];
                    row.iter_mut().zip(&*own).for_each(|(entry, own)| *entry -= slope * own);
                }
            }
        }
    }
}
