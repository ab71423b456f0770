//! Any local score on demand.
//!
//! A row in which a variable was set says nothing about its causes (Cooper and Yoo, 1999), so there
//! is one set function for each *group* of variables that were set in the same rows.

use super::alike::Alike;
use super::definition::{Engine, Setup};
use super::family::priced;
use super::{Score, ScoreFunction};
use crate::data::Table;
use crate::graph::{Dag, VarSet};
use crate::run::Control;
use crate::stats::Sample;
use rustc_hash::FxHashMap;
use std::sync::{PoisonError, RwLock};

/// The most bytes of remembered values, unless the memory limit allows fewer.
const MOST_REMEMBERED: usize = 150 << 20;
/// Remembered values, and scatter matrices, may each take one part in this many of the limit.
const MEMORY_SHARE: usize = 4;
/// What a value costs in a hash table, which may be half empty.
const ENTRY_BYTES: usize = 64;

/// Shared freely between threads. The table must have passed [`super::validate`].
pub struct Scorer<'a> {
    pub(super) table: &'a Table,
    pub(super) function: ScoreFunction,
    pub(super) groups: Vec<Group<'a>>,
    pub(super) group_of: Vec<usize>,
    most_remembered: usize,
}

pub(super) struct Group<'a> {
    pub children: VarSet,
    pub engine: Engine<'a>,
    known: RwLock<Known>,
}

#[derive(Default)]
struct Known {
    values: FxHashMap<VarSet, f64>,
    bytes: usize,
}

impl<'a> Scorer<'a> {
    pub fn new(table: &'a Table, function: ScoreFunction) -> Self {
        Self::within(table, function, &Control::default())
    }

    /// The score of one graph, which may be asked for after a limit has come. So the scatter matrix of
    /// a wide table is worked out only if the graph needs much of it.
    pub fn of_graph(table: &'a Table, function: ScoreFunction, dag: &Dag) -> f64 {
        /// A correlation worked out alone costs about this many of a whole matrix.
        const ALONE: usize = 16;
        let pairs: usize = dag.families().map(|(_, parents)| (parents.len() + 1).pow(2)).sum();
        let mut control = Control::default();
        if ALONE * pairs < table.variables().pow(2) {
            control = control.with_memory_limit(0);
        }
        Self::within(table, function, &control).total(dag)
    }

    /// Keeps to the run's memory limit, and cuts its set-up short when the run stops. The scores are
    /// the same either way, only slower to come.
    pub fn within(table: &'a Table, function: ScoreFunction, control: &Control) -> Self {
        debug_assert_ne!(function.score, Score::Auto);
        let control = &control.silent();
        let alike = Alike::all(table);
        let bytes = control.memory_limit() / MEMORY_SHARE / alike.len().max(1);
        let mut group_of = vec![0; table.variables()];
        let group = |(place, Alike { children, set_in })| {
            children.iter().for_each(|child| group_of[child] = place);
            let sample = Sample::new(table, &set_in);
            let (ess, price, control) =
                (function.ess, function.price(sample.size), control.clone());
            let setup = Setup { table, sample, ess, price, bytes, control };
            let engine = (function.score.definition().engine)(setup);
            Group { children, engine, known: RwLock::default() }
        };
        let groups = alike.into_iter().enumerate().map(group).collect();
        Self {
            table,
            function,
            groups,
            group_of,
            most_remembered: MOST_REMEMBERED.min(control.memory_limit() / MEMORY_SHARE),
        }
    }

    /// local(child | parents): −∞ if the model rules the family out, and never NaN.
    pub fn local(&self, child: usize, parents: &VarSet) -> f64 {
        if self.table.design.unscored.contains(child) {
            return if parents.is_empty() { 0.0 } else { f64::NEG_INFINITY };
        }
        if !parents.iter().all(|parent| self.allows_arc(parent, child)) {
            return f64::NEG_INFINITY;
        }
        let group = self.group(child);
        self.local_from(group, self.value(group, &parents.with(child)), child, parents)
    }

    /// The same for allowed arcs, given the engine's f(S) of the family.
    pub(super) fn local_from(
        &self,
        group: &Group<'a>,
        family: f64,
        child: usize,
        parents: &VarSet,
    ) -> f64 {
        let local = match family - self.value(group, parents) {
            difference if !difference.is_nan() || family.is_infinite() => difference,
            _ => group.engine.function().local(child, parents),
        };
        let local = priced(local, self.function.edge_penalty, parents.len());
        if local.is_finite() { local } else { f64::NEG_INFINITY }
    }

    /// The score of a whole DAG.
    pub fn total(&self, dag: &Dag) -> f64 {
        dag.families().map(|(child, parents)| self.local(child, parents)).sum()
    }

    /// False if the model has no such arc, whatever the rows hold.
    #[inline]
    pub fn allows_arc(&self, parent: usize, child: usize) -> bool {
        self.function.allows_arc(self.table, parent, child)
    }

    /// Whether [`Self::set_score`] gives every local score. Interventions make that false.
    pub fn is_one_set_function(&self) -> bool {
        self.groups.len() <= 1
    }

    /// f(S), if there is one set function. It is not finite if S has no value.
    pub fn set_score(&self, set: &VarSet) -> f64 {
        debug_assert!(self.is_one_set_function());
        let pairs = set.len() * set.len().saturating_sub(1) / 2;
        let value = |set: &VarSet| self.value(&self.groups[0], set);
        let unscored = set.intersection(&self.table.design.unscored);
        let own = unscored.iter().map(|v| value(&VarSet::single(v)) - value(&VarSet::new()));
        priced(value(set) - own.sum::<f64>(), self.function.edge_penalty, pairs)
    }

    pub(super) fn group(&self, child: usize) -> &Group<'a> {
        &self.groups[self.group_of[child]]
    }

    /// A group's f(S) without the price on edges, remembered until memory is short.
    pub(super) fn value(&self, group: &Group<'a>, set: &VarSet) -> f64 {
        let known = group.known.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(&value) = known.values.get(set) {
            return value;
        }
        drop(known);
        let value = group.engine.function().value(set);
        let mut known = group.known.write().unwrap_or_else(PoisonError::into_inner);
        if known.bytes >= self.most_remembered / self.groups.len() {
            known.values.clear();
            known.bytes = 0;
        }
        known.bytes += ENTRY_BYTES + self.table.variables() / 8;
        known.values.insert(set.clone(), value);
        value
    }
}
