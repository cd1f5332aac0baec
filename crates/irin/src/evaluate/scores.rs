//! From predictions to scores.

use std::collections::BTreeMap;

use serde::Serialize;

use super::trust::Trust;
use super::{Evaluation, Fold};
use crate::answer::ErrorCosts;
use crate::{Dataset, Error, Result, RuleBase};

/// Smaller probabilities count as this, as in scikit-learn, so that one confident miss is not infinite.
const LEAST_PROBABILITY: f64 = f64::EPSILON;

/// The loss of giving the actual class this probability.
pub(super) fn log_loss(probability: f64) -> f64 {
    -probability.max(LEAST_PROBABILITY).ln()
}

/// The usual scores of a classifier. Precision, recall and F1 are plain means over the classes that
/// occur or are predicted.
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

/// The scores of one class. One with nothing to divide by is 0.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClassScores {
    /// The class.
    pub name: String,
    /// Its rows in the data.
    pub rows: usize,
    /// The share of the predictions of it that were right.
    pub precision: f64,
    /// The share of its rows that were predicted rightly.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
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
    /// The spread of one score over two or more folds.
    pub(super) fn over<S>(folds: &[Fold<S>], score: fn(&S) -> f64) -> Self {
        let scores = folds.iter().map(|fold| score(&fold.scores));
        let count = scores.len() as f64;
        let mean = scores.clone().sum::<f64>() / count;
        let squares: f64 = scores.clone().map(|score| (score - mean).powi(2)).sum();
        Self {
            mean,
            deviation: (squares / (count - 1.0)).sqrt(),
            least: scores.clone().fold(f64::INFINITY, f64::min),
            most: scores.fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

/// What is kept of a set of predictions.
#[derive(Default)]
pub(super) struct Tally {
    /// Counts by actual and predicted class. Sparse, since many folds of many classes may be held at once.
    pairs: BTreeMap<(usize, usize), usize>,
    loss: f64,
    trust: Trust,
}

/// The rows of one class, the predictions of it, and those that are both.
#[derive(Clone, Copy, Default)]
struct Counts {
    actual: usize,
    predicted: usize,
    right: usize,
}

impl Counts {
    fn precision(&self) -> f64 {
        self.right as f64 / self.predicted.max(1) as f64
    }

    fn recall(&self) -> f64 {
        self.right as f64 / self.actual.max(1) as f64
    }

    fn f1(&self) -> f64 {
        2.0 * self.right as f64 / (self.actual + self.predicted).max(1) as f64
    }
}

impl Tally {
    /// Tallies a base's predictions. `names` holds every class that has rows or that the base knows.
    pub fn of(base: &RuleBase, data: &Dataset<'_>, names: &[String]) -> Result<Self> {
        let labels = data.labels()?;
        let position = |name: &String| names.iter().position(|other| other == name);
        let own: Option<Vec<usize>> = base.classes.iter().map(|class| position(&class.name)).collect();
        let own = own.ok_or_else(|| Error::data("the rule base has a class that the data does not name"))?;
        let locate = |name| (position(name), base.classes.iter().position(|class| class.name == *name));
        let places: Vec<_> = labels.names.iter().map(locate).collect();

        let mut tally = Self::default();
        let answers = base.answers(data.table(), &ErrorCosts::default())?;
        for (index, (row, &code)) in answers.probability.chunks(own.len()).zip(&labels.codes).enumerate() {
            let predicted = answers.prediction[index];
            let (actual, column) = places[code as usize];
            *tally.pairs.entry((actual.unwrap_or_default(), own[predicted])).or_default() += 1;
            tally.trust.count(row[predicted], answers.settled[index], column == Some(predicted));
            tally.loss += log_loss(column.map_or(0.0, |column| row[column]));
        }
        Ok(tally)
    }

    pub fn add(&mut self, other: &Self) {
        other.pairs.iter().for_each(|(&pair, count)| *self.pairs.entry(pair).or_default() += count);
        self.loss += other.loss;
        self.trust.add(&other.trust);
    }

    fn counts(&self) -> BTreeMap<usize, Counts> {
        let mut counts = BTreeMap::<usize, Counts>::new();
        for (&(actual, predicted), &count) in &self.pairs {
            counts.entry(predicted).or_default().predicted += count;
            let own = counts.entry(actual).or_default();
            own.actual += count;
            own.right += if actual == predicted { count } else { 0 };
        }
        counts
    }

    pub fn scores(&self) -> Scores {
        let counts = self.counts();
        let rows = self.pairs.values().sum::<usize>() as f64;
        let mean = |score: fn(&Counts) -> f64| counts.values().map(score).sum::<f64>() / counts.len() as f64;
        Scores {
            accuracy: counts.values().map(|class| class.right).sum::<usize>() as f64 / rows,
            precision: mean(Counts::precision),
            recall: mean(Counts::recall),
            f1: mean(Counts::f1),
            log_loss: self.loss / rows,
        }
    }

    /// The evaluation of data with so many `rows`, each of which was predicted equally often.
    pub fn into_evaluation(self, names: &[String], rows: usize) -> Evaluation {
        let (counts, passes) = (self.counts(), self.pairs.values().sum::<usize>() / rows);
        let class = |(position, name): (usize, &String)| {
            let own = counts.get(&position).copied().unwrap_or_default();
            let (precision, recall, f1) = (own.precision(), own.recall(), own.f1());
            ClassScores { name: name.clone(), rows: own.actual / passes, precision, recall, f1 }
        };
        let mut confusion = vec![vec![0; names.len()]; names.len()];
        self.pairs.iter().for_each(|(&(actual, predicted), &count)| confusion[actual][predicted] = count);
        let classes = names.iter().enumerate().map(class).collect();
        Evaluation {
            scores: self.scores(),
            rows,
            classes,
            confusion,
            calibration: self.trust.calibration(),
            settled: self.trust.settled(),
            spread: None,
            folds: Vec::new(),
        }
    }
}
