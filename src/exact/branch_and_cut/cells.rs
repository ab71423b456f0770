//! The tableau's storage. Its rows begin on cache lines, or half of all vector stores would straddle two.

use std::ops::{Deref, DerefMut};

/// The numbers in a cache line. Lengths are multiples of this.
pub const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Line([f64; LANES]);

// SAFETY: a line is 64 bytes of `f64` with no padding, so any bits are valid.
unsafe impl bytemuck::Zeroable for Line {}
unsafe impl bytemuck::Pod for Line {}

#[derive(Default)]
pub struct Cells(Vec<Line>);

impl Cells {
    /// New cells are 0.
    pub fn resize(&mut self, length: usize) {
        self.0.resize(length / LANES, Line::default());
    }
}

impl Deref for Cells {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Cells {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
