//! Holds this processor's step, and the plain one, to arithmetic on one lane at a time.

use super::{Masked, plain};
use crate::run::seeded;
use rand::prelude::*;
use std::array::from_fn;

#[test]
fn a_weight_goes_to_the_masked_lanes() {
    let random = &mut seeded(1, 0);
    macro_rules! check {
        ($($kind:ty),*) => {$(
            let edges = [0, 1, <$kind>::MAX / 2, <$kind>::MAX / 2 + 1, <$kind>::MAX];
            for round in 0..500 {
                let weight = edges.get(round % 10).copied().unwrap_or_else(|| random.random());
                let (sums, is_set): ([$kind; 16], [bool; 16]) = random.random();
                let masks = is_set.map(|is_set| -i8::from(is_set));
                let (mut ours, mut plain) = (sums, sums);
                Masked::add_masked(&mut ours, &masks, weight);
                plain::Masked::add_masked(&mut plain, &masks, weight);
                let added = |lane: usize| if is_set[lane] { weight } else { 0 };
                assert_eq!(plain, from_fn(|lane| sums[lane].wrapping_add(added(lane))));
                assert_eq!(ours, plain, "{sums:?} {masks:?} {weight}");
            }
        )*};
    }
    check!(u16, u32, u64);
}
