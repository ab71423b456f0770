//! Local search over orders, with no table of candidate parent sets.
//!
//! As in BOSS (Andrews et al., 2023) and FLOP (Wienöbst, Henckel and Weichwald, 2025), a move puts
//! one variable in its best place, and parent sets grow and shrink from what they were. Unlike
//! there, a move visits only the variables that it concerns, and a kick is followed only by the
//! moves that it makes likely. So a kick costs about the same however many variables there are.

mod attempts;
mod families;
mod order;
mod walk;

use super::Options;
use super::search::Search;
use crate::graph::{Dag, Pdag};
use families::Families;
use itertools::Itertools;
use order::Order;
use std::cmp::Reverse;
use walk::{QUICK_TURNS, Walk};

/// The operations that [`search_from`] may spend: about a millisecond's worth, and this many times
/// what it took to fit each variable once.
const BRIEF_OPERATIONS: u64 = 2_000_000;
const BRIEF_FITS: u64 = 2;
/// The first pass is given up after this many times the budget.
const OVERRUN: u64 = 3;
/// Wider tables may overrun it further, in step with their pairs of variables.
const WIDE: u64 = 1000;

/// The best DAG found from `start`, which must be legal, or from nothing; and the work that it took.
pub fn search_orders(search: &Search, options: &Options, start: Option<Dag>) -> (Dag, u64) {
    let has_time = options.uses_spare_time && search.control.remaining().is_some();
    let budget = (!has_time).then_some(options.most_work);
    let pairs = (search.variables() as u64).max(WIDE).pow(2);
    let usual = |budget: u64| (budget / WIDE.pow(2) + 1).saturating_mul(OVERRUN * pairs);
    let utmost = budget.map(|budget| options.utmost_work.unwrap_or(usual(budget)));
    let mut families = Families::new(search, utmost);
    let given = start.and_then(|dag| Some((dag.topological_order()?, dag)));
    let Some((sequence, start)) = given.or_else(|| first_order(search, &mut families)) else {
        return (search.sparsest.clone(), families.work());
    };
    match Order::new(search, families, sequence, start) {
        Ok(order) => {
            let (best, work) = attempts::best(search, Walk::new(search, order), budget);
            (best.dag(), work)
        }
        Err((unfinished, work)) => (unfinished, work),
    }
}

/// A legal order, and the required edges along it.
fn first_order(search: &Search, families: &mut Families) -> Option<(Vec<usize>, Dag)> {
    let sequence = strongest_ties_first(search, families)?;
    let no_edges = Pdag::empty(search.variables());
    let legal = search.legal_order(&no_edges, sequence).expect("the knowledge has a legal order");
    let start = search.orient(&no_edges, legal.clone()).expect("the order is legal");
    Some((legal, start))
}

/// Searches on from a legal DAG, on a small fixed budget of work. The variables with most parents
/// go first, since a parent limit may have held them back.
pub fn search_from(search: &Search, dag: &Dag) -> Dag {
    let Some(sequence) = dag.topological_order() else { return dag.clone() };
    let families = Families::new(search, Some(u64::MAX));
    let mut walk = match Order::new(search, families, sequence, dag.clone()) {
        Ok(order) => Walk::new(search, order),
        Err((unfinished, _)) => return unfinished,
    };
    let variables = (0..dag.variables()).sorted_by_key(|&v| Reverse(dag.parents(v).len()));
    let budget = BRIEF_OPERATIONS + BRIEF_FITS * walk.order.families.spent;
    walk.settle(&variables.collect_vec(), QUICK_TURNS, |order| order.families.spent < budget);
    walk.order.state.dag()
}

/// Each next variable is the one that gains most from a single earlier one. From a random order,
/// the far ends of a chain come together, and their weak dependence hides the chain.
fn strongest_ties_first(search: &Search, families: &mut Families) -> Option<Vec<usize>> {
    let mut left = (0..search.variables()).collect_vec();
    let mut tie = vec![0.0f32; left.len()];
    let mut sequence = Vec::new();
    while let Some(place) = left.iter().position_max_by(|&&a, &&b| tie[a].total_cmp(&tie[b])) {
        if search.must_stop() {
            return None;
        }
        let next = left.swap_remove(place);
        for &(other, gain) in &families.get(next, &[]).additions {
            tie[other as usize] = tie[other as usize].max(gain);
        }
        sequence.push(next);
    }
    Some(sequence)
}
