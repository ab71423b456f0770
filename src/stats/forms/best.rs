//! The form in which a family scores highest.

use super::basis::{Forms, Intercepts};
use super::grouped::{Grouped, Part};
use super::logistic::{Softmax, Solution};
use crate::graph::VarSet;
use crate::stats::effort::Effort;
use crate::stats::softmax::Aim;

/// A likelihood of a child given its parents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Regression(Intercepts),
    /// A regression for each cell of the discrete parents.
    Separate,
    /// BDeu, with measured parents in bins.
    Table,
    Softmax(Intercepts),
}

/// The best form so far. A tie goes to the earlier.
pub(super) struct Best {
    pub form: Option<Form>,
    pub score: f64,
    /// About what the best softmax scores, whether or not it wins.
    pub softmax: f64,
}

impl Best {
    fn offer(&mut self, form: Form, score: Option<f64>) {
        if let Some(score) = score.filter(|&score| score > self.score) {
            (self.form, self.score) = (Some(form), score);
        }
    }
}

impl Forms<'_> {
    /// With its score; `None` if no form is offered.
    pub fn best(&self, child: usize, parents: &VarSet) -> Option<(Form, f64)> {
        let best = self.contest(child, parents, &mut Effort::unlimited());
        Some((best.form?, best.score))
    }

    pub(super) fn contest(&self, child: usize, parents: &VarSet, effort: &mut Effort) -> Best {
        let mut best = Best { form: None, score: f64::NEG_INFINITY, softmax: f64::NEG_INFINITY };
        effort.spend(300.0);
        match self.is_measured(child) {
            true => self.offer_regressions(child, parents, &mut best, effort),
            false => self.offer_discrete_forms(child, parents, &mut best, effort),
        }
        best
    }

    fn offer_regressions(
        &self,
        child: usize,
        parents: &VarSet,
        best: &mut Best,
        effort: &mut Effort,
    ) {
        let additive = Form::Regression(Intercepts::Additive);
        if self.coding.columns(child).is_empty() {
            return best.offer(additive, Some(0.0));
        }
        best.offer(additive, self.additive(child, parents, effort).ok());
        let (discrete, measured) = self.by_kind(parents);
        if discrete.is_empty() {
            return;
        }
        let (split, family) = (self.split(&discrete, effort), parents.with(child));
        // One parent's cells are its indicators.
        let by_cell = discrete.len() > 1 && self.has_rows_for_rank(split.sizes.len());
        let separate = split.sizes.iter().all(|&size| Self::has_rows_in_cell(size, measured.len()));
        if split.sizes.len() == 1 || !by_cell && !separate {
            return;
        }
        let grouped = Grouped::new(self, &split, effort);
        let centred = self.within(&grouped, child, &measured, effort);
        if by_cell {
            let score = self.regressions(&centred, [Part::All].into_iter(), &family, effort);
            best.offer(Form::Regression(Intercepts::ByCell), score.ok());
        }
        if separate {
            let parts = (0..split.sizes.len()).map(Part::Cell);
            best.offer(Form::Separate, self.regressions(&centred, parts, &family, effort).ok());
        }
    }

    fn offer_discrete_forms(
        &self,
        child: usize,
        parents: &VarSet,
        best: &mut Best,
        effort: &mut Effort,
    ) {
        if self.arity(child) <= 1 {
            return best.offer(Form::Table, Some(0.0));
        }
        let (discrete, measured) = self.by_kind(parents);
        let split = self.split(&discrete, effort);
        let binned = (!measured.is_empty()).then(|| self.split(parents, effort));
        let tabled = self.tabled(child, parents, binned.as_ref().unwrap_or(&split), effort);
        best.offer(Form::Table, Some(tabled.score));

        let mut fit = |design, cost: Option<f64>, near: Option<&Solution>, effort: &mut Effort| {
            let cost = cost.filter(|cost| best.score + cost < 0.0)?;
            let softmax = Softmax::new(self, child, parents, design, &split, effort);
            let solution = softmax.fit(
                near.map(|near| (1.0, near)).as_slice(),
                Aim::Above(best.score + cost),
                effort,
            );
            let climb = &solution.climb;
            best.softmax = best.softmax.max(climb.value - cost);
            best.offer(Form::Softmax(design), climb.is_settled.then_some(climb.value - cost));
            Some(solution)
        };
        let additive =
            fit(Intercepts::Additive, self.additive_cost(child, parents, effort), None, effort);
        // One parent's indicators can do all that its cells can, at no more ridge.
        if discrete.len() > 1 && self.softmax_cost(child, split.sizes.len()).is_some() {
            let rank = match measured.is_empty() {
                true => split.sizes.len(),
                false => self.rank_within(&Grouped::new(self, &split, effort), &measured, effort).0,
            };
            fit(Intercepts::ByCell, self.softmax_cost(child, rank), additive.as_ref(), effort);
        }
    }
}
