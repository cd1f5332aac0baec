//! The area under the ROC curve.

use super::sample::{Estimate, Sample, wilson};

/// The chance that a case with the outcome has a higher risk than one without, where a tie counts half.
pub(super) struct Auc {
    pub value: f64,
    /// Each row's influence on it, from which DeLong's variance follows.
    pub influences: Vec<f64>,
    /// The independent cases on the smaller side.
    pub cases: f64,
}

impl Auc {
    /// Nothing unless there are cases both with and without the outcome.
    pub fn of(sample: &Sample, risk: impl Fn(usize) -> f64, outcome: impl Fn(usize) -> bool) -> Option<Self> {
        let totals = [false, true].map(|side| sample.sum(|row| f64::from(outcome(row) == side)));
        if totals.contains(&0.0) {
            return None;
        }
        let mut order: Vec<(f64, usize)> = sample.rows().map(|row| (risk(row), row)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        // For each row, the share of the other side that it is rightly ranked against.
        let (mut placements, mut below) = (vec![0.0; order.len()], [0.0; 2]);
        for ties in order.chunk_by(|a, b| a.0 == b.0) {
            let mut tied = [0.0; 2];
            ties.iter().for_each(|&(_, row)| tied[usize::from(outcome(row))] += sample.weight(row));
            let passed = [0, 1].map(|side| (below[side] + tied[side] / 2.0) / totals[side]);
            for &(_, row) in ties {
                placements[row] = if outcome(row) { passed[0] } else { 1.0 - passed[1] };
            }
            below = [below[0] + tied[0], below[1] + tied[1]];
        }
        let value = sample.sum(|row| if outcome(row) { placements[row] } else { 0.0 }) / totals[1];
        let influence = |row: usize| (placements[row] - value) / totals[usize::from(outcome(row))];
        let cases = sample.fewest_cases(&outcome).min(sample.fewest_cases(|row| !outcome(row)));
        Some(Self { value: value.min(1.0), influences: sample.rows().map(influence).collect(), cases })
    }

    /// With DeLong's interval, on the scale of log odds. A perfect ranking has no variance to go by, and gets the
    /// interval of a share of the smaller side.
    pub fn estimate(&self, sample: &Sample) -> Estimate {
        let (value, slope) = (self.value, self.value * (1.0 - self.value));
        if slope < 1e-12 {
            return wilson(value, self.cases);
        }
        let log_odds = sample.estimate((value / (1.0 - value)).ln(), |row| self.influences[row] / slope);
        Estimate { value, ..log_odds.map(|it| 1.0 / (1.0 + (-it).exp())) }
    }
}
