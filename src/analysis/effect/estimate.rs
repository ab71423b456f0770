//! A contrast of the outcome's regression, averaged over the rows, and its robust variance.
//!
//! The estimate is c'β, where c is the mean change in the terms. So it is Σ wᵢ·aᵢ·yᵢ, with
//! aᵢ = xᵢ'(X'WX)⁻¹c, and its variance is that of the sum of the wᵢ·aᵢ·eᵢ: HC2 for independent
//! rows, and CR1 for subjects. Where the effect differs between rows, the variance of their mean is
//! added. The degrees of freedom are Satterthwaite's, which are few when few rows carry the estimate.

use super::contrast::Contrast;
use super::frame::Frame;
use super::least_squares::{dot, map_rows};
use super::model::Model;
use crate::network::t_quantile;
use itertools::izip;
use nalgebra::DMatrix;

/// The share of the sampling distribution on each side of an interval.
pub const TAIL: f64 = 0.025;
/// A row whose leverage is this near 1 has no residual of its own.
const FITTED_EXACTLY: f64 = 1e-6;
/// A contrast may lean by this share on a direction that the rows do not see.
const UNSEEN: f64 = 1e-4;

/// On the outcome's standardised scale.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    pub estimate: f64,
    pub variance: f64,
    pub degrees: f64,
    /// What the adjustment leaves of the information in the cause's variation.
    pub share_left: f64,
}

impl Figure {
    /// For a contrast that the adjusters determine.
    pub const UNKNOWN: Self =
        Self { estimate: f64::NAN, variance: f64::NAN, degrees: f64::NAN, share_left: 0.0 };

    /// The t quantile for an interval.
    pub fn quantile(&self) -> f64 {
        t_quantile(Some(self.degrees.clamp(1.0, f64::INFINITY)), 1.0 - TAIL).unwrap_or(f64::NAN)
    }

    /// Rubin's rules, with the degrees of freedom of Barnard and Rubin (1999).
    pub fn pooled(draws: &[Self]) -> Self {
        if let [only] = draws {
            return *only;
        }
        let count = draws.len() as f64;
        let mean = |of: &dyn Fn(&Self) -> f64| draws.iter().map(of).sum::<f64>() / count;
        let (estimate, complete) = (mean(&|draw| draw.estimate), mean(&|draw| draw.degrees));
        let between =
            mean(&|draw| (draw.estimate - estimate).powi(2)) * (count + 1.0) / (count - 1.0);
        let variance = mean(&|draw| draw.variance) + between;
        let lost = between / variance.max(f64::MIN_POSITIVE);
        let observed = (complete + 1.0) / (complete + 3.0) * complete * (1.0 - lost);
        let degrees = (lost * lost / (count - 1.0) + observed.recip()).recip();
        Self { estimate, variance, degrees, share_left: mean(&|draw| draw.share_left) }
    }
}

/// A figure for each contrast and, within it, for each response. `weights` are the model's.
pub fn figures(frame: &Frame, model: &Model, weights: &[f64], asked: &[Contrast]) -> Vec<Figure> {
    let errors = Errors::new(frame, model, weights);
    asked.iter().flat_map(|contrast| errors.figures(contrast)).collect()
}

struct Errors<'a> {
    frame: &'a Frame,
    model: &'a Model,
    weights: &'a [f64],
    /// For each response and row, enlarged by what fitting took from them.
    residuals: Vec<Vec<f64>>,
    /// The most degrees of freedom.
    degrees: f64,
    /// G / (G − 1) for G subjects. Where they are not known, it is their design effect.
    correction: f64,
}

