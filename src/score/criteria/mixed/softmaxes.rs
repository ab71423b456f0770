//! Lists a discrete child's softmax regressions.
//!
//! A further column may have the weight 0, so no set's likelihood beats that of all the variables in
//! its branch, ridge and all. That holds for every parent of the additive design. With an intercept
//! for each cell it holds only for the measured ones, since the ridge charges a split cell twice: so
//! each set of discrete parents has a walk of its own.

use super::shelf::Shelf;
use crate::graph::VarSet;
use crate::stats::{Aim, Grouped, Intercepts, Softmax, Solution, Split};
use statrs::function::factorial::binomial;
use std::rc::Rc;

/// A ceiling is fitted only if its branch would cost this many times as much.
const WORTH: f64 = 2.0;
/// What a row costs in any fit, beside the square of the coefficients.
const OVERHEAD: f64 = 600.0;
/// No ceiling is fitted with more coefficients.
const WIDEST_CEILING: usize = 256;

/// Fitted sets, each of which beats its subsets here. The best subset of a set is where its fit starts.
#[derive(Default)]
struct Starts(Vec<Start>);

struct Start {
    parents: VarSet,
    score: f64,
    solution: Rc<Solution>,
}

impl Starts {
    fn best_within(&self, parents: &VarSet, shelf: &mut Shelf) -> Option<&Start> {
        shelf.effort.spend(4.0 * self.0.len() as f64);
        let within = self.0.iter().filter(|start| start.parents.is_subset(parents));
        within.max_by(|a, b| a.score.total_cmp(&b.score))
    }
}

/// One design's sets.
struct Walk<'a> {
    /// `None` for the additive design.
    cells: Option<Cells<'a>>,
    starts: Starts,
}

struct Cells<'a> {
    split: &'a Split,
    /// `None` if every measurement is known to add to the rank.
    grouped: Option<Grouped<'a>>,
    additive: &'a Starts,
}

pub fn list(shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
    let (forms, child) = (shelf.forms, shelf.child());
    let mut additive = Walk { cells: None, starts: Starts::default() };
    additive.run(shelf, base, free);

    let (measured, discrete): (Vec<usize>, Vec<usize>) =
        free.iter().partition(|&&v| forms.is_measured(v));
    let (fixed, slopes) = forms.by_kind(base);
    let all_slopes = slopes.union(&measured.iter().copied().collect());
    let split = forms.split(&fixed, shelf.effort);
    shelf.walk_splits(base, &split, &discrete, &mut |shelf, parents, split: &Split| {
        let cost = forms.softmax_cost(child, split.sizes.len());
        let is_open = cost.is_some_and(|cost| -cost > shelf.floor(parents));
        // One parent's indicators can do all that its cells can, at no more ridge.
        if is_open && parents.len() > slopes.len() + 1 {
            let room = shelf.room(parents);
            let may_have_slopes = !slopes.is_empty() || room > 0 && !measured.is_empty();
            let mut grouped = may_have_slopes.then(|| Grouped::new(forms, split, shelf.effort));
            let full = (split.sizes.len() + all_slopes.len(), true);
            grouped.take_if(|grouped| {
                all_slopes.len() <= WIDEST_CEILING
                    && forms.rank_within(grouped, &all_slopes, shelf.effort) == full
            });
            let cells = Some(Cells { split, grouped, additive: &additive.starts });
            Walk { cells, starts: Starts::default() }.run(shelf, parents, &measured);
        }
        is_open
    });
}

