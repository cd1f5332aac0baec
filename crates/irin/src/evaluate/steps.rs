//! How far predictions of ordered grades are out.

use serde::Serialize;

use super::Estimate;
use super::predictions::Predictions;
use super::sample::Sample;

/// Errors counted in steps from one grade to the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Steps {
    /// The mean number of steps from the predicted grade to the actual one.
    pub mean_error: Estimate,
    /// That of always guessing the median grade.
    pub baseline_mean_error: f64,
    /// The share of predictions that are at most one step out.
    pub within_one: Estimate,
    /// The best such share for any one guess.
    pub baseline_within_one: f64,
}

impl Steps {
    /// Of at least one prediction, with the classes in rising order.
    pub(super) fn new(all: &Predictions, sample: &Sample) -> Option<Self> {
        let (steps, cases) = (|at: usize| all.actual[at].abs_diff(all.decided[at]), sample.sum(|_| 1.0));
        let of_guesses = |score: fn(usize) -> f64| {
            (0..all.classes).map(move |guess| sample.sum(|at| score(all.actual[at].abs_diff(guess))) / cases)
        };
        Some(Self {
            mean_error: sample.mean(|at| steps(at) as f64).map(|end| end.max(0.0)),
            baseline_mean_error: of_guesses(|steps| steps as f64).fold(f64::MAX, f64::min),
            within_one: sample.share(|_| true, |at| steps(at) <= 1)?,
            baseline_within_one: of_guesses(|steps| f64::from(steps <= 1)).fold(0.0, f64::max),
        })
    }
}