impl<'a> Errors<'a> {
    fn new(frame: &'a Frame, model: &'a Model, weights: &'a [f64]) -> Self {
        let (individuals, count) = (frame.individuals(weights), model.terms.len());
        let left = individuals - count as f64;
        let subjects = frame.subjects_in(weights).map(|subjects| subjects as f64);
        let kept = match subjects {
            Some(_) => vec![left / (individuals - 1.0); frame.rows()],
            None => leverages(frame, model, weights).into_iter().map(|h| 1.0 - h).collect(),
        };
        let mut residuals = model.fitted(frame);
        for (fitted, response, variance) in
            izip!(&mut residuals, &model.responses, &model.variances)
        {
            for (row, value) in fitted.iter_mut().enumerate() {
                *value = match kept[row] {
                    _ if weights[row] == 0.0 => 0.0,
                    ..FITTED_EXACTLY => variance.sqrt(),
                    kept => (response.at(frame, row) - *value) / kept.sqrt(),
                };
            }
        }
        let degrees = subjects.map_or(left, |subjects| left.min(subjects - 1.0));
        let correction = subjects.map_or(frame.design_effect, |count| count / (count - 1.0));
        Self { frame, model, weights, residuals, degrees, correction }
    }

    fn figures(&self, contrast: &Contrast) -> Vec<Figure> {
        let Self { frame, model, weights, .. } = *self;
        let (change, effects) = self.changes(contrast);
        let whitened = model.factor.whitened(|term| change[term]);
        if !self.is_estimable(contrast, &change, &whitened) {
            return vec![Figure::UNKNOWN; effects.len()];
        }
        let share_left = self.unadjusted(contrast) / dot(&whitened, &whitened);
        let direction = DMatrix::from_vec(whitened.len(), 1, model.factor.coefficients(whitened));
        let influence = map_rows(frame, &model.terms, |values| values * &direction).concat();
        let degrees = self.carriers(&influence).min(self.degrees);
        let size: f64 = frame.weights.iter().sum();
        let figure = |(effects, residuals): (&Vec<f64>, &Vec<f64>)| {
            let estimate = dot(effects, &frame.weights) / size;
            let fitting =
                self.variance(influence.iter().zip(residuals).map(|(a, e)| a * e), weights);
            let spread = effects.iter().map(|effect| (effect - estimate) / size);
            let averaging = self.variance(spread, &frame.weights);
            let variance = fitting + averaging;
            let share = if variance > 0.0 { fitting / variance } else { 1.0 };
            let degrees = (share * share / degrees + (1.0 - share).powi(2) / self.degrees).recip();
            Figure { estimate, variance, degrees: degrees.min(self.degrees), share_left }
        };
        effects.iter().zip(&self.residuals).map(figure).collect()
    }

    /// The mean change in each term that was offered, and each response's change in each row.
    fn changes(&self, contrast: &Contrast) -> (Vec<f64>, Vec<Vec<f64>>) {
        let Self { frame, model, .. } = *self;
        let (cause, size) = (&frame.variables[frame.cause], frame.weights.iter().sum::<f64>());
        let mut means = vec![0.0; model.offered.len()];
        let mut effects = vec![vec![0.0; frame.rows()]; model.responses.len()];
        for (place, term) in model.offered.iter().enumerate() {
            let Some(shape) = term.shape_of(frame.cause) else { continue };
            let member = model.factor.members.iter().position(|&member| member == place);
            let ends = contrast.ends.map(|ends| ends.map(|end| (end - cause.centre) / cause.scale));
            let mut changes = match ends.map(|[from, to]| shape.at(to) - shape.at(from)) {
                _ if member.is_none() && !term.is_straight() => continue,
                Some(0.0) => continue,
                Some(change) => vec![change; frame.rows()],
                None => cause.values.iter().map(|&value| shape.slope(value)).collect(),
            };
            term.without(frame.cause).multiply(frame, 0..frame.rows(), &mut changes);
            means[place] = dot(&changes, &frame.weights) / size;
            let Some(member) = member else { continue };
            for (effects, coefficient) in effects.iter_mut().zip(&model.coefficients.row(member)) {
                effects.iter_mut().zip(&changes).for_each(|(sum, c)| *sum += coefficient * c);
            }
        }
        (means, effects)
    }

