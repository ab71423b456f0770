//! What the analyses of one exact solve share: the solved problem, and further solves on one budget.

use super::budget::Budget;
use crate::exact::{self, Engine, Problem, Solution};
use crate::graph::VarSet;
use crate::run::{Control, Message, Note, NoteKind, Result, Setting, Stop, message};

/// Solves run side by side in batches of this size, and share what is left of the budget.
pub const BATCH: usize = 8;
/// What the solver does not count: copying the problem, and ordering its families.
const SET_UP: u64 = 30_000;
const SET_UP_PER_FAMILY: u64 = 300;
/// The share of the work left that scoring again, or the bound that then sifts its families, may take.
const RESCORING_SHARE: f64 = 0.6;

/// The problem over every family that a graph within a margin of the optimum may use, if they are
/// listed within so much work.
pub type Rescore<'a> = dyn Fn(f64, Option<u64>, &Control) -> Result<Problem> + Sync + 'a;

#[derive(Clone, Copy)]
pub struct Study<'a> {
    pub problem: &'a Problem,
    /// The problem's solution.
    pub first: &'a Solution,
    /// The sets of variables that experiments set, which tell more graphs apart.
    pub regimes: &'a [VarSet],
    /// A score file has none.
    pub rescore: Option<&'a Rescore<'a>>,
    pub engine: Engine<'a>,
    pub budget: &'a Budget,
}

impl Study<'_> {
    /// What each solve of the next batch may spend.
    pub fn portion(&self) -> Option<u64> {
        self.budget.share(1.0 / BATCH as f64)
    }

    /// One more solve, which is not begun if `most_work` would not set it up.
    pub fn solve(
        &self,
        problem: Problem,
        most_work: Option<u64>,
        control: &Control,
    ) -> Result<Solution> {
        let set_up = set_up(&problem);
        let solution = match most_work.is_some_and(|most| most < set_up) {
            true => Solution { stop: Some(Stop::WorkLimit), ..Solution::none(f64::INFINITY) },
            false => self.engine.solve(&Problem { most_work, ..problem }, control)?,
        };
        self.budget.spend(set_up + solution.work);
        if solution.stop == Some(Stop::WorkLimit) {
            self.budget.fall_short();
        }
        Ok(solution)
    }

    /// `None` if a limit comes first, or the scores cannot be made again.
    pub fn widened(&self, margin: f64, control: &Control) -> Result<Option<Problem>> {
        let Some(rescore) = self.rescore.filter(|_| control.stopped().is_none()) else {
            return Ok(None);
        };
        let wider = rescore(margin, self.budget.share(RESCORING_SHARE), &control.silent())?;
        self.budget.spend(wider.candidates.work + set_up(&wider));
        if wider.candidates.cut_short == Some(Stop::WorkLimit) {
            self.budget.fall_short();
        }
        Ok(Some(wider).filter(|wider| wider.candidates.cut_short.is_none()))
    }

    /// The problem with this floor, less the families that a bound shows no graph above it to use.
    pub fn above(&self, floor: f64, problem: Problem, control: &Control) -> Problem {
        let most_work = self.budget.share(RESCORING_SHARE / 2.0);
        let cuts = self.first.cuts.clone();
        let problem = Problem { floor, most_work, cuts, start: None, ..problem };
        if floor == f64::NEG_INFINITY || problem.is_void() {
            return problem;
        }
        // A root costs no more than a whole solve did, besides the further families.
        self.budget.spend((self.first.work + 4 * set_up(&problem)).min(most_work.unwrap_or(0)));
        exact::within_reach(&problem, &control.silent())
    }

    /// Says what was left undone, and that the budget or a limit was the cause.
    pub fn unfinished(&self, undone: impl Into<Message>, control: &Control) -> Note {
        let by_work = [self.first.stop, self.problem.candidates.cut_short];
        let by_work = self.budget.fell_short() || by_work.contains(&Some(Stop::WorkLimit));
        let words = match by_work && control.stopped().is_none() {
            true => message!("the budget of work ended first: {}", undone.into())
                .advise(message!("{} replaces it", Setting::TimeLimit)),
            false => message!("a limit came first: {}", undone.into()),
        };
        Note::new(NoteKind::Unfinished, words)
    }
}

pub fn set_up(problem: &Problem) -> u64 {
    SET_UP + SET_UP_PER_FAMILY * problem.candidates.count() as u64
}
