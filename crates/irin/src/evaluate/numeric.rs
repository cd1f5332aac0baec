//! Scores for a numeric target, which a base predicts as its expected utility.

use serde::Serialize;

use super::{CrossValidation, Fold, Spread};
use crate::{Dataset, Error, Learner, Monitor, Result, RuleBase, Target};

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
    fn new(squared: f64, absolute: f64) -> Self {
        Self {
            mean_squared_error: squared,
            root_mean_squared_error: squared.sqrt(),
            mean_absolute_error: absolute,
        }
    }

    fn of(base: &RuleBase, data: &Dataset<'_>) -> Result<Self> {
        let (targets, utilities) = (targets(data)?, base.expected_utilities(data.table())?);
        let errors = utilities.iter().zip(targets).map(|(utility, target)| (utility.expected - target).abs());
        let (squared, absolute) =
            errors.fold((0.0, 0.0), |sum, error| (sum.0 + error * error, sum.1 + error));
        Ok(Self::new(squared / targets.len() as f64, absolute / targets.len() as f64))
    }
}

/// The result of scoring expected utilities against known numbers.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericEvaluation {
    /// The scores of all the predictions together.
    #[serde(flatten)]
    pub scores: NumericScores,
    /// The rows in the data.
    pub rows: usize,
    /// How the scores vary from fold to fold, if there were folds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<NumericScores<Spread>>,
    /// Each fold of each repeat. Empty when a finished base was scored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold<NumericScores>>,
}

/// Scores a base's expected utilities against a numeric target.
///
/// # Errors
/// Data with no rows or with a target of classes, a base with no utilities, and any error of prediction.
pub fn score_numbers(base: &RuleBase, data: &Dataset<'_>) -> Result<NumericEvaluation> {
    Ok(NumericEvaluation {
        scores: NumericScores::of(base, data)?,
        rows: data.rows(),
        spread: None,
        folds: Vec::new(),
    })
}

impl CrossValidation {
    /// As [`run_with`](Self::run_with), for a numeric target. The folds are drawn at random.
    pub fn run_numbers(
        &self,
        learner: &dyn Learner,
        data: &Dataset<'_>,
        monitor: &dyn Monitor,
    ) -> Result<NumericEvaluation> {
        targets(data)?;
        let folds = self.test_folds(learner, data, monitor, NumericScores::of)?;
        let tested: usize = folds.iter().map(|fold| fold.rows).sum();
        let pooled = |score: fn(&NumericScores) -> f64| {
            folds.iter().map(|fold| score(&fold.scores) * fold.rows as f64).sum::<f64>() / tested as f64
        };
        let scores =
            NumericScores::new(pooled(|it| it.mean_squared_error), pooled(|it| it.mean_absolute_error));
        let spread = Some(NumericScores {
            mean_squared_error: Spread::over(&folds, |it| it.mean_squared_error),
            root_mean_squared_error: Spread::over(&folds, |it| it.root_mean_squared_error),
            mean_absolute_error: Spread::over(&folds, |it| it.mean_absolute_error),
        });
        Ok(NumericEvaluation { scores, rows: data.rows(), spread, folds })
    }
}

fn targets<'d>(data: &'d Dataset<'_>) -> Result<&'d [f64]> {
    match data.target() {
        Target::Numbers(numbers) if numbers.is_empty() => Err(Error::data("there are no rows to score")),
        Target::Numbers(numbers) => Ok(numbers),
        Target::Classes(_) => {
            Err(Error::data(format!("the target {:?} holds classes, not numbers", data.target_name())))
        }
    }
}
