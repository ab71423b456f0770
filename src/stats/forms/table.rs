//! A discrete child's table, scored by BDeu, with measured parents in bins.

use super::basis::{Forms, Split};
use crate::data::State;
use crate::graph::VarSet;
use crate::stats::cells::Cells;
use crate::stats::effort::Effort;
use statrs::function::gamma::ln_gamma;

/// Whole counts below this are tallied, and need no lnΓ.
const FEW: usize = 64;

pub struct Tabled {
    pub score: f64,
    /// No table with more parents scores higher: the first row of each of its cells has a probability
    /// of at most one over the child's states (de Campos and Ji, 2011). Part of a row has at most
    /// that power of it, since ψ(ra + t) − ψ(a + t) falls in t and has the mean ln r from 0 to 1.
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
        let per_row = if family.has_room_for(states.count) { 0.3 } else { 8.0 };
        effort.spend(per_row * family.of_row.len() as f64);
        family.refine(&states.of_place, states.count);
        self.bdeu(child, parents, &self.sizes(&family, effort), &split.sizes, effort)
    }

    /// The same with a further parent, by which `split` is not.
    pub fn tabled_with(
        &self,
        child: usize,
        parents: &VarSet,
        split: &Split,
        further: usize,
        effort: &mut Effort,
    ) -> Tabled {
        let (own, other, parents) =
            (self.states(child), self.states(further), parents.with(further));
        let range = split.cells.range * other.count * own.count;
        if range > 2 * self.sample().count {
            return self.tabled(child, &parents, &self.refined(split, further, effort), effort);
        }
        let rows = itertools::izip!(&split.cells.of_row, &other.of_place, &own.of_place);
        let cell = |(&cell, &state, &last): (&u32, &State, &State)| {
            (cell * other.count as u32 + u32::from(state)) * own.count as u32 + u32::from(last)
        };
        effort.spend(0.4 * self.sample().count as f64 + range as f64);
        let cells = self.sizes(&Cells { of_row: rows.map(cell).collect(), range }, effort);
        let sizes: Vec<f64> = cells.chunks(own.count).map(|cells| cells.iter().sum()).collect();
        self.bdeu(child, &parents, &cells, &sizes, effort)
    }

    /// From what the rows weigh in the cells of the family, and in those of the parents.
    fn bdeu(
        &self,
        child: usize,
        parents: &VarSet,
        cells: &[f64],
        sizes: &[f64],
        effort: &mut Effort,
    ) -> Tabled {
        let configurations: f64 = parents.iter().map(|parent| self.arity(parent) as f64).product();
        let (prior, arity) = (self.ess / configurations, self.arity(child) as f64);
        let firsts: f64 = cells.iter().map(|&size| if size < 1.0 { size } else { 1.0 }).sum();
        let score = rising(prior / arity, cells, effort) - rising(prior, sizes, effort);
        Tabled { score, ceiling: -firsts * arity.ln() }
    }
}

/// Σ lnΓ(prior + n) − lnΓ(prior), over the sizes n.
fn rising(prior: f64, sizes: &[f64], effort: &mut Effort) -> f64 {
    let (prior, cells) = (prior.max(f64::MIN_POSITIVE), sizes.len());
    let (mut tally, mut others, mut sum) = ([0u32; FEW], 0.0, 0.0);
    let base = ln_gamma(prior);
    for &size in sizes {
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
