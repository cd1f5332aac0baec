//! The grades' utilities, and comparisons on their scale.

use crate::bounds::extent;
use crate::others::dot;

/// Utilities closer than this share of the scale are equal.
const TIE: f64 = 1e-12;

#[derive(Debug, Clone)]
pub(super) struct Scale {
    pub utilities: Vec<f64>,
    pub worst: f64,
    pub best: f64,
    /// The largest difference between utilities that count as equal.
    pub tie: f64,
}

impl Scale {
    pub fn new(utilities: Vec<f64>) -> Self {
        let (worst, best) = extent(&utilities);
        Self { utilities, worst, best, tie: TIE * (best - worst).max(best.abs()) }
    }

    pub fn grades(&self) -> usize {
        self.utilities.len()
    }

    /// The distance from the worst grade to the best, which is safe to divide by.
    pub fn span(&self) -> f64 {
        (self.best - self.worst).max(f64::MIN_POSITIVE)
    }

    /// What ignorance is worth.
    pub fn middle(&self) -> f64 {
        self.worst.midpoint(self.best)
    }

    /// The utility of some beliefs, which are followed by their ignorance.
    pub fn mean(&self, shares: &[f64]) -> f64 {
        dot(shares, &self.utilities) + shares[self.grades()] * self.middle()
    }

    /// The positions of the utilities that tie for the greatest.
    pub fn leaders(&self, utilities: &[f64]) -> Vec<usize> {
        let top = extent(utilities).1;
        (0..utilities.len()).filter(|&index| utilities[index] >= top - self.tie).collect()
    }
}
