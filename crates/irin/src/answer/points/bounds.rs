//! From the ranges of the scores to those of the probabilities, in time linear in the classes.
//!
//! A class's log odds are its score less the logarithm of its rivals' summed weights. For its upper bound it takes the
//! top of its range and each rival the bottom of its own, and for its lower bound the reverse. The doubt in its score
//! and the doubt in that logarithm then add in squares.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Ends;
use crate::base::NATS_PER_POINT;
use crate::simd::Lanes;

/// The exponential of this, times the number of classes, is still finite.
pub(super) const LARGEST_EXPONENT: f64 = 700.0;
/// No rival weighs less than the exponential of this, so that their sum always has a logarithm.
const LEAST_EXPONENT: f64 = -300.0;

pub(super) struct Bounds<S: Simd> {
    /// Each class's least and greatest probability.
    pub ends: Vec<Ends<S>>,
    /// Each class's weight without its doubt and with it.
    weights: Vec<[Lanes<S>; 2]>,
    /// The sums of those over the classes after each one. Subtracting from a total would lose the small ones.
    later: Vec<[Lanes<S>; 2]>,
}

impl<S: Simd> Bounds<S> {
    pub fn new(simd: S, classes: usize) -> Self {
        let zeros = vec![[Lanes::splat(simd, 0.0); 2]; classes];
        Self { ends: zeros.clone(), weights: zeros.clone(), later: zeros }
    }

    #[simd]
    pub fn find(&mut self, simd: S, scores: &[Ends<S>], variances: &[Ends<S>]) {
        if let ([first, second], [of_first, of_second]) = (scores, variances) {
            for (end, other, sign) in [(0, 1, -1.0), (1, 0, 1.0)] {
                let lead =
                    (of_second[end] + of_first[other]).sqrt().mul_add(sign, second[end] - first[other]);
                let odds = (lead * NATS_PER_POINT).min(LARGEST_EXPONENT).exp();
                let share = 1.0 / (1.0 + odds);
                (self.ends[1][end], self.ends[0][other]) = ((odds * share).min(1.0), share);
            }
            return;
        }
        self.ends.fill([Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0)]);
        self.tighten(simd, scores, variances);
    }

    /// Narrows the bounds to those of other ranges. Adding one number to all of a row's scores changes nothing, so
    /// these may be measured from any one class's.
    #[simd]
    pub fn tighten(&mut self, simd: S, scores: &[Ends<S>], variances: &[Ends<S>]) {
        let zero = Lanes::splat(simd, 0.0);
        for (end, other, sign) in [(0, 1, -1.0), (1, 0, 1.0)] {
            let mut greatest = Lanes::splat(simd, f64::MIN);
            for ((weights, score), variance) in self.weights.iter_mut().zip(scores).zip(variances) {
                *weights = [score[other], variance[other].sqrt().mul_add(-sign, score[other])];
                greatest = greatest.max(weights[0]).max(weights[1]);
            }
            let mut sums = [zero; 2];
            for (weights, later) in self.weights.iter_mut().zip(&mut self.later).rev() {
                *later = sums;
                for (weight, sum) in weights.iter_mut().zip(&mut sums) {
                    *weight = ((*weight - greatest) * NATS_PER_POINT).max(LEAST_EXPONENT).exp();
                    *sum += *weight;
                }
            }
            let mut earlier = [zero; 2];
            for (class, ends) in self.ends.iter_mut().enumerate() {
                let (rivals, doubted) =
                    (earlier[0] + self.later[class][0], earlier[1] + self.later[class][1]);
                let theirs = (doubted / rivals.max(f64::MIN_POSITIVE)).ln().max(2.0 * LEAST_EXPONENT)
                    * (1.0 / NATS_PER_POINT);
                let own =
                    theirs.mul_add(theirs, variances[class][end]).sqrt().mul_add(sign, scores[class][end]);
                let behind = ((greatest - own) * NATS_PER_POINT).min(LARGEST_EXPONENT).exp();
                let bound = 1.0 / rivals.mul_add(behind, 1.0);
                ends[end] = if end == 0 { ends[end].max(bound) } else { ends[end].min(bound) };
                earlier = [earlier[0] + self.weights[class][0], earlier[1] + self.weights[class][1]];
            }
        }
    }
}
