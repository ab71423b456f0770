//! One solve on HiGHS or CBC, on a thread of its own.
//!
//! Neither solver stops promptly in every phase, and CBC cannot be interrupted at all. So the
//! caller only listens, and at a limit it walks away from a solver that does not answer.

use super::exchange::{Ending, Report, Task};
use crate::exact::model::{Model, impossible};
use crate::run::{Control, Error, ErrorKind, Result, Setting, message};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(20);
/// How long a stopped run waits for the solver's last incumbent and bound.
const GRACE: Duration = Duration::from_millis(400);
/// What a main thread gets; both solvers recurse.
const STACK_BYTES: usize = 8 << 20;
/// The solvers count simplex iterations. One stands for this much work, and a unit more for each
/// coefficient, which covers the cuts and heuristics in between.
const WORK_PER_ITERATION: u64 = 50_000;
/// Handing a model over costs as much as this many.
const ITERATIONS_TO_LOAD: u64 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Highs,
    Cbc,
}

enum Message {
    Report(Report),
    End(Ending),
}

impl Backend {
    /// Refuses a solver that this build lacks.
    pub fn check_available(self) -> Result<()> {
        match self {
            Self::Cbc if !cfg!(feature = "cbc") => Err(Error::usage(message!(
                "this build has no CBC: install coinor-libcbc-dev and build with `--features \
                     cbc`, as scripts/run does, or use {}",
                Setting::Solver.to("auto")
            ))),
            Self::Highs if !cfg!(feature = "highs") => Err(Error::usage(message!(
                "this build has no HiGHS: install cmake, a C++ compiler and libclang and \
                     build the command line with `--features highs`, as scripts/run does, or use \
                     {} with {}",
                Setting::Solver.to("auto"),
                Setting::Formulation.to("lifted")
            ))),
            _ => Ok(()),
        }
    }

    /// The solver of LPs: HiGHS, unless this build has only CBC.
    pub(super) fn for_relaxations() -> Self {
        if cfg!(all(feature = "cbc", not(feature = "highs"))) { Self::Cbc } else { Self::Highs }
    }

    /// The optimal point. It fails as `Infeasible` if there is none, and as `Stopped` at a limit.
    /// What it costs is taken from `work_left`, which is 0 if that was the limit.
    pub(super) fn run(
        self,
        model: &Arc<Model>,
        task: Task,
        work_left: &mut u64,
        control: &Control,
        mut listen: impl FnMut(Report),
    ) -> Result<Vec<f64>> {
        let stopped = || Error::new(ErrorKind::Stopped, "the solver was stopped");
        let size = model.rows.iter().map(|row| row.terms.len() as u64 + 1).sum::<u64>()
            + model.columns.len() as u64;
        let per_iteration = WORK_PER_ITERATION + size;
        *work_left = work_left.saturating_sub(ITERATIONS_TO_LOAD * per_iteration);
        if control.stopped().is_some() || *work_left == 0 {
            return Err(stopped());
        }
        let iterations = work_left.div_ceil(per_iteration).min(i32::MAX as u64) as i32;
        let (sender, messages) = channel();
        let (model, limits) = (Arc::clone(model), control.silent());
        let work = move || {
            // A send fails only when the caller has walked away.
            let report = |report| drop(sender.send(Message::Report(report)));
            let ending = self.solve(&model, &task, iterations, &limits, &report);
            drop(model);
            drop(sender.send(Message::End(ending)));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(Error::internal)?;
        let mut stopped_at = None;
        loop {
            match messages.recv_timeout(POLL) {
                Ok(Message::Report(Report::Iterations(count))) => {
                    *work_left = work_left.saturating_sub(count * per_iteration)
                }
                Ok(Message::Report(report)) => listen(report),
                Ok(Message::End(Ending::Optimal(point))) => return Ok(point),
                Ok(Message::End(Ending::Infeasible)) => return Err(impossible()),
                Ok(Message::End(Ending::Stopped)) => return Err(stopped()),
                Ok(Message::End(Ending::OutOfIterations)) => {
                    *work_left = 0;
                    return Err(stopped());
                }
                Ok(Message::End(Ending::Failed(cause))) => return Err(Error::internal(cause)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::internal("the solver died"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if control.stopped().is_some()
                && stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                return Err(stopped());
            }
        }
    }

    fn solve(
        self,
        model: &Model,
        task: &Task,
        most_iterations: i32,
        control: &Control,
        report: &dyn Fn(Report),
    ) -> Ending {
        if model.columns.is_empty() {
            // The empty graph is all there is, and both solvers take an empty model for an error.
            report(Report::Solution(Vec::new()));
            report(Report::Bound { cost: 0.0, nodes: 0 });
            return Ending::Optimal(Vec::new());
        }
        type Solve = fn(&Model, &Task, i32, &Control, &dyn Fn(Report)) -> Ending;
        let solve: Solve = match self {
            #[cfg(feature = "cbc")]
            Self::Cbc => super::cbc::solve,
            #[cfg(feature = "highs")]
            Self::Highs => super::highs::solve,
            #[cfg(not(all(feature = "highs", feature = "cbc")))]
            _ => |_, _, _, _, _| Ending::Failed("the solver is not in this build".into()),
        };
        solve(model, task, most_iterations, control, report)
    }
}
