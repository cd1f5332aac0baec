//! The usual scores of a classifier, and how they vary.

use serde::Serialize;

use super::Fold;

/// Smaller probabilities count as this, as in scikit-learn, so that one confident miss is not infinite.
const LEAST_PROBABILITY: f64 = f64::EPSILON;

/// The loss of giving the actual class this probability.
pub(super) fn log_loss(probability: f64) -> f64 {
    -probability.max(LEAST_PROBABILITY).ln()
}

/// The usual scores of a classifier. Precision, recall and F1 are macro averages: plain means over the
/// classes that occur or are predicted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Scores<T = f64> {
    /// The share of rows predicted rightly.
    pub accuracy: T,
    /// The mean of the classes' precisions.
    pub precision: T,
    /// The mean of the classes' recalls, also known as balanced accuracy.
    pub recall: T,
    /// The mean of the classes' F1 scores.
    pub f1: T,
    /// The mean of minus the natural logarithm of the probability given to the actual class.
    pub log_loss: T,
}

impl<T: Copy> Scores<T> {
    /// Each score with its name in words.
    pub fn named(&self) -> [(&'static str, T); 5] {
        let Self { accuracy, precision, recall, f1, log_loss } = *self;
        [
            ("accuracy", accuracy),
            ("precision", precision),
            ("recall", recall),
            ("F1", f1),
            ("log loss", log_loss),
        ]
    }
}

/// How one score varies over folds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    /// The least.
    pub least: f64,
    /// The greatest.
    pub most: f64,
}

impl Spread {
    /// The spread of one score over folds.
    pub(super) fn over<S>(folds: &[Fold<S>], score: fn(&S) -> f64) -> Self {
        let scores = folds.iter().map(|fold| score(&fold.scores));
        let count = scores.len() as f64;
        let mean = scores.clone().sum::<f64>() / count;
        let squares: f64 = scores.clone().map(|score| (score - mean).powi(2)).sum();
        Self {
            mean,
            deviation: (squares / (count - 1.0).max(1.0)).sqrt(),
            least: scores.clone().fold(f64::INFINITY, f64::min),
            most: scores.fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

/// The rows of one class, the predictions of it, and those that are both.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub actual: usize,
    pub predicted: usize,
    pub right: usize,
}

impl Counts {
    /// Each class's counts, from each row's actual and predicted class.
    pub fn of(classes: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Self> {
        let mut counts = vec![Self::default(); classes];
        for (actual, predicted) in pairs {
            counts[predicted].predicted += 1;
            counts[actual].actual += 1;
            counts[actual].right += usize::from(actual == predicted);
        }
        counts
    }

    /// Whether the class occurs or is predicted, and so has a part in the averages.
    pub fn is_averaged(&self) -> bool {
        self.actual + self.predicted > 0
    }

    pub fn precision(&self) -> f64 {
        self.right as f64 / self.predicted.max(1) as f64
    }

    pub fn recall(&self) -> f64 {
        self.right as f64 / self.actual.max(1) as f64
    }

    pub fn f1(&self) -> f64 {
        2.0 * self.right as f64 / (self.actual + self.predicted).max(1) as f64
    }
}

impl Scores {
    pub(super) fn new(counts: &[Counts], summed_loss: f64) -> Self {
        let rows = counts.iter().map(|class| class.actual).sum::<usize>() as f64;
        let averaged = || counts.iter().filter(|class| class.is_averaged());
        let mean = |score: fn(&Counts) -> f64| averaged().map(score).sum::<f64>() / averaged().count() as f64;
        Self {
            accuracy: counts.iter().map(|class| class.right).sum::<usize>() as f64 / rows,
            precision: mean(Counts::precision),
            recall: mean(Counts::recall),
            f1: mean(Counts::f1),
            log_loss: summed_loss / rows,
        }
    }
}
