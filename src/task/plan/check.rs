//! Which settings go together, and the method that they come to.

use crate::exact::mip::Backend;
use crate::exact::model::Formulation;
use crate::heuristic::{self, Algorithm};
use crate::run::{Error, Note, NoteKind, Result, Setting, message};
use crate::task::settings::{EdgePenalty, Settings, Solver};

impl Settings {
    /// Refuses values that are out of range or do not go together, before any input is read.
    pub fn check(&self) -> Result<()> {
        Setting::Ess.check(self.function.ess)?;
        Setting::Penalty.check(self.function.penalty)?;
        if let Some(EdgePenalty::Given(price)) = self.edge_penalty {
            Setting::EdgePenalty.check(price)?;
        }
        self.top.map_or(Ok(()), |top| Setting::Top.check(top as f64))?;
        self.alpha.map_or(Ok(()), |alpha| Setting::Alpha.check(alpha))?;
        let is_exact = self.algorithm.is_none();
        let steers_search = self.solver != Solver::Auto
            || self.formulation != Formulation::Lifted
            || self.warm_start.is_some();
        let faults = [
            (
                self.solver == Solver::Dp && self.top.is_some(),
                message!(
                    "{} cannot rank classes: use {} with {}",
                    Setting::Solver.to("dp"),
                    Setting::Solver.to("auto"),
                    Setting::Top
                ),
            ),
            (
                is_exact && (self.sets_tests() || self.published),
                message!("the options of the heuristics need {}", Setting::Algorithm),
            ),
            (
                self.published && self.algorithm != Some(Algorithm::Relax),
                message!("{} applies to RELAX alone", Setting::Published),
            ),
            (
                !is_exact && (steers_search || self.top.is_some() || self.edge_support),
                message!(
                    "{}, {}, {}, {} and {} are for exact search, and not for {}",
                    Setting::Solver,
                    Setting::Formulation,
                    Setting::WarmStart,
                    Setting::Top,
                    Setting::EdgeSupport,
                    Setting::Algorithm
                ),
            ),
            (
                self.certificate.is_some() && !is_exact,
                message!(
                    "{} needs exact search: {} proves nothing",
                    Setting::Certificate,
                    Setting::Algorithm
                ),
            ),
            (
                self.certificate.is_some()
                    && (self.solver.backend().is_some() || self.formulation != Formulation::Lifted),
                message!(
                    "a MIP solver writes no {}: use {} and {}",
                    Setting::Certificate,
                    Setting::Solver.to("auto"),
                    Setting::Formulation.to("lifted")
                ),
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(Error::usage(fault.1)))
    }

    fn sets_tests(&self) -> bool {
        self.test.is_some() || self.alpha.is_some() || self.max_depth.is_some()
    }

    pub(super) fn heuristic(
        &self,
        algorithm: Algorithm,
        notes: &mut Vec<Note>,
    ) -> heuristic::Options {
        if self.sets_tests() && !algorithm.uses_tests() {
            notes.push(Note::new(
                NoteKind::SettingIgnored,
                message!(
                    "this method runs no tests: {}, {} and {} are ignored",
                    Setting::Test,
                    Setting::Alpha,
                    Setting::MaxDepth
                ),
            ));
        }
        let usual = heuristic::Options::default();
        heuristic::Options {
            algorithm,
            seed: self.seed,
            test: self.test.unwrap_or(usual.test),
            alpha: self.alpha.unwrap_or(usual.alpha),
            max_depth: self.max_depth,
            published: self.published,
            uses_spare_time: true,
            ..usual
        }
    }

    /// Only a MIP solver takes another formulation than the lifted one.
    pub(super) fn solver_to_run(&self) -> Result<Solver> {
        match (self.solver, self.formulation) {
            (solver, Formulation::Lifted) | (solver @ (Solver::Highs | Solver::Cbc), _) => {
                Ok(solver)
            }
            (Solver::Auto, _) => Ok(Solver::Highs),
            _ => Err(Error::usage(message!(
                "{} and family need {} or cbc",
                Setting::Formulation.to("pure"),
                Setting::Solver.to("highs")
            ))),
        }
    }
}

impl Solver {
    /// The general MIP solver, if this is one.
    pub(crate) fn backend(self) -> Option<Backend> {
        match self {
            Self::Highs => Some(Backend::Highs),
            Self::Cbc => Some(Backend::Cbc),
            Self::Auto | Self::BranchAndCut | Self::Dp => None,
        }
    }
}
