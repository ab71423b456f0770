//! What the steps of a sweep share, and what they yield.

use super::level::{Level, Prefix};
use super::rules::Rules;
use crate::graph::VarSet;
use crate::score::budget::Budget;
use crate::score::kept::Kept;
use crate::score::scorer::{Group, Scorer};
use crate::score::set_function::{Batch, Ceiling};

/// How many of the smallest sets that cannot be fitted are reported.
pub const MOST_FLAWED: usize = 200;

/// The sweep of one group of children.
pub struct Sweep<'a> {
    pub(super) scorer: &'a Scorer<'a>,
    pub(super) group: &'a Group<'a>,
    pub(super) batch: &'a dyn Batch,
    pub(super) rules: Rules<'a>,
    pub(super) budget: &'a Budget<'a>,
}

/// What is the same for all the sets of one size.
pub struct Stage<'a> {
    pub(super) level: &'a Level,
    pub(super) parents: usize,
    pub(super) ceilings: Vec<Ceiling>,
    /// Those of the next size; `None` if this is the last.
    pub(super) next_ceilings: Option<Vec<Ceiling>>,
    /// Whether sets are counted and kept for their use as other children's parents alone.
    pub(super) keeps_all: bool,
    /// Whether the entropy bound on parent sets holds.
    pub(super) bounds_entropy: bool,
}

/// What some prefixes yielded.
#[derive(Default)]
pub struct Harvest {
    pub(super) prefixes: Vec<Prefix>,
    pub(super) families: Vec<Kept>,
    pub(super) flawed: Vec<VarSet>,
    /// How many sets were scored.
    pub(super) sets: u64,
}

impl Harvest {
    /// The families of a harvest that has not been joined to another.
    pub fn own(&mut self) -> &mut Kept {
        if self.families.is_empty() {
            self.families.push(Kept::default());
        }
        &mut self.families[0]
    }

    pub fn count(&self) -> usize {
        self.families.iter().map(Kept::count).sum()
    }

    pub fn join(mut self, mut other: Self) -> Self {
        self.prefixes.append(&mut other.prefixes);
        self.families.append(&mut other.families);
        self.flawed.append(&mut other.flawed);
        self.flawed.truncate(MOST_FLAWED);
        self.sets += other.sets;
        self
    }
}
