//! Good graphs from local search over orders. In an order each variable takes its best family among
//! its predecessors; a move puts one variable in its best position.

use super::families::Families;
use super::incumbent::Incumbent;
use super::neighbourhoods;
use super::tuning::orders::{KICK, TEMPERATURE};
use crate::graph::{Dag, VarSet};
use crate::run::{Control, Phase, Random};
use itertools::Itertools;
use rand::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Stands for the family of a variable that has none in the present order.
const NONE: usize = usize::MAX;

/// What all walks over one problem share.
pub struct Orders<'a> {
    families: &'a Families<'a>,
    /// By variable: the children whose choice it can change, each with the families that hold it.
    users: Vec<Vec<(usize, Vec<u32>)>>,
    ceiling: f64,
}

/// An order, with each variable's best family in it.
#[derive(Clone)]
pub struct Walk {
    order: Vec<usize>,
    positions: Vec<usize>,
    choice: Vec<usize>,
    cost: f64,
}

/// The variables still to be tried, and room for the sums of one move.
struct Scratch {
    queue: Vec<usize>,
    queued: Vec<bool>,
    changes: Vec<f64>,
    own: Vec<f64>,
    work: u64,
}

impl Scratch {
    fn new(variables: usize) -> Self {
        let sums = vec![0.0; variables];
        Self {
            queue: Vec::new(),
            queued: vec![false; variables],
            changes: sums.clone(),
            own: sums,
            work: 0,
        }
    }

    fn push(&mut self, variable: usize) {
        if !std::mem::replace(&mut self.queued[variable], true) {
            self.queue.push(variable);
        }
    }
}

impl<'a> Orders<'a> {
    pub fn new(families: &'a Families) -> Self {
        let mut users: Vec<Vec<(usize, Vec<u32>)>> = vec![Vec::new(); families.variables()];
        for child in 0..families.variables() {
            let neighbours = families.problem.knowledge.required_neighbours(child);
            neighbours.iter().for_each(|other| users[other].push((child, Vec::new())));
            for family in families.of(child) {
                for parent in families.parents(family) {
                    match users[parent].last_mut() {
                        Some((user, list)) if *user == child => list.push(family as u32),
                        _ => users[parent].push((child, vec![family as u32])),
                    }
                }
            }
        }
        Self { families, users, ceiling: families.ceiling() }
    }

    /// An order in which every variable has a family, if there is one and no adjacency is required:
    /// next comes the variable that loses least by it.
    pub fn greedy_order(&self) -> Vec<usize> {
        let variables = self.families.variables();
        let mut placed = vec![false; variables];
        let mut best =
            (0..variables).map(|v| self.first_fit(v, self.families.of(v), |_| false)).collect_vec();
        let mut order = Vec::with_capacity(variables);
        // Costs are not negative, so their bits are in their order.
        let entry =
            |variable: usize, family: usize| Reverse((self.cost(family).to_bits(), variable));
        let mut waiting: BinaryHeap<_> =
            best.iter().enumerate().map(|(v, &f)| entry(v, f)).collect();
        while let Some(Reverse((_, next))) = waiting.pop() {
            if std::mem::replace(&mut placed[next], true) {
                continue;
            }
            order.push(next);
            for (child, holding) in self.users[next].iter().filter(|user| !placed[user.0]) {
                let better = holding.iter().map(|&f| f as usize).take_while(|&f| f < best[*child]);
                let family = self.first_fit(*child, better, |v| placed[v]);
                if family < best[*child] {
                    best[*child] = family;
                    waiting.push(entry(*child, family));
                }
            }
        }
        order
    }

    /// Descends from `order` to a local optimum and offers it. Returns the walk and the work.
    pub fn descend(
        &self,
        order: Vec<usize>,
        incumbent: &mut Incumbent,
        control: &Control,
    ) -> (Walk, u64) {
        let meter = control.meter(Phase::LocalSearch);
        let mut walk = self.walk(order);
        let mut scratch = Scratch::new(walk.order.len());
        self.offer(&walk, incumbent);
        loop {
            let before = walk.cost;
            (0..walk.order.len()).for_each(|variable| scratch.push(variable));
            self.settle(&mut walk, &mut scratch, control);
            if walk.cost >= before {
                self.offer(&walk, incumbent);
                meter.charge(scratch.work);
                return (walk, scratch.work);
            }
        }
    }

