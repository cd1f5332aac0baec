//! Confidence intervals for scores of rows that may come in clusters.
//!
//! A score's *influence* at a row is how far one case like that row moves it, to first order. Its variance is the
//! sum of the squared influences, where those of one cluster are added up before they are squared.

use serde::Serialize;

/// The normal quantile for a two-sided 95% interval.
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// A score with its 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The score.
    pub value: f64,
    /// The interval's lower end.
    pub lower: f64,
    /// Its upper end.
    pub upper: f64,
}

impl Estimate {
    /// The interval's ends.
    pub fn interval(self) -> (f64, f64) {
        (self.lower, self.upper)
    }

    /// The same, on the scale that a rising function leads to.
    pub(super) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), lower: function(self.lower), upper: function(self.upper) }
    }
}

/// How much each of some rows counts, and which of them are not independent.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    /// How many cases each row counts as.
    weights: Vec<f64>,
    /// Each row's cluster, numbered from 0 without gaps. Without these, all cases are independent.
    clusters: Option<Vec<u32>>,
    /// How many clusters or independent cases there are.
    units: f64,
}

impl Sample {
    pub fn new(weights: Vec<f64>, clusters: Option<&[u32]>) -> Self {
        let clusters = clusters.map(renumbered);
        let units = clusters.as_ref().map_or_else(|| weights.iter().sum(), |(_, count)| *count as f64);
        Self { weights, clusters: clusters.map(|(clusters, _)| clusters), units }
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.weights.len()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights[row]
    }

    pub fn units(&self) -> f64 {
        self.units
    }

    pub fn sum(&self, value: impl Fn(usize) -> f64) -> f64 {
        self.rows().map(|row| self.weights[row] * value(row)).sum()
    }

    /// The variance of a score with these influences.
    pub fn variance(&self, influence: impl Fn(usize) -> f64) -> f64 {
        let Some(clusters) = &self.clusters else { return self.sum(|row| influence(row).powi(2)) };
        let mut sums = vec![0.0; self.units as usize];
        self.rows().for_each(|row| sums[clusters[row] as usize] += self.weights[row] * influence(row));
        sums.iter().map(|sum| sum * sum).sum()
    }

    /// What multiplies a standard error to give a margin: Student's quantile, with Bessel's correction.
    pub fn multiplier(&self) -> f64 {
        let degrees = (self.units.round() - 1.0).max(1.0);
        student_quantile(degrees) * (1.0 + 1.0 / degrees).sqrt()
    }

    /// A score with the interval that its influences give.
    pub fn estimate(&self, value: f64, influence: impl Fn(usize) -> f64) -> Estimate {
        let margin = self.multiplier() * self.variance(influence).sqrt();
        Estimate { value, lower: value - margin, upper: value + margin }
    }

    /// The mean of a value over the cases.
    pub fn mean(&self, value: impl Fn(usize) -> f64) -> Estimate {
        let total = self.sum(|_| 1.0);
        let mean = self.sum(&value) / total;
        self.estimate(mean, |row| (value(row) - mean) / total)
    }

    /// The mean of a value that is never negative. Such a mean is skewed, so its interval is taken on the logarithmic scale.
    pub fn positive_mean(&self, value: impl Fn(usize) -> f64) -> Estimate {
        let Estimate { value, upper, .. } = self.mean(value);
        let factor = ((upper - value) / value.max(f64::MIN_POSITIVE)).exp();
        Estimate { value, lower: value / factor, upper: value * factor }
    }

    /// How many independent cases the rows that `counts` would be, if each cluster's rows always agreed.
    pub fn fewest_cases(&self, counts: impl Fn(usize) -> bool) -> f64 {
        let counted = |row| f64::from(counts(row));
        self.sum(counted).powi(2) / self.variance(counted)
    }

    /// Among the rows that `counts`, the share that `holds`, with Wilson's interval. Clusters widen it, by lessening
    /// the number of cases as Korn and Graubard do.
    pub fn share(&self, counts: impl Fn(usize) -> bool, holds: impl Fn(usize) -> bool) -> Option<Estimate> {
        let counted = |row| f64::from(counts(row));
        let total = Some(self.sum(counted)).filter(|&total| total > 0.0)?;
        let value = self.sum(|row| f64::from(counts(row) && holds(row))) / total;
        if self.clusters.is_none() {
            return Some(wilson(value, total));
        }
        let variance = self.variance(|row| counted(row) * (f64::from(holds(row)) - value) / total);
        let cases = if value > 0.0 && value < 1.0 {
            value * (1.0 - value) / variance
        } else {
            self.fewest_cases(&counts)
        };
        let cases = cases.min(total) * (NORMAL_QUANTILE / self.multiplier()).powi(2);
        Some(wilson(value, cases))
    }
}

/// The same clusters, numbered from 0 in order of appearance, and how many there are.
pub(super) fn renumbered<T: Copy + Eq + std::hash::Hash>(clusters: &[T]) -> (Vec<u32>, usize) {
    let mut numbers = foldhash::HashMap::<T, u32>::default();
    let number = |cluster: &T| {
        let next = numbers.len() as u32;
        *numbers.entry(*cluster).or_insert(next)
    };
    (clusters.iter().map(number).collect(), numbers.len())
}

pub(super) fn wilson(value: f64, cases: f64) -> Estimate {
    let pull = NORMAL_QUANTILE * NORMAL_QUANTILE / cases;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let margin = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate { value, lower: (centre - margin).clamp(0.0, value), upper: (centre + margin).clamp(value, 1.0) }
}

/// The 97.5% point of Student's distribution, by Fisher's expansion where that is good to three places.
fn student_quantile(degrees: f64) -> f64 {
    const FEW: [f64; 4] = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    let (z, square) = (NORMAL_QUANTILE, NORMAL_QUANTILE * NORMAL_QUANTILE);
    let polynomial =
        |coefficients: &[f64]| z * coefficients.iter().fold(0.0, |sum, next| sum * square + next);
    let terms = [
        polynomial(&[1.0, 1.0]) / 4.0,
        polynomial(&[5.0, 16.0, 3.0]) / 96.0,
        polynomial(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        polynomial(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
    ];
    let expansion = z + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / degrees);
    FEW.get(degrees as usize - 1).copied().unwrap_or(expansion)
}
