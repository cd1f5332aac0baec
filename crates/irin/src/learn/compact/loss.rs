//! The log loss, with its gradient and curvature.
//!
//! With the other classes' scores held still, one class's share of the multinomial loss is a logistic loss whose
//! offset is the logarithm of the summed exponentials of those scores. So every fit here is of one score.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::kernels::{Kernels, RUN, exp_of_minus_abs, ln_1p};
use super::vector::Vector;

/// The loss as a function of one class's score.
#[derive(Debug, Clone)]
pub struct Loss<'a> {
    pub kernels: Kernels,
    /// Each row's share in the class, from 0 to 1.
    pub targets: Vector,
    pub weights: &'a Vector,
    /// Taken from the score to give the class's log odds.
    pub offsets: Vector,
}

/// The loss at one score.
#[derive(Debug, Clone)]
pub struct Derivatives {
    pub value: f64,
    /// For each row, how fast the loss falls as the score rises.
    pub gradient: Vector,
    pub curvature: Vector,
}

impl Loss<'_> {
    pub fn at(&self, scores: &Vector) -> Derivatives {
        let (mut gradient, mut curvature, mut value) = (scores.clone(), scores.clone(), 0.0);
        dispatch!(self.kernels.0, simd => for start in (0..scores.0.len()).step_by(RUN) {
            let mut sum = f32x16::splat(simd, 0.0);
            for at in start..scores.0.len().min(start + RUN) {
                let log_odds = scores.0[at].load(simd) - self.offsets.0[at].load(simd);
                let (target, weight) = (self.targets.0[at].load(simd), self.weights.0[at].load(simd));
                // Working from the less likely side keeps the digits of small probabilities.
                let (odds, likely) = (exp_of_minus_abs(log_odds), log_odds.simd_gt(0.0));
                let lesser = odds / (odds + 1.0);
                let lesser_target = likely.select(-target + 1.0, target);
                let error = (lesser_target - lesser) * weight;
                sum = lesser_target.mul_add(log_odds.abs(), ln_1p(odds)).mul_add(weight, sum);
                gradient.0[at].store(likely.select(-error, error));
                curvature.0[at].store(lesser * (-lesser + 1.0) * weight);
            }
            value += f64::from(sum.reduce_sum());
        });
        Derivatives { value, gradient, curvature }
    }
}

/// Gives each class in turn its offsets, in time linear in the classes, while their scores change.
pub struct Offsets {
    kernels: Kernels,
    /// The combined score of the classes already visited.
    before: Vector,
    /// For each class still to visit, last first, the combined score of those after it.
    after: Vec<Vector>,
}

/// Stands for the logarithm of 0.
const NO_SCORE: f32 = -1e30;

impl Offsets {
    /// A lone score is set against a second class whose score is 0.
    pub fn new(kernels: Kernels, scores: &[&Vector]) -> Self {
        let rows = scores[0].len();
        let mut after = vec![Vector::filled(rows, if scores.len() == 1 { 0.0 } else { NO_SCORE })];
        for score in scores[1..].iter().rev() {
            after.push(log_add_exp(kernels, after[after.len() - 1].clone(), score));
        }
        Self { kernels, before: Vector::filled(rows, NO_SCORE), after }
    }

    /// The offsets of the next class.
    pub fn next(&mut self) -> Vector {
        log_add_exp(self.kernels, self.after.pop().unwrap_or_default(), &self.before)
    }

    /// Takes that class's new scores.
    pub fn advance(&mut self, scores: &Vector) {
        self.before = log_add_exp(self.kernels, std::mem::take(&mut self.before), scores);
    }
}

/// ln(exp(a) + exp(b)) for each row.
pub fn log_add_exp(kernels: Kernels, mut a: Vector, b: &Vector) -> Vector {
    dispatch!(kernels.0, simd => for (out, b) in a.0.iter_mut().zip(&b.0) {
        let (a, b) = (out.load(simd), b.load(simd));
        out.store(a.max(b) + ln_1p(exp_of_minus_abs(a - b)));
    });
    a
}
