//! Scoring every family worth keeping, one size of set at a time.
//!
//! A set S holds the family (i | S∖i) of each of its members. For each, the sweep remembers the best
//! kept score among that family and its subsets, which is all that the next size needs for pruning.
//! Infinity there means that the family and all its supersets are ruled out.

mod level;
mod outlook;
mod rules;
mod state;
mod step;

pub use rules::tie;
pub use state::{MOST_FLAWED, Sweep};

use super::Request;
use super::budget::Budget;
use super::kept::Kept;
use super::scorer::{Group, Scorer};
use super::set_function::Batch;
use crate::graph::VarSet;
use crate::run::Event;
use level::{Level, Prefix, RULED_OUT};
use outlook::Outlook;
use rayon::prelude::*;
use rules::Rules;
use smallvec::SmallVec;
use state::{Harvest, Stage};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use step::Step;

/// A thread tells the budget of its work in amounts of about this.
const WORK_PER_REPORT: f64 = 50_000.0;
/// The pairs all grow from one stem, so their work is cut into this many parts for the threads.
const PARTS_OF_FIRST_STEM: usize = 16;
/// Up to this parent limit, a sweep for a few children counts every set of parents.
const MOST_PARENTS_ALL_COUNTED: usize = 4;

/// What the sweep has found, besides the families.
pub struct Swept {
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
        budget: &'a Budget,
    ) -> Self {
        let rules = Rules::new(scorer.table, group.engine.function(), request, batch.variables());
        Self { scorer, group, batch, rules, budget }
    }

    /// Adds every kept family that has a parent to `families`.
    pub fn run(self, families: &mut Vec<Kept>) -> Swept {
        let most_parents = self.rules.max_parents.min(self.rules.variables.len().saturating_sub(1));
        let budget = self.budget;
        budget.hold(self.batch.bytes());
        let (mut level, mut flawed) = (self.first_level(), Vec::new());
        let mut outlook = Outlook::new(self.rules.variables.len(), most_parents);
        for parents in 1..=most_parents {
            if level.prefixes.is_empty() || budget.stopped().is_some() {
                break;
            }
            let (is_last, before) = (parents == most_parents, budget.spent());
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
            budget.release(level.bytes());
            level = Level::new(harvest.prefixes, level.prefixes.len());
            if let Some(work) = budget.work_left().filter(|_| !level.prefixes.is_empty()) {
                outlook.record(harvest.sets, budget.spent().saturating_sub(before), level.bytes());
                let room = budget.bytes_left().saturating_add(level.bytes());
                outlook.obstacle(work, room).into_iter().for_each(|stop| budget.give_up(stop));
            }
        }
        budget.release(level.bytes() + self.batch.bytes());
        flawed.truncate(MOST_FLAWED);
        Swept { given_up: self.rules.given_up(), flawed }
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
        self.budget.hold(empty.bytes());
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
                self.budget.control.report(Event::Progress { stage: &name, done, total: 100 });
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
        if lasts.is_empty() || self.budget.cut_short().is_some() {
            return harvest;
        }
        let (budget, mut step) = (self.budget, Step::new(self, stage, place));
        for last in lasts {
            if budget.stopped().is_some() {
                break;
            }
            let families = harvest.count();
            let prefix = step.take(last, &mut harvest);
            let bytes = (harvest.count() - families) * budget.family_bytes
                + prefix.as_ref().map_or(0, Prefix::bytes);
            harvest.prefixes.extend(prefix);
            if bytes > 0 {
                budget.hold(bytes);
            }
            if step.work > WORK_PER_REPORT {
                budget.spend(std::mem::take(&mut step.work) as u64);
            }
        }
        budget.spend(step.work as u64);
        harvest
    }
}
