//! The most promising clause to add to a rule, from histograms of what each row stands to gain.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::axis::{Axis, AxisKind, Scale};
use super::draft::{Clause, Draft, Ramp, Shape};
use super::objective::Objective;
use super::sample::Batch;
use super::strip::{BATCH, zero};

/// Added to each curvature, so that a few rows cannot call for a huge strength.
const RIDGE: f32 = 0.5;

/// If a row's match is multiplied by m, the rule changes its loss by about `curvature` m^2 / 2 - `gain` m.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stake {
    pub gain: f32,
    pub curvature: f32,
}

impl Stake {
    fn plus(self, other: Self) -> Self {
        Self { gain: self.gain + other.gain, curvature: self.curvature + other.curvature }
    }

    /// The fall in loss at the best strength, and that strength relative to the present one.
    fn best(self) -> (f32, f32) {
        let strength = self.gain.max(0.0) / (self.curvature + RIDGE);
        (0.5 * strength * self.gain, strength)
    }
}

/// The stakes of the rows of one batch that a rule matches at all.
pub type Stakes = Vec<(u8, Stake)>;

#[derive(Debug)]
pub struct Proposal {
    pub clause: Clause,
    pub worth: f32,
    pub strength: f32,
}

/// The best clause on each attribute that `admits`, best first.
pub fn propose<S: Simd>(
    simd: S,
    objective: &Objective<'_>,
    rule: &Draft,
    batches: &[&Batch],
    stakes: &[Stakes],
    admits: impl Fn(usize) -> bool,
) -> Vec<Proposal> {
    const _: () = assert!(BATCH == 256, "a row's place in its batch is one byte");
    let mut proposals = Vec::new();
    let usable: Vec<usize> =
        (0..objective.axes.len()).filter(|&at| objective.axes[at].shares.len() > 1 && admits(at)).collect();
    // Several attributes at a time, so that one bin's additions need not wait for each other.
    for group in usable.chunks(4) {
        let mut histograms = [[Stake::default(); 256]; 4];
        for (batch, stakes) in batches.iter().zip(stakes) {
            let bins: [&[u8; BATCH]; 4] = std::array::from_fn(|slot| &batch.bins[group[slot % group.len()]]);
            for &(row, stake) in stakes {
                for (histogram, bins) in histograms.iter_mut().zip(bins) {
                    let bin = &mut histogram[usize::from(bins[usize::from(row)])];
                    *bin = bin.plus(stake);
                }
            }
        }
        for (&attribute, histogram) in group.iter().zip(&mut histograms) {
            let axis = &objective.axes[attribute];
            let (bins, missing) = histogram.split_at_mut(axis.shares.len());
            for (bin, share) in bins.iter_mut().zip(&axis.shares) {
                bin.gain += share * missing[0].gain;
                bin.curvature += share * missing[0].curvature;
            }
            let best = match &axis.kind {
                AxisKind::Numeric(scale) => [true, false]
                    .into_iter()
                    .filter(|&rises| objective.admits_ramp(rule, attribute, rises))
                    .map(|rises| best_ramp(simd, objective, scale, bins, rises))
                    .filter(|best| best.1 > 0.0)
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .map(|(ramp, worth, strength)| (Shape::Ramp(ramp), worth, strength)),
                AxisKind::Categorical(_) => {
                    (!rule.mentions(attribute)).then(|| best_set(axis, bins)).flatten()
                }
            };
            proposals.extend(best.map(|(shape, worth, strength)| Proposal {
                clause: Clause { attribute, shape },
                worth: worth - objective.prices.choice * objective.choices(attribute),
                strength,
            }));
        }
    }
    proposals.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    proposals
}

/// Tries every ramp between two knots, with one foot in each vector lane.
#[simd]
fn best_ramp<S: Simd>(
    simd: S,
    objective: &Objective<'_>,
    scale: &Scale,
    bins: &[Stake],
    rises: bool,
) -> (Ramp, f32, f32) {
    // A falling ramp is a rising one on the bins in reverse.
    let last = bins.len() - 1;
    let (bin, sign) = (|step: usize| if rises { step } else { last - step }, if rises { 1.0 } else { -1.0 });
    let steps = f32x16::from_fn(simd, |lane| lane as f32);
    let feet = f32x16::from_fn(simd, |lane| sign * scale.knots[bin(lane.min(last))]);
    let mut plateau = (1..=last).fold(Stake::default(), |sum, step| sum.plus(bins[bin(step)]));
    let (mut gain, mut curvature) = (zero(simd), zero(simd));
    let (mut most, mut fulls, mut strengths) = (zero(simd), zero(simd), zero(simd));
    for full in 1..=last {
        let width = (-feet + sign * scale.knots[bin(full)]).max(0.0);
        let inverse = width.max(1e-12).approximate_recip();
        let own_gain = gain.mul_add(inverse, plateau.gain).max(0.0);
        let strength =
            own_gain / ((curvature * inverse).mul_add(inverse, plateau.curvature.max(0.0)) + RIDGE);
        let steepness = (-steps + (full + 1) as f32).approximate_recip() * objective.prices.sharpness;
        let worth = (strength * own_gain).mul_sub(0.5, steepness);
        let better = worth.simd_gt(most) & width.simd_gt(0.0);
        most = better.select(worth, most);
        fulls = better.select(f32x16::splat(simd, bin(full) as f32), fulls);
        strengths = better.select(strength, strengths);

        let stake = bins[bin(full)];
        gain = width.mul_add(stake.gain, gain);
        curvature = (width * width).mul_add(stake.curvature, curvature);
        plateau = Stake { gain: plateau.gain - stake.gain, curvature: plateau.curvature - stake.curvature };
    }
    let worth = most.reduce_max();
    let foot = (most.simd_eq(worth).to_bitmask().trailing_zeros() as usize).min(last - 1);
    (Ramp { foot: bin(foot) as f32, full: fulls[foot] }, worth, strengths[foot])
}

/// The best set is a run from the top when the bins are ranked by the strength that each would choose.
fn best_set(axis: &Axis, bins: &[Stake]) -> Option<(Shape, f32, f32)> {
    let mut ranked: Vec<usize> = (0..bins.len()).collect();
    let appeal = |bin: usize| bins[bin].gain / (bins[bin].curvature + 1.0);
    ranked.sort_by(|&a, &b| appeal(b).total_cmp(&appeal(a)));
    let mut sum = Stake::default();
    let runs = (1..bins.len()).map(|length| {
        sum = sum.plus(bins[ranked[length - 1]]);
        (length, sum.best())
    });
    let (length, (worth, strength)) = runs.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    (worth > 0.0).then(|| (Shape::set(axis, |bin| ranked[..length].contains(&bin)), worth, strength))
}
