//! With two classes: how good the risk of one of them is, and what acting on it would gain.

use serde::Serialize;

use super::predictions::Predictions;
use super::sample::{Estimate, Sample};
use super::validation::bins_by_risk;

/// The thresholds of risk at which the net benefit is given.
const THRESHOLDS: [f64; 12] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/// A risk nearer to 0 or 1 counts as this near, so that its log odds are finite.
const LEAST_RISK: f64 = 1e-9;
const MOST_STEPS: usize = 60;

/// The scores of the class of interest, each with a 95% confidence interval. One with nothing to divide by is absent.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Risk {
    /// The class: the base's positive one, or else the rarer.
    pub class: String,
    /// The risk above which it is decided on, which the error costs set.
    pub threshold: Option<f64>,
    /// The share of its rows that were found.
    pub sensitivity: Option<Estimate>,
    /// The share of the other rows that were not taken for it.
    pub specificity: Option<Estimate>,
    /// The share of the rows taken for it that were of it.
    pub positive_predictive_value: Option<Estimate>,
    /// The share of the rows not taken for it that were not of it.
    pub negative_predictive_value: Option<Estimate>,
    /// Its rows.
    pub observed: usize,
    /// The sum of its risks.
    pub expected: f64,
    /// The first over the second, which is 1 if the risks are right on average.
    pub observed_to_expected: Option<Estimate>,
    /// The slope of a logistic regression of the outcome on the risk's log odds. It is below 1 if the risks are too
    /// extreme. It is absent if the risks are all alike, or separate the classes.
    pub calibration_slope: Option<Estimate>,
    /// The rows in bins of rising risk, and of about equal size.
    pub calibration: Vec<RiskBin>,
    /// The decision curve.
    pub net_benefit: Vec<NetBenefit>,
}

/// Rows that were given much the same risk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RiskBin {
    /// The least risk among them.
    pub from: f64,
    /// The greatest.
    pub to: f64,
    /// How many there are.
    pub rows: usize,
    /// Their mean risk.
    pub predicted: f64,
    /// The share of them that were of the class.
    pub observed: Estimate,
}

/// What acting on every row whose risk reaches a threshold gains over acting on none, in true positives for each row.
/// A false positive counts against it by the threshold's odds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NetBenefit {
    /// The threshold.
    pub threshold: f64,
    /// Of following the risks.
    pub model: Estimate,
    /// Of acting on every row.
    pub act_on_all: f64,
}

impl Risk {
    pub(super) fn new(all: &Predictions, sample: &Sample, class: usize, own: &super::ClassScores) -> Self {
        let (risk, outcome) = (|at: usize| all.probabilities(at)[class], |at: usize| all.actual[at] == class);
        let estimate =
            |value, ends: Option<(f64, f64)>| ends.map(|(lower, upper)| Estimate { value, lower, upper });
        let threshold = all.costs.threshold(class);
        let mut thresholds: Vec<f64> = THRESHOLDS.into_iter().chain(threshold).collect();
        thresholds.sort_by(f64::total_cmp);
        thresholds.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
        let net_benefit = |threshold: f64| {
            let gain = |at: usize| if outcome(at) { 1.0 } else { -threshold / (1.0 - threshold) };
            let model = sample.mean(|at| if risk(at) >= threshold { gain(at) } else { 0.0 });
            NetBenefit { threshold, model, act_on_all: sample.mean(gain).value }
        };
        Self {
            class: own.name.clone(),
            threshold,
            sensitivity: estimate(own.recall, own.recall_interval),
            specificity: own.specificity,
            positive_predictive_value: estimate(own.precision, own.precision_interval),
            negative_predictive_value: own.negative_predictive_value,
            observed: own.rows,
            expected: own.expected,
            observed_to_expected: own.observed_to_expected,
            calibration_slope: calibration_slope(sample, risk, outcome),
            calibration: curve(sample, risk, outcome),
            net_benefit: thresholds.into_iter().map(net_benefit).collect(),
        }
    }
}

fn curve(sample: &Sample, risk: impl Fn(usize) -> f64, outcome: impl Fn(usize) -> bool) -> Vec<RiskBin> {
    let bin = |rows: Vec<usize>| {
        let (from, to) = (risk(*rows.first()?), risk(*rows.last()?));
        let weight: f64 = rows.iter().map(|&at| sample.weight(at)).sum();
        let predicted = rows.iter().map(|&at| sample.weight(at) * risk(at)).sum::<f64>() / weight;
        let observed = sample.share(|at| (from..=to).contains(&risk(at)), &outcome)?;
        Some(RiskBin { from, to, rows: weight.round() as usize, predicted, observed })
    };
    bins_by_risk(sample, &risk).into_iter().filter_map(bin).collect()
}

/// By Newton's method, with a sandwich standard error.
fn calibration_slope(
    sample: &Sample,
    risk: impl Fn(usize) -> f64,
    outcome: impl Fn(usize) -> bool,
) -> Option<Estimate> {
    let log_odds = |risk: f64| (risk / (1.0 - risk)).ln();
    let x: Vec<f64> =
        sample.rows().map(|at| log_odds(risk(at).clamp(LEAST_RISK, 1.0 - LEAST_RISK))).collect();
    let [without, with] = [false, true].map(|side| {
        let own = sample.rows().filter(|&at| outcome(at) == side);
        own.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), at| (least.min(x[at]), most.max(x[at])))
    });
    if without.1 <= with.0 + 1e-9 || with.1 <= without.0 + 1e-9 {
        return None;
    }
    let (mut intercept, mut slope) = (log_odds(sample.mean(|at| f64::from(outcome(at))).value), 0.0);
    for _ in 0..MOST_STEPS {
        let fitted: Vec<f64> = x.iter().map(|x| 1.0 / (1.0 + (-intercept - slope * x).exp())).collect();
        let residual = |at: usize| f64::from(outcome(at)) - fitted[at];
        let curvature = |at: usize| fitted[at] * (1.0 - fitted[at]);
        let total = sample.sum(curvature);
        let centre = sample.sum(|at| curvature(at) * x[at]) / total;
        let spread = sample.sum(|at| curvature(at) * (x[at] - centre).powi(2));
        let influence = |at: usize| residual(at) * (x[at] - centre) / spread;
        let (step, shift) = (sample.sum(influence), sample.sum(residual) / total);
        if step.abs().max(shift.abs()) < 1e-9 * slope.abs().max(1.0) {
            return Some(sample.estimate(slope, influence));
        }
        // A step that would move the typical row's log odds far is cut short, as a rare class can provoke one.
        let damping = 2.0 / (shift.abs() + step.abs() * (spread / total).sqrt()).max(2.0);
        (intercept, slope) = (intercept + damping * (shift - centre * step), slope + damping * step);
    }
    None
}
