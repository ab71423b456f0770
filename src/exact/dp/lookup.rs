//! A variable's best family, given which variables have yet to be placed, in a few table reads.

use super::options::Options;

/// A variable with this many families gets a table by mask, if that has at most 2⁶ masks for each.
const MANY: usize = 512;
const MASK_BITS_PER_FAMILY: usize = 6;

/// A bit for each of a run of families.
type Word = u128;
const RUN: usize = Word::BITS as usize;

/// For each byte of the mask of remaining variables and each value of it, a bit for every family
/// that the value allows. The lowest bit that all bytes allow is the best family.
pub struct Lookup {
    /// By run of families, then by byte of the mask.
    allowed: Vec<[Word; 256]>,
    bytes: usize,
    /// In place of that, where families are many for the masks: by mask, the best family's place.
    places: Vec<u32>,
    costs: Vec<f64>,
    families: Vec<usize>,
}

impl Lookup {
    /// The masks have this many `bits`.
    pub fn new(options: Options, bits: usize) -> Self {
        let (Options { families, masks, costs, neighbours }, bytes) = (options, bits.div_ceil(8));
        let mut lookup = Self { allowed: Vec::new(), bytes, places: Vec::new(), costs, families };
        if neighbours == 0
            && masks.len() >= MANY
            && masks.len() as u64 >= 1 << bits.saturating_sub(MASK_BITS_PER_FAMILY)
        {
            return Self { places: best_places(&masks, bits), ..lookup };
        }
        for masks in masks.chunks(RUN) {
            let those = |test: &dyn Fn(u64) -> bool| {
                masks.iter().rev().fold(0, |word, &m| word << 1 | Word::from(test(m)))
            };
            for byte in 0..bytes {
                let mut table = [those(&|_| true); 256];
                for bit in 0..8 {
                    // A parent must be placed already; a required neighbour that is no parent must not.
                    let variable = 1 << (8 * byte + bit);
                    let if_remaining = those(&|parents| parents & variable == 0);
                    let if_placed =
                        if neighbours & variable == 0 { Word::MAX } else { !if_remaining };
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

    /// It may miss a family that costs `room` or more.
    #[inline]
    fn place(&self, remaining: u64, room: f64) -> Option<usize> {
        if !self.places.is_empty() {
            let place = self.places[remaining as usize & (self.places.len() - 1)];
            return (place != u32::MAX).then_some(place as usize);
        }
        let (mut rest, mut first) = (&self.allowed[..], 0);
        // Not `chunks_exact`, which divides.
        while let Some((tables, later)) = rest.split_at_checked(self.bytes) {
            let bytes = tables.iter().zip(remaining.to_le_bytes());
            let allowed = bytes.fold(Word::MAX, |all, (table, byte)| all & table[byte as usize]);
            if allowed != 0 {
                return Some(first + allowed.trailing_zeros() as usize);
            }
            (rest, first) = (later, first + RUN);
            if self.costs.get(first).is_some_and(|&cost| cost >= room) {
                break;
            }
        }
        None
    }

    /// Infinite if no family fits.
    #[inline]
    pub fn cost(&self, remaining: u64) -> f64 {
        self.cost_below(remaining, f64::INFINITY)
    }

    /// The same, but a cost of `room` or more may be given as infinite.
    #[inline]
    pub fn cost_below(&self, remaining: u64, room: f64) -> f64 {
        self.place(remaining, room).map_or(f64::INFINITY, |place| self.costs[place])
    }

    pub fn family(&self, remaining: u64) -> Option<usize> {
        self.place(remaining, f64::INFINITY).map(|place| self.families[place])
    }
}

/// For each mask, the first of the parent sets that avoids it.
fn best_places(parents: &[u64], bits: usize) -> Vec<u32> {
    let mut places = vec![u32::MAX; 1 << bits];
    let all = places.len() - 1;
    (0..).zip(parents).for_each(|(place, &parents)| places[all ^ parents as usize] = place);
    for bit in 0..bits {
        for pair in places.chunks_exact_mut(2 << bit) {
            let (without, with) = pair.split_at_mut(1 << bit);
            without
                .iter_mut()
                .zip(with)
                .for_each(|(place, other)| *place = u32::min(*place, *other));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use rand::Rng;

    #[test]
    fn few_and_many_families_give_the_first_that_fits() {
        for count in [40, 3 * RUN, 4 * MANY] {
            let random = &mut seeded(3, 0);
            let masks: Vec<u64> = (0..count).map(|_| random.random_range(1..1 << 12)).collect();
            let all = masks.iter().enumerate().map(|(f, &m)| (f, m, f as f64));
            let lookup = Lookup::new(Options::of(all, 0), 12);
            assert_eq!(lookup.places.is_empty(), count < MANY);
            for remaining in 0..1 << 12 {
                let first = masks.iter().position(|mask| mask & remaining == 0);
                assert_eq!(lookup.family(remaining), first);
                let cost = first.map_or(f64::INFINITY, |f| f as f64);
                assert_eq!(lookup.cost(remaining), cost);
                assert_eq!(lookup.cost_below(remaining, cost + 0.5), cost);
            }
        }
    }
}
