//! A variable's least cost for every mask of a *block*: those that differ only in their low bits.
//!
//! The families that fit the high bits are written into a table small enough for the cache, each at
//! the fullest mask that it fits. A running minimum then carries them to that mask's subsets.

use super::options::Options;
use crate::graph::bits;
use itertools::Itertools;
use std::array::from_fn;

const LANES: usize = 4;
/// The costs of the masks that differ in their two lowest bits.
pub type Costs = [f64; LANES];
pub const NONE: Costs = [f64::INFINITY; LANES];

/// A bit for each of a run of families.
type Marks = [u64; 4];
const RUN: usize = 256;

pub struct BlockCosts {
    /// Each family's cost, and the fullest low mask that it fits. They are in the order of their high
    /// parents, so that those which fit a block lie together.
    entries: Vec<(f64, u32)>,
    /// By run of families and then by high bit: those that have this parent.
    takers: Vec<Marks>,
    high_bits: usize,
    high_neighbours: u64,
    low_neighbours: usize,
    /// By the two lowest bits of a family's mask: 0 in the lanes that it fits, and else infinity.
    lanes: [Costs; LANES],
}

impl BlockCosts {
    /// If the variable's `own` bit is a low one, its tables leave that bit out and are half as long.
    pub fn new(options: &Options, own: usize, low_bits: usize, high_bits: usize) -> Self {
        let low = |mask: u64| {
            let (mask, below) = (mask as usize & ((1 << low_bits) - 1), (1 << own) - 1);
            mask & below | mask >> 1 & !below
        };
        let mut takers = vec![Marks::default(); options.masks.len().div_ceil(RUN) * high_bits];
        let mut families = options.masks.iter().copied().zip(&options.costs).collect_vec();
        if high_bits > 0 {
            families.sort_unstable_by_key(|family| family.0);
        }
        for (place, (mask, _)) in families.iter().enumerate() {
            for bit in bits(mask >> low_bits) {
                takers[place / RUN * high_bits + bit][place % RUN / 64] |= 1 << (place % 64);
            }
        }
        let low_neighbours = low(options.neighbours);
        let lane = |fullest: usize, lane: usize| {
            let fits = lane & !fullest == 0 && (lane ^ fullest) & low_neighbours == 0;
            if fits { 0.0 } else { f64::INFINITY }
        };
        let entry = |(mask, &cost): (u64, &f64)| (cost, low(!mask) as u32);
        Self {
            entries: families.into_iter().map(entry).collect(),
            takers,
            high_bits,
            high_neighbours: options.neighbours >> low_bits,
            low_neighbours,
            lanes: from_fn(|fullest| from_fn(|at| lane(fullest, at))),
        }
    }

    /// Writes the costs of the block with these high bits.
    #[inline(always)]
    pub fn fill(&self, high: u64, table: &mut [Costs]) {
        table.fill(NONE);
        self.scatter(high, table);
        // A required neighbour is a parent exactly if it is placed, so nothing crosses its bit.
        let (fixed, mut bit) = (self.low_neighbours / LANES, 1);
        while bit < table.len() {
            if 2 * bit < table.len() && fixed & (3 * bit) == 0 {
                match bit {
                    1 => carry_across_two(table, 1),
                    _ => carry_across_two(table, bit),
                }
                bit *= 2;
            } else if fixed & bit == 0 {
                carry_across(table, bit);
            }
            bit *= 2;
        }
    }

    #[inline(always)]
    fn scatter(&self, high: u64, table: &mut [Costs]) {
        for (run, entries) in self.entries.chunks(RUN).enumerate() {
            let takers = &self.takers[run * self.high_bits..];
            let mut fitting = [u64::MAX; 4];
            for bit in bits(high) {
                fitting = from_fn(|word| fitting[word] & !takers[bit][word]);
            }
            for bit in bits(self.high_neighbours & !high) {
                fitting = from_fn(|word| fitting[word] & takers[bit][word]);
            }
            for (entries, word) in entries.chunks(64).zip(fitting) {
                for place in bits(word & u64::MAX >> (64 - entries.len())) {
                    let (cost, mask) = (entries[place].0, entries[place].1 as usize);
                    let (lanes, costs) = (&self.lanes[mask % LANES], &mut table[mask / LANES]);
                    *costs = least(*costs, from_fn(|lane| cost + lanes[lane]));
                }
            }
        }
    }
}

/// Lowers each entry whose place lacks the bit to the one that has it.
#[inline(always)]
fn carry_across(table: &mut [Costs], bit: usize) {
    for pair in table.chunks_exact_mut(2 * bit) {
        let (without, with) = pair.split_at_mut(bit);
        without.iter_mut().zip(with).for_each(|(a, b)| *a = least(*a, *b));
    }
}

/// The same for that bit and the next, in one pass.
#[inline(always)]
fn carry_across_two(table: &mut [Costs], bit: usize) {
    for quarters in table.chunks_exact_mut(4 * bit) {
        let (lower, upper) = quarters.split_at_mut(2 * bit);
        let ((a, b), (c, d)) = (lower.split_at_mut(bit), upper.split_at_mut(bit));
        for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
            let (of_b, of_c) = (least(*b, *d), least(*c, *d));
            (*a, *b, *c) = (least(least(*a, of_b), of_c), of_b, of_c);
            // Each entry is a vector already, and the compiler would gather lanes across several.
            std::hint::black_box(());
        }
    }
}

/// One instruction, which `f64::min` is not.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The same for a value that is then overwritten. No cost is negative, but without `abs` this compiles
/// to a masked store, which is slow on some processors.
#[inline(always)]
pub fn lowered(old: f64, offer: f64) -> f64 {
    lesser(old.abs(), offer)
}

#[inline(always)]
fn least(a: Costs, b: Costs) -> Costs {
    from_fn(|lane| lowered(a[lane], b[lane]))
}
