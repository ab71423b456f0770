//! The restarts. An attempt shakes the best order so far, anneals it, and then kicks each variable
//! in turn for as long as that helps. Annealing sorts out the many small gains of weak arcs, and
//! kicks cross the large losses between one orientation of strong arcs and another.

use super::families::Families;
use super::order::State;
use super::walk::{QUICK_TURNS, Walk};
use crate::heuristic::search::Search;
use crate::run::Event;
use rand::Rng;

/// Where scoring is cheap, moves past this much work find little more.
const MOST_WALKED: u64 = 1_100_000_000;
/// Attempts in a row that may fail before the search ends, without a time limit and with one.
const PATIENCE: usize = 2;
const PATIENCE_WITH_TIME: usize = 200;
/// Annealing cools through these temperatures, in units of score, placing every variable at each.
const TEMPERATURES: [f64; 8] = [2.0, 1.7, 1.4, 1.2, 1.0, 0.8, 0.6, 0.4];
/// A kick that loses is kept with odds exp(−loss / this).
const KICK_TEMPERATURE: f64 = 0.25;
const LONGEST_KICK: usize = 3;
/// Rounds of kicks in a row that may fail before an attempt ends.
const IDLE_ROUNDS: usize = 2;

struct Attempts<'a> {
    search: &'a Search<'a>,
    walk: Walk<'a>,
    best: State,
    best_score: f64,
    most_work: Option<u64>,
}

/// The best order, and the work done so far. Every variable is placed once before the budget is looked
/// at. With no budget, the search is patient.
pub fn best<'a>(
    search: &'a Search<'a>,
    mut walk: Walk<'a>,
    most_work: Option<u64>,
) -> (State, u64) {
    search.control.report(Event::Progress { stage: "searching orders", done: 0, total: 0 });
    for variable in walk.shuffled().into_iter().take_while(|_| !search.must_stop()) {
        walk.place(variable, 0.0, usize::MAX);
    }
    let patience = if most_work.is_some() { PATIENCE } else { PATIENCE_WITH_TIME };
    let best = walk.order.state.clone();
    let mut attempts = Attempts { search, walk, best_score: best.score(), best, most_work };
    attempts.settle_all();
    let mut failures = 0;
    while failures < patience && attempts.goes_on() {
        let before = attempts.best_score;
        attempts.attempt(failures);
        failures = if attempts.best_score > before { 0 } else { failures + 1 };
    }
    (attempts.best, attempts.walk.order.families.work())
}

fn has_work_left(families: &Families, most_work: Option<u64>) -> bool {
    most_work.is_none_or(|most| families.work() < most && families.walked() < MOST_WALKED)
}

impl Attempts<'_> {
    fn goes_on(&self) -> bool {
        has_work_left(&self.walk.order.families, self.most_work) && !self.search.must_stop()
    }

    /// Does something for every variable, in random order, while there is work to spend.
    fn for_each(&mut self, mut action: impl FnMut(&mut Self, usize)) {
        for variable in self.walk.shuffled() {
            if !self.goes_on() {
                break;
            }
            action(self, variable);
        }
    }

    fn attempt(&mut self, failures: usize) {
        self.walk.restore(&self.best);
        if failures % 2 == 1 {
            self.for_each(|this, variable| this.walk.kick(variable, 1));
            self.settle_all();
        }
        for temperature in TEMPERATURES {
            self.for_each(|this, variable| this.walk.place(variable, temperature, QUICK_TURNS + 1));
        }
        let (mut highest, mut idle) = (f64::NEG_INFINITY, 0);
        while idle < IDLE_ROUNDS && self.goes_on() {
            self.settle_all();
            let reached = self.kick_all();
            idle = if reached > highest + self.search.least_gain { 0 } else { idle + 1 };
            highest = highest.max(reached);
        }
    }

    fn settle_all(&mut self) {
        let (variables, most_work) = (self.walk.shuffled(), self.most_work);
        self.walk.settle(&variables, usize::MAX, |order| has_work_left(&order.families, most_work));
        self.keep_if_best();
    }

    /// Returns the highest score on the way.
    fn kick_all(&mut self) -> f64 {
        let (mut kept, mut highest) = (self.walk.order.state.clone(), self.walk.score);
        self.for_each(|this, variable| {
            let walk = &mut this.walk;
            let (before, length) = (walk.score, walk.random.random_range(1..=LONGEST_KICK));
            walk.kick(variable, length);
            walk.settle(&[], QUICK_TURNS, |_| true);
            if walk.score >= before + KICK_TEMPERATURE * walk.random.random::<f64>().ln() {
                (kept, highest) = (walk.order.state.clone(), highest.max(walk.score));
                this.keep_if_best();
            } else {
                walk.restore(&kept);
            }
        });
        let stage = &format!("searching orders, score {:.3}", self.best_score);
        let done = self.walk.order.families.visits;
        self.search.control.report(Event::Progress { stage, done, total: 0 });
        highest
    }

    fn keep_if_best(&mut self) {
        // Summed afresh, so that rounding in the gains cannot add up to an improvement.
        self.walk.score = self.walk.order.state.score();
        if self.walk.score > self.best_score + self.search.least_gain {
            (self.best, self.best_score) = (self.walk.order.state.clone(), self.walk.score);
        }
    }
}
