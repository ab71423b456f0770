//! Narrow floats as the doubles that they print as: 0.1, and not 0.10000000149.

use arrow_array::ArrowPrimitiveType;
use arrow_array::types::Float16Type;

pub type Half = <Float16Type as ArrowPrimitiveType>::Native;

/// These tell any two half-precision floats apart.
const HALF_DIGITS: usize = 5;

pub fn from_single(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Rust prints a half as the single that it equals, so the fewest digits are searched for.
pub fn from_half(number: Half) -> f64 {
    let exact = f64::from(number);
    let mut rounded =
        (0..HALF_DIGITS).filter_map(|digits| format!("{exact:.digits$e}").parse().ok());
    rounded.find(|&short| Half::from_f64(short) == number).unwrap_or(exact)
}
