//! How the rows came about: what each stands for, what was set in it, and whose it is.

use crate::graph::VarSet;
use itertools::Itertools;
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Design {
    pub weights: Option<Weights>,
    pub interventions: Option<Interventions>,
    /// Each row's subject, numbered from 0 with none left out.
    pub subjects: Option<Vec<u32>>,
    /// The design effect of the subjects, by which the weights have been divided.
    pub effect: Option<f64>,
    /// Whether a missing cell is an unknown for EM to fill, and not a state.
    pub fills_gaps: bool,
    /// The lags, and what the time or the subject fixes. They have no parents, and score 0.
    pub unscored: VarSet,
    pub lags: Option<Arc<Lags>>,
}

/// How the rows and the variables of a table of lags hang together.
#[derive(Debug, PartialEq)]
pub struct Lags {
    pub depth: usize,
    /// For each variable, its present one and its lag, which is 0 for that one itself. `None` for
    /// one that the time or the subject fixes.
    pub of: Vec<Option<(usize, usize)>>,
    /// For each row, that of the same subject one step earlier, if the table has it.
    pub previous: Vec<Option<u32>>,
    /// Each row's run of consecutive times, where the subjects are too few to resample.
    pub blocks: Option<Vec<u32>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    pub kind: WeightKind,
    /// As they enter a score: they sum to M.
    pub of_row: Vec<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WeightKind {
    /// Whole numbers: a row stands for that many equal rows.
    Counts,
    /// Scaled to sum to Kish's effective size, over any design effect.
    Survey,
    /// Fractions taken as they are, such as the shares of a row's completions in EM.
    Expected,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Interventions {
    /// The distinct sets of variables that were set from outside; the empty set is observation.
    pub regimes: Vec<VarSet>,
    /// Each row's place in `regimes`.
    pub of_row: Vec<u32>,
}

impl Weights {
    /// Survey weights on any scale.
    pub fn survey(mut of_row: Vec<f64>) -> Self {
        let largest = of_row.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        of_row.iter_mut().for_each(|weight| *weight /= largest);
        let squares: f64 = of_row.iter().map(|weight| weight * weight).sum();
        let scale = of_row.iter().sum::<f64>() / squares.max(f64::MIN_POSITIVE);
        of_row.iter_mut().for_each(|weight| *weight *= scale);
        Self { kind: WeightKind::Survey, of_row }
    }

    fn over(mut self, effect: f64) -> Self {
        self.of_row.iter_mut().for_each(|weight| *weight /= effect);
        self
    }
}

impl Design {
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights.of_row[row])
    }

    /// Whether the variable was set in the row, which then says nothing about its causes.
    pub fn was_set(&self, variable: usize, row: usize) -> bool {
        let found = self.interventions.as_ref();
        found.is_some_and(|found| found.regimes[found.of_row[row] as usize].contains(variable))
    }

    /// What each row is resampled or held out with: its subject, or its block of a series. They are
    /// numbered from 0 with none left out.
    pub fn units(&self) -> Option<&[u32]> {
        let blocks = self.lags.as_ref().and_then(|lags| lags.blocks.as_deref());
        blocks.or(self.subjects.as_deref())
    }

    /// The design of a table of these variables, in this order. Two regimes may then be the same set.
    pub fn over(mut self, variables: &[usize]) -> Self {
        let regimes = self.interventions.iter_mut().flat_map(|found| &mut found.regimes);
        for set in regimes.chain([&mut self.unscored]) {
            *set = variables.iter().positions(|&variable| set.contains(variable)).collect();
        }
        Self { lags: None, ..self }
    }

    /// Makes each of the rows count for `effect` times less.
    pub fn discount(&mut self, effect: f64, rows: usize) {
        let (kind, of_row) = match self.weights.take() {
            Some(Weights { kind: WeightKind::Survey, of_row }) => (WeightKind::Survey, of_row),
            other => (WeightKind::Expected, other.map_or_else(|| vec![1.0; rows], |w| w.of_row)),
        };
        (self.weights, self.effect) = (Some(Weights { kind, of_row }.over(effect)), Some(effect));
    }

    /// The design of the given rows. Their subjects and times are no longer known, but their effect stays.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let weights = self.weights.as_ref().map(|weights| {
            let of_row = rows.iter().map(|&row| weights.of_row[row]).collect();
            match weights.kind {
                WeightKind::Survey => Weights::survey(of_row).over(self.effect.unwrap_or(1.0)),
                kind => Weights { kind, of_row },
            }
        });
        let interventions = self.interventions.as_ref().map(|found| Interventions {
            regimes: found.regimes.clone(),
            of_row: rows.iter().map(|&row| found.of_row[row]).collect(),
        });
        let unscored = self.unscored.clone();
        Self { weights, interventions, subjects: None, unscored, lags: None, ..*self }
    }
}
