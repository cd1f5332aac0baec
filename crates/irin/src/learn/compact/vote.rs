//! How a committee's opinions are pooled, chosen by log loss on rows that they were not trained on.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use super::cases::Cases;
use super::strip::{BATCH, Strip, VECTORS, ln, normalise, zero};

/// More held-out rows than this would not change the choice.
const MOST_BATCHES: usize = 16;

/// Averaging makes a committee timid, so a power somewhat above 1 is expected.
const USUAL_POWER: f32 = 1.2;
const GREATEST_POWER: f32 = 3.0;
/// How firmly the prior holds the power's logarithm, in nats.
const POWER_PRIOR: f32 = 3.0;

/// Held-out opinions.
pub struct Ballots<'a> {
    pub cases: &'a Cases,
    pub rows: Vec<usize>,
    /// For each kind of member, row after row, each class's probability.
    pub opinions: Vec<Vec<f32>>,
    /// For each kind, the rows that are imagined to have favoured it.
    pub priors: Vec<f32>,
}

/// Probabilities are averaged with `weights`, raised to `power` and normalised.
#[derive(Debug, Clone)]
pub struct Vote {
    pub weights: Vec<f32>,
    pub power: f32,
    /// The mean held-out log loss.
    pub loss: f32,
}

/// One batch of ballots: each kind's strips, and the true classes times the rows' weights.
type Count = (Vec<Vec<Strip>>, Vec<Strip>);

impl Vote {
    pub fn fit(ballots: &Ballots<'_>) -> Self {
        let (classes, kinds) = (ballots.cases.classes, ballots.opinions.len());
        let step = ballots.rows.len().div_ceil(MOST_BATCHES * BATCH);
        let places: Vec<usize> = (0..ballots.rows.len()).step_by(step).collect();
        let counts: Vec<Count> = (places.chunks(BATCH))
            .map(|places| {
                let (mut opinions, mut truth) =
                    (vec![vec![Strip::ONE; classes]; kinds], vec![Strip::ZERO; classes]);
                for (lane, &place) in places.iter().enumerate() {
                    let row = ballots.rows[place];
                    truth[ballots.cases.labels[row]].0[lane] = ballots.cases.weights[row];
                    for (strips, own) in opinions.iter_mut().zip(&ballots.opinions) {
                        for (strip, &probability) in strips.iter_mut().zip(&own[place * classes..]) {
                            strip.0[lane] = probability;
                        }
                    }
                }
                (opinions, truth)
            })
            .collect();

        // The priors keep a few rows from deciding.
        let cost = |vote: &mut Self| {
            let loss = dispatch!(Level::new(), simd => vote.summed_loss(simd, &counts));
            vote.loss = loss / places.len() as f32;
            let unevenness: f32 =
                vote.weights.iter().zip(&ballots.priors).map(|(weight, prior)| -prior * weight.ln()).sum();
            loss + unevenness + POWER_PRIOR * (vote.power / USUAL_POWER).ln().powi(2)
        };
        let mut best = Self { weights: vec![1.0 / kinds as f32; kinds], power: 1.0, loss: 0.0 };
        let mut least = cost(&mut best);
        for stride in [2.5, 2.5, 2.0, 2.0, 1.4, 1.4, 1.15_f32] {
            for (part, factor) in (0..=kinds).flat_map(|part| [(part, stride), (part, stride.recip())]) {
                let mut other = best.clone();
                match other.weights.get_mut(part) {
                    Some(weight) => *weight *= factor,
                    None => other.power = (other.power * factor.sqrt()).min(GREATEST_POWER),
                }
                let total: f32 = other.weights.iter().sum();
                other.weights.iter_mut().for_each(|weight| *weight /= total);
                let own = cost(&mut other);
                if own < least {
                    (best, least) = (other, own);
                }
            }
        }
        // A kind that counts for this little is not worth asking.
        best.weights.iter_mut().filter(|weight| **weight < 0.05).for_each(|weight| *weight = 0.0);
        best
    }

    #[simd]
    fn summed_loss<S: Simd>(&self, simd: S, counts: &[Count]) -> f32 {
        let mut loss = zero(simd);
        for (opinions, truth) in counts {
            let mut pooled = vec![Strip::ZERO; truth.len()];
            for (strips, &weight) in opinions.iter().zip(&self.weights) {
                for (pooled, own) in pooled.iter_mut().zip(strips) {
                    for v in 0..VECTORS {
                        pooled.set(v, own.get(simd, v).mul_add(weight, pooled.get(simd, v)));
                    }
                }
            }
            normalise(simd, &mut pooled, self.power);
            for (pooled, truth) in pooled.iter().zip(truth) {
                for v in 0..VECTORS {
                    loss -= truth.get(simd, v) * ln(pooled.get(simd, v) + 1e-3);
                }
            }
        }
        loss.reduce_sum()
    }
}
