//! How closely a number follows its score, which is estimated between visits to the score.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Search;
use crate::base::Scale;
use crate::learn::compact::kernels::{Kernels, exp_of_minus_abs};
use crate::learn::compact::loss::{Loss, Targets};
use crate::learn::compact::target::{Numbers, OPEN, SCORE_DEVIATION};
use crate::learn::compact::vector::Vector;
use crate::simd::dispatch;

/// The standard deviation of the standard logistic distribution.
pub const LOGISTIC_DEVIATION: f64 = 1.814;
/// A residual beyond this many logistic scales, which is 6.6 standard deviations, is an outlier.
pub const OUTLIER: f64 = 12.0;
/// The noise is taken to be at most this many times the outcome's own spread.
const MOST_NOISE: f64 = 30.0;
/// The last fit of the overall scale widens the loss this much more, which makes it least squares.
const LAST_WIDENING: f64 = 4.0;
const MOST_STEPS: usize = 20;

pub fn first_targets(numbers: &Numbers) -> Targets {
    let (lower, upper) = (numbers.lower.clone(), numbers.upper.clone());
    Targets::Numbers { lower, upper, precision: LOGISTIC_DEVIATION / SCORE_DEVIATION, dispersion: 1.0 }
}

/// The weighted sums of the positive and the negative values of u / (1 + exp(-u)), where u is how many logistic scales
/// a score lies beyond each end of its outcome. Outliers count as if they were at the limit.
fn beyond(kernels: Kernels, [lower, upper, scores, weights]: [&Vector; 4], precision: f64) -> [f64; 2] {
    let mut sums = [0.0; 2];
    dispatch!(kernels.0, simd => {
        let [mut outside, mut inside] = [f32x16::splat(simd, 0.0); 2];
        for at in 0..scores.0.len() {
            let (score, weight) = (scores.0[at].load(simd), weights.0[at].load(simd));
            for distance in [score - upper.0[at].load(simd), lower.0[at].load(simd) - score] {
                let scaled = (distance * precision as f32).max(-60.0).min(OUTLIER as f32);
                let odds = exp_of_minus_abs(scaled);
                outside = (scaled.max(0.0) / (odds + 1.0)).mul_add(weight, outside);
                inside = ((-scaled).max(0.0) * odds / (odds + 1.0)).mul_add(weight, inside);
            }
        }
        sums = [outside.reduce_sum().into(), inside.reduce_sum().into()];
    });
    sums
}

/// Sets a loss's precision and dispersion for these scores, which used up so many degrees of freedom. Tells whether
/// the precision moved by over a twentieth.
pub fn fit_precision(
    loss: &mut Loss<'_>,
    scores: &Vector,
    (widening, least_noise): (f64, f64),
    determined: f64,
) -> bool {
    let (kernels, weights) = (loss.kernels, loss.weights);
    let Targets::Numbers { lower, upper, precision, dispersion } = &mut loss.targets else { return false };
    let mut whole = scores.clone();
    kernels.add_scaled(&mut whole, -1.0, &loss.offsets);
    let total = kernels.dot(weights, &Vector::filled(weights.len(), 1.0));
    let (mut exact, mut bounded) = (total, Vec::new());
    if lower != upper {
        for row in (0..weights.len()).filter(|&row| lower[row] < upper[row]) {
            exact -= f64::from(weights[row]);
            let width = upper[row] - lower[row];
            bounded.extend((width < OPEN / 2.0).then_some((f64::from(weights[row]), f64::from(width))));
        }
    }
    // The likelihood is greatest where the pull of the distances balances that of the intervals' widths.
    let (before, freedom) = (*precision, (1.0 - (determined + 1.0) / total).max(0.2));
    let mut own = before * widening;
    for _ in 0..MOST_STEPS {
        let [outside, inside] = beyond(kernels, [lower, upper, &whole, weights], own);
        let widths: f64 =
            bounded.iter().map(|(weight, width)| weight * width * own / (width * own).exp_m1()).sum();
        let ratio = ((exact + widths) * freedom.sqrt() + inside + 1e-9) / (outside + 1e-9);
        let (least, most) =
            (LOGISTIC_DEVIATION / SCORE_DEVIATION / MOST_NOISE, LOGISTIC_DEVIATION / least_noise);
        let next = (own * ratio.powf(0.8).clamp(0.25, 4.0)).clamp(least, most);
        if (std::mem::replace(&mut own, next) / next).ln().abs() < 0.01 {
            break;
        }
    }
    (*precision, *dispersion) = (own / widening, 1.0);
    // The sandwich estimate: the curvature over the squared gradient, which is 1 for a true likelihood.
    let at = loss.at(scores);
    let counted = (0..weights.len()).filter(|&row| weights[row] > 0.0);
    let squares: f64 = counted.map(|row| f64::from(at.gradient[row] * at.gradient[row] / weights[row])).sum();
    let curvature = kernels.dot(&at.curvature, &Vector::filled(weights.len(), 1.0));
    if let Targets::Numbers { dispersion, .. } = &mut loss.targets {
        *dispersion = (freedom * curvature / squares.max(1e-30)).clamp(0.1, 2.0 * widening * widening);
    }
    (before * widening / own).ln().abs() > 0.05
}

