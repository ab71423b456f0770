//! Four numbers at a time, with an exponential and a logarithm that vector instructions can do.

use std::array::from_fn;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::ops::{Add, AddAssign, Div, Mul, Sub};

pub const LANES: usize = 4;
/// Adding this leaves a number's nearest whole number in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// ln 2 in two parts. The first has so few bits that its multiples are exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f64; LANES]);

macro_rules! operators {
    ($($operator:ident $method:ident $sign:tt),*) => {$(
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, Self(b): Self) -> Self {
                let a = self.0;
                Self([a[0] $sign b[0], a[1] $sign b[1], a[2] $sign b[2], a[3] $sign b[3]])
            }
        }

        impl $operator<f64> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self $sign Self::all(other)
            }
        }
    )*};
}
operators!(Add add +, Sub sub -, Mul mul *, Div div /);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Lanes {
    pub const ZERO: Self = Self::all(0.0);

    #[inline(always)]
    pub const fn all(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        (self.0[0] + self.0[2]) + (self.0[1] + self.0[3])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(from_fn(
            |lane| if self.0[lane] > other.0[lane] { self.0[lane] } else { other.0[lane] },
        ))
    }

    #[inline(always)]
    fn map_bits(self, change: impl Fn(u64) -> u64) -> Self {
        Self(from_fn(|lane| f64::from_bits(change(self.0[lane].to_bits()))))
    }

    /// Of numbers up to 700. It gives nothing below e^−300, so that no product is subnormal and slow.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.max(Self::all(-300.0));
        let rounded = x * LOG2_E + ROUNDER;
        let twos = rounded - ROUNDER;
        let r = x - twos * LN_2_HIGH - twos * LN_2_LOW;
        let r2 = r * r;
        let r4 = r2 * r2;
        // Taylor's series to r¹², in groups that do not wait on each other.
        let low = (r + 1.0) + r2 * (r * (1.0 / 6.0) + 0.5);
        let middle = (r * (1.0 / 120.0) + 1.0 / 24.0) + r2 * (r * (1.0 / 5040.0) + 1.0 / 720.0);
        let high = (r * (1.0 / 362_880.0) + 1.0 / 40_320.0)
            + r2 * (r * (1.0 / 39_916_800.0) + 1.0 / 3_628_800.0 + r2 * (1.0 / 479_001_600.0));
        (low + r4 * (middle + r4 * high)) * rounded.map_bits(|bits| bits.wrapping_add(1023) << 52)
    }

    /// Of finite numbers from 1 up.
    #[inline(always)]
    pub fn ln(self) -> Self {
        const LEAST: u64 = FRAC_1_SQRT_2.to_bits();
        // A power of two times a mantissa m between √½ and √2, and ln m = 2·artanh((m − 1)/(m + 1)).
        let twos =
            self.map_bits(|bits| (bits.wrapping_sub(LEAST) >> 52) | ROUNDER.to_bits()) - ROUNDER;
        let mantissa = self.map_bits(|bits| (bits.wrapping_sub(LEAST) & ((1 << 52) - 1)) + LEAST);
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let s2 = s * s;
        let s4 = s2 * s2;
        let s8 = s4 * s4;
        let low = (s2 * (2.0 / 3.0) + 2.0) + s4 * (s2 * (2.0 / 7.0) + 2.0 / 5.0);
        let middle = (s2 * (2.0 / 11.0) + 2.0 / 9.0) + s4 * (s2 * (2.0 / 15.0) + 2.0 / 13.0);
        let high = s2 * (2.0 / 19.0) + 2.0 / 17.0;
        twos * LN_2 + s * (low + s8 * (middle + s8 * high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_and_the_logarithm_are_right_to_a_few_roundings() {
        for step in -2990..7000 {
            let x = f64::from(step) / 10.0 + 0.012_345;
            assert!((Lanes::all(x).exp().0[2] / x.exp() - 1.0).abs() < 1e-15, "exp {x}");
            let y = 1.0 + x.exp();
            assert!((Lanes::all(y).ln().0[1] - y.ln()).abs() <= 1e-15 * y.ln(), "ln {y}");
        }
    }
}
