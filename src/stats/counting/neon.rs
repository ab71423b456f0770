//! The step of `plain` in NEON, which every 64-bit Arm processor has.
//!
//! SAFETY, for all that follows: `transmute` checks that the sizes agree, and any bits are valid
//! both as integers and as vectors.

use std::arch::aarch64::*;
use std::mem::transmute;

pub trait Masked: Sized {
    fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self);
}

impl Masked for u16 {
    #[inline(always)]
    fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self) {
        unsafe {
            let old = transmute::<[Self; 16], [int16x8_t; 2]>(*sums);
            let (masks, weight) = (widened(masks), vdupq_n_s16(weight as i16));
            // Taking away −1 times the weight is one instruction, where masking and adding are two.
            let new = [0, 1].map(|half| vmlsq_s16(old[half], masks[half], weight));
            *sums = transmute::<[int16x8_t; 2], [Self; 16]>(new);
        }
    }
}

impl Masked for u32 {
    #[inline(always)]
    fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self) {
        unsafe {
            let old = transmute::<[Self; 16], [int32x4_t; 4]>(*sums);
            let (masks, weight) = (widened_twice(masks), vdupq_n_s32(weight as i32));
            let new = [0, 1, 2, 3].map(|part| vmlsq_s32(old[part], masks[part], weight));
            *sums = transmute::<[int32x4_t; 4], [Self; 16]>(new);
        }
    }
}

impl Masked for u64 {
    #[inline(always)]
    fn add_masked(sums: &mut [Self; 16], masks: &[i8; 16], weight: Self) {
        unsafe {
            let weight = vdupq_n_s64(weight as i64);
            for (sums, masks) in sums.as_chunks_mut::<4>().0.iter_mut().zip(widened_twice(masks)) {
                let old = transmute::<[Self; 4], [int64x2_t; 2]>(*sums);
                let masks = [vmovl_s32(vget_low_s32(masks)), vmovl_high_s32(masks)];
                let new = [0, 1].map(|half| vaddq_s64(old[half], vandq_s64(masks[half], weight)));
                *sums = transmute::<[int64x2_t; 2], [Self; 4]>(new);
            }
        }
    }
}

#[inline(always)]
fn widened(masks: &[i8; 16]) -> [int16x8_t; 2] {
    unsafe {
        let masks = transmute::<[i8; 16], int8x16_t>(*masks);
        [vmovl_s8(vget_low_s8(masks)), vmovl_high_s8(masks)]
    }
}

#[inline(always)]
fn widened_twice(masks: &[i8; 16]) -> [int32x4_t; 4] {
    let [low, high] = widened(masks);
    unsafe {
        [
            vmovl_s16(vget_low_s16(low)),
            vmovl_high_s16(low),
            vmovl_s16(vget_low_s16(high)),
            vmovl_high_s16(high),
        ]
    }
}
