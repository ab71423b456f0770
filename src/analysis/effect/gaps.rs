//! Multiple imputation that keeps the curves and interactions of the outcome's regression.
//!
//! The variables are modelled in a chain: each adjuster with gaps given those before it, the cause
//! given the adjusters, and the outcome given all. A gap is drawn in proportion to the whole chain's
//! density (Ibrahim, Chen and Lipsitz, 2002), by enumeration or by Metropolis steps. Each sweep fits
//! the chain again under a Bayesian bootstrap's weights, which draws its parameters afresh.

use super::frame::Frame;
use super::model::Model;
use super::terms::{Planner, Terms};
use crate::run::{Control, Random, Result};
use itertools::Itertools;
use rand::Rng;
use rand_distr::{Gamma, StandardNormal};
use std::ops::RangeInclusive;

/// One imputation for each percent of the rows that has a gap, within these limits.
const IMPUTATIONS: RangeInclusive<f64> = 5.0..=20.0;
/// What may be left of the random start in the first imputation, and of one imputation in the next.
const LEFT_OF_START: f64 = 1e-3;
const LEFT_OF_LAST: f64 = 0.25;
const FEWEST_FIRST_SWEEPS: usize = 3;
/// Pairs of Metropolis steps for a cell in each sweep.
const STEPS: usize = 2;
/// A linear model may give a state no chance. It keeps this much of its share of all the rows.
const LEAST_CHANCE: f64 = 0.02;
/// Counted rows with gaps are split into about this many at most, so that each is drawn alone.
const MOST_SPLIT: f64 = 2e5;

/// One variable's regression on those before it.
struct Link {
    variable: usize,
    predictors: Vec<usize>,
    terms: Terms,
    /// Of each state.
    least_chances: Vec<f64>,
}

/// A link with its parameters drawn.
struct Fitted<'a> {
    link: &'a Link,
    model: Model,
    /// For each response and row.
    means: Vec<Vec<f64>>,
    /// For each variable, the terms that hold it.
    terms_with: Vec<Vec<usize>>,
}

/// Whether any gap has to be filled. The outcome's need not be, unless a variable outside its
/// regression tells of them.
pub fn needs_filling(frame: &Frame) -> bool {
    frame.variables.len() > frame.outcome() + 1
        || frame.variables[..=frame.cause].iter().any(|variable| variable.has_gaps())
}

/// What `analyse` makes of each completed frame.
pub fn impute<T>(
    frame: &Frame,
    random: &mut Random,
    control: &Control,
    mut analyse: impl FnMut(&Frame) -> T,
) -> Result<Vec<T>> {
    let mut frame = split(frame);
    let outcome = frame.outcome();
    let rows_with_gaps = |values: &[f64]| values.iter().positions(|v| v.is_nan()).collect_vec();
    let gaps = frame.variables.iter().map(|v| rows_with_gaps(&v.values)).collect_vec();
    let size: f64 = frame.weights.iter().sum();
    let share = |rows: &[usize]| rows.iter().map(|&row| frame.weights[row]).sum::<f64>() / size;
    let incomplete = share(&gaps.iter().flatten().copied().unique().collect_vec());
    let count = (100.0 * incomplete).ceil().clamp(*IMPUTATIONS.start(), *IMPUTATIONS.end());
    // A sweep forgets the last about as fast as the missing share of the information allows.
    let memory = gaps.iter().map(|rows| 1.5 * share(rows)).fold(0.0, f64::max).min(0.9);
    let sweeps = |left: f64| (left.ln() / memory.ln()).ceil().max(1.0) as usize;
    let (first, apart) = (sweeps(LEFT_OF_START).max(FEWEST_FIRST_SWEEPS), sweeps(LEFT_OF_LAST));

    let mut links = chain(&frame, &gaps);
    for (variable, rows) in gaps.iter().enumerate().filter(|&(variable, _)| variable != outcome) {
        let variable = &mut frame.variables[variable];
        let known = variable.known().collect_vec();
        rows.iter()
            .for_each(|&row| variable.values[row] = known[random.random_range(0..known.len())]);
    }
    let mut found = Vec::new();
    for sweep in 0..=first + apart * (count as usize - 1) {
        control.check("filling the gaps")?;
        if [0, first / 2, first - 1].contains(&sweep) {
            links.iter_mut().for_each(|link| link.plan(&frame));
        }
        let weights = redrawn_weights(&frame, random);
        let mut fitted = links.iter().map(|link| link.fit(&frame, &weights)).collect_vec();
        for place in 0..fitted.len() - 1 {
            for &row in &gaps[links[place].variable] {
                redraw(&mut frame, &mut fitted[place..], row, random);
            }
        }
        if sweep >= first && (sweep - first) % apart == 0 {
            let filled = if frame.variables.len() > outcome + 1 { &gaps[outcome][..] } else { &[] };
            for &row in filled {
                frame.variables[outcome].values[row] = fitted[fitted.len() - 1].draw(row, random);
            }
            found.push(analyse(&frame));
            filled.iter().for_each(|&row| frame.variables[outcome].values[row] = f64::NAN);
        }
    }
    Ok(found)
}

