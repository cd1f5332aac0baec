//! One number for each row of a block, so that vector code reads like arithmetic on a single row.
//!
//! Functions that use these must be `#[simd]` or `#[inline(always)]`, or they lose the instructions
//! chosen at run time. So must closures, which is why the kernels use plain loops.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

/// Runs an expression with the best vector instructions of a level, as `fearless_simd::dispatch!` does.
///
/// Each level is a further copy of all the vector code, which is most of the time that this crate takes to compile. So
/// processors without AVX2 share the baseline, and a build for one processor leaves out the levels below its own.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let (level, best): (fearless_simd::Level, _) = ($level, fearless_simd::Level::new);
        let level = if cfg!(target_feature = "avx2") { best() } else { level };
        if let Some(token) = level.as_avx512() {
            $crate::simd::dispatch!(@with token, $simd => $work)
        } else if const { !cfg!(target_feature = "avx512vbmi2") } && let Some(token) = level.as_avx2() {
            $crate::simd::dispatch!(@with token, $simd => $work)
        } else if const { !cfg!(target_feature = "avx2") } && let Some(token) = level.as_sse2() {
            $crate::simd::dispatch!(@with token, $simd => $work)
        } else {
            unreachable!("this build is for a processor with other vector instructions")
        }
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// Rows in a block. Four independent vectors hide the latency of each one's chain of operations.
pub(crate) const LANES: usize = 32;

/// Stands for the logarithm of 0. It is finite so that an exponent of 0 cancels it, as 0^0 = 1 requires.
pub(crate) const LOG_ZERO: f64 = -1e250;
/// Below this lies [`LOG_ZERO`] times any exponent but 0, and no real logarithm.
pub(crate) const LEAST_LOG: f64 = LOG_ZERO * 1e-100;

/// [`LANES`] numbers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lanes<S: Simd>([f64x8<S>; LANES / 8]);

macro_rules! each {
    ($i:ident => $vector:expr) => {
        Lanes([
            {
                let $i = 0;
                $vector
            },
            {
                let $i = 1;
                $vector
            },
            {
                let $i = 2;
                $vector
            },
            {
                let $i = 3;
                $vector
            },
        ])
    };
}

/// Lanes, or one number for all of them.
pub(crate) trait Operand<S: Simd>: Copy {
    fn vector(self, simd: S, index: usize) -> f64x8<S>;
}

impl<S: Simd> Operand<S> for f64 {
    #[inline(always)]
    fn vector(self, simd: S, _index: usize) -> f64x8<S> {
        f64x8::splat(simd, self)
    }
}

impl<S: Simd> Operand<S> for Lanes<S> {
    #[inline(always)]
    fn vector(self, _simd: S, index: usize) -> f64x8<S> {
        self.0[index]
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd, O: Operand<S>> $operator<O> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: O) -> Self {
                each!(i => self.0[i].$method(other.vector(self.simd(), i)))
            }
        }

        impl<S: Simd> $operator<Lanes<S>> for f64 {
            type Output = Lanes<S>;
            #[inline(always)]
            fn $method(self, other: Lanes<S>) -> Lanes<S> {
                Lanes::splat(other.simd(), self).$method(other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, O: Operand<S>> AddAssign<O> for Lanes<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: O) {
        *self = *self + other;
    }
}

impl<S: Simd, O: Operand<S>> MulAssign<O> for Lanes<S> {
    #[inline(always)]
    fn mul_assign(&mut self, other: O) {
        *self = *self * other;
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, number: f64) -> Self {
        Self([f64x8::splat(simd, number); LANES / 8])
    }

    #[inline(always)]
    pub fn load(simd: S, numbers: &[f64; LANES]) -> Self {
        each!(i => f64x8::from_slice(simd, &numbers[8 * i..][..8]))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; LANES] {
        let mut numbers = [0.0; LANES];
        for (vector, out) in self.0.iter().zip(numbers.chunks_exact_mut(8)) {
            vector.store_slice(out);
        }
        numbers
    }

    /// Writes one column of a matrix that is stored row after row, and has at most [`LANES`] rows.
    #[inline(always)]
    pub fn scatter(self, matrix: &mut [f64], width: usize, column: usize) {
        for (row, number) in matrix.chunks_exact_mut(width).zip(self.to_array()) {
            row[column] = number;
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f64 {
        self.0[lane / 8][lane % 8]
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, number: f64) {
        self.0[lane / 8][lane % 8] = number;
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0[0].simd
    }

    /// `self * factor + addend`
    #[inline(always)]
    pub fn mul_add(self, factor: impl Operand<S>, addend: impl Operand<S>) -> Self {
        each!(i => self.0[i].mul_add(factor.vector(self.simd(), i), addend.vector(self.simd(), i)))
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<S>) -> Self {
        each!(i => self.0[i].min(other.vector(self.simd(), i)))
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        each!(i => self.0[i].max(other.vector(self.simd(), i)))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        each!(i => self.0[i].sqrt())
    }

    /// The sum of the lanes.
    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d] = self.0;
        ((a + b) + (c + d)).reduce_sum()
    }

    /// `then` where `self > limit`, and `otherwise` elsewhere, NaN included.
    #[inline(always)]
    pub fn if_above(self, limit: impl Operand<S>, then: impl Operand<S>, otherwise: impl Operand<S>) -> Self {
        let simd = self.simd();
        each!(i => self.0[i].simd_gt(limit.vector(simd, i)).select(then.vector(simd, i), otherwise.vector(simd, i)))
    }

    /// `then` where `self` is NaN, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn if_nan(self, then: impl Operand<S>, otherwise: impl Operand<S>) -> Self {
        let simd = self.simd();
        each!(i => self.0[i].is_nan().select(then.vector(simd, i), otherwise.vector(simd, i)))
    }

    #[inline(always)]
    pub fn any_above(self, limit: f64) -> bool {
        let [a, b, c, d] = self.0;
        (a.simd_gt(limit) | b.simd_gt(limit) | c.simd_gt(limit) | d.simd_gt(limit)).any_true()
    }

    /// One bit for each lane, set where `self > limit`.
    #[inline(always)]
    pub fn bits_above(self, limit: f64) -> u32 {
        let [a, b, c, d] = self.0;
        let (a, b) = (a.simd_gt(limit).to_bitmask(), b.simd_gt(limit).to_bitmask());
        let (c, d) = (c.simd_gt(limit).to_bitmask(), d.simd_gt(limit).to_bitmask());
        (a | b << 8 | c << 16 | d << 24) as u32
    }

    #[inline(always)]
    pub fn any_nan(self) -> bool {
        let [a, b, c, d] = self.0;
        (a.is_nan() | b.is_nan() | c.is_nan() | d.is_nan()).any_true()
    }

    #[inline(always)]
    pub fn any_infinite(self) -> bool {
        let [a, b, c, d] = self.0;
        (a.is_infinite() | b.is_infinite() | c.is_infinite() | d.is_infinite()).any_true()
    }

    /// The natural logarithm of finite numbers, or [`LOG_ZERO`] where they are not above 0.
    #[inline(always)]
    pub fn ln(self) -> Self {
        self.if_above(f64::MIN_POSITIVE, each!(i => ln(self.0[i])), LOG_ZERO)
    }

    /// The exponential of numbers below 709.
    #[inline(always)]
    pub fn exp(self) -> Self {
        self.if_above(-708.0, each!(i => exp(self.0[i])), 0.0)
    }
}

