//! A base's saved score on rows that its learner had not seen.

use super::{Definition, RuleBase};

/// What cross-validation found when a base was learned. Each row was predicted by a refit that had not seen it.
#[derive(Debug, Clone, PartialEq)]
pub struct Validation {
    /// The folds into which the rows were split.
    pub folds: usize,
    /// The independent cases scored. Copies of a row count once.
    pub cases: usize,
    /// How many groups they fell in, if groups were kept together.
    pub groups: Option<usize>,
    /// The [fingerprint](Definition::fingerprint) of the base that the scores describe.
    pub fingerprint: u64,
    /// The scores.
    pub scores: ValidationScores,
}

/// The scores that suit a kind of outcome.
#[derive(Debug, Clone, PartialEq)]
pub enum ValidationScores {
    /// Of classes.
    Classes(ClassValidation),
    /// Of a number.
    Number(NumberValidation),
}

/// How well a number was predicted on unseen rows, in its own units.
#[derive(Debug, Clone, PartialEq)]
pub struct NumberValidation {
    /// The root mean squared error.
    pub rmse: f64,
    /// Its 95% confidence interval.
    pub rmse_interval: (f64, f64),
    /// That of always guessing the mean.
    pub baseline_rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
}

impl NumberValidation {
    /// The share of the baseline's squared error that is saved, unless the outcome never varied.
    pub fn r2(&self) -> Option<f64> {
        (self.baseline_rmse > 0.0).then(|| 1.0 - (self.rmse / self.baseline_rmse).powi(2))
    }
}

/// How well classes were predicted on unseen rows.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassValidation {
    /// The share of cases whose most probable class was right.
    pub accuracy: f64,
    /// Its 95% confidence interval.
    pub accuracy_interval: (f64, f64),
    /// The accuracy of always guessing the commonest class.
    pub baseline_accuracy: f64,
    /// The mean of minus the natural logarithm of the probability given to the actual class.
    pub log_loss: f64,
    /// With two classes, the area under the ROC curve.
    pub auc: Option<f64>,
    /// With two classes, the risk of the [class of interest](Definition::class_of_interest) against its observed
    /// share. With more, the highest probability against the accuracy. In rising order.
    pub calibration: Vec<CalibrationPoint>,
    /// What prediction sets need.
    pub sets: SetThresholds,
}

/// Cases that were given much the same probability.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CalibrationPoint {
    /// How many there were.
    pub cases: usize,
    /// Their mean probability.
    pub predicted: f64,
    /// The share of them in which the outcome came about.
    pub observed: f64,
}

/// For several coverages, the least probability that puts a class in a prediction set.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SetThresholds {
    /// The coverages, in rising order.
    pub coverages: Vec<f64>,
    /// For each coverage, the threshold that gives it over all cases.
    pub overall: Vec<f64>,
    /// The same within each class, by its name.
    pub by_class: Vec<(String, Vec<f64>)>,
}

impl Validation {
    /// The scores, if the outcome is a class.
    pub fn of_classes(&self) -> Option<&ClassValidation> {
        match &self.scores {
            ValidationScores::Classes(scores) => Some(scores),
            ValidationScores::Number(_) => None,
        }
    }
}

impl Definition {
    /// Whether it has a saved score, and has been changed since in a way that could change a probability.
    pub fn validation_is_stale(&self) -> bool {
        self.validation.as_ref().is_some_and(|validation| validation.fingerprint != self.fingerprint())
    }

    /// With two classes, the position of the one whose risk is shown: the positive one, or else the rarer, or else
    /// the second.
    pub fn class_of_interest(&self) -> Option<usize> {
        let [first, second] = &self.classes[..] else { return None };
        let first_is_rarer = first.share.zip(second.share).is_some_and(|(first, second)| first < second);
        Some(self.positive.unwrap_or(usize::from(!first_is_rarer)))
    }
}

impl RuleBase {
    /// The same base, with scores that describe it as it now is.
    #[must_use]
    pub fn with_validation(mut self, validation: Validation) -> Self {
        self.definition.validation = Some(Validation { fingerprint: self.fingerprint(), ..validation });
        self
    }
}
