//! Round points, with their intervals.

use super::kernels::Kernels;
use super::matrix::Matrix;
use super::target::Target;
use crate::base::{Points, Scale};
use crate::learn::rounding::to_power;

/// A 90% interval spans this many standard errors on each side.
pub const STANDARD_ERRORS: f64 = 1.645;
/// Points are rounded to at most this share of the noise in one row, and at most this many times the noise in a mean
/// of all the rows. The second is about twice the standard error of a rule.
const COARSEST: (f64, f64) = (0.2, 8.0);

/// How a score is written as points.
#[derive(Debug, Clone, Copy)]
pub struct Units {
    /// The score that one point stands for.
    pub per_point: f64,
    /// The total at a score of 0.
    pub origin: f64,
    /// Points are multiples of ten to this power.
    pub power: i32,
}

impl Units {
    /// For a fit to so many rows, whose curvatures have this sum.
    pub fn new(target: &Target, rows: f64, curvature: f64) -> Self {
        let per_point = target.per_point();
        let (origin, coarsest) = match target {
            Target::Classes => return Self::WHOLE,
            Target::Grades(_) => (0.0, 0.0),
            Target::Numbers(it) => {
                (it.centre, if it.quantity.scale == Scale::Doubling { 0.0 } else { 300.0 })
            }
        };
        let noise = (rows / curvature.max(1e-9)).sqrt().min(1e2) / per_point;
        let step = noise * COARSEST.0.min(COARSEST.1 / rows.sqrt());
        Self { per_point, origin, power: step.log10().floor().clamp(-300.0, coarsest) as i32 }
    }

    /// Log odds as whole points.
    pub const WHOLE: Self = Self { per_point: crate::base::NATS_PER_POINT, origin: 0.0, power: 0 };

    pub fn step(self) -> f64 {
        10_f64.powi(self.power)
    }

    pub fn round(self, points: f64) -> f64 {
        if self.power == 0 { points.round() + 0.0 } else { to_power(points, self.power) }
    }

    /// Rounds coefficients one at a time, and lets those not yet rounded make up for each error (Babai's method). The
    /// least certain go last, as they can take up the most.
    pub fn round_all(self, kernels: Kernels, hessian: &Matrix, coefficients: &[f64]) -> Vec<f64> {
        let (mut matrix, size) = (hessian.clone(), hessian.size());
        let mut points: Vec<f64> = coefficients.iter().map(|it| it / self.per_point).collect();
        let mut unused = vec![0.0; size];
        (0..size).for_each(|at| matrix.sweep(kernels, &mut unused, at, false));
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| hessian[b][b].total_cmp(&hessian[a][a]));
        for (done, &at) in order.iter().enumerate() {
            let rounded = self.round(points[at]);
            let error = rounded - std::mem::replace(&mut points[at], rounded);
            for &other in &order[done + 1..] {
                points[other] += error * matrix[at][other] / matrix[at][at];
            }
            matrix.sweep(kernels, &mut unused, at, true);
        }
        points
    }

    /// Points with a 90% interval whose ends are round, from the variance of their coefficient.
    pub fn with_interval(self, value: f64, variance: f64) -> Points {
        let reach = (STANDARD_ERRORS * variance.sqrt()).min(700.0) / self.per_point;
        Points {
            value,
            lower: self.round(value - reach).min(value),
            upper: self.round(value + reach).max(value),
        }
    }
}
