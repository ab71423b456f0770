//! The step for any processor.

use std::array::from_fn;

pub trait Masked: Sized {
    /// Adds `weight` to the lanes whose mask is −1 and not 0. A sum may wrap.
    fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self);
}

macro_rules! masked {
    ($($kind:ty),*) => {$(
        impl Masked for $kind {
            #[inline(always)]
            fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self) {
                // A mask of −1 widens to all ones.
                *sums = from_fn(|lane| sums[lane].wrapping_add(masks[lane] as Self & weight));
            }
        }
    )*};
}

masked!(u16, u32, u64);
