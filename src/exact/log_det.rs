//! Log-determinant cuts. For any positive definite Σ with a unit diagonal, every DAG keeps
//!
//! ```text
//! Σ_i −ln Var_Σ(i | parents of i) ≤ −ln det Σ.
//! ```
//!
//! In a topological order, det Σ is the product of each variable's variance given all before it, and
//! a variance given only its parents is no smaller. Neither the score nor the table enters, so Σ is
//! free, and is chosen to cut the LP's point deeply.
//!
//! Rounding cannot make a cut false. The computed factors of a matrix A of order n are exact for some
//! A + E, where the norm of E is below the shift τ of [`Lanes::shift`]. So the factors of Σ − τI, if
//! they exist, prove Σ positive definite and understate its determinant, and those of a family's
//! block of Σ + τI overstate its variance.

use super::cuts::{LEAST_VIOLATION, Weighted};
use super::families::Families;
use super::tuning::log_det::{FAINTEST, MEMORY, STEPS};
use itertools::Itertools;
use std::array::from_fn;

/// Cuts are made this many at a time, one in each lane of a vector.
const LANES: usize = 4;
/// Correlations shrink by this share, which keeps a matrix clear of singular ones.
const SHRINKAGE: f64 = 1e-6;
/// Generously more than the relative rounding in a logarithm, and in single precision.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// Σ coefficient(family)·x(family) ≤ limit.
pub struct LogDetCut {
    pub coefficients: Vec<f32>,
    pub limit: f64,
}

/// The search for cuts over the rounds of one LP.
#[derive(Default)]
pub struct LogDetSearch<'a> {
    /// A running mean of the LP's points. A cut that is fitted to the last alone is easily evaded.
    mean: Vec<Weighted<'a>>,
    /// How much work the LP takes before the first round.
    pub first_due: u64,
    pub work: u64,
}

impl<'a> LogDetSearch<'a> {
    /// About what a round takes.
    pub fn usual_work(families: &Families) -> u64 {
        let steps: usize = STEPS.iter().sum();
        steps as u64 * work_to_invert(families.variables()) + 100 * families.count() as u64
    }

