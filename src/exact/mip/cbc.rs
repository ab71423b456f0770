//! CBC. It has no callbacks here, so it reports only when it ends, at its own time limit if need be.

use super::exchange::{ABSOLUTE_GAP, Ending, INTEGRALITY, Report, Task};
use super::translate::translate;
use crate::exact::model::{Model, cost_of};
use crate::run::Control;
use good_lp::solvers::coin_cbc::CoinCbcProblem;
use good_lp::variable::UnsolvedProblem;
use std::ffi::c_int;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const SIGINT: c_int = 2;
const SIG_IGN: usize = 1;
/// The longest that CBC's LP solver may keep Ctrl-C for itself.
const HANDLER_POLL: Duration = Duration::from_millis(2);
/// CBC can limit only its nodes. One takes about this many iterations, strong branching included.
const ITERATIONS_PER_NODE: i32 = 100;

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
}

/// A model for CBC that prints nothing.
pub fn quiet(problem: UnsolvedProblem) -> CoinCbcProblem {
    let mut model = good_lp::coin_cbc(problem);
    model.as_inner_mut().set_parameters([("log", "0"), ("slog", "0")]);
    model.as_inner_mut().set_log_level(0);
    model
}

pub fn solve(
    model: &Model,
    task: &Task,
    most_iterations: i32,
    control: &Control,
    report: &dyn Fn(Report),
) -> Ending {
    let mut translated = translate(model, task, quiet);
    let cbc = translated.as_inner_mut();
    let (gap, integrality) = (ABSOLUTE_GAP.to_string(), INTEGRALITY.to_string());
    cbc.set_parameters([("timeMode", "elapsed"), ("ratioGap", "0")]);
    cbc.set_parameters([
        ("allowableGap", &gap),
        ("increment", &gap),
        ("integerTolerance", &integrality),
    ]);
    // Preprocessing that runs out of time calls the model infeasible.
    cbc.set_parameter("preprocess", "off");
    if let Some(left) = control.remaining() {
        cbc.set_parameter("seconds", &left.as_secs_f64().to_string());
    }
    cbc.set_parameter("maxNodes", &(most_iterations / ITERATIONS_PER_NODE).max(1).to_string());
    if let Task::Integer { start: Some(start) } = task {
        let columns: Vec<_> = cbc.cols().collect();
        columns
            .into_iter()
            .zip(start)
            .for_each(|(at, &value)| cbc.set_col_initial_solution(at, value));
    }
    let solution = keeping_ctrl_c(|| cbc.solve());
    let raw = solution.raw();
    report(Report::Iterations(raw.iteration_count().max(0) as u64));
    let point = raw.col_solution().to_vec();
    // With no incumbent, these are the values of some relaxation.
    let is_relaxation = matches!(task, Task::Relaxation);
    let is_solution = (is_relaxation
        || point.iter().all(|value| (value - value.round()).abs() < 1e-6))
        && !model.rows.iter().any(|row| row.is_violated(&point));
    if is_solution && !is_relaxation {
        report(Report::Solution(point.clone()));
    }
    let is_cut_off = raw.is_seconds_limit_reached() || raw.is_node_limit_reached();
    if is_cut_off || control.stopped().is_some() {
        // A tree that was cut off before it began gives the incumbent's cost as its bound.
        if is_cut_off && !is_relaxation && raw.best_possible_value() < raw.obj_value() - 1e-3 {
            report(Report::Bound { cost: raw.best_possible_value(), nodes: 0 });
        }
        if raw.is_node_limit_reached() { Ending::OutOfIterations } else { Ending::Stopped }
    } else if raw.is_proven_optimal() && is_solution {
        report(Report::Bound { cost: cost_of(&model.columns, &point) - ABSOLUTE_GAP, nodes: 0 });
        Ending::Optimal(point)
    } else if raw.is_proven_infeasible() {
        Ending::Infeasible
    } else {
        Ending::Failed(format!("CBC ended with {:?}, {:?}", raw.status(), raw.secondary_status()))
    }
}

/// CBC's LP solver swallows Ctrl-C: for each first solve of an LP it installs a handler of its own,
/// and the C interface has no switch for that. This keeps putting the program's handler back.
fn keeping_ctrl_c<T>(solve: impl FnOnce() -> T) -> T {
    // One at a time, or the handler saved here could be another solve's.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the handlers installed are the standard SIG_IGN and the one that was there.
    let install = |handler| unsafe { signal(SIGINT, handler) };
    let own = install(SIG_IGN);
    install(own);
    std::thread::scope(|scope| {
        let (_running, ended) = channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(HANDLER_POLL) == Err(RecvTimeoutError::Timeout) {
                install(own);
            }
        });
        solve()
    })
}
