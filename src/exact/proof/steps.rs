//! The steps of branch-and-cut, as lines: cuts, pricings and branches.

use super::spool::Spool;
use crate::exact::cuts::Cut;
use crate::graph::bits;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::io;

/// Scores, bounds and duals are written as whole numbers of these units.
pub const UNITS_IN_ONE: f64 = (1u64 << 44) as f64;
/// With more cuts than this their names are used anew, which bounds the memory of writer and checker.
const MOST_NAMES: usize = 8192;
/// The format has no room for duals that, times the sizes of their cuts, add up to more.
const LARGEST_DUALS: f64 = (1u128 << 123) as f64;

/// A row of the LP.
#[derive(Clone, Copy)]
pub enum Inequality<'a> {
    Cut(&'a Cut),
    Adjacency(usize, usize),
    /// One that the format does not have, and so must be off while a proof is recorded.
    Other,
}

#[derive(Default)]
pub struct Steps {
    cuts: FxHashMap<Cut, usize>,
    adjacencies: FxHashMap<(usize, usize), usize>,
    last_node: u64,
    /// The most units by which rounding the duals has moved a bound.
    pub slack: i128,
}

impl Steps {
    pub fn price<'a>(
        &mut self,
        node: u64,
        duals: impl Iterator<Item = (Inequality<'a>, f64)>,
        spool: &mut Spool,
    ) {
        if self.cuts.len() > MOST_NAMES {
            self.forget_cuts();
        }
        let (mut terms, mut sizes, mut total) = (Vec::new(), 0.0, 0.0);
        for (inequality, dual) in duals {
            let (name, size) = self.name(inequality, spool);
            let dual = (dual * UNITS_IN_ONE).round();
            (sizes, total) = (sizes + size, total + size * dual);
            terms.push((name, dual as u128));
        }
        if total <= LARGEST_DUALS {
            self.slack = self.slack.max((sizes / 2.0) as i128 + 1);
            let terms = terms
                .iter()
                .format_with("", |(name, dual), show| show(&format_args!(" {name} {dual}")));
            spool.line(format_args!("price {node}{terms}"));
        }
    }

    /// Defines the inequality if it is new. Returns its name, and its *size*: no less than that of
    /// its limit, plus that of any graph's left side.
    fn name(&mut self, inequality: Inequality, spool: &mut Spool) -> (usize, f64) {
        let (next, byte) = (self.cuts.len() + self.adjacencies.len(), f64::from(u8::MAX));
        match inequality {
            Inequality::Cut(cut) => {
                let name = self.cuts.get(cut).copied().unwrap_or_else(|| {
                    define(next, cut, spool);
                    self.cuts.insert(cut.clone(), next);
                    next
                });
                let largest = if cut.rank().is_some() { 1.0 } else { byte };
                (name, cut.limit() + largest * cut.members().len() as f64)
            }
            Inequality::Adjacency(a, b) => {
                let name = self.adjacencies.entry((a, b)).or_insert_with(|| {
                    spool.line(format_args!("cut {next} adjacency -1 {a} {b}"));
                    next
                });
                (*name, 1.0 + 2.0 * byte)
            }
            Inequality::Other => {
                spool
                    .fail(io::Error::other("the search used a cut that a certificate cannot hold"));
                (next, 0.0)
            }
        }
    }

    pub fn forget_cuts(&mut self) {
        self.cuts.clear();
        self.adjacencies.clear();
    }

    pub fn branch(
        &mut self,
        node: u64,
        parent: usize,
        child: usize,
        spool: &mut Spool,
    ) -> [u64; 2] {
        self.last_node += 2;
        let [without, with] = [self.last_node - 1, self.last_node];
        spool.line(format_args!("branch {node} {parent} {child} {without} {with}"));
        [without, with]
    }

    pub fn has_branched(&self) -> bool {
        self.last_node > 0
    }
}

/// A table's weights never fall as parents are added, so it is enough to list where they rise.
fn define(name: usize, cut: &Cut, spool: &mut Spool) {
    let (size, limit) = (cut.members().len(), cut.limit());
    let members = spaced(cut.members().iter().copied());
    if let Some(k) = cut.rank() {
        return spool.line(format_args!("cut {name} cluster {limit}{members} ; {k}"));
    }
    let rises = (0..size).cartesian_product(0..1u64 << size).filter_map(|(place, mask)| {
        let weight = cut.coefficient_at(place, mask);
        let is_above = |bit: usize| weight > cut.coefficient_at(place, mask ^ 1 << bit);
        (weight > 0 && bits(mask).all(is_above)).then_some([place, mask as usize, weight.into()])
    });
    spool.line(format_args!("cut {name} weights {limit}{members} ;{}", spaced(rises.flatten())));
}

/// Each number after a space.
pub fn spaced(numbers: impl Iterator<Item = usize>) -> impl std::fmt::Display {
    numbers.format_with("", |number, show| show(&format_args!(" {number}")))
}
