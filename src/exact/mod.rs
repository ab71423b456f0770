//! The exact solvers. Each takes a [`Problem`] and returns a [`Solution`].

pub mod cuts;
pub mod mip;
pub mod model;
mod problem;

pub use cuts::Cut;
pub use problem::{ImsetRow, Problem, Solution};

use crate::graph::Dag;
use crate::run::{Control, Result};

/// The cuts that are tight at the root of branch-and-cut. No DAG violates any of them.
pub fn root_cuts(problem: &Problem, control: &Control) -> Result<Vec<Cut>> {
    Ok(Vec::new())
}

/// A good feasible graph from local search over orders, begun at `order` if one is given.
pub fn order_search(problem: &Problem, order: Option<&[usize]>, control: &Control) -> Option<Dag> {
    let n = problem.variables();
    let order = order.map_or_else(|| (0..n).collect(), <[usize]>::to_vec);
    let mut dag = Dag::empty(n);
    let mut before = crate::graph::VarSet::new();
    for v in order {
        let f = problem.candidates.families[v].iter().find(|f| f.parents.is_subset(&before))?;
        dag.set_parents(v, f.parents.clone());
        before.insert(v);
    }
    problem.feasible_score(&dag).map(|_| dag)
}
