//! Scores for a numeric target, which a base predicts as its estimate or as its expected utility.
//!
//! An outcome that is an interval counts by its distance from the estimate, which is 0 inside it. The errors are then
//! the least that the true ones could be.

use serde::Serialize;

use super::estimates::{Estimated, Estimates};
use super::sample::Sample;
use super::units::Units;
use super::{CrossValidation, Estimate, Fold, Spread};
use crate::answer::NumericQuery;
use crate::table::middle;
use crate::{Dataset, Learner, Monitor, Result, RuleBase};

/// The usual scores of a prediction of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct NumericScores<T = f64> {
    /// The mean of the squared errors.
    pub mean_squared_error: T,
    /// The square root of that, which is in the target's units.
    pub root_mean_squared_error: T,
    /// The mean size of the errors.
    pub mean_absolute_error: T,
}

impl<T: Copy> NumericScores<T> {
    /// Each score with its name in words.
    pub fn named(&self) -> [(&'static str, T); 3] {
        [
            ("mean squared error", self.mean_squared_error),
            ("root mean squared error", self.root_mean_squared_error),
            ("mean absolute error", self.mean_absolute_error),
        ]
    }
}

impl NumericScores {
    fn of(errors: impl Iterator<Item = f64>) -> Self {
        let (count, squared, absolute) =
            errors.fold((0.0, 0.0, 0.0), |sum, error| (sum.0 + 1.0, sum.1 + error * error, sum.2 + error));
        Self {
            mean_squared_error: squared / count,
            root_mean_squared_error: (squared / count).sqrt(),
            mean_absolute_error: absolute / count,
        }
    }
}

/// The result of scoring estimates against known numbers.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericEvaluation {
    /// The scores of all the predictions together.
    #[serde(flatten)]
    pub scores: NumericScores,
    /// The share of the baseline's squared error that is saved, unless the outcome never varies.
    pub r2: Option<f64>,
    /// The scores of always guessing the mean of these rows.
    pub baseline: NumericScores,
    /// The scores' 95% confidence intervals.
    pub intervals: NumericIntervals,
    /// How the prediction intervals fare, if the base gives any.
    pub prediction_intervals: Option<Coverage>,
    /// What is known where some outcomes are only intervals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub censored: Option<Censored>,
    /// The rows in the data.
    pub rows: usize,
    /// How the scores vary from fold to fold, if there were folds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<NumericScores<Spread>>,
    /// Each fold of each repeat. Empty when a finished base was scored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold<NumericScores>>,
}

/// The ends of 95% confidence intervals. They allow for groups and copies of rows, and repeats do not narrow them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericIntervals {
    /// Of the usual scores.
    #[serde(flatten)]
    pub scores: NumericScores<(f64, f64)>,
    /// Of R².
    pub r2: Option<(f64, f64)>,
}

/// How prediction intervals fare.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The share of outcomes that they are meant to hold.
    pub stated: f64,
    /// The share that they do hold. An outcome that is an interval counts if it overlaps.
    pub coverage: Estimate,
    /// Their mean width.
    pub width: Estimate,
    /// The width of the one central range that holds the stated share of these outcomes.
    pub baseline_width: f64,
}

/// What is known where some outcomes are only intervals.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Censored {
    /// How many are.
    pub rows: usize,
    /// The scores on the other rows, if there are any.
    pub exact: Option<NumericScores>,
    /// The share of all outcomes that lie wholly inside their prediction intervals.
    pub least_coverage: Option<f64>,
}