impl Numbers {
    /// A censored row's loss must be its true likelihood, so it cannot be widened.
    pub fn widening(&self, wanted: f64) -> f64 {
        if self.is_censored() { 1.0 } else { wanted }
    }

    fn is_outlier(&self, row: usize, score: f32, noise: f64) -> bool {
        f64::from((score - self.upper[row]).max(self.lower[row] - score)) >= OUTLIER * noise
    }

    /// What to add to the scores so that the estimates have the outcomes' mean, outliers aside.
    pub fn shift_to_mean(&self, scores: &Vector, weights: &Vector, noise: f64) -> f64 {
        let (mut outcomes, mut estimates, mut total) = (0.0, 0.0, 0.0);
        for row in (0..self.ends.len()).filter(|&row| weights[row] > 0.0) {
            if !self.is_outlier(row, scores[row], noise) {
                let (weight, estimate) =
                    (f64::from(weights[row]), self.quantity.scale.number(self.total(scores[row])));
                outcomes += weight * self.nearest(row, estimate);
                estimates += weight * estimate;
                total += weight;
            }
        }
        let shift = match self.quantity.scale {
            // The noise is taken to be symmetric, as its hidden side cannot be seen.
            Scale::Linear if self.is_censored() => 0.0,
            Scale::Linear => (outcomes - estimates) / total,
            Scale::Doubling => Scale::Doubling.total(outcomes / estimates),
        };
        if shift.is_finite() { shift / self.unit } else { 0.0 }
    }
}

impl Search<'_> {
    fn widening(&self) -> f64 {
        self.problem.target.numbers().map_or(1.0, |numbers| numbers.widening(self.problem.constants.widening))
    }

    /// Tells whether it changed much.
    pub(super) fn update_precision(&mut self) -> bool {
        let (mut moved, least_noise) =
            (false, self.problem.target.numbers().map_or(0.0, |it| it.least_noise));
        self.for_each_score(|search, at, loss| {
            let mut loss = loss.clone();
            moved = fit_precision(
                &mut loss,
                &search.scores[at].values,
                (search.widening(), least_noise),
                search.determined(),
            );
            search.targets = Some(loss.targets);
        });
        moved
    }

    /// The scale of a number's logistic noise, as a score.
    pub fn noise(&self) -> f64 {
        match self.targets {
            Some(Targets::Numbers { precision, .. }) => 1.0 / (precision * self.widening()),
            _ => 1.0,
        }
    }

    /// For exact numbers, the targets and weights of a loss that is nearly least squares on all but the outliers. Under
    /// skewed noise, the usual loss finds less than a rule's effect on the mean.
    pub(super) fn least_squares(&self) -> Option<(Targets, Vector)> {
        let numbers = self.problem.target.numbers().filter(|it| !it.is_censored())?;
        let (mut targets, scores) = (self.targets.clone()?, self.whole_score(0));
        if let Targets::Numbers { precision, dispersion, .. } = &mut targets {
            (*precision, *dispersion) =
                (*precision / LAST_WIDENING, *dispersion * LAST_WIDENING * LAST_WIDENING);
        }
        let weight =
            |row: usize| self.weights[row] * f32::from(!numbers.is_outlier(row, scores[row], self.noise()));
        Some((targets, Vector::from_fn(numbers.ends.len(), weight)))
    }

    /// The loss aims between the median and the mean of the totals, and an estimate should be the mean outcome.
    pub(super) fn aim_at_mean(&mut self, numbers: &Numbers) {
        let shift = numbers.shift_to_mean(&self.whole_score(0), self.weights, self.noise());
        let score = &mut self.scores[0];
        score.coefficients[0] += shift;
        score.values = self.problem.cases.kernels.combine(&score.terms, &score.coefficients);
    }
}
