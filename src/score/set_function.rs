//! What a score's engine answers: a set function f, with local(i|B) = f(B ∪ {i}) − f(B).

use super::listing::Lister;
use crate::graph::VarSet;
use crate::stats::Flaw;

/// A score on one sample of rows, without the price on edges. It needs a batch or a lister.
pub trait SetFunction: Send + Sync {
    /// f(S), or −∞ if the model cannot be fitted to S, and so to no superset either. It is NaN where
    /// the families of S are no such differences, and equivalent DAGs may then score differently.
    fn value(&self, set: &VarSet) -> f64;

    /// The score of a family whose `value` is NaN.
    fn local(&self, _child: usize, _parents: &VarSet) -> f64 {
        f64::NEG_INFINITY
    }

    /// Why `value` is −∞, if it is.
    fn flaw(&self, _set: &VarSet) -> Option<Flaw> {
        None
    }

    /// Whether f ignores the variable, as it does one that never varies.
    fn is_idle(&self, variable: usize) -> bool;

    /// A bound on the child's families that have at least this many parents which are not idle.
    fn ceiling(&self, _child: usize, _parents: usize) -> Ceiling {
        Ceiling::NONE
    }

    /// A quick way to the values of many sets of these variables, in about `bytes` of memory.
    fn batch(&self, _variables: Vec<usize>, _bytes: usize) -> Option<Box<dyn Batch + '_>> {
        None
    }

    /// Its own way to list a child's families.
    fn lister(&self) -> Option<&dyn Lister> {
        None
    }
}

/// What no family of one child scores above, given the least that its table holds.
#[derive(Debug, Clone, Copy)]
pub struct Ceiling {
    pub top: f64,
    /// What each filled cell of the family's table costs at least.
    pub per_filled_cell: f64,
    /// What each configuration of the parents costs at least.
    pub per_configuration: f64,
}

impl Ceiling {
    /// A density can exceed 1, so without a proof there is no ceiling.
    pub const NONE: Self = Self::flat(f64::INFINITY);

    pub const fn flat(top: f64) -> Self {
        Self { top, per_filled_cell: 0.0, per_configuration: 0.0 }
    }

    #[inline(always)]
    pub fn at(&self, filled: f64, configurations: f64) -> f64 {
        self.top - filled * self.per_filled_cell - configurations * self.per_configuration
    }
}

/// Scores sets of *positions*: places in a list of variables, sorted as suits the score. Its values
/// have the same bits as [`SetFunction::value`].
pub trait Batch: Sync {
    /// The variable at each position.
    fn variables(&self) -> &[usize];

    /// Prepares for the sets that begin with these positions, which are in increasing order.
    fn stem(&self, members: &[usize]) -> Box<dyn Stem + '_>;

    /// The memory that it holds.
    fn bytes(&self) -> usize;

    /// About how far arithmetic may have moved a local score made from its values so far.
    fn rounding(&self) -> f64;
}

pub trait Stem {
    /// Scores the stem with `last` and each later position in turn. `last` rises from call to call.
    /// Returns the work, in about nanoseconds.
    fn extend(&mut self, last: usize, sets: Extensions) -> f64;

    /// Writes what f gains at most by each later position, if that is much quicker than scoring.
    fn bound(&mut self, _last: usize, _wanted: &[bool], _gains: &mut [f64]) -> bool {
        false
    }
}

/// One entry for each position after a set's last.
pub struct Extensions<'a> {
    pub wanted: &'a [bool],
    /// NaN at first, and may stay so where the set is not wanted.
    pub values: &'a mut [f64],
    /// The number of filled cells, 0 at first; `None` if no ceiling will need it.
    pub filled: Option<&'a mut [f64]>,
}
