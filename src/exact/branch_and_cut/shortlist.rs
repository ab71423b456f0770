//! The few families of each variable that the smoothed Lagrangian sums over.

use crate::exact::families::Families;
use rayon::prelude::*;

/// Families of each variable. Some ten of them carry nearly all of its share.
pub const WIDTH: usize = 64;

/// A number for each of a variable's listed families.
pub type Cells = [f32; WIDTH];

/// One variable's.
#[derive(Clone, Default)]
pub struct Shortlist {
    /// In increasing order.
    pub families: Vec<usize>,
    /// What each was ranked by.
    keys: Vec<f64>,
}

/// Lists each variable's cheapest families. `excess` is by family, and infinite for a dead one.
/// Returns how much cheaper they are, in all, than the best that were listed before.
pub fn renew_all(lists: &mut [Shortlist], families: &Families, excess: &[f64], ageing: f64) -> f64 {
    let renew =
        |(child, list): (usize, &mut Shortlist)| list.renew(families.of(child), excess, ageing);
    lists.par_iter_mut().enumerate().map(renew).collect::<Vec<_>>().into_iter().sum()
}

impl Shortlist {
    /// A family that was cheap grows dear by no more than `ageing`. The cheapest of the moment are
    /// much alike, and a dual would rise for ever against them alone.
    fn renew(&mut self, all: std::ops::Range<usize>, excess: &[f64], ageing: f64) -> f64 {
        let missed = self.families.iter().map(|&f| excess[f]).fold(f64::INFINITY, f64::min);
        let live = self.families.iter().zip(&self.keys).filter(|(f, _)| excess[**f].is_finite());
        let mut ranked: Vec<_> = live.map(|(&f, key)| (excess[f].min(key + ageing), f)).collect();
        let dearest = match ranked.len() {
            WIDTH => ranked.iter().map(|entry| entry.0).fold(0.0, f64::max),
            _ => f64::INFINITY,
        };
        let new = all.filter(|f| excess[*f] < dearest && self.families.binary_search(f).is_err());
        ranked.extend(new.map(|family| (excess[family], family)));
        if ranked.len() > WIDTH {
            ranked.select_nth_unstable_by(WIDTH, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            ranked.truncate(WIDTH);
        }
        ranked.sort_unstable_by_key(|entry| entry.1);
        (self.keys, self.families) = ranked.into_iter().unzip();
        missed
    }

    /// Places that no family takes get `filler`.
    pub fn cells(&self, filler: f32, of: impl Fn(usize) -> f32) -> Cells {
        let mut cells = [filler; WIDTH];
        cells.iter_mut().zip(&self.families).for_each(|(cell, &family)| *cell = of(family));
        cells
    }
}
