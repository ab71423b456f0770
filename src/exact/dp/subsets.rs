//! Dynamic programming over all subsets of a group of variables (Silander and Myllymäki, 2006):
//!
//! ```text
//! cost(R) = min_{v∈R} [ best family of v with no parent in R + cost(R∖v) ]
//! ```
//!
//! With every variable in the group this solves the problem. With fewer it is a pattern database:
//! parents outside the group are free, so cost(R) is a lower bound (Yuan and Malone, 2012).

use super::blocks::{BlockCosts, Costs, NONE, lesser, lowered};
use super::options::Options;
use crate::exact::families::Families;
use crate::graph::bits;
use crate::run::Control;
use itertools::Itertools;
use rayon::prelude::*;

/// Subsets go in blocks that differ only in this many low bits, so that a block stays in the cache.
const LOW_BITS: usize = 12;
/// The subsets that differ in this many lowest bits are worked out one by one.
const LOWEST_BITS: usize = 3;
const RUN: usize = 1 << LOWEST_BITS;

pub struct SubsetCosts {
    options: Vec<Options>,
    costs: Vec<f64>,
}

impl SubsetCosts {
    pub fn bytes_needed(variables: usize) -> usize {
        8usize.saturating_mul(2usize.saturating_pow(variables as u32))
    }

    /// For a group with this many families in all. Each block meets a share of them.
    pub fn work_needed(variables: usize, families: usize) -> u64 {
        let per_block = 1.1 * (variables << LOW_BITS) as f64 + 0.25 * families as f64;
        (per_block * (variables as f64 - LOW_BITS as f64).exp2()) as u64 + 30 * families as u64
    }

    /// `None` if the run is stopped first.
    pub fn new(families: &Families, group: &[usize], control: &Control) -> Option<Self> {
        Self::of(group.iter().map(|&child| Options::new(families, child, group)).collect(), control)
    }

    /// The same from each member's options.
    pub fn of(options: Vec<Options>, control: &Control) -> Option<Self> {
        // A tiny group is filled up with variables whose subsets are then dropped.
        let (count, filler) = (options.len().max(LOWEST_BITS), Options::default());
        let (low_bits, high_bits) = (count.min(LOW_BITS), count.saturating_sub(LOW_BITS));
        let member = |v| BlockCosts::new(options.get(v).unwrap_or(&filler), v, low_bits, high_bits);
        let members = (0..count).map(member).collect_vec();

        let mut costs = vec![0.0; 1 << count];
        // A block needs only blocks with one member fewer, so those of one size go in parallel.
        let mut by_size = (0..=high_bits).map(|_| Vec::new()).collect_vec();
        for block in costs.chunks_mut(1 << low_bits).enumerate() {
            by_size[block.0.count_ones() as usize].push(block);
        }
        let mut done: Vec<&[f64]> = vec![&[]; 1 << high_bits];
        for mut layer in by_size {
            let tables = || vec![NONE; (low_bits << low_bits) / RUN];
            layer.par_iter_mut().try_for_each_init(tables, |tables, (high, block)| {
                fill_block(&members, &done, *high, block, tables);
                control.stopped().is_none().then_some(())
            })?;
            layer.into_iter().for_each(|(high, block)| done[high] = block);
        }
        costs.truncate(1 << options.len());
        Some(Self { options, costs })
    }

    /// The cost of the whole group; infinite if it has no graph.
    pub fn least(&self) -> f64 {
        self.costs[self.costs.len() - 1]
    }

    pub fn into_costs(self) -> Vec<f64> {
        self.costs
    }

    /// Each variable's family in a cheapest graph, if there is any graph.
    pub fn cheapest(&self) -> Option<Vec<usize>> {
        let mut choice = vec![0; self.options.len()];
        let mut remaining = self.costs.len() as u64 - 1;
        while remaining != 0 {
            let step = |v: usize| {
                let place = self.options[v].first_fitting(remaining)?;
                let rest = self.costs[(remaining ^ 1 << v) as usize];
                Some((self.options[v].costs[place] + rest, v, place))
            };
            let steps = bits(remaining).filter_map(step);
            let (_, next, place) = steps.min_by(|a, b| a.0.total_cmp(&b.0))?;
            choice[next] = self.options[next].families[place];
            remaining ^= 1 << next;
        }
        Some(choice)
    }
}

