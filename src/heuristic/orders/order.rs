//! An order of the variables, each with a family that no change among its predecessors improves.
//!
//! When a variable passes another, a family changes only if one of the two is the other's parent,
//! or is wanted by it. So a move jumps from one such meeting to the next, and its cost follows the
//! variable's neighbourhood and not the length of the order.

use super::families::{Families, Family};
use crate::graph::{Dag, VarSet};
use crate::heuristic::search::Search;
use itertools::Itertools;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// A move goes on while this many times the gains that are known to lie ahead would repay it.
const OPTIMISM: f64 = 2.0;

/// How far a variable is followed.
#[derive(Clone, Copy)]
pub struct Reach {
    /// At least this many places, if the knowledge lets it.
    pub forced: usize,
    /// Then while a place within this much of the best is likely to lie ahead,
    pub slack: f64,
    /// and until it has turned this many arcs in a row for no gain.
    pub turns: usize,
}

pub struct Order<'a> {
    search: &'a Search<'a>,
    pub families: Families<'a>,
    pub state: State,
    position: Vec<usize>,
    children: Vec<VarSet>,
    /// For each variable, those whose families want it.
    suitors: Vec<VarSet>,
}

/// What is needed to come back to an order.
#[derive(Clone)]
pub struct State {
    pub sequence: Vec<usize>,
    pub family: Vec<Rc<Family>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Earlier,
    Later,
}

/// The places that one variable could move to in one direction.
pub struct Path {
    way: Way,
    /// The first is where the variable stands.
    pub stops: Vec<Stop>,
    /// The new families of the variables that it passes, nearest first.
    passed: Vec<Rc<Family>>,
}

/// A stretch of the order along which every family stays the same.
pub struct Stop {
    pub gain: f64,
    /// How many places away.
    pub distances: RangeInclusive<usize>,
    own: Rc<Family>,
    passed: usize,
}

impl State {
    pub fn score(&self) -> f64 {
        self.family.iter().map(|family| family.score).sum()
    }

    pub fn dag(&self) -> Dag {
        Dag::from_parents(self.family.iter().map(|f| f.parents.iter().copied().collect()).collect())
    }
}

impl<'a> Order<'a> {
    /// Fits the families of `dag` to a legal order that it follows. If the run must stop first,
    /// gives the graph as far as it has come, and the work.
    pub fn new(
        search: &'a Search<'a>,
        mut families: Families<'a>,
        sequence: Vec<usize>,
        mut dag: Dag,
    ) -> Result<Self, (Dag, u64)> {
        let n = sequence.len();
        let mut position = vec![0; n];
        sequence.iter().enumerate().for_each(|(place, &v)| position[v] = place);
        let mut family = Vec::with_capacity(n);
        for child in 0..n {
            if search.must_stop() {
                return Err((dag, families.work()));
            }
            let start = families.get(child, &dag.parents(child).iter().collect_vec());
            family.push(families.fit(start, |v| position[v] < position[child]));
            dag.set_parents(child, family[child].parents.iter().copied().collect());
        }
        let (children, suitors) = (vec![VarSet::new(); n], vec![VarSet::new(); n]);
        let state = State { sequence, family };
        let mut order = Self { search, families, state, position, children, suitors };
        (0..n).for_each(|child| order.index(child));
        Ok(order)
    }

    pub fn position(&self, variable: usize) -> usize {
        self.position[variable]
    }

    /// The parents and children.
    pub fn adjacent(&self, variable: usize) -> impl Iterator<Item = usize> {
        self.state.family[variable].parents.iter().copied().chain(self.children[variable].iter())
    }

    pub fn restore(&mut self, state: &State) {
        for (child, family) in state.family.iter().enumerate() {
            if !Rc::ptr_eq(family, &self.state.family[child]) {
                self.set_family(family.clone());
            }
        }
        self.state.sequence.clone_from(&state.sequence);
        state.sequence.iter().enumerate().for_each(|(place, &v)| self.position[v] = place);
    }

