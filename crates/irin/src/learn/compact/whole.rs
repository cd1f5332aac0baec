//! Whole points, with their intervals.

use super::kernels::Kernels;
use super::matrix::Matrix;
use crate::base::{NATS_PER_POINT, Points};

/// A 90% interval spans this many standard errors on each side.
const STANDARD_ERRORS: f64 = 1.645;

/// Rounds coefficients to whole points one at a time, and lets those not yet rounded make up for each error
/// (Babai's method). The least certain go last, as they can take up the most.
pub fn whole_points(kernels: Kernels, hessian: &Matrix, coefficients: &[f64]) -> Vec<f64> {
    let (mut matrix, size) = (hessian.clone(), hessian.size());
    let mut points: Vec<f64> = coefficients.iter().map(|it| it / NATS_PER_POINT).collect();
    let mut unused = vec![0.0; size];
    (0..size).for_each(|at| matrix.sweep(kernels, &mut unused, at, false));
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| hessian[b][b].total_cmp(&hessian[a][a]));
    for (done, &at) in order.iter().enumerate() {
        let error = points[at].round() - points[at];
        for &other in &order[done + 1..] {
            points[other] += error * matrix[at][other] / matrix[at][at];
        }
        points[at] = points[at].round() + 0.0;
        matrix.sweep(kernels, &mut unused, at, true);
    }
    points
}

/// Points with a 90% interval whose ends are whole, from the variance of their coefficient.
pub fn with_interval(value: f64, variance: f64) -> Points {
    let reach = (STANDARD_ERRORS * variance.sqrt() / NATS_PER_POINT).min(1e4);
    let (lower, upper) = ((value - reach).round().min(value), (value + reach).round().max(value));
    Points { value, lower: lower + 0.0, upper: upper + 0.0 }
}