impl Walk<'_> {
    fn run(&mut self, shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
        if let Some(cost) = self.cost(shelf, base) {
            let floor = shelf.floor(base) + cost;
            self.consider(shelf, base, cost, floor);
            self.branch(shelf, base, free, 0.0, false);
        }
    }

    /// The price of the coefficients; `None` if neither the set nor any superset is offered.
    fn cost(&self, shelf: &mut Shelf, parents: &VarSet) -> Option<f64> {
        let (forms, child) = (shelf.forms, shelf.child());
        let Some(cells) = &self.cells else {
            return forms.additive_cost(child, parents, shelf.effort);
        };
        let measured = forms.by_kind(parents).1;
        let rank = match &cells.grouped {
            Some(grouped) => forms.rank_within(grouped, &measured, shelf.effort).0,
            None => cells.split.sizes.len() + measured.len(),
        };
        forms.softmax_cost(child, rank)
    }

    /// Keeps the family if its likelihood beats the floor.
    fn consider(&mut self, shelf: &mut Shelf, parents: &VarSet, cost: f64, floor: f64) {
        let solution = self.fit(shelf, parents, None, Aim::Above(floor));
        let score = solution.climb.value - cost;
        if solution.climb.is_settled && solution.climb.value > floor {
            shelf.put(parents, score);
        }
        let score = score - shelf.edge_penalty() * parents.len() as f64;
        if self.starts.best_within(parents, shelf).is_none_or(|start| score > start.score) {
            if self.cells.is_none() {
                shelf.hold(solution.bytes());
            }
            self.starts.0.push(Start {
                parents: parents.clone(),
                score,
                solution: Rc::new(solution),
            });
        }
    }

    /// From the likeliest of `near` and the best subsets.
    fn fit(
        &self,
        shelf: &mut Shelf,
        parents: &VarSet,
        near: Option<&Solution>,
        aim: Aim,
    ) -> Solution {
        let (forms, child) = (shelf.forms, shelf.child());
        let own = self.starts.best_within(parents, shelf);
        let additive =
            self.cells.as_ref().and_then(|cells| cells.additive.best_within(parents, shelf));
        let starts = own.into_iter().chain(additive).map(|start| &*start.solution).chain(near);
        let near = starts.max_by(|a, b| a.climb.value.total_cmp(&b.climb.value));
        let softmax = match &self.cells {
            Some(cells) => {
                Softmax::new(forms, child, parents, Intercepts::ByCell, cells.split, shelf.effort)
            }
            None => {
                let split = forms.split(&forms.by_kind(parents).0, shelf.effort);
                Softmax::new(forms, child, parents, Intercepts::Additive, &split, shelf.effort)
            }
        };
        softmax.fit(near, aim, shelf.effort)
    }

    /// The proper supersets of `parents` by some of the choices. None has a likelihood above `ceiling`,
    /// which was fitted to just these variables if it `is_tight`.
    fn branch(
        &mut self,
        shelf: &mut Shelf,
        parents: &VarSet,
        choices: &[usize],
        ceiling: f64,
        is_tight: bool,
    ) {
        let room = shelf.room(parents);
        if room == 0 || choices.is_empty() {
            return;
        }
        // The strongest go last, so that the other branches lack them and have low ceilings.
        let choices = shelf.forms.by_promise(shelf.child(), parents, choices, shelf.effort);
        let (mut whole, mut widest) = (parents.clone(), None);
        for (at, &choice) in choices.iter().enumerate() {
            whole.insert(choice);
            if shelf.effort.has_ended() {
                return;
            }
            let grown = parents.with(choice);
            let Some(cost) = self.cost(shelf, &grown) else { continue };
            let floor = shelf.floor(&grown) + cost;
            let (mut ceiling, mut is_tight) = (ceiling, is_tight && at + 1 == choices.len());
            if ceiling > floor && !is_tight && is_worth_a_ceiling(shelf, &grown, &whole, room - 1) {
                let solution = self.fit(shelf, &whole, widest.as_ref(), Aim::Ceiling(floor));
                (ceiling, is_tight) = (ceiling.min(solution.climb.bound), true);
                widest = Some(solution);
            }
            if ceiling > floor {
                self.consider(shelf, &grown, cost, floor);
                if ceiling - shelf.edge_penalty() > floor {
                    self.branch(shelf, &grown, &choices[..at], ceiling, is_tight);
                }
            }
        }
    }
}

/// Whether one fit of `whole` costs little beside those of `parents` with up to `room` of the rest.
fn is_worth_a_ceiling(shelf: &Shelf, parents: &VarSet, whole: &VarSet, room: usize) -> bool {
    let (forms, rest) = (shelf.forms, whole.len() - parents.len());
    let coefficients = |set: &VarSet| {
        let columns: usize = set.iter().map(|v| forms.coding.columns(v).len()).sum();
        (forms.arity(shelf.child()) - 1) * (1 + columns)
    };
    let work = |set: &VarSet| OVERHEAD + coefficients(set).pow(2) as f64;
    let sets = || (0..=room.min(rest)).map(|more| binomial(rest as u64, more as u64)).sum::<f64>();
    rest > 0
        && coefficients(whole) <= WIDEST_CEILING
        && sets() * work(parents) >= WORTH * work(whole)
}
