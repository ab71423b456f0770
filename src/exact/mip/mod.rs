//! The model on general MIP solvers.
//!
//! Their tolerances are wider than a proof's, and both have called worse graphs optimal. So when one
//! ends, the native solver starts from its graph, and the bound that is returned is the native one.

mod backend;
#[cfg(feature = "cbc")]
mod cbc;
#[cfg(any(feature = "highs", feature = "cbc"))]
mod essential;
mod exchange;
#[cfg(feature = "highs")]
mod highs;
mod search;
#[cfg(all(test, any(feature = "highs", feature = "cbc")))]
mod tests;
#[cfg(any(feature = "highs", feature = "cbc"))]
mod translate;

pub use backend::Backend;
#[cfg(any(feature = "highs", feature = "cbc"))]
pub use essential::essential_graph;

use super::model::{Formulation, Model};
use super::pieces::{repair, root_cuts};
use super::problem::{Problem, Solution};
use super::scope::Method;
use super::search::{self as native, reporting_full_bounds};
use crate::outcome::Gap;
use crate::run::{Control, Error, ErrorKind, Phase, Result, Setting, Stop, message};
use crate::score::Scorer;
use search::Search;
use serde_json::{Map, Value};

/// The share of the time left that an export's cuts may take; the file must still be written.
const CUT_SHARE: f64 = 0.8;

/// `scorer` is `None` when the input is a score file. The map describes the model, for the result's
/// settings. Under `pure` the best graph may use families that were pruned.
pub fn solve(
    problem: &Problem,
    scorer: Option<&Scorer>,
    formulation: Formulation,
    backend: Backend,
    control: &Control,
) -> Result<(Solution, Map<String, Value>)> {
    let _meter = control.meter(Phase::Mip);
    backend.check_available()?;
    let reporting = reporting_full_bounds(problem, control);
    let mut search = Search::new(problem, &reporting);
    search.find_start();
    let ending = Model::new(problem, scorer, formulation, control)
        .and_then(|model| search.run(model, backend));
    let Search { mut solution, claimed, work_left, mut facts, .. } = search;
    solution.work = problem.work_allowed() - work_left;
    match ending.map_err(|error| (error.kind(), error)) {
        Ok(()) if formulation == Formulation::Pure => {
            // A rounded score file tells equivalent DAGs apart, and only families can see that.
            if !Gap::new(solution.score(), claimed).is_closed() {
                facts.insert("rounding_settled_by".into(), "lifted".into());
            }
        }
        Ok(()) | Err((ErrorKind::Infeasible, _)) => {}
        Err((ErrorKind::Internal, _)) => _ = facts.insert("solver_failed".into(), true.into()),
        Err((ErrorKind::Stopped, _)) => {
            let own = if work_left == 0 { Stop::WorkLimit } else { Stop::TimeLimit };
            solution.stop = control.stopped().or(Some(own));
        }
        Err((ErrorKind::TooLarge, _)) => solution.stop = Some(Stop::MemoryLimit),
        Err((_, error)) => return Err(error),
    }
    if solution.stop.is_none() {
        solution = confirm(problem, solution, &mut facts, control)?;
    }
    Ok((solution, facts))
}

/// The native solver's verdict on a MIP solver's answer.
fn confirm(
    problem: &Problem,
    answer: Solution,
    facts: &mut Map<String, Value>,
    control: &Control,
) -> Result<Solution> {
    let start = answer.best.as_ref().and_then(|(dag, _)| repair(problem, dag, control));
    let most_work = problem.most_work.map(|most| most - answer.work);
    let proof =
        native::solve(&Problem { start, most_work, ..problem.clone() }, Method::Both, control)?;
    let stands = Gap::new(answer.score(), proof.bound).is_closed();
    facts.insert("confirmed".into(), stands.into());
    let best = if stands || answer.score() >= proof.score() { answer.best } else { proof.best };
    let bound = if proof.stop.is_some() { proof.bound.min(answer.bound) } else { proof.bound };
    Ok(Solution { best, bound, nodes: answer.nodes, work: answer.work + proof.work, ..proof })
}

/// The second ILP needs a solver, and only runs on one come here.
#[cfg(not(any(feature = "highs", feature = "cbc")))]
pub fn essential_graph(dag: &crate::graph::Dag) -> Result<crate::graph::Pdag> {
    Ok(crate::graph::Pdag::essential(dag))
}

/// The model for a file: complete without a cut loop and, if `with_cuts`, strengthened by the cuts
/// that are tight at the root, or as many as there is time for.
pub fn complete_model(
    problem: &Problem,
    scorer: Option<&Scorer>,
    formulation: Formulation,
    with_cuts: bool,
    control: &Control,
) -> Result<Model> {
    let mut model = Model::new(problem, scorer, formulation, control)?;
    let limited = control.share_of_time(CUT_SHARE);
    if with_cuts && formulation == Formulation::Lifted {
        for cut in root_cuts(problem, &limited)? {
            model.add_row(model.cut_row(&cut), control)?;
        }
    } else if with_cuts {
        Backend::for_relaxations().check_available().map_err(|error| {
            Error::usage(message!(
                "this formulation's cuts need an LP solver: give {}, since {}",
                Setting::Cuts.to("none"),
                error
            ))
        })?;
        let mut shared = std::sync::Arc::new(model);
        match Search::new(problem, &limited).tighten(&mut shared) {
            Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
            _ => model = std::sync::Arc::unwrap_or_clone(shared),
        }
    }
    model.forbid_cycles(control)?;
    Ok(model)
}
