//! The score that a base saves, from predictions of rows that a refit had not seen.

use super::auc::Auc;
use super::sample::Sample;
use crate::RuleBase;
use crate::base::{CalibrationPoint, ClassValidation, SetThresholds, Validation, ValidationScores};
use crate::infer::argmax;

/// The coverages for which thresholds are saved.
const COVERAGES: [f64; 11] = [0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999];
/// A calibration curve has at most this many points, of at least this many cases.
const MOST_POINTS: f64 = 10.0;
const LEAST_CASES: f64 = 20.0;

/// Predictions of rows, each by a refit that had not seen it. A row that stands for several cases in different
/// folds is given once for each of those folds, with that part of its weight.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OutOfFold {
    /// The number of folds, or 0 if the rows are from another table and the base itself predicted them.
    pub folds: usize,
    /// The position of each row's class.
    pub labels: Vec<u32>,
    /// How many independent cases each row counts as.
    pub weights: Vec<f64>,
    /// Each row's group, if rows of a group were kept together.
    pub groups: Option<Vec<u32>>,
    /// Row after row, each class's probability.
    pub probabilities: Vec<f64>,
}

impl RuleBase {
    /// The same base with the [`Validation`] that these predictions give. With none, it gets no score.
    ///
    /// # Panics
    /// If the predictions' parts differ in length, or are of other classes.
    #[must_use]
    pub fn validated_by(self, unseen: &OutOfFold) -> Self {
        let (classes, labels) = (self.classes.len(), &unseen.labels);
        let sample = Sample::new(unseen.weights.clone(), unseen.groups.as_deref());
        let row = |row: usize| &unseen.probabilities[row * classes..][..classes];
        let is_right = |at: usize| argmax(row(at)) == labels[at] as usize;
        let Some(accuracy) = sample.share(|_| true, is_right) else { return self };

        let cases = sample.sum(|_| 1.0);
        let given = |at: usize| row(at)[labels[at] as usize];
        let mut by_class = vec![Vec::new(); classes];
        sample.rows().for_each(|at| by_class[labels[at] as usize].push((given(at), sample.weight(at))));
        let commonest = by_class.iter().map(|own| own.iter().map(|it| it.1).sum()).fold(0.0, f64::max);
        let interest = self.class_of_interest();
        let risk = |at: usize| row(at)[interest.unwrap_or_else(|| argmax(row(at)))];
        let outcome = |at: usize| interest.map_or_else(|| is_right(at), |class| class == labels[at] as usize);
        // A group's rows say less than as many independent cases would.
        let cases_per_unit = cases / sample.units().min(cases);
        let overall = thresholds(&mut by_class.concat(), cases_per_unit);
        let named = self.classes.iter().zip(&mut by_class);
        let by_class = named.map(|(class, own)| (class.name.clone(), thresholds(own, cases_per_unit)));
        let scores = ClassValidation {
            accuracy: to_places(accuracy.value),
            accuracy_interval: (to_places(accuracy.lower), to_places(accuracy.upper)),
            baseline_accuracy: to_places(commonest / cases),
            log_loss: to_places(sample.sum(|at| super::scores::log_loss(given(at))) / cases),
            auc: interest.and_then(|_| Auc::of(&sample, risk, outcome)).map(|auc| to_places(auc.value)),
            calibration: calibration(&sample, risk, outcome),
            sets: SetThresholds { coverages: COVERAGES.into(), overall, by_class: by_class.collect() },
        };
        self.with_validation(Validation {
            folds: unseen.folds,
            cases: cases.round() as usize,
            groups: unseen.groups.as_ref().map(|_| sample.units() as usize),
            fingerprint: 0,
            scores: ValidationScores::Classes(scores),
        })
    }
}

/// Four places, but never 0 or 1 for a number that is not.
fn to_places(number: f64) -> f64 {
    let rounded = (number * 1e4).round() / 1e4 + 0.0;
    if number > 0.0 && number < 1.0 { rounded.clamp(0.0001, 0.9999) } else { rounded }
}

/// The rows in rising order of risk, cut into bins of about equal weight. Equal risks share a bin.
pub(super) fn bins_by_risk(sample: &Sample, risk: impl Fn(usize) -> f64) -> Vec<Vec<usize>> {
    let total = sample.sum(|_| 1.0);
    let count = (total / LEAST_CASES).floor().clamp(1.0, MOST_POINTS);
    let mut order: Vec<(f64, usize)> =
        sample.rows().filter(|&row| sample.weight(row) > 0.0).map(|row| (risk(row), row)).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut bins, mut below) = (vec![Vec::new(); count as usize], 0.0);
    for ties in order.chunk_by(|a, b| a.0 == b.0) {
        let weight: f64 = ties.iter().map(|&(_, row)| sample.weight(row)).sum();
        let bin = ((below + weight / 2.0) / total * count).min(count - 1.0);
        bins[bin as usize].extend(ties.iter().map(|&(_, row)| row));
        below += weight;
    }
    bins.retain(|bin| !bin.is_empty());
    bins
}

fn calibration(
    sample: &Sample,
    risk: impl Fn(usize) -> f64,
    outcome: impl Fn(usize) -> bool,
) -> Vec<CalibrationPoint> {
    let point = |rows: Vec<usize>| {
        let sum = |value: &dyn Fn(usize) -> f64| rows.iter().map(|&at| sample.weight(at) * value(at)).sum();
        let cases: f64 = sum(&|_| 1.0);
        let [predicted, observed] =
            [sum(&risk), sum(&|at| f64::from(outcome(at)))].map(|sum| to_places((sum / cases).min(1.0)));
        CalibrationPoint { cases: cases.round() as usize, predicted, observed }
    };
    bins_by_risk(sample, &risk).into_iter().map(point).collect()
}

/// For each coverage, the conformal quantile of the probabilities that the actual classes were given, each with its
/// weight. It is 0 where there are too few cases to leave any class out.
fn thresholds(given: &mut [(f64, f64)], new_case: f64) -> Vec<f64> {
    given.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = given.iter().map(|it| it.1).sum();
    let threshold = |coverage: f64| {
        // The new case may itself be the one given least, so it uses up a part of the misses allowed.
        let mut allowed = (1.0 - coverage) * (total + new_case) - new_case + 1e-9;
        if allowed < 0.0 {
            return 0.0;
        }
        let first_kept = given.iter().find(|it| {
            allowed -= it.1;
            allowed < 0.0
        });
        first_kept.map_or(0.0, |it| rounded_down(it.0))
    };
    COVERAGES.map(threshold).into()
}

/// To three significant digits of the probability, or of what it leaves of 1 if that is less.
fn rounded_down(probability: f64) -> f64 {
    let places = (2.0 - probability.min(1.0 - probability).max(1e-9).log10().floor()) as i32;
    let scale = 10_f64.powi(places);
    (probability.min(1.0 - 1e-9) * scale).floor() / scale
}
