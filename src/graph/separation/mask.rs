//! A variable set of fixed width, for loops too hot for [`VarSet`]'s length checks.

use crate::graph::VarSet;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of variables below `64 * W`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mask<const W: usize>([u64; W]);

impl<const W: usize> Mask<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline]
    pub fn single(variable: usize) -> Self {
        let mut mask = Self::EMPTY;
        mask.flip(variable);
        mask
    }

    /// Adds the variable if it is absent, and removes it if it is present.
    #[inline]
    pub fn flip(&mut self, variable: usize) {
        self.0[variable / 64] ^= 1 << (variable % 64);
    }

    #[inline]
    pub fn contains(self, variable: usize) -> bool {
        self.0[variable / 64] >> (variable % 64) & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Removes and returns the lowest member.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let word = self.0[index];
        self.0[index] = word & (word - 1);
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.pop())
    }

    pub fn to_set(self) -> VarSet {
        self.iter().collect()
    }
}

impl<const W: usize> From<&VarSet> for Mask<W> {
    fn from(set: &VarSet) -> Self {
        Self(std::array::from_fn(|index| set.word(index)))
    }
}

impl<const W: usize> BitOr for Mask<W> {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const W: usize> BitOrAssign for Mask<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> BitAnd for Mask<W> {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const W: usize> Sub for Mask<W> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}
