//! A discrete child's table, scored by BDeu, with measured parents in bins.

use super::basis::{Forms, Split};
use crate::graph::VarSet;
use crate::stats::effort::Effort;
use statrs::function::gamma::ln_gamma;

/// Whole counts below this are tallied, and need no lnΓ.
const FEW: usize = 64;

pub struct Tabled {
    pub score: f64,
    /// No table with more parents scores higher: the first whole row of each of its cells has a
    /// probability of at most one over the child's states (de Campos and Ji, 2011).
    pub ceiling: f64,
}

impl Forms<'_> {
    /// `split` is by all the parents.
    pub fn tabled(
        &self,
        child: usize,
        parents: &VarSet,
        split: &Split,
        effort: &mut Effort,
    ) -> Tabled {
        let (states, mut family) = (self.states(child), split.cells.clone());
        let per_row = if family.has_room_for(states.count) { 1.5 } else { 10.0 };
        family.refine(&states.of_place, states.count);
        let configurations: f64 = parents.iter().map(|parent| self.arity(parent) as f64).product();
        let (prior, arity) = (self.ess / configurations, states.count as f64);
        let (cells, filled) = match &self.sample().weights {
            None => {
                let counts = family.tally();
                let filled = counts.iter().filter(|&&count| count > 0).count();
                (rising(prior / arity, counts.into_iter().map(f64::from), effort), filled)
            }
            Some(weights) => {
                let mut has_whole_row = vec![false; family.range];
                for (&cell, &weight) in family.of_row.iter().zip(weights) {
                    has_whole_row[cell as usize] |= weight >= 1.0;
                }
                let filled = has_whole_row.into_iter().filter(|&has| has).count();
                effort.spend(2.0 * weights.len() as f64);
                (rising(prior / arity, family.weigh(weights).into_iter(), effort), filled)
            }
        };
        effort.spend(per_row * family.of_row.len() as f64);
        let score = cells - rising(prior, split.sizes.iter().copied(), effort);
        Tabled { score, ceiling: -(filled as f64) * arity.ln() }
    }
}

/// Σ lnΓ(prior + n) − lnΓ(prior), over the sizes n.
fn rising(prior: f64, sizes: impl ExactSizeIterator<Item = f64>, effort: &mut Effort) -> f64 {
    let (prior, cells) = (prior.max(f64::MIN_POSITIVE), sizes.len());
    let (mut tally, mut others, mut sum) = ([0u32; FEW], 0.0, 0.0);
    let base = ln_gamma(prior);
    for size in sizes {
        match tally.get_mut(size as u32 as usize) {
            Some(count) if f64::from(size as u32) == size => *count += 1,
            _ => (sum, others) = (sum + (ln_gamma(prior + size) - base), others + 1.0),
        }
    }
    effort.spend(400.0 + 2.5 * cells as f64 + 40.0 * others);
    let mut at_least = 0;
    for size in (1..FEW).rev() {
        at_least += tally[size];
        if at_least > 0 {
            sum += f64::from(at_least) * (prior + (size - 1) as f64).ln();
        }
    }
    sum
}
