//! Pieces of the native solver that serve on their own: its local search, and its root.

use super::branch_and_cut::{self, Root, Tree};
use super::cuts::Cut;
use super::families::Families;
use super::incumbent::Incumbent;
use super::orders::Orders;
use super::problem::Problem;
use super::tuning::orders::QUICK_WANDER;
use crate::graph::Dag;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, Result, seeded};

/// Runs `work` with the problem's flat families, and returns the graph that it leaves as the best.
fn with_orders(
    problem: &Problem,
    work: impl FnOnce(&Families, &Orders, &mut Incumbent),
) -> Option<Dag> {
    if problem.is_void() {
        return None;
    }
    let families = Families::new(problem);
    let mut incumbent = Incumbent::none(&families, optimality_tolerance(0.0));
    work(&families, &Orders::new(&families), &mut incumbent);
    incumbent.best.map(|(dag, _)| dag)
}

/// The cuts that are tight at the root of branch-and-cut. No DAG violates any of them.
pub fn root_cuts(problem: &Problem, control: &Control) -> Result<Vec<Cut>> {
    let mut cuts = Vec::new();
    with_orders(problem, |families, orders, incumbent| {
        orders.descend(orders.greedy_order(), incumbent, control);
        let tree = Tree::new(families, orders, incumbent);
        cuts = tree
            .keeping_all_families()
            .solve_root(incumbent, problem.work_allowed(), control, |_, _| {})
            .cuts;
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
            QUICK_WANDER * work,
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

/// The problem without the families that, by the root's bound, no graph above its floor can use.
pub fn within_reach(problem: &Problem, control: &Control) -> Problem {
    let mut root = None;
    with_orders(problem, |families, orders, incumbent| {
        if branch_and_cut::least_bytes(families) <= control.memory_limit() {
            let incumbent = &mut incumbent.clone().frozen();
            let mut tree = Tree::new(families, orders, incumbent);
            root = Some(tree.solve_root(incumbent, problem.work_allowed(), control, |_, _| {}));
        }
    });
    let Some(Root { live, cuts }) = root else { return problem.clone() };
    let mut live = live.into_iter();
    Problem { cuts, ..problem.narrowed(|_, _| live.next() == Some(true)) }
}
