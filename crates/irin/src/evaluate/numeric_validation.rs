//! The score that a base saves if it predicts a number.

use super::sample::Sample;
use crate::RuleBase;
use crate::base::{NumberValidation, Validation, ValidationScores};
use crate::wording::significant;

/// Estimates of rows, each by a refit that had not seen it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OutOfFoldEstimates {
    /// The number of folds.
    pub folds: usize,
    /// The least and the most that each row's outcome could be.
    pub outcomes: Vec<(f64, f64)>,
    /// How many independent cases each row counts as.
    pub weights: Vec<f64>,
    /// Each row's group, if rows of a group were kept together.
    pub groups: Option<Vec<u32>>,
    /// Each row's estimate.
    pub estimates: Vec<f64>,
}

impl RuleBase {
    /// The same base with the [`Validation`] that these estimates give. With none, it gets no score. An outcome that is
    /// an interval counts by its distance from the estimate, which is 0 inside it.
    ///
    /// # Panics
    /// If the parts differ in length.
    #[must_use]
    pub fn validated_by_estimates(self, unseen: &OutOfFoldEstimates) -> Self {
        let sample = Sample::new(unseen.weights.clone(), unseen.groups.as_deref());
        let cases = sample.sum(|_| 1.0);
        let distance = |row: usize, estimate: f64| {
            let (lower, upper) = unseen.outcomes[row];
            (estimate.clamp(lower, upper) - estimate).abs()
        };
        let error = |row: usize| distance(row, unseen.estimates[row]);
        let mean = sample.sum(|row| crate::table::middle(unseen.outcomes[row])) / cases;
        let squared = sample.positive_mean(|row| error(row).powi(2));
        let baseline = sample.sum(|row| distance(row, mean).powi(2)) / cases;
        if !(squared.upper.is_finite() && baseline.is_finite()) {
            return self;
        }
        let rmse = squared.map(f64::sqrt);
        let rounded = |number: f64| significant(number, 4).parse().unwrap_or(number);
        let scores = NumberValidation {
            rmse: rounded(rmse.value),
            rmse_interval: (rounded(rmse.lower), rounded(rmse.upper)),
            baseline_rmse: rounded(baseline.sqrt()),
            mae: rounded(sample.sum(error) / cases),
        };
        self.with_validation(Validation {
            folds: unseen.folds,
            cases: cases.round() as usize,
            groups: unseen.groups.as_ref().map(|_| sample.units() as usize),
            fingerprint: 0,
            scores: ValidationScores::Number(scores),
        })
    }
}
