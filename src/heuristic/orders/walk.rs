//! The moves of the search: put one variable in its best place, do so until none gains, and kick.

use super::families::Family;
use super::order::{Order, Reach, State, Way};
use crate::heuristic::search::Search;
use crate::run::{Random, seeded};
use itertools::Itertools;
use rand::prelude::*;
use std::collections::VecDeque;

/// How many arcs in a row a variable may turn for no gain, in a quick move.
pub const QUICK_TURNS: usize = 3;
pub struct Walk<'a> {
    search: &'a Search<'a>,
    pub order: Order<'a>,
    pub random: Random,
    /// The variables whose surroundings have changed since they were last placed.
    unsettled: Queue,
    pub score: f64,
}

struct Queue {
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

impl Queue {
    fn push(&mut self, variable: usize) {
        if !std::mem::replace(&mut self.is_waiting[variable], true) {
            self.waiting.push_back(variable);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.waiting.pop_front().inspect(|&variable| self.is_waiting[variable] = false)
    }

    /// The child, and the parents that it loses or gains.
    fn note(&mut self, old: &Family, new: &Family) {
        self.push(new.child);
        for (these, those) in [(&old.parents, &new.parents), (&new.parents, &old.parents)] {
            these.iter().filter(|parent| !those.contains(parent)).for_each(|&p| self.push(p));
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(search: &'a Search<'a>, order: Order<'a>) -> Self {
        let unsettled =
            Queue { waiting: VecDeque::new(), is_waiting: vec![false; search.variables()] };
        Self {
            search,
            score: order.state.score(),
            order,
            random: seeded(search.seed, 0),
            unsettled,
        }
    }

    pub fn shuffled(&mut self) -> Vec<usize> {
        let mut variables = (0..self.search.variables()).collect_vec();
        variables.shuffle(&mut self.random);
        variables
    }

    /// Moves a variable to a place drawn with odds exp(gain / temperature); at 0, to any of the best.
    pub fn place(&mut self, variable: usize, temperature: f64, turns: usize) {
        /// A loss of this many times the temperature is as good as never drawn.
        const UNLIKELY: f64 = 5.0;
        let least_gain = self.search.least_gain;
        let slack = UNLIKELY * temperature + least_gain;
        let paths = [Way::Earlier, Way::Later]
            .map(|way| self.order.explore(variable, way, Reach { forced: 0, slack, turns }));
        let stops =
            || paths.iter().flat_map(|path| path.stops.iter().map(move |stop| (path, stop)));
        let best = stops().map(|(_, stop)| stop.gain).fold(0.0, f64::max);
        let likely = stops().filter(|(_, stop)| stop.gain >= best - slack).collect_vec();
        let odds =
            |gain: f64| if temperature > 0.0 { ((gain - best) / temperature).exp() } else { 1.0 };
        let Ok(&(path, stop)) =
            likely.choose_weighted(&mut self.random, |(_, stop)| odds(stop.gain))
        else {
            return;
        };
        let distance = self.random.random_range(stop.distances.clone());
        let unsettles = temperature == 0.0 && stop.gain > 2.0 * least_gain;
        self.order.advance(variable, path, stop, distance, |old, new| {
            if unsettles {
                self.unsettled.note(old, new);
            }
        });
        self.score += stop.gain;
    }

    /// Places the given variables, and those that their moves unsettle, while `goes_on`.
    pub fn settle(&mut self, variables: &[usize], turns: usize, goes_on: impl Fn(&Order) -> bool) {
        variables.iter().for_each(|&variable| self.unsettled.push(variable));
        while let Some(variable) = self.unsettled.pop() {
            if goes_on(&self.order) && !self.search.must_stop() {
                self.place(variable, 0.0, turns);
            }
        }
    }

    /// Starting at one variable, pushes each of a random chain of neighbours past a neighbour or
    /// the variable that it wants most, whatever that loses.
    pub fn kick(&mut self, mut variable: usize, length: usize) {
        let mut chain = Vec::new();
        for _ in 0..length {
            let wanted = self.order.state.family[variable].wants().next().map(|(v, _)| v);
            let around = self.order.adjacent(variable).chain(wanted).collect_vec();
            let Some(&other) = around.choose(&mut self.random) else { break };
            let (from, to) = (self.order.position(variable), self.order.position(other));
            let way = if to < from { Way::Earlier } else { Way::Later };
            let reach = Reach { forced: from.abs_diff(to), slack: 0.0, turns: 0 };
            let path = self.order.explore(variable, way, reach);
            let stop = path.stops.last().expect("a path starts where the variable is");
            let distance = self.random.random_range(stop.distances.clone());
            if !std::mem::replace(&mut self.unsettled.is_waiting[variable], true) {
                chain.push(variable);
            }
            let note = |old: &Family, new: &Family| self.unsettled.note(old, new);
            self.order.advance(variable, &path, stop, distance, note);
            self.score += stop.gain;
            variable = self.order.adjacent(variable).choose(&mut self.random).unwrap_or(other);
        }
        // Last, or each would go straight back before its neighbours had made use of the change.
        self.unsettled.waiting.extend(chain);
    }

    pub fn restore(&mut self, state: &State) {
        self.order.restore(state);
        self.score = state.score();
    }
}
