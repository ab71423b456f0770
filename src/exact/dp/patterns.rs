//! Lower bounds on the cost of the variables that remain. The variables are split into groups, each
//! solved exactly as if the others were free to be parents, so the groups' costs add up to a bound.
//! It is tight when the variables that compete for each other as parents share a group.

use super::lookup::Lookup;
use super::subsets::SubsetCosts;
use crate::exact::families::Families;
use crate::exact::proof::Groups;
use crate::exact::tuning::dp::FADING;
use crate::graph::bits;
use crate::run::{Control, Random};
use itertools::Itertools;
use nalgebra::DMatrix;
use rand::prelude::*;

pub const SAMPLES: usize = 200;
const RESTARTS: usize = 30;

/// One split of the variables, with each group's costs.
pub struct Pattern {
    /// For each byte of a mask: its variables, moved so that each group's bits lie together.
    regroup: Vec<[u64; 256]>,
    groups: Vec<Vec<f64>>,
    pub members: Groups,
}

impl Pattern {
    pub fn new(families: &Families, groups: &[Vec<usize>], control: &Control) -> Option<Self> {
        let mut moved = [0u64; 64];
        groups.iter().flatten().enumerate().for_each(|(bit, &variable)| moved[variable] = 1 << bit);
        let table = |byte: usize| {
            std::array::from_fn(|value| bits(value as u64).map(|bit| moved[8 * byte + bit]).sum())
        };
        let costs = groups
            .iter()
            .map(|group| Some(SubsetCosts::new(families, group, control)?.into_costs()));
        Some(Self {
            regroup: (0..families.variables().div_ceil(8)).map(table).collect(),
            groups: costs.collect::<Option<_>>()?,
            members: groups.to_vec(),
        })
    }

    #[inline]
    pub fn bound(&self, remaining: u64) -> f64 {
        let bytes = self.regroup.iter().zip(remaining.to_le_bytes());
        let mut mask = bytes.fold(0, |mask, (table, byte)| mask | table[byte as usize]) as usize;
        let mut total = 0.0;
        for costs in &self.groups {
            total += costs[mask & (costs.len() - 1)];
            mask >>= costs.len().trailing_zeros();
        }
        total
    }
}

/// How much each two variables lose, on average, when one cannot be the other's parent.
pub fn rivalry(lookups: &[Lookup], random: &mut Random) -> DMatrix<f64> {
    let variables = lookups.len();
    let mut rivalry = DMatrix::zeros(variables, variables);
    for _ in 0..SAMPLES {
        let remaining = random.next_u64() & random.next_u64();
        for (child, lookup) in lookups.iter().enumerate() {
            for parent in 0..variables {
                let loss =
                    lookup.cost(remaining | 1 << parent) - lookup.cost(remaining & !(1 << parent));
                if loss.is_finite() && parent != child {
                    rivalry[(child, parent)] += loss.abs();
                    rivalry[(parent, child)] += loss.abs();
                }
            }
        }
    }
    rivalry
}

/// Groups of up to `size` that keep rivals together. It weakens the rivalries that it keeps, so
/// that the next split covers others.
pub fn split(rivalry: &mut DMatrix<f64>, size: usize, random: &mut Random) -> Vec<Vec<usize>> {
    let variables = rivalry.nrows();
    let pairs = || (0..variables).flat_map(|b| (0..b).map(move |a| (a, b)));
    let attempts = (0..RESTARTS).map(|_| {
        let mut group = (0..variables).map(|variable| variable / size).collect_vec();
        group.shuffle(random);
        improve_by_swaps(rivalry, &mut group);
        let kept: f64 =
            pairs().filter(|&(a, b)| group[a] == group[b]).map(|(a, b)| rivalry[(a, b)]).sum();
        (kept, group)
    });
    let group = attempts.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1).unwrap_or_default();
    *rivalry =
        rivalry.map_with_location(|a, b, x| if group[a] == group[b] { x * FADING } else { x });
    (0..variables.div_ceil(size))
        .map(|number| group.iter().positions(|&g| g == number).collect())
        .collect()
}

fn improve_by_swaps(rivalry: &DMatrix<f64>, group: &mut [usize]) {
    let variables = group.len();
    let least_gain = 1e-9 * rivalry.sum();
    // How strongly each variable is drawn to each group.
    let mut pull = DMatrix::<f64>::zeros(variables, variables);
    for (a, b) in (0..variables).cartesian_product(0..variables) {
        pull[(a, group[b])] += rivalry[(a, b)];
    }
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for (a, b) in (0..variables).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (x, y) = (group[a], group[b]);
            let gain =
                pull[(a, y)] - pull[(a, x)] + pull[(b, x)] - pull[(b, y)] - 2.0 * rivalry[(a, b)];
            if x != y && gain > least_gain {
                group.swap(a, b);
                for other in 0..variables {
                    let change = rivalry[(other, b)] - rivalry[(other, a)];
                    pull[(other, x)] += change;
                    pull[(other, y)] -= change;
                }
                improved = true;
            }
        }
    }
}
