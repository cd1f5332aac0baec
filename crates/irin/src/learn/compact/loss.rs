//! The loss, with its gradient and curvature. Every fit here is of one score.
//!
//! - With the other classes' scores held still, one class's share of the multinomial log loss is a logistic loss whose
//!   offset is the logarithm of the summed exponentials of those scores.
//! - Grades have the log loss of the adjacent-category model.
//! - A number has logistic noise. Its loss is one logistic loss for each end of its interval, which for an exact value
//!   is quadratic near it and linear far off, so outliers have a bounded pull.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::kernels::{Kernels, RUN, exp_of_minus_abs, ln_1p};
use super::vector::Vector;
use crate::simd::dispatch;

/// What one score is fitted to.
#[derive(Debug, Clone)]
pub enum Targets {
    /// Each row's share in the class, from 0 to 1.
    Shares(Vector),
    /// Each row's grade, from 0. Grade k weighs the exponential of its intercept plus k times the score.
    Grades { grades: Vector, intercepts: Vec<f64> },
    /// The ends of each row's outcome. Their distances from the score are multiplied by `precision`, and the loss by
    /// `dispersion`, which makes a gain in it as large as one in a true log likelihood.
    Numbers { lower: Vector, upper: Vector, precision: f64, dispersion: f64 },
}

impl Targets {
    /// These targets, and then again those of the given rows.
    pub fn extended(&self, rows: &[u32]) -> Self {
        let mut extended = self.clone();
        let columns = match &mut extended {
            Self::Shares(column) | Self::Grades { grades: column, .. } => vec![column],
            Self::Numbers { lower, upper, .. } => vec![lower, upper],
        };
        columns.into_iter().for_each(|column| *column = column.followed_by(&column.take(rows)));
        extended
    }
}

/// The loss as a function of one score.
#[derive(Debug, Clone)]
pub struct Loss<'a> {
    pub kernels: Kernels,
    pub targets: Targets,
    pub weights: &'a Vector,
    /// Taken from the score first. For a class, that gives its log odds.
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

/// The value, gradient and curvature for rows of weight 1.
type Parts<S> = [f32x16<S>; 3];

impl Loss<'_> {
    pub fn at(&self, scores: &Vector) -> Derivatives {
        let (mut gradient, mut curvature, mut value) = (scores.clone(), scores.clone(), 0.0);
        dispatch!(self.kernels.0, simd => for start in (0..scores.0.len()).step_by(RUN) {
            let mut sum = f32x16::splat(simd, 0.0);
            for at in start..scores.0.len().min(start + RUN) {
                let score = scores.0[at].load(simd) - self.offsets.0[at].load(simd);
                let [own, slope, bend] = match &self.targets {
                    Targets::Shares(shares) => logistic(score, shares.0[at].load(simd)),
                    Targets::Grades { grades, intercepts } => adjacent(simd, score, grades.0[at].load(simd), intercepts),
                    Targets::Numbers { lower, upper, precision, dispersion } => {
                        let (precision, dispersion) = (*precision as f32, *dispersion as f32);
                        let zero = f32x16::splat(simd, 0.0);
                        let above = logistic((score - upper.0[at].load(simd)) * precision, zero);
                        let below = logistic((lower.0[at].load(simd) - score) * precision, zero);
                        [
                            (above[0] + below[0]) * dispersion,
                            (above[1] - below[1]) * (precision * dispersion),
                            (above[2] + below[2]) * (precision * precision * dispersion),
                        ]
                    }
                };
                let weight = self.weights.0[at].load(simd);
                sum = own.mul_add(weight, sum);
                gradient.0[at].store(slope * weight);
                curvature.0[at].store(bend * weight);
            }
            value += f64::from(sum.reduce_sum());
        });
        Derivatives { value, gradient, curvature }
    }
}

#[inline(always)]
fn logistic<S: Simd>(log_odds: f32x16<S>, target: f32x16<S>) -> Parts<S> {
    // Working from the less likely side keeps the digits of small probabilities.
    let (odds, likely) = (exp_of_minus_abs(log_odds), log_odds.simd_gt(0.0));
    let lesser = odds / (odds + 1.0);
    let lesser_target = likely.select(-target + 1.0, target);
    let error = lesser_target - lesser;
    [
        lesser_target.mul_add(log_odds.abs(), ln_1p(odds)),
        likely.select(-error, error),
        lesser * (-lesser + 1.0),
    ]
}

#[inline(always)]
fn adjacent<S: Simd>(simd: S, score: f32x16<S>, grade: f32x16<S>, intercepts: &[f64]) -> Parts<S> {
    // Measuring the grades from the row's own keeps the digits where that is nearly certain.
    let (mut total, mut own) = (f32x16::splat(simd, NO_SCORE), f32x16::splat(simd, 0.0));
    for (other, &intercept) in intercepts.iter().enumerate() {
        let distance = -grade + other as f32;
        total = log_sum(total, distance.mul_add(score, intercept as f32));
        own = (-distance.abs() + 1.0).max(0.0).mul_add(intercept as f32, own);
    }
    let [mut mean, mut square] = [f32x16::splat(simd, 0.0); 2];
    for (other, &intercept) in intercepts.iter().enumerate() {
        let distance = -grade + other as f32;
        let moment = exp_of_minus_abs(distance.mul_add(score, intercept as f32) - total) * distance;
        (mean, square) = (mean + moment, moment.mul_add(distance, square));
    }
    [total - own, -mean, (-mean).mul_add(mean, square).max(0.0)]
}

#[inline(always)]
fn log_sum<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.max(b) + ln_1p(exp_of_minus_abs(a - b))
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
        out.store(log_sum(out.load(simd), b.load(simd)));
    });
    a
}
