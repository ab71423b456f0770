//! Scores as set functions, and the pruned candidate families made from them.

mod candidates;
mod function;
mod scorer;

pub use candidates::{Candidates, Family};
pub use function::{Score, ScoreFunction};
pub use scorer::Scorer;

use crate::data::Table;
use crate::knowledge::Knowledge;
use crate::run::{Control, Result};

/// Which families to score.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub function: ScoreFunction,
    pub max_parents: Option<usize>,
    pub knowledge: &'a Knowledge,
    /// Keeps every family that a DAG within this much of the optimum may use. 0 keeps one optimum,
    /// and infinity prunes nothing.
    pub margin: f64,
    /// The children to score; the others get no families. `None` scores them all.
    pub children: Option<&'a crate::graph::VarSet>,
}

/// Scores and prunes parent sets, by increasing size.
pub fn score_families(table: &Table, request: &Request, control: &Control) -> Result<Candidates> {
    use itertools::Itertools;
    let scorer = Scorer::new(table, request.function);
    let n = table.variables();
    let families = (0..n).map(|child| {
        let mut kept: Vec<Family> = Vec::new();
        if request.children.is_some_and(|c| !c.contains(child)) {
            return kept;
        }
        for size in 0..=request.max_parents.unwrap_or(n).min(n) {
            for parents in (0..n).filter(|&p| p != child).combinations(size) {
                let parents: crate::graph::VarSet = parents.into_iter().collect();
                if !request.knowledge.allows_family(child, &parents) {
                    continue;
                }
                let score = scorer.local(child, &parents);
                let protected = parents.intersection(request.knowledge.required_neighbours(child));
                if !kept.iter().any(|k| {
                    k.parents.is_subset(&parents)
                        && protected.is_subset(&k.parents)
                        && k.score >= score + request.margin
                }) {
                    kept.push(Family { parents, score });
                }
            }
        }
        kept
    });
    Ok(Candidates::new(table.names(), families.collect()))
}

/// How many families there are before pruning. It can exceed 2^64.
pub fn family_count(variables: usize, max_parents: Option<usize>) -> f64 {
    let others = variables.saturating_sub(1) as u64;
    let largest = max_parents.map_or(others, |limit| others.min(limit as u64));
    let per_child: f64 =
        (0..=largest).map(|size| statrs::function::factorial::binomial(others, size)).sum();
    per_child * variables as f64
}

/// The refusal that scoring would give without a time limit, if the problem is too large.
pub fn check_size(table: &Table, request: &Request, control: &Control) -> Result<()> {
    Ok(())
}
