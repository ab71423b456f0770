//! The best classes that local search knows: from each, change one family of one of its DAGs.
//!
//! A class is recognised by its score under a random set function, which equivalent DAGs share. Two
//! classes that share it by chance count as one, which only leaves the floor lower.

use super::reversals::Reversals;
use crate::analysis::budget::Budget;
use crate::analysis::study::Study;
use crate::exact::Families;
use crate::graph::{Dag, VarSet};
use crate::outcome::optimality_tolerance;
use crate::run::Control;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The floor lies this share of the tolerance above the last class, so that its ties need no search.
const TIE_SHARE: f64 = 0.1;

/// What the neighbours of one DAG cost, for each variable and for each one offered.
const WORK_PER_VARIABLE: u64 = 400;
const WORK_PER_OFFER: u64 = 300;

/// A score as a key that sorts as it does.
pub fn sortable(score: f64) -> i64 {
    let bits = score.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// A class's score, sortable, and its signature.
type Key = (i64, u64);

pub struct Rivals<'a> {
    families: &'a Families<'a>,
    reversals: Reversals<'a>,
    /// By family: its local score under the random set function.
    signatures: Vec<u64>,
    count: usize,
    budget: &'a Budget,
    /// The best DAG known of each of the best classes.
    best: BTreeMap<Key, Vec<usize>>,
    unexplored: BTreeSet<Key>,
    /// The best score met, by signature.
    seen: FxHashMap<u64, f64>,
    /// By variable: the parent sets that it has in the DAGs explored.
    pub used: Vec<FxHashSet<VarSet>>,
}

impl<'a> Rivals<'a> {
    pub fn new(families: &'a Families, study: &Study<'a>, count: usize) -> Self {
        let Study { regimes, budget, .. } = *study;
        let (hasher, observed) = (BuildHasherDefault::<DefaultHasher>::default(), [VarSet::new()]);
        let signature = |family: usize| {
            let (child, parents) = (families.child(family), families.parent_set(family));
            let step = |regime: &VarSet| {
                let value = |set: &VarSet| hasher.hash_one((regime, set));
                value(&parents.with(child)).wrapping_sub(value(parents))
            };
            let counted = regimes.iter().chain(&observed).filter(|regime| !regime.contains(child));
            counted.map(step).fold(0, u64::wrapping_add)
        };
        Self {
            families,
            reversals: Reversals::new(families, regimes),
            signatures: (0..families.count()).map(signature).collect(),
            count,
            budget,
            best: BTreeMap::new(),
            unexplored: BTreeSet::new(),
            seen: FxHashMap::default(),
            used: vec![FxHashSet::default(); families.variables()],
        }
    }

    /// Graphs that score no more than this cannot change the list; −∞ while it is too short.
    pub fn floor(&self) -> f64 {
        let last = self.best.values().next().filter(|_| self.best.len() == self.count);
        last.map_or(f64::NEG_INFINITY, |choice| {
            let score = self.families.total(choice);
            score + TIE_SHARE * optimality_tolerance(score)
        })
    }

    /// Best first.
    pub fn graphs(&self) -> impl Iterator<Item = (Dag, f64)> + '_ {
        let families = self.families;
        self.best.values().rev().map(|choice| (families.graph(choice), families.total(choice)))
    }

    /// Takes in some solutions, and all that local search reaches from them.
    pub fn explore(&mut self, graphs: &[Dag], control: &Control) {
        let choices = graphs.iter().filter_map(|dag| self.families.choice(dag)).collect_vec();
        choices.iter().for_each(|choice| self.offer(choice.clone()));
        // The first may be a DAG of a known class that the turns did not reach.
        choices.first().into_iter().for_each(|choice| self.explore_class(choice, control));
        while let Some(key) = self.unexplored.pop_last().filter(|_| self.goes_on(control)) {
            self.explore_class(&self.best[&key].clone(), control);
        }
    }

    fn goes_on(&self, control: &Control) -> bool {
        control.stopped().is_none() && self.budget.affords(1)
    }

    /// Whether a DAG is of a new class, or the best of its class so far.
    fn is_news(&self, signature: u64, score: f64) -> bool {
        let gains = |known: &f64| score > known + TIE_SHARE * optimality_tolerance(score);
        self.seen.get(&signature).is_none_or(gains)
    }

    fn signature(&self, choice: &[usize]) -> u64 {
        choice.iter().map(|&family| self.signatures[family]).fold(0, u64::wrapping_add)
    }

    fn offer(&mut self, choice: Vec<usize>) {
        let (score, signature) = (self.families.total(&choice), self.signature(&choice));
        self.budget.spend(WORK_PER_OFFER + 4 * choice.len() as u64);
        if self.is_news(signature, score) {
            if let Some(worse) = self.seen.insert(signature, score) {
                self.best.remove(&(sortable(worse), signature));
                self.unexplored.remove(&(sortable(worse), signature));
            }
            let key = (sortable(score), signature);
            self.best.insert(key, choice);
            self.unexplored.insert(key);
            if self.best.len() > self.count {
                self.best.pop_first().inspect(|(worst, _)| _ = self.unexplored.remove(worst));
            }
        }
    }

    /// A class can have very many DAGs, so only those are visited that bring a new family.
    fn explore_class(&mut self, first: &[usize], control: &Control) {
        let mut turns = FxHashMap::default();
        let mut met: FxHashSet<usize> = first.iter().copied().collect();
        let mut waiting = vec![first.to_vec()];
        while let Some(choice) = waiting.pop() {
            for (child, &family) in choice.iter().enumerate() {
                self.used[child].insert(self.families.parent_set(family).clone());
                let of_family = || self.reversals.of_family(family).collect_vec();
                for turn in turns.entry(family).or_insert_with(of_family) {
                    if choice[turn.from] == turn.covering
                        && met.insert(turn.from_family) | met.insert(turn.to_family)
                    {
                        let mut turned = choice.clone();
                        turn.apply(&mut turned);
                        waiting.push(turned);
                    }
                }
            }
            if !self.goes_on(control) {
                return;
            }
            self.budget.spend(WORK_PER_VARIABLE * choice.len() as u64);
            self.offer_neighbours(&choice);
            self.offer(choice);
        }
    }

    fn offer_neighbours(&mut self, choice: &[usize]) {
        let families = self.families;
        let dag = families.graph(choice);
        let (score, signature, mut floor) =
            (families.total(choice), self.signature(choice), self.floor());
        for (child, below) in descendants(&dag).iter().enumerate() {
            let own = choice[child];
            let others = signature.wrapping_sub(self.signatures[own]);
            let needed = families
                .problem
                .knowledge
                .required_neighbours(child)
                .intersection(dag.parents(child));
            for family in families.of(child) {
                let changed = score + (families.costs[own] - families.costs[family]);
                if changed <= floor {
                    break;
                }
                let parents = families.parent_set(family);
                if !parents.intersects(below)
                    && needed.is_subset(parents)
                    && self.is_news(others.wrapping_add(self.signatures[family]), changed)
                {
                    let mut neighbour = choice.to_vec();
                    neighbour[child] = family;
                    self.offer(neighbour);
                    floor = self.floor();
                }
            }
        }
    }
}

/// By variable, itself included.
fn descendants(dag: &Dag) -> Vec<VarSet> {
    let mut below = (0..dag.variables()).map(VarSet::single).collect_vec();
    for child in dag.topological_order().into_iter().flatten().rev() {
        let own = below[child].clone();
        dag.parents(child).iter().for_each(|parent| below[parent].add_all(&own));
    }
    below
}
