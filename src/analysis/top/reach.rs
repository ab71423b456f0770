//! The families that graphs above the floor use.
//!
//! For one variable after another, a solve asks for a graph above the floor that gives it a family
//! not yet met. When there is none, the variable keeps only those met, which shrinks every later solve.

use super::rivals::Rivals;
use crate::analysis::study::Study;
use crate::exact::Problem;
use crate::run::{Control, Event, Result};
use itertools::Itertools;
use std::cmp::Reverse;

/// A problem with the rivals' floor and all the graphs above it; `None` if a limit comes first.
pub fn near_problem(
    study: &Study,
    problem: Problem,
    rivals: &mut Rivals,
    control: &Control,
) -> Result<Option<Problem>> {
    let quiet = &control.silent();
    let mut near = study.above(rivals.floor(), problem, control);
    if near.floor == f64::NEG_INFINITY {
        return Ok(Some(near));
    }
    let variables = near.variables();
    let order = (0..variables).sorted_by_key(|&v| Reverse(near.candidates.families[v].len()));
    for (done, child) in order.enumerate() {
        let (done, total) = (done as u64, variables as u64);
        control.report(Event::Progress { stage: "finding rivals", done, total });
        loop {
            let unmet = near.narrowed(|v, f| v != child || !rivals.used[v].contains(&f.parents));
            let solution = study.solve(unmet, study.budget.left(), quiet)?;
            if solution.stop.or(control.stopped()).is_some() {
                return Ok(None);
            }
            if solution.bound <= near.floor {
                break;
            }
            // Without a limit, a bound above the floor comes with a graph.
            let Some((dag, _)) = solution.best else { return Ok(None) };
            rivals.explore(&[dag], control);
            near.floor = rivals.floor();
        }
        near = near.narrowed(|v, f| v != child || rivals.used[v].contains(&f.parents));
    }
    Ok(Some(near))
}