    /// Whether the contrast is the same whichever of the cause's own terms had to be left out.
    fn is_estimable(&self, contrast: &Contrast, change: &[f64], whitened: &[f64]) -> bool {
        let (cause, factor) = (self.frame.cause, &self.model.factor);
        let length = dot(change, change).sqrt();
        let is_harmless = |place: usize| {
            let term = &self.model.offered[place];
            !(term.is_straight() && term.shape_of(cause).is_some())
                || factor.members.contains(&place)
                || (change[place] - dot(&factor.projection(place), whitened)).abs()
                    < UNSEEN * length
        };
        self.unadjusted(contrast).is_finite() && (0..change.len()).all(is_harmless)
    }

    /// c'(X'WX)⁻¹c with the cause alone. It is infinite if a state has no rows.
    fn unadjusted(&self, contrast: &Contrast) -> f64 {
        let cause = &self.frame.variables[self.frame.cause];
        if let (Some(ends), false) = (contrast.ends, cause.is_measured()) {
            let totals = cause.tally(self.weights);
            return ends.iter().map(|&state| totals[state as usize].recip()).sum();
        }
        let mean = dot(&cause.values, self.weights) / self.weights.iter().sum::<f64>();
        let squares = cause.values.iter().zip(self.weights).map(|(x, w)| w * (x - mean).powi(2));
        let step = contrast.ends.map_or(1.0, |[from, to]| (to - from) / cause.scale);
        step * step / squares.sum::<f64>()
    }

    /// Of the weighted sum of values whose mean is 0.
    fn variance(&self, values: impl Iterator<Item = f64> + Clone, weights: &[f64]) -> f64 {
        let weighted = values.clone().zip(weights).map(|(value, weight)| value * weight);
        let squares = match self.frame.by_subject(weighted) {
            Some(sums) => dot(&sums, &sums),
            None => values.zip(weights).map(|(value, &w)| self.mass(w) * value * value).sum(),
        };
        self.correction * squares
    }

    /// What multiplies a row's square in a variance.
    fn mass(&self, weight: f64) -> f64 {
        if self.frame.is_counted { weight } else { weight * weight }
    }

    /// The effective number of individuals or subjects that carry the estimate.
    fn carriers(&self, influence: &[f64]) -> f64 {
        let parts = influence.iter().zip(self.weights).map(|(a, &w)| self.mass(w) * a * a);
        let squares = match self.frame.by_subject(parts.clone()) {
            Some(sums) => dot(&sums, &sums),
            None if self.frame.is_counted => {
                parts.clone().zip(influence).map(|(p, a)| p * a * a).sum()
            }
            None => parts.clone().map(|part| part * part).sum(),
        };
        parts.sum::<f64>().powi(2) / squares
    }
}

/// Each individual's share in its own fitted value.
fn leverages(frame: &Frame, model: &Model, weights: &[f64]) -> Vec<f64> {
    let count = model.terms.len();
    let unit = |axis: usize| (0..count).map(|other| f64::from(other == axis)).collect();
    let basis = (0..count).flat_map(|axis| model.factor.coefficients(unit(axis)));
    let basis = DMatrix::from_vec(count, count, basis.collect());
    let lengths = |values: DMatrix<f64>| {
        let (coordinates, mut sums) = (&values * &basis, vec![0.0; values.nrows()]);
        for column in coordinates.as_slice().chunks(sums.len()) {
            sums.iter_mut().zip(column).for_each(|(sum, value)| *sum += value * value);
        }
        DMatrix::from_vec(sums.len(), 1, sums)
    };
    let lengths = map_rows(frame, &model.terms, lengths).concat();
    let share =
        |(length, &weight): (f64, &f64)| length * if frame.is_counted { 1.0 } else { weight };
    lengths.into_iter().zip(weights).map(share).collect()
}
