//! Draws for a row that stands for many. A few random ones would each weigh as thousands, and a
//! score would take their noise for dependence.
//!
//! So the draws move as a crowd. At each choice of a state the crowd splits in proportion to the
//! probabilities, and those that choose alike are made once and counted. Measurements take their
//! noise from points whose mean and covariance are exact, which is all that a regression sees.

use super::strata::Strata;
use crate::network::node::{Chance, normal};
use crate::run::Random;
use itertools::Itertools;
use nalgebra::DMatrix;
use rand::Rng;

/// The draws that have chosen alike so far.
pub struct Crowd<'a> {
    count: f64,
    /// The states that it has chosen, or is bound to choose before it splits again.
    states: Vec<usize>,
    chosen: usize,
    noise: std::slice::Iter<'a, f64>,
    /// Those that have split off, with their counts and states.
    waiting: &'a mut Vec<(f64, Vec<usize>)>,
    random: &'a mut Random,
}

impl Chance for Crowd<'_> {
    fn state(&mut self, probabilities: impl Iterator<Item = f64>) -> usize {
        if self.chosen == self.states.len() {
            let counts = apportion(self.count, &probabilities.collect_vec(), self.random);
            let mut groups = counts.into_iter().enumerate().filter(|group| group.1 > 0.0);
            let (first, count) = groups.next().unwrap_or((0, self.count));
            let path = |(state, count)| (count, [&self.states[..], &[state]].concat());
            self.waiting.extend(groups.map(path));
            self.count = count;
            self.states.push(first);
        }
        self.chosen += 1;
        self.states[self.chosen - 1]
    }

    fn noise(&mut self) -> f64 {
        *self.noise.next().expect("a draw takes noise once for each measurement")
    }
}

/// Makes `total` draws, by one call of `draw` for each group that chooses alike, and returns the
/// groups' counts. The `measurements` share about `points` values of their noise.
pub fn split(
    total: f64,
    measurements: usize,
    points: usize,
    random: &mut Random,
    mut draw: impl FnMut(&mut Crowd),
) -> Vec<f64> {
    let points = point_count(measurements, points).min(total as usize);
    let noise = matched_noise(measurements, points, random);
    let mut counts = Vec::new();
    for (point, count) in apportion(total, &vec![1.0; points], random).into_iter().enumerate() {
        let waiting = &mut vec![(count, Vec::new())];
        while let Some((count, states)) = waiting.pop() {
            let noise = noise.as_slice()[point * measurements..][..measurements].iter();
            let mut crowd = Crowd { count, states, chosen: 0, noise, waiting, random };
            draw(&mut crowd);
            counts.push(crowd.count);
        }
    }
    counts
}

/// At least enough to span the measurements well.
pub fn point_count(measurements: usize, wanted: usize) -> usize {
    if measurements == 0 { 1 } else { wanted.max(2 * measurements + 2) }
}

/// Whole numbers that sum to `total`, each within 1 of its share and equal to it on average.
pub fn apportion(total: f64, shares: &[f64], random: &mut Random) -> Vec<f64> {
    let (sum, offset): (f64, f64) = (shares.iter().sum(), random.random());
    let (mut passed, mut given) = (0.0, 0.0);
    let next = |share: &f64| {
        passed += share;
        let due =
            if passed > 0.0 { (total * (passed / sum) + offset).floor().min(total) } else { 0.0 };
        due - std::mem::replace(&mut given, due)
    };
    shares.iter().map(next).collect()
}

/// Standard normal points, a column each, moved to a mean of 0 and, if they are enough, to a
/// covariance of I.
fn matched_noise(measurements: usize, points: usize, random: &mut Random) -> DMatrix<f64> {
    let (mut noise, mut strata) =
        (DMatrix::zeros(measurements, points), Strata::new(points, random));
    for (point, mut column) in noise.column_iter_mut().enumerate() {
        let mut uniform = strata.of(point);
        column.iter_mut().for_each(|entry| *entry = normal(uniform()));
    }
    if points > measurements && measurements > 0 {
        noise.row_iter_mut().for_each(|mut row| row.add_scalar_mut(-row.mean()));
        if let Some(root) = (&noise * noise.transpose() / points as f64).cholesky() {
            root.l().solve_lower_triangular_mut(&mut noise);
        }
    }
    noise
}
