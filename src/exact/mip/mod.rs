//! The model on general MIP solvers.

mod backend;
#[cfg(feature = "cbc")]
mod cbc;
mod essential;
mod highs;
mod search;
#[cfg(test)]
mod tests;

pub use backend::Backend;
pub use essential::essential_graph;

use super::model::{Formulation, Model};
use super::{Problem, Solution, root_cuts};
use crate::outcome::optimality_tolerance;
use crate::run::{Control, ErrorKind, Result, Stop};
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
    backend.check_available()?;
    let mut search = Search::new(problem, control);
    search.find_start();
    let ending = Model::new(problem, scorer, formulation, control)
        .and_then(|model| search.run(model, backend));
    let Search { mut solution, mut facts, .. } = search;
    solution.stop = match ending {
        Ok(()) => None,
        Err(error) => match error.kind() {
            ErrorKind::Infeasible => None,
            ErrorKind::Stopped => Some(control.stopped().unwrap_or(Stop::TimeLimit)),
            ErrorKind::TooLarge => Some(Stop::MemoryLimit),
            _ => return Err(error),
        },
    };
    match (&solution.best, solution.stop) {
        (None, None) => solution.bound = f64::NEG_INFINITY,
        (Some((dag, score)), None) if solution.bound > score + optimality_tolerance(*score) => {
            // A rounded score file tells equivalent DAGs apart, and only families can see that.
            if formulation != Formulation::Pure {
                return Err(crate::run::Error::internal("the MIP solver ended without a proof"));
            }
            let problem = Problem { start: Some(dag.clone()), ..problem.clone() };
            let (last, _) =
                solve(&problem, scorer, Formulation::Lifted, backend, &control.silent())?;
            let (bound, nodes) = (last.bound.min(solution.bound), last.nodes + solution.nodes);
            solution = Solution { bound, nodes, ..last };
            facts.insert("rounding_settled_by".into(), "lifted".into());
        }
        _ => {}
    }
    Ok((solution, facts))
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
        let mut shared = std::sync::Arc::new(model);
        match Search::new(problem, &limited).tighten(&mut shared) {
            Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
            _ => model = std::sync::Arc::unwrap_or_clone(shared),
        }
    }
    model.forbid_cycles(control)?;
    Ok(model)
}
