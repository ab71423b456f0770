//! The relaxation at one node: the working LP, priced against every live family.
//!
//! For any duals y ≥ 0, each variable's least reduced cost over all its live families, summed, less
//! y·b, is a lower bound on the node. That sum is the only thing that prunes a node or kills a
//! family. The working LP merely proposes duals, so its rounding can cost time but not a proof.

use super::working_lp::{Basis, Columns, Duals, WorkingLp, ZERO};
use crate::exact::families::Families;
use crate::exact::log_det::LogDetSearch;
use crate::exact::tuning::lp;
use crate::graph::VarSet;
use crate::run::{Control, Phase};
use itertools::Itertools;
use rayon::prelude::*;

/// The cost of a family that the node has ruled out.
const DEAD: f64 = f64::INFINITY;
/// Generously more than the relative rounding in a sum over a few thousand rows.
const ROUNDING: f64 = 1e-14;
/// A guard against numerical cycles; pricing ends far sooner.
const MOST_PRICINGS: usize = 200;
/// Variables are priced in blocks of at least this many families, which stay in the cache.
const BLOCK: usize = 4096;

/// A branch: the arc is in the graph, or it is not.
#[derive(Debug, Clone, Copy)]
pub struct Decision {
    pub parent: usize,
    pub child: usize,
    pub present: bool,
}

impl Decision {
    pub fn rules_out(self, families: &Families, family: usize) -> bool {
        let child = families.child(family);
        if child == self.child {
            families.has_parent(family, self.parent) != self.present
        } else {
            self.present && child == self.parent && families.has_parent(family, self.child)
        }
    }
}

pub struct Relaxation<'a> {
    pub lp: WorkingLp<'a>,
    pub families: &'a Families<'a>,
    /// No solution among the live families costs less.
    pub bound: f64,
    /// The node's name in a recorded proof.
    pub name: u64,
    costs: Vec<f64>,
    /// From the last pricing: each family's reduced cost above its variable's least.
    excess: Vec<f64>,
    in_lp: Vec<bool>,
    /// Work outside the simplex method.
    pub work: u64,
    /// Of all the work, what solving and pricing the LP took.
    pub solving: u64,
    /// At this much work in all, it keeps the bound that it has.
    pub most_work: u64,
    pub log_det: LogDetSearch<'a>,
}

impl<'a> Relaxation<'a> {
    /// `live` has one bit for each family.
    pub fn new(columns: Columns<'a>, basis: &Basis, live: &[u64], bound: f64) -> Self {
        let families = columns.families;
        let cost =
            |f: usize| if live[f / 64] >> (f % 64) & 1 == 1 { families.costs[f] } else { DEAD };
        let costs = (0..families.count()).map(cost).collect_vec();
        let in_lp = vec![false; families.count() + families.variables()];
        let lp = WorkingLp::new(columns, basis);
        Self {
            lp,
            families,
            bound,
            name: 0,
            excess: costs.clone(),
            costs,
            in_lp,
            work: 0,
            solving: 0,
            most_work: u64::MAX,
            log_det: LogDetSearch::default(),
        }
    }

    pub fn is_live(&self, family: usize) -> bool {
        self.costs[family] != DEAD
    }

    /// By family, from the last pricing. It is infinite for those that were dead by then.
    pub fn excess(&self) -> &[f64] {
        &self.excess
    }

    pub fn live_bits(&self) -> Vec<u64> {
        let word = |costs: &[f64]| {
            costs.iter().rev().fold(0, |word, &cost| word << 1 | u64::from(cost != DEAD))
        };
        self.costs.chunks(64).map(word).collect()
    }

    /// With room for the LP to grow in one round.
    pub fn bytes(&self) -> usize {
        2 * self.lp.simplex.bytes() + 3 * size_of_val(&self.costs[..])
    }

    pub fn total_work(&self) -> u64 {
        self.work + self.lp.simplex.work()
    }

    pub fn must_stop(&self, control: &Control) -> bool {
        self.total_work() >= self.most_work || control.stopped().is_some()
    }

    /// The real families with a positive value.
    pub fn support(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.lp
            .basic_columns()
            .filter(|&(column, value)| value > ZERO && column < self.families.count())
    }

    /// Each variable's family, if the point gives every one a single family.
    pub fn integral_choice(&self) -> Option<Vec<usize>> {
        self.families.whole_choice(self.support(), 10.0 * ZERO)
    }

