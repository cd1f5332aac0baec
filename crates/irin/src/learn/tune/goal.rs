//! What training aims at: the rows' known outcomes, and the loss for missing them.

use std::ops::Range;

use fearless_simd::Simd;

use crate::base::{Activation, Definition};
use crate::simd::{LANES, Lanes};
use crate::{Dataset, Error, Result, Target};

/// Keeps the log loss finite where a base rules the true class out.
const LEAST_PROBABILITY: f64 = 1e-9;

#[derive(Debug, Clone)]
enum Loss {
    /// The mean over classes of the probability's squared error: the IRIN paper's equation 38.
    Squared,
    /// Minus the logarithm of the true class's probability, which compact bases are learned by.
    Logarithmic,
    /// The squared error of the expected utility, with this worth for each class and then for ignorance.
    Utility(Vec<f64>),
}

#[derive(Debug, Clone)]
pub(crate) struct Goal {
    loss: Loss,
    /// For each row, the position of its class in the base, or its numeric target.
    outcomes: Vec<f64>,
    /// Each row's share of the total weight.
    shares: Vec<f64>,
    /// The loss that one row adds to the mean when its belief is wrong by a squared distance of 1.
    pub unit: f64,
}

impl Goal {
    /// The data's classes must be the base's. Numbers need a base with utilities.
    pub fn new(base: &Definition, data: &Dataset<'_>) -> Result<Self> {
        let classes = base.classes.len() as f64;
        let (loss, outcomes, unit) = match data.target() {
            Target::Classes(labels) => {
                let positions = labels.codes.iter().copied().map(f64::from).collect();
                match base.activation {
                    Activation::Normalised => (Loss::Squared, positions, 1.0 / classes),
                    Activation::Absolute | Activation::Points => (Loss::Logarithmic, positions, 1.0),
                }
            }
            Target::Numbers(numbers) => {
                let mut worth = utilities(base, data)?;
                let least = worth.iter().copied().fold(f64::INFINITY, f64::min);
                let most = worth.iter().copied().fold(f64::NEG_INFINITY, f64::max);
                worth.push(least.midpoint(most));
                // Moving all belief to the next class is a squared distance of 2.
                let gap = if most > least { (most - least) / (classes - 1.0) } else { 1.0 };
                (Loss::Utility(worth), numbers.clone(), gap * gap / 2.0)
            }
        };
        let weights = (0..data.rows()).map(|row| data.weight(row));
        let total: f64 = weights.clone().sum();
        Ok(Self {
            loss,
            outcomes,
            shares: weights.map(|weight| weight / total).collect(),
            unit: unit / total,
        })
    }

    /// What a block's rows add to the mean loss, given the belief in each class and then the ignorance.
    /// Its slope with respect to each of those goes to `slopes`.
    #[inline(always)]
    pub fn score<S: Simd>(
        &self,
        simd: S,
        rows: Range<usize>,
        result: &[Lanes<S>],
        slopes: &mut [Lanes<S>],
    ) -> f64 {
        let (outcome, share) = (padded(simd, &self.outcomes[rows.clone()]), padded(simd, &self.shares[rows]));
        let zero = Lanes::splat(simd, 0.0);
        if let Loss::Utility(worth) = &self.loss {
            let mut error = zero - outcome;
            for (belief, &worth) in result.iter().zip(worth) {
                error = belief.mul_add(worth, error);
            }
            for (slope, &worth) in slopes.iter_mut().zip(worth) {
                *slope = error * share * (2.0 * worth);
            }
            return (error * error * share).sum();
        }
        let classes = result.len() - 1;
        let each = 1.0 / classes as f64;
        let (mut loss, mut ignorance_slope) = (zero, zero);
        for class in 0..classes {
            let probability = result[classes].mul_add(each, result[class]);
            let gap = outcome - class as f64;
            let truth = (1.0 - gap * gap).max(0.0);
            slopes[class] = if matches!(self.loss, Loss::Squared) {
                let error = probability - truth;
                loss += error * error * each;
                error * share * (2.0 * each)
            } else {
                let probability = probability + LEAST_PROBABILITY;
                loss = loss - truth * probability.ln();
                zero - truth * share / probability
            };
            ignorance_slope += slopes[class] * each;
        }
        slopes[classes] = ignorance_slope;
        (loss * share).sum()
    }
}

/// The classes' utilities, which a numeric target needs.
pub(crate) fn utilities(base: &Definition, data: &Dataset<'_>) -> Result<Vec<f64>> {
    base.utilities().ok_or_else(|| {
        let name = data.target_name();
        Error::data(format!(
            "the target {name:?} holds numbers, so each of the model's classes needs a utility"
        ))
    })
}

#[inline(always)]
fn padded<S: Simd>(simd: S, numbers: &[f64]) -> Lanes<S> {
    let mut all = [0.0; LANES];
    all[..numbers.len()].copy_from_slice(numbers);
    Lanes::load(simd, &all)
}
