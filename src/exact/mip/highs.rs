//! HiGHS. Its callbacks, which only highs-sys offers, carry the interrupt in and the progress out.

use super::exchange::{ABSOLUTE_GAP, Ending, INTEGRALITY, Report, Task};
use super::translate::translate;
use crate::exact::model::Model;
use crate::run::Control;
use highs::HighsModelStatus as Status;
use highs_sys::{
    Highs_setCallback, Highs_startCallback, HighsCallbackDataIn, HighsCallbackDataOut,
};
use std::ffi::{c_char, c_int, c_void};

// Callback types, as numbered in highs_c_api.h.
const SIMPLEX_INTERRUPT: c_int = 1;
const IMPROVING_SOLUTION: c_int = 4;
const MIP_INTERRUPT: c_int = 6;

struct Watcher<'a> {
    control: &'a Control,
    report: &'a dyn Fn(Report),
    columns: usize,
    most_iterations: i64,
}

pub fn solve(
    model: &Model,
    task: &Task,
    most_iterations: i32,
    control: &Control,
    report: &dyn Fn(Report),
) -> Ending {
    let watcher = Watcher {
        control,
        report,
        columns: model.columns.len(),
        most_iterations: most_iterations.into(),
    };
    let mut highs = match translate(model, task, good_lp::highs).try_into_inner() {
        Ok(highs) => highs,
        Err(error) => return Ending::Failed(error.to_string()),
    };
    highs.set_option("threads", 1);
    highs.set_option("mip_rel_gap", 0.0);
    highs.set_option("mip_abs_gap", ABSOLUTE_GAP);
    highs.set_option("mip_feasibility_tolerance", INTEGRALITY);
    if let Some(left) = control.remaining() {
        highs.set_option("time_limit", left.as_secs_f64());
    }
    if let Task::Relaxation = task {
        highs.set_option("simplex_iteration_limit", most_iterations);
    }
    if let Task::Integer { start: Some(start) } = task {
        highs.set_solution(Some(start), None, None, None);
    }
    // SAFETY: `watcher` outlives the solver, which calls back on this thread only.
    unsafe {
        Highs_setCallback(highs.as_mut_ptr(), Some(watch), (&raw const watcher).cast_mut().cast());
        for kind in [SIMPLEX_INTERRUPT, IMPROVING_SOLUTION, MIP_INTERRUPT] {
            Highs_startCallback(highs.as_mut_ptr(), kind);
        }
    }
    let solved = match highs.try_solve() {
        Ok(solved) => solved,
        Err(status) => return Ending::Failed(format!("HiGHS ended with {status:?}")),
    };
    report(Report::Iterations(solved.simplex_iteration_count().max(0) as u64));
    match solved.status() {
        Status::Optimal => {
            let point = solved.get_solution().columns().to_vec();
            let mut cost = solved.objective_value();
            if let Task::Integer { .. } = task {
                report(Report::Solution(point.clone()));
                cost = solved.double_info_value(c"mip_dual_bound").unwrap_or(f64::NEG_INFINITY);
            }
            report(Report::Bound { cost, nodes: 0 });
            Ending::Optimal(point)
        }
        // Every column is bounded.
        Status::Infeasible | Status::UnboundedOrInfeasible => Ending::Infeasible,
        _ if control.stopped().is_some() => Ending::Stopped,
        Status::ReachedTimeLimit => Ending::Stopped,
        Status::ReachedIterationLimit | Status::ReachedInterrupt => Ending::OutOfIterations,
        status => Ending::Failed(format!("HiGHS ended with {status:?}")),
    }
}

unsafe extern "C" fn watch(
    kind: c_int,
    _message: *const c_char,
    output: *const HighsCallbackDataOut,
    input: *mut HighsCallbackDataIn,
    watcher: *mut c_void,
) {
    // SAFETY: HiGHS passes its own live structures, and the pointer that `solve` gave it.
    let (output, input, watcher) =
        unsafe { (&*output, input.as_mut(), &*watcher.cast::<Watcher>()) };
    if kind == IMPROVING_SOLUTION {
        if output.mip_solution_size as usize == watcher.columns {
            // SAFETY: the solution has that many values, and lives until this call returns.
            let point = unsafe { std::slice::from_raw_parts(output.mip_solution, watcher.columns) };
            (watcher.report)(Report::Solution(point.to_vec()));
        }
        return;
    }
    if kind == MIP_INTERRUPT {
        let (cost, nodes) = (output.mip_dual_bound, output.mip_node_count as u64);
        (watcher.report)(Report::Bound { cost, nodes });
    }
    if let Some(input) = input {
        let is_spent =
            kind == MIP_INTERRUPT && output.mip_total_lp_iterations >= watcher.most_iterations;
        input.user_interrupt = (is_spent || watcher.control.stopped().is_some()).into();
    }
}
