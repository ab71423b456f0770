//! Lists a discrete child's softmax regressions.
//!
//! A further column may have the weight 0, so no set's likelihood beats that of all the variables in
//! its branch, ridge and all. That holds for every parent of the additive design. With an intercept
//! for each cell it holds only for the measured ones, since the ridge charges a split cell twice: so
//! each set of discrete parents has a walk of its own.

use super::shelf::Shelf;
use crate::graph::VarSet;
use crate::score::budget::subsets;
use crate::stats::{Aim, Grouped, Intercepts, Softmax, Solution, Split};
use itertools::Itertools;

/// A ceiling is fitted only if the sets under it would cost this many times as much.
const WORTH: f64 = 2.0;
/// No ceiling is fitted with more coefficients.
const WIDEST_CEILING: usize = 256;

/// One design's sets.
struct Walk<'a> {
    /// `None` for the additive design.
    cells: Option<Cells<'a>>,
}

struct Cells<'a> {
    split: &'a Split,
    /// `None` if every measurement is known to add to the rank.
    grouped: Option<Grouped<'a>>,
}

/// A set that has been fitted.
struct Node {
    parents: VarSet,
    /// The price of its coefficients.
    cost: f64,
    solution: Solution,
}

/// The node from which another grew, and its earlier branches, each with the variable that it added.
type Kin<'a> = (&'a Node, &'a [(usize, Node)]);

pub fn list(shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
    let (forms, child) = (shelf.forms, shelf.child());
    Walk { cells: None }.run(shelf, base, free);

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
            Walk { cells: Some(Cells { split, grouped }) }.run(shelf, parents, &measured);
        }
        is_open
    });
}

impl Walk<'_> {
    fn run(&self, shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
        if let Some(root) = self.consider(shelf, base.clone(), 0.0, &[]) {
            self.branch(shelf, &root, None, free, 0.0);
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

    /// Fits the family, and keeps it if it beats the floor. `None` if neither it nor any superset under
    /// that ceiling on the likelihood can.
    fn consider(
        &self,
        shelf: &mut Shelf,
        parents: VarSet,
        ceiling: f64,
        start: &[(f64, &Solution)],
    ) -> Option<Node> {
        let cost = self.cost(shelf, &parents)?;
        let floor = Some(shelf.floor(&parents) + cost).filter(|&floor| ceiling > floor)?;
        let solution = self.fit(shelf, &parents, start, Aim::Above(floor));
        if solution.climb.is_settled && solution.climb.value > floor {
            shelf.put(&parents, solution.climb.value - cost);
        }
        Some(Node { parents, cost, solution })
    }

    fn fit(
        &self,
        shelf: &mut Shelf,
        parents: &VarSet,
        start: &[(f64, &Solution)],
        aim: Aim,
    ) -> Solution {
        let (forms, child) = (shelf.forms, shelf.child());
        let softmax = match &self.cells {
            Some(cells) => {
                Softmax::new(forms, child, parents, Intercepts::ByCell, cells.split, shelf.effort)
            }
            None => {
                let split = forms.split(&forms.by_kind(parents).0, shelf.effort);
                Softmax::new(forms, child, parents, Intercepts::Additive, &split, shelf.effort)
            }
        };
        softmax.fit(start, aim, shelf.effort)
    }

    /// The node's proper supersets by some of the choices. None has a likelihood above `ceiling`.
    fn branch(
        &self,
        shelf: &mut Shelf,
        node: &Node,
        kin: Option<Kin>,
        choices: &[usize],
        ceiling: f64,
    ) {
        if shelf.room(&node.parents) == 0 || choices.is_empty() {
            return;
        }
        // The strongest go last, so that the other branches lack them and have low ceilings.
        let ranked = shelf.forms.by_promise(shelf.child(), &node.parents, choices, shelf.effort);
        let (weak, lower) =
            self.lower_ceiling(shelf, node, &ranked, ceiling).unwrap_or((0, ceiling));
        let (choices, mut grown) = (ranked.iter().map(|own| own.0).collect_vec(), Vec::new());
        for (at, &choice) in choices.iter().enumerate() {
            if shelf.effort.has_ended() {
                return;
            }
            // A variable changes the coefficients about as it did with one parent fewer.
            let mut start = vec![(1.0, &node.solution)];
            if let Some((before, others)) = kin
                && let Some((_, with)) = others.iter().find(|other| other.0 == choice)
            {
                start.extend([(1.0, &with.solution), (-1.0, &before.solution)]);
            }
            let ceiling = if at < weak { ceiling.min(lower) } else { ceiling };
            if let Some(next) = self.consider(shelf, node.parents.with(choice), ceiling, &start) {
                self.branch(shelf, &next, Some((node, &grown)), &choices[..at], ceiling);
                grown.push((choice, next));
            }
        }
    }

    /// One fit for as many of the first choices as promise too little even together: how many those
    /// are, and a ceiling on the likelihood with any of them.
    fn lower_ceiling(
        &self,
        shelf: &mut Shelf,
        node: &Node,
        ranked: &[(usize, f64)],
        ceiling: f64,
    ) -> Option<(usize, f64)> {
        let (forms, child) = (shelf.forms, shelf.child());
        let free = forms.arity(child) - 1;
        let coefficients = |v: usize| free * forms.coding.columns(v).len();
        let floor = shelf.floor(&node.parents) + node.cost + shelf.edge_penalty();
        let (mut hope, mut needed) = (node.solution.climb.value, f64::INFINITY);
        let (mut whole, mut width) = (node.parents.clone(), node.solution.climb.point.len());
        for &(choice, gain) in ranked {
            let least = needed.min(floor + forms.price * coefficients(choice) as f64);
            (hope, width) = (hope + gain, width + coefficients(choice));
            if hope > least || width > WIDEST_CEILING {
                break;
            }
            needed = least;
            whole.insert(choice);
        }
        let weak = whole.len() - node.parents.len();
        let sets = subsets(weak, shelf.room(&node.parents)) - 1.0;
        let work = |set: &VarSet| forms.softmax_work(child, set);
        let one = node.parents.with(ranked[weak / 2].0);
        (ceiling > needed && sets * work(&one) >= WORTH * work(&whole)).then(|| {
            let start = [(1.0, &node.solution)];
            (weak, self.fit(shelf, &whole, &start, Aim::Ceiling(needed)).climb.bound)
        })
    }
}
