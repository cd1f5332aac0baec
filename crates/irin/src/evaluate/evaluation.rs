//! All the scores of predictions against known classes.

use serde::Serialize;

use super::classes::{macro_intervals, score_classes};
use super::predictions::Predictions;
use super::sample::Sample;
use super::trust::Trust;
use super::units::Units;
use super::{Calibration, ClassScores, Estimate, Fold, Risk, Scores, Settled, Spread, Steps};

/// The result of scoring predictions against known classes. Decisions follow the base's error costs.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The scores of all the predictions together.
    #[serde(flatten)]
    pub scores: Scores,
    /// The area under the ROC curve. With more than two classes it is the macro average of each against the rest.
    /// It is absent if the rows are all of one class.
    pub auc: Option<f64>,
    /// The mean squared error of the risk. With more than two classes, the squared errors of all are summed.
    pub brier: f64,
    /// The accuracy of always guessing the commonest class.
    pub baseline_accuracy: f64,
    /// The log loss of giving every row the classes' shares.
    pub baseline_log_loss: f64,
    /// The Brier score of doing so.
    pub baseline_brier: f64,
    /// The mean cost of the decisions, if errors have costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// How far the predictions are out, if the classes are ordered grades.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Steps>,
    /// The scores' 95% confidence intervals.
    pub intervals: Intervals,
    /// How the scores that are averaged over classes are averaged.
    pub averages: Averages,
    /// The rows in the data.
    pub rows: usize,
    /// Every class that was trained, in the trained order, and then any others in the data.
    pub classes: Vec<ClassScores>,
    /// With two classes, the scores of the risk of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// For each actual class, how often each class was predicted, over all folds and repeats.
    pub confusion: Vec<Vec<usize>>,
    /// How well the predictions' probabilities match how often they are right.
    pub calibration: Calibration,
    /// How many predictions are settled, and how they fare against the rest.
    pub settled: Settled,
    /// How the scores vary from fold to fold, if there were folds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Scores<Spread>>,
    /// Each fold of each repeat. Empty when a finished base was scored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
}

/// The ends of 95% confidence intervals. They allow for groups and copies of rows, and repeats do not narrow them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intervals {
    /// Of the usual scores.
    #[serde(flatten)]
    pub scores: Scores<(f64, f64)>,
    /// Of the AUC.
    pub auc: Option<(f64, f64)>,
    /// Of the Brier score.
    pub brier: (f64, f64),
    /// Of the baseline's accuracy.
    pub baseline_accuracy: (f64, f64),
}

/// The name of the average behind each score that has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Averages {
    /// `macro`, a plain mean over classes.
    pub precision: &'static str,
    /// The same.
    pub recall: &'static str,
    /// The same.
    pub f1: &'static str,
    /// `binary` with two classes, and otherwise `macro one-vs-rest`.
    pub auc: &'static str,
}

/// What decisions cost for each row.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Those that were made.
    pub mean: Estimate,
    /// The best one decision for all rows.
    pub baseline: f64,
}

impl Evaluation {
    /// Of at least one full answer.
    pub(super) fn new(all: &Predictions, names: &[String], units: &Units, are_grades: bool) -> Self {
        let (sample, counts) = (all.sample(units), all.counts());
        let (mut confusion, mut trust) = (vec![vec![0; names.len()]; names.len()], Trust::default());
        for at in sample.rows() {
            confusion[all.actual[at]][all.decided[at]] += 1;
            trust.count(all.probabilities(at)[all.decided[at]], all.settled[at], all.is_right(at));
        }
        let (classes, auc) = score_classes(all, &sample, names);
        let [precision, recall, f1] = macro_intervals(all, &sample, &classes);
        let shares: Vec<f64> = counts.iter().map(|it| it.actual as f64 / all.rows.len() as f64).collect();
        let commonest = crate::infer::argmax(&shares);
        let share = |holds: &dyn Fn(usize) -> bool| {
            sample.share(|_| true, holds).map_or((0.0, 1.0), Estimate::interval)
        };
        let (log_loss, brier) = (loss(&sample, |at| all.log_loss(at)), loss(&sample, |at| all.brier(at)));
        let impurity = 1.0 - shares.iter().map(|share| share * share).sum::<f64>();
        let interest = (names.len() == 2).then(|| all.positive.unwrap_or(1 - commonest));
        Self {
            scores: all.scores(),
            auc: auc.map(|auc| auc.value),
            brier: brier.value,
            baseline_accuracy: shares[commonest],
            baseline_log_loss: shares
                .iter()
                .map(|&share| share * super::scores::log_loss(share))
                .sum::<f64>()
                + 0.0,
            baseline_brier: if names.len() == 2 { impurity / 2.0 } else { impurity },
            cost: (!all.costs.are_alike()).then(|| Cost::new(all, &sample, &shares)),
            steps: are_grades.then(|| Steps::new(all, &sample)).flatten(),
            intervals: Intervals {
                scores: Scores {
                    accuracy: share(&|at| all.is_right(at)),
                    precision,
                    recall,
                    f1,
                    log_loss: log_loss.interval(),
                },
                auc: auc.map(Estimate::interval),
                brier: brier.interval(),
                baseline_accuracy: share(&|at| all.actual[at] == commonest),
            },
            averages: Averages {
                precision: "macro",
                recall: "macro",
                f1: "macro",
                auc: if names.len() == 2 { "binary" } else { "macro one-vs-rest" },
            },
            rows: units.of_row.len(),
            risk: interest.map(|class| Risk::new(all, &sample, class, &classes[class])),
            classes,
            confusion,
            calibration: trust.calibration(),
            settled: trust.settled(),
            spread: None,
            folds: Vec::new(),
        }
    }
}

/// The mean of something that cannot be negative.
fn loss(sample: &Sample, value: impl Fn(usize) -> f64) -> Estimate {
    sample.mean(value).map(|end| end.max(0.0))
}

impl Cost {
    fn new(all: &Predictions, sample: &Sample, shares: &[f64]) -> Self {
        Self {
            mean: loss(sample, |at| all.costs.of(all.actual[at], all.decided[at])),
            baseline: all.costs.expected(shares, all.costs.decide(shares)),
        }
    }
}
