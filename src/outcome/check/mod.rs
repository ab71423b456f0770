//! The checker. It calls no algorithm of the search: it finds cycles, directs edges, counts the
//! rows and applies the score formulas in its own plain way, so that one bug cannot fool both.

mod discrete;
mod family;
mod gaussian;
mod graph;
mod mixed;
mod quartiles;
mod softmax;
#[cfg(test)]
mod tests;

use super::{Completed, Record, Status, optimality_tolerance};
use crate::data::Table;
use crate::graph::{Dag, Pdag, VarSet};
use crate::knowledge::Restrictions;
use crate::run::{Error, Result};
use crate::score::{Candidates, Score, ScoreFunction};
use family::{Family, Sum};
use rayon::prelude::*;
use std::collections::HashMap;

/// What a claimed score is recomputed from.
#[derive(Clone, Copy)]
pub enum Truth<'a> {
    Data(&'a Table, ScoreFunction),
    Scores(&'a Candidates),
}

/// Verifies a result: each of its graphs acyclic, within the knowledge and scored as claimed; each
/// class its DAG's and within the parent limit; and `optimal` only if the bound says so.
pub fn check(
    result: &Record,
    truth: Option<Truth>,
    completed: Option<&Completed>,
    knowledge: &Restrictions,
    regimes: &[VarSet],
) -> Result<()> {
    let limit = result.provenance.max_parents.unwrap_or(usize::MAX);
    let is_within_limit = |dag: &Dag| dag.families().all(|(_, parents)| parents.len() <= limit);
    let check_legal = |dag: &Dag| {
        let order = graph::parents_first(dag);
        require(order.len() == dag.variables(), "the graph has a cycle")?;
        require(graph::keeps(dag, knowledge), "the graph breaks the knowledge").map(|()| order)
    };
    let check_class = |dag: &Dag, essential: &Pdag| {
        let is_its_class = graph::is_class_of(essential, dag, &check_legal(dag)?, regimes);
        require(is_its_class, "the essential graph is not the DAG's")?;
        // An average gathers edges from many graphs.
        let is_average = result.bootstrap().is_some();
        require(is_average || is_within_limit(dag), "a variable has too many parents")
    };
    let (truth, entropy) = match (truth, completed) {
        (Some(Truth::Data(_, function)), Some(Completed { table, entropy })) => {
            (Some(Truth::Data(table, function)), *entropy)
        }
        _ => (truth, 0.0),
    };
    let mut known = Known::new();
    let mut check_score = |dag: &Dag, score: f64| {
        let total = truth.map_or(Sum::term(f64::NAN), |truth| truth.total(dag, &mut known));
        let Sum { value, rounding } = [total, Sum::term(entropy)].into_iter().sum();
        let agrees = (value - score).abs() <= optimality_tolerance(score) + rounding;
        require(agrees, &format!("the graph scores {value}, not {score}")).map(|()| rounding)
    };

    if let Some(dag) = &result.dag {
        check_class(dag, &result.essential)?;
        if let Some(found) = result.bootstrap() {
            let strong = found.strengths.iter().filter(|arc| arc.strength >= found.threshold);
            let kept = strong.filter(|arc| dag.has_arc(arc.from, arc.to)).count();
            require(kept == dag.arcs().count(), "an edge of the average is below the threshold")?;
        }
    }
    for class in result.ranking().iter().flat_map(|ranking| &ranking.classes) {
        check_class(&class.dag, &class.essential)?;
        // Under EM each class is scored on a completed table of its own.
        if completed.is_none() {
            check_score(&class.dag, class.score)?;
        }
    }
    if let Some(beyond) = result.beyond_limit() {
        check_legal(&beyond.dag)?;
        check_score(&beyond.dag, beyond.score)?;
        require(!is_within_limit(&beyond.dag), "the graph beyond the limit is within it")?;
        let gains = result.score.is_some_and(|score| beyond.score > score);
        require(gains, "the graph beyond the limit gains nothing")?;
    }
    let is_optimal = result.status == Status::Optimal;
    if let Some(proved) = result.proved_to().filter(|_| completed.is_none()) {
        let mut families = result.dag.iter().flat_map(Dag::families);
        let is_beyond = families.any(|(_, parents)| parents.len() > proved.max_parents);
        require(is_beyond, "the graph said to lie beyond the proof is within it")?;
        require(!is_optimal && result.bound.is_none(), "a proof is claimed beyond its limit")?;
    }
    let Some((dag, score)) = result.dag.as_ref().zip(result.score) else {
        return require(!is_optimal && result.bound.is_none(), "a proof has no scored DAG");
    };
    let (rounding, tolerance) = (check_score(dag, score)?, optimality_tolerance(score));
    let gap = result.bound.map(|bound| bound - score);
    require(gap.is_none_or(|gap| gap >= -tolerance - rounding), "the bound lies below the score")?;
    let proved = gap.is_some_and(|gap| gap <= tolerance);
    require(!is_optimal || proved, "the bound does not prove optimality")
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::internal(format!("the checker found that {fault}"))) }
}

/// The local scores so far, since a result's graphs share most of their families.
type Known = HashMap<(usize, VarSet), Sum>;

impl Truth<'_> {
    fn total(self, dag: &Dag, known: &mut Known) -> Sum {
        let families = || dag.families().map(|(child, parents)| (child, parents.clone()));
        let new = Vec::from_iter(families().filter(|family| !known.contains_key(family)));
        known.par_extend(new.into_par_iter().map(|family| {
            let score = self.local(family.0, &family.1);
            (family, score)
        }));
        families().map(|family| known[&family]).sum()
    }

    fn local(self, child: usize, parents: &VarSet) -> Sum {
        match self {
            Self::Scores(candidates) => {
                let listed =
                    candidates.families[child].iter().find(|family| family.parents == *parents);
                Sum::term(listed.map_or(f64::NAN, |family| family.score))
            }
            Self::Data(table, _) if table.design.unscored.contains(child) => {
                Sum::term(if parents.is_empty() { 0.0 } else { f64::NAN })
            }
            Self::Data(table, function) => {
                let family = &Family::new(table, function, child, parents);
                let fit = match function.score {
                    Score::Mixed | Score::Auto => mixed::local(family),
                    Score::Dg => gaussian::degenerate(family),
                    Score::Bdeu | Score::Bic | Score::Aic | Score::Loglik => {
                        discrete::local(family)
                    }
                    _ if !table.columns[child].is_measured() => discrete::local(family),
                    Score::Bge => gaussian::bge(family),
                    Score::BicG | Score::AicG | Score::LoglikG => gaussian::regressions(family),
                    Score::BicCg | Score::AicCg | Score::LoglikCg => gaussian::regressions(family),
                };
                [fit, Sum::term(-function.edge_penalty * parents.len() as f64)].into_iter().sum()
            }
        }
    }
}
