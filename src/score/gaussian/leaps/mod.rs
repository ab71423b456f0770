//! A child's families by leaps and bounds (Furnival and Wilson, 1974), which finds the sets that no
//! subset beats without visiting most of the others.
//!
//! The tree's arithmetic only decides which sets to score, and it errs towards more of them. The
//! scores are the engine's own, to the bit.

mod pair;
mod precision;
mod tree;

use super::batch::{Worst, work_of_set};
use super::engine::Gaussian;
use super::formula::Line;
use crate::graph::VarSet;
use crate::score::budget::Budget;
use crate::score::budget::subsets;
use crate::score::family::Family;
use crate::score::listing::{Listed, Lister, Wanted};
use crate::stats::Factor;
use itertools::Itertools;
use nalgebra::DMatrix;
use precision::Precision;
use smallvec::SmallVec;
use tree::{Found, Mask, Terms, Tree};

/// Half of what the engine takes for collinear, so that it can fit every set within the whole.
const MOST_INFLATION: f64 = 5e9;
/// A margin of more than this, over the slope, would take the tree's losses out of range.
const WIDEST_MARGIN: f64 = 300.0;
/// The relative error of a loss is allowed to be this, and more as the correlations near singular.
const LEAST_DOUBT: f64 = 1e-9;
/// Bounds save little on sets of up to this size, and the sweep shares each among its members.
const MOST_PARENTS_SWEPT: usize = 3;

impl Lister for Gaussian<'_> {
    fn takes(&self, all: &[Wanted]) -> bool {
        let sets = |wanted: &Wanted| {
            let most = wanted.max_parents.min(wanted.choices.len());
            let shared = (most + 1).min(all.len()) as f64;
            subsets(wanted.choices.len(), most) * work_of_set(most) / shared
        };
        let (to_sweep, to_start): (f64, f64) =
            (all.iter().map(sets).sum(), all.iter().map(work_to_start).sum());
        all.iter().any(|wanted| wanted.max_parents > MOST_PARENTS_SWEPT)
            && to_sweep > 4.0 * to_start
            && self.can_leap(all)
    }

    fn list(&self, wanted: &Wanted, budget: &Budget) -> Listed {
        let (mut listed, worst) =
            (Listed { is_pruned: true, ..Listed::default() }, Worst::default());
        let (protected, free): (Vec<usize>, Vec<usize>) =
            wanted.choices.iter().partition(|&&v| wanted.protected.contains(v));
        let room = wanted.max_parents.checked_sub(wanted.required.len());
        let Some(room) = room.filter(|_| !wanted.choices.is_empty()) else { return listed };
        let widest = wanted.required.len() + room.min(wanted.choices.len()) + 1;
        let size = self.moments.sample.size;
        let lines = (0..=widest).map(|width| self.formula.line(size, width)).collect_vec();
        // Sets with different protected parents never beat each other.
        for taken in protected.into_iter().powerset().take_while(|taken| taken.len() <= room) {
            let fixed: VarSet = wanted.required.iter().chain(taken).collect();
            if !budget.spend(work_to_start(wanted) as u64) {
                break;
            }
            let mut factor = Factor::default();
            let found = self.search(wanted, &fixed, &free, &lines, budget);
            listed.is_pruned &= found.is_sure;
            for set in found.sets {
                let mut parents = fixed.clone();
                members(set).for_each(|place| _ = parents.insert(free[place]));
                let count = parents.len();
                if !budget.spend(count as u64 * work_of_set(count) as u64) {
                    break;
                }
                if let Some(local) = self.local_with(&mut factor, &lines, wanted.child, &parents) {
                    worst.meet(size * factor.inflations().iter().sum::<f64>());
                    let score = wanted.priced(local, count);
                    listed.families.extend(score.is_finite().then_some(Family { parents, score }));
                }
            }
        }
        Listed { rounding: worst.rounding(), ..listed }
    }
}

