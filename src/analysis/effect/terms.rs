//! The terms of a regression, as flexible as its rows allow.
//!
//! A straight line in a curved confounder leaves it a confounder, and one coefficient for an effect
//! that differs by group averages the groups by the wrong weights. So measurements get cubic
//! splines and discrete variables a term for each cell, whatever the response. The cause gets a term
//! for each group only where the response calls for it: otherwise a small group's few treated rows
//! would decide the average.

use super::frame::Frame;
use crate::data::number::spell;
use crate::data::{Binning, Discretize, edges};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// Rows for each term that could be done without, and subjects for each that is constant in a subject.
pub const ROWS_PER_TERM: f64 = 5.0;
/// The most terms beyond the straight ones, and the most that are tried against the response. They
/// bound the work for each row.
const MOST_FLEXIBLE: usize = 120;
const MOST_CANDIDATES: usize = 50;
/// A group has a term of its own from this many rows. For the cause's, half of them have each state.
const FEWEST_IN_GROUP: f64 = 10.0;
/// From so many rows, a spline has so many pieces.
const PIECES: [(f64, usize); 3] = [(2000.0, 8), (200.0, 4), (50.0, 2)];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Power(i32),
    /// The cube of the excess over a knot.
    Above(f64),
    /// The indicator of a state.
    State(usize),
}

/// A product of shapes, each of another variable. The empty one is the intercept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Term(pub Vec<(usize, Shape)>);

impl Shape {
    #[inline]
    pub fn at(self, value: f64) -> f64 {
        let cube = |value: f64| value * value * value;
        match self {
            Self::Power(1) => value,
            Self::Power(2) => value * value,
            Self::Power(_) => cube(value),
            Self::Above(knot) => cube((value - knot).max(0.0)),
            Self::State(state) => f64::from(value == state as f64),
        }
    }

    pub fn slope(self, value: f64) -> f64 {
        match self {
            Self::Power(power) => f64::from(power) * value.powi(power - 1),
            Self::Above(knot) => 3.0 * (value - knot).max(0.0).powi(2),
            Self::State(_) => 0.0,
        }
    }

    pub fn is_curved(self) -> bool {
        matches!(self, Self::Power(2..) | Self::Above(_))
    }
}

impl Term {
    pub fn of(variable: usize, shape: Shape) -> Self {
        Self(vec![(variable, shape)])
    }

    fn times(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub fn shape_of(&self, variable: usize) -> Option<Shape> {
        self.0.iter().find(|factor| factor.0 == variable).map(|factor| factor.1)
    }

    pub fn without(&self, variable: usize) -> Self {
        Self(self.0.iter().copied().filter(|factor| factor.0 != variable).collect())
    }

    pub fn at(&self, frame: &Frame, row: usize) -> f64 {
        self.0.iter().map(|&(v, shape)| shape.at(frame.variables[v].values[row])).product()
    }

    /// Multiplies a number for each of the rows by the term's value there.
    pub fn multiply(&self, frame: &Frame, rows: Range<usize>, numbers: &mut [f64]) {
        for &(variable, shape) in &self.0 {
            let values = &frame.variables[variable].values[rows.clone()];
            numbers.iter_mut().zip(values).for_each(|(number, &value)| *number *= shape.at(value));
        }
    }

    /// Whether it is one variable's number, or the indicator of one of its states.
    pub fn is_straight(&self) -> bool {
        matches!(self.0[..], [(_, shape)] if !shape.is_curved())
    }

    /// Whether it is constant in each subject.
    pub fn is_trait(&self, frame: &Frame) -> bool {
        self.0.iter().all(|&(variable, _)| frame.variables[variable].is_trait)
    }

    /// As `sex = f * age`, `age^2` or `(age above 30)^3`.
    pub fn spelled(&self, frame: &Frame) -> String {
        let factor = |&(variable, shape): &(usize, Shape)| {
            let variable = &frame.variables[variable];
            let name = &variable.name;
            match shape {
                Shape::Power(1) => name.clone(),
                Shape::Power(power) => format!("{name}^{power}"),
                Shape::Above(knot) => {
                    // A knot is one of the values, but for the rounding in standardising it.
                    let knot = variable.centre + variable.scale * knot;
                    let tidy = format!("{knot:.11e}").parse().unwrap_or(knot);
                    format!("({name} above {})^3", spell(tidy))
                }
                Shape::State(state) => format!("{name} = {}", variable.states[state]),
            }
        };
        self.0.iter().map(factor).join(" * ")
    }
}

/// The terms of one regression.
pub struct Terms {
    /// Those with the cause come last, its own first among them, so that a term of the cause is the
    /// one to go where the rows cannot tell two apart.
    pub fixed: Vec<Term>,
    /// Each enters whole, if the response calls for it.
    pub candidates: Vec<Vec<Term>>,
}

/// The rows that have these states of some discrete variables.
pub struct Group {
    term: Term,
    pub weight: f64,
    /// The same for each state of a discrete cause.
    pub by_cause: Vec<f64>,
}

/// The rows of one regression. No predictor has a gap.
pub struct Planner<'a> {
    pub frame: &'a Frame,
    pub weights: &'a [f64],
    pub cause: Option<usize>,
}