    /// Iterated local search for about `budget` work: kick a few variables, descend, and go on from
    /// there unless it is much worse.
    pub fn wander(
        &self,
        walk: &mut Walk,
        budget: u64,
        incumbent: &mut Incumbent,
        random: &mut Random,
        control: &Control,
    ) {
        let meter = control.meter(Phase::LocalSearch);
        let variables = walk.order.len();
        let mut scratch = Scratch::new(variables);
        while scratch.work < budget && control.stopped().is_none() {
            let mut trial = self.walk(self.shuffled(walk, random));
            scratch.work += 100 * variables as u64;
            for _ in 0..random.random_range(1..=KICK) {
                let (variable, position) =
                    (random.random_range(0..variables), random.random_range(0..variables));
                self.apply(&mut trial, variable, position, &mut scratch);
            }
            // Tried first, a kicked variable would only go back.
            scratch.queue.shuffle(random);
            self.settle(&mut trial, &mut scratch, control);
            self.offer(&trial, incumbent);
            let temperature = TEMPERATURE * incumbent.cost.min(walk.cost) / variables as f64;
            if trial.cost <= walk.cost - temperature * random.random::<f64>().ln() {
                *walk = trial;
            }
        }
        meter.charge(scratch.work);
    }

    /// Re-solves neighbourhoods of the walk's graph for about `budget` work, and goes on from there.
    pub fn mend(
        &self,
        walk: &mut Walk,
        budget: u64,
        incumbent: &mut Incumbent,
        random: &mut Random,
        control: &Control,
    ) {
        if !walk.choice.contains(&NONE) {
            let mut choice = walk.choice.clone();
            neighbourhoods::improve(self.families, &mut choice, budget, random, control);
            self.follow(walk, &self.families.graph(&choice));
            self.offer(walk, incumbent);
        }
    }

    /// Moves the walk to an order of the graph.
    pub fn follow(&self, walk: &mut Walk, dag: &Dag) {
        if let Some(order) = dag.topological_order() {
            *walk = self.walk(order);
        }
    }

    pub fn offer(&self, walk: &Walk, incumbent: &mut Incumbent) {
        if walk.cost < incumbent.cost && !walk.choice.contains(&NONE) {
            incumbent.offer(self.families, &walk.choice);
        }
    }