impl Gaussian<'_> {
    /// The bounds need a regression on all the possible parents at once.
    pub(in crate::score) fn can_leap(&self, all: &[Wanted]) -> bool {
        let is_narrow = |wanted: &Wanted| {
            wanted.choices.len() <= Mask::BITS as usize
                && wanted.margin <= WIDEST_MARGIN * self.moments.sample.size / 2.0
        };
        let taking_part = |wanted: &Wanted| -> VarSet {
            wanted
                .choices
                .iter()
                .copied()
                .chain(wanted.required.iter())
                .chain([wanted.child])
                .collect()
        };
        let is_sound = |variables: VarSet| {
            let variables = variables.iter().collect_vec();
            let inverse =
                || self.correlations(&variables).cholesky().map(|factor| factor.inverse());
            variables.iter().all(|&v| self.coding.columns(v).len() == 1)
                && self.scatter().has_rows_for(variables.len())
                && self.scatter().matrix().is_some()
                && inverse().is_some_and(|all| all.diagonal().iter().all(|&i| i < MOST_INFLATION))
        };
        let open = all.iter().filter(|wanted| !wanted.choices.is_empty());
        open.clone().all(is_narrow) && open.map(taking_part).unique().all(is_sound)
    }

    /// Of variables that have one column each.
    fn correlations(&self, variables: &[usize]) -> DMatrix<f64> {
        let (scatter, count) = (self.scatter(), variables.len());
        let column = |place: usize| self.coding.columns(variables[place]).start;
        let entry = |a, b| if a == b { 1.0 } else { scatter.correlation(column(a), column(b)) };
        DMatrix::from_fn(count, count, entry)
    }

    /// The sets of `free` parents to try beside the `fixed` ones. `lines` go by the family's width.
    fn search(
        &self,
        wanted: &Wanted,
        fixed: &VarSet,
        free: &[usize],
        lines: &[Line],
        budget: &Budget,
    ) -> Found {
        let order = fixed.iter().chain(free.iter().copied()).chain([wanted.child]).collect_vec();
        let (first, open) = (fixed.len(), free.len() + 1);
        let Some(whole) = self.correlations(&order).cholesky() else {
            unreachable!("a part of a sound matrix is sound")
        };
        let (inverse, lower) = (whole.inverse(), whole.l());
        let lower = lower.view((first, first), (open, open));
        let root = Precision::new(&inverse.view((first, first), (open, open)).into(), free.len());

        let slope = lines[0].slope;
        let constant = |k: usize| wanted.priced(lines[k + 1].constant - lines[k].constant, k);
        let sizes = first..=wanted.max_parents.min(first + free.len());
        // Every step is exact for a matrix within this share of the true one, in every direction.
        let doubt = LEAST_DOUBT + 16.0 * f64::EPSILON * order.len() as f64 * inverse.trace();
        let terms = Terms {
            weights: sizes.map(|k| ((constant(first) - constant(k)) / slope).exp()).collect(),
            slack: (wanted.margin / slope + 4.0 * doubt).exp(),
            sure: (wanted.margin / slope - 4.0 * doubt).exp(),
            doubt: 2.0 * doubt,
        };
        let left = DMatrix::from_fn(open, open, |a, b| lower.row(a).dot(&lower.row(b)));
        Tree::search(&left, root, &terms, budget)
    }

    /// The bits that two calls of `value` would give. It leaves the family in `factor`.
    fn local_with(
        &self,
        factor: &mut Factor,
        lines: &[Line],
        child: usize,
        parents: &VarSet,
    ) -> Option<f64> {
        let (scatter, column) = (self.scatter(), |v: usize| self.coding.columns(v).start);
        let mut columns: SmallVec<[usize; 24]> = parents.iter().map(column).collect();
        let mut value = |columns: &[usize], shared: usize| {
            factor.truncate(shared);
            let fits = columns[shared..].iter().all(|&column| factor.push(&scatter, column));
            fits.then(|| lines[columns.len()].at(factor.ln_det()))
        };
        let given = value(&columns, 0)?;
        let place = columns.partition_point(|&other| other < column(child));
        columns.insert(place, column(child));
        Some(value(&columns, place)? - given)
    }
}

/// Inverting the child's correlations, to begin.
fn work_to_start(wanted: &Wanted) -> f64 {
    2000.0 + 2.0 * ((wanted.choices.len() + wanted.required.len()) as f64).powi(3)
}

fn members(set: Mask) -> impl Iterator<Item = usize> {
    let [low, high] = [set as u64, (set >> 64) as u64].map(crate::graph::bits);
    low.chain(high.map(|bit| bit + 64))
}