crate::run::vectorised! {
    /// `tables` has room for the costs of all the low variables.
    fn fill_block(members: &[BlockCosts], done: &[&[f64]], high: usize, block: &mut [f64], tables: &mut [Costs]) {
        let (low, others) = members.split_at(block.len().ilog2() as usize);
        let half = tables.len() / low.len();
        block.fill(f64::INFINITY);
        for bit in bits(high as u64) {
            let own = &mut tables[..2 * half];
            others[bit].fill(high as u64, own);
            offer(block, own.as_flattened(), done[high ^ 1 << bit]);
        }
        for (member, own) in low.iter().zip(tables.chunks_exact_mut(half)) {
            member.fill(high as u64, own);
        }
        if high == 0 {
            block[0] = 0.0;
        }
        place_low_variables(block, tables, half);
    }
}

/// Each low variable has a table of `half` entries, for the masks that hold it.
#[inline(always)]
fn place_low_variables(block: &mut [f64], tables: &[Costs], half: usize) {
    for run in 0..block.len() / RUN {
        let own: [Costs; LOWEST_BITS] = std::array::from_fn(|v| tables[v * half + run]);
        let ([x, y, z], costs) = (own, &mut block.as_chunks_mut::<RUN>().0[run]);
        let [none, a, b, ab, c, ac, bc, abc] = *costs;
        let [a, b, c] = [lesser(a, x[0] + none), lesser(b, y[0] + none), lesser(c, z[0] + none)];
        let ab = lesser(ab, lesser(x[1] + b, y[1] + a));
        let ac = lesser(ac, lesser(x[2] + c, z[1] + a));
        let bc = lesser(bc, lesser(y[2] + c, z[2] + b));
        let abc = lesser(lesser(abc, x[3] + bc), lesser(y[3] + ac, z[3] + ab));
        *costs = [none, a, b, ab, c, ac, bc, abc];

        // The masks just finished lack one variable, and with it they are those that come next.
        let end = RUN * (run + 1);
        if end < block.len() {
            let variable = end.trailing_zeros() as usize;
            let (length, (before, after)) = (1 << variable, block.split_at_mut(end));
            let own = &tables[variable * half..].as_flattened()[(end - length) / 2..];
            match length {
                RUN => offer(&mut after[..RUN], &own[..RUN], &before[end - RUN..]),
                _ => offer(&mut after[..length], own, &before[end - length..]),
            }
        }
    }
}

#[inline(always)]
fn offer(costs: &mut [f64], own: &[f64], rest: &[f64]) {
    let offers = own.iter().zip(rest).map(|(own, rest)| own + rest);
    costs.iter_mut().zip(offers).for_each(|(cost, offer)| *cost = lowered(*cost, offer));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use rand::prelude::*;

    /// Sizes on both sides of a block, with required neighbours and runs of families to spare.
    #[test]
    fn every_subset_costs_what_the_recurrence_says() {
        for (seed, count) in (0..).zip((1..=10).cycle().take(60).chain([12, 13, 14, 14])) {
            let random = &mut seeded(seed, 0);
            let mut options = |v: usize| {
                let mut mask = |density: f64| -> u64 {
                    (0..count)
                        .filter(|&p| p != v && random.random_bool(density))
                        .map(|p| 1 << p)
                        .sum()
                };
                let neighbours = mask(if seed % 2 == 0 { 0.0 } else { 0.12 });
                let families = if v % 5 == 2 { 700 } else { 30 };
                let masks = (0..families).map(|f| mask(0.5 - 0.45 * f as f64 / families as f64));
                let all = masks.collect_vec().into_iter().chain([0]).enumerate();
                Options::of(all.map(|(f, mask)| (f, mask, (f as f64).sqrt())), neighbours)
            };
            let options = (0..count).map(&mut options).collect_vec();
            let mut expected = vec![0.0];
            for remaining in 1..1u64 << count {
                let step = |v: usize| {
                    let own = options[v].costs[options[v].first_fitting(remaining)?];
                    Some(own + expected[(remaining ^ 1 << v) as usize])
                };
                expected.push(bits(remaining).filter_map(step).fold(f64::INFINITY, f64::min));
            }
            let found = SubsetCosts::of(options, &Control::default()).unwrap();
            assert!(found.costs == expected, "seed {seed}");
            if found.least().is_finite() {
                let total: f64 = found.cheapest().unwrap().iter().map(|&f| (f as f64).sqrt()).sum();
                assert!((total - found.least()).abs() < 1e-9, "seed {seed}");
            }
        }
    }
}
