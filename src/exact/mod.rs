//! The exact solvers. Each takes a [`Problem`] and returns a [`Solution`].

mod branch_and_cut;
pub mod cuts;
mod dp;
mod families;
pub mod mip;
pub mod model;
mod orders;
mod parts;
mod problem;
mod search;
#[cfg(test)]
mod tests;
mod tuning;
mod turns;

pub use cuts::Cut;
pub use problem::{ImsetRow, Problem, Solution};
pub use search::{Method, solve};

use crate::graph::Dag;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, Result, seeded};
use branch_and_cut::Tree;
use families::{Families, Incumbent};
use orders::Orders;

/// Runs `work` with the problem's flat families, and returns the graph that it leaves as the best.
fn with_orders(
    problem: &Problem,
    work: impl FnOnce(&Families, &Orders, &mut Incumbent),
) -> Option<Dag> {
    if problem.candidates.families.iter().any(Vec::is_empty) {
        return None;
    }
    let families = Families::new(problem);
    let mut incumbent = Incumbent::none(&families);
    work(&families, &Orders::new(&families), &mut incumbent);
    incumbent.best.map(|(dag, _)| dag)
}

/// The cuts that are tight at the root of branch-and-cut. No DAG violates any of them.
pub fn root_cuts(problem: &Problem, control: &Control) -> Result<Vec<Cut>> {
    let mut cuts = Vec::new();
    with_orders(problem, |families, orders, incumbent| {
        orders.descend(orders.greedy_order(), incumbent, control);
        let tree = Tree::new(families, orders, incumbent, optimality_tolerance(0.0));
        cuts = tree.keeping_all_families().solve_root(incumbent, control, |_, _| {}).cuts;
    });
    Ok(cuts)
}

/// A good feasible graph from local search over orders, begun at `order` if one is given.
pub fn order_search(problem: &Problem, order: Option<&[usize]>, control: &Control) -> Option<Dag> {
    with_orders(problem, |_, orders, incumbent| {
        let order = order.map_or_else(|| orders.greedy_order(), <[usize]>::to_vec);
        let (mut walk, work) = orders.descend(order, incumbent, control);
        orders.wander(
            &mut walk,
            tuning::orders::QUICK_WANDER * work,
            incumbent,
            &mut seeded(problem.seed, 0),
            control,
        );
    })
}

/// The graph itself if it is a solution. Otherwise each variable's best candidate in its order, and
/// if that breaks a constraint too, what local search makes of that order.
pub fn repair(problem: &Problem, dag: &Dag, control: &Control) -> Option<Dag> {
    if problem.feasible_score(dag).is_some() {
        return Some(dag.clone());
    }
    let order = dag.topological_order()?;
    with_orders(problem, |_, orders, incumbent| {
        orders.offer(&orders.walk(order.clone()), incumbent)
    })
    .or_else(|| order_search(problem, Some(&order), control))
}
