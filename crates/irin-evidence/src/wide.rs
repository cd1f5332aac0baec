//! Non-negative numbers with the precision of `f64` and no practical limit on their range.
//!
//! Combination multiplies one factor a piece, so a few hundred heavy pieces underflow `f64`, and a grade that
//! has reached 0 never recovers. Logarithms cure that too, but are slower and lose about three digits.

use std::iter::Sum;
use std::ops::{Add, Mul};

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

const STEP: f64 = power_of_two(400);
const LARGE: f64 = power_of_two(200);
const SMALL: f64 = power_of_two(-200);

/// `value` times `STEP` to the power `steps`. The value is 0, or lies between `SMALL` and `LARGE`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wide {
    value: f64,
    steps: i64,
}

impl Wide {
    pub const ZERO: Self = Self { value: 0.0, steps: 0 };
    pub const ONE: Self = Self { value: 1.0, steps: 0 };

    #[inline]
    fn new(mut value: f64, mut steps: i64) -> Self {
        while value < SMALL && value > 0.0 {
            (value, steps) = (value * STEP, steps - 1);
        }
        while value > LARGE && value.is_finite() {
            (value, steps) = (value / STEP, steps + 1);
        }
        Self { value, steps }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.value == 0.0
    }

    /// The quotient by a positive number. It stops short of infinity, so that 0 times it is still 0.
    #[inline]
    pub fn over(self, divisor: Self) -> f64 {
        let quotient = self.value / divisor.value;
        match self.steps - divisor.steps {
            0 => quotient,
            steps => {
                let factor = if steps > 0 { STEP } else { 1.0 / STEP };
                (0..steps.abs().min(4)).fold(quotient, |scaled, _| scaled * factor).min(1e300)
            }
        }
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.value * other.value, self.steps + other.steps)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.steps == other.steps {
            return Self::new(self.value + other.value, self.steps);
        }
        let self_leads = other.is_zero() || (!self.is_zero() && self.steps > other.steps);
        let (large, small) = if self_leads { (self, other) } else { (other, self) };
        let carried = if large.steps - small.steps == 1 { small.value / STEP } else { 0.0 };
        Self::new(large.value + carried, large.steps)
    }
}

impl Sum for Wide {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