/// From the first variable that has gaps to the outcome. Those with fewer gaps come earlier.
fn chain(frame: &Frame, gaps: &[Vec<usize>]) -> Vec<Link> {
    let ends = [frame.cause, frame.outcome()];
    let others = (0..gaps.len()).filter(|variable| !ends.contains(variable));
    let others = others.sorted_by_key(|&v| (gaps[v].len(), &frame.variables[v].name));
    let order = others.chain(ends).collect_vec();
    let start = order.iter().position(|&variable| !gaps[variable].is_empty()).unwrap_or(0);
    let size: f64 = frame.weights.iter().sum();
    let link = |place: usize| {
        let totals = match &frame.variables[order[place]] {
            variable if variable.is_measured() => Vec::new(),
            variable => variable.tally(&frame.weights),
        };
        Link {
            variable: order[place],
            predictors: order[..place].iter().copied().filter(|&v| v != frame.cause).collect(),
            terms: Terms { fixed: Vec::new(), candidates: Vec::new() },
            least_chances: totals.into_iter().map(|total| LEAST_CHANCE * total / size).collect(),
        }
    };
    (start..order.len()).map(link).collect()
}

impl Link {
    /// Chooses its terms, on the rows as they are now filled.
    fn plan(&mut self, frame: &Frame) {
        let weights = &frame.variables[self.variable].where_known(&frame.weights);
        let cause = (self.variable == frame.outcome()).then_some(frame.cause);
        let terms = Planner { frame, weights, cause }.terms(&self.predictors);
        self.terms = Model::fit(frame, &terms, self.variable, weights).settled(&terms);
    }

    fn fit(&self, frame: &Frame, weights: &[f64]) -> Fitted<'_> {
        let weights = &frame.variables[self.variable].where_known(weights);
        let model = Model::fit(frame, &self.terms, self.variable, weights);
        let mut terms_with = vec![Vec::new(); frame.variables.len()];
        for (place, term) in model.terms.iter().enumerate() {
            term.0.iter().for_each(|&(variable, _)| terms_with[variable].push(place));
        }
        Fitted { link: self, means: model.fitted(frame), model, terms_with }
    }
}

impl Fitted<'_> {
    /// Adds to a row's means what one variable's terms give them, times `sign`.
    fn shift(&mut self, frame: &Frame, row: usize, variable: usize, sign: f64) {
        for &term in &self.terms_with[variable] {
            let value = sign * self.model.terms[term].at(frame, row);
            for (response, means) in self.means.iter_mut().enumerate() {
                means[row] += value * self.model.coefficients[(term, response)];
            }
        }
    }

    /// In proportion to each state's probability.
    fn chances(&self, row: usize) -> impl Iterator<Item = f64> + Clone {
        self.means
            .iter()
            .zip(&self.link.least_chances)
            .map(move |(means, &least)| means[row].max(least))
    }

    /// Up to a constant. An outcome's gap tells nothing.
    fn log_density(&self, frame: &Frame, row: usize) -> f64 {
        let value = frame.variables[self.link.variable].values[row];
        if value.is_nan() {
            0.0
        } else if let Some(chance) = self.chances(row).nth(value as usize) {
            (chance / self.chances(row).sum::<f64>()).ln()
        } else {
            -(value - self.means[0][row]).powi(2) / (2.0 * self.model.variances[0])
        }
    }

    fn noise(&self, random: &mut Random) -> f64 {
        self.model.variances[0].sqrt() * random.sample::<f64, _>(StandardNormal)
    }

    /// From this link alone.
    fn draw(&self, row: usize, random: &mut Random) -> f64 {
        match self.link.least_chances.is_empty() {
            true => self.means[0][row] + self.noise(random),
            false => pick(self.chances(row), random) as f64,
        }
    }
}