    /// Applies a branch, and kills the families that would close a cycle with the arcs now certain.
    pub fn decide(&mut self, decision: Decision) {
        let families = self.families;
        for family in families.of(decision.child).chain(families.of(decision.parent)) {
            if decision.rules_out(families, family) {
                self.costs[family] = DEAD;
            }
        }
        let mut ancestors =
            (0..families.variables()).map(|v| self.certain_parents(v)).collect_vec();
        for middle in 0..ancestors.len() {
            let above = ancestors[middle].clone();
            if !above.is_empty() {
                ancestors
                    .iter_mut()
                    .filter(|set| set.contains(middle))
                    .for_each(|set| set.add_all(&above));
            }
        }
        let mut is_descendant = vec![false; ancestors.len()];
        for variable in ancestors.iter().fold(VarSet::new(), |all, set| all.union(set)).iter() {
            is_descendant
                .iter_mut()
                .zip(&ancestors)
                .for_each(|(flag, set)| *flag = set.contains(variable));
            for family in families.of(variable) {
                if self.is_live(family)
                    && families.parents(family).any(|parent| is_descendant[parent])
                {
                    self.costs[family] = DEAD;
                }
            }
        }
        self.work += 3 * families.count() as u64;
    }

    fn certain_parents(&self, child: usize) -> VarSet {
        let mut live = self.live_families(child).map(|family| self.families.parent_set(family));
        let mut certain = live.next().cloned().unwrap_or_default();
        while let Some(parents) = live.next().filter(|_| !certain.is_empty()) {
            certain = certain.intersection(parents);
        }
        certain
    }

