//! One single-precision number for each row of a batch.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

/// Rows in a batch, which is what one step of gradient descent sees.
pub const BATCH: usize = 256;
/// Vectors in a strip.
pub const VECTORS: usize = BATCH / 16;

#[derive(Debug, Clone)]
#[repr(align(64))]
pub struct Strip(pub [f32; BATCH]);

impl Strip {
    pub const ZERO: Self = Self([0.0; BATCH]);
    pub const ONE: Self = Self([1.0; BATCH]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, vector: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[16 * vector..][..16])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, vector: usize, numbers: f32x16<S>) {
        numbers.store_slice(&mut self.0[16 * vector..][..16]);
    }

    #[inline(always)]
    pub fn dot<S: Simd>(&self, simd: S, other: &Self) -> f32 {
        let mut sum = zero(simd);
        for v in 0..VECTORS {
            sum = self.get(simd, v).mul_add(other.get(simd, v), sum);
        }
        sum.reduce_sum()
    }
}

#[inline(always)]
pub fn zero<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::splat(simd, 0.0)
}

/// The natural logarithm of positive numbers, to about six digits.
#[inline(always)]
pub fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const ROOT_HALF: u32 = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    const TWO_TO_23: f32 = 8_388_608.0;
    let shifted = x.bitcast::<u32x16<S>>() + (1_f32.to_bits() - ROOT_HALF);
    let exponent = ((shifted >> 23) | TWO_TO_23.to_bits()).bitcast::<f32x16<S>>() - (TWO_TO_23 + 127.0);
    let mantissa = ((shifted & 0x7f_ffff) + ROOT_HALF).bitcast::<f32x16<S>>();
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let square = t * t;
    exponent.mul_add(std::f32::consts::LN_2, t * square.mul_add(0.412, 2.0 / 3.0).mul_add(square, 2.0))
}

/// The exponential of numbers from -80 to 80, to about four digits.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding this rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let r = (rounded - ROUNDER).mul_add(-std::f32::consts::LN_2, x);
    let series = r.mul_add(1.0 / 24.0, 1.0 / 6.0).mul_add(r, 0.5).mul_add(r, 1.0).mul_add(r, 1.0);
    (series.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23)).bitcast()
}

/// Raises each class's share to a power, and makes each row's shares sum to 1.
#[inline(always)]
pub fn normalise<S: Simd>(simd: S, classes: &mut [Strip], power: f32) {
    for v in 0..VECTORS {
        let mut total = zero(simd);
        for class in classes.iter_mut() {
            if power != 1.0 {
                class.set(v, exp((ln(class.get(simd, v).max(1e-9)) * power).max(-80.0)));
            }
            total += class.get(simd, v);
        }
        for class in classes.iter_mut() {
            class.set(v, class.get(simd, v) / total);
        }
    }
}