impl Planner<'_> {
    /// `adjusters` are the predictors besides the cause.
    pub fn terms(&self, adjusters: &[usize]) -> Terms {
        let variables = &self.frame.variables;
        let own = self.cause.map_or(Vec::new(), |cause| self.straight(cause));
        let straight = adjusters.iter().flat_map(|&variable| self.straight(variable));
        let mut fixed = [Term::default()].into_iter().chain(straight).chain(own).collect_vec();
        let most = fixed.len() + MOST_FLEXIBLE;
        let (size, subjects) = (self.size(), self.frame.subjects_in(self.weights));
        // A round enters whole or not at all, so that the columns' order decides nothing.
        let mut offer = |round: Vec<Term>| {
            let all = || fixed.iter().chain(&round);
            let traits = all().filter(|term| term.is_trait(self.frame)).count();
            let has_subjects = subjects.is_none_or(|n| traits as f64 * ROWS_PER_TERM <= n as f64);
            let round = round.iter().filter(|term| has_subjects || !term.is_trait(self.frame));
            let count = fixed.len() + round.clone().count();
            let fits = count <= most && count as f64 * ROWS_PER_TERM <= size;
            fixed.extend(round.filter(|_| fits).cloned());
            fits
        };
        let of_kind = |is_measured: bool| {
            [false, true].map(|is_minor| {
                let is_such = |&v: &usize| {
                    (variables[v].is_measured(), variables[v].is_minor) == (is_measured, is_minor)
                };
                adjusters.iter().copied().filter(is_such).collect_vec()
            })
        };
        let (measured, discrete) = (of_kind(true), of_kind(false));
        let powers = |of: &[usize], n| of.iter().map(|&v| Term::of(v, Shape::Power(n))).collect();
        let mut is_curved = [0, 1].map(|rank| offer(powers(&measured[rank], 2)));
        let alone = discrete.iter().flatten();
        let mut by_group = alone.map(|&v| self.by_group(&self.groups(&[v]))).collect_vec();
        for rank in 0..2 {
            is_curved[rank] = is_curved[rank] && offer(powers(&measured[rank], 3));
        }
        if discrete[0].len() > 1 {
            let mut cells = self.groups(&discrete[0]);
            cells.retain(|cell| cell.weight >= FEWEST_IN_GROUP);
            cells.drain(..cells.len().saturating_sub(MOST_FLEXIBLE));
            // The heaviest cells come last, and are kept longest.
            while !cells.is_empty() && !offer(cells.iter().map(|c| c.term.clone()).collect()) {
                cells.drain(..cells.len().div_ceil(4));
            }
            by_group.push(self.by_group(&cells));
        }
        for measured in (0..2).filter(|&rank| is_curved[rank]).map(|rank| &measured[rank]) {
            // Sorting is dear, so knots that could not all enter are not sought.
            let may_fit = |&pieces: &usize| measured.len() * (pieces + 1) <= MOST_FLEXIBLE;
            let knots = |pieces| measured.iter().flat_map(|&v| self.knots(v, pieces)).collect();
            self.pieces().filter(may_fit).any(|pieces| offer(knots(pieces)));
        }
        fixed.sort_by_key(|term| self.cause.is_some_and(|cause| term.shape_of(cause).is_some()));
        let mut room = MOST_FLEXIBLE;
        by_group.retain(|block| {
            let fits = (1..=room).contains(&block.len());
            room -= if fits { block.len() } else { 0 };
            fits
        });
        Terms { fixed, candidates: [by_group, self.candidates(&measured, &discrete[0])].concat() }
    }

    /// A measurement's number, or the indicators of the states seen but for the commonest.
    pub fn straight(&self, variable: usize) -> Vec<Term> {
        if self.frame.variables[variable].is_measured() {
            return vec![Term::of(variable, Shape::Power(1))];
        }
        let totals = self.frame.variables[variable].tally(self.weights);
        let commonest = heaviest(&totals);
        let coded = (0..totals.len()).filter(|&state| totals[state] > 0.0 && state != commonest);
        coded.map(|state| Term::of(variable, Shape::State(state))).collect()
    }

    /// The cells of some discrete variables that have rows, the lightest first.
    pub fn groups(&self, variables: &[usize]) -> Vec<Group> {
        let all = &self.frame.variables;
        let cause = self.cause.map(|cause| &all[cause]).filter(|cause| !cause.is_measured());
        let width = cause.map_or(1, |cause| cause.states.len());
        let (mut cells, mut key) = (BTreeMap::<Vec<usize>, Vec<f64>>::new(), Vec::new());
        for (row, &weight) in self.weights.iter().enumerate().filter(|(_, w)| **w > 0.0) {
            key.clear();
            key.extend(variables.iter().map(|&variable| all[variable].values[row] as usize));
            let totals = match cells.get_mut(&key) {
                Some(totals) => totals,
                None => cells.entry(key.clone()).or_insert(vec![0.0; width]),
            };
            totals[cause.map_or(0, |cause| cause.values[row] as usize)] += weight;
        }
        let group = |(states, by_cause): (Vec<usize>, Vec<f64>)| {
            let factors = variables.iter().copied().zip(states.into_iter().map(Shape::State));
            Group { term: Term(factors.collect()), weight: by_cause.iter().sum(), by_cause }
        };
        cells.into_iter().map(group).sorted_by(|a, b| a.weight.total_cmp(&b.weight)).collect()
    }

    /// The cause's terms within each group that has the rows for them. The heaviest such group has
    /// none, and shares its effect with those that lack the rows.
    fn by_group(&self, groups: &[Group]) -> Vec<Term> {
        let Some(cause) = self.cause else { return Vec::new() };
        let variable = &self.frame.variables[cause];
        let commonest = (!variable.is_measured()).then(|| heaviest(&variable.tally(self.weights)));
        let mut terms = Vec::new();
        for own in self.straight(cause) {
            let has_rows = |group: &&Group| match (own.shape_of(cause), commonest) {
                (Some(Shape::State(state)), Some(commonest)) => {
                    2.0 * group.by_cause[state].min(group.by_cause[commonest]) >= FEWEST_IN_GROUP
                }
                _ => group.weight >= FEWEST_IN_GROUP,
            };
            let groups = groups.iter().filter(has_rows).dropping_back(1);
            terms.extend(groups.map(|group| own.times(&group.term)));
        }
        terms
    }

    /// A curve in the cause, and products with measurements, as far as whole rounds of them fit.
    fn candidates(&self, measured: &[Vec<usize>; 2], discrete: &[usize]) -> Vec<Vec<Term>> {
        let curve = |cause: usize| {
            let powers = [2, 3].map(|power| Term::of(cause, Shape::Power(power)));
            let knots = self.pieces().next().map_or(Vec::new(), |pieces| self.knots(cause, pieces));
            // Each is a part of the next, so that the response chooses how much of a curve.
            [powers[..1].to_vec(), powers.to_vec(), [&powers[..], &knots].concat()]
        };
        let products = |pairs: Vec<(usize, usize)>, degree: i32| -> Vec<Vec<Term>> {
            let product = |(a, b): (usize, usize)| {
                let terms = self.straight(a).into_iter().cartesian_product(1..=degree);
                terms.map(|(term, power)| term.times(&Term::of(b, Shape::Power(power)))).collect()
            };
            let is_short = pairs.len() <= MOST_CANDIDATES;
            pairs.into_iter().filter(|_| is_short).map(product).collect()
        };
        let pairs = |of: &[usize], rank: usize| {
            of.iter().copied().cartesian_product(measured[rank].iter().copied()).collect_vec()
        };
        let is_measured = |&cause: &usize| self.frame.variables[cause].is_measured();
        let among = measured[0].iter().enumerate();
        let among = among.flat_map(|(at, &a)| measured[0][..at].iter().map(move |&b| (a, b)));
        let rounds = [
            self.cause.filter(is_measured).into_iter().flat_map(curve).collect(),
            products(pairs(self.cause.as_slice(), 0), 1),
            products(pairs(discrete, 0), 1),
            products(among.collect(), 1),
            // An effect on a probability is largest in the middle, where no slope shows it.
            products(pairs(self.cause.as_slice(), 0), 2),
            products(pairs(self.cause.as_slice(), 1), 1),
        ];
        let mut candidates: Vec<Vec<Term>> = Vec::new();
        for round in rounds {
            if candidates.iter().chain(&round).map(Vec::len).sum::<usize>() <= MOST_CANDIDATES {
                candidates.extend(round);
            }
        }
        candidates
    }

    fn size(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The numbers of pieces that the rows allow a spline, the largest first.
    fn pieces(&self) -> impl Iterator<Item = usize> + use<> {
        let size = self.size();
        PIECES.into_iter().filter(move |&(rows, _)| size >= rows).map(|(_, pieces)| pieces)
    }

    /// At quantiles.
    fn knots(&self, variable: usize, count: usize) -> Vec<Term> {
        let (values, how) = (&self.frame.variables[variable].values, Discretize::Quantile);
        let knots = edges(values, Some(self.weights), Binning { count, how });
        knots.into_iter().map(|knot| Term::of(variable, Shape::Above(knot))).collect()
    }
}

fn heaviest(totals: &[f64]) -> usize {
    totals.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0)
}
