//! The rows and the variables that one estimate rests on.

use itertools::Itertools;

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    /// A measurement's standardised numbers, or the numbers of the states. NaN is a gap.
    pub values: Vec<f64>,
    /// None for a measurement.
    pub states: Vec<String>,
    /// A measurement's own number is `centre + scale * value`.
    pub centre: f64,
    pub scale: f64,
    /// Whether only its tier or its time makes it an adjuster, so that the others' terms go first.
    pub is_minor: bool,
    /// Whether there are subjects, and each has one value of it.
    pub is_trait: bool,
}

#[derive(Debug, Clone)]
pub struct Frame {
    /// The adjusters, the cause, the outcome, and any that only help to fill gaps.
    pub variables: Vec<Variable>,
    pub cause: usize,
    /// They sum to the number of individuals, or to its effective size.
    pub weights: Vec<f64>,
    /// Whether a row stands for as many individuals as it weighs, and not for one.
    pub is_counted: bool,
    /// Numbered from 0. There are at least two.
    pub subjects: Option<Vec<u32>>,
    /// How many times less the rows tell than independent ones would.
    pub design_effect: f64,
}

impl Variable {
    /// Standardises a measurement, by sums that cannot overflow.
    pub fn new(name: &str, mut values: Vec<f64>, states: Vec<String>, weights: &[f64]) -> Self {
        let (mut centre, mut scale) = (0.0, 1.0);
        if states.is_empty() {
            let known = || values.iter().zip(weights).filter(|(value, _)| !value.is_nan());
            let total: f64 = known().map(|(_, weight)| weight).sum();
            centre = known().map(|(value, weight)| value * (weight / total)).sum();
            scale = known().map(|(value, weight)| (value - centre).abs() * (weight / total)).sum();
            scale = f64::max(scale, f64::MIN_POSITIVE);
            values.iter_mut().for_each(|value| *value = (*value - centre) / scale);
        }
        Self { name: name.into(), values, states, centre, scale, is_minor: false, is_trait: false }
    }

    pub fn is_measured(&self) -> bool {
        self.states.is_empty()
    }

    /// The number of its straight terms.
    pub fn width(&self) -> usize {
        match self.is_measured() {
            true => 1,
            false => self.known().map(|state| state as usize).unique().count().saturating_sub(1),
        }
    }

    pub fn known(&self) -> impl Iterator<Item = f64> + '_ {
        self.values.iter().copied().filter(|value| !value.is_nan())
    }

    pub fn varies(&self) -> bool {
        !self.known().all_equal()
    }

    pub fn has_gaps(&self) -> bool {
        self.values.iter().any(|value| value.is_nan())
    }

    /// What each state weighs.
    pub fn tally(&self, weights: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.states.len()];
        let known = self.values.iter().zip(weights).filter(|(value, _)| !value.is_nan());
        known.for_each(|(&state, weight)| totals[state as usize] += weight);
        totals
    }

    /// The weights, with 0 where it has a gap.
    pub fn where_known(&self, weights: &[f64]) -> Vec<f64> {
        let kept = |(value, &weight): (&f64, &f64)| if value.is_nan() { 0.0 } else { weight };
        self.values.iter().zip(weights).map(kept).collect()
    }
}

impl Frame {
    pub fn outcome(&self) -> usize {
        self.cause + 1
    }

    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    /// The number of individuals in the rows that weigh anything.
    pub fn individuals(&self, weights: &[f64]) -> f64 {
        match self.is_counted {
            true => weights.iter().sum(),
            false => weights.iter().filter(|&&weight| weight > 0.0).count() as f64,
        }
    }

    /// Each subject's sum, if there are subjects.
    pub fn by_subject(&self, of_row: impl Iterator<Item = f64>) -> Option<Vec<f64>> {
        let subjects = self.subjects.as_ref()?;
        let mut sums = vec![0.0; *subjects.iter().max()? as usize + 1];
        subjects.iter().zip(of_row).for_each(|(&subject, value)| sums[subject as usize] += value);
        Some(sums)
    }

    /// The number of subjects in the rows that weigh anything.
    pub fn subjects_in(&self, weights: &[f64]) -> Option<usize> {
        let sums = self.by_subject(weights.iter().copied())?;
        Some(sums.into_iter().filter(|&sum| sum > 0.0).count())
    }
}
