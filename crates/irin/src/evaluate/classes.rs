//! The scores of each class against the rest, and their macro averages.

use rayon::prelude::*;
use serde::Serialize;

use super::auc::Auc;
use super::predictions::Predictions;
use super::sample::{Estimate, Sample};
use super::scores::Counts;

/// Classes are scored this many at a time, which bounds the memory that their AUCs take.
const AT_ONCE: usize = 16;
/// The upper end of the exact 95% interval for a Poisson count of 0.
const MOST_IF_NONE: f64 = 3.688_879_454_113_936;

/// The scores of one class against the rest, with 95% confidence intervals. A precision, recall or F1 with nothing
/// to divide by is 0, and has no interval.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassScores {
    /// The class.
    pub name: String,
    /// Its rows among those tested.
    pub rows: usize,
    /// The rows of it that the probabilities add up to.
    pub expected: f64,
    /// Its rows over that sum, which is 1 if its probabilities are right on average.
    pub observed_to_expected: Option<Estimate>,
    /// The share of the predictions of it that were right, or its positive predictive value.
    pub precision: f64,
    /// The interval of that.
    pub precision_interval: Option<(f64, f64)>,
    /// The share of its rows that were predicted rightly, or its sensitivity.
    pub recall: f64,
    /// The interval of that.
    pub recall_interval: Option<(f64, f64)>,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// The interval of that.
    pub f1_interval: Option<(f64, f64)>,
    /// The share of the other rows that were not taken for it.
    pub specificity: Option<Estimate>,
    /// The share of the rows not taken for it that were not of it.
    pub negative_predictive_value: Option<Estimate>,
    /// The area under its ROC curve.
    pub auc: Option<Estimate>,
}

/// Each class's scores, and the macro average of the AUCs that they have.
pub(super) fn score_classes(
    all: &Predictions,
    sample: &Sample,
    names: &[String],
) -> (Vec<ClassScores>, Option<Estimate>) {
    let (counts, mut classes, mut ranked) = (all.counts(), Vec::new(), 0.0);
    let mut sum = Auc { value: 0.0, influences: vec![0.0; all.rows.len()], cases: 0.0 };
    for first in (0..names.len()).step_by(AT_ONCE) {
        let score = |class: usize| score_class(all, sample, class, &names[class], &counts[class]);
        let scored: Vec<_> = (first..names.len().min(first + AT_ONCE)).into_par_iter().map(score).collect();
        for (scores, auc) in scored {
            classes.push(scores);
            if let Some(auc) = auc {
                (ranked, sum.value, sum.cases) = (ranked + 1.0, sum.value + auc.value, sum.cases + auc.cases);
                sum.influences.iter_mut().zip(auc.influences).for_each(|(sum, own)| *sum += own);
            }
        }
    }
    if let [_, second] = &classes[..] {
        let auc = second.auc;
        return (classes, auc);
    }
    sum.influences.iter_mut().for_each(|sum| *sum /= ranked);
    let mean = Auc { value: sum.value / ranked, cases: sum.cases / ranked, ..sum };
    (classes, (ranked > 0.0).then(|| mean.estimate(sample)))
}

fn score_class(
    all: &Predictions,
    sample: &Sample,
    class: usize,
    name: &str,
    counts: &Counts,
) -> (ClassScores, Option<Auc>) {
    let (is, taken) = (|at: usize| all.actual[at] == class, |at: usize| all.decided[at] == class);
    let risk = |at: usize| all.probabilities(at)[class];
    let (observed, expected) = (sample.sum(|at| f64::from(is(at))), sample.sum(risk));
    let ratio = || match observed {
        0.0 => Estimate { value: 0.0, lower: 0.0, upper: MOST_IF_NONE / expected },
        _ => sample
            .estimate((observed / expected).ln(), |at| f64::from(is(at)) / observed - risk(at) / expected)
            .map(f64::exp),
    };
    // F1 rises with the share of the rows that are both of the class and taken for it, among those that are either.
    let f1 = sample.share(|at| is(at) || taken(at), |at| is(at) && taken(at));
    let auc = Auc::of(sample, risk, is);
    let scores = ClassScores {
        name: name.into(),
        rows: observed.round() as usize,
        expected,
        observed_to_expected: (expected > 0.0).then(ratio),
        precision: counts.precision(),
        precision_interval: sample.share(taken, is).map(Estimate::interval),
        recall: counts.recall(),
        recall_interval: sample.share(is, taken).map(Estimate::interval),
        f1: counts.f1(),
        f1_interval: f1.map(|both| both.map(|share| 2.0 * share / (1.0 + share)).interval()),
        specificity: sample.share(|at| !is(at), |at| !taken(at)),
        negative_predictive_value: sample.share(|at| !taken(at), |at| !is(at)),
        auc: auc.as_ref().map(|auc| auc.estimate(sample)),
    };
    (scores, auc)
}

/// Takes one score of a class, with its interval.
type Pick = fn(&ClassScores) -> (f64, Option<(f64, f64)>);

/// The intervals of macro precision, recall and F1.
///
/// Each end is the further of two. The delta method allows for classes whose scores move together, but sees no doubt
/// in a class with no errors. The classes' own margins, added in quadrature, do the reverse.
pub(super) fn macro_intervals(
    all: &Predictions,
    sample: &Sample,
    classes: &[ClassScores],
) -> [(f64, f64); 3] {
    let counts = all.counts();
    let averaged = counts.iter().filter(|class| class.is_averaged()).count() as f64;
    // Each score is right predictions over a weighted sum of the class's rows and the predictions of it.
    let interval = |[of_actual, of_predicted]: [f64; 2], own: Pick| {
        let value = classes.iter().map(|class| own(class).0).sum::<f64>() / averaged;
        let influence = |at: usize| {
            let part = |class: usize, weight: f64| {
                let total =
                    of_actual * counts[class].actual as f64 + of_predicted * counts[class].predicted as f64;
                if weight > 0.0 {
                    weight * (f64::from(all.is_right(at)) - own(&classes[class]).0) / total
                } else {
                    0.0
                }
            };
            (part(all.actual[at], of_actual) + part(all.decided[at], of_predicted))
                / averaged
                / sample.weight(at)
        };
        let delta = sample.estimate(value, influence);
        let ends = classes.iter().map(own).filter_map(|(value, ends)| Some((value, ends?)));
        let (down, up) = ends.fold((0.0, 0.0), |(down, up): (f64, f64), (value, (lower, upper))| {
            (down.hypot(value - lower), up.hypot(upper - value))
        });
        (delta.lower.min(value - down / averaged).max(0.0), delta.upper.max(value + up / averaged).min(1.0))
    };
    [
        interval([0.0, 1.0], |class| (class.precision, class.precision_interval)),
        interval([1.0, 0.0], |class| (class.recall, class.recall_interval)),
        interval([0.5, 0.5], |class| (class.f1, class.f1_interval)),
    ]
}
