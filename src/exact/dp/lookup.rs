//! A variable's best family, given which variables have yet to be placed, in a few table reads.

use crate::exact::families::Families;
use rustc_hash::FxHashSet;

/// For each byte of the mask of remaining variables and each value of it, a bit for every family
/// that the value allows. The lowest bit that all bytes allow is the best family.
pub struct Lookup {
    /// By word of 64 families, then by byte of the mask.
    allowed: Vec<[u64; 256]>,
    bytes: usize,
    costs: Vec<f64>,
    families: Vec<usize>,
}

impl Lookup {
    /// Bit b of a mask stands for `group[b]`. Variables outside the group constrain nothing.
    pub fn new(families: &Families, child: usize, group: &[usize]) -> Self {
        let mut bit_of = vec![0u64; families.variables()];
        group.iter().enumerate().for_each(|(bit, &variable)| bit_of[variable] = 1 << bit);
        let neighbours = families.problem.knowledge.required_neighbours(child);
        let neighbours: u64 = neighbours.iter().map(|variable| bit_of[variable]).sum();
        let bytes = group.len().div_ceil(8);
        let mut lookup =
            Self { allowed: Vec::new(), bytes, costs: Vec::new(), families: Vec::new() };
        let mut seen = FxHashSet::default();
        let mut masks = Vec::new();
        for family in families.of(child) {
            let parents: u64 = families.parents(family).map(|parent| bit_of[parent]).sum();
            if seen.insert(parents) {
                masks.push(parents);
                lookup.costs.push(families.costs[family]);
                lookup.families.push(family);
            }
            if parents == 0 && neighbours == 0 {
                break;
            }
        }
        for masks in masks.chunks(64) {
            let those = |test: &dyn Fn(u64) -> bool| {
                masks.iter().rev().fold(0, |word, &m| word << 1 | u64::from(test(m)))
            };
            for byte in 0..bytes {
                let mut table = [those(&|_| true); 256];
                for bit in 0..8 {
                    // A parent must be placed already; a required neighbour that is no parent must not.
                    let variable = 1 << (8 * byte + bit);
                    let if_remaining = those(&|parents| parents & variable == 0);
                    let if_placed =
                        if neighbours & variable == 0 { u64::MAX } else { !if_remaining };
                    let (placed, remaining) = table.split_at_mut(1 << bit);
                    for (placed, remaining) in placed.iter_mut().zip(remaining) {
                        (*placed, *remaining) = (*placed & if_placed, *placed & if_remaining);
                    }
                }
                lookup.allowed.push(table);
            }
        }
        lookup
    }

    #[inline]
    fn place(&self, remaining: u64) -> Option<usize> {
        self.allowed.chunks_exact(self.bytes).enumerate().find_map(|(word, tables)| {
            let allowed = tables
                .iter()
                .zip(remaining.to_le_bytes())
                .fold(u64::MAX, |all, (table, byte)| all & table[byte as usize]);
            (allowed != 0).then(|| 64 * word + allowed.trailing_zeros() as usize)
        })
    }

    /// Infinite if no family fits.
    #[inline]
    pub fn cost(&self, remaining: u64) -> f64 {
        self.place(remaining).map_or(f64::INFINITY, |place| self.costs[place])
    }

    pub fn family(&self, remaining: u64) -> Option<usize> {
        self.place(remaining).map(|place| self.families[place])
    }

    /// The costs for the masks that differ from `high` in their lowest byte alone.
    pub fn costs_of_block(&self, high: u64, costs: &mut [f64]) {
        let narrow = |tables: &[[u64; 256]]| {
            tables
                .iter()
                .zip(high.to_le_bytes())
                .skip(1)
                .fold(u64::MAX, |all, (table, byte)| all & table[byte as usize])
        };
        let mut words = self.allowed.chunks_exact(self.bytes).zip(self.costs.chunks(64));
        let mut waiting: [u8; 256] = std::array::from_fn(|low| low as u8);
        let mut count = costs.len();
        while let Some((tables, word_costs)) = words.next().filter(|_| count > 0) {
            let fitting = narrow(tables);
            if fitting == 0 {
                continue;
            }
            for index in 0..std::mem::take(&mut count) {
                let low = waiting[index];
                let allowed = fitting & tables[0][low as usize];
                costs[low as usize] =
                    word_costs[(allowed.trailing_zeros() as usize).min(word_costs.len() - 1)];
                waiting[count] = low;
                count += usize::from(allowed == 0);
            }
        }
        waiting[..count].iter().for_each(|&low| costs[low as usize] = f64::INFINITY);
    }
}