    /// Follows a variable one way, and leaves the order as it is.
    pub fn explore(&mut self, variable: usize, way: Way, reach: Reach) -> Path {
        let Self { search, families, state, position, .. } = self;
        let (home, n) = (position[variable], position.len());
        let distance = |v: usize| match way {
            Way::Earlier => home.saturating_sub(position[v]),
            Way::Later => position[v].saturating_sub(home),
        };
        let end = if way == Way::Earlier { home } else { n - 1 - home };
        let concerned = if way == Way::Earlier { &self.suitors } else { &self.children };
        let mut ahead = concerned[variable].iter().filter(|&v| distance(v) > 0).collect_vec();
        ahead.sort_unstable_by_key(|&v| std::cmp::Reverse(distance(v)));
        let wish = |suitor: usize| {
            let found = state.family[suitor].wants().find(|&(wanted, _)| wanted == variable);
            found.map_or(0.0, |(_, gain)| f64::from(gain))
        };
        let mut wishes = if way == Way::Earlier {
            ahead.iter().map(|&v| wish(v)).collect_vec()
        } else {
            Vec::new()
        };
        (1..wishes.len()).for_each(|i| wishes[i] += wishes[i - 1]);

        let mut path = Path { way, stops: Vec::new(), passed: Vec::new() };
        let (mut own, mut reached, mut others_gain) = (state.family[variable].clone(), 0, 0.0);
        let (mut best, mut turns) = (0.0f64, 0);
        loop {
            let beyond = |v: &usize| distance(*v) > reached;
            let (own_next, hope) = match way {
                Way::Earlier => (
                    own.parents.iter().copied().filter(beyond).min_by_key(|&v| distance(v)),
                    ahead.len().checked_sub(1).map_or(0.0, |last| wishes[last]),
                ),
                Way::Later => {
                    let wanted = || own.wants().filter(|(v, _)| beyond(v));
                    let hope = wanted().map(|(_, gain)| f64::from(gain)).sum();
                    (wanted().map(|(v, _)| v).min_by_key(|&v| distance(v)), hope)
                }
            };
            let next =
                own_next.into_iter().chain(ahead.last().copied()).min_by_key(|&v| distance(v));
            let gain = others_gain + own.score - state.family[variable].score;
            let distances = reached..=next.map_or(end, |v| distance(v) - 1);
            let goes_on = *distances.end() < reach.forced
                || (gain + OPTIMISM * hope + reach.slack > best
                    && hope > 0.0
                    && turns < reach.turns);
            path.stops.push(Stop { gain, distances, own: own.clone(), passed: path.passed.len() });
            if gain > best + search.least_gain {
                turns = 0;
            }
            best = best.max(gain);
            let Some(other) = next.filter(|_| goes_on && !search.must_stop()) else { return path };
            reached = distance(other);
            let theirs = &state.family[other];
            let is_concerned = ahead.pop_if(|&mut v| v == other).is_some();

            // The one that was first may now be the other's child, and no longer its parent.
            let (first, second) = if way == Way::Earlier { (theirs, &own) } else { (&own, theirs) };
            let was_parent = second.parents.contains(&first.child);
            turns += usize::from(was_parent);
            let mut gainer = first.clone();
            if was_parent && search.knowledge.requires_edge(variable, other) {
                let Some(forced) = families.with_required(first, second.child) else { return path };
                gainer = forced;
            }
            let loser =
                if was_parent { families.toggled(second, &[first.child]) } else { second.clone() };
            if !loser.score.is_finite() {
                return path;
            }
            let (new_theirs, new_own) =
                if way == Way::Earlier { (gainer, loser) } else { (loser, gainer) };
            let place = position[other];
            if own_next == Some(other) || was_parent {
                let bound = if way == Way::Earlier { place } else { place + 1 };
                own = families.fit(new_own, |v| position[v] < bound);
            }
            if is_concerned || was_parent {
                let precedes = |v: usize| {
                    if v == variable { way == Way::Earlier } else { position[v] < place }
                };
                let fitted = families.fit(new_theirs, precedes);
                others_gain += fitted.score - theirs.score;
                path.passed.push(fitted);
            }
        }
    }

    /// Moves a variable to a stop of its path, and calls back with each family that goes or comes.
    pub fn advance(
        &mut self,
        variable: usize,
        path: &Path,
        stop: &Stop,
        distance: usize,
        mut changed: impl FnMut(&Family, &Family),
    ) {
        for family in path.passed[..stop.passed].iter().chain([&stop.own]) {
            if family.parents != self.state.family[family.child].parents {
                changed(&self.state.family[family.child], family);
                self.set_family(family.clone());
            }
        }
        let home = self.position[variable];
        let span =
            if path.way == Way::Earlier { home - distance..=home } else { home..=home + distance };
        match path.way {
            Way::Earlier => self.state.sequence[span.clone()].rotate_right(1),
            Way::Later => self.state.sequence[span.clone()].rotate_left(1),
        }
        span.for_each(|place| self.position[self.state.sequence[place]] = place);
    }

    fn set_family(&mut self, family: Rc<Family>) {
        let child = family.child;
        let old = std::mem::replace(&mut self.state.family[child], family);
        old.parents.iter().for_each(|&parent| self.children[parent].remove(child));
        old.wants().for_each(|(wanted, _)| self.suitors[wanted].remove(child));
        self.index(child);
    }

    fn index(&mut self, child: usize) {
        let family = &self.state.family[child];
        for &parent in &family.parents {
            self.children[parent].insert(child);
        }
        for (wanted, _) in family.wants() {
            self.suitors[wanted].insert(child);
        }
    }
}