impl NumericEvaluation {
    fn new(all: &Estimates, data: &Dataset<'_>, units: &Units) -> Self {
        let (sample, each) = (units.sample(&all.rows), &all.each[..]);
        let mean = sample.sum(|at| middle(each[at].outcome)) / sample.sum(|_| 1.0);
        let (error, guessed) = (|at: usize| each[at].error(), |at: usize| each[at].distance(mean));
        let scores = NumericScores::of(each.iter().map(Estimated::error));
        let baseline = NumericScores::of(sample.rows().map(guessed));
        let squared = sample.positive_mean(|at| error(at).powi(2));
        let r2 = (baseline.mean_squared_error > 0.0).then(|| {
            let (own, guess) = (scores.mean_squared_error, baseline.mean_squared_error);
            // The influence of a row on the logarithm of the ratio of the two.
            let relative = |at| error(at).powi(2) / own.max(f64::MIN_POSITIVE) - guessed(at).powi(2) / guess;
            let factor = sample.mean(relative);
            [1.0, (factor.upper - factor.value).exp(), (factor.lower - factor.value).exp()]
                .map(|factor| 1.0 - own / guess * factor)
        });
        let censored = data.is_censored().then(|| {
            let exact = || each.iter().filter(|it| it.outcome.0 == it.outcome.1).map(Estimated::error);
            let held = sample.sum(|at| f64::from(each[at].is_held())) / sample.sum(|_| 1.0);
            Censored {
                rows: (0..data.rows()).map(|row| data.outcome_ends(row)).filter(|it| it.0 < it.1).count(),
                exact: exact().next().map(|_| NumericScores::of(exact())),
                least_coverage: all.have_intervals().then_some(held),
            }
        });
        Self {
            scores,
            r2: r2.map(|[value, ..]| value),
            baseline,
            intervals: NumericIntervals {
                scores: NumericScores {
                    mean_squared_error: squared.interval(),
                    root_mean_squared_error: squared.map(f64::sqrt).interval(),
                    mean_absolute_error: sample.positive_mean(error).interval(),
                },
                r2: r2.map(|[_, lower, upper]| (lower, upper)),
            },
            prediction_intervals: Coverage::new(all, &sample),
            censored,
            rows: data.rows(),
            spread: None,
            folds: Vec::new(),
        }
    }
}

impl Coverage {
    fn new(all: &Estimates, sample: &Sample) -> Option<Self> {
        let coverage =
            sample.share(|_| true, |at| all.each[at].overlaps()).filter(|_| all.have_intervals())?;
        let stated = NumericQuery::default().coverage;
        let mut outcomes: Vec<f64> = all.each.iter().map(|it| middle(it.outcome)).collect();
        outcomes.sort_unstable_by(f64::total_cmp);
        let outside = ((1.0 - stated) / 2.0 * (outcomes.len() - 1) as f64).round() as usize;
        Some(Self {
            stated,
            coverage,
            width: sample
                .positive_mean(|at| all.each[at].interval.map_or(0.0, |(lower, upper)| upper - lower)),
            baseline_width: outcomes[outcomes.len() - 1 - outside] - outcomes[outside],
        })
    }
}

/// Scores a base's estimates, or its expected utilities, against a numeric target.
///
/// # Errors
/// Data with no rows or with a target of classes, a base of classes with no utilities, and any error of prediction.
pub fn score_numbers(base: &RuleBase, data: &Dataset<'_>) -> Result<NumericEvaluation> {
    Ok(NumericEvaluation::new(&Estimates::of(base, data)?, data, &Units::of(data)))
}

/// The usual scores alone, which is much quicker than [`score_numbers`].
///
/// # Errors
/// As [`score_numbers`].
pub fn usual_numeric_scores(base: &RuleBase, data: &Dataset<'_>) -> Result<NumericScores> {
    Ok(NumericScores::of(Estimates::plain(base, data)?.each.iter().map(Estimated::error)))
}

impl CrossValidation {
    /// As [`run_with`](Self::run_with), for a numeric target. The folds are drawn at random.
    pub fn run_numbers(
        &self,
        learner: &dyn Learner,
        data: &Dataset<'_>,
        monitor: &dyn Monitor,
    ) -> Result<NumericEvaluation> {
        Estimates::check(data)?;
        let rounds = self.rounds(data)?;
        let estimate =
            |base: &RuleBase, test: &Dataset<'_>, rows: &[usize]| Ok(Estimates::of(base, test)?.at(rows));
        let (mut all, mut folds) = (Estimates::default(), Vec::new());
        for fold in rounds.run(learner, data, monitor, estimate)? {
            folds.push(fold.map(|own| {
                let scores = NumericScores::of(own.each.iter().map(Estimated::error));
                all.append(own);
                scores
            }));
        }
        let spread = (folds.len() > 1).then(|| NumericScores {
            mean_squared_error: Spread::over(&folds, |it| it.mean_squared_error),
            root_mean_squared_error: Spread::over(&folds, |it| it.root_mean_squared_error),
            mean_absolute_error: Spread::over(&folds, |it| it.mean_absolute_error),
        });
        Ok(NumericEvaluation { spread, folds, ..NumericEvaluation::new(&all, data, &rounds.units) })
    }
}