/// Draws one cell of the first link's variable, given the rest of its row.
fn redraw(frame: &mut Frame, links: &mut [Fitted], row: usize, random: &mut Random) {
    let [own, later @ ..] = links else { return };
    let variable = own.link.variable;
    let mut value = frame.variables[variable].values[row];
    // Gives the value's log density under its own link, and under the later ones.
    let mut set = |value: f64| {
        later.iter_mut().for_each(|link| link.shift(frame, row, variable, -1.0));
        frame.variables[variable].values[row] = value;
        later.iter_mut().for_each(|link| link.shift(frame, row, variable, 1.0));
        let rest: f64 = later.iter().map(|link| link.log_density(frame, row)).sum();
        (own.log_density(frame, row), rest)
    };
    if let states @ 1.. = own.link.least_chances.len() {
        let logs = (0..states).map(|state| set(state as f64)).map(|(a, b)| a + b).collect_vec();
        let most = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        value = pick(logs.iter().map(|log| (log - most).exp()), random) as f64;
    } else {
        let mut logs = set(value);
        // A fresh draw can cross to another mode. A short step is accepted where the later links
        // pin the value down.
        for is_fresh in [true, false].repeat(STEPS) {
            let proposed = match is_fresh {
                true => own.draw(row, random),
                false => value + own.noise(random) * random.random::<f64>().powi(2),
            };
            let new = set(proposed);
            let gain = new.1 - logs.1 + if is_fresh { 0.0 } else { new.0 - logs.0 };
            if random.random::<f64>().ln() < gain {
                (value, logs) = (proposed, new);
            }
        }
    }
    set(value);
}

fn pick(chances: impl Iterator<Item = f64> + Clone, random: &mut Random) -> usize {
    let mut left = random.random::<f64>() * chances.clone().sum::<f64>();
    let passes = |chance: f64| {
        left -= chance;
        left < 0.0
    };
    chances.into_iter().position(passes).unwrap_or(0)
}

/// A Bayesian bootstrap (Rubin, 1981) of the subjects, or else of the individuals.
fn redrawn_weights(frame: &Frame, random: &mut Random) -> Vec<f64> {
    let mut mean_of =
        |count: f64| Gamma::new(count, count.recip()).map_or(1.0, |g| random.sample(g));
    let weights = frame.weights.iter();
    match frame.subjects.as_ref().zip(frame.by_subject(weights.clone().copied())) {
        Some((subjects, totals)) => {
            let factors = totals.iter().map(|_| mean_of(1.0)).collect_vec();
            weights.zip(subjects).map(|(w, &subject)| w * factors[subject as usize]).collect()
        }
        None => weights.map(|&w| w * mean_of(if frame.is_counted { w } else { 1.0 })).collect(),
    }
}

/// With a row for each individual that has a gap, or for each of many equal shares of them.
fn split(frame: &Frame) -> Frame {
    let has_gap = |row: usize| frame.variables.iter().any(|v| v.values[row].is_nan());
    let is_split = (0..frame.rows()).map(|row| frame.is_counted && has_gap(row)).collect_vec();
    let total: f64 = is_split.iter().zip(&frame.weights).map(|(&is, w)| f64::from(is) * w).sum();
    let parts = |row: usize| match is_split[row] {
        true => (frame.weights[row] * (MOST_SPLIT / total).min(1.0)).round().max(1.0) as usize,
        false => 1,
    };
    let rows = (0..frame.rows()).flat_map(|row| std::iter::repeat_n(row, parts(row))).collect_vec();
    let mut split = frame.clone();
    for variable in &mut split.variables {
        variable.values = rows.iter().map(|&row| variable.values[row]).collect();
    }
    split.weights = rows.iter().map(|&row| frame.weights[row] / parts(row) as f64).collect();
    split.subjects = frame.subjects.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect());
    split
}