const MANTISSA_BITS: u32 = 52;
const TWO_TO_52: f64 = (1_u64 << MANTISSA_BITS) as f64;

/// Splits `x` into 2^k m with m near 1, and takes ln m as 2 artanh((m - 1) / (m + 1)).
#[inline(always)]
fn ln<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    // 2 artanh(t) / t in powers of t^2, interpolated at Chebyshev nodes on [0, (3 - sqrt 8)^2].
    const SERIES: [f64; 7] = [
        2.0000000000000004,
        0.6666666666655292,
        0.40000000061741614,
        0.2857141602110767,
        0.22223434547517906,
        0.18121934431215214,
        0.16837659970680485,
    ];
    let shifted = x.bitcast::<u64x8<S>>() + (1_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let k = ((shifted >> MANTISSA_BITS) | TWO_TO_52.to_bits()).bitcast::<f64x8<S>>() - (TWO_TO_52 + 1023.0);
    let m = ((shifted & ((1 << MANTISSA_BITS) - 1)) + FRAC_1_SQRT_2.to_bits()).bitcast::<f64x8<S>>();
    let t = (m - 1.0) / (m + 1.0);
    let square = t * t;
    // In pairs, so that each step need not wait for the one before.
    let fourth = square * square;
    let mut series = f64x8::splat(x.simd, SERIES[6]);
    for power in [4, 2, 0] {
        series = series.mul_add(fourth, square.mul_add(SERIES[power + 1], SERIES[power]));
    }
    k.mul_add(LN_2, t * series)
}

/// Splits `x` into k ln 2 + r with r small, and sums Taylor's series in r.
#[inline(always)]
fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    // Adding this rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f64 = 1.5 * TWO_TO_52;
    const INVERSE_FACTORIALS: [f64; 13] = {
        let (mut terms, mut n) = ([1.0; 13], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let r = (rounded - ROUNDER).mul_add(-LN_2, x);
    let mut series = f64x8::splat(x.simd, INVERSE_FACTORIALS[12]);
    for &term in INVERSE_FACTORIALS[..12].iter().rev() {
        series = series.mul_add(r, term);
    }
    (series.bitcast::<u64x8<S>>() + (rounded.bitcast::<u64x8<S>>() << MANTISSA_BITS)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;

    #[test]
    fn logarithm_and_exponential_match_the_standard_library() {
        for start in (0..6400).step_by(LANES) {
            let powers: [f64; LANES] = std::array::from_fn(|i| ((start + i) as f64 - 6000.0) * 0.1137);
            let numbers = powers.map(f64::exp);
            let (ln, exp) = dispatch!(Level::new(), simd => {
                (Lanes::load(simd, &numbers).ln().to_array(), Lanes::load(simd, &powers).exp().to_array())
            });
            for i in 0..LANES {
                assert!((ln[i] - powers[i]).abs() <= 1e-15 * powers[i].abs().max(1.0), "ln {}", numbers[i]);
                assert!((exp[i] / numbers[i] - 1.0).abs() < 2e-13, "exp {}", powers[i]);
            }
        }
    }

    #[test]
    fn zero_survives_a_trip_through_the_logarithm() {
        let back = dispatch!(Level::new(), simd => (Lanes::splat(simd, 0.0).ln() * 0.001).exp().lane(0));
        assert_eq!(back, 0.0);
    }
}