    /// Cuts that the point violates, from matrices on the way from `start` to the deepest.
    pub fn violated_cuts(
        &mut self,
        start: &Correlations,
        families: &Families,
        point: &[Weighted<'a>],
        is_live: impl Fn(usize) -> bool,
    ) -> Vec<LogDetCut> {
        self.remember(point);
        let mut matrix = start.clone();
        let matrices = STEPS.map(|steps| {
            (0..steps).for_each(|_| matrix = matrix.deepened(&self.mean, &mut self.work));
            matrix.clone()
        });
        let mut lanes = Lanes::new(&matrices);
        let (limits, activities) = (lanes.limits(), lanes.activities(point));
        let is_violated = |lane: usize| {
            limits[lane].is_finite() && activities[lane] > limits[lane] + LEAST_VIOLATION
        };
        let rows = (0..LANES).any(is_violated).then(|| lanes.rows(families, is_live));
        self.work += lanes.work;
        let violated = rows.into_iter().flatten().enumerate().filter(|row| is_violated(row.0));
        violated
            .map(|(lane, coefficients)| LogDetCut { coefficients, limit: limits[lane] })
            .collect()
    }

    fn remember(&mut self, point: &[Weighted<'a>]) {
        let share = if self.mean.is_empty() { 1.0 } else { 1.0 - MEMORY };
        self.mean.retain(|family| family.value > FAINTEST);
        self.mean.iter_mut().for_each(|family| family.value *= MEMORY);
        self.mean.extend(point.iter().map(|f| Weighted { value: share * f.value, ..*f }));
        self.mean.sort_by_key(|family| (family.child, family.parents));
        self.mean.dedup_by(|later, first| {
            let is_same = (later.child, later.parents) == (first.child, first.parents);
            first.value += if is_same { later.value } else { 0.0 };
            is_same
        });
    }
}

fn work_to_invert(order: usize) -> u64 {
    (order as u64).pow(2) * (order as u64 + 40) / 5
}

/// A symmetric matrix with a unit diagonal, row by row.
#[derive(Clone)]
pub struct Correlations {
    order: usize,
    cells: Vec<f64>,
}

impl Correlations {
    /// Of a matrix of covariances. A variable that has no variance is related to no other.
    pub fn new(order: usize, mut cells: Vec<f64>) -> Self {
        let scale = |v: usize| Some(cells[v * order + v].sqrt().recip()).filter(|s| s.is_finite());
        let scales = (0..order).map(|v| scale(v).unwrap_or(0.0)).collect_vec();
        for a in 0..order {
            for b in 0..a {
                let cell = (1.0 - SHRINKAGE) * cells[a * order + b] * scales[a] * scales[b];
                (cells[a * order + b], cells[b * order + a]) = (cell, cell);
            }
            cells[a * order + a] = 1.0;
        }
        Self { order, cells }
    }

    /// A matrix whose cut the point violates no less. With v the coefficients of a family's residual
    /// and σ² its variance, the new inverse is Σ x·v·vᵀ/σ²: the best one while those are held fixed.
    fn deepened(&self, point: &[Weighted], work: &mut u64) -> Self {
        let order = self.order;
        let mut precision = vec![0.0; order * order];
        // A variable that the point gives less than 1 has no parents for the rest.
        (0..order).for_each(|v| precision[v * order + v] = 1.0);
        let (mut members, mut block) = (Vec::new(), Vec::new());
        for family in point {
            members.clear();
            members.extend([family.child].into_iter().chain(family.parents.iter()));
            block.clear();
            for &a in &members {
                block.extend(members.iter().map(|&b| self.cells[a * order + b]));
            }
            invert(&mut block, members.len());
            let share = family.value / block[0];
            for (&a, own) in members.iter().zip(&block) {
                for (&b, other) in members.iter().zip(&block) {
                    precision[a * order + b] += share * own * other;
                }
            }
            precision[family.child * (order + 1)] -= family.value;
            *work += 40 + 12 * block.len() as u64;
        }
        invert(&mut precision, order);
        *work += work_to_invert(order);
        Self::new(order, precision)
    }
}

crate::run::vectorised! {
    /// By Gauss and Jordan, with no pivoting. It only steers, so a singular matrix may give anything.
    fn invert(cells: &mut [f64], order: usize) {
        for k in 0..order {
            let (before, rest) = cells.split_at_mut(k * order);
            let (own, after) = rest.split_at_mut(order);
            let scale = std::mem::replace(&mut own[k], 1.0).recip();
            own.iter_mut().for_each(|cell| *cell *= scale);
            for rows in [before, after] {
                for row in rows.chunks_exact_mut(order) {
                    let factor = std::mem::take(&mut row[k]);
                    if factor != 0.0 {
                        row.iter_mut().zip(&*own).for_each(|(cell, other)| *cell -= factor * other);
                    }
                }
            }
        }
    }
}

type Lane = [f64; LANES];

/// The cuts of several matrices.
struct Lanes {
    order: usize,
    cells: Vec<Lane>,
    /// Room for a factor: its rows below the diagonal, and its pivots' inverses.
    factor: Vec<Lane>,
    work: u64,
}

impl Lanes {
    fn new(matrices: &[Correlations; LANES]) -> Self {
        let order = matrices[0].order;
        let cells = (0..order * order).map(|at| from_fn(|lane| matrices[lane].cells[at])).collect();
        Self { order, cells, factor: vec![[0.0; LANES]; order * order], work: 0 }
    }

    /// No entry of E exceeds n + 3 half-units in the last place, as no diagonal entry exceeds 1 + τ.
    fn shift(&self) -> f64 {
        (self.order + 3).pow(2) as f64 * f64::EPSILON
    }

    /// The right sides, rounded up. One is not finite unless its matrix is positive definite.
    fn limits(&mut self) -> Lane {
        let (order, shift) = (self.order, -self.shift());
        let all = (0..order).collect_vec();
        factorise(&self.cells, order, &all, shift, &mut self.factor);
        self.work += work_to_invert(order);
        let inverses = || (0..order).map(|v| self.factor[v * order + v]);
        from_fn(|lane| inverses().map(|v| v[lane].ln() * (1.0 + ROUNDING) + shift.abs()).sum())
    }

    /// A family's coefficients, rounded down. `members` are its parents and then its child.
    fn coefficients(&mut self, members: &[usize]) -> [f32; LANES] {
        let (size, shift) = (members.len(), self.shift());
        factorise(&self.cells, self.order, members, shift, &mut self.factor);
        self.work += (40 + size * size * (size + 6) / 4) as u64;
        let inverse = self.factor[size * size - 1];
        inverse.map(|inverse| (inverse.ln() * (1.0 - ROUNDING) - shift).max(0.0) as f32)
    }

    /// The left sides at a point.
    fn activities(&mut self, point: &[Weighted]) -> Lane {
        point.iter().fold([0.0; LANES], |sums, family| {
            let members = family.parents.iter().chain([family.child]).collect_vec();
            let own = self.coefficients(&members);
            from_fn(|lane| sums[lane] + family.value * f64::from(own[lane]))
        })
    }

    /// Each cut's coefficients, by family. Those that are not wanted get 0, which only weakens it.
    fn rows(
        &mut self,
        families: &Families,
        is_wanted: impl Fn(usize) -> bool,
    ) -> [Vec<f32>; LANES] {
        let mut rows: [_; LANES] = from_fn(|_| vec![0.0; families.count()]);
        let mut members = Vec::new();
        for family in (0..families.count()).filter(|&family| is_wanted(family)) {
            members.clear();
            members.extend(families.parents(family).chain([families.child(family)]));
            let own = self.coefficients(&members);
            rows.iter_mut().zip(own).for_each(|(row, coefficient)| row[family] = coefficient);
        }
        self.work += 8 * families.count() as u64;
        rows
    }
}

crate::run::vectorised! {
    /// L·D·Lᵀ of the members' block plus `shift`·I. `factor` gets a square of their number: L below the
    /// diagonal, D⁻¹ on it, and D·Lᵀ above.
    fn factorise(cells: &[Lane], order: usize, members: &[usize], shift: f64, factor: &mut [Lane]) {
        let size = members.len();
        for (i, &a) in members.iter().enumerate() {
            let mut pivot = [1.0 + shift; LANES];
            for (j, &b) in members[..i].iter().enumerate() {
                let mut cell = cells[a * order + b];
                for k in 0..j {
                    let (own, other) = (factor[i * size + k], factor[k * size + j]);
                    for lane in 0..LANES {
                        cell[lane] -= own[lane] * other[lane];
                    }
                }
                let mut scaled = factor[j * size + j];
                for lane in 0..LANES {
                    scaled[lane] *= cell[lane];
                    pivot[lane] -= scaled[lane] * cell[lane];
                }
                (factor[i * size + j], factor[j * size + i]) = (scaled, cell);
            }
            for lane in 0..LANES {
                factor[i * size + i][lane] = 1.0 / pivot[lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::Problem;
    use crate::graph::VarSet;
    use crate::knowledge::Restrictions;
    use crate::run::{Random, seeded};
    use crate::score::{Candidates, Family};
    use crate::testing::{brute_force, names};
    use nalgebra::DMatrix;
    use rand::prelude::*;

    const ORDER: usize = 4;

    fn every_family() -> Problem {
        let list = |child: usize| {
            let others: VarSet = (0..ORDER).filter(|&v| v != child).collect();
            others.subsets().map(|parents| Family { parents, score: 0.0 }).collect()
        };
        let candidates = Candidates::new(names(ORDER), (0..ORDER).map(list).collect());
        Problem::new(&candidates, &Restrictions::none(ORDER))
    }

    /// Of `rows` observations, and so singular but for the shrinkage if those are few.
    fn random_matrix(random: &mut Random, rows: usize) -> Correlations {
        let root = DMatrix::from_fn(ORDER, rows, |_, _| random.random_range(-1.0..1.0));
        Correlations::new(ORDER, (&root * root.transpose()).as_slice().to_vec())
    }

    #[test]
    fn no_dag_breaks_a_cut_and_a_complete_one_nearly_meets_it() {
        let problem = every_family();
        let families = &Families::new(&problem);
        let mut violated = 0;
        for seed in 0..60 {
            let random = &mut seeded(seed, 0);
            let mut draw = |(child, value)| {
                let parents = families.parent_set(random.random_range(families.of(child)));
                Weighted { child, parents, value }
            };
            let point = (0..ORDER).cartesian_product([0.5, 0.3, 0.2]).map(&mut draw).collect_vec();
            let mut matrix = random_matrix(random, 1 + seed as usize % 6);
            let matrices = [0, 3, 10, 100].map(|steps| {
                (0..steps).for_each(|_| matrix = matrix.deepened(&point, &mut 0));
                matrix.clone()
            });
            let mut lanes = Lanes::new(&matrices);
            let (limits, activities) = (lanes.limits(), lanes.activities(&point));
            violated += usize::from(activities[3] > limits[3] + 0.01);
            for (lane, row) in lanes.rows(families, |_| true).iter().enumerate() {
                let left_side = |dag: &_| {
                    Some(families.choice(dag)?.iter().map(|&f| f64::from(row[f])).sum::<f64>())
                };
                let (most, limit) = (brute_force(ORDER, left_side).unwrap(), limits[lane]);
                assert!(most <= limit && limit < most + 1e-4, "seed {seed}: {most} for {limit}");
                let plain = DMatrix::from_row_slice(ORDER, ORDER, &matrices[lane].cells);
                assert!((limit + plain.lu().determinant().ln()).abs() < 1e-4, "seed {seed}");
            }
        }
        assert!(violated > 15, "{violated}");
    }

    #[test]
    fn each_round_cuts_off_its_point_and_no_dag_whatever_is_dead() {
        let problem = every_family();
        let families = &Families::new(&problem);
        let mut made = 0;
        for seed in 0..20 {
            let random = &mut seeded(seed, 1);
            let (start, mut search) =
                (random_matrix(random, 3 + seed as usize), LogDetSearch::default());
            for _ in 0..4 {
                let mut draw = |(child, value)| (random.random_range(families.of(child)), value);
                let drawn = (0..ORDER).cartesian_product([0.7, 0.3]).map(&mut draw).collect_vec();
                let weighted = |&(f, value): &(usize, f64)| Weighted {
                    child: families.child(f),
                    parents: families.parent_set(f),
                    value,
                };
                let point = drawn.iter().map(weighted).collect_vec();
                let is_live = |family: usize| {
                    !family.is_multiple_of(3) || drawn.iter().any(|own| own.0 == family)
                };
                for LogDetCut { coefficients, limit } in
                    search.violated_cuts(&start, families, &point, is_live)
                {
                    let of = |family: usize| f64::from(coefficients[family]);
                    assert!(drawn.iter().map(|&(f, value)| value * of(f)).sum::<f64>() > limit);
                    let left_side =
                        |dag: &_| Some(families.choice(dag)?.into_iter().map(of).sum::<f64>());
                    assert!(brute_force(ORDER, left_side).unwrap() <= limit, "seed {seed}");
                    made += 1;
                }
            }
        }
        assert!(made > 20, "{made}");
    }

    #[test]
    fn a_matrix_that_is_not_positive_definite_gives_no_cut() {
        let matrices = [-0.6, -1.5, f64::NAN, 1.0 / (1.0 - SHRINKAGE)].map(|cell| {
            let cells = (0..ORDER * ORDER).map(|at| if at % (ORDER + 1) == 0 { 1.0 } else { cell });
            Correlations::new(ORDER, cells.collect())
        });
        assert!(Lanes::new(&matrices).limits().iter().all(|limit| !limit.is_finite()));
    }
}