    pub fn live_families(&self, child: usize) -> impl Iterator<Item = usize> + '_ {
        self.families.of(child).filter(|&family| self.is_live(family))
    }

    /// Solves and prices until the bound is close to the LP's value, and kills the families that no
    /// solution below `cutoff` can use.
    pub fn solve(&mut self, cutoff: f64, control: &Control) {
        let (meter, work_before) = (control.meter(Phase::Lp), self.total_work());
        self.optimise_and_price(cutoff, control);
        meter.charge(self.total_work() - work_before);
        self.solving += self.total_work() - work_before;
    }

    fn optimise_and_price(&mut self, cutoff: f64, control: &Control) {
        let (finest, mut is_exact) = (self.lp.columns.tolerance, false);
        for _ in 0..MOST_PRICINGS {
            // While the gap is wide, the last digits of the LP are not worth their pivots.
            let share =
                if is_exact { 0.0 } else { lp::LOOSENESS / self.families.variables() as f64 };
            let tolerance = finest.max(share * (cutoff - self.bound));
            let costs = &self.costs;
            let is_dead = |family: usize| costs.get(family) == Some(&DEAD);
            let most_work = self.most_work.saturating_sub(self.work);
            let must_stop = |work: u64| work >= most_work || control.stopped().is_some();
            let solved = self.lp.optimise(is_dead, tolerance, must_stop);
            let bound = self.apply(&self.lp.duals(), cutoff);
            if self.bound >= cutoff {
                return;
            }
            let shortfall = self.lp.simplex.objective() - bound;
            let is_close = shortfall <= lp::CLOSE_ENOUGH * (cutoff - bound)
                && self.integral_choice().is_none();
            if !solved || is_close || self.must_stop(control) {
                return;
            }
            if !self.add_improving_families(tolerance) && std::mem::replace(&mut is_exact, true) {
                return;
            }
        }
    }

    /// Raises the bound by any duals, and kills the families that they rule out below `cutoff`.
    /// Returns their own bound.
    pub fn apply(&mut self, duals: &Duals, cutoff: f64) -> f64 {
        let bound = self.price(duals);
        self.record_pricing(duals, bound, cutoff - bound);
        self.bound = self.bound.max(bound);
        if self.bound < cutoff && self.lp.columns.fixing {
            let room = cutoff - bound;
            for (cost, &excess) in self.costs.iter_mut().zip(&self.excess) {
                *cost = if excess >= room { DEAD } else { *cost };
            }
        }
        bound
    }

    /// The bound from these duals. It leaves each family's excess behind.
    fn price(&mut self, duals: &Duals) -> f64 {
        let (families, costs, mut rest) = (self.families, &self.costs, &mut self.excess[..]);
        let (mut blocks, mut first) = (Vec::new(), 0);
        for child in 0..families.variables() {
            let length = families.of(child).end - families.of(first).start;
            if length >= BLOCK || child + 1 == families.variables() {
                blocks.extend(rest.split_off_mut(..length).map(|own| (first..child + 1, own)));
                first = child + 1;
            }
        }
        let least_of_block = |(children, excess): (std::ops::Range<usize>, &mut [f64])| -> f64 {
            let first = families.of(children.start).start;
            excess.copy_from_slice(&costs[first..][..excess.len()]);
            duals.iter().for_each(|(row, dual)| row.charge(families, &children, *dual, excess));
            let own = children.map(|child| families.of(child));
            own.map(|own| subtract_least(&mut excess[own.start - first..own.end - first])).sum()
        };
        let leasts: Vec<f64> = blocks.into_par_iter().with_min_len(4).map(least_of_block).collect();
        let (mut bound, mut size) = (leasts.into_iter().sum::<f64>(), 0.0);
        for (row, dual) in duals {
            bound -= dual * row.limit;
            size += dual * (row.limit.abs() + 1.0);
            self.work += row.length() as u64 / 4;
        }
        self.work += 2 * families.count() as u64;
        if bound.is_nan() { 0.0 } else { bound - ROUNDING * size }
    }

    /// Runs `choose` with the LP's columns marked, and adds the families that it picks.
    fn add_chosen(&mut self, choose: impl FnOnce(&Self) -> Vec<usize>) -> bool {
        let present = self.lp.families().to_vec();
        present.iter().for_each(|&family| self.in_lp[family] = true);
        let chosen = choose(self);
        present.iter().for_each(|&family| self.in_lp[family] = false);
        self.lp.add_families(&chosen);
        !chosen.is_empty()
    }

    /// Adds the live families of least excess that the LP lacks.
    pub fn add_cheapest(&mut self, count: usize) {
        self.add_chosen(|this| this.cheapest(0..this.families.count(), DEAD, count));
        self.work += 3 * self.families.count() as u64;
    }

    /// The `count` live families outside the LP with the least excess, below `limit`.
    fn cheapest(&self, families: std::ops::Range<usize>, limit: f64, count: usize) -> Vec<usize> {
        let mut found = families
            .filter(|&f| self.excess[f] < limit && self.is_live(f) && !self.in_lp[f])
            .collect_vec();
        if found.len() > count {
            found.select_nth_unstable_by(count, |&a, &b| self.excess[a].total_cmp(&self.excess[b]));
            found.truncate(count);
        }
        found
    }

    fn add_improving_families(&mut self, tolerance: f64) -> bool {
        let columns = self.lp.columns;
        let mut of_basic = vec![DEAD; self.families.variables()];
        for (column, _) in self.lp.basic_columns() {
            let level = &mut of_basic[columns.child(column)];
            *level = level.min(self.excess.get(column).copied().unwrap_or(DEAD));
        }
        self.add_chosen(|this| {
            let short = of_basic.iter().enumerate().filter(|(_, level)| **level > tolerance);
            let improving = |(child, level): (usize, &f64)| {
                this.cheapest(this.families.of(child), level - tolerance, lp::ENTERING)
            };
            short.flat_map(improving).collect()
        })
    }

    /// Keeps the working set near its size: drops idle cuts and dear families, or adds cheap ones.
    pub fn tidy(&mut self) {
        let for_rows = |rows| (lp::COLUMNS_PER_ROW * rows as f64) as usize + lp::EXTRA_COLUMNS;
        let (wanted, idle) = self.lp.retire(lp::PATIENCE, for_rows, |f| self.costs[f] == DEAD);
        if idle < wanted * 3 / 4 {
            self.add_cheapest(wanted - idle);
        }
    }
}

crate::run::vectorised! {
    /// Returns the least value, which is infinite if all are.
    fn subtract_least(values: &mut [f64]) -> f64 {
        let smaller = |a: f64, b: f64| if b < a { b } else { a };
        let (blocks, rest) = values.as_chunks::<8>();
        let lanes = blocks.iter().fold([DEAD; 8], |lanes, block| std::array::from_fn(|j| smaller(lanes[j], block[j])));
        let least = lanes.iter().chain(rest).copied().fold(DEAD, smaller);
        if least != DEAD {
            values.iter_mut().for_each(|value| *value -= least);
        }
        least
    }
}