    pub fn walk(&self, order: Vec<usize>) -> Walk {
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &v)| positions[v] = position);
        let best =
            |v: usize| self.first_fit(v, self.families.of(v), |p| positions[p] < positions[v]);
        let choice = (0..order.len()).map(best).collect_vec();
        Walk { cost: choice.iter().map(|&f| self.cost(f)).sum(), order, positions, choice }
    }

    /// Another order of the same graph, which opens other moves at no cost.
    fn shuffled(&self, walk: &Walk, random: &mut Random) -> Vec<usize> {
        let mut times = vec![0u32; walk.order.len()];
        for &variable in &walk.order {
            let family = Some(walk.choice[variable]).filter(|&family| family != NONE);
            let ready = family.and_then(|f| self.families.parents(f).map(|p| times[p]).max());
            times[variable] = ready.unwrap_or(0) + 1 + (random.next_u32() >> 24).pow(2);
        }
        (0..times.len()).sorted_unstable_by_key(|&variable| (times[variable], variable)).collect()
    }

    #[inline]
    fn cost(&self, family: usize) -> f64 {
        self.families.costs.get(family).copied().unwrap_or(self.ceiling)
    }

    fn neighbours(&self, variable: usize) -> &VarSet {
        self.families.problem.knowledge.required_neighbours(variable)
    }

    /// The first of `options` whose parents all come before, and that holds every required
    /// neighbour that does.
    #[inline]
    fn first_fit(
        &self,
        child: usize,
        mut options: impl Iterator<Item = usize>,
        before: impl Fn(usize) -> bool,
    ) -> usize {
        let neighbours = self.neighbours(child);
        let keeps =
            |f: usize| neighbours.iter().all(|v| !before(v) || self.families.has_parent(f, v));
        let fits = |&f: &usize| {
            self.families.parents(f).all(&before) && (neighbours.is_empty() || keeps(f))
        };
        options.find(fits).unwrap_or(NONE)
    }

    /// The child's family if `moved` went to its other side.
    #[inline]
    fn after_crossing(&self, walk: &Walk, moved: usize, child: usize, holding: &[u32]) -> usize {
        let (present, place) = (walk.choice[child], walk.positions[child]);
        let arrives = walk.positions[moved] > place;
        let before = |v: usize| if v == moved { arrives } else { walk.positions[v] < place };
        if self.neighbours(child).contains(moved) {
            self.first_fit(child, self.families.of(child), before)
        } else if arrives {
            let better = holding.iter().map(|&f| f as usize).take_while(|&f| f < present);
            self.first_fit(child, better, before).min(present)
        } else if present != NONE && self.families.has_parent(present, moved) {
            self.first_fit(child, present + 1..self.families.of(child).end, before)
        } else {
            present
        }
    }

    fn settle(&self, walk: &mut Walk, scratch: &mut Scratch, control: &Control) {
        let mut next = 0;
        while let Some(&variable) = scratch.queue.get(next) {
            scratch.queued[variable] = false;
            next += 1;
            if next % 64 == 0 && control.stopped().is_some() {
                break;
            }
            if let Some(position) = self.better_position(walk, variable, scratch) {
                self.apply(walk, variable, position, scratch);
            }
        }
        scratch.queue.clear();
        walk.cost = walk.choice.iter().map(|&family| self.cost(family)).sum();
    }

    fn better_position(
        &self,
        walk: &Walk,
        variable: usize,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let Scratch { changes, own, .. } = scratch;
        let (from, variables) = (walk.positions[variable], walk.order.len());
        changes.fill(0.0);
        for (child, holding) in &self.users[variable] {
            let family = self.after_crossing(walk, variable, *child, holding);
            changes[walk.positions[*child]] = self.cost(family) - self.cost(walk.choice[*child]);
        }
        (from + 1..variables).for_each(|position| changes[position] += changes[position - 1]);
        (0..from).rev().for_each(|position| changes[position] += changes[position + 1]);

        // The variable is after `other` in the positions from `slot(other) + 1`.
        let slot = |other: usize| walk.positions[other] - usize::from(walk.positions[other] > from);
        if self.neighbours(variable).is_empty() {
            let mut unserved = variables;
            for family in self.families.of(variable) {
                if self.families.parents(family).all(|parent| slot(parent) + 1 < unserved) {
                    let earliest =
                        self.families.parents(family).map(|p| slot(p) + 1).max().unwrap_or(0);
                    own[earliest..unserved].fill(self.cost(family));
                    unserved = earliest;
                    if unserved == 0 {
                        break;
                    }
                }
            }
            own[..unserved].fill(self.ceiling);
        } else {
            for (position, cost) in own.iter_mut().enumerate() {
                *cost = self.cost(
                    self.first_fit(variable, self.families.of(variable), |v| slot(v) < position),
                );
            }
        }
        let total = |position: usize| changes[position] + own[position];
        let best =
            (0..variables).fold(from, |best, p| if total(p) < total(best) { p } else { best });
        // Gains at the level of rounding could go round in circles.
        let gains = total(best) < total(from) - 1e-12 * self.ceiling;
        scratch.work += (4 * self.families.of(variable).len()
            + 25 * self.users[variable].len()
            + 6 * variables) as u64;
        gains.then_some(best)
    }

    /// Moves a variable, and queues those whose families it changed, with their parents.
    fn apply(&self, walk: &mut Walk, variable: usize, to: usize, scratch: &mut Scratch) {
        let from = walk.positions[variable];
        let crossed = from.min(to)..=from.max(to);
        let mut change = |walk: &mut Walk, child: usize, family: usize| {
            let old = std::mem::replace(&mut walk.choice[child], family);
            if old != family {
                scratch.push(child);
                let both = [old, family].into_iter().filter(|&family| family != NONE);
                both.flat_map(|family| self.families.parents(family)).for_each(|p| scratch.push(p));
            }
        };
        for (child, holding) in &self.users[variable] {
            if crossed.contains(&walk.positions[*child]) {
                let family = self.after_crossing(walk, variable, *child, holding);
                change(walk, *child, family);
            }
        }
        walk.order.remove(from);
        walk.order.insert(to, variable);
        crossed.for_each(|position| walk.positions[walk.order[position]] = position);
        let family =
            self.first_fit(variable, self.families.of(variable), |v| walk.positions[v] < to);
        change(walk, variable, family);
    }
}
