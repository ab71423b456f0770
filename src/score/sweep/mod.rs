//! Scoring every family worth keeping, one size of set at a time.
//!
//! A set S holds the family (i | S∖i) of each of its members. For each, the sweep remembers the best
//! kept score among that family and its subsets, which is all that the next size needs for pruning.
//! Infinity there means that the family and all its supersets are ruled out.

mod level;
mod rules;
mod state;
mod step;

#[cfg(test)]
pub use rules::tie;
pub use state::Sweep;

use super::Request;
use super::kept::Kept;
use super::scorer::{Group, Scorer};
use super::set_function::Batch;
use crate::graph::VarSet;
use crate::run::{Control, Event, Stop};
use level::{Level, Prefix, RULED_OUT};
use rayon::prelude::*;
use rules::Rules;
use smallvec::SmallVec;
use state::{Harvest, MOST_FLAWED, Stage};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use step::Step;

/// What a kept family comes to cost, with the copies that the solvers make.
const BYTES_PER_FAMILY: usize = 256;
/// The pairs all grow from one stem, so their work is cut into this many parts for the threads.
const PARTS_OF_FIRST_STEM: usize = 16;
/// Up to this parent limit, a sweep for a few children counts every set of parents.
const MOST_PARENTS_ALL_COUNTED: usize = 4;

/// What the sweep has found, besides the families.
pub struct Swept {
    pub stop: Option<Stop>,
    pub given_up: f64,
    /// Some sets that a family needed and that the model cannot be fitted to, smallest first.
    pub flawed: Vec<VarSet>,
}

impl<'a> Sweep<'a> {
    pub fn new(
        scorer: &'a Scorer,
        group: &'a Group,
        batch: &'a dyn Batch,
        request: &'a Request,
        bytes: &'a AtomicUsize,
        control: &'a Control,
    ) -> Self {
        let rules = Rules::new(scorer.table, group.engine.function(), request, batch.variables());
        let memory_limit = control.memory_limit().saturating_sub(batch.bytes());
        Self { scorer, group, batch, rules, control, bytes, memory_limit, stop: OnceLock::new() }
    }

    /// Adds every kept family that has a parent to `families`.
    pub fn run(self, families: &mut Vec<Kept>) -> Swept {
        let most_parents = self.rules.max_parents.min(self.rules.variables.len().saturating_sub(1));
        let (mut level, mut flawed) = (self.first_level(), Vec::new());
        for parents in 1..=most_parents {
            if level.prefixes.is_empty() || self.must_stop() {
                break;
            }
            let is_last = parents == most_parents;
            let harvest = self.next_level(&Stage {
                level: &level,
                parents,
                ceilings: self.rules.ceilings(parents),
                next_ceilings: (!is_last).then(|| self.rules.ceilings(parents + 1)),
                keeps_all: !is_last
                    && !self.scorer.is_one_set_function()
                    && most_parents <= MOST_PARENTS_ALL_COUNTED,
                bounds_entropy: self.scorer.function.score.definition().bounds_entropy,
            });
            families.extend(harvest.families);
            flawed.extend(harvest.flawed);
            self.bytes.fetch_sub(level.bytes(), Relaxed);
            level = Level::new(harvest.prefixes, level.prefixes.len());
        }
        self.bytes.fetch_sub(level.bytes(), Relaxed);
        flawed.truncate(MOST_FLAWED);
        Swept { given_up: self.rules.given_up(), stop: self.stop.into_inner(), flawed }
    }

    fn first_level(&self) -> Level {
        let (Self { rules, scorer, group, .. }, none) = (self, VarSet::new());
        let values: Vec<f64> =
            rules.variables.iter().map(|&v| scorer.value(group, &VarSet::single(v))).collect();
        let best = |(child, &value): (usize, &f64)| match &rules.requirements[child] {
            _ if !rules.wants(child) => RULED_OUT,
            Some(required) if !required.parents.is_empty() => f64::NEG_INFINITY,
            _ => scorer.local_from(group, value, rules.variables[child], &none),
        };
        let (filled, open) = (vec![0.0; values.len()], vec![f64::NEG_INFINITY; values.len()]);
        let best = values.iter().enumerate().map(best).collect();
        let records = [values, filled, open, best].concat();
        let empty = Prefix { members: SmallVec::new(), next: 0, without: SmallVec::new(), records };
        self.bytes.fetch_add(empty.bytes(), Relaxed);
        Level::new(vec![empty], 0)
    }

    /// A set is worth counting only if some subset of it is, so every prefix to count is a stem (a
    /// prefix of the last level) with one more member.
    fn next_level(&self, stage: &Stage) -> Harvest {
        let (end, stems) = (self.rules.variables.len(), &stage.level.prefixes);
        let plural = if stage.parents == 1 { "" } else { "s" };
        let name = format!("scoring sets of {} parent{plural}", stage.parents);
        let weight =
            |lasts: &Range<usize>| ((end - lasts.start).pow(2) - (end - lasts.end).pow(2)) as u64;
        let whole = |stem: &Prefix| stem.next..end - 1;
        let total: u64 = stems.iter().map(|stem| weight(&whole(stem))).sum();
        let done = AtomicU64::new(0);
        let grow = |place: usize, lasts: Range<usize>| {
            let work = weight(&lasts);
            let harvest = self.grow(stage, place, lasts);
            let before = done.fetch_add(work, Relaxed);
            let percent = |work: u64| (100.0 * work as f64 / total as f64) as u64;
            if before == 0 || percent(before) != percent(before + work) {
                let done = percent(before);
                self.control.report(Event::Progress { stage: &name, done, total: 100 });
            }
            harvest
        };
        if stage.parents == 1 {
            let length = end.div_ceil(PARTS_OF_FIRST_STEM).max(4);
            let firsts = (0..end - 1).into_par_iter().step_by(length);
            let parts = firsts.map(|first| grow(0, first..(first + length).min(end - 1)));
            return parts.reduce(Harvest::default, Harvest::join);
        }
        let parts = stems.par_iter().enumerate().map(|(place, stem)| grow(place, whole(stem)));
        parts.reduce(Harvest::default, Harvest::join)
    }

    fn grow(&self, stage: &Stage, place: usize, lasts: Range<usize>) -> Harvest {
        let mut harvest = Harvest::default();
        if lasts.is_empty() || self.stop.get().is_some() {
            return harvest;
        }
        let family_bytes = BYTES_PER_FAMILY + self.scorer.table.variables() / 2;
        let mut step = Step::new(self, stage, place);
        for last in lasts {
            if self.must_stop() {
                break;
            }
            let families = harvest.count();
            let prefix = step.take(last, &mut harvest);
            let bytes = (harvest.count() - families) * family_bytes
                + prefix.as_ref().map_or(0, Prefix::bytes);
            harvest.prefixes.extend(prefix);
            if bytes > 0 && self.bytes.fetch_add(bytes, Relaxed) + bytes > self.memory_limit {
                self.stop.get_or_init(|| Stop::MemoryLimit);
            }
        }
        harvest
    }

    fn must_stop(&self) -> bool {
        if let Some(stop) = self.control.stopped() {
            self.stop.get_or_init(|| stop);
        }
        self.stop.get().is_some()
    }
}
